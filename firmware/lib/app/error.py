"""The screen for an unexpected error.

It uses neither `view.pages` nor the themes, so that it can report a mistake in those too.
"""

from framebuf import RGB565, FrameBuffer

from languages import tr
from view.text import measure, text

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from hardware.lcd import Lcd

# RGB565 with its bytes swapped, as `view.themes` would give them.
_YELLOW = const(0x40FF)
WHITE = const(0xDFFF)
_GREY = const(0x9AAD)

_ROW_HEIGHT = const(13)
_STRIP_HEIGHT = const(3)  # A row is drawn in strips, so that each needs under 1 KB of the heap.
_ROW_WIDTH = const(152)
_MESSAGE_ROWS = const(4)


def _location(traceback: str) -> list[str]:
    """Return the file and the line of an error. In a program, it is that program's own line.

    A build without line numbers gives the function instead.
    """
    frames = [line for line in traceback.split("\n") if line.startswith('  File "')]
    frames = [frame for frame in frames if "launcher2048" not in frame]
    if not frames:
        return ["", ""]
    in_a_program = [frame for frame in frames if '"/programs/' in frame]
    path, _, rest = (in_a_program or frames)[-1].rpartition('", line ')
    line, _, function = rest.partition(", in ")
    name = "/".join(path.split('"', 1)[1].replace("\\", "/").split("/")[-2:])
    # The compiler's option that drops line numbers also makes `__debug__` false.
    return [name, tr("page_line", line) if __debug__ or in_a_program else function]


def _wrap(message: str) -> list[str]:
    """Break a message into rows, between words where it can."""
    rows: list[str] = []
    while message and len(rows) < _MESSAGE_ROWS:
        end = min(len(message), _ROW_WIDTH // 4)
        while measure(message[:end]) > _ROW_WIDTH:
            end -= 1
        if end < len(message) and " " in message[1 : end + 1]:
            end = message.rfind(" ", 0, end + 1)
        rows.append(message[:end])
        message = message[end:].lstrip()
    return rows


def show_error(lcd: "Lcd", name: str, message: str, traceback: str, foot: str) -> None:
    """Show an error. `foot` is the key of the words that say what to press."""
    rows = [(tr("page_error"), _YELLOW)] + [(words, _GREY) for words in _location(traceback)]
    lines = [name] + _wrap(" ".join(message.split()))
    show_rows(lcd, rows + [(words, WHITE) for words in lines] + [(tr(foot), _GREY)])


def show_rows(lcd: "Lcd", rows: list[tuple[str, int]]) -> None:
    """Show lines of words, each in its own colour, in the middle of a black screen."""
    pixels = bytearray(2 * lcd.width * _STRIP_HEIGHT)
    canvas = FrameBuffer(pixels, lcd.width, _STRIP_HEIGHT, RGB565)
    lcd.fill(0)
    top = (lcd.height - len(rows) * _ROW_HEIGHT) // 2
    for words, ink in rows:
        for y in range(0, _ROW_HEIGHT - 1, _STRIP_HEIGHT):  # A row's last line is blank.
            canvas.fill(0)
            text(canvas, words, lcd.width // 2, 3 - y, ink)
            lcd.blit(0, top + y, lcd.width, _STRIP_HEIGHT, memoryview(pixels))
        top += _ROW_HEIGHT
