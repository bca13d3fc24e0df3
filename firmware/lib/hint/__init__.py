"""The search for the best move, and the table that it rates boards by."""
