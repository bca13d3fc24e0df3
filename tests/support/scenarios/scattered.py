"""MicroPython only: a setup for packed.py that scatters the heap once the game has started.

The models' own large allocations are taken out, so that any which fails is the game's.
"""

import gc
import sys

import uctypes

from host_sim.models.flash import BASE, BLOCK, Flash
from host_sim.models.mcu import Spi
from host_sim.models.sound import Dac, Pwm

# A language's dictionary takes 1.2 KB with this processor's pointers, and half that on a board.
PIECE_BYTES = 1216
ERASE = 0xA501
BLANK = b"\xff" * BLOCK
kept = None


class LeanFlash(Flash):
    def read(self, address, size):
        memory, start = self._locate(address - BASE)
        return uctypes.bytearray_at(uctypes.addressof(memory) + start, size)

    def _command(self, command):
        if command == ERASE:
            self.read(self._address, BLOCK)[:] = BLANK
        else:
            super()._command(command)

    def _apply(self, kind, offset, new):
        self.read(BASE + offset, len(new))[:] = new


def prepare(handheld):
    Spi.write = lambda spi, data: spi._mcu.clock.advance(len(data) // 3)
    Dac.write_timed = lambda dac, samples, rate: None
    Pwm.duty_u16 = lambda pwm, duty: None
    if handheld.flash:
        with open(sys.argv[1] + "/saves.bin", "rb") as file:
            lean = LeanFlash(file.read())
        lean.binary, handheld.flash = handheld.flash.binary, lean


def widen_the_tables():
    """Here the tables of modules and of names hold the models' too, so make room in both."""
    sys.modules.update(dict.fromkeys(range(200)))
    for number in range(200):
        del sys.modules[number]
    for number in range(99_999):
        before = gc.mem_alloc()
        getattr(sys, f"name{number}", None)
        if gc.mem_alloc() > before + BLOCK:
            break


def take_larger_pieces():
    """Keep every free piece that is larger than `PIECE_BYTES`."""
    global kept
    gc.collect()
    try:
        while True:
            kept = (bytearray(PIECE_BYTES + 64), kept)
    except MemoryError:
        pass


def scatter():
    """Leave 400 free pieces of `PIECE_BYTES`, with something in use on each side of each."""
    global kept
    widen_the_tables()
    gc.collect()
    kept = pieces = [bytearray(PIECE_BYTES) for _ in range(1000)]
    take_larger_pieces()
    pieces.sort(key=uctypes.addressof)
    for at in range(200, 1000, 2):
        pieces[at] = None


def visiting(steps):
    """Return a script that presses buttons, waits, and reports each page's and card's heading."""

    def script(handheld, report):
        yield 2000
        scatter()
        scene = sys.modules["view.scene"].scene
        for step in steps:
            take_larger_pieces()
            if step == "crash":
                sys.modules["app.tunes"].SLIDE = None
            elif step == "wait":
                yield 6000
            else:
                yield from handheld.tap(step, then_ms=900)
            if rows := scene.page or scene.card:
                report(rows[0][1].split("\t")[0])
        report("at the prompt" if handheld.at_prompt else "running")

    return script
