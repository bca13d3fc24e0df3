"""Starts the game, and reports any error that stops it.

The panel needs 0.3 s to start, which is about what the game needs to load, so the two are done
side by side. That is why most of the imports here are inside functions.
"""

import gc
import sys

# Files may extend these built-in modules, so each import of one first searches the whole path,
# which takes 15 ms. It takes none once they are in `sys.modules`.
_path, sys.path = sys.path, []
for _name in "array binascii collections io json machine os struct time".split():  # noqa: SIM905
    sys.modules.setdefault(_name, __import__(_name))
sys.path = _path

from io import StringIO

import hardware

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from app.loop import App
    from hardware import Handheld

# `Lcd.advance` runs before each of these is imported. Any module that is not listed comes in with
# the first that imports it.
_MODULES = const(
    "view.font view.text view.themes view.tiles languages game.modes view.board view.sidebar"
    " app.pacing app.game_screen board2048 game.play saves.entries store2048 saves.progress"
    " view.pages hint.search app.loop"
)
_RED = const(0x8000)


def load(handheld: "Handheld", to_the_list: bool = False) -> "App":
    """Import the game while the panel starts, and return it lit: on the board, or the programs."""
    for name in _MODULES.split():
        handheld.lcd.advance()
        __import__(name)
        if sys.platform == "rp2":
            gc.collect()  # There code loads into the heap, and its garbage would fragment that.
    handheld.lcd.advance()
    from app.loop import App

    return App(handheld, to_the_list)


def run(ending: tuple[int, int, int, int] | None) -> None:
    """Play until Ctrl-C, or until a program is chosen. `ending` is a note of how one has ended."""
    gc.enable()  # The launcher disables it, and an RP2040's soft reset does not undo that.
    try:
        if ending:
            from app.program_end import show_program_end

            show_program_end(*ending)
        if handheld := hardware.build():
            load(handheld, bool(ending)).play()
    except Exception as error:  # Ctrl-C is not an Exception.
        if not hardware.latest:
            raise
        _report(hardware.latest, error)
    finally:
        hardware.close()


def _report(handheld: "Handheld", error: Exception) -> None:
    """Show an error, and restart on A. If the error screen fails too, show plain red."""
    handheld.buzzer.close()
    sys.print_exception(error)
    handheld.lcd.sleep(False)
    try:
        from app.error import show_error
        from app.input import UNSEEN_MS, Input

        traceback = StringIO()
        sys.print_exception(error, traceback)
        show_error(
            handheld.lcd, type(error).__name__, str(error), traceback.getvalue(), "a_restart"
        )
        inputs = Input(handheld, lambda idle_ms: None)
        inputs.discard(UNSEEN_MS)
        while inputs.next_press() != handheld.dpad.A:
            pass
    except Exception:  # noqa: BLE001
        handheld.lcd.fill(_RED)
        return
    sys.exit()  # MicroPython answers this with a soft reset, which runs main.py again.
