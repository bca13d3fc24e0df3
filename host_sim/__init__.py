"""The laptop side of arcade2048: a simulator, and tools that install the game on a board."""

import sys

if sys.implementation.name != "micropython":  # MicroPython has no import hooks.
    from host_sim.retired.moved import MovedModules

    sys.meta_path.append(MovedModules())
