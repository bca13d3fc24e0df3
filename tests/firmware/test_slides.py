"""A sliding tile is seen on its way, in every direction and on both panels."""

import pytest

from support.player import VALUES, start

TILE = 64  # No new tile has its colour.
TOP_ROW, LEFT_COLUMN = [(at, 4) for at in range(120)], [(6, at) for at in range(120)]


def ends(player, lane):
    """Return where the tile's colour begins and ends along a lane of the board."""
    image = player.image()
    colours = [tuple(byte >> 3 for byte in image.getpixel(point)) for point in lane]
    found = [at for at, colour in enumerate(colours) if VALUES.get(colour) == TILE]
    return min(found, default=0), max(found, default=0)


@pytest.mark.parametrize("board", [None, "ili9341"])
@pytest.mark.parametrize(
    ("direction", "cell"), [("left", 3), ("right", 0), ("up", 12), ("down", 0)]
)
def test_a_tile_is_seen_whole_between_its_cells(board, direction, cell):
    player = start([TILE * (each == cell) for each in range(16)], board)
    lane = TOP_ROW if direction in ("left", "right") else LEFT_COLUMN
    player.handheld.held.add(direction)
    seen = set()
    for _ in range(40):
        player.wait(3)
        seen.add(ends(player, lane))
    whole = [first for first, last in seen if 24 < last - first < 32]
    assert len(whole) >= 5  # It is at both ends, and at three places on the way.
