"""The colour schemes. To add one, add it to `THEMES`; the menu then offers it."""

BLACK = const(0)
WHITE = const(0xFFFF)


def rgb565(colour: int) -> int:
    """Convert 0xRRGGBB, swapping the bytes: framebuf stores low first, and panels want high."""
    assert type(colour) is int and 0 <= colour <= 0xFFFFFF, f"{colour!r} is not 0xRRGGBB"
    red, green, blue = colour >> 16, colour >> 8 & 0xFF, colour & 0xFF
    return red & 0xF8 | green >> 5 | (green & 0x1C) << 11 | (blue & 0xF8) << 5


def ink_on(colour: int) -> int:
    """Return black or white, whichever contrasts more with a converted colour."""
    red, green, blue = colour >> 3 & 31, (colour & 7) << 2 | colour >> 14, colour >> 8 & 31
    return BLACK if 3 * red * red + 10 * green * green + blue * blue > 2800 else WHITE


class Theme:
    """Takes colours as 0xRRGGBB, and holds them ready to draw with. `name` is a key for `tr`.

    `board` lies between the tiles, and is `ground` unless it is given. `digits` are the colours
    of the digits from the 2 up, and the last serves for the rest. They default to black or white.
    """

    def __init__(
        self,
        name: str,
        ground: int,
        ink: int,
        faint: int,
        accent: int,
        gain: int,
        empty: int,
        tiles: list[int],
        board: int | None = None,
        digits: tuple[int, ...] = (),
    ) -> None:
        assert type(name) is str, "a theme's name is a string"
        assert [rgb565(colour) for colour in tiles + list(digits)], "a theme needs tiles"
        self.name = name
        self.ground, self.ink, self.faint, self.accent, self.gain, self._empty = map(
            rgb565, (ground, ink, faint, accent, gain, empty)
        )
        self.board = self.ground if board is None else rgb565(board)
        self._tiles = tiles
        self._digits = digits

    def fill(self, exponent: int) -> int:
        """Return a tile's colour, or for 0 an empty cell's. After the last, colours repeat."""
        return rgb565(self._tiles[(exponent - 1) % len(self._tiles)]) if exponent else self._empty

    def digit_ink(self, exponent: int) -> int:
        """Return the colour of a tile's digits."""
        if self._digits:
            return rgb565(self._digits[min(exponent, len(self._digits)) - 1])
        return ink_on(self.fill(exponent))


# Small panels wash colours out, so in Night and Warm neighbouring values alternate between
# light and dark.
THEMES = [
    Theme(
        "night",
        ground=0x000008,
        ink=0xF8F8F8,
        faint=0xA8B0D0,
        accent=0xF8E800,
        gain=0x60E098,
        empty=0x282838,
        tiles=[
            0xF8F8F0,  # 2
            0xF8C860,  # 4
            0xE87010,  # 8
            0xA81018,  # 16
            0xF8A8C8,  # 32
            0x501088,  # 64
            0x90D8F8,  # 128
            0x1868E8,  # 256
            0x60E098,  # 512
            0x006048,  # 1024
            0xF8E800,  # 2048
            0xB80870,  # 4096
            0x50D8E0,  # 8192
            0x884810,  # 16384
            0xB098F8,  # 32768
            0x202880,  # 65536
            0x000000,  # 131072
        ],
    ),
    Theme(
        "warm",
        ground=0xF8F0E0,
        ink=0x382010,
        faint=0x705840,
        accent=0xA83008,
        gain=0x186830,
        empty=0xE0D0B8,
        tiles=[
            0xF8D068,  # 2
            0xE89040,  # 4
            0xB84018,  # 8
            0xF8A098,  # 16
            0x881830,  # 32
            0xC8C850,  # 64
            0x486820,  # 128
            0x88D0B8,  # 256
            0x186070,  # 512
            0xD8A8E0,  # 1024
            0xF8B800,  # 2048
            0x682878,  # 4096
            0x98C0F0,  # 8192
            0x704018,  # 16384
            0xF07858,  # 32768
            0x283878,  # 65536
            0x201008,  # 131072
        ],
    ),
    # Each tile is darker than the one before, which shows whatever colours a player can tell apart.
    Theme(
        "heat",
        ground=0x000000,
        ink=0xF8F8F8,
        faint=0xB8B0A8,
        accent=0xFFB838,
        gain=0xFFE8A0,
        empty=0x202020,
        tiles=[
            0xFFF8E8,  # 2
            0xFFE8A0,  # 4
            0xFFD060,  # 8
            0xFFB838,  # 16
            0xF89820,  # 32
            0xF08018,  # 64
            0xE86018,  # 128
            0xD84020,  # 256
            0xC02030,  # 512
            0xA81048,  # 1024
            0x880868,  # 2048
            0x680880,  # 4096
            0x480888,  # 8192
            0x300870,  # 16384
            0x200850,  # 32768
            0x100830,  # 65536
            0x000000,  # 131072
        ],
    ),
    # The page, the board, the tiles and their digits have the colours of Gabriele Cirulli's 2048.
    Theme(
        "original",
        ground=0xFAF8EF,
        ink=0x584C44,
        faint=0x706860,
        accent=0xC04018,
        gain=0x287030,
        board=0xBBADA0,
        digits=(0x776E65, 0x776E65, 0xF9F6F2),
        empty=0xCDC1B4,
        tiles=[
            0xEEE4DA,  # 2
            0xEDE0C8,  # 4
            0xF2B179,  # 8
            0xF59563,  # 16
            0xF67C5F,  # 32
            0xF65E3B,  # 64
            0xEDCF72,  # 128
            0xEDCC61,  # 256
            0xEDC850,  # 512
            0xEDC53F,  # 1024
            0xEDC22E,  # 2048
        ]
        + [0x3C3A32] * 26,  # All the higher ones.
    ),
]
