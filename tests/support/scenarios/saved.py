"""Reads and writes a switched-off handheld's saves, with the firmware's own code."""

from host_sim.models.handheld import Handheld

_DICE = 123456789
SETTINGS = ("volume", "rumble", "undo", "hints", "animation", "theme")


def preset(handheld, values, score=0, moves=7, won=False, classic=False, **settings):
    """Save a game with these tile values, and any settings."""
    progress = handheld.load_progress(_DICE)
    with handheld.seam:
        size = int(len(values) ** 0.5)
        progress.new_game(2 * (size - 3) + classic)
        game = progress.game
        game.board.cells[:] = __import__("board2048").Board(values, size).cells
        game.board.score, game.moves, game.stage = score, moves, 3 if won else 1
        game.stats[:] = [score, max(game.board.cells), 1, int(won)]
        for name, value in settings.items():
            progress.settings[SETTINGS.index(name)] = value
        progress.save_profile()
        progress.save_game()
        progress.store.flush()
    return handheld


def read(flash, files, port):
    """Return what a handheld with a copy of this flash, or these files, would load."""
    copy = Handheld({}, port)
    if flash:
        copy.flash.data = bytearray(flash.data)
    copy.files.contents.update(files.contents)
    return copy.load_progress(_DICE)
