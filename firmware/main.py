"""Starts the game on whichever handheld this is. Ctrl-C stops it, with everything switched off."""

import app

app.run()
