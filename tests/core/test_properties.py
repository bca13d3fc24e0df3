"""Any move on any board, against a naive reference."""

from collections import Counter

import pytest

from board2048 import DOWN, LEFT, RIGHT, UP, Board

hypothesis = pytest.importorskip("hypothesis")
st = hypothesis.strategies

directions = st.sampled_from([LEFT, RIGHT, UP, DOWN])
tiles = st.sampled_from([0, 0, 2, 2, 4, 8, 131072])
boards = st.integers(3, 6).flatmap(lambda n: st.lists(tiles, min_size=n * n, max_size=n * n))


def naive(values, direction):
    size = int(len(values) ** 0.5)
    after, gained = [0] * len(values), 0
    for line in range(size):
        cells = [
            line * size + i if direction in (LEFT, RIGHT) else i * size + line for i in range(size)
        ]
        cells = cells[::-1] if direction in (RIGHT, DOWN) else cells
        waiting = [values[cell] for cell in cells if values[cell]]
        for cell in cells:
            if waiting:
                after[cell] = waiting.pop(0)
                if waiting[:1] == [after[cell]]:
                    after[cell] += waiting.pop(0)
                    gained += after[cell]
    return after, gained


@hypothesis.given(boards, directions)
def test_moves_agree_with_the_reference(values, direction):
    board = Board(values, int(len(values) ** 0.5))
    after, gained = naive(values, direction)
    assert board.game_over() is all(naive(values, way)[0] == values for way in range(4))
    assert board.can_move(direction) is (after != values)
    assert board.move(direction) is (after != values)
    assert (board.values(), board.score) == (after, gained)
    arrived = Counter()
    for cell, value in enumerate(values):
        arrived[board.paths[cell]] += value
    assert [arrived[cell] for cell in range(len(values))] == after
