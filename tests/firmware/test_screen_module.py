"""`screen.Screen`, and the other ways in which a program draws."""

from struct import unpack

import pytest

from support.player import Player, handheld, running

FORMATS = ["RGB565", "GS8", "GS4_HMSB", "MONO_VLSB", "MONO_HLSB", "MONO_HMSB"]
START = """import framebuf, hardware, time
from screen import Screen
h = hardware.build()
lcd = h.lcd
"""
# No two neighbours are alike for long, so a pixel that is out of place shows.
PATTERN = "(x * x + 3 * x * y + 7 * y) * 40503 >> 7"


def run(source, board=None, wait_ms=2500):
    return Player(running(handheld(board), START + source + "\ntime.sleep(9)"), wait_ms)


def rows(player):
    """Return the RGB565 colours that the player sees, with a large panel's doubling undone."""
    panel = player.handheld.panel
    pixels, scale = unpack(f">{panel.width * panel.height}H", player.picture()), panel.width // 160
    starts = range(0, len(pixels), scale * panel.width)
    return [pixels[start : start + panel.width : scale] for start in starts]


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    ("board", "width", "height"), [(None, 160, 128), (None, 40, 43), ("ili9341", 128, 64)]
)
def test_each_pixel_is_in_its_place_and_colour_with_black_around(name, board, width, height):
    source = f"""lcd.fill(0xF800)
screen = Screen(lcd, {width}, {height}, framebuf.{name})
screen.palette = [0x1234 + 97 * index for index in range(len(screen.palette))]
for y in range({height}):
    for x in range({width}):
        screen.pixel(x, y, ({PATTERN}) % (len(screen.palette) or 65536))
screen.show()"""
    seen = rows(run(source, board))
    values = {"RGB565": 65536, "GS8": 256, "GS4_HMSB": 16}.get(name, 2)
    pattern = eval(f"lambda x, y: ({PATTERN}) % {values}")
    left, top = (160 - width) // 2, (len(seen) - height) // 2

    def colour(x, y):
        if not (0 <= x < width and 0 <= y < height):
            return 0
        return pattern(x, y) if name == "RGB565" else 0x1234 + 97 * pattern(x, y)

    assert seen == [tuple(colour(x - left, y - top) for x in range(160)) for y in range(len(seen))]


@pytest.mark.parametrize(
    ("name", "values", "colours"),
    [
        ("MONO_VLSB", (0, 1), (0, 0xFFFF)),
        ("GS4_HMSB", (0, 8, 15), (0, 0x8C51, 0xFFFF)),
        ("GS8", (0, 128, 255), (0, 0x8410, 0xFFFF)),
    ],
)
def test_a_palette_starts_as_black_to_white(name, values, colours):
    source = f"""screen = Screen(lcd, format=framebuf.{name})
for x, value in enumerate({values}):
    screen.pixel(x, 0, value)
screen.show()"""
    assert rows(run(source))[0][: len(values)] == colours


def test_a_change_to_the_palette_is_in_the_next_frame():
    source = """screen = Screen(lcd, format=framebuf.MONO_VLSB)
screen.show()
screen.palette[0] = 0x001F
screen.show()"""
    assert set(rows(run(source))) == {(0x001F,) * 160}


@pytest.mark.parametrize("size", ["", ", 160, 128"])
def test_a_large_panel_shows_the_first_120_rows(size):
    source = f"""screen = Screen(lcd{size})
screen.pixel(0, 0, 1)
screen.pixel(159, 119, 2)
screen.show()"""
    seen = rows(run(source, "ili9341"))
    assert (seen[0][0], seen[119][159]) == (1, 2)


def test_show_lights_a_panel_that_is_waking():
    source = "screen = Screen(lcd)\nlcd.sleep(True)\nlcd.sleep(False)\nscreen.show()"
    assert run(source).handheld.panel.lit()


def test_a_tap_is_queued_in_a_program_that_only_shows():
    source = "screen = Screen(lcd)\nwhile not h.dpad.presses:\n screen.show()\nlcd.fill(31)"
    player = run(source, wait_ms=500)
    player.tap("a", down_ms=10, then_ms=100)
    assert rows(player)[0][0] == 31


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("240, 128", "up to 160x128"),
        ("128, 160", "up to 160x128"),
        ("84, 48", "multiple of 8"),
        ("8, 8, framebuf.GS2_HMSB", "invalid format"),
    ],
)
def test_a_screen_that_cannot_be_shown_is_refused(arguments, words):
    (error,) = run(f"Screen(lcd, {arguments})").handheld.errors
    assert type(error) is ValueError
    assert words in str(error)


def test_blit_before_the_panel_is_ready_says_what_to_call_and_works_afterwards():
    source = """try:
    lcd.blit(3, 4, 1, 1, b"ab")
except RuntimeError as error:
    assert "configure" in str(error)
    lcd.configure()
    lcd.blit(3, 4, 1, 1, b"ab")
    lcd.light()"""
    assert rows(run(source))[4][3] == 0x6162


@pytest.mark.parametrize("colour", [0xFF0000, -1])
def test_fill_names_a_colour_that_is_not_rgb565(colour):
    assert str(run(f"lcd.fill({colour})").handheld.errors[0]) == "a colour is 0 to 0xFFFF"


def test_a_wait_may_last_a_float_of_milliseconds():
    assert rows(run("lcd.wait(1000 / 30)\nlcd.fill(31)"))[0][0] == 31


def test_a_palette_that_is_refused_is_refused_again():
    source = """screen = Screen(lcd, format=framebuf.MONO_VLSB)
screen.palette[1] = "red"
try: screen.show()
except Exception: screen.show()"""
    (error,) = run(source).handheld.errors
    assert type(error) is TypeError


@pytest.mark.parametrize("board", [None, "ili9341", "pico"])
def test_a_program_can_paint_with_blit_alone(board):
    source = """lcd.fill(0)
for x, y in ((80, 60), (84, 64)):
    lcd.blit(x, y, 4, 4, b"\\x07\\xe0" * 16)"""
    image = run(source, board).image()
    assert image.getbbox() == (80, 60, 88, 68)
    assert image.getpixel((80, 60)) == (0, 255, 0)
