"""Sent to the board to start the game as main.py does, short of playing, which would save."""

import builtins

import hardware
from app.start import load


def start() -> str | None:
    """Return what the game says if it rejects the wiring. Any other failure is raised."""
    said: list[object] = []
    plain, builtins.print = print, lambda *words: said.extend(words)  # type: ignore[assignment]
    try:
        handheld = hardware.build()
    finally:
        builtins.print = plain
    if not handheld:
        return " ".join(map(str, said))
    try:
        load(handheld)
    finally:
        handheld.buzzer.close()
    return None
