"""The SAMD51's ROMFS partition and flash controller (asf4, nvmctrl.h), with torn operations."""

from struct import pack

from host_sim.models import require
from host_sim.models.binary import RAM, Binary
from host_sim.models.clock import Clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

BASE = 0x60000
SIZE = 0x10000
BLOCK = 8192
_QUAD, _PAGE = 16, 512
_CTRLA, _CTRLB, _STATUS, _ADDR = 0x41004000, 0x41004004, 0x41004012, 0x41004014
_BOOT_CTRLA = 0x0514  # Wait states, and an automatic write mode that a driver must leave.
_ERASE_US, _WRITE_US = 50_000, 1_500

# How a cut leaves an operation: not begun; begun, with no bit changed yet; a random half of
# its bits changed; only its first or last bytes changed; or reading as if it had finished.
TEARS = ("before", "unseen", "scatter", "head", "tail", "weak")


class Flash:
    """The flash, which outlives the power. `operations` logs (time, kind, offset).

    `data` is the partition, and offsets count from its start. The flash below it can be reached
    only if there is a `binary`.
    """

    def __init__(self, image: bytes | None = None) -> None:
        self.data = bytearray(b"\xff" * SIZE if image is None else image)
        self.binary: Binary | None = None
        self.operations: list[tuple[int, str, int]] = []
        self.on_change: Callable[[int, bytes], None] = lambda offset, data: None
        self.dead_blocks: set[int] = set()  # These ignore every write.
        self.hung = False  # The controller never becomes ready.
        self._cut: tuple[int, str] | None = None
        self._spent: set[int] = set()  # Quad-words programmed since their erase, blank or not.
        self._half_erased: set[int] = set()
        self._noise = 1
        # `power_on` sets the rest.
        self._clock: Clock
        self._on_operation: Callable[[], None]
        self.irq_masked = self._seen_busy = False
        self.control = self._address = self._busy_us = 0
        self._page: dict[int, int] | None = None  # The page buffer; None until it is cleared.

    def cut_at(self, nth: int, tear: str) -> None:
        """Cut the power in the nth operation from now, leaving it in one of the `TEARS`."""
        self._cut = (len(self.operations) + nth, tear)

    def power_on(self, clock: Clock, on_operation: "Callable[[], None]" = lambda: None) -> None:
        self._clock = clock
        self._on_operation = on_operation
        self.irq_masked = False
        self.control = _BOOT_CTRLA
        self._address = self._busy_us = 0
        self._seen_busy = False
        self._page = None

    def read(self, address: int, size: int) -> bytearray:
        if self.binary and address == RAM:
            return bytearray(self.binary.ram[:size])
        memory, start = self._locate(address - BASE)
        require(0 <= start <= len(memory) - size, "a read outside the partition")
        return memory[start : start + size]

    def _locate(self, offset: int) -> tuple[bytearray, int]:
        """Return the memory that holds an offset, and the place in it."""
        if self.binary and offset < 0:
            return self.binary.data, BASE + offset
        return self.data, offset

    def _may_change(self, address: int) -> bool:
        lowest = self.binary.end if self.binary else BASE
        return lowest <= address < BASE + len(self.data)

    def load(self, address: int) -> int:
        """Read a 16-bit register. A command is seen busy once before it finishes."""
        require(address in (_CTRLA, _STATUS), f"a read of {address:#x} is not modelled")
        if address == _CTRLA:
            return self.control
        if self.hung:
            self._clock.advance(1000)
            return 0
        if self._busy_us and not self._seen_busy:
            self._seen_busy = True
            return 0
        busy_us, self._busy_us, self._seen_busy = self._busy_us, 0, False
        self._clock.advance(busy_us)
        return 1

    def store(self, address: int, value: int, size: int) -> None:
        """Write a register, or the page buffer."""
        self._clock.advance(0)
        if (address, size) == (_CTRLA, 2):
            require(value & 0x0F04 == _BOOT_CTRLA & 0x0F04, "CTRLA lost its wait states")
            self.control = value
            return
        require(not self._busy_us, "the flash controller was used while it was busy")
        require(self.control & 0xC030 == 0xC000, "flash needs manual writes and the caches off")
        if (address, size) == (_ADDR, 4):
            self._address = value
        elif (address, size) == (_CTRLB, 2):
            self._command(value)
        else:
            require(self._may_change(address), f"a store to {address:#x}")
            require(size == 4 and not address % 4, "flash takes only aligned 32-bit stores")
            require(self.irq_masked, "the page buffer was filled with interrupts on")
            require(self._page is not None, "the page buffer was not cleared")
            if self._page is not None:
                self._page[address] = value

    def _command(self, command: int) -> None:
        if command == 0xA515:
            self._page, self._busy_us = {}, 1
            return
        offset = self._address - BASE
        block = offset // BLOCK
        require(self._may_change(BASE + block * BLOCK), "a flash command outside the partition")
        if command == 0xA501:
            self._apply("erase", block * BLOCK, b"\xff" * BLOCK)
            self._busy_us = _ERASE_US
            return
        require(command in (0xA503, 0xA504), f"flash command {command:#x} is not modelled")
        size = _PAGE if command == 0xA503 else _QUAD
        page, self._page = self._page or {}, None
        addresses = list(range(self._address, self._address + size, 4))
        require(not offset % size and sorted(page) == addresses, "not one whole quad-word or page")
        require(block not in self._half_erased, "a block whose erase was cut was written")
        old = bytes(self.read(self._address, size))
        require(old == b"\xff" * size, "a quad-word was programmed twice")
        new = pack(f"<{size // 4}I", *[page[address] for address in addresses])
        if offset in self._spent:  # No driver could have known; its ECC is wrong all the same.
            new = bytes((new[0] ^ 0x10,)) + new[1:]
        self._apply("write", offset, old if block in self.dead_blocks else new)
        self._busy_us = _WRITE_US

    def _apply(self, kind: str, offset: int, new: bytes) -> None:
        self._on_operation()
        self.operations.append((self._clock.now_us, kind, offset))
        memory, start = self._locate(offset)
        tear = None
        if self._cut and self._cut[0] == len(self.operations):
            tear, self._cut = self._cut[1], None
            if tear == "before":
                self._clock.cut()
            new = self._torn(bytes(memory[start : start + len(new)]), new, tear)
        memory[start : start + len(new)] = new
        if memory is self.data:
            self.on_change(offset, new)
        if kind == "write":
            self._spent.add(offset)
        elif tear:
            self._half_erased.add(offset // BLOCK)
        else:
            self._half_erased.discard(offset // BLOCK)
            self._spent = {spent for spent in self._spent if spent // BLOCK != offset // BLOCK}
        if tear:
            self._clock.cut()

    def _torn(self, old: bytes, new: bytes, tear: str) -> bytes:
        half = len(old) // 2
        if tear != "scatter":
            halves = {"head": new[:half] + old[half:], "tail": old[:half] + new[half:]}
            return {"unseen": old, "weak": new}.get(tear) or halves[tear]
        mixed = bytearray(old)
        for index in range(len(old)):
            self._noise = self._noise * 48271 % 0x7FFFFFFF
            mixed[index] ^= (old[index] ^ new[index]) & self._noise >> 8
        return bytes(mixed)
