"""`arcade2048 flash`: back up, write, verify, and recover from a cut."""
