"""A game for each mode, and no press that costs one."""

import itertools

import pytest

from support.player import game_state, start, whole_state
from support.scenarios.screens import MIDGAME, NEARLY_BOTH, NEARLY_LOST, NEARLY_WON

DIRECTIONS = ["left", "right", "up", "down"]


def state(player):
    player.wait(0 if player.handheld.flash else 5000)
    return game_state(player.saved().game)


def lose(**saved):
    player = start(NEARLY_LOST, **saved)
    player.tap("left", then_ms=1000)
    return player


@pytest.mark.parametrize("board", [None, "pico"])
def test_each_mode_keeps_its_own_game_and_nothing_is_asked(board):
    def above_the_keys(player):
        """B's caption differs, since changing mode loses the undo history."""
        return player.picture()[: 2 * 160 * 112]

    player, games = start(MIDGAME, board), []
    for lap, step in itertools.product(range(2), range(8)):
        if lap:
            assert (state(player), above_the_keys(player)) == games[step]
        else:
            player.tap("left down right", then_ms=200)
            player.wait(1500)
            games.append((state(player), above_the_keys(player)))
        player.choose("rules", "right" + " up right" * (step % 2) + " b")
        if step == 4:
            player.wait(5000)
            player.power_cycle()
    assert sorted(game[0] for game, _ in games) == list(range(8))


def test_a_size_that_was_chosen_holds_after_the_demo():
    player = start(MIDGAME)
    player.choose("size", "right up up up up a")
    assert player.sees("Demo")
    player.tap("b")
    assert sum(map(bool, player.tiles(5))) == 1


def test_new_game_in_another_size_leaves_this_one_alone():
    player = start(MIDGAME)
    player.choose("size", "right up a")
    assert sum(map(bool, player.tiles(5))) == 1
    player.choose("size", "left b")
    assert player.tiles() == MIDGAME


@pytest.mark.parametrize("undo", [0, 1])
@pytest.mark.parametrize("between", ["", "again", "power", "mode", "hint"])
def test_b_takes_a_new_game_back(undo, between):
    player = start(MIDGAME, score=500, undo=undo)
    before, picture = whole_state(player.saved()), player.picture()
    player.choose("new", "a down a")
    assert player.saved().game.moves == 0
    if between == "again":
        player.choose("new")
    elif between == "power":
        player.power_cycle()
    elif between == "mode":
        player.choose("size", "right b")
        player.choose("size", "left b")
    player.wait(700)
    if between == "hint":
        player.tap("a")
    player.tap("b")
    assert (whole_state(player.saved()), player.picture()) == (before, picture)
    assert not player.saved().game.aided


def test_the_first_move_makes_a_new_game_final():
    player = start(MIDGAME)
    player.choose("new", "a down a")
    dealt = player.tiles()
    player.tap("left" if any(dealt[1::4] + dealt[2::4] + dealt[3::4]) else "right")
    player.tap("b b b")
    assert player.tiles() == dealt
    assert player.saved().game.stats.games == 2


def test_a_finished_game_comes_back_with_its_undo():
    player = lose()
    player.tap("a b", then_ms=1000)
    assert player.sees("No moves left")
    player.tap("b")
    assert player.tiles() == NEARLY_LOST
    assert player.saved().game.stats.games == 1


@pytest.mark.parametrize("button", ["a", "b", *DIRECTIONS])
def test_any_button_leaves_the_win_card_for_the_same_position(button):
    player = start(NEARLY_WON)
    player.tap("left", then_ms=1000)
    won = player.saved().game.board.values()
    player.tap(button)
    assert player.tiles() == won
    player.tap("right")
    assert player.saved().game.moves == 9


def test_the_3x3_card_names_its_own_goal():
    player = start([128, 128] + [0] * 7)
    player.tap("left", then_ms=1000)
    assert player.sees("You made 256!")


@pytest.mark.parametrize("values", [NEARLY_LOST, NEARLY_BOTH])
@pytest.mark.parametrize("answer", ["a", "b"])
def test_a_direction_hides_the_loss_card_and_a_and_b_still_work(values, answer):
    player = start(values)
    player.tap("left", then_ms=1000)
    lost = player.saved().game.board.values()
    player.tap("up left", then_ms=700)
    assert player.scene().game.board.values() == lost
    assert not player.sees("No moves left")
    player.tap(answer)
    assert player.tiles() == values if answer == "b" else player.saved().game.moves == 0


@pytest.mark.parametrize("undo", [0, 1])
def test_the_loss_card_offers_undo_only_if_it_is_on(undo):
    player = lose(undo=undo)
    assert player.sees("B: undo") == undo
    player.tap("b")
    assert player.sees("No moves left") != undo


@pytest.mark.parametrize(("best", "is_new"), [(100, True), (2148, False), (5000, False)])
def test_the_loss_card_says_new_best_when_it_is_one(best, is_new):
    player = start(NEARLY_BOTH, score=100, best=best, won=True)
    player.tap("left", then_ms=1000)
    assert player.sees("2148")
    assert player.sees("New best!") is is_new
    player.power_cycle()
    assert player.sees("New best!") is is_new


@pytest.mark.parametrize("gap_ms", [60, 500])
def test_a_player_who_is_still_tapping_never_lands_on_yes(gap_ms):
    player = start(MIDGAME)
    player.choose("new", "")
    for run in sorted(set(itertools.product(DIRECTIONS, repeat=2)) - {("down", "down")}):
        for more in ([], ["down"]):
            player.tap("a")
            assert player.sees("End this game?")
            assert player.sees("A: choose")
            player.tap(" ".join([*run, *more, "a"]), then_ms=gap_ms)
    player.tap("b")
    assert player.tiles() == MIDGAME


@pytest.mark.parametrize("gap_ms", [110, 460])
@pytest.mark.parametrize("keys", ["down down", "down down down", "left" + " down" * 12])
def test_steady_presses_of_down_reach_yes_and_stay_there(keys, gap_ms):
    player = start(MIDGAME)
    player.choose("new")
    player.tap(keys + " a", then_ms=gap_ms)
    assert player.saved().game.moves == 0


@pytest.mark.parametrize(
    ("keys", "ended"),
    [("down a", True), ("up down a", True), ("left a", False), ("down b", False), ("a", False)],
)
def test_a_deliberate_answer(keys, ended):
    player = start(MIDGAME)
    player.choose("new")
    player.tap(keys, then_ms=900)
    assert (player.saved().game.moves == 0) is ended


@pytest.mark.parametrize(("aid", "unaided"), [("", 68), ("a", 64), ("right b", 64), ("menu b", 68)])
def test_the_unaided_best_stops_at_the_first_undo_or_hint(aid, unaided):
    player = start([32, 32, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0])
    player.tap("left")
    player.tap(aid)
    player.power_cycle()
    player.tap("down")
    stats = player.saved().game.stats
    assert stats.best >= 68
    assert stats.unaided == (stats.best if unaided == 68 else 64)


def test_a_refused_undo_or_hint_is_no_aid_and_the_next_game_starts_clean():
    player = start(MIDGAME, hints=0)
    player.tap("b a left")
    assert player.saved().game.stats.unaided == 156
    player.tap("b")
    player.choose("new", "a down a")
    assert not player.saved().game.aided


def test_statistics_are_shown_for_each_mode():
    player = start(MIDGAME, score=1000)
    player.tap("left a down")
    player.choose("size", "left b")
    player.tap("left right")
    player.power_cycle()
    _, _, stats = whole_state(player.saved())
    assert stats[2][0] >= 1156
    assert stats[2][1:] == [7, 1, 0]
    assert stats[0][2] == 1
    assert stats[3] == [0] * 4
    player.choose("statistics")
    assert player.sees("3x3")
    assert not player.sees("1156")
    player.tap("right")
    assert all(map(player.sees, ("4x4", "Unaided best", "1156", "128")))


def test_statistics_are_reset_after_a_question_and_the_games_stay():
    player = start(NEARLY_WON, score=1000)
    player.choose("size", "right b")
    player.tap("left right")
    before = whole_state(player.saved())
    player.choose("statistics", "a a a")
    assert whole_state(player.saved()) == before
    player.tap("a down a")
    player.power_cycle()
    game, _, stats = whole_state(player.saved())
    assert stats == [[0] * 4] * 8
    assert game[2:] == before[0][2:]
    player.choose("size", "left b")
    player.tap("left", then_ms=1000)
    assert whole_state(player.saved())[2][2] == [3048, 11, 1, 1]


def test_the_first_start_points_to_the_menu_and_swallows_nothing():
    player = start()
    assert player.sees("Menu")
    player.tap("left", 25, 15)
    player.tap("right")
    assert player.saved().game.moves == 2
    player.tap("menu b")
    assert not player.sees("Menu")
    player.power_cycle()
    assert not player.sees("Menu")


def test_a_game_that_is_taken_back_after_a_reset_adds_to_the_new_statistics():
    player = start(MIDGAME, score=500, best=9000)
    player.choose("new", "a down a")
    player.choose("statistics", "a a down a b b")
    player.wait(700)
    player.tap("b left")
    assert whole_state(player.saved())[2][2] == [656, 7, 1, 0]


def test_a_game_that_was_already_won_counts_again_after_a_reset_with_no_second_card():
    player = start([2048, 0, 0, 2] + [0] * 12, won=True)
    player.choose("statistics", "a a")
    player.wait(800)
    player.tap("down a b b down", then_ms=900)
    stats = player.saved().game.stats
    assert (stats.games, stats.wins) == (1, 1)
    assert not player.sees("You made")


@pytest.mark.parametrize("size", [3, 4])  # The larger sizes have room for every tile.
def test_a_board_of_all_different_tiles_takes_the_sprites_of_those_that_have_gone(size):
    def drawn(*boards):
        player = start([2] + [0] * (size * size - 1))
        for cells in boards:
            player.scene().game.board.cells[:] = cells
            player.tap("menu b")
        return player.image().crop((0, 0, 124, 128)).tobytes()

    low, high = ([0, *range(first, first + size * size - 1)] for first in (1, 3))
    assert drawn(bytes(low), bytes(high), bytes(low)) == drawn(bytes(low))


@pytest.mark.parametrize("animation", ["normal", "off"])
@pytest.mark.parametrize("gap_ms", [60, 450, 950, 1130, 1300, 1650])
@pytest.mark.parametrize("top", [8, 2048])  # From 2048 up, each merge is celebrated.
def test_an_rp2040_saves_within_5_s_at_any_pace(animation, gap_ms, top):
    chain = [top, top, 2 * top, 4 * top, 8 * top, 16 * top]
    player = start(chain + [0] * 30, "pico", won=True, animation=animation)
    clock = player.handheld.clock
    began_us, saved_us = clock.now_us, []
    player.handheld.files.on_change = lambda: saved_us.append(clock.now_us)
    for key in itertools.cycle(["left"] * 5 + ["down", "right", "up"]):
        player.tap(key, then_ms=gap_ms - 40)
        if clock.now_us - began_us > 5_000_000:
            break
    # A save is a new file, its contents and two renames.
    assert saved_us[3] - began_us <= 5_000_000
