"""The game as the player meets it: the loop, the menu, the endings, the demo, and their timing."""

# The game's own packages, which no program imports. The build lays them out in this order, in which
# they compress best.
PACKAGES = ("game", "store2048", "saves", "launcher2048", "app", "languages", "view", "hint")
