"""The game's loop: what each button means on the board."""

from micropython import const

from app import tunes
from app.stage import Stage
from app.waiting import Waiter
from game.play import PLAYING_ON, WON
from game.settings import Settings
from hardware.dpad import MENU, A
from saves.progress import Progress, open_store
from view.painter import Painter
from view.themes import THEMES

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from hardware import Handheld

_FINDER_BYTES = const(4096)
# MicroPython asks for this much in one piece when it meets its 631st name. The game has fewer, but
# a maker's additions can bring that about in a late module, when the heap is in small pieces.
_LAST_RESORT_BYTES = const(4640)
_NOTE_MS = const(1200)  # How long a gain or a cheer stays.
_TIP_MOVES = const(10)  # How long the first start points to the menu.
_OVERDUE_MS = const(4000)  # For a player who never pauses, an RP2040 saves in mid-move after this.

# A move needs none of these, so they are imported where they are used, and the game starts
# sooner. The first pause loads them all, so that their use is quick too.
_LATE_MODULES = (
    "hint.search",
    "view.pages",
    "app.endings",
    "app.statistics",
    "app.menu",
    "app.demo",
)


class App:
    """One run of the game, from loading the saves until an error or Ctrl-C."""

    def __init__(self, handheld: "Handheld", on_loaded: "Callable[[], None]") -> None:
        """Load the saves and light the panel. Nothing is written until `play`.

        `on_loaded` is called once the late modules are in too.
        """
        lcd = handheld.lcd
        self._handheld = handheld
        self._on_loaded = on_loaded
        self._unloaded = list(_LATE_MODULES)
        self._settings = Settings(handheld.volume, [theme.name for theme in THEMES])
        self._waiter = Waiter(handheld, self._chores)
        # The large buffers come first, while the top of the heap is in one piece.
        self._painter = Painter(lcd, THEMES[0])
        self.stage = Stage(handheld, self._waiter, self._painter, self._settings)
        self._finder = bytearray(_FINDER_BYTES)
        self._last_resort = bytearray(_LAST_RESORT_BYTES)
        lcd.advance()
        store = open_store(handheld.flash, handheld.still)
        self.progress = Progress(store, self._settings, handheld.seed)
        self._menu_is_known = self.progress.resumed
        self._painter.theme = THEMES[self._settings.theme.value]
        self.stage.prepare(self.progress.game)
        lcd.configure()
        self._guard_supply()
        self._open()
        lcd.light()
        self.stage.apply_settings()

    def play(self) -> None:
        """Never returns."""
        progress = self.progress
        if progress.outdated:
            progress.save_profile()
        if progress.outdated or not progress.resumed:
            progress.save_game()
        try:
            while True:
                if progress.game.phase == WON or progress.game.lost():
                    self._end()
                else:
                    self._obey(self._next_press())
        finally:
            progress.store.flush()

    def _next_press(self) -> int:
        waiter, stage = self._waiter, self.stage
        if not waiter.presses:
            stage.rest()
            if (stage.sidebar.gain or stage.sidebar.cheer) and not waiter.wait(_NOTE_MS):
                stage.drop_notes()
        return waiter.press()

    def _obey(self, button: int) -> None:
        if not self._waiter.presses:
            self.progress.store.flush(_OVERDUE_MS)
        if button < A:
            self.stage.move(button, self._settings.animation.value, self.progress.save_game)
        elif button == MENU:
            self._open_menu()
        elif button == A:
            self._hint()
        elif self.progress.take_back():
            self.stage.play(tunes.UNDO)
            self._open()
        else:
            self._undo()

    def _hint(self) -> None:
        game, sidebar = self.progress.game, self.stage.sidebar
        if self._hints_are_on():
            self.load_the_rest()
            sidebar.drop_notes()
            sidebar.hint = self.adviser.best_move(game.board)
            if not game.aided:
                game.aided = True
                self.stage.refresh()
                self.progress.save_game()

    def _hints_are_on(self) -> bool:
        return bool(self._settings.hints.value) and self.progress.game.mode.size == 4

    def _undo(self) -> None:
        if self._settings.undo.value:
            self.stage.sidebar.drop_notes()
            if undone := self.progress.game.undo():
                self.progress.save_game()
            self.stage.play(tunes.UNDO if undone else tunes.NO_UNDO)

    def _open(self) -> None:
        self.stage.open(self.progress.game, self._captions)

    def _captions(self) -> tuple[str, str, str]:
        a_does = "HINT" if self._hints_are_on() else ""
        b_does = "UNDO" if self._settings.undo.value else ""
        return self._status(), a_does, "BACK" if self.progress.game.replaced else b_does

    def _status(self) -> str:
        if not self.progress.store.ok:
            return "Not\nsaving"
        if self._handheld.supply and self._handheld.supply.low:
            return "Low\nbattery"
        if not self._menu_is_known and self.progress.game.moves < _TIP_MOVES:
            return "Try the\nMenu"
        return ""

    def _open_menu(self) -> None:
        self.load_the_rest()
        from app.demo import run_demo
        from app.menu import Menu

        self._menu_is_known = True
        watched = True
        if Menu(self._waiter, self._painter, self.stage, self.progress).run():
            self.progress.store.flush()
            watched = run_demo(self._waiter, self.stage, self.adviser, self._handheld.seed)
        self._open()
        if not watched:
            self._waiter.sleep()

    def _end(self) -> None:
        """Show the win, the loss or both, and do what the player chooses."""
        self.load_the_rest()
        from app.endings import conclude

        game = self.progress.game
        won, lost = game.phase == WON, game.lost()
        can_undo = bool(lost and game.undoable and self._settings.undo.value)
        button = conclude(self._waiter, self._painter, self.stage, game, can_undo)
        if won:
            game.phase = PLAYING_ON
            self.progress.save_game()
        if button == MENU:
            return self._open_menu()
        if lost and button == A:
            self.progress.new_game()
        elif lost:
            self._undo()
        self._open()

    def load_the_rest(self, yielding: bool = False) -> None:
        """Import the late modules one by one. If `yielding`, stop when a press is waiting."""
        while self._unloaded and not (yielding and self._waiter.presses):
            self.stage.collect()
            if yielding and self._waiter.presses:
                return
            try:
                __import__(self._unloaded[0])
            except MemoryError:
                self._give_back()
                __import__(self._unloaded[0])
            self._unloaded.pop(0)
            if not self._unloaded:
                from hint.search import Adviser

                self.adviser = Adviser(self._waiter.poll, self._finder)
                self._give_back()

    def _give_back(self) -> None:
        self._last_resort = bytearray()
        self._on_loaded()
        self.stage.collect()

    def _guard_supply(self) -> None:
        if self._handheld.supply:
            self._handheld.supply.guard()

    def _chores(self, idle_ms: int) -> None:
        self.load_the_rest(yielding=True)
        self._guard_supply()
        if not self._waiter.presses:
            self.progress.store.tend(idle_ms)
