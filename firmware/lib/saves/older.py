"""Turns the records of older formats into today's. Each function raises ValueError for nonsense."""

from struct import calcsize, unpack_from

from game.modes import Stats, mode_numbered
from game.play import Game
from saves.entries import check_game, check_stats, encode
from store2048.profile import split

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from game.modes import Mode
    from store2048.profile import Profile

# Formats 1 and 2 knew eight modes, and each setting and choice by its index here.
_MODES = const(8)
_SETTINGS = const(
    "volume off low medium high,rumble off on,undo off on,hints off on,animation normal fast off,"
    "theme night warm heat"
)
_SETTINGS_BYTES = const(8)
_STATS_BYTES = const(13)


def profile(version: int, data: memoryview) -> "Profile":
    """Return the settings in a profile, and each mode's entry."""
    values, *entries = _format_1_pieces(bytes(data)) if version == 1 else split(data)
    if len(entries) != _MODES:
        raise ValueError
    settings = {}
    for words, value in zip(_SETTINGS.split(","), values):
        name, *choices = words.split()
        if value < len(choices):
            settings[name.encode()] = choices[value].encode()
        elif version == 1:
            raise ValueError
    return settings, {number: entry for number, entry in enumerate(entries) if entry}


def _format_1_pieces(data: bytes) -> list[bytes]:
    if len(data) != _SETTINGS_BYTES + _MODES * _STATS_BYTES:
        raise ValueError
    pieces = [data[:_SETTINGS_BYTES]]
    for number in range(_MODES):
        best, tile, games, wins = unpack_from(
            "<QBHH", data, _SETTINGS_BYTES + number * _STATS_BYTES
        )
        mode = mode_numbered(number)
        pieces.append(encode(mode, check_stats(mode, Stats(tile, games, wins, best)), None))
    return pieces


def game(mode: "Mode", data: bytes, old: Stats) -> bytes:
    """Convert a game of format 1 to an entry. That format did not record aids, so it is aided."""
    layout = "<BBIIIIBHH" if mode.size < 5 else "<BBIIQQBHH"
    if mode.number >= _MODES or len(data) != calcsize(layout) + mode.size**2:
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
