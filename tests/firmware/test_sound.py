"""The sounder, which hisses whenever it has power and is weak at low pitches."""

import pytest

from host_sim.models.handheld import Handheld
from host_sim.wiring import boardfile, cf2
from support.player import Player, handheld, running, start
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
    wiring, chip = handheld(board).wiring, handheld(board).chip
    wiring[cf2.KEYS[role]] = wiring[cf2.KEYS[other]] if other else 2
    assert not list(cf2.faults(chip, wiring))
    player = Player(preset(Handheld(wiring, chip), MIDGAME))
    for _ in range(2):
        player.tap("left b", then_ms=2000)
        assert player.pitches()
        assert player.tiles() == MIDGAME


def run(source, board=None, minor_version=29, wait_ms=3000):
    """Return a handheld that has run a program, which is still under way."""
    made = handheld(board)
    made.minor_version = minor_version
    program = f"""import hardware
from time import sleep_ms
buzzer = hardware.build().buzzer
buzzer.set_volume(2)
def tick(duration_ms):
    for _ in range(duration_ms // 5):
        buzzer.tick()
        sleep_ms(5)
{source}
sleep_ms(99_000)"""
    return Player(running(made, program), wait_ms).handheld


def heard(made):
    """Return each sound's pitch, and its length to the nearest 10 ms."""
    return [(sound.hertz, round(sound.duration_us / 1000, -1)) for sound in made.speaker.sounds]


@pytest.mark.parametrize("board", [None, "pybadge", "pico"])
@pytest.mark.parametrize("wait", ["sleep_ms", "tick"])
def test_a_tone_holds_until_the_next_or_until_it_is_stopped(board, wait):
    source = f"buzzer.tone(2092)\n{wait}(1080)\nbuzzer.tone(439.6)\n{wait}(50)\nbuzzer.stop()"
    made = run(source, board)
    assert heard(made) == [(2092, 1080), (440, 50)]
    assert not made.speaker.sounding()
    assert not made.speaker.dac_on


def test_a_tone_outlasts_the_silence_that_would_switch_the_amplifier_off():
    source = "buzzer.tone(440)\ntick(11_000)\nbuzzer.stop()\ntick(11_000)"
    made = run(source, "pybadge", wait_ms=11_050)
    assert made.speaker.held.hertz == 440
    assert made.speaker.amplified()
    assert run(source, "pybadge", wait_ms=23_000).speaker.at_rest()


def test_asking_again_for_the_tone_that_is_sounding_does_not_break_it():
    source = "for _ in range(10):\n buzzer.tone(440)\n sleep_ms(20)\nbuzzer.stop()"
    assert heard(run(source)) == [(440, 200)]


@pytest.mark.parametrize("board", [None, "pico"])
@pytest.mark.parametrize("ending", ["tone(0)", "set_volume(0)", "close()", "play((), 10)"])
def test_what_else_ends_a_tone(board, ending):
    made = run(f"buzzer.tone(440)\nsleep_ms(100)\nbuzzer.{ending}", board)
    assert heard(made) == [(440, 100)]


@pytest.mark.parametrize("board", [None, "pico"])
def test_tones_and_tunes_replace_one_another_and_take_floats(board):
    source = """buzzer.play((523.25, 600), 200.0)
tick(125)
buzzer.tone(700)
tick(400)
buzzer.play((880.0, 0.0, 987.77), 62.5)
tick(400)"""
    assert [hertz for hertz, _ in heard(run(source, board))] == [523, 700, 880, 988]


@pytest.mark.parametrize(("volume", "minor_version"), [(0, 29), (2, 28)])
def test_a_tone_is_silent_and_harmless_with_no_volume_or_no_voice(volume, minor_version):
    source = f"buzzer.set_volume({volume})\nbuzzer.tone(440)\ntick(50)\nbuzzer.stop()"
    made = run(source, "pybadge", minor_version)
    assert not made.errors
    assert not made.speaker.sounds
    assert not made.speaker.amplified()


@pytest.mark.parametrize("call", ["tone({})", "play((440, {}), 50)"])
@pytest.mark.parametrize("pitch", ["-440", "0.2", "7", "1e9", "float('nan')", "'A4'", "None"])
def test_a_bad_pitch_is_refused_at_the_call(call, pitch):
    (error,) = run("buzzer." + call.format(pitch), wait_ms=100).errors
    assert type(error) is ValueError
    assert "pitch" in str(error)


@pytest.mark.parametrize("volume", [-1, 4, 1.5, "2"])
def test_a_volume_out_of_range_is_refused(volume):
    assert str(run(f"buzzer.set_volume({volume!r})").errors[0]) == "a volume is 0 to 3"


def test_a_rumble_may_last_a_float_of_milliseconds():
    made = run("buzzer.rumble(100 / 2)\ntick(200)")
    (on_us, _), (off_us, _) = made.motor_edges[-2:]
    assert made.errors == []
    assert off_us - on_us == pytest.approx(52_000, abs=4000)


@pytest.mark.parametrize("duration", ["'50'", "None", "float('nan')", "1 << 40"])
def test_a_rumble_that_is_refused_never_starts(duration):
    made = run(f"try: buzzer.rumble({duration})\nexcept Exception: buzzer.tone(440)")
    assert made.speaker.held
    assert not any(level for _, level in made.motor_edges)


@pytest.mark.parametrize(
    "arguments", ["(880,), None", "(880,), 'slow'", "(880, 'A'), 50", "880, 50"]
)
def test_a_tune_that_is_refused_leaves_the_sound_as_it_was(arguments):
    made = run(f"buzzer.tone(440)\ntry: buzzer.play({arguments})\nexcept Exception: tick(200)")
    assert made.speaker.held.hertz == 440


def test_a_tune_may_come_from_a_generator():
    made = run("buzzer.play((440 * n for n in (1, 2)), 100)\ntick(500)")
    assert [hertz for hertz, _ in heard(made)] == [440, 880]


@pytest.mark.parametrize("board", [None, "pico"])
@pytest.mark.parametrize(("table_volume", "volume"), [(0, 0), (64, 1), (128, 2), (512, 3)])
@pytest.mark.parametrize("sound", ["tone(440)", "play((440,), 100)"])
def test_a_program_starts_at_the_boards_own_volume(board, table_volume, volume, sound):
    def peaks(first):
        made = handheld(board)
        made.files.contents["/board.json"] = boardfile.plain(made.wiring | {59: table_volume})
        source = f"import hardware\nh = hardware.build()\n{first}\nh.buzzer.{sound}\n"
        source += "for _ in range(50):\n h.buzzer.tick()\n h.lcd.wait(5)"
        return [
            max(sound.samples)
            for sound in Player(running(made, source), 900).handheld.speaker.sounds
        ]

    assert peaks("") == peaks(f"h.buzzer.set_volume({volume})")
    assert len(peaks("")) == bool(volume)
