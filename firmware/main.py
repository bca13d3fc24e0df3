"""Starts the game, or the program that was chosen in it."""

from launcher2048.resume import resume

ending = resume()

from app import start

start.run(ending)
