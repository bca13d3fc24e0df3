"""Reads the player's keys, and nothing else that a terminal sends."""

import re
from collections import deque

from blessed import Terminal

_KEYS = {
    "left": ("KEY_LEFT", "a", "h"),
    "right": ("KEY_RIGHT", "d", "l"),
    "up": ("KEY_UP", "w", "k"),
    "down": ("KEY_DOWN", "s", "j"),
    "a": ("KEY_ENTER", " ", "x", "?"),
    "b": ("KEY_BACKSPACE", "KEY_DELETE", "b", "z", "u"),
    "menu": ("KEY_ESCAPE", "m"),
    "quit": ("q", "\x03", "\x04"),
}
_BUTTONS = {key: button for button, keys in _KEYS.items() for key in keys}
# Turn on bracketed paste and mouse reports. Without those, the wheel is sent as arrow keys.
MODES_ON, MODES_OFF = (f"\x1b[?2004{end}\x1b[?1000{end}\x1b[?1006{end}" for end in "hl")
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
# Reports from the mouse in either form, and late answers to blessed's questions.
_REPORTS = re.compile(r"\x1b\[(<[\d;]*[Mm]|M...|\??[\d;]*[Rc])|\x1bP.*?\x1b\\", re.DOTALL)
_BURST_GAP_S = 0.005
# A longer burst is taken for an unbracketed paste, if it has letters that are not the game's keys.
_MOST_TYPED_AT_ONCE = 3


class Keyboard:
    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._buttons: deque[str] = deque()
        self._in_paste = False

    def next_button(self, timeout_s: float) -> str | None:
        """Return a button's name, or "quit". Returns None if none comes in time."""
        if not self._buttons:
            self._buttons += self._decode(self._without_pastes(self._burst(timeout_s)))
        return self._buttons.popleft() if self._buttons else None

    def _burst(self, timeout_s: float) -> str:
        """Return the input that arrives together, read as Latin-1 so that no byte is an error."""
        text = ""
        while self._terminal.kbhit(_BURST_GAP_S if text else timeout_s):
            if not (character := self._terminal.getch(decode_latin1=True)):
                raise EOFError
            text += character
        return text

    def _without_pastes(self, text: str) -> str:
        typed = ""
        while text:
            piece, mark, text = text.partition(_PASTE_END if self._in_paste else _PASTE_START)
            typed += "" if self._in_paste else piece
            self._in_paste ^= bool(mark)
        return typed

    def _decode(self, text: str) -> list[str]:
        terminal, keys = self._terminal, []
        terminal.ungetch(text := _REPORTS.sub("", text))
        while text and (key := terminal.inkey(0, esc_delay=0)):
            keys.append(key)
        buttons = [_BUTTONS.get(key.name or "") or _BUTTONS.get(key.lower()) for key in keys]
        other_keys = [key for key, button in zip(keys, buttons, strict=True) if not button]
        is_prose = any(key.isascii() and key.isprintable() for key in other_keys)
        if is_prose and len(keys) > _MOST_TYPED_AT_ONCE:
            return []
        return [button for button in buttons if button]
