"""The menu, and the pages behind it."""

from micropython import const

from app import tunes
from board2048 import DOWN, LEFT, RIGHT, UP
from game.modes import RULES, SIZES, mode_of
from game.settings import Setting
from hardware.dpad import A
from view.pages import BLANK, CHOSEN, FAINT, PLAIN, TITLE, Pages
from view.text import shorten

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from app.stage import Stage
    from app.waiting import Waiter
    from game.modes import Mode
    from saves.progress import Progress
    from view.pages import Row
    from view.painter import Painter

# An item is a `Setting`, or else one of these.
_RESUME = const("Resume")
_NEW_GAME = const("New game")
_STATISTICS = const("Statistics")
_DEMO = const("Demo")
_HOW_TO_PLAY = const("How to play")

_VISIBLE = const(8)
_SAMPLE_RUMBLE_MS = const(60)
_HELP = const(
    "The pad slides all the tiles.\n"
    "Two alike merge into one.\n"
    "Each move adds a 2 or a 4.\n"
    "Make 2048 to win, 256 on 3x3.\n"
    "A hints on 4x4. B undoes.\n"
    "Classic deals two tiles,\n"
    "and fewer 4s than Arcade.\n"
    "Switch off whenever you like."
)


class Menu:
    """One visit to the menu. It takes the whole screen, and leaves it for the caller to redraw."""

    def __init__(
        self, waiter: "Waiter", painter: "Painter", stage: "Stage", progress: "Progress"
    ) -> None:
        self._waiter = waiter
        self._pages = Pages(painter, waiter.poll)
        self._stage = stage
        self._progress = progress
        mode = progress.game.mode
        self._size = Setting("Board size", [f"{n}x{n}" for n in SIZES], SIZES.index(mode.size))
        self._rules = Setting("Rules", RULES, mode.rules)
        self._items: list[Setting | str] = [_RESUME, _NEW_GAME, self._size, self._rules]
        self._items += progress.settings.all
        self._items += (_STATISTICS, _DEMO, _HOW_TO_PLAY)
        self._chosen = self._top = 0

    def run(self) -> bool:
        """Let the player choose until they leave, and return whether it was for the demo."""
        self._pages.begin()
        while True:
            button = self._ask(self._rows())
            item = self._items[self._chosen]
            if button in (UP, DOWN):
                self._step(1 if button == DOWN else -1)
            elif isinstance(item, Setting) and button in (LEFT, RIGHT, A):
                self._change(item, -1 if button == LEFT else 1)
            elif button in (LEFT, RIGHT):
                pass
            elif button != A or item in (_RESUME, _NEW_GAME):
                if self._leave(button == A and item == _NEW_GAME):
                    return False
            elif item == _DEMO:
                return True
            elif item == _STATISTICS:
                self._ask(self._statistics())
            else:
                lines = [(PLAIN, line) for line in _HELP.split("\n")]
                self._ask([(TITLE, _HOW_TO_PLAY)] + lines + [(FAINT, "B: back")])

    def _ask(self, rows: "list[Row]") -> int:
        """Show a page, unless the player is already past it, and return the next press."""
        if not self._waiter.presses:
            self._pages.show(rows)
        return self._waiter.press()

    def _mode(self) -> "Mode":
        return mode_of(SIZES[self._size.value], self._rules.value)

    def _rows(self) -> "list[Row]":
        rows: list[Row] = [(TITLE, f"2048\t{self._chosen + 1} of {len(self._items)}")]
        for index in range(self._top, self._top + _VISIBLE):
            item = self._items[index]
            chosen = index == self._chosen
            if isinstance(item, Setting):
                choice = item.choices[item.value]
                words = f"{item.label}\t< {choice} >" if chosen else f"{item.label}\t{choice}"
            else:
                words = item + "\t"
            rows.append((CHOSEN if chosen else PLAIN, words))
        same = self._mode() == self._progress.game.mode
        return rows + [(FAINT, "A: choose\tB: " + ("back" if same else "start new game"))]

    def _step(self, step: int) -> None:
        """Move the highlight, round the ends, and scroll to keep it in sight."""
        self._chosen = chosen = (self._chosen + step) % len(self._items)
        self._top = max(min(self._top, chosen), chosen - _VISIBLE + 1)

    def _change(self, setting: Setting, step: int) -> None:
        setting.value = (setting.value + step) % len(setting.choices)
        settings = self._progress.settings
        if setting in settings.all:
            self._progress.save_profile()
            self._stage.apply_settings()
        if setting is settings.volume:
            self._stage.play(tunes.VOLUME)
        elif setting is settings.rumble:
            self._stage.rumble(_SAMPLE_RUMBLE_MS)
        elif setting is settings.theme:
            self._pages.begin()

    def _leave(self, for_new_game: bool) -> bool:
        """Return whether the player does leave, after any question about the game."""
        playing = self._progress.game.mode
        if (self._mode() == playing and not for_new_game) or self.new_game(self._mode()):
            return True
        self._size.value, self._rules.value = SIZES.index(playing.size), playing.rules
        return False

    def new_game(self, mode: "Mode") -> bool:
        """Start a game, asking first if one is in progress, and return whether it was started."""
        game = self._progress.game
        if game.moves and not game.lost():
            self._pages.begin()
            rows = [BLANK, (TITLE, "End this game?"), (FAINT, f"It stands at {game.board.score}.")]
            yes, button = False, UP
            while button < A:
                answers = [
                    (PLAIN if yes else CHOSEN, "No, keep it"),
                    (CHOSEN if yes else PLAIN, "Yes, start anew"),
                ]
                button = self._ask(rows + [BLANK] + answers)
                if button < A:
                    yes = not yes
            if not (yes and button == A):
                return False
        self._progress.new_game(mode)
        return True

    def _statistics(self) -> "list[Row]":
        rows: list[Row] = []
        for rules, name in enumerate(RULES):
            rows.append((TITLE, name + "\tBest\tTile\tPlays\tWins"))
            for size in SIZES:
                stats = self._progress.stats[mode_of(size, rules).number]
                tile = 1 << stats.best_tile if stats.best_tile else 0
                figures = map(shorten, (stats.best, tile, stats.games, stats.wins), (7, 6, 4, 4))
                rows.append((PLAIN, f"{size}x{size}\t" + "\t".join(figures)))
        return rows
