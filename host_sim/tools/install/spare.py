"""A SAMD51's spare flash, where the game's image goes."""

import base64
import zlib
from collections.abc import Callable

from host_sim.tools import build
from host_sim.tools.board.device import Device
from host_sim.tools.build import compiler, image
from host_sim.tools.build.image import Header


class SpareFlash:
    """Checks and writes one board's spare flash. Make a new one after the board restarts."""

    def __init__(self, device: Device) -> None:
        self._device = device
        device.load("spare")
        self._define("guard", "loader/guard.py")
        self._partition: int = device.call("spare_partition")

    def _define(self, name: str, path: str) -> None:
        self._device.call("spare_define", name, compiler.source(path).decode())

    def address(self, header: Header) -> int:
        """Return where an image belongs, or 0 if it has no place."""
        return max(0, image.address(header.size, self._partition))

    def obstacle(self, header: Header) -> str | None:
        """Return why an image must not be written, or None if it may be."""
        if not self.address(header):
            return "this MicroPython has no ROMFS"
        reason: str | None = self._device.call("spare_obstacle", self.address(header))
        return reason

    def has_image(self, header: Header) -> bool:
        address = self.address(header)
        return bool(address) and self._device.call("spare_crc", address, header.size) == header.crc

    def room(self) -> int | None:
        """Return the size of the largest image that fits, or None if that is in doubt."""
        end = self._partition and self._device.call("spare_firmware_end", self._partition)
        return image.room(end, self._partition) if end else None

    def write(self, firmware: build.Firmware, progress: Callable[[int], object]) -> bool:
        """Write the blocks that differ, and return whether the whole image is then there."""
        self._define("nvmctrl", "lib/hardware/nvmctrl.py")
        start = self.address(firmware.header)
        for offset in range(0, len(firmware.image), image.ERASE_BYTES):
            block = firmware.image[offset : offset + image.ERASE_BYTES]
            if self._device.call("spare_crc", start + offset, len(block)) != zlib.crc32(block):
                self._device.call("spare_write", start + offset, base64.b64encode(block))
            progress(len(block))
        return self.has_image(firmware.header)
