"""The search, the hint and the demo."""

import itertools
import subprocess
import sys
import zlib

import pytest
from hypothesis import example, given, settings, strategies as st

import rate_hint
from host_sim.models.seam import Seam
from support.paths import ROOT
from support.player import start, whole_state
from support.scenarios.screens import MIDGAME, NEARLY_LOST

seam = Seam({})
hint, Board = seam.load("hint.search"), seam.load("board2048").Board
TABLES = {
    size: (*table, zlib.decompress(weights))
    for size, (*table, weights) in seam.load("hint.weights").TABLES.items()
}
search = hint.HintSearch(lambda: None)


def boards(tiles):
    def of_size(size):
        cells = st.lists(st.sampled_from(tiles), min_size=size**2, max_size=size**2)
        return cells.map(lambda cells: Board([tile and 1 << tile for tile in cells], size))

    return st.integers(3, 6).flatmap(of_size)


def rating(board):
    """Rate a board straight from the tables' description."""
    side, highest, total, look_ups, weights = TABLES[board.size]
    cells = list(map(min, [*board.cells, 0], highest))
    for plane, *places in zip(*[iter(look_ups)] * 4, strict=True):
        first, second, third = (cells[place] for place in places)
        total += weights[(plane + first) * side**2 + second * side + third]
    return max(1, 16 * total)


@settings(max_examples=60)
@given(boards([0, 1, 2, 3, 14, 15, 16, 17, 128]), st.sampled_from([0, 1]))
def test_every_legal_move_is_rated_on_any_board_and_the_board_is_unchanged(board, budget):
    before = board.values()
    moves = search.rate_moves(board, budget)
    assert sorted(way for _, way in moves) == list(filter(board.can_move, range(4)))
    assert [rating for rating, _ in moves] == sorted((rating for rating, _ in moves), reverse=True)
    assert (board.values(), board.score) == (before, 0)


def is_a_certain_loss(board, direction):
    after = board.copy()
    after.move(direction)
    filled = [Board([value or tile for value in after.values()], board.size) for tile in (2, 4)]
    return after.cells.count(0) == 1 and all(each.game_over() for each in filled)


@st.composite
def nearly_lost(draw):
    """A board on which no tiles match, but for one or two cells that have been changed."""
    size, rng = draw(st.integers(3, 6)), draw(st.randoms(use_true_random=True))
    tiles = [rng.randrange(1 + (at // size + at % size) % 2, 15, 2) for at in range(size * size)]
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(size * size)
        tiles[at] = rng.choice([0, tiles[at - 1], tiles[at - size]])
    return Board([tile and 1 << tile for tile in tiles], size)


@settings(max_examples=250)
@given(nearly_lost(), st.sampled_from([1, 20, 100]))
@example(Board([2, 2048, 8, 4, 1024, 32, 16, 4, 2, 512, 128, 2, 64, 256, 2, 8]), 0)
@example(Board([4, 8, 8, 2, 32, 512, 4, 64, 128], 3), 0)
def test_it_never_takes_a_certain_loss_while_another_move_may_live(board, budget):
    losses = [is_a_certain_loss(board, way) for _, way in search.rate_moves(board, budget)]
    assert losses == sorted(losses)


def test_large_tiles_are_rated_as_the_smaller_ones_that_play_the_same():
    small = [2048, 1024, 512, 0, 2, 4, 8, 16] + [0] * 7 + [2]
    large = [16384, 8192, 4096, *small[3:]]
    assert search.rate_moves(Board(large)) == search.rate_moves(Board(small))


def test_the_highest_tile_that_the_tables_know_is_rated_as_itself():
    board = Board([2048, 4, 8, 16, 2, 8, 4, 2] + [0] * 8)  # Only down is possible.
    ratings = search.rate_moves(board)
    board.move(3)
    assert ratings == [(rating(board), 3)]


def expectimax(board, depth):
    """Rate a board that has just been moved, as docs/hints.md describes."""

    def best_reply(values):
        replies = [Board(values, board.size) for _ in range(4)]
        replies = [reply for way, reply in enumerate(replies) if reply.move(way)]
        if not replies:
            return 0
        first, *others = sorted(replies, key=rating, reverse=True)
        if not depth:
            return 16 + rating(first)
        best = expectimax(first, depth - 1)
        if others and 5 * best < 4 * rating(others[0]):
            best = max(best, expectimax(others[0], depth - 1))
        return 16 + best

    values = board.values()
    empty = [cell for cell, value in enumerate(values) if not value]
    return sum(
        odds * best_reply([*values[:cell], tile, *values[cell + 1 :]])
        for cell in empty
        for tile, odds in ((2, 4), (4, 1))
    ) // (5 * len(empty))


@pytest.mark.parametrize("moves_ahead", [1, 2, 3])
def test_a_deeper_search_rates_the_boards_that_its_replies_make(monkeypatch, moves_ahead):
    monkeypatch.setattr(hint, "_DEEPEST", moves_ahead)
    board = Board([2, 2, 8, 16, 64, 32, 4, 8, 128, 256, 0, 2, 4, 16, 8, 4])
    ratings = search.rate_moves(board, budget=100_000)
    assert len(ratings) == 4
    for found, way in ratings:
        after = board.copy()
        after.move(way)
        assert found == expectimax(after, moves_ahead - 1)


def test_where_the_stack_runs_out_it_gives_the_ratings_of_the_depth_before(monkeypatch):
    def follow(search, cells, lanes, depth, plain=hint.HintSearch._follow):
        if depth > 4:
            raise RuntimeError("maximum recursion depth exceeded")
        return plain(search, cells, lanes, depth)

    board = Board([2, 4, 8, 16, 64, 8, 2, 8, 2], 3)
    monkeypatch.setattr(hint.HintSearch, "_follow", follow)
    ratings = search.rate_moves(board)
    monkeypatch.setattr(hint, "_DEEPEST", 5)
    assert ratings == search.rate_moves(board)


def test_one_search_rates_each_size_as_a_new_one_would():
    for size in (4, 3, 6, 4, 5, 3):
        board = Board([2, 8, 4, 64] + [0] * (size * size - 4), size)
        assert search.rate_moves(board) == hint.HintSearch(lambda: None).rate_moves(board)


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


@pytest.mark.parametrize("size", [3, 4, 5, 6])
def test_both_interpreters_choose_the_same_moves(micropython, size):
    cells = [*range(size * size // 2, 0, -1), *[0] * 18][: size * size]
    program = f"""
from host_sim.models.seam import Seam
seam = Seam({{}})
mode, stats = seam.load("game.modes").mode_of({size}, 0), seam.load("game.modes").Stats()
game = seam.load("game.play").Game(mode, stats, 77)
search = seam.load("hint.search").HintSearch(lambda: None)
game.board.cells[:] = bytes({cells})
for _ in range(50):
    move = search.best_move(game.board)
    print(move)
    game.slide(move)
    game.finish_move()
"""
    ours = subprocess.check_output(
        [sys.executable, "-c", program], cwd=ROOT, encoding="utf-8"
    ).split()
    assert micropython("-c", program).split() == ours
    assert len(set(ours)) >= 3


@pytest.mark.parametrize(
    ("size", "tile", "games", "losses"),
    [(3, 256, 40, 11), (4, 2048, 16, 1), (5, 4096, 2, 0), (6, 4096, 2, 0)],
)
def test_it_wins(micropython, sample, size, tile, games, losses):
    seeds = sample(range(1, games + 1), games // 2)
    tiles = micropython(rate_hint.PLAYER, f"{size}x{size}", tile, *seeds).split()
    assert tiles.count(str(tile)) >= len(seeds) - losses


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
        image.getpixel((142 + 2 * dx * way + 5 * dy, 89 + 2 * dy * way + 5 * dx)) for way in (1, -1)
    ]
    assert len(image.crop((125, 76, 160, 81)).getcolors()) == 1  # The gap below the moves.
    assert barbs[0][0] > 200 > barbs[1][0]


def test_a_hint_outlasts_the_gain_of_the_move_before():
    player = start(MIDGAME)
    player.tap("left a")
    hinted = player.picture()
    player.wait(2000)
    assert player.picture() == hinted


def test_with_hints_off_a_sounds_as_a_blocked_move_does():
    player = start([2] + [0] * 15, hints=0)
    before = player.picture()
    player.tap("left")
    blocked = player.pitches()
    player.tap("a")
    assert player.pitches() == blocked != []
    assert player.picture() == before


@pytest.mark.parametrize("size", [3, 4, 5, 6])
@pytest.mark.parametrize("keys", ["a", "right b"])
def test_an_asterisk_marks_a_game_from_its_first_aid_on_any_size(size, keys):
    def mark():
        return player.image().crop((154, 4, 160, 16)).getcolors()

    player = start([2] + [0] * (size * size - 1))
    assert len(mark()) == 1
    player.tap(keys)
    assert len(mark()) == 2
    player.power_cycle()
    assert len(mark()) == 2


def test_the_demo_plays_the_size_that_is_chosen():
    player = start(MIDGAME)
    player.choose("size", "right" + " up" * 4 + " a")
    player.wait(500)
    assert player.sees("Demo")
    assert player.scene().game.board.size == 5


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


def expected_rating(board, depth, allowance):
    """The search as docs/hints.md describes it, on the rules' own boards."""
    total, empties = 0, [cell for cell, tile in enumerate(board.cells) if not tile]
    for cell, (tile, chance) in itertools.product(empties, ((1, 4), (2, 1))):
        next(allowance)
        replies = [board.copy() for _ in range(4)]
        for reply in replies:
            reply.cells[cell] = tile
        legal = [reply for way, reply in enumerate(replies) if reply.move(way)]
        if legal := sorted(legal, key=rating, reverse=True):
            best = expected_rating(legal[0], depth - 1, allowance) if depth else rating(legal[0])
            if depth and legal[1:] and best < 0.8 * rating(legal[1]):
                best = max(best, expected_rating(legal[1], depth - 1, allowance))
            total += chance * (16 + best)
    return total // (5 * len(empties))


@settings(max_examples=30)
@given(boards([0, 1, 1, 2, 3, 4, 5, 6, 7]).filter(lambda board: not board.game_over()))
def test_the_best_moves_rating_is_its_expectimax_at_some_depth(board):
    best, direction = search.rate_moves(board)[0]
    board.move(direction)
    allowance = iter(range(300))  # More replies than the search can have tried.
    deeper = (expected_rating(board, depth, allowance) for depth in range(8))
    assert best in itertools.chain([rating(board)], deeper)


def test_the_search_polls_the_buttons_all_through_its_work():
    polls = []
    hint.HintSearch(lambda: polls.append(1)).best_move(Board(MIDGAME), budget=400)
    assert len(polls) >= 400 // 20


def test_the_buttons_are_polled_while_the_weights_inflate():
    polls = []
    only_down = Board([2, 4, 8, 16] + [0] * 12)  # So there is nothing to search.
    hint.HintSearch(lambda: polls.append(1)).best_move(only_down)
    assert len(polls) >= len(TABLES[4][-1]) // 1024


def test_the_game_gives_the_search_the_buttons_to_poll():
    player = start(MIDGAME)
    searching = player.handheld.seam.modules["hint.search"].HintSearch
    best_reply, clock = searching._best_reply, player.handheld.clock
    searching._best_reply = lambda *arguments: clock.advance(1000) or best_reply(*arguments)
    player.tap("a", 10, 0)
    player.tap("left", 25, 500)
    assert player.saved().game.moves == 8


def test_the_demo_is_not_felt():
    player = start(MIDGAME)
    player.choose("demo")
    player.wait(9000)
    assert player.sees("Demo")
    assert 698 in player.pitches()  # The note of a merge that makes 16, which would rumble.
    assert not any(level for _, level in player.handheld.motor_edges)


def test_an_rp2040_saves_before_the_demo():
    player = start(MIDGAME, "pico")
    player.tap("left")
    player.choose("demo")
    player.wait(500)
    assert player.saved().game.moves == 8
