"""What outlives the power switch: a game and statistics for each mode, and the settings.

They make two kinds of record, laid out in docs/saves.md. The game record has the entry of the
mode in play, so a move and what it achieved are saved in one write. The profile has the settings
and every mode's entry. It is saved only when a setting or the mode changes.
"""

import sys

from micropython import const

from game.modes import DEFAULT_MODE, MODES, Stats
from game.play import Game
from saves import format1
from saves.entries import decode_game, decode_stats, encode
from saves.records import VERSION

if sys.platform == "rp2":
    from saves.savefile import SaveFile
else:
    from saves.journal import Journal

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.modes import Mode
    from game.settings import Settings
    from saves.journal import Flash, Journal
    from saves.savefile import SaveFile

_GAME = const(b"G")
_PROFILE = const(b"P")


def open_store(flash: "Flash | None", before_writing: "Callable[[], None]") -> "Journal | SaveFile":
    """Return this chip's store: a journal in a SAMD51's flash, or an RP2040's file."""
    return Journal(flash) if flash else SaveFile(before_writing)


class Progress:
    """Loads everything from `store`, falling back on defaults. Loading writes nothing.

    `resumed` tells whether there was a game, and `outdated` whether an older format was read.
    """

    game: Game

    def __init__(
        self, store: "Journal | SaveFile", settings: "Settings", seed: "Callable[[], int]"
    ) -> None:
        self.store = store
        self.settings = settings
        self.outdated = False
        self._seed = seed
        self._stored = [b""] * len(MODES)  # Each mode's entry, which is smaller than a `Game`.
        store.load(_PROFILE, self._load_profile)
        self.resumed = store.load(_GAME, self._load_game)
        if not self.resumed:
            self._load_mode(DEFAULT_MODE)

    def stats_of(self, mode: "Mode") -> Stats:
        """Return a mode's statistics, to be read only."""
        in_play = mode.number == self.game.mode.number
        return self.game.stats if in_play else self._stored_stats(mode)

    def switch(self, mode: "Mode") -> bool:
        """Store this game and load another mode's, and return whether that had to be dealt."""
        if mode is self.game.mode:
            return False
        self.save_profile()  # From now on, this mode's entry is only in the profile.
        dealt = self._load_mode(mode)
        self.save_game()
        return dealt

    def new_game(self) -> None:
        """Deal again. Until the first move, `take_back` brings back the game last played."""
        old = self.game
        self.game = Game(old.mode, old.stats, self._seed())
        self.game.replaced = old.replaced or old
        self.save_game()

    def take_back(self) -> bool:
        """Go back to the game that this one replaced, and return whether there still is one."""
        if not self.game.replaced:
            return False
        self.game = self.game.replaced
        self.save_game()
        return True

    def reset_stats(self) -> None:
        """Start every mode's statistics again. The games stay.

        A game record overrides its mode's entry in the profile. So first it is replaced with one
        that has no entry, and then a single write, the second of the profile, resets every mode.
        """
        self.save_profile()
        self.store.save(_GAME, bytes((self.game.mode.number,)))
        for mode in MODES:
            stats = Stats()
            game = self.game if mode is self.game.mode else self._stored_game(mode, stats)
            if game:
                game.restart_counting(stats)
            self._stored[mode.number] = encode(mode, stats, game)
        self.save_profile()
        self.save_game()

    def save_game(self) -> None:
        """Save the game and the statistics of its mode."""
        game = self.game
        self.store.save(_GAME, bytes((game.mode.number,)) + encode(game.mode, game.stats, game))

    def save_profile(self) -> None:
        """Save the settings and every mode's entry: each piece's length, and then its bytes."""
        game = self.game
        self._stored[game.mode.number] = encode(game.mode, game.stats, game)
        pieces = [bytes([setting.value for setting in self.settings.all])] + self._stored
        self.store.save(_PROFILE, b"".join([bytes((len(piece),)) + piece for piece in pieces]))

    def _stored_stats(self, mode: "Mode") -> Stats:
        try:
            return decode_stats(mode, self._stored[mode.number])
        except ValueError:  # An empty entry is for a mode that was never played.
            return Stats()

    def _stored_game(self, mode: "Mode", stats: Stats) -> Game | None:
        try:
            return decode_game(mode, self._stored[mode.number], stats)
        except ValueError:
            return None

    def _load_mode(self, mode: "Mode") -> bool:
        stats = self._stored_stats(mode)
        game = self._stored_game(mode, stats)
        self.game = game or Game(mode, stats, self._seed())
        return not game

    def _load_profile(self, version: int, data: bytes) -> None:
        if version < VERSION:
            data = format1.profile(data)
            self.outdated = True
        pieces = []
        while data and data[0] < len(data):
            pieces.append(data[1 : 1 + data[0]])
            data = data[1 + data[0] :]
        if data or len(pieces) != 1 + len(MODES):
            raise ValueError
        self._stored = pieces[1:]
        for setting, value in zip(self.settings.all, pieces[0]):
            if value < len(setting.choices):  # A maker may have removed the choice since.
                setting.value = value

    def _load_game(self, version: int, data: bytes) -> None:
        if not data or data[0] >= len(MODES):
            raise ValueError
        mode, entry = MODES[data[0]], data[1:]
        if version < VERSION:
            entry = format1.game(mode, data, self._stored_stats(mode))
            self.outdated = True
        elif not entry:  # The power went during `reset_stats`.
            self._load_mode(mode)
            return
        if not (game := decode_game(mode, entry, decode_stats(mode, entry))):
            raise ValueError
        self.game = game
