"""One play-through: the board, its dice, undo, and the statistics that it adds to."""

from micropython import const

from board2048 import Board

# A mode is a size and a rule set: 2 * (size - 3), plus 1 for Classic.
DEFAULT_MODE = const(2)

# Statistics are a list for each mode: best score, best tile (an exponent), games, wins.
_BEST = const(0)
_BEST_TILE = const(1)
_GAMES = const(2)
_WINS = const(3)

# A game's stage only rises, so undo can count neither a game nor a win twice.
_DEALT = const(0)
_BEGUN = const(1)
WON = const(2)
PLAYING_ON = const(3)  # The player has seen the win.

_UNDO_SLOTS = const(33)  # 32 moves, and the one being tried.


class Game:
    """A game in a mode. `dice` is the whole state of its random generator, from 1 to 2**30 - 1."""

    def __init__(self, mode: int, stats: list[int], seed: int) -> None:
        """Deal the opening tiles. `stats` is updated in place as the game goes."""
        self.mode = mode
        self.stats = stats
        self.dice = seed or 1
        self.moves = 0
        self.stage = _DEALT
        self.board = Board(None, 3 + mode // 2)
        self.undoable = 0
        self._history = [bytearray(self.board.cells) for _ in range(_UNDO_SLOTS)]
        self._scores = [0] * _UNDO_SLOTS
        self._dice = [0] * _UNDO_SLOTS
        for _ in range(1 + mode % 2):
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
        self.newest = self.board.spawn(self.randrange, 9 if self.mode % 2 else 4)

    def slide(self, direction: int) -> bool:
        """Make the first half of a move, and return whether it is one. If so, call `settle`.

        The halves are apart so that tiles can start moving before the bookkeeping is done.
        """
        board = self.board
        slot = self.moves % _UNDO_SLOTS
        self._history[slot][:] = board.cells
        self._scores[slot] = board.score
        self._dice[slot] = self.dice
        return board.move(direction)

    def settle(self) -> None:
        """Finish a move: spawn a tile on the cell `newest`, and count what was achieved."""
        board = self.board
        stats = self.stats
        self._spawn()
        self.moves += 1
        self.undoable = min(self.undoable + 1, _UNDO_SLOTS - 1)
        stats[_BEST] = max(stats[_BEST], board.score)
        stats[_BEST_TILE] = max(stats[_BEST_TILE], max(board.cells))
        if self.stage == _DEALT:
            self.stage = _BEGUN
            stats[_GAMES] += 1
        if self.stage == _BEGUN and board.won():
            self.stage = WON
            stats[_WINS] += 1

    def undo(self) -> bool:
        """Take back a move, dice included, and return whether there was one."""
        if not self.undoable:
            return False
        self.undoable -= 1
        self.moves -= 1
        slot = self.moves % _UNDO_SLOTS
        self.board.cells[:] = self._history[slot]
        self.board.score = self._scores[slot]
        self.dice = self._dice[slot]
        return True
