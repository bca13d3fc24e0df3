"""The commands that get the game onto a board, grouped by job."""
