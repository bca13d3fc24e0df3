"""What outlives the power switch: the game, the settings and the statistics.

They make two kinds of record, laid out in docs/saves.md. A game record carries the
statistics of its own mode, so a move and what it achieved are saved in one write. The
profile holds the rest, and is saved only when a setting or the mode changes.
"""

from struct import calcsize, pack, unpack_from

from micropython import const

from game.modes import DEFAULT_MODE, MODES
from game.play import PLAYING_ON, Game
from game.stats import Stats

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.modes import Mode
    from game.settings import Settings
    from saves.journal import Journal
    from saves.savefile import SaveFile

_GAME = const(b"G")
_PROFILE = const(b"P")
_STATS = const("<QBHH")
_STATS_BYTES = const(13)
_SETTINGS_BYTES = const(8)


def _game_layout(mode: "Mode") -> str:
    """Mode, phase, dice, moves, score, then statistics. Only 5x5 and 6x6 can outgrow 32 bits."""
    return "<BBIIIIBHH" if mode.size < 5 else "<BBIIQQBHH"


def _figures(stats: Stats) -> tuple[int, int, int, int]:
    return stats.best, stats.best_tile, min(stats.games, 0xFFFF), min(stats.wins, 0xFFFF)


def _plausible(mode: "Mode", stats: Stats) -> bool:
    largest = mode.size**2 + 1
    return stats.best_tile <= largest and stats.best >> largest < 64 and stats.wins <= stats.games


class Progress:
    """Loads everything from `store`, falling back on defaults. Loading writes nothing."""

    def __init__(
        self, store: "Journal | SaveFile", settings: "Settings", seed: "Callable[[], int]"
    ) -> None:
        self.store = store
        self.settings = settings
        self._seed = seed
        self.stats = [Stats() for _ in MODES]
        store.load(_PROFILE, self._take_profile)
        self.resumed = store.load(_GAME, self._take_game)
        if not self.resumed:
            self.game = Game(DEFAULT_MODE, self.stats[DEFAULT_MODE.number], seed())

    def new_game(self, mode: "Mode") -> None:
        """Replace the player's game."""
        if mode != self.game.mode:
            self.save_profile()  # Game records are about to stop carrying these statistics.
        self.game = Game(mode, self.stats[mode.number], self._seed())
        self.save_game()

    def save_game(self) -> None:
        """Save the game and the statistics of its mode."""
        game = self.game
        board = game.board
        fields = (game.mode.number, game.phase, game.dice, game.moves & 0xFFFFFFFF, board.score)
        head = pack(_game_layout(game.mode), *(fields + _figures(game.stats)))
        self.store.save(_GAME, head + board.cells)

    def save_profile(self) -> None:
        """Save the settings and all statistics."""
        values = bytes([setting.value for setting in self.settings.all]) + bytes(_SETTINGS_BYTES)
        rows = [pack(_STATS, *_figures(stats)) for stats in self.stats]
        self.store.save(_PROFILE, values[:_SETTINGS_BYTES] + b"".join(rows))

    def _take_profile(self, data: bytes) -> bool:
        if len(data) != _SETTINGS_BYTES + len(MODES) * _STATS_BYTES:
            return False
        starts = range(_SETTINGS_BYTES, len(data), _STATS_BYTES)
        stats = [Stats(*unpack_from(_STATS, data, start)) for start in starts]
        chosen = list(zip(self.settings.all, data))
        if not all(map(_plausible, MODES, stats)) or any(
            value >= len(setting.choices) for setting, value in chosen
        ):
            return False
        for setting, value in chosen:
            setting.value = value
        self.stats = stats
        return True

    def _take_game(self, data: bytes) -> bool:
        if not data or data[0] >= len(MODES):
            return False
        mode = MODES[data[0]]
        layout = _game_layout(mode)
        cells = data[calcsize(layout) :]
        if len(cells) != mode.size**2:
            return False
        _, phase, dice, moves, score, *figures = unpack_from(layout, data)
        total = sum([tile and 1 << tile for tile in cells])
        stats = Stats(*figures)
        if not (
            _plausible(mode, stats)
            and phase <= PLAYING_ON
            and 0 < dice <= 0x3FFFFFFF
            and score <= stats.best
            and 0 < total < 4 << len(cells)  # No board can hold more.
        ):
            return False
        # Statistics only rise, so whichever record has the larger figure is the later.
        stats = Stats(*map(max, figures, _figures(self.stats[mode.number])))
        self.stats[mode.number] = stats
        self.game = game = Game(mode, stats, 1)
        game.phase, game.dice, game.moves, game.board.score = phase, dice, moves, score
        game.board.cells[:] = cells
        return True
