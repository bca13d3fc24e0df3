"""A SAMD51's spare flash, where the game's image goes."""

import base64
import zlib
from collections.abc import Callable

from host_sim.tools.board.device import Device
from host_sim.tools.build import compiler, image


class SpareFlash:
    """The place for one image on one board. It is good until the board restarts.

    `obstacle` says why nothing may be written there, or is None.
    """

    def __init__(self, device: Device, romfs: bytes) -> None:
        self._device = device
        self._romfs = romfs
        device.load("spare")
        self._define("spare", "_spare")
        self.address = max(0, image.address(len(romfs), device.call("spare_partition")))
        self.obstacle: str | None = device.call("spare_obstacle", self.address)

    def _define(self, name: str, module: str) -> None:
        self._device.call("spare_define", name, compiler.sources()[module].decode())

    def _holds(self, offset: int, data: bytes) -> bool:
        found: int = self._device.call("spare_crc", self.address + offset, len(data))
        return found == zlib.crc32(data)

    def has_image(self) -> bool:
        return bool(self.address) and self._holds(0, self._romfs)

    def write(self, progress: Callable[[int], object]) -> bool:
        """Write the blocks that differ, and return whether the whole image is then there."""
        if self.obstacle:
            return False
        self._define("nvmctrl", "hardware/nvmctrl")
        for offset in range(0, len(self._romfs), image.ERASE_BYTES):
            block = self._romfs[offset : offset + image.ERASE_BYTES]
            if not self._holds(offset, block):
                self._device.call("spare_write", self.address + offset, base64.b64encode(block))
            progress(len(block))
        return self.has_image()
