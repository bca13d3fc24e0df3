"""Starts the game, or the program that was chosen in it. Ctrl-C stops either."""

ending = None
try:
    from launcher2048.resume import resume
except ImportError:  # This build has no programs.
    pass
else:
    ending = resume()

from app import start

start.run(ending)
