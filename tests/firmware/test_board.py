"""The rules, against cases worked by hand and against a naive reference."""

import copy
import enum
import random
from collections import Counter

import pytest
from hypothesis import given, strategies as st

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


@pytest.mark.parametrize("direction", [-1, 4, "left", None, 1.0, [0]])
def test_an_unknown_direction_is_refused(direction):
    board = Board([2] + [0] * 15)
    with pytest.raises(ValueError, match="direction"):
        board.move(direction)
    assert board.values() == [2] + [0] * 15


@pytest.mark.parametrize(("size", "goal"), [(3, 256), (4, 2048), (5, 2048), (6, 2048)])
def test_winning_tile(size, goal):
    rest = [0] * (size * size - 1)
    assert [Board([tile, *rest], size).won() for tile in (goal // 2, goal, goal * 2)] == [0, 1, 1]


@pytest.mark.parametrize(("odds", "fours"), [((), 0.2), ((9,), 0.1)])
@pytest.mark.parametrize("own_rng", [False, True])
def test_spawns_are_uniform_and_at_the_odds(odds, fours, own_rng):
    rng = new_game(2048) if own_rng else random.Random(1)
    board, seen = Board([8, 0, 0, 8] * 4), Counter()
    for _ in range(16000):
        cell = board.spawn(rng.randrange, *odds)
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


@pytest.mark.parametrize("duplicate", [Board.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent(duplicate):
    board = Board([2, 2, 4, 0, 0, 0, 0, 0, 8], 3)
    board.move(LEFT)
    before = (board.values(), board.score, bytes(board.paths))
    twin = duplicate(board)
    assert (twin.values(), twin.score, bytes(twin.paths)) == before
    assert twin.move(RIGHT)
    assert twin.spawn(random.randrange) is not None
    assert (board.values(), board.score, bytes(board.paths)) == before


def test_repr_shows_the_tiles():
    assert repr(Board([2, 0, 2048] * 3, 3)) == f"Board({[2, 0, 2048] * 3}, size=3)"


@pytest.mark.parametrize("kind", [set, frozenset, dict.fromkeys])
def test_values_in_no_order_are_refused(kind):
    with pytest.raises(ValueError, match="flat sequence"):
        Board(kind(2 << power for power in range(16)))


@pytest.mark.parametrize(
    "rolls", [(-1, 0), (15, 0), (0, 5), (0, -1), (0.5, 0), (None, 0), (0, "1")]
)
def test_a_randrange_that_answers_out_of_range_changes_nothing(rolls):
    board, answers = Board([2] + [0] * 15), iter(rolls)
    with pytest.raises(ValueError, match="randrange"):
        board.spawn(lambda stop: next(answers))
    assert board.values() == [2] + [0] * 15


def test_other_kinds_of_whole_number_are_directions_and_rolls():
    one = enum.IntEnum("Way", "RIGHT").RIGHT
    board = Board([2] + [0] * 15)
    assert board.move(one)
    assert board.spawn(lambda stop: one) == 1
