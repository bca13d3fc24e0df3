"""Finds the best move: expectimax, with boards rated by learned tables (docs/hints.md).

It sees the tiles and nothing else. The search is bounded by a count of boards and not by the
clock, so it chooses the same move on any machine.

A board here is its cells' exponents, as in `Board.cells`, with one more cell that stays empty.
"""

import micropython
from micropython import const, heap_lock, heap_unlock

from hint.weights import TABLES

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from board2048 import Board

# For each size, the boards that a handheld can slide and rate within 100 ms.
BUDGETS = {3: 480, 4: 344, 5: 268, 6: 220}
_DEEPEST = const(8)
_BOARDS_BETWEEN_POLLS = const(20)
_SCALE = const(16)  # Ratings are multiplied by this, so that their means lose little in rounding.
_SMALLEST_TO_DOWNGRADE = const(3)  # An 8's exponent.


@micropython.viper
def _slide(before: ptr8, after: ptr8, lanes: ptr8, size: int) -> bool:
    """Slide `before` into `after`, and return whether a tile moved.

    `lanes` has the cells of each line in turn, from the wall outwards.
    """
    moved = False
    start = 0
    while start < size * size:
        filled = start
        mergeable = 0  # The last tile placed, unless a merge made it.
        for place in range(start, start + size):
            cell = lanes[place]
            tile = before[cell]
            after[cell] = 0
            if not tile:
                continue
            if tile == mergeable:
                after[lanes[filled - 1]] = tile + 1
                mergeable = 0
                moved = True
            else:
                after[lanes[filled]] = tile
                mergeable = tile
                if filled != place:
                    moved = True
                filled += 1
        start += size
    return moved


@micropython.viper
def _rate(
    look_up: ptr8,
    cells: ptr8,
    board: ptr8,
    highest: ptr8,
    area: int,
    count: int,
    weights: ptr8,
    side: int,
) -> int:
    """Return the sum of a board's `count` weights. `cells` is room to work in.

    Viper keeps the first two variables in registers, so `look_up` steps along as a pointer.
    """
    for cell in range(area):
        cells[cell] = board[cell] if board[cell] < highest[cell] else highest[cell]
    total = 0
    while count:
        plane = look_up[0] + cells[look_up[1]]
        total += weights[(plane * side + cells[look_up[2]]) * side + cells[look_up[3]]]
        look_up = ptr8(uint(look_up) + 4)
        count -= 1
    return total


def _downgrade(cells: bytearray, highest: int) -> None:
    """Halve the tiles above each missing value, from the top, until none is above `highest`.

    The same moves and merges remain, and the board now looks like one that the tables know.
    """
    for missing in range(max(cells), _SMALLEST_TO_DOWNGRADE - 1, -1):
        if max(cells) <= highest:
            return
        if bytes((missing,)) not in cells:
            cells[:] = bytes([tile - 1 if tile > missing else tile for tile in cells])


class HintSearch:
    """Calls `poll` every few milliseconds while it searches."""

    def __init__(self, poll: "Callable[[], None]") -> None:
        self._poll = poll
        self._size = 0

    def best_move(self, board: "Board", budget: int = 0) -> int | None:
        """Return the best direction, or None if there is no move. The board is not changed."""
        ratings = self.rate_moves(board, budget)
        return ratings[0][1] if ratings else None

    def rate_moves(self, board: "Board", budget: int = 0) -> list[tuple[int, int]]:
        """Return a rating and a direction for each move that is possible, the best first.

        It looks one more move ahead, again and again, until it has tried `budget` boards.
        """
        self._prepare(board)
        self._left = budget or BUDGETS[board.size]
        cells = board.cells + b"\0"
        _downgrade(cells, self._side - 1)
        boards = [bytearray(len(cells)) for _ in range(4)]
        ratings = [(self._slide_and_rate(cells, way, boards[way]), way) for way in range(4)]
        moves = sorted([move for move in ratings if move[0]], reverse=True)
        for depth in range(_DEEPEST if len(moves) > 1 else 0):
            deeper = []
            for _, direction in moves:
                heap_lock()  # Calls are quicker so, as `app.pacing.draw_locked` explains.
                try:
                    rating = self._expected_rating(boards[direction], depth)
                finally:
                    heap_unlock()
                if self._left >= 0:
                    deeper.append((rating, direction))
            if len(deeper) < 2:
                break
            deeper.sort(reverse=True)
            # Moves that the budget did not reach were behind these, and stay behind them.
            behind = [(min(old, deeper[-1][0]), way) for old, way in moves[len(deeper) :]]
            moves = deeper + behind
        return moves

    def _prepare(self, board: "Board") -> None:
        if board.size != self._size:
            self._size = size = board.size
            self._side, highest, self._bias, look_ups, weights = TABLES[size]
            self._lanes = [b"".join(board.lanes(direction)) for direction in range(4)]
            area, count = size * size + 1, len(look_ups) // 4
            self._tables = (look_ups, bytearray(area), highest, area, count, weights, self._side)
            self._trial = bytearray(area)
            self._replies = [bytearray(size * size + 1) for _ in range(_DEEPEST)]

    def _slide_and_rate(self, cells: bytearray, direction: int, after: bytearray) -> int:
        """Make a move into `after` and return its rating, or 0 if it is not possible."""
        if not _slide(cells, after, self._lanes[direction], self._size):
            return 0
        look_ups, cells, highest, area, count, weights, side = self._tables
        rating = _rate(look_ups, cells, after, highest, area, count, weights, side) + self._bias
        return _SCALE * rating if rating > 0 else 1  # Any board is better than a lost game.

    def _expected_rating(self, cells: bytearray, depth: int) -> int:
        """Return the mean, over each tile that may come, of the best reply's rating."""
        total = empties = 0
        for cell in range(len(cells) - 1):
            if not cells[cell] and self._left >= 0:
                empties += 1
                cells[cell] = 1  # A 2 is four times as likely as a 4.
                total += 4 * self._best_reply(cells, depth)
                cells[cell] = 2
                total += self._best_reply(cells, depth)
                cells[cell] = 0
        return total // (5 * empties) if empties else 0

    def _best_reply(self, cells: bytearray, depth: int) -> int:
        """Return the best move's rating, or 0 if the game is over.

        With `depth` left, that move alone is followed further.
        """
        self._left -= 4
        if self._left % _BOARDS_BETWEEN_POLLS < 4:
            self._poll()
        best = best_direction = 0
        for direction in range(4):
            rating = self._slide_and_rate(cells, direction, self._trial)
            if rating > best:
                best, best_direction = rating, direction
        if not (depth and best):
            return best
        reply = self._replies[depth]
        _slide(cells, reply, self._lanes[best_direction], self._size)
        return self._expected_rating(reply, depth - 1)
