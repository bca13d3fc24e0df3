"""Reads and writes a switched-off handheld's saves, with the firmware's own code."""

import sys

from host_sim.models.handheld import Handheld

_DICE = 123456789


def preset(handheld, values, score=0, moves=7, won=False, classic=False, best=0, **settings):
    """Save a game with these tile values, and any settings."""
    progress = handheld.load_progress(_DICE)
    with handheld.seam:
        size = int(len(values) ** 0.5)
        progress.switch(sys.modules["game.modes"].mode_of(size, int(classic)))
        game = progress.game
        game.board.cells[:] = sys.modules["board2048"].Board(values, size).cells
        game.board.score, game.moves, game.phase = score, moves, 3 if won else 1
        stats = game.stats
        stats.best, stats.best_tile, stats.games, stats.wins = (
            max(score, best),
            max(game.board.cells),
            1,
            +won,
        )
        for name, value in settings.items():
            setting = getattr(progress.settings, name)
            setting.value = setting.choices.index(value) if isinstance(value, str) else value
        progress.save_profile()
        progress.save_game()
        progress.store.flush()
    return handheld


def read(flash, files, chip):
    """Return what a handheld with a copy of this flash, or these files, would load."""
    copy = Handheld({}, chip)
    if flash:
        copy.flash.data = bytearray(flash.data)
    copy.files.contents.update(files.contents)
    return copy.load_progress(_DICE)
