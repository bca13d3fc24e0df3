"""The search, the hint and the demo."""

import itertools
import subprocess
import sys

import pytest
from hypothesis import assume, given, settings, strategies as st

import rate_hint
from host_sim.models.seam import Seam
from support.paths import ROOT
from support.player import start, whole_state
from support.scenarios.screens import MIDGAME, NEARLY_LOST

seam = Seam({})
hint, Board, WEIGHTS = (
    seam.load("hint.search"),
    seam.load("board2048").Board,
    seam.load("hint.weights").WEIGHTS,
)
search = hint.HintSearch(lambda: None)
exponents = st.lists(st.sampled_from([0, 0, 1, 1, 2, 3, 5, 11, 12, 13]), min_size=16, max_size=16)


def board_of(cells):
    return Board([tile and 1 << tile for tile in cells])


def rating(board):
    """Rate a board straight from the table's description."""
    total = 1
    for direction in range(4):
        for index, lane in enumerate(board.lanes(direction)):
            side, entry = (12, 0) if index in (1, 2) else (13, 0)
            for cell in lane[:3]:
                entry = entry * side + min(board.cells[cell], side - 1)
            total += WEIGHTS[entry + 13**3 * (side == 12)]
    return total


@settings(max_examples=40)
@given(st.lists(st.sampled_from([0, 1, 2, 3, 14, 15, 16, 17]), min_size=16, max_size=16))
def test_the_move_is_legal_on_any_board_and_the_board_is_unchanged(cells):
    board = board_of(cells)
    move = search.best_move(board)
    assert board.game_over() if move is None else board.can_move(move)
    assert list(board.cells) == cells
    assert board.score == 0


def test_it_sees_a_loss_coming():
    def ends(direction):
        """Return whether the game is over after this move, for a 2 and for a 4."""
        after = Board(values)
        assert after.move(direction)
        spawned = [[value or tile for value in after.values()] for tile in (2, 4)]
        return [Board(board).game_over() for board in spawned]

    values = [0, 8, 16, 32, 64, 128, 256, 512, 128, 16, 32, 64, 8, 256, 512, 8]
    assert (ends(0), ends(2)) == ([True, True], [False, False])
    assert search.best_move(Board(values)) == 2


def test_both_interpreters_choose_the_same_moves(micropython):
    program = """
from host_sim.models.seam import Seam
seam = Seam({})
mode, stats = seam.load("game.modes").DEFAULT_MODE, seam.load("game.modes").Stats()
game = seam.load("game.play").Game(mode, stats, 77)
search = seam.load("hint.search").HintSearch(lambda: None)
game.board.cells[:] = bytes([10, 9, 8, 7, 3, 4, 5, 6, 2, 1, 0, 0, 0, 0, 0, 0])
for _ in range(200):
    move = search.best_move(game.board)
    print(move)
    game.slide(move)
    game.finish_move()
"""
    ours = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert micropython("-c", program).split() == ours
    assert len(set(ours)) == 4


def test_it_wins(micropython):
    tiles = micropython(rate_hint.PLAYER, 2048, *range(1, 41)).split()
    assert tiles.count("2048") >= 38


def test_wilson_intervals():
    assert rate_hint.wilson(95, 100) == pytest.approx((0.8882, 0.9785), abs=1e-4)


@pytest.mark.parametrize("turns", range(4))
def test_a_shows_an_arrow_beside_the_board_and_moves_nothing(turns):
    values = [2, 4, 8, 16, 32, 64, 128, 256, 2, 4, 8, 16, 0, 0, 0, 0]  # Only down is possible.
    for _ in range(turns):  # Clockwise, so the way goes down, left, up, right.
        values = [values[12 - 4 * x + y] for y in range(4) for x in range(4)]
    player = start(values)
    board, operations = player.image().crop((0, 0, 125, 128)), len(player.handheld.flash.operations)
    player.tap("a", then_ms=2000)
    image = player.image()
    assert image.crop((0, 0, 125, 128)).tobytes() == board.tobytes()
    assert len(player.handheld.flash.operations) == operations + 3  # The game is now aided.
    dx, dy = [(0, 1), (-1, 0), (0, -1), (1, 0)][turns]
    barbs = [
        image.getpixel((142 + 2 * dx * way + 6 * dy, 88 + 2 * dy * way + 6 * dx)) for way in (1, -1)
    ]
    assert barbs[0][0] > 200 > barbs[1][0]


def test_a_hint_outlasts_the_gain_of_the_move_before():
    player = start(MIDGAME)
    player.tap("left a")
    hinted = player.picture()
    player.wait(2000)
    assert player.picture() == hinted


@pytest.mark.parametrize(("values", "hints"), [(MIDGAME, 0), (MIDGAME[:9], 1), ([2] * 25, 1)])
def test_no_hint_when_switched_off_or_on_other_sizes(values, hints):
    player = start(values, hints=hints)
    before = player.picture()
    player.tap("a")
    assert player.picture() == before


@pytest.mark.parametrize("values", [MIDGAME, MIDGAME[:9], [2, *NEARLY_LOST[1:]]])
def test_the_demo_plays_until_a_press_and_leaves_everything_alone(values):
    player = start(values, animation=2)
    player.wait(700)
    before, state = player.picture(), whole_state(player.saved())
    player.choose("demo")
    player.handheld.flash.operations.clear()
    pictures = set()
    for _ in range(100):
        player.wait(50)
        pictures.add(player.picture())
    assert len(pictures) > 60
    assert player.sees("Demo")
    player.tap("left", then_ms=1000)
    assert not player.handheld.flash.operations
    assert (player.picture(), whole_state(player.saved())) == (before, state)


def plain_outlook(cells, depth):
    """The search as docs/hints.md describes it, in 16ths."""
    total = 0
    for cell in (cell for cell in range(16) if not cells[cell]):
        for tile, weight in ((1, 4), (2, 1)):
            replies = [board_of([*cells[:cell], tile, *cells[cell + 1 :]]) for _ in range(4)]
            legal = [reply for way, reply in enumerate(replies) if reply.move(way)]
            ratings = sorted(map(rating, legal))
            if depth and legal:
                assume(ratings.count(ratings[-1]) == 1)  # Either of two equals would do.
                total += weight * plain_outlook(list(max(legal, key=rating).cells), depth - 1)
            elif legal:
                total += weight * 16 * ratings[-1]
    return total // (5 * cells.count(0))


crowded = st.lists(st.integers(1, 11), min_size=14, max_size=14).flatmap(
    lambda cells: st.permutations([0, 0, *cells])
)


@given(
    st.tuples(exponents.filter(lambda cells: 0 in cells), st.just(0))
    | st.tuples(crowded, st.integers(1, 2))
)
def test_the_incremental_search_agrees_with_a_plain_one(case):
    cells, depth = case
    expected = plain_outlook(cells, depth)
    lines = [sum(cells[4 * row + place] << 4 * place for place in range(4)) for row in range(4)]
    search._work = 10_000
    assert search._outlook(hint.array("H", lines), 0, depth) == expected


def test_the_search_polls_the_buttons_all_through_its_work():
    work_left = []
    polling = hint.HintSearch(lambda: work_left.append(polling._work))
    polling.best_move(Board(MIDGAME))
    marks = [450, *work_left, polling._work]
    assert polling._work < 100
    assert max(a - b for a, b in itertools.pairwise(marks)) < 40


def test_the_game_gives_the_search_the_buttons_to_poll():
    player = start(MIDGAME)
    searching = player.handheld.seam.modules["hint.search"].HintSearch
    outlook, clock = searching._outlook, player.handheld.clock
    searching._outlook = lambda *arguments: clock.advance(1500) or outlook(*arguments)
    player.tap("a", 10, 0)
    player.tap("left", 25, 500)
    assert player.saved().game.moves == 8


def test_the_demo_is_not_felt():
    player = start(MIDGAME)
    player.choose("demo")
    player.wait(9000)
    assert player.sees("Demo")
    assert 783 in player.pitches()  # The note of a merge that makes 32.
    assert not any(level for _, level in player.handheld.motor_edges)


def test_an_rp2040_saves_before_the_demo():
    player = start(MIDGAME, "pico")
    player.tap("left")
    player.choose("demo")
    player.wait(500)
    assert player.saved().game.moves == 8
