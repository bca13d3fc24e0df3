"""One play-through: the board, its random generator, undo, and the statistics that it adds to."""

from board2048 import Board
from game.history import SLOTS, History

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from game.modes import Mode, Stats

# In play a game's phase only rises, so undo can count neither a game nor a win twice.
_UNCOUNTED = const(0)  # The statistics do not include it yet.
_COUNTED = const(1)
WON = const(2)
PLAYING_ON = const(3)  # The player has seen the win.


class Game:
    """A game in a mode. `rng_state` is its random generator's state, from 1 to 2**30 - 1.

    It is `aided` from its first undo or hint, and has `beat_best` once it sets a best score.
    Until its first move, `replaced` may hold the game that it was dealt in place of.
    It can undo only if it is given a `history`.
    """

    def __init__(self, mode: "Mode", stats: "Stats", seed: int) -> None:
        """Deal the opening tiles. `stats` is updated in place as the game goes."""
        self.mode = mode
        self.stats = stats
        self.rng_state = seed or 1
        self.moves = 0
        self.phase = _UNCOUNTED
        self.aided = self.beat_best = False
        self.replaced: Game | None = None
        self.board = Board(None, mode.size)
        self.before = (b"", 0)  # The cells and the score before the last slide.
        self.newest: int | None = None  # The cell of the tile that was dealt last.
        self.undoable = 0
        self.history: History | None = None
        for _ in range(mode.rules.opening_tiles):
            self._spawn()

    def randrange(self, stop: int) -> int:
        """Return a random number from 0 to `stop` - 1.

        This is xorshift (11, 13, 8) on 30 bits, which has the full period. Masking before
        each shift keeps every value a small int, so that nothing is allocated on the board.
        """
        state = self.rng_state
        state ^= (state & 0x7FFFF) << 11
        state ^= state >> 13
        state ^= (state & 0x3FFFFF) << 8
        self.rng_state = state
        return state % stop

    def _spawn(self) -> None:
        self.newest = self.board.spawn(self.randrange, self.mode.rules.odds)

    def best(self) -> int:
        """Return the best score to show. After a reset, the statistics lag until the next move."""
        return max(self.stats.best, self.board.score)

    def lost(self) -> bool:
        """Return whether nothing can move."""
        return self.board.game_over()

    def slide(self, direction: int) -> bool:
        """Slide the tiles, and return whether any moved. If so, call `finish_move`.

        A move has two halves so that tiles can start moving before the bookkeeping is done.
        """
        board = self.board
        self.before = (bytes(board.cells), board.score)
        return board.move(direction)

    def finish_move(self) -> None:
        """Finish a move: spawn a tile on the cell `newest`, and count what was achieved."""
        board, stats = self.board, self.stats
        cells, score = self.before
        if self.history:
            self.history.store(self.moves, cells, score, self.rng_state)
            self.undoable = min(self.undoable + 1, SLOTS)
        self._spawn()
        self.moves += 1
        self.replaced = None
        if board.score > stats.best:
            stats.best, self.beat_best = board.score, True
        if not self.aided:
            stats.unaided = max(stats.unaided, board.score)
        stats.best_tile = max(stats.best_tile, max(board.cells))
        if self.phase == _UNCOUNTED:
            self.phase = _COUNTED
            stats.games += 1
        if self.phase == _COUNTED and board.won():
            # After `restart_counting`, a win that was already shown is counted but not shown again.
            earlier = board.copy()
            earlier.cells[:], earlier.score = cells, score
            self.phase = PLAYING_ON if earlier.won() else WON
            stats.wins += 1

    def restart_counting(self, stats: "Stats") -> None:
        """Add to new statistics, from the next move on."""
        self.stats, self.beat_best, self.phase = stats, False, _UNCOUNTED
        if self.replaced:
            self.replaced.restart_counting(stats)

    def restore_undo_step(self, cells: bytes, score: int, rng_state: int) -> bool:
        """Make this position the one that `undo` goes back to, if it came just before.

        Dealing a tile takes two random numbers, which is how the position before is known.
        """
        present, self.rng_state = self.rng_state, rng_state
        self.randrange(1)
        self.randrange(1)
        came_before, self.rng_state = self.rng_state == present, present
        if came_before and self.history:
            self.history.store(self.moves - 1, cells, score, rng_state)
            self.undoable = 1
        return came_before

    def undo(self) -> bool:
        """Take back a move and its random numbers, and return whether there was one."""
        if not (self.undoable and self.history):
            return False
        self.aided = True
        self.undoable -= 1
        self.moves -= 1
        board = self.board
        cells, board.score, self.rng_state = self.history.fetch(self.moves, len(board.cells))
        board.cells[:] = cells
        return True
