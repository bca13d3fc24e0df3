"""The game's loop: what each button means on the board."""

import sys

from app import programs, tunes
from app.game_screen import GameScreen
from app.input import Input, is_one_too_many
from board2048 import winning_tile
from game.play import PLAYING_ON, WON
from game.settings import Settings
from hardware.dpad import DIRECTIONS, MENU, A
from languages import CODES
from saves.progress import Progress
from view.painter import WIDTH
from view.themes import THEMES

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from app.memory import Memory
    from hardware import Handheld

_NOTICE_MS = const(1200)  # How long a gain or a cheer stays.
_TIP_MOVES = const(10)  # On the first start, the sidebar points to the menu for this many moves.
# An RP2040 saves when the player pauses. After this long with no pause, it saves anyway.
_OVERDUE_MS = const(3800)


class App:
    """One run of the game, from loading the saves until the player chooses a program."""

    def __init__(self, handheld: "Handheld", memory: "Memory", to_the_list: bool) -> None:
        """Load the saves and light the panel. Nothing is written until `play`."""
        lcd = handheld.lcd
        self._handheld = handheld
        themes = [theme.name for theme in THEMES]
        self._settings = Settings(handheld.volume, themes, CODES)
        self._inputs = Input(handheld, self._on_idle)
        self._painter = memory.painter
        self.screen = GameScreen(handheld, self._inputs, self._painter, self._settings)
        self.search = memory.search
        lcd.advance()
        self.progress = Progress(memory.store, self._settings, handheld.seed, memory.history)
        self._menu_is_known = self.progress.resumed
        self._starts_at_the_list = False
        self.progress.obey_once(memory.language_request)
        lcd.advance()
        try:
            self._draw_first_screen(to_the_list)
        except Exception as error:
            # A faulty theme or language must not keep the player from the menu that changes it.
            settings = self._settings
            if not (settings.theme.value or settings.language.value):
                raise
            sys.print_exception(error)
            settings.theme.value = settings.language.value = 0
            self._draw_first_screen(to_the_list)
        lcd.light()
        self.screen.apply_settings()

    def _draw_first_screen(self, to_the_list: bool) -> None:
        self.screen.apply_look()
        self.screen.prepare(self.progress.game)
        self._handheld.lcd.configure()
        to_the_list = to_the_list or self._handheld.dpad.is_held(A)
        self._starts_at_the_list = to_the_list and programs.exist()
        if self._starts_at_the_list:
            self._painter.clear(0, 0, WIDTH, self._painter.height)
        else:
            self._show_game()

    def play(self) -> None:
        """Handle the buttons, for ever. Choosing a program ends that with a soft reset."""
        progress = self.progress
        if self._starts_at_the_list:  # A was held at power-on, or a program has ended.
            from view.pages import Pages

            programs.offer(self._inputs, Pages(self._painter, self._inputs.poll))
            self._show_game()
        if progress.outdated or not progress.resumed:
            progress.save_profile()
            progress.save_game()
        try:
            while True:
                if progress.game.phase == WON or progress.game.lost():
                    self._handle_ending()
                else:
                    self._handle_button(self._next_press())
        finally:
            progress.store.flush()

    def _next_press(self) -> int:
        inputs, screen = self._inputs, self.screen
        if not inputs.presses:
            screen.idle()
            if (screen.sidebar.gain or screen.sidebar.cheer) and not inputs.rest(_NOTICE_MS):
                screen.clear_notices()
        return inputs.next_press()

    def _handle_button(self, button: int) -> None:
        if button in DIRECTIONS:
            self._move(button)
        elif button == MENU:
            self._open_menu()
        elif button == A:
            self._hint()
        elif self.progress.take_back():
            self.screen.play(tunes.UNDO)
            self._show_game()
        else:
            self._undo()

    def _move(self, direction: int) -> None:
        game = self.progress.game
        self.screen.move(direction, self._settings.animation.value, self.progress.save_game)
        highest = self.screen.new_highest
        if 1 << highest > winning_tile(game.mode.size) and game.phase != WON and not game.lost():
            from app.endings import celebrate

            celebrate(self._inputs, self._painter, self.screen, highest)
            self._show_game()

    def _hint(self) -> None:
        game, sidebar = self.progress.game, self.screen.sidebar
        if not self._settings.hints.value:
            self.screen.play(tunes.BLOCKED)
            return
        sidebar.clear_notices()
        sidebar.hint = self.search.best_move(game.board)
        if not game.aided:
            game.aided = True
            self.screen.refresh()
            self.progress.save_game()

    def _undo(self) -> None:
        if self._settings.undo.value:
            self.screen.sidebar.clear_notices()
            if undone := self.progress.game.undo():
                self.progress.save_game()
            self.screen.play(tunes.UNDO if undone else tunes.NO_UNDO)

    def _show_game(self) -> None:
        self.screen.open(self.progress.game, self._captions)
        self._inputs.guard(is_one_too_many)

    def _captions(self) -> tuple[str, str, str]:
        game = self.progress.game
        a_does = "key_hint" if self._settings.hints.value else ""
        b_does = "key_undo" if self._settings.undo.value and game.undoable else ""
        return self._status(), a_does, "key_back" if game.replaced else b_does

    def _status(self) -> str:
        if not self.progress.store.ok:
            return "note_unsaved"
        if self._handheld.battery_is_low:
            return "note_battery"
        if not self._menu_is_known and self.progress.game.moves < _TIP_MOVES:
            return "note_menu"
        return ""

    def _open_menu(self) -> None:
        from app.menu import Menu  # Importing it at the top would slow the start.

        self._menu_is_known = True
        menu = Menu(self._inputs, self._painter, self.screen, self.progress)
        menu.run()
        player_is_there = True
        if menu.wants_demo:
            from app.demo import run_demo

            self.progress.store.flush()
            mode, seed = self.progress.game.mode, self._handheld.seed
            player_is_there = run_demo(self._inputs, self.screen, self.search, mode, seed)
        self._show_game()
        if not player_is_there:
            self._inputs.sleep()

    def _handle_ending(self) -> None:
        """Show the win, the loss or both, and do what the player chooses."""
        from app.endings import show_game_end

        game = self.progress.game
        won, lost = game.phase == WON, game.lost()
        can_undo = bool(lost and game.undoable and self._settings.undo.value)
        button = show_game_end(self._inputs, self._painter, self.screen, game, can_undo)
        if won:
            game.phase = PLAYING_ON
            self.progress.save_game()
        if button == MENU:
            return self._open_menu()
        if lost and button == A:
            self.progress.new_game()
        elif lost:  # A player who undoes a loss may well go on undoing.
            self._undo()
            return self.screen.open(game, self._captions)
        self._show_game()

    def _on_idle(self, idle_ms: int) -> None:
        store = self.progress.store
        # A write to flash would hold a press up, and would cut a rumble short.
        if self._inputs.presses or self._handheld.buzzer.motor_off is not None:
            store.flush(_OVERDUE_MS)
        elif not self._handheld.battery_is_low:  # An erase could brown out flat batteries.
            store.maintain(idle_ms)
