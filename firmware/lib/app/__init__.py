"""The game as the player meets it: the loop, the menu, the endings, the demo, and their timing."""
