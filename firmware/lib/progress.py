"""What outlives the power switch: the game, the settings and the statistics.

They make two kinds of record, laid out in docs/saves.md. A game record carries the
statistics of its own mode, so a move and what it achieved are saved in one write. The
profile holds the rest, and is saved only when a setting or the mode changes.
"""

from micropython import const
from ustruct import calcsize, pack, unpack_from

from game import DEFAULT_MODE, PLAYING_ON, Game

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from savefile import SaveFile
    from saves import Journal

# Indexes into `Progress.settings`.
VOLUME = const(0)
RUMBLE = const(1)
UNDO = const(2)
HINTS = const(3)
ANIMATION = const(4)
THEME = const(5)
_CHOICES = const(b"\4\2\2\2\3\2")

_GAME = const(b"G")
_PROFILE = const(b"P")
_MODES = const(8)
_STATS = const("<QBHH")
_STATS_BYTES = const(13)
_SETTINGS_BYTES = const(8)  # Two are spare.


def _game_layout(mode: int) -> str:
    """Mode, stage, dice, moves, score, then statistics. Only 5x5 and 6x6 can outgrow 32 bits."""
    return "<BBIIIIBHH" if mode < 4 else "<BBIIQQBHH"


def _capped(stats: list[int]) -> tuple[int, int, int, int]:
    best, tile, games, wins = stats
    return best, tile, min(games, 0xFFFF), min(wins, 0xFFFF)


def _plausible(mode: int, stats: list[int]) -> bool:
    best, tile, games, wins = stats
    largest = (3 + mode // 2) ** 2 + 1
    return tile <= largest and best >> largest < 64 and wins <= games


class Progress:
    """Loads everything from `store`, falling back on defaults. Loading writes nothing."""

    def __init__(
        self,
        store: "Journal | SaveFile",
        seed: "Callable[[], int]",
        volume: int,
        before_saving: "Callable[[], None]",
    ) -> None:
        self.store = store
        self._before_saving = before_saving
        self._seed = seed
        self.settings = bytearray((volume, 1, 1, 1, 0, 0, 0, 0))
        self.stats = [[0, 0, 0, 0] for _ in range(_MODES)]
        store.load(_PROFILE, self._take_profile)
        self.resumed = store.load(_GAME, self._take_game)
        if not self.resumed:
            self.game = self.deal(DEFAULT_MODE, self.stats[DEFAULT_MODE])

    def deal(self, mode: int, stats: list[int]) -> Game:
        """Return a freshly seeded game, which is not the player's and is not saved."""
        return Game(mode, stats, self._seed())

    def new_game(self, mode: int) -> None:
        """Replace the player's game."""
        if mode != self.game.mode:
            self.save_profile()  # Game records are about to stop carrying these statistics.
        self.game = self.deal(mode, self.stats[mode])
        self.save_game()

    def save_game(self) -> None:
        """Save the game and the statistics of its mode."""
        game = self.game
        board = game.board
        fields = (game.mode, game.stage, game.dice, game.moves & 0xFFFFFFFF, board.score)
        head = pack(_game_layout(game.mode), *(fields + _capped(game.stats)))
        self._before_saving()
        self.store.save(_GAME, head + board.cells)

    def save_profile(self) -> None:
        """Save the settings and all statistics."""
        rows = [pack(_STATS, *_capped(stats)) for stats in self.stats]
        self._before_saving()
        self.store.save(_PROFILE, bytes(self.settings) + b"".join(rows))

    def _take_profile(self, data: bytes) -> bool:
        if len(data) != _SETTINGS_BYTES + _MODES * _STATS_BYTES:
            return False
        starts = range(_SETTINGS_BYTES, len(data), _STATS_BYTES)
        stats = [list(unpack_from(_STATS, data, start)) for start in starts]
        if not all(map(_plausible, range(_MODES), stats)):
            return False
        for setting, choices in enumerate(_CHOICES):
            if data[setting] >= choices:
                return False
        self.settings[:] = data[:_SETTINGS_BYTES]
        self.stats = stats
        return True

    def _take_game(self, data: bytes) -> bool:
        if not data or data[0] >= _MODES:
            return False
        layout = _game_layout(data[0])
        cells = data[calcsize(layout) :]
        if len(cells) != (3 + data[0] // 2) ** 2:
            return False
        mode, stage, dice, moves, score, *stats = unpack_from(layout, data)
        total = sum([tile and 1 << tile for tile in cells])
        if not (
            _plausible(mode, stats)
            and stage <= PLAYING_ON
            and 0 < dice <= 0x3FFFFFFF
            and score <= stats[0]
            and 0 < total < 4 << len(cells)  # No board can hold more.
        ):
            return False
        # Statistics only rise, so whichever record has the larger figure is the later.
        self.stats[mode] = list(map(max, stats, self.stats[mode]))
        self.game = game = Game(mode, self.stats[mode], 1)
        game.stage, game.dice, game.moves, game.board.score = stage, dice, moves, score
        game.board.cells[:] = cells
        return True
