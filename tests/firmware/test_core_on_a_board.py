"""The rules with the game's own random generator, and on MicroPython. tests/core has the rest."""

from collections import Counter

import pytest

from board2048 import Board
from support.player import new_game


@pytest.mark.parametrize(("odds", "fours"), [((), 0.2), ((9,), 0.1)])
def test_the_games_generator_deals_evenly_and_at_the_odds(odds, fours):
    rng = new_game(2048)
    board, seen = Board([8, 0, 0, 8] * 4), Counter()
    for _ in range(16000):
        cell = board.spawn(rng.randrange, *odds)
        seen[cell, board.values()[cell]] += 1
        board.cells[cell] = 0
    for cell in (1, 2, 5, 6, 9, 10, 13, 14):
        assert seen.pop((cell, 4)) == pytest.approx(2000 * fours, rel=0.2)
        assert seen.pop((cell, 2)) == pytest.approx(2000 * (1 - fours), rel=0.08)
    assert not seen


def test_the_same_file_checks_its_input_on_micropython(micropython):
    program = """
from host_sim.models.seam import Seam
Board = Seam({}).load("board2048").Board
for values in ([2, 2] + [0] * 14, (2, 2) + (0,) * 14, [3] * 16, 5, {2 << n for n in range(16)}):
    try:
        board = Board(values)
        print(board.copy().move(0), board.move(0), board.values()[0])
        board.move(1.0)
    except ValueError:
        print("refused")
"""
    assert (
        micropython("-c", program).split() == ["True", "True", "4", "refused"] * 2 + ["refused"] * 3
    )
