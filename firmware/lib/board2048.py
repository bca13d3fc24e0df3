"""The rules of 2048. Pure: no imports, no hardware, and chance is handed in."""

LEFT = 0
RIGHT = 1
UP = 2
DOWN = 3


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
        count = size * size
        self.size = size
        self.score = 0
        self.cells = bytearray(count)
        self.paths = bytearray(range(count))
        if values is not None:
            try:
                given = len(values)
            except TypeError:
                given = 0
            if given != count or isinstance(values, (set, frozenset, dict)):  # Those have no order.
                raise ValueError(f"size {size} needs a flat sequence of {count} values")
            self.cells = bytearray([_exponent(value) for value in values])
        rows = [range(start, start + size) for start in range(0, count, size)]
        columns = [range(start, count, size) for start in range(size)]
        self._lanes = [
            [bytes(line[::step]) for line in lines] for lines in (rows, columns) for step in (1, -1)
        ]

    def __repr__(self) -> str:
        return f"Board({self.values()}, size={self.size})"

    def copy(self) -> "Board":
        """Return a board with the same tiles and score, which no move of this one changes."""
        twin = object.__new__(type(self))
        for name, value in self.__dict__.items():
            setattr(twin, name, bytearray(value) if type(value) is bytearray else value)
        return twin

    __copy__ = copy

    def values(self) -> list[int]:
        """Return the tile values, row by row, with 0 for empty."""
        return [tile and 1 << tile for tile in self.cells]

    def lanes(self, direction: int) -> list[bytes]:
        """Return the lines along which tiles slide, each as cell numbers from the wall outwards."""
        try:
            if direction in (0, 1, 2, 3):
                return self._lanes[direction]
        except TypeError:  # 1.0 equals a direction, but is none.
            pass
        raise ValueError("direction must be LEFT, RIGHT, UP or DOWN")

    def can_move(self, direction: int) -> bool:
        """Return whether `move(direction)` would change the board."""
        cells = self.cells
        for lane in self.lanes(direction):
            ahead = -1
            for cell in lane:
                tile = cells[cell]
                if tile and (tile == ahead or not ahead):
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
        cells = self.cells
        empty = cells.count(b"\0")
        if not empty:
            return None
        place, roll = _checked(randrange(empty), empty), _checked(randrange(odds + 1), odds + 1)
        cell = -1
        for _ in range(place + 1):
            cell = cells.find(b"\0", cell + 1)
        cells[cell] = 2 if roll == odds else 1
        return cell

    def game_over(self) -> bool:
        """Return whether no move is left."""
        return not any(map(self.can_move, (0, 1, 2, 3)))

    def won(self) -> bool:
        """Return whether there is the winning tile, or a higher one."""
        return 1 << max(self.cells) >= winning_tile(self.size)


def _checked(roll: int, stop: int) -> int:
    try:
        if roll >= 0:
            return range(stop)[roll]
    except (TypeError, IndexError):
        pass
    raise ValueError(f"randrange({stop}) must give 0 to {stop - 1}, not {roll!r}")


def _exponent(value: int) -> int:
    if type(value) is int:
        for exponent in range(129):
            if value == (exponent and 1 << exponent):
                return exponent
    raise ValueError(f"a tile is 0 or a power of two from 2 to 2**128, not {value!r}")
