"""`arcade2048 build`: writes the files for `mpremote cp`, and says how much room is left."""

from pathlib import Path

from host_sim.tools.build import languages, shedding, trees
from host_sim.tools.build.firmware import Firmware
from host_sim.wiring.boardfile import BoardFile


def build(chip: str, board: BoardFile | None, out: Path, language: str | None) -> list[str]:
    """Write the tree in `out`, and return the other things that are there."""
    if board:
        board.check(chip)
    whole = Firmware.compile(chip, language=language)
    languages.warn()
    copied = whole.to_copy()
    tree = trees.with_pins(copied.files_to_copy(), board.table if board else None)
    tree = trees.with_language(tree, language)
    others = trees.write_tree(tree, out)
    print(f"Built {len(tree)} files, {sum(map(len, tree.values()))} bytes.")
    copied.say_what_is_left_out("a copy by mpremote")
    if chip == "samd":
        _print_room(whole, copied)
    if unlisted := [name for name in copied.top_level_names if f"lib/{name}.mpy" not in tree]:
        print(
            f"After this copy, import hardware before {', '.join(unlisted)}: /lib has no room to"
            " list more modules. After `bundle` or `flash`, any order works."
        )
    return others


def _print_room(whole: Firmware, copied: Firmware) -> None:
    in_flash = whole.fitted(lambda form: form.room_in_flash >= 0) or copied
    without = f", without {shedding.listed(in_flash.left_out)}" if in_flash.left_out else ""
    print(f"Room left: {copied.room_to_copy} bytes, compressed, for mpremote cp.")
    print(f"           {in_flash.room_in_flash} bytes for bundle and flash{without}.")
