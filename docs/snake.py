"""Snake, for a handheld that has arcade2048. The pad steers, A starts again, and Menu ends it."""

import random
import time

import framebuf

import hardware
import savedata
from screen import Screen

CELL = 8  # Pixels.
TOP = 16  # The score goes above the field.
COLUMNS, ROWS = 20, 13
BLACK, WHITE, GREY, GREEN, RED = 0x0000, 0xFFFF, 0x2965, 0x07E0, 0xF800  # RGB565.
FIRST_STEP_MS, SHORTEST_STEP_MS = 220, 90
LONGEST_WAIT_MS = 60_000  # A handheld that was put down must not stay lit.
APPLE = (
    "...gg..",
    ".rrgrr.",
    "rwrrrrr",
    "rwrrrrr",
    "rrrrrrr",
    "rrrrrrr",
    ".rr.rr.",
)
INKS = {".": BLACK, "g": GREEN, "r": RED, "w": WHITE}

handheld = hardware.build()
assert handheld, "this board has no pin table"
lcd, dpad, buzzer = handheld.lcd, handheld.dpad, handheld.buzzer
screen = Screen(lcd)
HEADINGS = {dpad.LEFT: (-1, 0), dpad.RIGHT: (1, 0), dpad.UP: (0, -1), dpad.DOWN: (0, 1)}


def make_sprite(rows: tuple[str, ...]) -> framebuf.FrameBuffer:
    """Return a picture with a pixel for each letter."""
    width, height = len(rows[0]), len(rows)
    sprite = framebuf.FrameBuffer(bytearray(2 * width * height), width, height, framebuf.RGB565)
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            sprite.pixel(x, y, INKS[letter])
    return sprite


apple = make_sprite(APPLE)


def wait(duration_ms: int) -> None:
    """Let time pass, while the buttons are read and the tune goes on."""
    began = time.ticks_ms()
    while time.ticks_diff(time.ticks_ms(), began) < duration_ms:
        dpad.poll()
        buzzer.tick()
        time.sleep_ms(2)


def place_food(snake: list[tuple[int, int]]) -> tuple[int, int]:
    while True:
        food = (random.randrange(COLUMNS), random.randrange(ROWS))
        if food not in snake:
            return food


def draw(snake: list[tuple[int, int]], food: tuple[int, int], note: str) -> None:
    screen.fill(GREY)
    screen.fill_rect(0, TOP, COLUMNS * CELL, ROWS * CELL, BLACK)
    screen.text(f"{len(snake) - 3}  {note}", 4, 4, WHITE)
    for x, y in snake:
        screen.fill_rect(x * CELL, TOP + y * CELL, CELL - 1, CELL - 1, GREEN)
    screen.blit(apple, food[0] * CELL, TOP + food[1] * CELL, BLACK)  # Black is left clear.
    screen.show()


def steer(heading: tuple[int, int]) -> tuple[int, int]:
    """Take the next press that is a turn. Any after it wait for the next step."""
    while dpad.presses:
        turn = HEADINGS.get(dpad.presses.popleft(), heading)
        if turn not in (heading, (-heading[0], -heading[1])):
            return turn
    return heading


def keep_best(snake: list[tuple[int, int]]) -> int:
    best: int = max(len(snake) - 3, savedata.load("best", 0))
    savedata.save("best", best)
    return best


def play() -> bool:
    """Play until the snake hits a wall or itself, and return False if Menu came first."""
    snake = [(4, ROWS // 2), (3, ROWS // 2), (2, ROWS // 2)]  # From its head.
    heading, food = HEADINGS[dpad.RIGHT], (12, ROWS // 2)
    while len(snake) < COLUMNS * ROWS - 1:
        draw(snake, food, "")
        wait(max(SHORTEST_STEP_MS, FIRST_STEP_MS - 5 * len(snake)))
        if dpad.MENU in list(dpad.presses):
            keep_best(snake)
            return False
        heading = steer(heading)
        x, y = snake[0][0] + heading[0], snake[0][1] + heading[1]
        if not (0 <= x < COLUMNS and 0 <= y < ROWS) or (x, y) in snake[:-1]:
            break
        snake.insert(0, (x, y))
        if (x, y) == food:
            buzzer.play((880, 1320), 50)
            food = place_food(snake)
        else:
            snake.pop()
    draw(snake, food, f"Best {keep_best(snake)} A:again")
    buzzer.play((660, 550, 440), 120)
    buzzer.rumble(150)
    return True


def wants_another() -> bool:
    """Return True for A, and False for Menu. After a minute with no press, go dark and give up."""
    began = time.ticks_ms()
    while time.ticks_diff(time.ticks_ms(), began) < LONGEST_WAIT_MS:
        wait(10)
        if dpad.presses:
            button, began = dpad.presses.popleft(), time.ticks_ms()
            if button in (dpad.A, dpad.MENU):
                return button == dpad.A
    lcd.sleep(True)  # It stays dark after the program has ended, until a button is pressed.
    return False


while play() and wants_another():
    pass
buzzer.close()
