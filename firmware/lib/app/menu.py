"""The menu."""

from app import programs, tunes
from app.help import show_help
from app.listing import Listing
from app.question import confirm
from app.statistics import show_statistics
from game.modes import RULES, SIZES, mode_of
from game.settings import Setting
from hardware.dpad import LEFT, RIGHT, A
from languages import in_two_languages, name_of, tr
from view.pages import LOGO, Pages
from view.text import BETWEEN_ARROWS

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from app.game_screen import GameScreen
    from app.input import Input
    from game.modes import Mode
    from saves.progress import Progress
    from view.painter import Painter

_SAMPLE_RUMBLE_MS = const(60)


class Menu:
    """One visit to the menu. It takes the whole screen, and leaves it for the caller to redraw.

    Afterwards `wants_demo` is True if the player left for the demo.
    """

    def __init__(
        self, inputs: "Input", painter: "Painter", screen: "GameScreen", progress: "Progress"
    ) -> None:
        self._inputs = inputs
        self._pages = Pages(painter, inputs.poll)
        self._screen = screen
        self._progress = progress
        mode = progress.game.mode
        self._size = Setting("size", [f"{n}x{n}" for n in SIZES], SIZES.index(mode.size))
        self._rules = Setting("rules", [rules.name for rules in RULES], RULES.index(mode.rules))
        # An item is a `Setting`, or else the key for its words.
        self._items: list[Setting | str] = ["resume", "new_game", self._size, self._rules]
        settings = progress.settings
        self._items += [setting for setting in settings.all if len(setting.choices) > 1]
        self._items += ("statistics", "demo", "help")
        if programs.exist():
            self._items.append("programs")
        self._listing = Listing(
            inputs, self._pages, len(self._items), self._words, self._explanation
        )
        self.wants_demo = False

    def run(self) -> None:
        """Let the player choose until they leave."""
        self._pages.begin()
        while True:
            button = self._listing.next_press(LOGO, "2048")
            item = self._items[self._listing.chosen]
            if isinstance(item, Setting) and button in (LEFT, RIGHT, A):
                self._change(item, -1 if button == LEFT else 1)
            elif button in (LEFT, RIGHT):
                pass
            elif button != A or item in ("resume", "demo"):
                self._switch()
                self.wants_demo = button == A and item == "demo"
                return
            elif item == "new_game":
                if self._switch() or self._new_game():
                    return
            elif item == "statistics":
                size, rules = SIZES[self._size.value], self._rules.value
                show_statistics(self._inputs, self._pages, self._progress, size, rules)
            elif item == "help":
                show_help(self._inputs, self._pages, SIZES[self._size.value])
            else:
                programs.offer(self._inputs, self._pages)

    def _words(self, index: int) -> str:
        item = self._items[index]
        if not isinstance(item, Setting):
            return tr(item) + "\t"
        name, choice = tr(item.name), tr(item.choice())
        if item is self._progress.settings.language:  # The player may not read the present one.
            name, choice = in_two_languages(item.name), name_of(item.choice())
        if index == self._listing.chosen:
            choice = BETWEEN_ARROWS.format(choice)
        return name + "\t" + choice

    def _explanation(self, index: int) -> str:
        if self._items[index] is not self._rules:
            return ""
        rules = RULES[self._rules.value]
        return tr("page_rules", rules.opening_tiles, 100 // (rules.odds + 1))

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

    def _chosen_mode(self) -> "Mode":
        return mode_of(SIZES[self._size.value], self._rules.value)

    def _switch(self) -> bool:
        """Switch to the game of the chosen size and rules. Returns whether it is new."""
        return self._progress.switch(self._chosen_mode())

    def _new_game(self) -> bool:
        """Start a game, asking first if one is in progress, and return whether it was started."""
        game = self._progress.game
        question = tr("page_end", game.board.score)
        if game.moves and not game.lost() and not confirm(self._inputs, self._pages, question):
            return False
        self._progress.new_game()
        return True
