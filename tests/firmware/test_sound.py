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
        while not speaker.at_rest():
            player.wait(20)
        last = speaker.sounds[-1]
        assert 0 < clock.now_us - last.at_us - last.duration_us < 1_500_000
        keys = "b"
    assert not speaker.clicks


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
    player.wait(1500)
    assert player.handheld.speaker.at_rest() and not player.handheld.speaker.clicks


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
    assert len(heard) > 18 and min(heard) >= 400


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
        assert player.pitches() and player.tiles() == MIDGAME
