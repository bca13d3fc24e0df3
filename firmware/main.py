"""Starts the game, or else the program that the player has just chosen in it.

A program gets a fresh interpreter, so there is a soft reset before it and another after it. This
file runs again after each, and the handover tells it why.
"""

from launcher2048 import handover

previous = handover.take()  # It is None after power-on, or a press of reset.
if previous and previous.kind == handover.RUN:
    from launcher2048 import runner

    runner.run_chosen(previous)
else:
    from app import start

    start.run(previous)
