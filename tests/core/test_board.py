"""The rules, against cases worked by hand."""

import copy
import enum
import random
from collections import Counter

import pytest

from board2048 import DOWN, LEFT, RIGHT, UP, Board

WAYS = (LEFT, RIGHT, UP, DOWN)
STUCK = [2, 4, 2, 4, 4, 2, 4, 2] * 2  # Full, with no two neighbours alike.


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


def test_the_score_adds_up_every_merge_of_every_move():
    board = Board([2, 2, 4, 4, 8, 8, 0, 0] + [0] * 8)
    board.move(LEFT)
    assert board.score == 4 + 8 + 16
    board.move(DOWN)
    assert board.score == 28


@pytest.mark.parametrize(("way", "cell"), [(LEFT, 4), (RIGHT, 7), (UP, 1), (DOWN, 13)])
def test_a_tile_slides_to_the_wall(way, cell):
    board = Board([0] * 5 + [2] + [0] * 10)
    assert board.move(way)
    assert board.values().index(2) == cell


@pytest.mark.parametrize(
    ("values", "possible"),
    [
        ([0] * 16, []),
        ([2] + [0] * 15, [RIGHT, DOWN]),
        ([0] * 15 + [2], [LEFT, UP]),
        ([2, 4, 8, 16] + [0] * 12, [DOWN]),
        ([8, 8, *STUCK[2:]], [LEFT, RIGHT]),
        ([8, 4, 2, 4, 8, *STUCK[5:]], [UP, DOWN]),
        (STUCK, []),
    ],
)
def test_can_move_finds_each_gap_and_merge_and_changes_nothing(values, possible):
    board = Board(values)
    assert [way for way in WAYS if board.can_move(way)] == possible
    assert board.values() == values


@pytest.mark.parametrize(
    ("values", "is_over"), [(STUCK, True), ([0, *STUCK[1:]], False), ([8, 8, *STUCK[2:]], False)]
)
def test_the_game_is_over_only_with_no_gap_and_no_merge(values, is_over):
    assert Board(values).game_over() is is_over


def test_merging_two_1024s_wins():
    board = Board([1024, 1024] + [0] * 14)
    assert not board.won()
    board.move(LEFT)
    assert board.won()


def test_of_five_equally_likely_rolls_four_deal_a_2_and_one_a_4():
    def dealt(roll):
        board = Board()
        board.spawn(lambda stop: roll if stop == 5 else 0)
        return board.values()[0]

    assert sorted(map(dealt, range(5))) == [2, 2, 2, 2, 4]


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
def test_spawns_are_uniform_and_at_the_odds(odds, fours):
    rng = random.Random(1)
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
