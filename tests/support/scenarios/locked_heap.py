"""MicroPython only: plays the real game with a `heap_lock` that really locks the heap.

The models allocate where hardware would not, so the heap is unlocked for as long as one runs.
Everything here that is called under the lock must itself allocate nothing.
"""

import sys

import micropython

from host_sim.models import StandIn
from host_sim.models.clock import Clock
from host_sim.models.handheld import Handheld
from host_sim.models.mcu import Adc, Pin, Spi
from host_sim.models.seam import Seam
from host_sim.models.sound import Dac, OldDac, Pwm
from support.scenarios.saved import preset
from support.scenarios.screens import MIDGAME, NEARLY_BOTH

# The calls that allocate nothing on a board.
HARDWARE_CALLS = {
    Pin: "__call__ init",
    Spi: "write",
    Adc: "read_u16",
    OldDac: "__call__",
    Dac: "write_timed busy deinit",
    Pwm: "freq duty_u16",
    Clock: "sleep_ms sleep_us",
}
NOT_GIVEN = object()
depth = locks = 0


def heap_lock():
    global depth, locks
    depth += 1
    locks += 1
    micropython.heap_lock()


def heap_unlock():
    global depth
    depth -= 1
    micropython.heap_unlock()


def unlocked(method):
    def call(self, first=NOT_GIVEN, second=NOT_GIVEN, value=NOT_GIVEN):  # `*args` would allocate.
        depth_before = depth
        while depth:
            heap_unlock()
        try:
            arguments = [given for given in (first, second) if given is not NOT_GIVEN]
            return method(self, *arguments, **({} if value is NOT_GIVEN else {"value": value}))
        finally:
            while depth < depth_before:
                heap_lock()

    return call


def irq(pin, handler, trigger, hard, real_irq=Pin.irq):
    """A board locks the heap while a hard interrupt's handler runs."""

    def locked_handler(pin):
        heap_lock()
        try:
            handler(pin)
        finally:
            heap_unlock()

    real_irq(pin, locked_handler, trigger, hard)


def play(chip, wiring, values, buttons):
    """Press the buttons, wait at a number of ms, and return how many notes were heard."""
    handheld = preset(Handheld(wiring, chip), values)
    lock_for_real(handheld)

    def script():
        yield from handheld.boot()
        for name in ("app.pacing", "hint.search"):  # So that these catch none, and try again.
            handheld.seam.modules[name].MemoryError = ZeroDivisionError
        for step in buttons.split():
            yield from [int(step)] if step.isdigit() else handheld.tap(step, then_ms=900)

    handheld.run(script())
    assert not handheld.errors
    return len(handheld.speaker.sounds)


def lock_for_real(handheld):
    for model, names in HARDWARE_CALLS.items():
        for name in names.split():
            setattr(model, name, unlocked(getattr(model, name)))
    HARDWARE_CALLS.clear()  # They are wrapped only once.
    Pin.irq = irq
    locking = {"micropython": StandIn(micropython, heap_lock=heap_lock, heap_unlock=heap_unlock)}
    handheld.make_seam = lambda modules, board_open: Seam(modules | locking, board_open)


def main():
    chip, wiring = sys.argv[1], eval(sys.argv[2])
    games = [([2] * size * size, "left up right down a b") for size in (3, 4, 5, 6)]
    games.append(([2] + [0] * 15, "left up"))  # Neither move is possible.
    games.append((NEARLY_BOTH, "left up a 11000"))  # The sound switches off in that time.
    games.append((MIDGAME, "menu down up b"))
    notes = sum(play(chip, wiring, values, buttons) for values, buttons in games)
    print(locks, notes)


if __name__ == "__main__":
    main()
