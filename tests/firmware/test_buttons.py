"""Buttons that are worn, quick, held at power-on, or pressed while the CPU is held."""

import random

import pytest

from support.player import Player, handheld, start, whole_state
from support.scenarios.saved import preset
from support.scenarios.screens import MIDGAME

ROOMY = [2] + [0] * 35


def played(moves):
    """Return a player with this many moves to undo."""
    player = start(ROOMY, moves=0)
    player.tap("right down left up " * (moves // 4), then_ms=60)
    player.wait(500)
    assert player.saved().game.moves == moves
    return player


def chatter(player, button, closed, rng):
    """Change a contact, which bounces at random for 20 ms."""
    held, left_ms, level = player.handheld.held, 20, closed
    while left_ms > 0:
        (held.add if level else held.discard)(button)
        player.wait(span_ms := min(left_ms, rng.choice([0.25, 0.5, 1, 2, 5, 9])))
        left_ms, level = left_ms - span_ms, not level
    (held.add if closed else held.discard)(button)


@pytest.mark.parametrize(("down_ms", "up_ms"), [(30, 30), (200, 300), (8, 100)])
@pytest.mark.parametrize("seed", range(4))
def test_a_button_that_bounces_for_20_ms_acts_once(seed, down_ms, up_ms):
    player, rng = played(24), random.Random(seed)
    for _ in range(20):
        chatter(player, "b", True, rng)
        player.wait(down_ms)
        chatter(player, "b", False, rng)
        player.wait(up_ms)
    assert player.saved().game.moves == 4


def test_a_button_that_drops_out_for_1_ms_acts_once():
    player = played(8)
    player.tap("b " * 200, 12.25, 1)
    assert player.saved().game.moves == 7


@pytest.mark.parametrize("down_ms", [25, 50, 80])
def test_ten_taps_a_second_of_one_button_all_count(down_ms):
    player = played(24)
    player.tap("b " * 20, down_ms, 100 - down_ms)
    assert player.saved().game.moves == 4


def test_the_first_edge_acts_at_once():
    player = start(MIDGAME)
    before = player.picture()
    player.tap("left", 6, 0)
    assert player.picture() != before


@pytest.mark.parametrize("board", [None, "pybadge", "pygamer", "pico"])
@pytest.mark.parametrize("button", ["left", "menu"])
def test_a_button_held_at_power_on_is_no_press(board, button):
    made = preset(handheld(board), MIDGAME)
    made.held.add(button)
    player = Player(made)
    made.held.clear()
    player.wait(300)
    assert player.tiles() == MIDGAME


def saving_pico():
    """Return a player whose Pico has just begun a save, each step of which takes 90 ms."""
    player = start(ROOMY, "pico", moves=0)
    files, began = player.handheld.files, []
    files.commit_us = 90_000
    player.tap("right")
    files._on_operation = lambda: began.append(True)
    while not began:
        player.wait(1)
    return player


@pytest.mark.parametrize("after_ms", range(5, 360, 25))
def test_a_tap_inside_an_rp2040s_save_counts_once(after_ms):
    player = saving_pico()
    player.wait(after_ms)
    player.tap("down", 25, 6000)
    assert player.saved().game.moves == 2


def test_two_taps_inside_one_step_of_a_save_keep_their_order():
    slow = start(ROOMY, "pico", moves=0)
    slow.tap("right down left", then_ms=2000)
    slow.wait(5000)
    player = saving_pico()
    player.wait(10)
    player.tap("down", 25, 35)
    player.tap("left", 40, 6000)
    assert whole_state(player.saved()) == whole_state(slow.saved())


def test_a_save_holds_up_no_press_but_the_next():
    player = start(ROOMY, "pico", moves=0)
    made, waiting = player.handheld, []
    store = made.seam.modules["store2048.savefile"].SaveFile
    replace = store._replace

    def spy(self, data):
        waiting.append(len(self._before_writing.__self__.dpad.presses))
        return replace(self, data)

    store._replace = spy
    for gap_ms in (20, 75, 450, 1100):
        player.tap("left down right up " * (2000 // (25 + gap_ms) + 1), 25, gap_ms)
    assert len(waiting) > 6
    assert max(waiting) <= 1


@pytest.mark.parametrize("gap_ms", [20, 75, 150])
def test_an_rp2040_saves_for_a_player_who_never_pauses(gap_ms):
    player = start(ROOMY, "pico", moves=0)
    player.tap("right down left up " * (1250 // (25 + gap_ms)), 25, gap_ms)
    assert player.saved().game.moves > 0
