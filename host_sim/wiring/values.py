"""The one grammar of an entry's value, in any kind of board file.

A value is terms joined by + or |. A term is a number, a pin's name, a null, or a name that only the
kind of file knows. The text is in capitals.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

NULLS = ("NULL", "UNDEFINED", "NONE")


class Term(NamedTuple):
    number: int | None  # None for a null.
    is_pin: bool = False  # Whether it is a pin's name.
    chip: str | None = None  # The chip that spells its pins so, if only one does.


class UnknownTerm(Exception):
    """Its argument is a term that means nothing."""


def parse(
    text: str, named: Callable[[str], Term | None] = lambda name: None
) -> tuple[int | None, list[Term]]:
    """Return a value, or None if it has a null, and its terms. Raises `UnknownTerm`."""
    parts = [part.strip() for part in re.split(r"([+|])", text.strip().removeprefix("+"))]
    terms = [_term(part, named) for part in parts[::2]]
    total = 0
    for sign, term in zip(["+", *parts[1::2]], terms, strict=True):
        if term.number is None:
            return None, terms
        total = total + term.number if sign == "+" else total | term.number
    return total, terms


def _term(text: str, named: Callable[[str], Term | None]) -> Term:
    if text in NULLS:
        return Term(None)
    if re.fullmatch(r"-?[0-9]{1,10}|0X[0-9A-F]{1,8}", text):
        return Term(int(text, 16 if "X" in text else 10))
    if term := named(text) or _pin(text):
        return term
    raise UnknownTerm(text)


def _pin(text: str) -> Term | None:
    """Read a pin's name, such as PA06, GP6 or P_6."""
    if (pin := re.fullmatch(r"P([A-D])_?([0-9]{1,2})", text)) and int(pin[2]) < 32:
        return Term(32 * "ABCD".index(pin[1]) + int(pin[2]), True, "samd")
    if pin := re.fullmatch(r"GP(?:IO)?_?([0-9]{1,2})", text):
        return Term(int(pin[1]), True, "rp2")
    if pin := re.fullmatch(r"P(?:_?|0_)([0-9]{1,4})", text):
        return Term(int(pin[1]), True)
    return None
