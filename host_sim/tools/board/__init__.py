"""Finding a board, talking to it, and the programs that are sent to it."""
