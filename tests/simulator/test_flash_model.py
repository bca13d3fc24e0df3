"""The flash model is strict, and cuts where it is asked to. Every claim about cuts rests on it."""

import pytest

from host_sim.models import PowerOff, Violation
from host_sim.models.binary import Binary
from host_sim.models.clock import Clock
from host_sim.models.flash import BASE, BLOCK, SIZE, TEARS, Flash

# From the SAMD51's datasheet, section 25.8.
CTRLA, CTRLB, STATUS, ADDR = 0x41004000, 0x41004004, 0x41004012, 0x41004014
ERASE_BLOCK, WRITE_PAGE, WRITE_QUAD_WORD, CLEAR_PAGE_BUFFER = 0xA501, 0xA503, 0xA504, 0xA515
MANUAL_WRITES_NO_CACHES = 0xC504
BLANK, ZEROS = b"\xff" * 16, bytes(16)


class Driver:
    """Uses the controller correctly, one step at a time, so that a test can get one step wrong."""

    def __init__(self):
        self.flash = Flash()
        self.power_on()

    def power_on(self):
        self.clock = Clock()
        self.clock.start(lambda: 1e9)
        self.flash.power_on(self.clock)
        self.flash.store(CTRLA, MANUAL_WRITES_NO_CACHES, 2)
        self.flash.irq_masked = True

    def command(self, command, offset=0):
        self.flash.store(ADDR, BASE + offset, 4)
        self.flash.store(CTRLB, command, 2)
        while not self.flash.load(STATUS):
            pass

    def fill(self, offset, size=16):
        self.command(CLEAR_PAGE_BUFFER)
        for address in range(BASE + offset, BASE + offset + size, 4):
            self.flash.store(address, 0, 4)

    def write(self, offset):
        self.fill(offset)
        self.command(WRITE_QUAD_WORD, offset)

    def erase(self, offset):
        self.command(ERASE_BLOCK, offset)

    def cut(self, tear, operation, offset):
        self.flash.cut_at(1, tear)
        with pytest.raises(PowerOff):
            operation(offset)
        self.power_on()

    def read(self, offset, size=16):
        return self.flash.read(BASE + offset, size)


@pytest.fixture
def driver():
    return Driver()


def test_a_write_changes_its_own_quad_word_only(driver):
    driver.write(16)
    assert driver.read(0, 48) == BLANK + ZEROS + BLANK


def test_a_page_can_be_written_at_once(driver):
    driver.fill(512, 512)
    driver.command(WRITE_PAGE, 512)
    assert driver.read(512, 528) == bytes(512) + BLANK


def test_an_erase_clears_its_own_block_only(driver):
    driver.flash.data[:] = bytes(SIZE)
    driver.erase(BLOCK + 16)
    assert driver.read(0, 3 * BLOCK) == bytes(BLOCK) + b"\xff" * BLOCK + bytes(BLOCK)


@pytest.mark.parametrize("nth", [1, 2, 3])
def test_a_cut_counts_writes_and_erases_from_when_it_is_asked_for(driver, nth):
    driver.write(0)
    driver.flash.cut_at(nth, "before")
    finished = 0
    with pytest.raises(PowerOff):
        for operation in (driver.erase, driver.write, driver.erase, driver.write):
            operation(0)
            finished += 1
    assert finished == nth - 1


@pytest.mark.parametrize(
    ("tear", "left"),
    [
        ("before", BLANK),
        ("unseen", BLANK),
        ("head", ZEROS[:8] + BLANK[8:]),
        ("tail", BLANK[:8] + ZEROS[8:]),
        ("weak", ZEROS),
    ],
)
def test_a_cut_tears_a_write_as_asked(driver, tear, left):
    driver.cut(tear, driver.write, 0)
    assert driver.read(0) == left


def test_a_scattered_tear_changes_about_half_of_the_bits_that_differ(driver):
    driver.flash.data[:BLOCK] = b"\x0f" * BLOCK
    driver.cut("scatter", driver.erase, 0)
    assert set(driver.read(0, BLOCK)) == set(range(0x0F, 0x100, 0x10))
    assert int.from_bytes(driver.read(0, BLOCK)).bit_count() == pytest.approx(6 * BLOCK, rel=0.02)


def test_nothing_can_be_stored_after_a_cut(driver):
    driver.flash.cut_at(1, "before")
    with pytest.raises(PowerOff):
        driver.write(0)
    with pytest.raises(PowerOff):
        driver.write(16)


@pytest.mark.parametrize(("tear", "sound"), [("before", True), ("unseen", False)])
def test_a_quad_word_is_spent_once_its_write_has_begun(driver, tear, sound):
    driver.cut(tear, driver.write, 0)
    driver.write(0)
    assert (driver.read(0) == ZEROS) is sound


@pytest.mark.parametrize(("erased", "sound"), [(0, True), (BLOCK, False)])
def test_a_quad_word_stays_spent_until_its_own_block_is_erased(driver, erased, sound):
    driver.cut("unseen", driver.write, 16)
    driver.erase(erased)
    driver.write(16)
    assert (driver.read(16) == ZEROS) is sound


@pytest.mark.parametrize("tear", [tear for tear in TEARS if tear != "before"])
def test_a_block_whose_erase_was_cut_must_be_erased_again(driver, tear):
    driver.cut(tear, driver.erase, BLOCK)
    with pytest.raises(Violation, match="whose erase was cut"):
        driver.write(BLOCK + 16)
    driver.erase(BLOCK)
    driver.write(BLOCK + 16)
    assert driver.read(BLOCK + 16) == ZEROS


def test_a_dead_block_ignores_writes(driver):
    driver.flash.dead_blocks = {1}
    driver.write(BLOCK)
    assert driver.read(BLOCK) == BLANK


def test_a_quad_word_cannot_be_programmed_twice(driver):
    driver.write(0)
    with pytest.raises(Violation, match="programmed twice"):
        driver.write(0)


def test_interrupts_must_be_off_while_the_page_buffer_is_filled(driver):
    driver.flash.irq_masked = False
    with pytest.raises(Violation, match="interrupts on"):
        driver.fill(0)


def test_the_page_buffer_must_be_cleared_for_each_write(driver):
    driver.write(0)
    with pytest.raises(Violation, match="not cleared"):
        driver.flash.store(BASE + 16, 0, 4)


@pytest.mark.parametrize("command", [CLEAR_PAGE_BUFFER, ERASE_BLOCK, WRITE_QUAD_WORD])
def test_a_command_must_be_waited_for(driver, command):
    driver.fill(0)
    driver.flash.store(CTRLB, command, 2)
    driver.flash.load(STATUS)
    with pytest.raises(Violation, match="while it was busy"):
        driver.flash.store(ADDR, BASE, 4)


@pytest.mark.parametrize("control", [0xC514, 0x8504, 0x4504])
def test_writes_must_be_manual_with_both_caches_off(driver, control):
    driver.flash.store(CTRLA, control, 2)
    with pytest.raises(Violation, match="manual writes and the caches off"):
        driver.erase(0)


@pytest.mark.parametrize(("offset", "size"), [(0, 12), (0, 20), (4, 16)])
def test_a_write_must_be_one_whole_quad_word(driver, offset, size):
    driver.fill(offset, size)
    with pytest.raises(Violation, match="not one whole quad-word"):
        driver.command(WRITE_QUAD_WORD, offset)


def test_the_block_in_which_micropython_ends_is_out_of_reach(driver):
    driver.flash.binary = Binary(end=BASE - 2 * BLOCK + 4)
    driver.erase(-BLOCK)
    with pytest.raises(Violation, match="outside the partition"):
        driver.erase(-2 * BLOCK)


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda driver: driver.read(-1), "a read outside"),
        (lambda driver: driver.read(SIZE - 15), "a read outside"),
        (lambda driver: driver.erase(-1), "a flash command outside"),
        (lambda driver: driver.erase(SIZE), "a flash command outside"),
        (lambda driver: driver.fill(-4), "a store to 0x5fffc"),
        (lambda driver: driver.fill(SIZE), "a store to 0x70000"),
        (lambda driver: driver.fill(2), "aligned 32-bit stores"),
        (lambda driver: driver.flash.store(BASE, 0, 2), "aligned 32-bit stores"),
        (lambda driver: driver.flash.store(CTRLA, 0xC004, 2), "lost its wait states"),
        (lambda driver: driver.flash.load(CTRLB), "a read of 0x41004004"),
        (lambda driver: driver.command(0xA500), "command 0xa500"),
    ],
)
def test_a_wrong_address_or_value_is_a_violation(driver, mistake, complaint):
    with pytest.raises(Violation, match=complaint):
        mistake(driver)
