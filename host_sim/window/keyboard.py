"""Which button a key stands for, and what is printed on the key, on any layout."""

from typing import NamedTuple

import pygame

# Letter keys are named here as on a US keyboard, and found by their place on any other.
_LETTERS = {
    "W": "up",
    "A": "left",
    "S": "down",
    "D": "right",
    "X": "a",
    "Z": "b",
    "B": "b",
    "M": "menu",
}
_PLACES: dict[str, int] = {letter: getattr(pygame, f"KSCAN_{letter}") for letter in _LETTERS}
_BY_PLACE = {_PLACES[letter]: name for letter, name in _LETTERS.items()}
_BY_LETTER = {ord(letter.lower()): name for letter, name in _LETTERS.items()}
# B and M are their buttons' initials, so they also work wherever the layout has moved them.
_BY_INITIAL = {pygame.K_b: "b", pygame.K_m: "menu"}
# H, J, K and L move as in vi, wherever the layout has them, unless that place is in `_BY_PLACE`.
# On a layout without Latin letters, they are found by their places on a US keyboard.
_VI = {"h": "left", "j": "down", "k": "up", "l": "right"}
_VI_BY_PLACE = {getattr(pygame, f"KSCAN_{letter.upper()}"): name for letter, name in _VI.items()}
_VI_BY_LETTER = {ord(letter): name for letter, name in _VI.items()}
# These go by key code and not by place, for those who have made Caps Lock into Esc.
_BY_CODE = {
    pygame.K_LEFT: "left",
    pygame.K_RIGHT: "right",
    pygame.K_UP: "up",
    pygame.K_DOWN: "down",
    pygame.K_SLASH: "a",  # With text input off, this is how a question mark arrives.
    pygame.K_SPACE: "a",
    pygame.K_RETURN: "a",
    pygame.K_KP4: "left",
    pygame.K_KP6: "right",
    pygame.K_KP8: "up",
    pygame.K_KP2: "down",
    pygame.K_KP_ENTER: "a",
    pygame.K_BACKSPACE: "b",
    pygame.K_ESCAPE: "menu",
}
_SHORTCUT = pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_MODE | pygame.KMOD_GUI  # MODE: AltGr.
_PLACE_COUNT = 512
# Latin, Greek and Cyrillic. pygame's font has little else, so other keys keep their US letters.
_PRINTABLE = (*range(0x21, 0x7F), *range(0xA1, 0x180), *range(0x3B1, 0x3CA), *range(0x430, 0x460))


class Key(NamedTuple):
    """`place` is SDL's scancode, or 0 if unknown. `code` is its key code on the present layout."""

    place: int
    code: int

    @classmethod
    def of(cls, event: pygame.Event) -> "Key":
        return cls(getattr(event, "scancode", 0), event.key)

    def same_as(self, other: "Key") -> bool:
        """Compare places if both are known, since the layout can change while a key is down."""
        return self.place == other.place if self.place and other.place else self.code == other.code

    def button(self) -> str | None:
        if self.code in _BY_CODE:
            return _BY_CODE[self.code]
        if not self.place:
            return _BY_LETTER.get(self.code) or _VI_BY_LETTER.get(self.code)
        vi = _VI_BY_LETTER.get(self.code) if self.code < 0x80 else _VI_BY_PLACE.get(self.place)
        return _BY_PLACE.get(self.place) or _BY_INITIAL.get(self.code) or vi


def is_shortcut(event: pygame.Event) -> bool:
    """Return whether a key came with Ctrl, Alt or Super, and so is meant for the desktop."""
    return bool(getattr(event, "mod", 0) & _SHORTCUT)


def labels() -> dict[str, str]:
    """Return what is on each letter key for the present layout, by its letter on a US one."""
    # pygame has no call from a key code to a scancode. A ScancodeWrapper makes that conversion
    # when it is indexed, so one that is filled with the scancodes themselves returns them.
    place_of = pygame.key.ScancodeWrapper(range(_PLACE_COUNT))  # type: ignore[arg-type]
    keys = [Key(place, code) for code in _PRINTABLE if (place := place_of[code])]
    typed = {key.place: chr(key.code) for key in keys}
    found = {letter: _capital(typed.get(place, letter)) for letter, place in _PLACES.items()}
    for key in keys:
        if key.code in _BY_INITIAL and key.button() == _BY_INITIAL[key.code]:
            initial = chr(key.code).upper()
            found[initial] = initial
    return found


def _capital(char: str) -> str:
    """Leave alone the likes of ß, whose capital would name another key."""
    return char.upper() if char.upper().lower() == char else char
