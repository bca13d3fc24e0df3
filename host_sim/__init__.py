"""The laptop side of arcade2048: a simulator, and tools that install the game on a board."""

import sys

if sys.implementation.name != "micropython":  # Which imports only `models`, and has no finders.
    from host_sim.moved import MovedModules

    sys.meta_path.append(MovedModules())
