"""Starts the game, or the program that was chosen in it."""

try:
    from launcher2048.resume import resume
except ImportError:  # This build has no programs.
    ending = None
else:
    ending = resume()

from app import start

start.run(ending)
