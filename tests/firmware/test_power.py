"""Flat batteries, the CPU's cache, the motor's drag, and a handheld that is left alone."""

import itertools
import sys
from types import SimpleNamespace

import pytest

from host_sim.models import Violation
from host_sim.models.flash import SIZE, Flash
from support.player import Player, handheld, start, with_programs
from support.scenarios.saved import preset
from support.scenarios.screens import MIDGAME, NEARLY_WON


def at_volts(volts):
    made = preset(handheld(), MIDGAME)
    made.supply.volts = volts
    return made


def test_the_detector_is_armed_before_the_first_write():
    made, levels = handheld(), []
    made.flash.on_change = lambda offset, data: levels.append(made.supply.resets_at())
    Player(made).tap("left right")
    assert set(levels) == {2.7}


def test_a_fall_gives_one_reset_and_the_game_resumes():
    player = start(MIDGAME)
    player.tap("left")
    tiles = player.tiles()
    player.handheld.supply.set_volts(2.4)
    player.wait(10_000)
    assert player.handheld.resets == ["brown-out"]
    assert player.tiles() == tiles
    assert player.sees("battery")


def test_a_low_supply_at_start_up_plays_warns_and_saves():
    player = Player(at_volts(2.6))
    assert player.sees("Low")
    assert player.sees("battery")
    player.tap("left up", then_ms=2000)
    assert player.saved().game.moves == 9
    assert not player.handheld.resets


def test_a_supply_just_above_the_level_is_not_low():
    player = Player(at_volts(2.72))
    assert not player.sees("battery")
    assert player.handheld.supply.resets_at() == 2.7


def test_cells_that_hover_round_the_level_reset_once_and_stay_low_until_the_switch():
    player = start(MIDGAME)
    supply = player.handheld.supply
    for volts in (*(2.65, 2.75) * 5, 3.3):
        supply.set_volts(volts)
        player.wait(1500)
    assert player.handheld.resets == ["brown-out"]
    assert supply.resets_at() == 1.8
    assert player.sees("battery")
    player.power_cycle()
    assert supply.resets_at() == 2.7
    assert not player.sees("battery")


def play_on_sagging_cells(made, volts):
    """Play for a while, with the supply following the load."""
    player = Player(made, 0)
    for step in range(800):
        made.held.clear()
        made.held.update([("left", "down", "right", "up")[step // 50 % 4]] * (step % 50 < 4))
        made.supply.set_volts(volts())
        player.wait(10)
    player.wait(1500)
    return player


@pytest.mark.parametrize("at_boot", [0x001C0204, 0x00C80206], ids=["off", "armed by a bootloader"])
@pytest.mark.parametrize(("rest", "motor", "backlight"), [(3.1, 0.45, 0), (2.95, 0, 0.3)])
def test_cells_that_sag_cause_one_reset_and_then_nothing_rumbles(at_boot, rest, motor, backlight):
    made = preset(handheld(), [64] * 12 + [0] * 4)
    made.supply.at_boot = at_boot
    player = play_on_sagging_cells(
        made, lambda: rest - motor * made.rumbling() - backlight * made.panel.backlit()
    )
    assert made.resets == ["brown-out"]
    assert player.sees("battery")
    assert player.saved().game.moves > 15
    assert not any(level for _, level in made.motor_edges)


def test_cells_that_run_flat_never_write_the_flash_below_1_8_volts():
    made, falling, written_at = preset(handheld(), MIDGAME), itertools.count(2.9, -0.002), []
    made.flash.on_change = lambda offset, data: written_at.append(made.supply.volts)
    play_on_sagging_cells(made, lambda: max(1.5, next(falling)))
    assert 1.8 <= min(written_at) < 2


@pytest.mark.parametrize("volts", [2.6, 3.3], ids=["read low", "brown-out"])
def test_low_cells_stay_low_through_a_program_which_cannot_rumble_either(volts):
    source = "import hardware, time\nhardware.build().buzzer.rumble(100)\ntime.sleep_ms(50)"
    player = Player(made := with_programs(at_volts(volts), {"mine.py": source}), 900)
    for volts in (2.6, 3.3):
        made.supply.set_volts(volts)
        player.wait(900)
    player.tap("menu up a")
    player.tap("a a b", then_ms=2000)
    assert made.resets[-2:] == ["soft", "soft"]
    assert player.sees("battery")
    assert not any(level for _, level in made.motor_edges)


def test_a_power_on_that_is_flagged_as_a_brown_out_too_is_not_low():
    seam = (made := handheld()).power_on()
    made.supply.cause = 0x05
    assert not seam.load("hardware.supply").arm_detector()


@pytest.mark.parametrize(("level", "volts"), [(200, 2.7), (220, 2.82), (28, 2.7)])
def test_a_bootloaders_detector_is_kept_unless_its_level_is_too_low(level, volts):
    made = at_volts(3.3)
    made.supply.at_boot = level << 16 | 0x0306
    Player(made)
    assert made.supply.resets_at() == volts
    assert made.supply.detector & 0xFF00 == 0x0300


def test_a_detector_that_never_answers_costs_nothing():
    made = at_volts(3.3)
    made.supply.stuck = True
    player = Player(made)
    player.tap("left")
    assert player.saved().game.moves == 8
    assert not player.sees("battery")


@pytest.mark.parametrize("on", [False, True])
def test_the_cache_is_left_as_it_was_found(on):
    made = preset(handheld(), MIDGAME)
    made.cache.on_at_boot = on
    player = Player(made)
    player.tap("left", then_ms=5000)
    assert "erase" in [kind for _, kind, _ in made.flash.operations[-5:]]
    assert player.saved().game.moves == 8
    assert made.cache.on is on


def test_a_cache_that_will_not_stop_means_no_writes_and_no_hang():
    made = preset(handheld(), MIDGAME)
    made.cache.on_at_boot = made.cache.stuck = True
    player = Player(made)
    player.tap("left", then_ms=3000)
    assert player.sees("saving")
    assert made.cache.on


@pytest.mark.parametrize(
    ("misdeed", "complaint"),
    [
        ("mem32[0x40001810] |= 2\nmem32[0x4000180C]\nmem32[0x40001810] ^= 0x10000", "enabled"),
        ("mem32[0x41006008]", "only the cache's status"),
    ],
)
def test_the_models_are_strict(misdeed, complaint):
    with pytest.raises(Violation, match=complaint):
        handheld().run(iter([10]), f"from machine import mem32\n{misdeed}")


@pytest.mark.parametrize("erased", [True, False], ids=["save", "erase"])
def test_the_motor_stops_for_a_write(erased):
    """The model objects to any write with the motor on; this brings one about."""
    made = handheld()
    made.flash = Flash(bytes(SIZE))
    preset(made, [512, 512, 0, 0, 2] + [0] * 11, animation=2)
    progress = made.load_progress()
    while not erased and progress.store._offset <= 8192 - 2 * 48:
        progress.save_game()
    player = Player(made)
    player.tap("left", 25, 10)
    assert made.rumbling()
    made.flash.operations.clear()
    player.tap("right", 25, 100)
    assert made.flash.operations[0][1] == ("write" if erased else "erase")


def test_the_motor_stops_for_an_rp2040s_save():
    player = start([512, 512, 0, 0, 1024] + [0] * 11, "pico", animation=2)
    player.tap("left", 25, 0)
    assert player.handheld.rumbling()
    assert player.saved().game.moves == 7
    player.handheld.interrupt()  # This writes the save that was held back.
    player.wait(200)
    assert player.saved().game.moves == 8


def broken(values=NEARLY_WON):
    """Return a player who is looking at the error screen, after a move that rumbled."""
    player = start(values, animation=2)
    player.handheld.seam.load("view.pages").Pages.draw_lights = lambda pages, step: step and 1 // 0
    player.tap("left", then_ms=400)
    return player


def test_the_error_screen_is_silent_and_still_and_sleeps():
    player = broken()
    made = player.handheld
    assert player.sees("ZeroDivisionError")
    assert made.speaker.at_rest()
    assert not made.rumbling()
    player.pitches()
    player.wait(121_000)
    assert not made.panel.awake
    assert not made.panel.backlit()
    assert not player.pitches()
    player.tap("a")
    assert player.sees("A: restart")
    assert not made.resets


@pytest.mark.parametrize(
    "module",
    [
        "view.themes",
        "view.font",
        "view.board",
        "hint.weights",
        "saves.progress",
        "app.loop",
    ],
)
def test_an_error_while_loading_reaches_the_screen(module, monkeypatch, capsys):
    def find_spec(name, path, target=None):
        if name == module:
            raise NameError(name)

    monkeypatch.setattr("sys.meta_path", [SimpleNamespace(find_spec=find_spec), *sys.meta_path])
    player = Player(handheld(), boot_ms=1000)
    if module == "view.font":  # Then there are no words to say it in.
        assert player.image().getcolors() == [(160 * 128, (131, 0, 0))]
    else:
        assert player.sees("Something went wrong")
        assert player.sees("NameError")
    assert module in capsys.readouterr().err


def test_the_demo_ends_after_ten_minutes_and_the_board_sleeps():
    player = start(MIDGAME)
    made, before = player.handheld, player.picture()
    player.choose("demo")
    demo = made.seam.modules["app.demo"]
    for asleep, ahead_ms in ((False, 597_000), (True, 600_000)):  # Jump, to spare the search.
        demo.ticks_ms = lambda ahead_ms=ahead_ms: made.clock.ticks_ms() + ahead_ms
        player.wait(1000)
        assert made.panel.awake is not asleep
    player.wait(10_000)
    assert made.speaker.at_rest()
    player.tap("left")
    assert player.picture() == before


def test_cells_that_recover_during_the_reset_are_not_trusted():
    player = start(MIDGAME)
    for _ in range(3):
        for volts, lasting_ms in ((2.6, 5), (2.8, 2000)):
            player.handheld.supply.set_volts(volts)
            player.wait(lasting_ms)
    assert player.handheld.resets == ["brown-out"]
    assert player.sees("battery")


@pytest.mark.parametrize("volts", [2.65, 2.05, 1.85])
def test_on_low_cells_nothing_is_erased_ahead_and_the_detector_is_armed_at_1_8_volts(volts):
    made = at_volts(volts)
    made.flash.operations.clear()
    player = Player(made)
    player.tap("left", then_ms=9000)
    assert {kind for _, kind, _ in made.flash.operations} == {"write"}
    assert made.supply.resets_at() == 1.8
    assert not made.resets
    made.supply.set_volts(3.3)
    player.power_cycle()
    player.wait(5000)
    assert "erase" in [kind for _, kind, _ in made.flash.operations]
