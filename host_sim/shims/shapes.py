"""Which pixels `framebuf`'s lines, ellipses and polygons cover, rounded as MicroPython rounds."""

from collections.abc import Iterable, Iterator

Spans = Iterable[tuple[int, int, int]]  # Runs along a row: left, top and width.
Point = tuple[int, int]


def line(x1: int, y1: int, x2: int, y2: int) -> Spans:
    """One pixel for each step along the longer axis. A tie is rounded towards the end."""
    width, height = abs(x2 - x1), abs(y2 - y1)
    steps = max(width, height)
    right, down = (1 if x2 > x1 else -1), (1 if y2 > y1 else -1)
    for step in range(steps):
        across, along = ((2 * size * step + steps) // (2 * steps) for size in (width, height))
        yield x1 + right * across, y1 + down * along, 1
    yield x2, y2, 1


def _steep_arc(across: int, along: int) -> Iterator[Point]:
    """Follow a quarter of an ellipse from (across, 0), a row at a time, until it turns flat."""
    x, y = across, 0

    def error(x: int, y: int) -> int:
        return along**2 * (x * x - across**2) + across**2 * y * y

    while along**2 * x >= across**2 * y:
        yield x, y
        y += 1
        if error(x, y) + error(x - 1, y) > 0:  # The pixel further in is the nearer.
            x -= 1


def ellipse(x_radius: int, y_radius: int, fill: bool, quadrants: int) -> Spans:
    """Quadrants are bits, anticlockwise from the upper right."""
    points = [(0, 0)]
    if x_radius or y_radius:
        points = list(_steep_arc(x_radius, y_radius))
        points += [(x, y) for y, x in _steep_arc(y_radius, x_radius)]
    for bit, (right, down) in enumerate(((1, -1), (-1, -1), (-1, 1), (1, 1))):
        for x, y in points if quadrants >> bit & 1 else ():
            yield (0 if right > 0 else -x, down * y, x + 1) if fill else (right * x, down * y, 1)


def _towards_zero(dividend: int, divisor: int) -> int:
    return abs(dividend) // abs(divisor) * (1 if dividend * divisor > 0 else -1)


def polygon(corners: list[Point], fill: bool) -> Spans:
    edges = list(zip(corners[1:] + corners[:1], corners, strict=True))
    for start, end in edges:
        if not fill or start[1] == end[1]:
            yield from line(*start, *end)
        else:  # An edge's lowest corner is on no row that it crosses.
            yield *max(start, end, key=lambda corner: corner[1]), 1
    rows = [y for _, y in corners]
    for row in range(min(rows), max(rows)) if fill and rows else ():
        crossings = sorted(  # Each is worked out in 32nds of a pixel.
            _towards_zero(32 * x1 + _towards_zero(32 * (x2 - x1) * (row - y1), y2 - y1) + 16, 32)
            for (x1, y1), (x2, y2) in edges
            if min(y1, y2) <= row < max(y1, y2)
        )
        for left, right in zip(crossings[::2], crossings[1::2], strict=True):
            yield left, row, right - left + 1
