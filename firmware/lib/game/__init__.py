"""A play-through with its undo, and modes, statistics and settings. Nothing here knows hardware."""
