"""What outlives the power switch: a game and statistics for each mode, and the settings.

They make two kinds of record, laid out in docs/saves.md. The game record has the entry of the
mode in play, so a move and what it achieved are saved in one write. The profile has the settings
and every mode's entry. It is saved only when a setting or the mode changes.
"""

from game.modes import DEFAULT_MODE, MODES, Stats, mode_numbered
from game.play import Game
from saves.entries import decode_game, decode_stats, encode, restore_undo_from
from store2048 import profile
from store2048.records import GAME, PROFILE, VERSION

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from game.history import History
    from game.modes import Mode
    from game.settings import Setting, Settings
    from store2048.journal import Journal
    from store2048.savefile import SaveFile

# Undoing 32 moves leaves the position before them this many records back.
_RECORDS_TO_SEARCH = const(70)
_OBEYED = const(b"asked")  # Saved among the settings: the stamp of the last request for a language.


def _choose(setting: "Setting", name: bytes | None) -> bool:
    """Select a setting's choice by its name, and return whether it has one of that name."""
    for index, choice in enumerate(setting.choices):
        if choice.encode() == name:
            setting.value = index
            return True
    return False


class Progress:
    """Loads everything from `store`, falling back on defaults. Loading writes nothing.

    `resumed` tells whether there was a game, and `outdated` whether both kinds of record
    should be saved again, as after reading an older format.
    """

    def __init__(
        self,
        store: "Journal | SaveFile",
        settings: "Settings",
        seed: "Callable[[], int]",
        history: "History | None" = None,
    ) -> None:
        self.store = store
        self.settings = settings
        self.outdated = False
        self.game: Game  # The one in play. Loading sets it.
        self._seed = seed
        # All games share one history. A new game stores nothing there until its first move, so the
        # game that it replaced can still undo if it is taken back.
        self._history = history
        # Unknown modes and settings are saved back unchanged. Programs' values are among them.
        self._stored: dict[int, bytes] = {}  # Each mode's entry, by its number.
        self.stored_settings: dict[bytes, bytes] = {}
        store.load(PROFILE, self._load_profile)
        self.resumed = store.load(GAME, self._load_game)
        if self.resumed:
            self._restore_undo()
        else:
            self._load_mode(DEFAULT_MODE)

    def obey_once(self, request: bytes) -> None:
        """Choose the language that a request names, unless a request with its stamp was obeyed.

        The game cannot delete the request, since it never writes a file on a SAMD51. A request with
        no stamp counts only while no language is saved.
        """
        code, _, stamp = request.partition(b" ")
        stored = self.stored_settings
        is_new = b"language" not in stored or (stamp and stamp != stored.get(_OBEYED))
        if is_new and _choose(self.settings.language, code):
            stored[_OBEYED], stored[b"language"] = stamp, code
            self.outdated = True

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
        self._play(Game(old.mode, old.stats, self._seed()))
        self.game.replaced = old.replaced or old
        self.save_game()

    def take_back(self) -> bool:
        """Go back to the game that this one replaced, and return whether there still is one."""
        if not self.game.replaced:
            return False
        self._play(self.game.replaced)
        self.save_game()
        return True

    def reset_stats(self) -> None:
        """Start every mode's statistics again. The games stay.

        A game record overrides its mode's entry in the profile. So first it is replaced with one
        that has no entry, and then a single write, the second of the profile, resets every mode.
        """
        self.save_profile()
        self.store.save(GAME, bytes((self.game.mode.number,)))
        for number in self._stored:
            mode, stats = mode_numbered(number), Stats()
            game = self.game if mode is self.game.mode else self._stored_game(mode, stats)
            if game:
                game.restart_counting(stats)
            self._stored[mode.number] = encode(mode, stats, game)
        self.save_profile()
        self.save_game()

    def save_game(self) -> None:
        """Save the game and the statistics of its mode."""
        game = self.game
        self.store.save(GAME, bytes((game.mode.number,)) + encode(game.mode, game.stats, game))

    def save_profile(self) -> None:
        """Save the settings, and every mode's entry."""
        game, settings = self.game, self.stored_settings
        self._stored[game.mode.number] = encode(game.mode, game.stats, game)
        for setting in self.settings.all:
            name = setting.name.encode()
            # A saved choice that this build lacks stays, until the player makes another.
            is_lacking = name in settings and settings[name] not in map(str.encode, setting.choices)
            if not is_lacking or setting.value != setting.default:
                settings[name] = setting.choice().encode()
        self.store.save(PROFILE, *profile.encode(settings, self._stored))

    def _play(self, game: Game) -> None:
        self.game, game.history = game, self._history

    def _stored_stats(self, mode: "Mode") -> Stats:
        try:
            return decode_stats(mode, self._stored.get(mode.number, b""))
        except ValueError:  # An empty entry is for a mode that was never played.
            return Stats()

    def _stored_game(self, mode: "Mode", stats: Stats) -> Game | None:
        try:
            return decode_game(mode, self._stored.get(mode.number, b""), stats)
        except ValueError:
            return None

    def _load_mode(self, mode: "Mode") -> bool:
        stats = self._stored_stats(mode)
        game = self._stored_game(mode, stats)
        self._play(game or Game(mode, stats, self._seed()))
        return not game

    def _load_profile(self, version: int, data: memoryview) -> None:
        if version < VERSION:
            from saves import older  # It is needed only once, after an update.

            self.stored_settings, self._stored = older.profile(version, data)
        else:
            self.stored_settings, self._stored = profile.decode(data)
        self.outdated = version < VERSION
        for setting in self.settings.all:
            _choose(setting, self.stored_settings.get(setting.name.encode()))

    def _load_game(self, version: int, data: memoryview) -> None:
        if not data:
            raise ValueError
        mode, entry = mode_numbered(data[0]), bytes(data[1:])
        if version == 1:
            from saves import older

            entry = older.game(mode, bytes(data), self._stored_stats(mode))
        if entry:  # There is none if the power went during `reset_stats`.
            if not (game := decode_game(mode, entry, decode_stats(mode, entry))):
                raise ValueError
            self._play(game)
            self._stored[mode.number] = entry
        self.outdated |= version < VERSION or mode not in MODES
        if not entry or mode not in MODES:
            self._load_mode(mode if mode in MODES else DEFAULT_MODE)

    def _restore_undo(self) -> None:
        """Find the position before the last move among the earlier records."""
        game = self.game
        history = self.store.history(GAME) if game.moves else ()
        for _, (version, data) in zip(range(_RECORDS_TO_SEARCH), history):
            same_mode = version > 1 and data and data[0] == game.mode.number
            if not same_mode or restore_undo_from(game, bytes(data[1:])):
                return
