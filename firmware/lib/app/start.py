"""Starts the game, and reports any error that stops it.

The panel needs 0.3 s to start, which is about what the game needs to load, so the two are done
side by side. That is why most of the imports here are inside functions.
"""

import gc
import sys

from launcher2048 import preload_built_ins

# Otherwise each import of one would first search the whole path for a file, which takes 15 ms.
preload_built_ins([], "io")

from io import StringIO

import hardware

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from app.loop import App
    from hardware import Handheld
    from launcher2048.handover import Handover

# `Lcd.advance` runs before each of these is imported. Any module that is not listed comes in with
# the first that imports it. The first ones are those that `Memory` needs.
_FIRST_MODULES = const("view.themes languages hint.search store2048 app.memory")
_OTHER_MODULES = const(
    "view.font view.text view.tiles game.modes view.board view.sidebar app.pacing app.game_screen"
    " board2048 game.play saves.entries saves.progress app.loop"
)
_RED = const(0x8000)


def _import_in_steps(names: str, between: "Callable[[], None]") -> None:
    for name in names.split():
        between()
        __import__(name)
        if sys.platform == "rp2":
            gc.collect()  # An RP2040 loads code into the heap, so limit its fragmentation.
    between()


def load(handheld: "Handheld", ended: "Handover | None" = None) -> "App":
    """Import the game while the panel starts, and return it with its first screen showing.

    If a program has just `ended`, the player first sees how, and then the list of programs.
    """
    # Starting the panel would erase a picture that the program has left on it.
    _import_in_steps(_FIRST_MODULES, handheld.poll if ended else handheld.lcd.advance)
    from app.memory import Memory

    gc.collect()  # Later imports then reuse the gaps, and leave the end of the heap in one piece.
    memory = Memory(handheld)
    if ended:
        from app.program_end import show_program_end

        show_program_end(handheld, ended)
    _import_in_steps(_OTHER_MODULES, handheld.lcd.advance)
    from app.loop import App

    app = App(handheld, memory, bool(ended))
    memory.make_room_for_modules()
    return app


def run(ended: "Handover | None") -> None:
    """Play until Ctrl-C, or until a program is chosen. `ended` says how the last one ended."""
    gc.enable()  # The launcher disables it, and an RP2040's soft reset does not undo that.
    try:
        if handheld := hardware.build(keep_picture=bool(ended and ended.has_picture)):
            load(handheld, ended).play()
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
