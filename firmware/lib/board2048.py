"""The rules of 2048. Pure: no imports, no hardware, and chance is handed in."""

LEFT = 0
RIGHT = 1
UP = 2
DOWN = 3
DIRECTIONS = (LEFT, RIGHT, UP, DOWN)


def winning_tile(size: int) -> int:
    """Return the tile that wins on a board of this size."""
    return 256 if size == 3 else 2048


class Board:
    """A square of tiles and its score.

    `cells` holds one exponent for each cell, row by row: 0 is empty, 1 is a 2, 11 is 2048.
    After `move`, `paths[cell]` is where the tile that was on `cell` ended up. Cells that
    were empty, and tiles that stayed, point to themselves.
    """

    def __init__(self, values: "list[int] | tuple[int, ...] | None" = None, size: int = 4) -> None:
        """Take `size * size` tile values, row by row, with 0 for empty; None is an empty board."""
        if type(size) is not int or not 3 <= size <= 6:
            raise ValueError(f"size must be 3 to 6, not {size!r}")
        self.size = size
        self.score = 0
        self.cells = bytearray(size * size) if values is None else _exponents(values, size)
        self.paths = bytearray(range(size * size))
        rows = [range(row * size, (row + 1) * size) for row in range(size)]
        columns = [range(column, size * size, size) for column in range(size)]
        self._lanes = (
            [bytes(row) for row in rows],  # LEFT
            [bytes(row[::-1]) for row in rows],  # RIGHT
            [bytes(column) for column in columns],  # UP
            [bytes(column[::-1]) for column in columns],  # DOWN
        )

    def __repr__(self) -> str:
        return f"Board({self.values()}, size={self.size})"

    def copy(self) -> "Board":
        """Return a board with the same tiles and score, which no move of this one changes."""
        twin = object.__new__(type(self))
        twin.size, twin.score, twin._lanes = self.size, self.score, self._lanes
        twin.cells, twin.paths = bytearray(self.cells), bytearray(self.paths)
        return twin

    __copy__ = copy

    def values(self) -> list[int]:
        """Return the tile values, row by row, with 0 for empty."""
        return [1 << tile if tile else 0 for tile in self.cells]

    def lanes(self, direction: int) -> list[bytes]:
        """Return the lines along which tiles slide, each as cell numbers from the wall outwards."""
        if direction not in DIRECTIONS or isinstance(direction, float):
            raise ValueError("direction must be LEFT, RIGHT, UP or DOWN")
        return self._lanes[direction]

    def can_move(self, direction: int) -> bool:
        """Return whether `move(direction)` would change the board."""
        cells = self.cells
        for lane in self.lanes(direction):
            ahead = None  # What is on the cell that is one nearer to the wall.
            for cell in lane:
                tile = cells[cell]
                if tile and (ahead == 0 or ahead == tile):
                    return True
                ahead = tile
        return False

    def move(self, direction: int) -> bool:
        """Slide and merge, and return whether anything changed. Spawns and allocates nothing."""
        cells = self.cells
        paths = self.paths
        moved = False
        for lane in self.lanes(direction):
            filled = 0
            mergeable = 0  # The last tile placed, unless a merge made it.
            for cell in lane:
                tile = cells[cell]
                if not tile:
                    paths[cell] = cell
                    continue
                if tile == mergeable:
                    self.score += 2 << tile
                    tile += 1
                    mergeable = 0
                else:
                    target = lane[filled]
                    filled += 1
                    mergeable = tile
                paths[cell] = target
                if target != cell:
                    cells[target] = tile
                    cells[cell] = 0
                    moved = True
        return moved

    def spawn(
        self,
        # Even an import for the type checker would be an import, so this name is left undefined.
        randrange: "Callable[[int], int]",  # type: ignore[name-defined]  # noqa: F821
        odds: int = 4,
    ) -> int | None:
        """Put a 2 or a 4, at `odds` to 1, on a uniformly chosen empty cell.

        `randrange(n)` gives a number from 0 to n - 1. Returns the cell, or None on a full board.
        """
        empty = [cell for cell in range(len(self.cells)) if not self.cells[cell]]
        if not empty:
            return None
        cell = empty[_roll(randrange, len(empty))]
        self.cells[cell] = 2 if _roll(randrange, odds + 1) == odds else 1  # A 4 or a 2.
        return cell

    def game_over(self) -> bool:
        """Return whether no move is left."""
        return not any(map(self.can_move, DIRECTIONS))

    def won(self) -> bool:
        """Return whether there is the winning tile, or a higher one."""
        return 1 << max(self.cells) >= winning_tile(self.size)


def _roll(randrange: "Callable[[int], int]", stop: int) -> int:  # type: ignore[name-defined]  # noqa: F821
    roll: int = randrange(stop)
    if isinstance(roll, float) or roll not in range(stop):
        raise ValueError(f"randrange({stop}) must give 0 to {stop - 1}, not {roll!r}")
    return roll


def _exponents(values: "list[int] | tuple[int, ...]", size: int) -> bytearray:
    try:
        is_a_sequence = len(values) == size * size and not isinstance(
            values, (set, frozenset, dict)
        )
    except TypeError:  # It has no length.
        is_a_sequence = False
    if not is_a_sequence:
        raise ValueError(f"size {size} needs a flat sequence of {size * size} values")
    return bytearray([_exponent(value) for value in values])


def _exponent(value: int) -> int:
    if type(value) is int:
        for exponent in range(129):
            if value == (1 << exponent if exponent else 0):
                return exponent
    raise ValueError(f"a tile is 0 or a power of two from 2 to 2**128, not {value!r}")
