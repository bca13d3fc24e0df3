"""Sent to the board to start the game as main.py does, short of playing, which would save."""

import hardware
from app.start import load


def start() -> str | None:
    """Return what is wrong with the wiring, if anything is. Any other failure is raised."""
    try:
        handheld = hardware.open_drivers()
    except ValueError as error:
        return f"{error}{hardware.pinmap.REMEDY}"
    try:
        load(handheld)
    finally:
        hardware.close()
    return None
