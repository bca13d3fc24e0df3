"""`arcade2048 build`: writes the files for `mpremote cp`, and says how much room is left."""

from pathlib import Path

from host_sim.tools.build import languages, trees
from host_sim.tools.build.game import Game
from host_sim.wiring.boardfile import BoardFile


def build(port: str, board: BoardFile | None, out: Path, language: str | None) -> list[str]:
    """Write the tree in `out`, and return the other things that are there."""
    if board:
        board.check(port)
    game = Game.compile(port, language=language)
    tree = trees.with_pins(game.files_to_copy(), board.table if board else None)
    others = trees.write_tree(tree, out)
    print(f"Built {len(tree)} files, {sum(map(len, tree.values()))} bytes.")
    if port == "samd":
        _print_room(game)
    for fault in languages.faults():
        print(f"Warning: {fault}")
    if unlisted := [name for name in game.makers_modules if f"lib/{name}.mpy" not in tree]:
        print(
            f"After this copy, import hardware before {', '.join(unlisted)}: /lib has no room to"
            " list more modules. After `bundle` or `flash`, any order works."
        )
    return others


def _print_room(game: Game) -> None:
    copied = game.to_copy()
    if copied.languages != game.languages:
        print(
            f"Not all of the languages fit this copy, so it holds {' and '.join(copied.languages)}."
            " --language chooses which. `bundle` and `flash` install them all."
        )
    print(f"Room left: {copied.room_to_copy} bytes, compressed, for mpremote cp.")
    print(f"           {game.room_in_flash} bytes for bundle and flash, with stock MicroPython.")
    if game.with_one_language().room_in_flash < 0:
        print("Warning: the game will not fit in the flash that stock MicroPython leaves spare.")
    if game.room_in_ram < 0:
        print(
            f"Warning: the game is {-game.room_in_ram} bytes too large to run from RAM, as it must"
            " on a board whose spare flash cannot be used."
        )
