"""Starts the game on whichever handheld this is. Ctrl-C stops it, with everything switched off."""

from app import start

start.run()
