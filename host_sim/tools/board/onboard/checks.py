"""Sent to the board by `arcade2048 doctor --test`. It drives the installed game's drivers."""

import gc
from os import urandom
from time import sleep_ms

import hardware
from game.settings import Settings
from saves.progress import Progress
from store2048 import open_store
from view.painter import Painter
from view.text import text
from view.themes import THEMES, WHITE

_RED, _GREEN, _BLUE, _YELLOW = 0x00F8, 0xE007, 0x1F00, 0xE0FF  # Byte-swapped, as in view/themes.py.
_BAND = 8

handheld: hardware.Handheld


def begin(table: dict[int, int]) -> None:
    """Build the drivers for the wiring in `table`, which need not be the board's own."""
    global handheld
    handheld = hardware.Handheld(table)


def card() -> None:
    """Draw a frame on the outermost pixels, an arrow from the origin, and three colours."""
    lcd = handheld.lcd
    lcd.configure()
    painter = Painter(lcd, THEMES[0])
    for top in range(0, lcd.height, _BAND):
        canvas = painter.begin(160, _BAND)
        canvas.rect(0, -top, 160, lcd.height, WHITE)
        canvas.fill_rect(4, 4 - top, 17, 17, WHITE)
        canvas.fill_rect(21, 10 - top, 30, 5, WHITE)
        for step in range(9):
            canvas.fill_rect(51 + step, 4 + step - top, 1, 17 - 2 * step, WHITE)
        for index, colour in enumerate((_RED, _GREEN, _BLUE)):
            x = 8 + 38 * index
            canvas.fill_rect(x, 34 - top, 34, 30 - 8 * index, colour)
            text(canvas, ("Red", "Green", "Blue")[index], x + 17, 68 - top, WHITE)
        text(canvas, "This way up", 80, 96 - top, _YELLOW)
        painter.send(0, top)
    lcd.light()


def press(timeout_ms: int) -> int | None:
    """Return the next button that goes down, or None."""
    dpad = handheld.dpad
    dpad.poll()
    while dpad.presses:
        dpad.presses.popleft()
    for _ in range(timeout_ms // 5):
        sleep_ms(5)
        dpad.poll()
        if dpad.presses:
            return dpad.presses.popleft()
    return None


def buzz(notes: tuple[int, ...], rumble_ms: int) -> None:
    buzzer = handheld.buzzer
    buzzer.set_volume(2)
    try:
        buzzer.play(notes, 200)
        buzzer.rumble(rumble_ms)
        for _ in range(500):
            buzzer.tick()
            sleep_ms(2)
    finally:
        buzzer.close()


def save() -> bool:
    """Write a record of a kind that the game ignores, and read it back from scratch."""
    gc.collect()
    store = open_store(handheld.flash, handheld.before_flash_write)
    # Loading tells the store which records it must keep.
    Progress(store, Settings(0, [theme.name for theme in THEMES], ["en"]), handheld.seed)
    noise = urandom(8)
    store.save(b"T", noise)
    store.flush()
    found: list[bytes] = []
    open_store(handheld.flash, handheld.before_flash_write).load(
        b"T", lambda _, data: found.append(bytes(data))
    )
    return bool(store.ok and found == [noise])
