"""Runs one program, and tells the next interpreter how it ended."""

import gc
import sys

from micropython import alloc_emergency_exception_buf
from umachine import freq
from uos import chdir

from launcher2048 import catalogue, files, handover, preload_built_ins
from launcher2048.report import Report

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from typing import Any

_BYTE_ORDER_MARK = const("\ufeff")  # Some editors begin a file with it.

# The program's globals. They outlive it, since collecting a running `Timer` crashes a SAMD51.
_globals = {"__name__": "__main__"}


def run_chosen(choice: handover.Handover) -> None:
    """Run the program that the player chose from the list, and soft-reset."""
    try:
        path = catalogue.Catalogue()[choice.program]
    except IndexError:  # A boot.py has removed it since.
        sys.exit()
    run(path, choice.language, choice.program)


def run(path: str, language: int, index: int) -> None:
    """Run a program, and soft-reset. Its `index` and the `language` are handed on to the game."""
    report = Report()
    if (failure := execute(path)) is None:
        handover.leave(state_of_the_panel(), language, index)
    else:
        try:
            report.keep(failure, print_failure(failure))
        except Exception:  # noqa: BLE001  (With no memory left, part of the report must do.)
            pass
        handover.leave(handover.FAILED, language, index, report.size)


def execute(path: str) -> BaseException | None:
    """Run a program, and return the error that ended it, if any. A soft reset must follow."""
    hertz = freq()
    alloc_emergency_exception_buf(256)  # A MemoryError then has a traceback too.
    failure: BaseException | None = None
    try:
        files.lock()
        _run_as_main(path)
    except KeyboardInterrupt:
        files.unlock()  # So that Thonny and mpremote can save.
        _hand_back(hertz)
        raise
    except SystemExit as error:  # As in CPython, words or a number but 0 tell of a failure.
        failure = error if error.args and error.args[0] else None
    except BaseException as error:  # noqa: BLE001  (A cancelled task's error is no `Exception`.)
        failure = error
    # A running `Timer` that was in a local variable is garbage now, and collecting it would crash.
    gc.disable()
    try:
        _hand_back(hertz)
    except Exception as error:  # noqa: BLE001  (The program may have broken the drivers.)
        failure = failure or error
    return failure


def print_failure(failure: BaseException) -> object:
    """Print an error's traceback and any advice, and return the message to show for it."""
    sys.print_exception(failure)
    if (message := files.explain(failure)) is not failure:
        print(message)
    return message


def _run_as_main(path: str) -> None:
    preload_built_ins(["/lib"])  # The owner's extensions belong there.
    folder, _, name = path.rpartition("/")
    sys.path[0] = folder  # The game's folder was first, and is still last on the path.
    sys.argv[:] = [catalogue.name_of(path)]  # `savedata` reads it.
    if name == "main.py":
        chdir(folder)
    _globals["__file__"] = path
    exec(_compile(path, name), _globals)


def _compile(path: str, name: str) -> "Any":
    try:
        with open(path) as file:
            source = file.read()
    except UnicodeError:
        raise ValueError(name + " must be saved as UTF-8")  # noqa: B904  (A board warns of `from`.)
    return compile(source.lstrip(_BYTE_ORDER_MARK), path, "exec")


def _drivers() -> "Any":
    return getattr(sys.modules.get("hardware"), "latest", None)


def _hand_back(hertz: "Any") -> None:
    """Put back the CPU's speed, and stop the motor, which a soft reset would not."""
    if freq() != hertz:
        freq(hertz)
    if handheld := _drivers():
        handheld.buzzer.close()
        handheld.lcd.deselect()


def state_of_the_panel() -> int:
    """Return the kind of handover that says how a finished program has left the panel."""
    lcd = getattr(_drivers(), "lcd", None)
    if lcd and lcd.is_asleep:
        return handover.ASLEEP
    return handover.PICTURE if lcd and lcd.is_lit else handover.FINISHED
