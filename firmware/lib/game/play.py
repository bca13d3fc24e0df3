"""One play-through: the board, its dice, undo, and the statistics that it adds to."""

from micropython import const

from board2048 import Board

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from game.modes import Mode, Stats

# In play a game's phase only rises, so undo can count neither a game nor a win twice.
_DEALT = const(0)
_BEGUN = const(1)
WON = const(2)
PLAYING_ON = const(3)  # The player has seen the win.

_UNDO_SLOTS = const(32)
_PIECE = const(8)  # Slots of cells to a buffer. In play, the heap may have no room for all in one.


class Game:
    """A game in a mode. `dice` is the whole state of its random generator, from 1 to 2**30 - 1.

    It is `aided` from its first undo or hint, and has `beat_best` once it has topped every other.
    Until its first move, `replaced` may hold the game that it was dealt in place of.
    """

    def __init__(self, mode: "Mode", stats: "Stats", seed: int) -> None:
        """Deal the opening tiles. `stats` is updated in place as the game goes."""
        self.mode = mode
        self.stats = stats
        self.dice = seed or 1
        self.moves = 0
        self.phase = _DEALT
        self.aided = self.beat_best = False
        self.replaced: Game | None = None
        self.board = Board(None, mode.size)
        self.undoable = 0
        # The history is a ring, with a slot for the cells, score and dice before each move.
        self._past_cells = [bytearray(_PIECE * mode.size**2) for _ in range(_UNDO_SLOTS // _PIECE)]
        self._past_scores = [0] * _UNDO_SLOTS
        self._past_dice = [0] * _UNDO_SLOTS
        for _ in range(mode.opening_tiles):
            self._spawn()

    def randrange(self, stop: int) -> int:
        """Roll a number from 0 to `stop` - 1.

        This is xorshift (11, 13, 8) on 30 bits, which has the full period. Masking before
        each shift keeps every value a small int, so that nothing is allocated on the board.
        """
        dice = self.dice
        dice ^= (dice & 0x7FFFF) << 11
        dice ^= dice >> 13
        dice ^= (dice & 0x3FFFFF) << 8
        self.dice = dice
        return dice % stop

    def _spawn(self) -> None:
        self.newest = self.board.spawn(self.randrange, self.mode.odds)

    def _cells_in(self, slot: int) -> memoryview:
        count = len(self.board.cells)
        start = slot % _PIECE * count
        return memoryview(self._past_cells[slot // _PIECE])[start : start + count]

    def lost(self) -> bool:
        """Return whether nothing can move. It is quick while there is an empty cell."""
        return b"\0" not in self.board.cells and self.board.game_over()

    def slide(self, direction: int) -> bool:
        """Make the first half of a move, and return whether it is one. If so, call `settle`.

        The halves are apart so that tiles can start moving before the bookkeeping is done.
        `before` keeps the cells and the score as they were.
        """
        board = self.board
        self.before = (bytes(board.cells), board.score)
        return board.move(direction)

    def settle(self) -> None:
        """Finish a move: spawn a tile on the cell `newest`, and count what was achieved."""
        board, stats = self.board, self.stats
        slot = self.moves % _UNDO_SLOTS
        self._cells_in(slot)[:], self._past_scores[slot] = self.before
        self._past_dice[slot] = self.dice
        self._spawn()
        self.moves += 1
        self.undoable = min(self.undoable + 1, _UNDO_SLOTS)
        self.replaced = None
        if board.score > stats.best:
            stats.best, self.beat_best = board.score, True
        if not self.aided:
            stats.unaided = max(stats.unaided, board.score)
        stats.best_tile = max(stats.best_tile, max(board.cells))
        if self.phase == _DEALT:
            self.phase = _BEGUN
            stats.games += 1
        if self.phase == _BEGUN and board.won():
            self.phase = WON
            stats.wins += 1

    def count_afresh(self, stats: "Stats") -> None:
        """Add to new statistics, from the next move on."""
        self.stats, self.beat_best = stats, False
        if self.phase == _BEGUN:
            self.phase = _DEALT
        if self.replaced:
            self.replaced.count_afresh(stats)

    def undo(self) -> bool:
        """Take back a move, dice included, and return whether there was one."""
        if not self.undoable:
            return False
        self.aided = True
        self.undoable -= 1
        self.moves -= 1
        slot = self.moves % _UNDO_SLOTS
        self.board.cells[:] = self._cells_in(slot)
        self.board.score = self._past_scores[slot]
        self.dice = self._past_dice[slot]
        return True
