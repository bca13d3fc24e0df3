"""Runs a handheld in a terminal: keys become taps of its buttons."""

import contextlib
import os
import shutil
import sys
from collections.abc import Iterator

from blessed import Terminal

from host_sim import signals
from host_sim.models.handheld import Handheld
from host_sim.problem import Problem
from host_sim.simulator import press_keys
from host_sim.simulator.autoplay import Bot
from host_sim.terminal.keys import MODES_OFF, MODES_ON, Keyboard
from host_sim.terminal.mirror import Mirror
from host_sim.terminal.screen import Screen

_STEP_MS = 30  # Also how long a tap lasts, and the gap after it.
_SETTLE_MS = 400  # For the last move to land and be saved, and for the panel to wake.
_FEWEST_COLOURS = 256  # With fewer, tiles cannot be told apart.
_CLOSED_ERRORS: tuple[type[Exception], ...] = (OSError, EOFError)  # From a closed terminal.
if sys.platform != "win32":
    import termios

    _CLOSED_ERRORS += (termios.error,)


def is_available() -> bool:
    """Return whether there is a terminal that can be drawn on."""
    streams = (sys.stdin, sys.stdout)
    return all(stream and stream.isatty() for stream in streams) and os.getenv("TERM") != "dumb"


def _open_terminal() -> tuple[Terminal, bool]:
    """Return the terminal, and whether to use colour.

    Under NO_COLOR blessed would not even move the cursor, so that variable is hidden from it.
    """
    no_color = os.environ.pop("NO_COLOR", None)
    try:
        terminal = Terminal()
    finally:
        if no_color is not None:
            os.environ["NO_COLOR"] = no_color
    return terminal, not no_color and terminal.number_of_colors >= _FEWEST_COLOURS


@contextlib.contextmanager
def _raw_fullscreen(terminal: Terminal) -> Iterator[None]:
    """In raw mode Ctrl-S, Ctrl-Z and Ctrl-C are plain keys. A closed terminal is not restored."""
    with (
        contextlib.suppress(*_CLOSED_ERRORS),
        terminal.fullscreen(),
        terminal.raw(),
        terminal.hidden_cursor(),
    ):
        print(MODES_ON, end="", flush=True)
        try:
            yield
        finally:
            print(MODES_OFF, end="", flush=True)


class _Session:
    def __init__(self, handheld: Handheld, terminal: Terminal, colour: bool) -> None:
        self._handheld = handheld
        self._terminal = terminal
        self._colour = colour
        self._keyboard = Keyboard(terminal)
        self._shown: object = None

    def script(
        self, keys: list[str], bot: Bot | None, signals_received: list[int]
    ) -> Iterator[float]:
        """Press `keys`, let any bot play, and then leave the buttons to the player."""
        yield from press_keys(self._handheld, keys)
        with contextlib.suppress(*_CLOSED_ERRORS):
            yield from self._follow(bot, signals_received)
        yield _SETTLE_MS
        self._handheld.interrupt()  # An RP2040 then writes the save that it was holding back.
        yield _SETTLE_MS

    def _follow(self, bot: Bot | None, signals_received: list[int]) -> Iterator[float]:
        handheld = self._handheld
        screen = Screen(self._terminal, Mirror(handheld.seam), self._colour)
        bots_steps = bot.play(handheld) if bot else iter(())
        while not (signals_received or handheld.errors or (bot and bot.problem)):
            self._draw(screen.lines())
            bots_wait_ms = next(bots_steps, None)
            button = self._keyboard.next_button((bots_wait_ms or _STEP_MS) / 1000)
            if button == "quit":
                return
            if bots_wait_ms or button is None:
                yield bots_wait_ms or _STEP_MS
                continue
            # The terminal never looks asleep, so an extra tap wakes the panel and the key counts.
            if not handheld.panel.awake:
                yield from handheld.tap("b", _STEP_MS, _SETTLE_MS)
            yield from handheld.tap(button, _STEP_MS, _STEP_MS)

    def _draw(self, lines: list[str]) -> None:
        terminal = self._terminal
        width, height = shutil.get_terminal_size()  # It is 80 by 24 if the terminal says 0.
        if (lines, width, height) != self._shown:
            self._shown = (lines, width, height)
            fitted = [terminal.truncate(line, width - 1) for line in lines[:height]]
            body = "\r\n".join(line + terminal.clear_eol for line in fitted)
            encoding = sys.stdout.encoding
            body = body.encode(encoding, "replace").decode(encoding)
            print(terminal.home + body + terminal.clear_eos, end="", flush=True)


def play(handheld: Handheld, keys: list[str], bot: Bot | None = None) -> None:
    """Play until the player quits. However that happens, the terminal is left as it was."""
    if not is_available():
        raise Problem("--text needs a terminal for both its input and its output.")
    terminal, colour = _open_terminal()
    with signals.deferred() as signals_received, _raw_fullscreen(terminal):
        handheld.run(_Session(handheld, terminal, colour).script(keys, bot, signals_received))
    for error in handheld.errors:  # Its traceback went to the screen that has just closed.
        sys.excepthook(type(error), error, error.__traceback__)
