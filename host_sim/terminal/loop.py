"""Runs a handheld in a terminal: keys become taps of its buttons."""

import contextlib
import os
import signal
import sys
from collections.abc import Iterator

from blessed import Terminal
from blessed.keyboard import Keystroke

from host_sim.models.handheld import Handheld
from host_sim.problem import Problem
from host_sim.simulator import press_keys
from host_sim.terminal.mirror import Mirror
from host_sim.terminal.screen import Screen

_KEYS = {
    "left": ("KEY_LEFT", "a"),
    "right": ("KEY_RIGHT", "d"),
    "up": ("KEY_UP", "w"),
    "down": ("KEY_DOWN", "s"),
    "a": ("KEY_ENTER", " ", "x", "h"),
    "b": ("KEY_BACKSPACE", "KEY_DELETE", "b", "z", "u"),
    "menu": ("KEY_ESCAPE", "m"),
    "quit": ("q", "\x03", "\x04"),
}
_BUTTONS = {key: button for button, keys in _KEYS.items() for key in keys}
_STEP_MS = 30  # Also how long a tap lasts, and the gap after it.
_SETTLE_MS = 400  # For the last move to land and be saved, and for the panel to wake.


def is_available() -> bool:
    """Return whether there is a terminal that can be drawn on."""
    streams = (sys.stdin, sys.stdout)
    return all(stream and stream.isatty() for stream in streams) and os.getenv("TERM") != "dumb"


def _open_terminal() -> tuple[Terminal, bool]:
    """Return the terminal, and whether to use colour.

    Under NO_COLOR blessed would not even move the cursor, so it is not shown that variable.
    """
    unwanted = os.environ.pop("NO_COLOR", None)
    try:
        terminal = Terminal()
    finally:
        if unwanted is not None:
            os.environ["NO_COLOR"] = unwanted
    return terminal, not unwanted and terminal.number_of_colors >= 8


@contextlib.contextmanager
def _signals_noted() -> Iterator[list[int]]:
    """Collect the signals that would end the program, so that it can save and tidy up first.

    Ctrl-Z is ignored, since it would leave the shell on the game's screen.
    """
    noted: list[int] = []
    names = [name for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]
    before = {
        number: signal.signal(number, lambda number, frame: noted.append(number))
        for number in (getattr(signal, name) for name in names)
    }
    if sys.platform != "win32":
        before[signal.SIGTSTP] = signal.signal(signal.SIGTSTP, signal.SIG_IGN)
    try:
        yield noted
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class _Session:
    def __init__(self, handheld: Handheld, terminal: Terminal, colour: bool) -> None:
        self._handheld = handheld
        self._terminal = terminal
        self._colour = colour
        self._shown: object = None

    def script(self, keys: list[str], signals: list[int]) -> Iterator[float]:
        """Press `keys`, and then leave the buttons to the player until they quit."""
        handheld = self._handheld
        screen = Screen(self._terminal, Mirror(handheld.seam), self._colour)
        yield from press_keys(handheld, keys)
        while not (signals or handheld.errors):
            self._draw(screen.lines())
            button = _button(self._terminal.inkey(_STEP_MS / 1000))
            if button == "quit":
                break
            if button is None:
                yield _STEP_MS
                continue
            if not handheld.panel.awake:  # Nothing here looks asleep, so no key is spent on waking.
                yield from handheld.tap("b", _STEP_MS, _SETTLE_MS)
            yield from handheld.tap(button, _STEP_MS, _STEP_MS)
        yield _SETTLE_MS
        handheld.interrupt()  # An RP2040 then writes the save that it was holding back.
        yield _SETTLE_MS

    def _draw(self, lines: list[str]) -> None:
        terminal = self._terminal
        state = (lines, terminal.width, terminal.height)
        if state != self._shown:
            self._shown = state
            fitted = [terminal.truncate(line, terminal.width - 1) for line in lines]
            body = "\n".join(line + terminal.clear_eol for line in fitted[: terminal.height])
            print(terminal.home + body + terminal.clear_eos, end="", flush=True)


def _button(key: Keystroke) -> str | None:
    return _BUTTONS.get(key.name or "") or _BUTTONS.get(key.lower())


def play(handheld: Handheld, keys: list[str]) -> None:
    """Play until the player quits. However that happens, the terminal is left as it was."""
    if not is_available():
        raise Problem("--text needs a terminal for both its input and its output.")
    terminal, colour = _open_terminal()
    with (
        _signals_noted() as signals,
        terminal.fullscreen(),
        terminal.cbreak(),
        terminal.hidden_cursor(),
    ):
        handheld.run(_Session(handheld, terminal, colour).script(keys, signals))
    for error in handheld.errors:  # Its traceback went to the screen that has just closed.
        sys.excepthook(type(error), error, error.__traceback__)
    for number in signals[:1]:
        signal.raise_signal(number)
