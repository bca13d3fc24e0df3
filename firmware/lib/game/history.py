"""The positions that undo can go back to."""

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    Position = tuple[bytes | memoryview, int, int]  # The cells, the score and the generator.

SLOTS = const(32)
_MOST_CELLS = const(36)


class History:
    """A ring buffer of positions, by the count of moves that had been made in each.

    It has room for any size of board, so that one can serve game after game.
    """

    def __init__(self) -> None:
        self._cells = memoryview(bytearray(SLOTS * _MOST_CELLS))
        self._scores = [0] * SLOTS
        self._rng_states = [0] * SLOTS

    def _cells_in(self, slot: int, count: int) -> memoryview:
        return self._cells[slot * _MOST_CELLS : slot * _MOST_CELLS + count]

    def store(self, moves: int, cells: bytes, score: int, rng_state: int) -> None:
        """Keep a position, in place of the one from `SLOTS` moves before."""
        slot = moves % SLOTS
        self._cells_in(slot, len(cells))[:] = cells
        self._scores[slot], self._rng_states[slot] = score, rng_state

    def fetch(self, moves: int, cell_count: int) -> "Position":
        """Return a position that was stored."""
        slot = moves % SLOTS
        return self._cells_in(slot, cell_count), self._scores[slot], self._rng_states[slot]
