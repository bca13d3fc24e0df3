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
    "view.text view.tiles view.board view.sidebar app.game_screen game.play saves.entries"
    " saves.progress view.pages app.endings app.statistics app.menu"
)
_RED = const(0x0080)  # RGB565, with its bytes swapped.


def load(handheld: "Handheld") -> "App":
    """Import the game while the panel starts, and return it lit and ready to play."""
    for name in _IMPORT_STEPS.split():
        handheld.lcd.advance()
        __import__(name)
    handheld.lcd.advance()
    from app.loop import App

    handheld.lcd.advance()
    gc.collect()  # The sprites need 37 KB in one piece, which the imports' garbage would break up.
    return App(handheld)


def run(handheld: "Handheld") -> None:
    """Play until Ctrl-C. After an error, show it, and then restart."""
    try:
        load(handheld).play()
    except Exception as error:  # noqa: BLE001  (Ctrl-C is not an Exception.)
        handheld.buzzer.hush()
        sys.print_exception(error)
        if _show_error(handheld, error):
            sys.exit()  # MicroPython answers this with a soft reset, which runs main.py again.
    finally:
        handheld.buzzer.close()


def _show_error(handheld: "Handheld", error: Exception) -> bool:
    """Show the error until A is pressed. If that screen cannot load, show red and return False."""
    lcd = handheld.lcd
    lcd.sleep(False)
    lcd.configure()
    try:
        from app.error import show_error
    except Exception:  # noqa: BLE001
        lcd.fill(_RED)
        lcd.light()
        return False
    show_error(handheld, error)
    return True
