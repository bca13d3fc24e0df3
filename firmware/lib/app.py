"""The game's loop: what each button means on the board, on its cards and in the demo."""

import sys

from micropython import const

from console import Console
from dpad import MENU, A, B
from game import DEFAULT_MODE, PLAYING_ON, WON
from hint import Adviser
from menu import Menu
from pages import apologise
from progress import ANIMATION, HINTS, UNDO
from stage import Stage

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from hardware import Handheld

_NOTE_MS = const(1200)  # How long a gain or a cheer stays.
_DEMO_PAUSE_MS = const(3000)


class App:
    """One run of the game, from loading the saves until an error or Ctrl-C."""

    def __init__(self, handheld: "Handheld") -> None:
        handheld.lcd.sleep(False)
        self.console = console = Console(handheld)
        self.stage = Stage(console)
        self.adviser = Adviser(console.poll)
        self._menu = Menu(console)
        self._progress = progress = console.progress
        self.stage.prepare(progress.game)
        handheld.lcd.configure()
        self._open()
        handheld.lcd.light()
        if not progress.resumed:
            progress.save_game()

    def play(self) -> None:
        """Never returns."""
        console, stage = self.console, self.stage
        sidebar = stage.sidebar
        try:
            while True:
                game = self._progress.game
                if game.stage == WON or (
                    0 not in list(game.board.cells) and game.board.game_over()
                ):
                    self._ending()
                    continue
                if not console.presses:
                    stage.rest()
                    if (sidebar.gain or sidebar.cheer) and not console.wait(_NOTE_MS):
                        stage.drop_notes()
                button = console.press()
                if button < A:
                    stage.move(button, console.settings[ANIMATION])
                elif button == MENU:
                    self._open_menu()
                elif button == B:
                    self._undo()
                elif stage.keys[0]:
                    sidebar.drop_notes()
                    sidebar.hint = self.adviser.best_move(game.board)
        finally:
            console.buzzer.hush()
            self._progress.store.flush()

    def _open(self) -> None:
        game, settings = self._progress.game, self.console.settings
        hints = settings[HINTS] and game.board.size == 4
        self.stage.keys = ("HINT" * hints, "UNDO" * settings[UNDO])
        self.stage.open(game)

    def _open_menu(self) -> None:
        if self._menu.run():
            self._demo()
        self._open()

    def _undo(self) -> None:
        if self.console.settings[UNDO]:
            self.stage.sidebar.drop_notes()
            if undone := self._progress.game.undo():
                self._progress.save_game()
            self.console.buzzer.play((988, 659) if undone else (196,), 40)

    def _ending(self) -> None:
        """Show the win, the loss or both, and do what the player chooses."""
        console, progress = self.console, self._progress
        game = progress.game
        won, lost = game.stage == WON, game.board.game_over()
        can_undo = bool(lost and game.undoable and console.settings[UNDO])
        self.stage.conclude(won, lost, can_undo)
        button = 0
        while button < A or (button == B and lost and not can_undo):
            button = console.press()
        if won:
            game.stage = PLAYING_ON
            progress.save_game()
        if button == MENU:
            return self._open_menu()
        if button == (A if lost else B):
            self._menu.new_game(game.mode)
        elif lost:
            self._undo()
        self._open()

    def _demo(self) -> None:
        console, stage = self.console, self.stage
        console.still()
        self._progress.store.flush()
        stage.keys = ("", "")
        while not console.presses:
            game = self._progress.deal(DEFAULT_MODE, [0, 0, 0, 0])
            stage.open(game)
            while (
                not console.presses
                and (direction := self.adviser.best_move(game.board)) is not None
            ):
                stage.move(direction, 0)
                stage.rest()
            console.wait(_DEMO_PAUSE_MS)
        console.ignore(0)


def run(handheld: "Handheld") -> None:
    """Play until Ctrl-C. An unexpected error is reported, and A starts the game again."""
    try:
        while True:
            try:
                App(handheld).play()
            except Exception as error:  # noqa: BLE001  (Ctrl-C is not an Exception.)
                sys.print_exception(error)
            apologise(handheld)
    finally:
        handheld.buzzer.close()
