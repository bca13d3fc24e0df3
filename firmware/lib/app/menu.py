"""The menu."""

from micropython import const

from app import tunes
from app.question import confirm
from app.statistics import show_statistics
from board2048 import DOWN, LEFT, RIGHT, UP
from game.modes import RULES, SIZES, mode_of
from game.settings import Setting
from hardware.dpad import A
from view.pages import CHOSEN, FAINT, PLAIN, TITLE, Pages

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from app.game_screen import GameScreen
    from app.input import Input
    from saves.progress import Progress
    from view.painter import Painter
    from view.scene import Row

# An item is a `Setting`, or else one of these.
_RESUME = const("Resume")
_NEW_GAME = const("New game")
_STATISTICS = const("Statistics")
_DEMO = const("Demo")
_HOW_TO_PLAY = const("How to play")

_VISIBLE = const(8)
_SAMPLE_RUMBLE_MS = const(60)
_HELP = const(
    "Slide the tiles with the pad.\n"
    "Matching tiles merge.\n"
    "Make 2048 to win (256 on 3x3).\n"
    "A: hint (4x4 only). B: undo.\n"
    "Classic starts with two tiles\n"
    "and deals fewer 4s.\n"
    "Each size keeps its own game.\n"
    "Every move is saved."
)


class Menu:
    """One visit to the menu. It takes the whole screen, and leaves it for the caller to redraw."""

    def __init__(
        self, buttons: "Input", painter: "Painter", screen: "GameScreen", progress: "Progress"
    ) -> None:
        self._buttons = buttons
        self._pages = Pages(painter, buttons.poll)
        self._screen = screen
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
            button = self._show_and_wait(self._rows())
            item = self._items[self._chosen]
            if button in (UP, DOWN):
                self._step(1 if button == DOWN else -1)
            elif isinstance(item, Setting) and button in (LEFT, RIGHT, A):
                self._change(item, -1 if button == LEFT else 1)
            elif button in (LEFT, RIGHT):
                pass
            elif button != A or item in (_RESUME, _DEMO):
                self._switch()
                return button == A and item == _DEMO
            elif item == _NEW_GAME:
                if self._switch() or self._new_game():
                    return False
            elif item == _STATISTICS:
                show_statistics(self._buttons, self._pages, self._progress, self._size.value)
            else:
                lines = [(PLAIN, line) for line in _HELP.split("\n")]
                self._show_and_wait([(TITLE, _HOW_TO_PLAY)] + lines + [(FAINT, "B: back")])

    def _show_and_wait(self, rows: "list[Row]") -> int:
        """Show a page, unless a press is already waiting, and return the next press."""
        if not self._buttons.presses:
            self._pages.show(rows)
        return self._buttons.next_press()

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
        return rows + [(FAINT, "A: choose\tB: back")]

    def _step(self, step: int) -> None:
        """Move the highlight, wrapping at the ends, and scroll to keep it in sight."""
        self._chosen = chosen = (self._chosen + step) % len(self._items)
        self._top = max(min(self._top, chosen), chosen - _VISIBLE + 1)

    def _change(self, setting: Setting, step: int) -> None:
        setting.value = (setting.value + step) % len(setting.choices)
        settings = self._progress.settings
        if setting in settings.all:
            self._progress.save_profile()
            self._screen.apply_settings()
        if setting is settings.volume:
            self._screen.play(tunes.VOLUME)
        elif setting is settings.rumble:
            self._screen.rumble(_SAMPLE_RUMBLE_MS)
        elif setting is settings.theme:
            self._pages.begin()

    def _switch(self) -> bool:
        """Switch to the game of the chosen size and rules. Returns whether it is new."""
        return self._progress.switch(mode_of(SIZES[self._size.value], self._rules.value))

    def _new_game(self) -> bool:
        """Start a game, asking first if one is in progress, and return whether it was started."""
        game = self._progress.game
        if game.moves and not game.lost():
            detail = f"Your score is {game.board.score}."
            answers = ("No, keep playing", "Yes, new game")
            if not confirm(self._buttons, self._pages, "End this game?", detail, *answers):
                return False
        self._progress.new_game()
        return True
