"""Which build a board has, whether it is whole, and what the player has saved there."""

import base64
import functools
from typing import Any

from host_sim.models.files import SAVE_FILES, Files
from host_sim.models.flash import BLOCK, Flash
from host_sim.models.handheld import Handheld
from host_sim.tools import build
from host_sim.tools.board import names
from host_sim.tools.board.device import Device
from host_sim.tools.build import trees
from host_sim.tools.build.firmware import TAUGHT_NAMES, UPDATE, UPDATES_HEADER
from host_sim.tools.build.image import HEADER_FILE, PART_BYTES, PARTS, Header
from host_sim.tools.install.contents import Contents


class Installed:
    """Compares a board's `header` with this build.

    `firmware` is this build in the form that the board has: either `whole`, or as a copy.
    `is_waiting` is true if an RP2040 has a complete copy that its next start will move into place.
    """

    def __init__(self, device: Device, contents: Contents) -> None:
        self._device, self._contents = device, contents
        update, files = contents.files.get(UPDATES_HEADER), contents.files
        self.is_waiting = bool(update and contents.holds(f"{UPDATE}/BUILD", update.head))
        file = update if self.is_waiting else files.get(HEADER_FILE)
        self.header = Header.read(file.head) if file else None
        self.is_a_copy = bool(self.header and self.header.packed_size)
        self.whole = build.Firmware.compile(contents.chip)
        self.firmware = self.whole.to_copy() if self.is_a_copy else self.whole
        self.is_this_build = bool(self.header and self.header.crc == self.firmware.header.crc)

    @functools.cached_property
    def tree(self) -> build.Tree:
        """The files that this build needs on this board, however it was installed."""
        tree = self.firmware.files_to_copy() if self.is_waiting else self.firmware.files()
        if self.header and self.is_this_build and not self.is_waiting:
            tree[HEADER_FILE] = bytes(self.header)
        if self.is_a_copy:  # A copy has no stubs for a maker's modules.
            for name in set(self.firmware.top_level_names) - set(TAUGHT_NAMES):
                del tree[f"lib/{name}.mpy"]
        return tree

    @functools.cached_property
    def has_packed_copy(self) -> bool:
        """Whether the board has the packed copy that its header names, whole."""
        if not self.header or not self.header.packed_size:
            return False
        crc, files = 0, self._contents.files
        for path in PARTS[: -(-self.header.packed_size // PART_BYTES)]:
            if path not in files or files[path].size > PART_BYTES:
                return False
            crc = self._device.file_call("crc", names.to_board(path), crc)
        return crc == self.header.packed_crc

    def unfinished_copy(self) -> list[str]:
        """Return the files that a copy has left, which did not reach its end."""
        if self.has_packed_copy or self.is_waiting:
            return []
        files = self._contents.files
        return sorted(p for p in files if (p in PARTS and files[p].size) or trees.is_update(p))


def read_progress(device: Device, contents: Contents) -> Any:
    """Load a copy of the board's saves with the firmware's own code, in the simulator."""
    copy = Handheld({}, contents.chip)
    if contents.chip == "samd":
        image = b""
        device.load("spare")
        while piece := base64.b64decode(device.call("spare_saves", len(image), BLOCK)):
            image += piece
        copy.flash = Flash(image) if image else None
    else:
        present = [name for name in SAVE_FILES if name in contents.files]
        copy.files = Files({"/" + name: device.read(name) for name in present})
    return copy.load_progress()
