"""Turns the records of format 1 into today's. Each function raises ValueError for nonsense."""

from struct import calcsize, unpack_from

from micropython import const

from game.modes import MODES, Stats
from game.play import Game
from saves.entries import check_game, check_stats, encode

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from game.modes import Mode

_CHOICES = const((4, 2, 2, 2, 3, 2))  # How many each of its settings had.
_SETTINGS_BYTES = const(8)
_STATS_BYTES = const(13)


def profile(data: bytes) -> bytes:
    """Convert a profile: the settings, and each mode's statistics."""
    if len(data) != _SETTINGS_BYTES + len(MODES) * _STATS_BYTES:
        raise ValueError
    for value, choices in zip(data, _CHOICES):
        if value >= choices:
            raise ValueError
    converted = bytes((len(_CHOICES),)) + data[: len(_CHOICES)]
    for mode in MODES:
        start = _SETTINGS_BYTES + mode.number * _STATS_BYTES
        best, tile, games, wins = unpack_from("<QBHH", data, start)
        entry = encode(mode, check_stats(mode, Stats(tile, games, wins, best)), None)
        converted += bytes((len(entry),)) + entry
    return converted


def game(mode: "Mode", data: bytes, old: Stats) -> bytes:
    """Convert a game to its mode's entry. Format 1 kept no note of aids, so it counts as aided."""
    layout = "<BBIIIIBHH" if mode.size < 5 else "<BBIIQQBHH"
    if len(data) != calcsize(layout) + mode.size**2:
        raise ValueError
    _, phase, rng_state, moves, score, best, tile, games, wins = unpack_from(layout, data)
    check_stats(mode, Stats(tile, games, wins, best))
    if score > best:
        raise ValueError
    # `old` is from the profile. Statistics only rose, so of two figures the larger is the later.
    stats = Stats(
        max(tile, old.best_tile), max(games, old.games), max(wins, old.wins), max(best, old.best)
    )
    saved = Game(mode, stats, 1)
    saved.phase, saved.rng_state, saved.moves, saved.board.score = phase, rng_state, moves, score
    saved.aided, saved.beat_best = True, 0 < score == stats.best
    saved.board.cells[:] = data[calcsize(layout) :]
    check_game(saved)
    return encode(mode, stats, saved)
