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
