"""Runs one of the owner's programs in place of the game."""

import gc
import sys
from os import chdir, listdir

from micropython import const

import hardware
from app import PACKAGES
from app.error import WHITE, show_error, show_rows, traceback_of
from app.input import Input
from languages import tr

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_BYTE_ORDER_MARK = const(b"\xef\xbb\xbf")  # Some editors begin a file with it.
_GUARD_MS = const(600)  # A press this soon after a program's end was meant for the program.


def run_program(path: str) -> None:
    """Run a program, and return on a press after its end. After an error, restart on A."""
    if games := hardware.latest:
        games.lcd.fill(0)
    _unload()
    folder, _, name = path.rpartition("/")
    modules, search_path = set(sys.modules), sys.path[:]
    sys.path[:0] = [folder, "", "/lib"]
    # `savedata` knows the program by its name in the list.
    sys.argv[:] = [folder.rpartition("/")[2] if name == "main.py" else name[:-3]]
    failure, remedy = None, ""
    try:
        if name == "main.py":
            chdir(folder)
        exec(_compile(path), {"__name__": "__main__", "__file__": path})
    except SystemExit:
        pass
    except Exception as error:  # noqa: BLE001
        sys.print_exception(error)
        failure, remedy = error, _misread_neighbour(path, traceback_of(error))
    finally:
        hardware.close()
    chdir("/")
    sys.path[:] = search_path
    for module in set(sys.modules) - modules:
        del sys.modules[module]
    gc.collect()
    handheld = hardware.latest
    has_picture = not failure and handheld and handheld is not games and handheld.lcd.is_lit
    if not has_picture:  # The program may have left the panel in any state.
        handheld = hardware.build()
    if not handheld:
        return
    if failure:
        show_error(handheld, failure, remedy)
        sys.exit()
    if not has_picture:
        show_rows(handheld.lcd, [(tr("page_finished"), WHITE)])
    inputs = Input(handheld, lambda idle_ms: None)
    inputs.discard(_GUARD_MS)
    inputs.next_press()


def _compile(path: str) -> "Any":
    with open(path, "rb") as file:
        source = file.read()
    if source.startswith(_BYTE_ORDER_MARK):
        source = source[len(_BYTE_ORDER_MARK) :]
    if not _is_utf8(path):
        raise ValueError(path + " must be saved as UTF-8")
    return compile(source, path, "exec")


def _is_utf8(path: str) -> bool:
    """Comments do not count, since MicroPython skips whatever is in them. UTF-16 has zeros."""
    with open(path, "rb") as file:
        try:
            return not any("\0" in line.partition(b"#")[0].decode() for line in file)
        except UnicodeError:
            return False


def _misread_neighbour(path: str, traceback: str) -> str:
    """Return the remedy, if the program uses a module in an encoding that `import` misreads."""
    folder = path.rpartition("/")[0]
    for name in listdir(folder):
        other = folder + "/" + name
        is_used = name[:-3] in sys.modules or other in traceback
        if is_used and name.endswith(".py") and other != path:
            with open(other, "rb") as file:
                if file.read(len(_BYTE_ORDER_MARK)) == _BYTE_ORDER_MARK or not _is_utf8(other):
                    return name + " must be saved as UTF-8, with no byte-order mark"
    return ""


def _unload() -> None:
    """Free the game's memory, and its modules' names, for a program."""
    ours = [name for name in sys.modules if name.partition(".")[0] in PACKAGES]
    for name in ours:
        package, _, module = name.rpartition(".")
        if package:
            delattr(sys.modules[package], module)  # main.py, for one, still holds its package.
    for name in ours:
        del sys.modules[name]
    gc.collect()
