"""The game, through its buttons, pixels, speaker and motor."""

import random

import pytest

from host_sim.models.clock import Clock
from support.player import Player, handheld, start, whole_state
from support.scenarios.saved import preset
from support.scenarios.screens import MIDGAME, NEARLY_BOTH, NEARLY_LOST, NEARLY_WON

BLOCKED_LEFT = [2, 0, 0, 0] + [0] * 12


def count(player, size=4):
    return sum(map(bool, player.tiles(size)))


def test_power_on_goes_straight_to_a_board_with_one_tile():
    assert count(start()) == 1


def test_new_games_deal_differently():
    first = {start(seed=seed).saved().game.rng_state for seed in range(6)}
    player = start()
    for _ in range(6):
        player.choose("new")
        first.add(player.saved().game.rng_state)
    assert len(first) == 12


def test_a_move_spawns_one_tile_and_shows_its_figures():
    player = start([0, 0, 4, 4] + [0] * 12, score=100, moves=41)
    player.tap("left")
    assert player.tiles()[0] == 8
    assert count(player) == 2
    assert all(map(player.sees, ("108", "+8", "42")))
    player.wait(1500)
    assert not player.sees("+8")


def test_a_blocked_move_nudges_spawns_nothing_and_sounds_different():
    player = start(BLOCKED_LEFT)
    before = player.picture()
    player.tap("left", then_ms=0)
    assert player.picture() != before
    player.wait(300)
    assert player.picture() == before
    blocked = player.pitches()
    player.tap("right")
    moved = player.pitches()
    assert blocked
    assert moved
    assert not set(blocked) & set(moved)


def test_the_win_shows_once_and_play_goes_on():
    player = start(NEARLY_WON)
    player.tap("left", then_ms=1000)
    assert player.sees("You made 2048!")
    player.tap("a b left", then_ms=1000)  # Keep playing, undo, and make it again.
    assert 2048 in player.tiles()
    assert player.saved().game.stats.wins == 1


def test_a_win_that_was_not_dismissed_survives_the_power_switch():
    player = start(NEARLY_WON)
    player.tap("left")
    player.power_cycle()
    player.wait(700)
    assert player.sees("You made 2048!")
    assert not player.pitches()
    player.tap("a")
    player.power_cycle()
    assert not player.sees("You made 2048!")


def test_a_loss_shows_at_once_with_the_score_and_the_best():
    player = start(NEARLY_LOST, score=4321)
    player.tap("left", then_ms=210)
    assert all(map(player.sees, ("No moves left", "Score", "Best", "4321")))
    player.wait(700)
    player.tap("a")
    assert count(player) == 1
    assert player.sees("4321")


def test_a_move_can_both_win_and_lose():
    player = start(NEARLY_BOTH)
    player.tap("left")
    assert player.sees("You made 2048!")
    assert player.sees("No moves left")


@pytest.mark.parametrize("values", [NEARLY_WON, NEARLY_LOST])
@pytest.mark.parametrize("button", ["a", "b", "menu", "up"])
def test_a_press_on_its_way_dismisses_no_card(values, button):
    player = start(values)
    player.tap("left" + f" {button}" * 5, 25, 70)
    player.wait(1000)
    assert player.sees("Score")


def test_undo_goes_back_32_moves_and_deals_the_same_tiles_again():
    player = start([2] + [0] * 24, animation=2)
    moves, states = [], [whole_state(player.saved())[0]]
    for direction in ["left", "down", "right", "up"] * 10:
        player.tap(direction, then_ms=40)
        if (state := whole_state(player.saved())[0]) != states[-1]:
            moves.append(direction)
            states.append(state)
    best = player.saved().game.stats.best
    for back in range(2, 34):
        player.tap("b", then_ms=40)
        assert whole_state(player.saved())[0] == states[-back]
    assert player.tiles(5) == states[-33][-1]
    player.power_cycle()
    assert player.saved().game.stats.best == best > 0
    player.tap(" ".join(moves[-32:]), then_ms=40)
    assert whole_state(player.saved())[0] == states[-1]


def test_undo_works_from_the_loss():
    player = start(NEARLY_LOST)
    player.tap("left", then_ms=1000)
    player.tap("b")
    assert player.tiles() == NEARLY_LOST


@pytest.mark.parametrize("board", [None, "pygamer", "ili9341", "pico"])
def test_quick_taps_give_the_game_that_slow_ones_do(board, sample):
    every = random.Random(1).choices(["left", "left", "right", "up", "down", "b"], k=50)
    keys = " ".join(every[place] for place in sample(range(50), 16))
    ends = []
    for gap_ms in (15, 300):
        player = start(MIDGAME, board)
        player.tap(keys, 25, gap_ms)
        player.wait(5000)
        ends.append((whole_state(player.saved()), player.picture()))
    assert ends[0] == ends[1]


@pytest.mark.parametrize(("gap_ms", "moves"), [(0, 1), (10, 1), (25, 1), (35, 2), (80, 2)])
@pytest.mark.parametrize("phase_ms", range(4))
def test_a_second_direction_at_once_is_a_diagonal(gap_ms, moves, phase_ms):
    player = start(MIDGAME, moves=0)
    player.wait(phase_ms)
    player.handheld.held.add("left")
    player.wait(gap_ms)
    player.tap("up")
    assert player.saved().game.moves == moves


def test_bounce_and_holding_make_one_move():
    player = start(MIDGAME, moves=0)
    player.tap("left " * 4, 1, 1)
    player.tap("left", 3000, 1)
    player.tap("left " * 3, 1, 1)
    player.wait(300)
    assert player.saved().game.moves == 1


def test_play_crosses_the_wrap_of_the_ticks():
    made = preset(handheld(), MIDGAME, moves=0)
    made.clock = Clock(2**30 - 560)
    player = Player(made)
    player.tap("left up right")
    assert player.saved().game.moves == 3
    assert not made.rumbling()


def test_merge_sounds_rise_and_large_merges_rumble_after_the_save():
    pitches = []
    for tile in (2, 4, 8, 16, 512):
        player = start([tile, tile, 0, 0, 1024] + [0] * 11)
        player.tap("left")
        pitches.append(player.pitches()[-1])
        edges = player.handheld.motor_edges[1:]
        assert [level for _, level in edges] == ([1, 0] if tile >= 8 else [])
        if edges:
            assert player.handheld.flash.operations[-1][0] < edges[0][0] > edges[1][0] - 100_000
    assert pitches == sorted(set(pitches))


def test_winning_and_losing_have_their_own_tunes_and_end_in_silence():
    tunes = []
    for values in (NEARLY_WON, NEARLY_LOST):
        player = start(values)
        player.tap("left", then_ms=2000)
        assert player.handheld.motor_edges[-2][1]
        assert not player.handheld.rumbling()
        tunes.append(player.pitches()[-5:])
        player.wait(3000)
        assert not player.pitches()
        assert not player.handheld.speaker.sounding()
    assert tunes[0][-1] > tunes[0][0]
    assert tunes[1][-1] < tunes[1][0]


def test_only_a_new_highest_tile_is_cheered():
    player = start([8, 8, 0, 0, 0, 0, 0, 8, 0, 0, 0, 8] + [0] * 4)
    player.tap("left")
    assert player.sees("Tidy!")
    assert player.tiles()[0] == 16
    player.tap("up")
    assert player.tiles()[4] == 16
    assert not player.sees("Tidy!")


def test_the_panel_sleeps_and_a_button_only_wakes_it():
    player = start(MIDGAME)
    before = player.picture()
    player.wait(118_000)
    assert player.handheld.panel.lit()
    player.wait(4_000)
    assert not player.handheld.panel.awake
    assert not player.handheld.panel.backlit()
    assert not player.handheld.speaker.amplified()
    player.tap("left")
    assert player.picture() == before
    player.tap("left")
    assert player.picture() != before


def test_the_backlight_waits_for_a_whole_picture():
    player = Player(handheld(), boot_ms=0)
    while not player.handheld.panel.backlit():
        player.wait(1)
    first = player.picture()
    player.wait(500)
    assert first == player.picture()


@pytest.mark.parametrize("board", [None, "pico"])
@pytest.mark.parametrize("after_ms", [3, 50, 110, 130, 300])
def test_ctrl_c_reaches_the_prompt_with_everything_off(board, after_ms):
    player = start(NEARLY_WON, board)
    player.tap("left", after_ms, 0)
    player.handheld.interrupt()
    player.wait(150)  # An RP2040 first writes the save that it was holding back.
    made = player.handheld
    assert made.at_prompt
    assert not (made.errors or made.rumbling() or made.speaker.sounding())


def test_an_error_is_reported_and_a_restarts_the_saved_game(capsys):
    player = start(MIDGAME)
    player.tap("left")
    tiles = player.tiles()
    player.handheld.seam.modules["game.play"].Game.undo = lambda game: 1 // 0
    player.tap("b", then_ms=600)
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert player.sees("Something went wrong")
    assert player.sees("A: restart")
    player.wait(600)
    player.tap("a", then_ms=600)
    assert player.tiles() == tiles
    assert player.handheld.resets == ["soft"]


def test_the_screen_is_plain_red_if_the_error_screen_fails_too(capsys):
    player = start(MIDGAME)
    player.tap("left")
    modules = player.handheld.seam.modules
    modules["game.play"].Game.undo = lambda game: 1 // 0
    modules["view.text"].measure = lambda *words: bytearray(1 << 62)
    player.tap("b", then_ms=600)
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert player.image().getcolors() == [(160 * 128, (131, 0, 0))]


def test_micropython_1_28_plays_in_silence():
    made = preset(handheld(), MIDGAME)
    made.minor_version = 28
    player = Player(made)
    player.tap("left")
    assert player.saved().game.moves == 8
    assert not player.pitches()
    assert not made.errors


@pytest.mark.parametrize("gap_ms", [15, 300])
def test_garbage_is_collected_every_few_moves_with_no_button_down(gap_ms):
    player, held = start([2] + [0] * 35), []
    made = player.handheld
    made.seam.modules["gc"].collect = lambda: held.append(set(made.held))
    player.tap("left left down right up " * 6, 25, gap_ms)
    assert len(held) >= 9
    assert not any(held)
