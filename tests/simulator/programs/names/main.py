"""A neighbour is found before the modules of the game and of CPython, and before `random`."""

import code
import random
import sys

import parts.ball
from parts import bat

import game

print(game.NAME, code.NAME, random.NAME, parts.ball.NAME, bat.NAME)
print(sys.modules["game"] is game, game.__name__, bat.__name__, sys.implementation.name)
for name in ("dataclasses", "parts.net", "code.py"):
    try:
        __import__(name)
    except ImportError:
        print("no", name)
