"""Which button a key stands for, on any layout."""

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
# These go by meaning, for those who have made Caps Lock into Esc.
_BY_MEANING = {
    pygame.K_LEFT: "left",
    pygame.K_RIGHT: "right",
    pygame.K_UP: "up",
    pygame.K_DOWN: "down",
    pygame.K_SPACE: "a",
    pygame.K_RETURN: "a",
    pygame.K_BACKSPACE: "b",
    pygame.K_ESCAPE: "menu",
}
_SHORTCUT = pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_MODE | pygame.KMOD_GUI  # MODE: AltGr.


class Key(NamedTuple):
    """Where a key is, or 0 if that is unknown, and what it means on the present layout."""

    place: int
    code: int

    @classmethod
    def of(cls, event: pygame.Event) -> "Key":
        return cls(getattr(event, "scancode", 0), event.key)

    def same_as(self, other: "Key") -> bool:
        """Compare places if both are known, since the layout can change while a key is down."""
        return self.place == other.place if self.place and other.place else self.code == other.code

    def button(self) -> str | None:
        if self.code in _BY_MEANING:
            return _BY_MEANING[self.code]
        if not self.place:
            return _BY_LETTER.get(self.code)
        return _BY_PLACE.get(self.place) or _BY_INITIAL.get(self.code)


def is_shortcut(event: pygame.Event) -> bool:
    """Return whether a key came with Ctrl, Alt or Super, and so is meant for the desktop."""
    return bool(getattr(event, "mod", 0) & _SHORTCUT)
