"""One mode's statistics and game as bytes, and back again. docs/saves.md has the layout."""

from struct import pack, unpack_from

from game.modes import Stats
from game.play import PLAYING_ON, Game

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from game.modes import Mode

# For each size, enough bytes for its highest score. With three, a 4x4 record is 48 bytes.
_SCORE_BYTES = const((0, 0, 0, 3, 3, 4, 6))
_COUNTS = const("<BHH")  # Best tile, games, wins.
_COUNTS_BYTES = const(5)
_STATE = const("<BII")  # Phase and flags, the random generator, moves.
_STATE_BYTES = const(9)
_AIDED = const(4)
_BEAT_BEST = const(8)


def _number(data: bytes, start: int, size: int) -> int:
    return int.from_bytes(data[start : start + size], "little")


def encode(mode: "Mode", stats: Stats, game: Game | None) -> bytes:
    """Return the statistics, then the game if there is one, then any game that it replaced."""
    score_bytes = _SCORE_BYTES[mode.size]
    pieces = [
        pack(_COUNTS, stats.best_tile, min(stats.games, 0xFFFF), min(stats.wins, 0xFFFF)),
        stats.best.to_bytes(score_bytes, "little"),
        stats.unaided.to_bytes(score_bytes, "little"),
    ]
    while game:
        flags = game.phase | (_AIDED if game.aided else 0) | (_BEAT_BEST if game.beat_best else 0)
        pieces.append(pack(_STATE, flags, game.rng_state, game.moves & 0xFFFFFFFF))
        pieces.append(game.board.score.to_bytes(score_bytes, "little"))
        pieces.append(bytes(game.board.cells))
        game = game.replaced
    return b"".join(pieces)


def decode_stats(mode: "Mode", data: bytes) -> Stats:
    """Return an entry's statistics. Raises ValueError if they make no sense."""
    score_bytes = _SCORE_BYTES[mode.size]
    if len(data) < _COUNTS_BYTES:
        raise ValueError
    tile, games, wins = unpack_from(_COUNTS, data)
    best = _number(data, _COUNTS_BYTES, score_bytes)
    unaided = _number(data, _COUNTS_BYTES + score_bytes, score_bytes)
    return check_stats(mode, Stats(tile, games, wins, best, unaided))


def decode_game(mode: "Mode", data: bytes, stats: Stats) -> Game | None:
    """Return an entry's game, if it has one. Raises ValueError if that makes no sense."""
    score_bytes = _SCORE_BYTES[mode.size]
    first = _COUNTS_BYTES + 2 * score_bytes
    length = _STATE_BYTES + score_bytes + mode.size**2
    if len(data) not in (first, first + length, first + 2 * length):
        raise ValueError
    game = None
    for start in range(len(data) - length, first - 1, -length):  # The replaced one first.
        replaced, game = game, Game(mode, stats, 1)
        flags, game.rng_state, game.moves = unpack_from(_STATE, data, start)
        game.phase, game.replaced = flags & ~(_AIDED | _BEAT_BEST), replaced
        game.aided, game.beat_best = bool(flags & _AIDED), bool(flags & _BEAT_BEST)
        game.board.score = _number(data, start + _STATE_BYTES, score_bytes)
        game.board.cells[:] = data[start + _STATE_BYTES + score_bytes : start + length]
        check_game(game)
    return game


def restore_undo_from(game: Game, data: bytes) -> bool:
    """Let a game undo to the position in an entry of its mode, if that is one move back."""
    size, score_bytes = game.mode.size, _SCORE_BYTES[game.mode.size]
    start = _COUNTS_BYTES + 2 * score_bytes
    cells_at = start + _STATE_BYTES + score_bytes
    cells = data[cells_at : cells_at + size**2]
    if len(cells) < size**2:
        return False
    _, rng_state, moves = unpack_from(_STATE, data, start)
    score = _number(data, start + _STATE_BYTES, score_bytes)
    return moves == game.moves - 1 and game.restore_undo_step(cells, score, rng_state)


def _could_score(mode: "Mode", score: int) -> bool:
    """Return whether a score is possible on this size of board.

    The tiles on n cells add up to less than 2**(n + 2). Each has scored its value at most once
    for each doubling, and there have been at most n of those.
    """
    cells = mode.size**2
    return score < max(cells, 32) << (cells + 2)


def check_stats(mode: "Mode", stats: Stats) -> Stats:
    """Return the statistics, or raise ValueError if no play in this mode could give them."""
    possible = stats.best_tile <= mode.size**2 + 1 and _could_score(mode, stats.best)
    if not (possible and stats.wins <= stats.games and stats.unaided <= stats.best):
        raise ValueError
    return stats


def check_game(game: Game) -> None:
    """Raise ValueError if no play could lead to this game."""
    board = game.board
    if not (
        game.phase <= PLAYING_ON
        and 0 < game.rng_state <= 0x3FFFFFFF
        and _could_score(game.mode, board.score)
        and 0 < sum(board.values()) < 4 << len(board.cells)  # No board can hold more.
    ):
        raise ValueError
