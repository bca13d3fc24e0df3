"""Finds the best move on a 4x4 board: expectimax over a learned table (docs/hints.md).

It sees the tiles and nothing else. The search is bounded by a count of work and not by the
clock, so it chooses the same move on any machine.

Here a board is four 16-bit lines, each of four 4-bit exponents. The table rates a board the
same however it is turned, so a board is left facing whichever way it last slid.
"""

from array import array

import micropython
from micropython import const, heap_lock, heap_unlock

from hint.weights import WEIGHTS

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from board2048 import Board

# Work is counted in empty cells tried. The budget is set so that a hint takes under 100 ms.
_BUDGET = const(450)
_BOARD_WORK = const(4)  # For a board itself, besides its empty cells.
_DEEPEST = const(6)
_MARGIN = const(400)  # A move this far behind the best, in 16ths, is not searched deeper.

# One depth's workspace, in 16-bit words.
_RAW = const(0)  # The lines, facing the direction being tried.
_CROSS = const(4)  # The lines at right angles to those, after sliding.
_SLID = const(8)
_RATINGS = const(12)  # Of each cross line, and then of each slid line.
_EMPTIES = const(20)  # How many cells are empty, and then which.
_REPLIES = const(37)  # For a 2 and then a 4 on each: the best reply's rating, and its lines.
_REPLY = const(5)
_WORDS = const(197)
_FINDER_BYTES = const(4096)


@micropython.viper
def _make_finder(out):
    """Fill the table that finds a line's two weights: one from each end, for three cells each.

    It has 256 entries for a line's low byte and 256 for its high byte, first for outer lines and
    then for inner ones. Add a line's two entries, and each half of the sum is a place in WEIGHTS.
    """
    finder = ptr32(out)
    for pair in range(512):
        inner = pair >> 8
        side = 13 - inner  # Tiles from this exponent up are rated as the one below it.
        base = 13 * 13 * 13 * inner
        low = pair & 15 if pair & 15 < side else side - 1
        high = pair >> 4 & 15 if pair >> 4 & 15 < side else side - 1
        at = inner << 9 | pair & 255
        finder[at] = base + (low * side + high) * side | high << 16
        finder[at + 256] = low | base + (high * side + low) * side << 16


@micropython.viper
def _reply(rest: int, work, boards, finder_bytes, weight_bytes) -> int:
    """Find the best-rated reply to each spawn on the board at `boards[rest]`.

    Returns the sum of their ratings, weighted 4 to 1; a spawn with no reply is rated 0. Plainly
    written, and tests/firmware/test_hint.py has it so, this is:

        for each empty cell, and for a 2 and a 4 on it:
            total += weight * max(rating(slide(board with the spawn, way)) for way in 4 ways)

    That would slide four lines and rate eight for every spawn and way. But a spawn changes only
    one line of a slide, and only those cross lines in which that line's tiles end up differing.
    So the loops are turned inside out. For each way, the same few steps run as a series of jobs:

    - Jobs -4 to -1 slide the four lines with no spawn, and note each line, cross line and
      rating in the workspace. Together they give `unspawned`, the rating of that board.
    - Job 2n + 0 puts a 2 on the nth empty cell, and job 2n + 1 a 4. It slides that one line,
      and corrects `unspawned` for the lines that then differ. It changes no note.

    The steps are not functions because a call costs more than any of them. For the same reason
    `rest` is reused for whatever is busiest: viper keeps only the first locals in registers.
    """
    words = ptr16(work)
    board = ptr16(boards)
    finder = ptr32(finder_bytes)
    weights = ptr8(weight_bytes)
    start = rest
    total = 0
    for direction in range(4):
        for rest in range(_EMPTIES):
            words[rest] = 0
        # Turn the board so that this way slides each line towards its low bits.
        empties = 0
        for cell in range(16):
            place = (cell >> 2 | cell << 2 & 12 if direction & 2 else cell) ^ (direction & 1) * 3
            if rest := board[start + (cell >> 2)] >> (cell << 2 & 12) & 15:
                words[place >> 2] |= rest << (place << 2 & 12)
            else:
                empties += 1
                words[_EMPTIES + empties] = place
        words[_EMPTIES] = empties
        moving = 0  # A bit for each line that moves with no spawn.
        unspawned = 1  # The rating without a spawn. The 1 keeps any reply above having none.
        for job in range(-4, empties << 1):
            line = job + 4
            tiles = 0
            if job >= 0:
                rest = words[_EMPTIES + 1 + (job >> 1)]
                line = rest >> 2
                tiles = (job & 1) + 1 << (rest << 2 & 12)
            tiles |= words[line]
            # Slide the line.
            rest = tiles
            slid = 0
            shift = -4
            mergeable = 0
            while rest:
                if tile := rest & 15:
                    if tile - mergeable:
                        shift += 4
                        slid |= tile << shift
                        mergeable = tile if tile - 15 else 0  # A larger one would not fit.
                    else:
                        slid += 1 << shift
                        mergeable = 0
                rest >>= 4
            # Rate it from both ends. Lines 1 and 2 use the inner tables.
            table = (line + 1 & 2) << 8
            rest = finder[table + (slid & 255)] + finder[table + 256 + (slid >> 8)]
            own = weights[rest & 0xFFFF] + weights[rest >> 16]
            rating = unspawned + own - words[_RATINGS + 4 + line]
            changes = slid ^ words[_SLID + line]
            force = 0
            if job < 0:
                words[_SLID + line] = slid
                words[_RATINGS + 4 + line] = own
                moving |= (slid ^ tiles) and 1 << line
                force = 0xFFFF if job == -1 else 0  # The last one rates every cross line.
            # Redo the cross line through each place at which the line has changed.
            place = 0
            while changes | force:
                if (changes | force) & 15:
                    rest = words[_CROSS + place] ^ (changes & 15) << (line << 2)
                    if job < 0:
                        words[_CROSS + place] = rest
                    if job >= -1:
                        table = (place + 1 & 2) << 8
                        rest = finder[table + (rest & 255)] + finder[table + 256 + (rest >> 8)]
                        own = weights[rest & 0xFFFF] + weights[rest >> 16]
                        rating += own - words[_RATINGS + place]
                    if force:
                        words[_RATINGS + place] = own
                changes >>= 4
                force >>= 4
                place += 1
            if job < 0:
                unspawned = rating
                continue
            # Keep this reply if it is a legal move, and the best so far for its spawn.
            rest = _REPLIES + job * _REPLY
            if not direction:
                words[rest] = 0
            if rating > words[rest] and (slid ^ tiles | moving & (15 ^ 1 << line)):
                total += rating - words[rest] << (2 - 2 * (job & 1))
                words[rest] = rating
                words[rest + 1] = words[_SLID]
                words[rest + 2] = words[_SLID + 1]
                words[rest + 3] = words[_SLID + 2]
                words[rest + 4] = words[_SLID + 3]
                words[rest + 1 + line] = slid
    return total


class HintSearch:
    """Searches in short slices, and calls `poll` between them."""

    def __init__(self, poll: "Callable[[], None]") -> None:
        self._poll = poll
        self._finder = bytearray(_FINDER_BYTES)
        _make_finder(self._finder)
        self._workspaces = [array("H", bytearray(2 * _WORDS)) for _ in range(_DEEPEST)]

    def best_move(self, board: "Board") -> int | None:
        """Return the best direction, or None if there is no move. The board is not changed."""
        trial = board.copy()
        moves = []
        for direction in range(4):
            trial.cells[:] = board.cells
            if trial.move(direction):
                lines = array("H", (0, 0, 0, 0))
                for cell in range(16):
                    lines[cell >> 2] |= min(trial.cells[cell], 15) << (cell & 3) * 4
                moves.append((0, direction, lines))
        self._work = _BUDGET
        for depth in range(_DEEPEST):
            if len(moves) < 2:
                break
            rated = []
            for _, direction, lines in moves:  # Best first, in case the work runs out.
                heap_lock()  # Calls are quicker so, as `app.pacing.locked` explains.
                try:
                    outlook = self._outlook(lines, 0, depth)
                finally:
                    heap_unlock()
                if self._work >= 0:
                    rated.append((outlook, direction, lines))
            if len(rated) < 2:
                break
            rated.sort(reverse=True)
            moves = [move for move in rated[:3] if move[0] > rated[0][0] - _MARGIN]
        return moves[0][1] if moves else None

    def _outlook(self, boards: "array[int]", start: int, depth: int) -> int:
        """Return the mean rating, in 16ths, after `depth` + 1 spawns, each with its best reply."""
        if self._work < 0:
            return 0
        work = self._workspaces[depth]
        total: int = _reply(start, work, boards, self._finder, WEIGHTS) << 4
        empties = work[_EMPTIES]
        before = self._work
        self._work -= _BOARD_WORK + empties
        if before >> 4 != self._work >> 4:
            self._poll()
        if depth:
            total = 0
            for spawn in range(2 * empties):
                reply = _REPLIES + spawn * _REPLY
                if work[reply]:
                    total += self._outlook(work, reply + 1, depth - 1) * (1 if spawn & 1 else 4)
        return total // (5 * empties)
