"""The rules, against cases worked by hand and against a naive reference."""

import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_sim.models.seam import Seam
from support.player import new_game

core = Seam({}).load("board2048")
Board, LEFT, RIGHT, UP, DOWN = core.Board, core.LEFT, core.RIGHT, core.UP, core.DOWN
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


@pytest.mark.parametrize(
    ("row", "after", "score"),
    [
        ([2, 2, 2, 2], [4, 4, 0, 0], 8),
        ([2, 2, 2, 0], [4, 2, 0, 0], 4),
        ([4, 2, 2, 0], [4, 4, 0, 0], 4),
        ([2, 2, 4, 8], [4, 4, 8, 0], 4),
        ([2, 0, 0, 2], [4, 0, 0, 0], 4),
        ([2, 4, 2, 4], [2, 4, 2, 4], 0),
    ],
)
def test_each_tile_merges_once_nearest_the_wall_first(row, after, score):
    board = Board(row + [0] * 12)
    assert board.move(LEFT) is (row != after)
    assert (board.values()[:4], board.score) == (after, score)


@given(boards, directions)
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


@pytest.mark.parametrize(
    ("values", "size", "reason"),
    [
        (None, 2, "size must be 3 to 6"),
        (None, 7, "size must be 3 to 6"),
        (None, 4.0, "size must be 3 to 6"),
        ([0] * 15, 4, "16 values"),
        ([[0] * 4] * 4, 4, "flat"),
        (5, 4, "flat"),
        *[
            ([bad] + [0] * 15, 4, "power of two")
            for bad in (3, 1, -2, 2.0, "2", None, True, 2**129)
        ],
    ],
)
def test_anything_else_is_refused_with_the_reason(values, size, reason):
    with pytest.raises(ValueError, match=reason):
        Board(values, size)


@pytest.mark.parametrize("direction", [-1, 4, "left", None])
def test_an_unknown_direction_is_refused(direction):
    with pytest.raises(ValueError, match="direction"):
        Board().move(direction)


@pytest.mark.parametrize(("size", "goal"), [(3, 256), (4, 2048), (5, 2048), (6, 2048)])
def test_winning_tile(size, goal):
    rest = [0] * (size * size - 1)
    assert [Board([tile, *rest], size).won() for tile in (goal // 2, goal, goal * 2)] == [0, 1, 1]


@pytest.mark.parametrize(("odds", "fours"), [((), 0.2), ((9,), 0.1)])
@pytest.mark.parametrize("own_dice", [False, True])
def test_spawns_are_uniform_and_at_the_odds(odds, fours, own_dice):
    dice = new_game(2048) if own_dice else random.Random(1)
    board, seen = Board([8, 0, 0, 8] * 4), Counter()
    for _ in range(16000):
        cell = board.spawn(dice.randrange, *odds)
        seen[cell, board.values()[cell]] += 1
        board.cells[cell] = 0
    for cell in (1, 2, 5, 6, 9, 10, 13, 14):
        assert seen.pop((cell, 4)) == pytest.approx(2000 * fours, rel=0.2)
        assert seen.pop((cell, 2)) == pytest.approx(2000 * (1 - fours), rel=0.08)
    assert not seen


def test_a_full_board_takes_no_spawn():
    board = Board([2] * 16)
    assert board.spawn(random.randrange) is None
    assert board.values() == [2] * 16


def test_the_same_file_checks_its_input_on_micropython(micropython):
    program = """
from host_sim.models.seam import Seam
Board = Seam({}).load("board2048").Board
for values in ([2, 2] + [0] * 14, (2, 2) + (0,) * 14, [3] * 16, 5):
    try:
        board = Board(values)
        print(board.move(0), board.values()[0])
    except ValueError:
        print("refused")
"""
    assert micropython("-c", program).split() == ["True", "4", "True", "4", "refused", "refused"]
