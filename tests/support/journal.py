"""Flash images made by hand from docs/saves.md, and the firmware's saving code on its own."""

import struct
import zlib

from host_sim.models.flash import BLOCK
from host_sim.models.handheld import Handheld


def record(kind, payload, version=1):
    """Build a record from docs/saves.md, without the firmware's help."""
    body = b"\xa7" + kind + bytes([version, len(payload)]) + payload
    body += bytes(-(len(body) + 4) % 16)
    return body + struct.pack("<I", zlib.crc32(body))


def block(number, *records, version=1):
    header = record(b"H", struct.pack("<Q", number), version)
    return (header * 2 + b"".join(records)).ljust(BLOCK, b"\xff")


def game(
    mode=2, stage=1, rng_state=5, moves=9, score=40, best=80, tile=3, games=2, wins=0, cells=None
):
    head = struct.pack("<BBIIIIBHH", mode, stage, rng_state, moves, score, best, tile, games, wins)
    return head + (bytes([1, 2, 3] + [0] * 13) if cells is None else cells)


def romfs(size):
    body = size - 6
    return (
        b"\xd2\xcd\x31"
        + bytes([0x80 | body >> 14, 0x80 | body >> 7 & 127, body & 127])
        + b"\xff" * body
    )


class Stack:
    """The firmware's saving code on a flash, without the rest of the game."""

    def __init__(self, flash):
        self.flash = flash
        self._handheld = Handheld({})
        self._handheld.flash = flash
        self._seam = seam = self._handheld.power_on()
        self.modes = seam.load("game.modes").MODES
        names = ("hardware.flash", "store2048.journal", "saves.progress", "game.settings")
        self._driver, self._journal, self._progress, self._settings = map(seam.load, names)
        self._themes = [theme.name for theme in seam.load("view.themes").THEMES]

    def boot(self):
        self._handheld.clock.powered = True
        self.flash.power_on(self._handheld.clock)
        store = self._journal.Journal(self._driver.Flash(lambda: None, lambda: None))
        settings = self._settings.Settings(2, self._themes, ["en", "zh"])
        with self._seam:  # An older format's reader is imported only when it is needed.
            return self._progress.Progress(store, settings, lambda: 1)
