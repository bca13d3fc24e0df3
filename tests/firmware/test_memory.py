"""Once it has started, the game needs no large piece of the heap."""

import json

import pytest

from support.player import handheld
from support.scenarios.saved import preset
from support.scenarios.screens import NEARLY_BOTH

NEXT_SIZE = " menu down down right b a left up b"
STEPS = (
    "left a"  # The game is won and lost at once.
    + NEXT_SIZE * 4
    + " menu down down down right b left wait"  # A Classic game makes a tile above the win.
    + " menu down a down a left"
    + " menu down down down"
    + " down right left" * 7  # Each setting.
    + " down a right a down a b"  # The statistics, and their reset.
    + " down down a a b"  # How to play.
    + " down a up up b"  # The programs.
    + " up up a wait b"  # The demo.
    + " crash left wait"
).split()
HEADINGS = {
    "You made 2048!",
    "2048",
    "End this game?",
    "You made 4096!",
    "Statistics",
    "Reset all statistics?",
    "How to play",
    "Programs",
}


def full_saves(board):
    """Return the files of a handheld with all eight games, and programs' values near the limit."""
    made = handheld(board)
    for size in (3, 5, 6):
        for classic in (False, True):
            preset(made, [2, 4] + [0] * (size * size - 2), classic=classic)
    preset(made, [2048, 2048] + [0] * 14, classic=True, won=True)
    progress = preset(made, NEARLY_BOTH).load_progress()
    with made.seam:
        for number in range(5):
            progress.stored_settings[b"/p%d" % number] = json.dumps({"k": "x" * 185}).encode()
        progress.save_profile()
        progress.store.flush()
    files = {path[1:]: data for path, data in made.files.contents.items()}
    return files | ({"saves.bin": made.flash.data} if made.flash else {})


@pytest.mark.parametrize("board", [None, "ili9341", "pico"])
def test_every_screen_and_save_works_in_a_heap_of_small_pieces(unix_board, board):
    game = unix_board.game("rp2" if board == "pico" else "samd")
    programs = {f"programs/p{number}.py": b"" for number in range(400)}
    unix_board.copy(game.files_to_copy()).run("import dpad", board=board)
    unix_board.add(full_saves(board) | programs)
    setup = f"from support.scenarios.scattered import prepare, visiting\nscript = visiting({STEPS})"
    lines = unix_board.run(board=board, setup=setup, heap="4M").lines
    errors = [line.partition(":")[0] for line in lines if "Error" in line]
    assert errors == ["TypeError"]  # That of the crash.
    assert set(lines) >= HEADINGS
    assert lines[-1] == "running"  # The error screen has not failed, and waits for A.
