"""The menu, and the pages behind it."""

from micropython import const

from board2048 import DOWN, LEFT, RIGHT, UP
from dpad import A
from pages import HELP, Pages, statistics
from progress import RUMBLE, THEME, VOLUME

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from console import Console

# An item is its name and then its choices. From `_SETTINGS` on they are in the order of
# `Progress.settings`.
_ITEMS = const(
    "Resume\n"
    "New game\n"
    "Board size,3x3,4x4,5x5,6x6\n"
    "Rules,Arcade,Classic\n"
    "Volume,Off,Low,Medium,High\n"
    "Rumble,Off,On\n"
    "Undo,Off,On\n"
    "Hints,Off,On\n"
    "Animation,Normal,Fast,Off\n"
    "Theme,Night,Warm\n"
    "Statistics\n"
    "Demo\n"
    "How to play"
)
_NEW_GAME = const(1)
_SIZE = const(2)
_SETTINGS = const(4)
_STATISTICS = const(10)
_DEMO = const(11)
_VISIBLE = const(8)


class Menu:
    """Each method takes the whole screen, and leaves it for the caller to draw again."""

    def __init__(self, console: "Console") -> None:
        self._console = console
        self._pages = Pages(console.painter)

    def run(self) -> bool:
        """Let the player choose until they leave, and return whether it was for the demo."""
        console, pages = self._console, self._pages
        progress = console.progress
        items = [line.split(",") for line in _ITEMS.split("\n")]
        playing = progress.game.mode
        values = [0, 0, playing // 2, playing % 2] + list(console.settings)
        chosen = top = 0
        pages.begin()
        while True:
            mode = 2 * values[_SIZE] + values[_SIZE + 1]
            top = max(min(top, chosen), chosen - _VISIBLE + 1)
            rows = [f"#2048\t{chosen + 1} of {len(items)}"]
            for item in range(top, top + _VISIBLE):
                name, *choices = items[item]
                value = choices[values[item]] if choices else ""
                if item == chosen:
                    name = "*" + name
                    value = value and f"< {value} >"
                rows.append(f"{name}\t{value}")
            rows.append("~A: choose\tB: " + ("back" if mode == playing else "start new game"))
            if not console.presses:
                pages.show(rows)
            button = console.press()
            count = len(items[chosen]) - 1
            if button in (UP, DOWN):
                chosen = (chosen + (1 if button == DOWN else -1)) % len(items)
            elif count and button <= A:
                values[chosen] = (values[chosen] + (-1 if button == LEFT else 1)) % count
                if chosen >= _SETTINGS:
                    self._change(chosen - _SETTINGS, values[chosen])
            elif button in (LEFT, RIGHT):
                pass
            elif button != A or chosen <= _NEW_GAME:
                if (mode == playing and (button != A or not chosen)) or self.new_game(mode):
                    return False
                values[_SIZE:_SETTINGS] = [playing // 2, playing % 2]
            elif chosen == _DEMO:
                return True
            else:
                pages.show(
                    statistics(progress.stats) if chosen == _STATISTICS else HELP.split("\n")
                )
                console.press()

    def new_game(self, mode: int) -> bool:
        """Start a game, asking first if one is in progress, and return whether it was started."""
        console = self._console
        game = console.progress.game
        if game.moves and not game.board.game_over():
            self._pages.begin()
            rows = ["", "#End this game?", f"~It stands at {game.board.score}.", ""]
            yes, button = False, UP
            while button < A:
                self._pages.show(
                    rows + ["*" * (not yes) + "No, keep it", "*" * yes + "Yes, start anew"]
                )
                button = console.press()
                yes ^= button < A
            if not (yes and button == A):
                return False
        console.progress.new_game(mode)
        return True

    def _change(self, setting: int, value: int) -> None:
        console = self._console
        console.settings[setting] = value
        console.progress.save_profile()
        console.apply_settings()
        if setting == VOLUME:
            console.buzzer.play((1047,), 100)
        elif setting == RUMBLE:
            console.rumble(60)
        elif setting == THEME:
            self._pages.begin()
