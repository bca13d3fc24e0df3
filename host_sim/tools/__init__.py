"""The commands that build the game and work on a real board, and the link to that board."""
