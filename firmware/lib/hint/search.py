"""Finds the best move: expectimax, with boards rated by learned tables (docs/hints.md).

It sees the tiles and nothing else. The search is bounded by a count of boards and not by the
clock, so it chooses the same move on any machine.

A board here is its cells' exponents, as in `Board.cells`, with one more cell that stays empty.
"""

from io import BytesIO

import micropython
from deflate import DeflateIO
from micropython import heap_lock, heap_unlock

from hint.weights import MOST_WEIGHTS, TABLES

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from board2048 import Board

# For each size, the boards that a handheld can slide and rate within 100 ms.
BUDGETS = {3: 480, 4: 344, 5: 268, 6: 220}
_DEEPEST = const(8)
_BOARDS_BETWEEN_POLLS = const(20)
_WEIGHTS_BETWEEN_POLLS = const(1024)  # These take about 5 ms to inflate.
_INFLATER_BYTES = const(1400)  # A `DeflateIO` takes 1,296 in one piece, at its first read.
_SCALE = const(16)  # Ratings are multiplied by this, so that their means lose little in rounding.
_SURVIVAL = const(_SCALE)  # What each move that is lived through adds to a rating.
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
        for index in range(start, start + size):
            cell = lanes[index]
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
                if filled != index:
                    moved = True
                filled += 1
        start += size
    return moved


@micropython.viper
def _rate(
    look_up: ptr8,
    cells: ptr8,
    board: ptr8,
    rated_as: ptr8,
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
        tile = rated_as[board[cell]]
        cells[cell] = tile if tile < highest[cell] else highest[cell]
    total = 0
    while count:
        plane = look_up[0] + cells[look_up[1]]
        total += weights[(plane * side + cells[look_up[2]]) * side + cells[look_up[3]]]
        look_up = ptr8(uint(look_up) + 4)
        count -= 1
    return total


def _downgraded(cells: bytearray, highest: int) -> bytes:
    """Return the exponent to rate each exponent as, so that the tables know the board.

    The tiles above each missing value are halved, from the top, until none is above `highest`.
    """
    top = max(cells)
    rated_as = bytes(range(top + _DEEPEST + 2))  # Each move of the search may make a higher tile.
    for missing in range(top, _SMALLEST_TO_DOWNGRADE - 1, -1):
        if rated_as[top] > highest and bytes((missing,)) not in cells:
            rated_as = bytes([tile - 1 if tile > missing else tile for tile in rated_as])
    return rated_as


class HintSearch:
    """Calls `poll` every few milliseconds while it searches."""

    def __init__(self, poll: "Callable[[], None]") -> None:
        self._poll = poll
        self._weights = memoryview(bytearray(MOST_WEIGHTS))  # For the size of board in play.
        self._room_to_inflate: object = bytearray(_INFLATER_BYTES)
        self._left = 0  # How many more boards the search may try.
        self._rated_as = b""  # As `_downgraded` gives it, for the board that is being searched.
        # `_prepare` makes the rest anew for each size of board.
        self._size = 0
        self._lanes: list[bytes] = []
        self._tables: tuple[bytes, bytearray, bytes, int, int, memoryview, int, int]
        self._trial = bytearray()
        self._replies: list[bytearray] = []  # A board for each depth.

    def best_move(self, board: "Board", budget: int = 0) -> int | None:
        """Return the best direction, or None if there is no move. The board is not changed."""
        ratings = self.rate_moves(board, budget)
        return ratings[0][1] if ratings else None

    def rate_moves(self, board: "Board", budget: int = 0) -> list[tuple[int, int]]:
        """Return a rating and a direction for each move that is possible, the best first.

        It looks one more move ahead, again and again, until it has tried `budget` boards.
        """
        self._prepare(board)
        cells = board.cells + b"\0"
        boards = [bytearray(len(cells)) for _ in range(4)]
        moves, losses = [], []
        for way in range(4):
            if _slide(cells, boards[way], self._lanes[way], self._size):
                if self._is_certain_loss(boards[way]):
                    losses.append((0, way))
                else:
                    moves.append((self._rating(boards[way]), way))
        moves.sort(reverse=True)
        self._left = budget or BUDGETS[board.size]
        for depth in range(_DEEPEST if len(moves) > 1 else 0):
            deeper = []
            for index, (_, direction) in enumerate(moves):
                try:
                    rating = self._rate_locked(boards[direction], depth)
                except RuntimeError:  # An RP2040's stack is full at about the fifth move ahead.
                    return moves + losses
                if self._left >= 0:
                    deeper.append((rating, -index, direction))  # A tie keeps the order so far.
            if len(deeper) < 2:
                break
            deeper.sort(reverse=True)
            # Moves that the budget did not reach were behind these, and stay behind them.
            behind = [(min(old, deeper[-1][0]), way) for old, way in moves[len(deeper) :]]
            moves = [(rating, way) for rating, _, way in deeper] + behind
        return moves + losses

    def _rate_locked(self, cells: bytearray, depth: int) -> int:
        """Search with the heap locked, which is quicker, as `app.pacing.draw_locked` explains."""
        left, copy = self._left, bytearray(cells)
        heap_lock()
        try:
            return self._expected_rating(copy, depth)
        except MemoryError:  # An edit has made the search allocate.
            self._left = left
        finally:
            heap_unlock()
        return self._expected_rating(cells, depth)

    def _is_certain_loss(self, cells: bytearray) -> bool:
        """Return whether exactly one cell is empty, and the game ends whichever tile comes."""
        self._left = _BOARDS_BETWEEN_POLLS  # This check does not count against the budget.
        return cells[:-1].count(b"\0") == 1 and not self._expected_rating(cells, 0)

    def _prepare(self, board: "Board") -> None:
        side, highest, bias, look_ups, deflated = TABLES[board.size]
        self._rated_as = _downgraded(board.cells, side - 1)
        if board.size != self._size:
            self._inflate(deflated)
            self._size = size = board.size
            self._lanes = [b"".join(board.lanes(direction)) for direction in range(4)]
            area, count = size * size + 1, len(look_ups) // 4
            cells = bytearray(area)
            self._tables = (look_ups, cells, highest, area, count, self._weights, side, bias)
            self._trial = bytearray(area)
            self._replies = [bytearray(area) for _ in range(_DEEPEST)]

    def _inflate(self, deflated: bytes) -> None:
        # Letting go of the last stream frees a piece of the heap that is large enough for this one.
        stream = self._room_to_inflate = DeflateIO(BytesIO(deflated))
        for start in range(0, MOST_WEIGHTS, _WEIGHTS_BETWEEN_POLLS):
            stream.readinto(self._weights[start : start + _WEIGHTS_BETWEEN_POLLS])
            self._poll()

    def _rating(self, board: bytearray) -> int:
        """Rate a board as it is just after a move."""
        look_ups, cells, highest, area, count, weights, side, bias = self._tables
        rating = bias + _rate(
            look_ups, cells, board, self._rated_as, highest, area, count, weights, side
        )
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

        With `depth` left, that move is followed further. So is the next best, if the first then
        falls below four fifths of that one's rating.
        """
        self._left -= 4
        if self._left % _BOARDS_BETWEEN_POLLS < 4:
            self._poll()
        best = second = 0
        best_lanes = second_lanes = b""
        trial, size = self._trial, self._size
        for lanes in self._lanes:
            rating = self._rating(trial) if _slide(cells, trial, lanes, size) else 0
            if rating > best:
                second, second_lanes = best, best_lanes
                best, best_lanes = rating, lanes
            elif rating > second:
                second, second_lanes = rating, lanes
        if not best:
            return 0
        if depth:
            best = self._follow(cells, best_lanes, depth)
            if 5 * best < 4 * second:
                best = max(best, self._follow(cells, second_lanes, depth))
        return _SURVIVAL + best

    def _follow(self, cells: bytearray, lanes: bytes, depth: int) -> int:
        reply = self._replies[depth]
        _slide(cells, reply, lanes, self._size)
        return self._expected_rating(reply, depth - 1)
