"""The menu, through buttons and pixels."""

import pytest

from support.player import new_game, start
from support.scenarios.screens import MIDGAME, NEARLY_LOST


@pytest.mark.parametrize("leave", ["a", "b", "menu"])
def test_leaving_the_menu_resumes(leave):
    player = start(MIDGAME)
    before = player.picture()
    player.tap(f"menu {leave}")
    assert player.picture() == before


def test_a_finished_game_is_replaced_without_a_question():
    player = start(NEARLY_LOST)
    player.tap("left", then_ms=1000)
    player.choose("new")
    assert player.saved().game.moves == 0


@pytest.mark.parametrize(("presses", "size"), [("left", 3), ("right", 5), ("right right", 6)])
def test_size_and_rules_are_saved(presses, size):
    player = start()
    player.choose("size", f"{presses} down right b")
    player.power_cycle()
    assert sum(map(bool, player.tiles(size))) == 2
    assert player.saved().game.mode.number == 2 * (size - 3) + 1


def test_classic_deals_fewer_fours():
    fours = [
        sum(new_game(seed * 999_331, classic).board.values().count(4) for seed in range(1, 1001))
        for classic in (False, True)
    ]
    assert fours[0] / 1000 == pytest.approx(0.2, abs=0.04)
    assert fours[1] / 2000 == pytest.approx(0.1, abs=0.02)


def changed(item, presses="a"):
    """Return a player who has changed a setting and cut the power while still in the menu."""
    player = start(MIDGAME)
    player.choose(item, presses)
    player.power_cycle()
    return player


def test_volume():
    peaks = []
    for presses in ("left left", "left", "", "right"):
        player = changed("volume", presses)
        player.tap("left")
        peaks.append(max([0] + [max(sound.samples) for sound in player.handheld.speaker.sounds]))
    assert 0 == peaks[0] < peaks[1] < peaks[2] < peaks[3]


def test_rumble_off():
    player = changed("rumble")
    player.tap("left")
    assert not any(level for _, level in player.handheld.motor_edges)


def test_undo_off():
    player = changed("undo")
    player.tap("left b")
    assert player.saved().game.moves == 8


def test_animation_is_normal_fast_or_off():
    durations = []
    for presses in ("", "right", "left"):
        player = changed("animation", presses)
        began_us = player.handheld.clock.now_us
        player.tap("left")
        board_writes = [at for at, x, *_ in player.handheld.panel.windows if x < 124]
        durations.append((board_writes[-1] - began_us) / 1000)
    assert 250 > durations[0] > 150 > durations[1] > 60 > durations[2]


def test_theme():
    assert min(changed("theme").image().getpixel((0, 0))) > 200


def test_a_volume_or_theme_takes_effect_at_once():
    player = start(MIDGAME)
    player.choose("volume", "left left" + " down" * 5 + " right")
    assert min(player.image().getpixel((0, 0))) > 200
    player.pitches()
    player.tap("b left")
    assert not player.pitches()


def test_the_board_names_a_rule_set_that_is_not_the_default_and_the_menu_explains_both():
    player = start(MIDGAME)
    assert not player.sees("Arcade")
    player.choose("rules", "")
    assert player.sees("Starting tiles: 1. New 4s: 20%")
    player.tap("right")
    assert player.sees("Starting tiles: 2. New 4s: 10%")
    player.tap("b")
    assert player.sees("Classic")


def test_the_help_says_how_a_game_is_lost_and_how_to_get_a_hint():
    player = start(MIDGAME)
    player.choose("help")
    assert player.sees("You lose if nothing can move.")
    player.tap("a")
    assert player.sees("A: show a hint.")


@pytest.mark.parametrize(("held_ms", "place"), [(300, 2), (780, 6), (4000, 14)])
def test_holding_down_scrolls_the_menu_to_its_end(held_ms, place):
    player = start(MIDGAME)
    player.tap("menu")
    player.tap("down", held_ms)
    assert player.sees(f"{place} of 14")
    player.tap("up", 4000)
    assert player.sees("1 of 14")
