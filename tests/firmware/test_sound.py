"""The sounder, which hisses whenever it has power and is weak at low pitches."""

import pytest

from host_sim.models.handheld import Handheld
from host_sim.wiring import cf2
from support.player import Player, handheld, start
from support.scenarios.saved import preset
from support.scenarios.screens import MIDGAME, NEARLY_BOTH, NEARLY_LOST, NEARLY_WON


@pytest.mark.parametrize("board", [None, "pybadge", "pico"])
@pytest.mark.parametrize(
    ("values", "keys"), [(MIDGAME, "left"), (NEARLY_BOTH, "left"), (MIDGAME, "b")]
)
def test_all_is_off_soon_after_the_last_note_with_no_click(board, values, keys):
    player = start(values, board)
    speaker, clock = player.handheld.speaker, player.handheld.clock
    assert speaker.at_rest()
    for _ in range(2):
        player.tap(keys, then_ms=0)
        player.wait(200)
        while speaker.sounding() or speaker.dac_on:
            player.wait(20)
        last = speaker.sounds[-1]
        assert 0 < clock.now_us - last.at_us - last.duration_us < 1_500_000
        player.wait(11_000)
        assert speaker.at_rest()
        keys = "b"
    assert not speaker.clicks


@pytest.mark.parametrize(("pause_ms", "delay_ms"), [(2000, 0), (9000, 0), (11_000, 100)])
def test_a_note_waits_only_for_an_amplifier_that_a_long_silence_switched_off(pause_ms, delay_ms):
    player = start(MIDGAME, "pybadge", undo=0)
    player.tap("left", then_ms=pause_ms)
    player.pitches()
    pressed_us = player.handheld.clock.now_us
    player.tap("right")
    heard_ms = (player.handheld.speaker.sounds[0].at_us - pressed_us) // 1000
    assert delay_ms <= heard_ms < delay_ms + 30


def test_with_the_volume_off_nothing_comes_on():
    player = start(NEARLY_WON, volume=0)
    player.tap("left", 20, 0)
    for _ in range(100):
        assert player.handheld.speaker.at_rest()
        player.wait(10)


def test_turning_the_volume_off_in_mid_note_does_not_click():
    player = start(MIDGAME, volume=2)
    player.choose("volume", "")
    player.tap("left left", 25, 25)
    player.wait(11_000)
    assert player.handheld.speaker.at_rest()
    assert not player.handheld.speaker.clicks


def test_no_sound_is_below_400_hz():
    heard = []
    for values, keys in (
        ([2, 2] + [0] * 14, "up b left b"),
        (NEARLY_WON, "left"),
        (NEARLY_LOST, "left"),
    ):
        player = start(values)
        player.tap(keys)
        player.wait(1500)
        heard += player.pitches()
    assert len(heard) > 18
    assert min(heard) >= 400


@pytest.mark.parametrize(
    ("board", "role", "other"),
    [
        (None, "PIN_SPEAKER_AMP", None),  # The PewPew M4.
        ("pico", "PIN_SPEAKER_AMP", "PIN_JACK_SND"),
        (None, "PIN_PWREN", "PIN_SPEAKER_AMP"),
        (None, "PIN_PWREN", "PIN_DISPLAY_BL"),
        (None, "PIN_SPEAKER_AMP", "PIN_DISPLAY_BL"),
        (None, "PIN_BTN_MENU2", "PIN_BTN_MENU"),
    ],
)
def test_a_table_may_give_a_pin_two_roles(board, role, other):
    wiring, port = handheld(board).wiring, handheld(board).port
    wiring[cf2.KEYS[role]] = wiring[cf2.KEYS[other]] if other else 2
    assert not list(cf2.faults(port, wiring))
    player = Player(preset(Handheld(wiring, port), MIDGAME))
    for _ in range(2):
        player.tap("left b", then_ms=2000)
        assert player.pitches()
        assert player.tiles() == MIDGAME
