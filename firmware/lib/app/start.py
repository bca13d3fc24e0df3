"""Starts the game, and reports any error that stops it.

The panel needs 0.3 s to start, which is about what the game needs to load, so the two are done
side by side. That is why the imports here are inside functions.
"""

import gc
import sys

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
    " view.pages app.endings app.optional app.loop"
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


def run(to_the_list: bool = False) -> None:
    """Play, and run each program that the player chooses, until Ctrl-C."""
    while program := _play(to_the_list):
        gc.collect()
        from app.launcher import run_program

        run_program(program)
        gc.collect()
        to_the_list = True


def _play(to_the_list: bool) -> str | None:
    """Return the path of a program when the player chooses one, or None if the game cannot run."""
    if handheld := hardware.build():
        try:
            return load(handheld, to_the_list).play()
        except Exception as error:  # noqa: BLE001  (Ctrl-C is not an Exception.)
            _report(handheld, error)
        finally:
            handheld.buzzer.close()
    return None


def _report(handheld: "Handheld", error: Exception) -> None:
    """Show an error, and restart on A. If the error screen fails too, show plain red."""
    handheld.buzzer.close()
    sys.print_exception(error)
    handheld.lcd.sleep(False)
    try:
        from app.error import show_error

        show_error(handheld, error)
    except Exception:  # noqa: BLE001
        handheld.lcd.fill(_RED)
        return
    sys.exit()  # MicroPython answers this with a soft reset, which runs main.py again.
