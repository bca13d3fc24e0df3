"""The laptop side of arcade2048: a simulator, and tools that install the game on a board."""
