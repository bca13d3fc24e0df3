"""What runs with the heap locked allocates nothing. On a board that would be a MemoryError."""

import pytest

from support.paths import ROOT
from support.player import handheld


# Between them these have both chips, both panels, and all three kinds of button.
@pytest.mark.parametrize("board", [None, "pico", "pygamer", "ili9341"])
def test_the_game_plays_with_the_heap_really_locked(micropython, board):
    made = handheld(board)
    scenario = ROOT / "tests" / "support" / "scenarios" / "locked_heap.py"
    locks, notes = map(int, micropython(scenario, made.chip, made.wiring).split())
    assert locks > 0
    assert notes > 0


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("view/board.py", "progress + (progress", "int(progress * 1.0) + (progress"),
        ("view/board.py", "back = front + pitch", "back = int(front + pitch * 1.0)"),
        (
            "hint/search.py",
            "4 * self._best_reply(cells, depth)",
            "int(4.0 * self._best_reply(cells, depth))",
        ),
    ],
)
def test_an_edit_that_allocates_under_the_lock_plays_as_before(unix_board, lib, file, old, new):
    setup = "from support.scenarios.locked_heap import lock_for_real as prepare"
    before = unix_board.copy().run(setup=setup).lines
    source = (lib / file).read_text("utf-8")
    assert old in source
    (lib / file).write_text(source.replace(old, new), "utf-8")
    assert unix_board.copy().run(setup=setup).lines == before
    assert len(set(before)) > 8
