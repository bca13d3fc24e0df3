"""A journal of checksummed records in raw flash, safe against a power cut at any instant.

Records are only ever appended, and the newest good one of each kind counts. Three rules
make a cut harmless (docs/saves.md has the format):

- A block is never erased while it holds the newest good record of any kind.
- A block gets its numbered header only once its erase has finished and been checked.
- Records are found by searching, so a torn one hides none of its neighbours.
"""

from store2048.records import VERSION, encode_record, find_records, try_load

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from typing import Protocol

    from store2048.records import Found, Loader

    class Flash(Protocol):
        blocks: int

        def read(self, block: int, size: int, offset: int = 0) -> bytearray: ...
        def filled(self, block: int) -> int: ...
        def erase(self, block: int) -> bool: ...
        def write(self, block: int, offset: int, data: bytes) -> bool: ...


_HEADER = const(b"H")
_BLOCK = const(8192)
_HEADER_BYTES = const(32)  # Two copies, so that one damaged quad-word cannot cost a block.
_NUMBER_BYTES = const(8)  # A header holds the count of erases in this many bytes.
_COUNTED_BYTES = const(6)  # Only this many are read, so that the count can never overflow.
_PROBE_BYTES = const(256)  # Blocks fill from the front, so one that is blank this far is spare.
_FEWEST_BLOCKS = const(3)  # One for each of the two kinds of record, and one to erase.
_ATTEMPTS = const(4)  # How often a record's write is tried. The later half use another block.
_ERASE_AFTER_MS = const(3000)


class Journal:
    """Keeps records in `flash`. `ok` is False once saving is off.

    `newer` is True if that is because a later version of the game has saved here.
    """

    def __init__(self, flash: "Flash") -> None:
        self._flash = flash
        self._latest: dict[bytes, tuple[int, list[bytes]]] = {}  # By kind: block and record.
        self._used: list[int] = []  # Oldest first. The last is being filled, from `_offset`.
        self._spare: list[int] = []  # Erased and numbered, in the order that they will be filled.
        self._offset = _BLOCK
        self._number = 0
        self.newer = False
        self._with_records: list[int] = []  # As they were at start-up, newest first.
        numbered = []
        for block in range(flash.blocks):
            number = 0
            for version, payload in find_records(flash.read(block, _HEADER_BYTES), _HEADER):
                self.newer |= version > VERSION
                number = int.from_bytes(payload[:_COUNTED_BYTES], "little")
                break  # One good copy is enough.
            numbered.append((number, block))
            self._number = max(self._number, number)
        blank = b"\xff" * _PROBE_BYTES
        for number, block in sorted(numbered, reverse=True):
            if number and not self._with_records:
                if flash.read(block, _PROBE_BYTES, _HEADER_BYTES) == blank:
                    self._spare.insert(0, block)
                    continue
                self._offset = filled = flash.filled(block)
                self.newer |= next(find_records(flash.read(block, filled)))[0] > VERSION
            if number:
                self._with_records.append(block)
            self._used.insert(0, block)
        self.ok = flash.blocks >= _FEWEST_BLOCKS and not self.newer

    def load(self, kind: bytes, loader: "Loader") -> bool:
        """Give `loader` each payload of a kind, newest first, and return whether one loaded."""
        for block in self._with_records:
            for version, payload in find_records(self._flash.read(block, _BLOCK), kind):
                if version > VERSION:
                    self.newer, self.ok = True, False
                elif try_load(loader, version, payload):
                    self._latest[kind] = (block, encode_record(kind, payload, version=version))
                    return True
        return False

    def history(self, kind: bytes) -> "Found":
        """Yield the version and payload of each record of a kind at start-up, newest first."""
        for block in self._with_records:
            yield from find_records(self._flash.read(block, _BLOCK), kind)

    def save(self, kind: bytes, *payload: bytes) -> None:
        """Append a record. This waits for an erase only if no erased space is left."""
        self._append(kind, encode_record(kind, *payload))

    def _append(self, kind: bytes, record: list[bytes]) -> None:
        size = sum(map(len, record))
        for attempt in range(_ATTEMPTS):
            if attempt == _ATTEMPTS // 2 or self._offset + size > _BLOCK:  # Failing, or full.
                while self.ok and not self._spare:
                    self.ok = self._recycle(self._used)
                if self.ok:
                    self._used.append(self._spare.pop(0))
                    self._offset = _HEADER_BYTES
            if not self.ok:
                return
            block, offset = self._used[-1], self._offset
            self._offset += size
            if self._write(block, offset, record):
                self._latest[kind] = (block, record)
                return
        self.ok = False

    def _write(self, block: int, offset: int, parts: list[bytes]) -> bool:
        for part in parts:
            if not self._flash.write(block, offset, part):
                return False
            offset += len(part)
        return True

    def maintain(self, idle_ms: int) -> None:
        """Do one piece of housekeeping, if the player has paused for long enough."""
        if self.ok and idle_ms >= _ERASE_AFTER_MS:
            for kind, (block, record) in self._latest.items():
                if block != self._used[-1]:  # Copy it forward, so that all blocks wear alike.
                    self._append(kind, record)
                    return
            self._recycle(self._used[:-2])  # The last two blocks are kept.

    def flush(self, after_ms: int = 0) -> None:
        """Do nothing: unlike a file, the journal never holds a record back."""

    def _recycle(self, candidates: list[int]) -> bool:
        """Erase the oldest candidate that can be spared, and return whether there was one."""
        needed = [block for block, _ in self._latest.values()]
        for block in candidates:
            if block not in needed:
                self._used.remove(block)  # A block that fails stays out of use.
                self._number += 1
                header = encode_record(_HEADER, self._number.to_bytes(_NUMBER_BYTES, "little"))
                if self._flash.erase(block) and self._write(block, 0, header * 2):
                    self._spare.append(block)
                return True
        return False
