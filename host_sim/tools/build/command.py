"""`arcade2048 build`: writes the files for `mpremote cp`, and says how much room is left."""

from pathlib import Path

from host_sim.problem import Problem
from host_sim.tools.build import fit, trees, trial
from host_sim.tools.build.firmware import Firmware
from host_sim.wiring.boardfile import BoardFile

_NEEDS_THE_WHOLE = "A copy lacks what only programs need. Install it with `arcade2048 flash`."


def build(chip: str, board: BoardFile | None, out: Path, language: str | None) -> list[str]:
    """Write the tree in `out`, and return the other things that are there."""
    if board:
        board.check(chip)
    whole = Firmware.compile(chip)
    copied = whole.to_copy()
    try:
        trial.check(copied)
    except Problem as problem:
        trial.warnings(whole)  # This raises if the mistake would stop the whole game too.
        raise Problem(f"{problem}\n{_NEEDS_THE_WHOLE}") from None
    if chip == "samd":
        fit.check_copy(whole)
    tree = trees.with_pins(copied.files_to_copy(), board.table if board else None)
    tree = trees.with_language(tree, language)
    others = trees.write_tree(tree, out)
    print(f"Built {len(tree)} files, {sum(map(len, tree.values()))} bytes.")
    if chip == "samd":
        _print_room(whole)
    return others


def _print_room(whole: Firmware) -> None:
    spare = fit.STOCK_ROOM - len(whole.image)
    print(f"Room left: {fit.spare_in_a_copy(whole)} bytes, compressed, for mpremote cp.")
    if spare >= 0:
        print(f"           {spare} bytes for bundle and flash.")
    else:
        print(f"           None for bundle and flash, which would be {-spare} bytes over.")
