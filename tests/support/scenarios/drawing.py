"""Prints checksums of random drawing, so that the framebuf shim can be held to the real one."""

from array import array
from binascii import crc32

from host_sim.models.seam import Seam

with Seam({}):
    import framebuf

FORMATS = "MONO_VLSB MVLSB MONO_HLSB MONO_HMSB GS2_HMSB GS4_HMSB GS8 RGB565".split()  # noqa: SIM905
state = 1


def roll(low, high):
    global state
    state = state * 48271 % 0x7FFFFFFF
    return low + state % (high - low)


def pick(choices):
    return choices[roll(0, len(choices))]


def frame(layouts=FORMATS, width=None):
    """Return the arguments for a frame buffer full of noise."""
    width, height = width or roll(1, 26), 1 if width else roll(1, 20)
    pixels = bytearray([roll(0, 256) for _ in range(2 * (width + 12) * height)])
    return (pixels, width, height, getattr(framebuf, pick(layouts)), width + roll(0, 5))[
        : roll(4, 6)
    ]


def blit_arguments(canvas):
    source = frame()
    more = (pick([-1, 0, 1, 3]), pick([None, frame(width=256)]))
    if source[3] == framebuf.RGB565:
        more = more[:1]
    source = pick([source, framebuf.FrameBuffer(*source)])
    if not roll(0, 8):
        source, more = canvas, more[:1]
    return (source, roll(-12, 20), roll(-12, 20)) + more[: roll(0, 3)]


def call(canvas):
    x, y, colour = roll(-9, 30), roll(-9, 24), pick([0, 1, 2, 256, -1, roll(0, 1 << 18)])
    width, height, fill = roll(-3, 20), roll(-3, 20), (roll(0, 2),)[: roll(0, 2)]
    corners = array(pick("bh"), [roll(-15, 25) for _ in range(roll(0, 14))])
    name, arguments = pick(
        [
            ("fill", (colour,)),
            ("pixel", (x, y)),
            ("pixel", (x, y, colour)),
            ("hline", (x, y, width, colour)),
            ("vline", (x, y, height, colour)),
            ("fill_rect", (x, y, width, height, colour)),
            ("rect", (x, y, width, height, colour) + fill),
            ("line", (x, y, roll(-9, 30), roll(-9, 24), colour)),
            ("ellipse", (x, y, roll(0, 14), roll(0, 14), colour) + fill),
            ("ellipse", (x, y, roll(0, 14), roll(0, 14), colour, roll(0, 2), roll(0, 32))),
            ("poly", (x // 3, y // 3, corners, colour) + fill),
            ("poly", (x // 3, y // 3, corners, colour, True)),
            ("scroll", (x - 10, y - 8)),
            ("blit", None),
        ]
    )
    return name, getattr(canvas, name)(*(arguments or blit_arguments(canvas)))


for _ in range(500):
    arguments = frame()
    canvas = framebuf.FrameBuffer(*arguments)
    for _ in range(12):
        print(call(canvas), crc32(arguments[0]))
    short = (bytearray(roll(0, 24)), roll(0, 12), roll(0, 10), roll(0, 8), roll(0, 14))
    for make in (
        lambda a=short: framebuf.FrameBuffer(*a),
        lambda a=short: framebuf.FrameBuffer1(*a[:3]),
    ):
        try:
            print(make().pixel(0, 0))
        except ValueError:
            print("refused")
