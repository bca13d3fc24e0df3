"""A play-through with its dice and undo, and what surrounds it. Nothing here knows hardware."""
