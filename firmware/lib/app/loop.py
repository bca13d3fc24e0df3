"""The game's loop: what each button means on the board."""

from micropython import const

from app import tunes
from app.stage import Stage
from app.waiting import Waiter
from game.play import PLAYING_ON, WON
from game.settings import Settings
from hardware.dpad import MENU, A, B
from saves import open_store
from saves.progress import Progress
from view.painter import Painter
from view.themes import THEMES

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from app.menu import Menu
    from hardware.handheld import Handheld
    from hint.search import Adviser

_NOTE_MS = const(1200)  # How long a gain or a cheer stays.
_OVERDUE_MS = const(4000)  # For a player who never pauses, an RP2040 saves in mid-move after this.

# A move needs none of these, so they are imported where they are used, and the game starts
# sooner. The first pause loads them all, so that their use is quick too.
_LATE_MODULES = ("hint.search", "view.pages", "app.endings", "app.menu")


class App:
    """One run of the game, from loading the saves until an error or Ctrl-C."""

    def __init__(self, handheld: "Handheld", buffers: list[bytearray]) -> None:
        """Load the saves and light the panel. Nothing is written until `play`."""
        lcd = handheld.lcd
        self._handheld = handheld
        self._buffers = buffers
        _, atlas, self._finder = buffers
        self._adviser: Adviser | None = None
        self._unloaded = list(_LATE_MODULES)
        self._settings = Settings(handheld.volume, [theme.name for theme in THEMES])
        store = open_store(handheld.flash, handheld.still)
        self.progress = Progress(store, self._settings, handheld.seed)
        self._waiter = Waiter(handheld, self._chores)
        self._painter = Painter(lcd, THEMES[0])
        self.stage = Stage(handheld, self._waiter, self._painter, self._settings, atlas)
        self.stage.prepare(self.progress.game)
        lcd.configure()
        self._guard_supply()
        self._open()
        lcd.light()

    def play(self) -> None:
        """Never returns."""
        progress = self.progress
        if not progress.resumed:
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
        elif button == B:
            self._undo()
        elif self._hints_are_on():
            self.stage.sidebar.drop_notes()
            self.stage.sidebar.hint = self.adviser().best_move(self.progress.game.board)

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
        status = ""
        if not self.progress.store.ok:
            status = "Not\nsaving"
        elif self._handheld.supply and self._handheld.supply.low:
            status = "Low\nbattery"
        a_does = "HINT" if self._hints_are_on() else ""
        return status, a_does, "UNDO" if self._settings.undo.value else ""

    def _menu(self) -> "Menu":
        from app.menu import Menu

        return Menu(self._waiter, self._painter, self.stage, self.progress)

    def _open_menu(self) -> None:
        if self._menu().run():
            from app.demo import run_demo

            self.progress.store.flush()
            watched = run_demo(self._waiter, self.stage, self.adviser(), self._handheld.seed)
            self._open()
            if not watched:
                self._waiter.sleep()
        else:
            self._open()

    def _end(self) -> None:
        """Show the win, the loss or both, and do what the player chooses."""
        from app.endings import conclude

        game = self.progress.game
        won, lost = game.phase == WON, game.lost()
        can_undo = bool(lost and game.undoable and self._settings.undo.value)
        status = self._captions()[0]
        self.stage.captions = lambda: (status, "", "")
        button = conclude(self._waiter, self._painter, self.stage, game, can_undo)
        if won:
            game.phase = PLAYING_ON
            self.progress.save_game()
        if button == MENU:
            return self._open_menu()
        if button == (A if lost else B):
            self._menu().new_game(game.mode)
        elif lost:
            self._undo()
        self._open()

    def adviser(self) -> "Adviser":
        """Return the search, which is set up when it is first wanted."""
        if not self._adviser:
            from hint.search import Adviser

            self._adviser = Adviser(self._waiter.poll, self._finder)
        return self._adviser

    def load_the_rest(self) -> None:
        """Import the late modules one by one, stopping if a press is waiting."""
        while self._unloaded and not self._waiter.presses:
            self.stage.collect()
            __import__(self._unloaded.pop(0))
            if not self._unloaded:
                self.adviser()
                self._buffers.clear()  # This opens the gap.
                self.stage.collect()

    def _guard_supply(self) -> None:
        if self._handheld.supply:
            self._handheld.supply.guard()

    def _chores(self, idle_ms: int) -> None:
        self.load_the_rest()
        self._guard_supply()
        if not self._waiter.presses:
            self.progress.store.tend(idle_ms)
