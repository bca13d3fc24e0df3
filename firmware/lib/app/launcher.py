"""Runs one of the owner's programs in place of the game.

Nothing of the game's is held meanwhile, since even a few bytes would split the free heap, and a
frame buffer takes 40 KiB in one piece. That is why the imports of the game are inside functions.
"""

import gc
import sys
from os import chdir, listdir

import hardware
from app import PACKAGES

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from typing import Any

_BYTE_ORDER_MARK = const(b"\xef\xbb\xbf")  # Some editors begin a file with it.
_GUARD_MS = const(600)  # A press this soon after a program's end was meant for the program.


def run_program(path: str) -> None:
    """Run a program, and return on a press after its end. After an error, restart on A."""
    language = __import__("languages").chosen
    if hardware.latest:
        hardware.latest.lcd.fill(0)
    hardware.latest = None
    _unload()
    modules, search_path = set(sys.modules), sys.path[:]
    failure = _run(path)
    chdir("/")
    sys.path[:] = search_path
    imported = set(sys.modules) - modules
    for module in imported:
        del sys.modules[module]
    gc.collect()
    __import__("languages").use(language)
    if failure:
        _show_failure(failure, path, imported)
    else:
        _show_end()


def _run(path: str) -> Exception | None:
    """Return the error that the program ends in, if any."""
    folder, _, name = path.rpartition("/")
    sys.path[:0] = [folder, "", "/lib"]
    # `savedata` knows the program by its name in the list.
    sys.argv[:] = [folder.rpartition("/")[2] if name == "main.py" else name[:-3]]
    try:
        if name == "main.py":
            chdir(folder)
        exec(_compile(path), {"__name__": "__main__", "__file__": path})
    except SystemExit:
        pass
    except Exception as error:  # noqa: BLE001
        sys.print_exception(error)
        return error
    finally:
        hardware.close()
    return None


def _show_end() -> None:
    """Leave the program's picture, or say that it has finished, until a button is pressed."""
    from app.error import WHITE, show_rows
    from app.input import Input
    from languages import tr

    has_picture = hardware.latest and hardware.latest.lcd.is_lit
    if handheld := hardware.latest if has_picture else hardware.build():
        if not has_picture:
            show_rows(handheld.lcd, [(tr("page_finished"), WHITE)])
        inputs = Input(handheld, lambda idle_ms: None)
        inputs.discard(_GUARD_MS)
        inputs.next_press()


def _show_failure(error: Exception, path: str, imported: set[str]) -> None:
    from app.error import show_error, traceback_of

    if remedy := _misread_file(path, imported, traceback_of(error)):
        print(remedy)
        error = ValueError(remedy)
    if handheld := hardware.build():  # The program may have left the panel in any state.
        show_error(handheld, error)
        sys.exit()


def _compile(path: str) -> "Any":
    if not _is_utf8(path):
        raise UnicodeError
    with open(path, "rb") as file:
        source = file.read()
    if source.startswith(_BYTE_ORDER_MARK):
        source = source[len(_BYTE_ORDER_MARK) :]
    return compile(source, path, "exec")


def _is_utf8(path: str) -> bool:
    """Comments do not count, since MicroPython skips whatever is in them. UTF-16 has zeros."""
    with open(path, "rb") as file:
        try:
            return not any("\0" in line.partition(b"#")[0].decode() for line in file)
        except UnicodeError:
            return False


def _misread_file(path: str, imported: set[str], traceback: str) -> str:
    """Return the remedy, if the program or a module that it uses is in the wrong encoding."""
    folder, _, own_name = path.rpartition("/")
    if not _is_utf8(path):
        return own_name + " must be saved as UTF-8"
    for name in listdir(folder):
        other = folder + "/" + name
        is_used = name[:-3] in imported or other in traceback
        if is_used and name.endswith(".py") and name != own_name:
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
