"""The models raise `Violation` for what hardware would not forgive. The flash has its own file."""

import struct
from array import array

import pytest

from host_sim import simulator
from host_sim.models import PowerOff, Violation
from host_sim.models.mcu import spi_unit
from host_sim.wiring import cf2

FREE_PIN = 3  # On a SAMD51 it is an analog pin too.
CACHE_CONTROL, CACHE_STATUS, CACHE_INVALIDATE = 0x41006008, 0x4100600C, 0x41006020
SUPPLY_STATUS, DETECTOR, ENABLE = 0x4000180C, 0x40001810, 2
SWRESET, SLPIN, SLPOUT, CASET, RASET, RAMWR, COLMOD = 1, 0x10, 0x11, 0x2A, 0x2B, 0x2C, 0x3A


class Board:
    """A handheld that is switched on with no firmware, and its `machine` module."""

    def __init__(self, chip):
        self.chip, self.handheld = chip, simulator.assemble(chip)
        self.machine = self.handheld.power_on().modules["machine"]

    def pin(self, name, *mode):
        return self.machine.Pin(self.handheld.wiring[cf2.KEYS[name]] & 0xFFFF, *mode)

    def spi(self, **changes):
        sck, mosi = self.pin("PIN_DISPLAY_SCK"), self.pin("PIN_DISPLAY_MOSI")
        self.pin("PIN_DISPLAY_CS", self.machine.Pin.OUT)
        usual = {"unit": spi_unit(self.chip, sck.number, mosi.number), "miso": None}
        return self.machine.SPI(baudrate=24_000_000, sck=sck, mosi=mosi, **usual | changes)

    def send(self, command, data=b""):
        """Send the panel a command."""
        spi, is_data = self.spi(), self.pin("PIN_DISPLAY_DC", self.machine.Pin.OUT)
        spi.write(bytes([command]))
        is_data(1)
        if data:
            spi.write(data)


@pytest.fixture
def samd():
    return Board("samd")


@pytest.fixture
def rp2():
    return Board("rp2")


def violation(complaint):
    return pytest.raises(Violation, match=complaint)


def test_the_firmware_cannot_catch_a_violation_as_an_exception():
    assert not issubclass(Violation, Exception)


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda m: m.Pin(FREE_PIN, m.Pin.IN)(1), "not an output was written"),
        (lambda m: m.Pin(FREE_PIN, m.Pin.OUT)(), "not an input was read"),
        (lambda m: m.Pin(FREE_PIN, m.Pin.IN)(), "floating pin"),
        (lambda m: m.Pin(FREE_PIN).irq(print, m.Pin.IRQ_RISING, True), "share their interrupt"),
        (lambda m: m.ADC(m.Pin(FREE_PIN)), "against the supply"),
        (lambda m: m.DAC(1), "on DAC 0"),
        (lambda m: [m.DAC(0), m.DAC(0)], "a second DAC"),
        (lambda m: m.mem32[0x4000], "0x4000 may fault"),
        (lambda m: m.mem32[CACHE_CONTROL], "only the cache's status"),
        (lambda m: m.mem32.__setitem__(CACHE_STATUS, 0), "cache's status is read-only"),
        (lambda m: m.mem32.__setitem__(SUPPLY_STATUS, 0), "SUPC's status is read-only"),
    ],
)
def test_mistakes_on_a_samd51(samd, mistake, complaint):
    with violation(complaint):
        mistake(samd.machine)


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda m: m.Pin(FREE_PIN).irq(print, m.Pin.IRQ_RISING, False), "soft interrupt"),
        (lambda m: m.ADC(m.Pin(26), vref=1), "takes no vref"),
        (lambda m: m.PWM(m.Pin(FREE_PIN)).duty_u16(1), "needs a frequency"),
        (lambda m: m.disable_irq(), "no flash to write"),
        (lambda m: m.mem32[0x0FFFFFFC], "may fault"),
        (lambda m: m.mem32[0x11000000], "may fault"),
        (lambda m: m.mem32.__setitem__(0x10000000, 0), "a store to 0x10000000"),
    ],
)
def test_mistakes_on_an_rp2040(rp2, mistake, complaint):
    with violation(complaint):
        mistake(rp2.machine)


def test_a_buttons_pin_cannot_be_an_output(samd):
    with violation("driven against a button"):
        samd.pin("PIN_BTN_A", samd.machine.Pin.OUT)


@pytest.mark.parametrize(
    ("changes", "complaint"), [({"unit": 6}, "SERCOM6"), ({"miso": 4}, "MISO")]
)
def test_spi_needs_a_unit_that_exists_and_no_miso(samd, changes, complaint):
    with violation(complaint):
        samd.spi(**changes)


@pytest.mark.parametrize("name", ["PIN_DISPLAY_SCK", "PIN_DISPLAY_MOSI"])
def test_spi_must_keep_its_pins(samd, name):
    spi = samd.spi()
    samd.pin(name, samd.machine.Pin.OUT)
    with violation("lost its pins"):
        spi.write(b"\0")


def test_the_panels_command_line_must_be_driven(samd):
    with violation("D/C line is floating"):
        samd.spi().write(b"\0")


@pytest.mark.parametrize(
    ("command", "data", "complaint"),
    [(0x99, b"", "unknown command"), (CASET, bytes(5), "too many"), (SLPOUT, b"\0", "too many")],
)
def test_the_panel_knows_its_commands(samd, command, data, complaint):
    with violation(complaint):
        samd.send(command, data)


@pytest.mark.parametrize(
    ("first", "wait_ms", "second", "complaint"),
    [
        (SWRESET, 4, COLMOD, "within 5 ms"),
        (SLPOUT, 4, COLMOD, "within 5 ms"),
        (SWRESET, 118, SLPOUT, "within 120 ms"),
        (SLPOUT, 118, SLPIN, "within 120 ms"),
    ],
)
def test_the_panel_needs_time_to_settle(samd, first, wait_ms, second, complaint):
    samd.send(first)
    samd.handheld.clock.sleep_ms(wait_ms)
    with violation(complaint):
        samd.send(second)


def span(first, last):
    return struct.pack(">2H", first, last)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({COLMOD: b"\x06"}, "not set to 16 bits"),
        ({CASET: b""}, "no window"),
        ({RASET: b""}, "no window"),
        ({CASET: span(1, 0)}, "window is empty"),
        ({RASET: span(1, 0)}, "window is empty"),
        ({CASET: span(0, 128)}, "runs off the panel"),
        ({RASET: span(0, 160)}, "runs off the panel"),
        ({RAMWR: bytes(4)}, "overrun"),
        ({RAMWR: bytes(1)}, "overrun"),
    ],
)
def test_pixels_need_a_window_that_holds_them(samd, changes, complaint):
    one_pixel = {COLMOD: b"\x05", CASET: span(0, 0), RASET: span(0, 0), RAMWR: bytes(2)}
    with violation(complaint):
        for command, data in (one_pixel | changes).items():
            samd.send(command, data)


@pytest.mark.parametrize(
    ("samples", "rate", "complaint"),
    [
        (array("B", [9, 0]), 8000, "16 bits"),
        (array("H", [9, 0]), 0, "whole number above 0"),
        (array("H", [9, 0]), 8000.0, "whole number above 0"),
        (array("H", [4096, 0]), 8000, "out of range"),
        (array("h", [-1, 0]), 8000, "out of range"),
        (array("H", [0, 9]), 8000, "rest level"),
    ],
)
def test_the_dac_judges_its_samples(samd, samples, rate, complaint):
    with violation(complaint):
        samd.machine.DAC(0).write_timed(samples, rate)


def test_the_dac_must_finish_one_note_before_the_next(samd):
    dac = samd.machine.DAC(0)
    dac.write_timed(array("H", [9, 0]), 8000)
    with violation("while it is busy"):
        dac.write_timed(array("H", [9, 0]), 8000)


def test_flash_must_not_change_under_the_cache(samd):
    samd.machine.mem32[CACHE_CONTROL] = 1
    with violation("under the CPU's cache"):
        samd.handheld.cache.flash_changed()


def test_the_cache_must_be_seen_to_stop_before_it_is_invalidated(samd):
    samd.machine.mem32[CACHE_CONTROL] = 1
    samd.machine.mem32[CACHE_CONTROL] = 0
    with violation("invalidated while it was on"):
        samd.machine.mem32[CACHE_INVALIDATE] = 1


def test_the_cache_must_be_invalidated_after_flash_has_changed(samd):
    samd.handheld.cache.flash_changed()
    with violation("enabled with old bytes"):
        samd.machine.mem32[CACHE_CONTROL] = 1


def test_the_brown_out_level_changes_only_while_the_detector_rests(samd):
    memory = samd.machine.mem32
    memory[DETECTOR] |= ENABLE
    assert memory[SUPPLY_STATUS] == 0  # The write synchronises meanwhile.
    with violation("changed while it was enabled"):
        memory[DETECTOR] += 1 << 16


@pytest.mark.parametrize("first", [ENABLE, 1 << 16])
def test_each_write_of_the_detector_must_synchronise_before_the_next(samd, first):
    samd.machine.mem32[DETECTOR] ^= first
    with violation("before its last write was synchronised"):
        samd.machine.mem32[DETECTOR] ^= ENABLE


def test_the_game_must_not_write_a_file_on_a_samd51(samd):
    with violation("not safe against a power cut"):
        samd.handheld.files.open("/a", "wb")


def test_nothing_is_written_while_the_motor_runs(samd):
    samd.pin("PIN_VIBRATION", samd.machine.Pin.OUT)(1)
    with violation("while the motor"):
        samd.handheld.files.open("/a", "wb")


@pytest.mark.parametrize(("nth", "left"), [(1, b"0"), (2, b"1"), (3, b"2")])
def test_a_cut_falls_just_before_the_change_of_a_file_that_was_asked_for(rp2, nth, left):
    files = rp2.handheld.files
    files.commit("/a", b"0")
    files.cut_at(nth)
    with pytest.raises(PowerOff):
        for data in (b"1", b"2", b"3", b"4"):
            with files.open("/a", "wb") as file:
                file.write(data)
    assert files.contents["/a"] == left
