"""Sent to the board to start the game as main.py does, short of playing, which would save."""

import builtins
import sys


def start(modules: list[str]) -> str | None:
    """Return what the game says if it rejects the wiring. Any other failure is raised."""
    __import__("_pack")
    for name in list(sys.modules):  # As in `_pack.start`, the owner's modules give way to ours.
        if name.split(".")[0] in modules:
            del sys.modules[name]
    sys.path.insert(0, "/arcade2048")
    import app
    import hardware

    buffers = app.reserve()
    said: list[object] = []
    plain, builtins.print = print, lambda *words: said.extend(words)  # type: ignore[assignment]
    try:
        handheld = hardware.build()
    finally:
        builtins.print = plain
    if not handheld:
        return " ".join(map(str, said))
    try:
        app.load(handheld, buffers).load_the_rest()
    finally:
        handheld.buzzer.close()
    return None
