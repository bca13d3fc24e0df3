"""Reads and writes a switched-off handheld's saves, with the firmware's own code."""

from host_sim.models.handheld import Handheld

SETTINGS = ("volume", "rumble", "undo", "hints", "animation", "theme")


def open_progress(handheld, seam):
    if handheld.port == "rp2":
        store = __import__("savefile").SaveFile()
    else:
        store = __import__("saves").Journal(__import__("nvm").Flash())
    return __import__("progress").Progress(store, lambda: 123456789, 2, lambda: None)


def preset(handheld, values, score=0, moves=7, won=False, classic=False, **settings):
    """Save a game with these tile values, and any settings."""
    with handheld.power_on() as seam:
        progress = open_progress(handheld, seam)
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
    with copy.power_on() as seam:
        return open_progress(copy, seam)
