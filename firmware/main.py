"""Starts the game on whichever handheld this is. Ctrl-C stops it, with everything switched off."""

import sys

import app
import hardware

if handheld := hardware.build():
    try:
        app.load(handheld).play()
    except Exception as error:  # noqa: BLE001  (Ctrl-C is not an Exception.)
        handheld.buzzer.hush()
        sys.print_exception(error)
        app.unload()  # If memory ran out, the error screen needs some.
        from app.error import apologise

        apologise(handheld, error)
        sys.exit()  # MicroPython answers this with a soft reset, so the game starts afresh.
    finally:
        handheld.buzzer.close()
