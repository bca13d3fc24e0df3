"""The game as the player meets it: the loop, the menu, the endings, the demo, and their timing.

This is the one file with imports inside functions. The panel needs 0.3 s to start, which is
about what the game needs to load, so the two are done side by side.
"""

import gc
import sys

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from app.loop import App
    from hardware import Handheld

# The panel is moved on before each of these is imported. Any module that is not listed comes
# in with the first that imports it.
_IMPORT_STEPS = const(
    "view.text view.sprites view.board view.sidebar app.game_screen game.play saves.entries"
    " saves.progress view.pages app.endings app.optional app.statistics app.menu"
)
_RED = const(0x8000)


def load(handheld: "Handheld") -> "App":
    """Import the game while the panel starts, and return it lit and ready to play."""
    for name in _IMPORT_STEPS.split():
        handheld.lcd.advance()
        __import__(name)
        if sys.platform == "rp2":
            gc.collect()  # There code loads into the heap, and its garbage would fragment that.
    handheld.lcd.advance()
    from app.loop import App

    handheld.lcd.advance()
    return App(handheld)


def run(handheld: "Handheld") -> None:
    """Play until Ctrl-C, or until the player chooses a program, and then run that."""
    try:
        program = load(handheld).play()
    except Exception as error:  # noqa: BLE001  (Ctrl-C is not an Exception.)
        _report(handheld, error)
        return
    finally:
        handheld.buzzer.close()
    from app.launcher import run_program

    run_program(program)


def _report(handheld: "Handheld", error: Exception) -> None:
    """Show an error, and restart on A. If the error screen cannot load, show plain red."""
    handheld.buzzer.hush()
    sys.print_exception(error)
    handheld.lcd.sleep(False)
    try:
        from app.error import show_error
    except Exception:  # noqa: BLE001
        handheld.lcd.fill(_RED)
        return
    show_error(handheld, error)
    sys.exit()  # MicroPython answers this with a soft reset, which runs main.py again.
