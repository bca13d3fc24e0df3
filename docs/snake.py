"""Snake, for a handheld that has arcade2048. The pad steers, and A starts again."""

import random
import time

import hardware
import savedata
from screen import Screen

CELL = 8  # Pixels.
TOP = 16  # The score goes above the field.
COLUMNS, ROWS = 20, 13
BLACK, WHITE, GREY, GREEN, RED = 0x0000, 0xFFFF, 0x2965, 0x07E0, 0xF800  # RGB565.
FIRST_STEP_MS, SHORTEST_STEP_MS = 220, 90

handheld = hardware.build()
assert handheld, "this board has no pin table"
lcd, dpad, buzzer = handheld.lcd, handheld.dpad, handheld.buzzer
screen = Screen(lcd)
HEADINGS = {dpad.LEFT: (-1, 0), dpad.RIGHT: (1, 0), dpad.UP: (0, -1), dpad.DOWN: (0, 1)}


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
    screen.ellipse(food[0] * CELL + 3, TOP + food[1] * CELL + 3, 3, 3, RED, True)
    screen.show()


def steer(heading: tuple[int, int]) -> tuple[int, int]:
    """Take the next press that is a turn. Any after it wait for the next step."""
    while dpad.presses:
        turn = HEADINGS.get(dpad.presses.popleft(), heading)
        if turn not in (heading, (-heading[0], -heading[1])):
            return turn
    return heading


def play() -> None:
    """Play one game, until the snake hits a wall or itself."""
    snake = [(4, ROWS // 2), (3, ROWS // 2), (2, ROWS // 2)]  # From its head.
    heading, food = HEADINGS[dpad.RIGHT], (12, ROWS // 2)
    while len(snake) < COLUMNS * ROWS - 1:
        draw(snake, food, "")
        wait(max(SHORTEST_STEP_MS, FIRST_STEP_MS - 5 * len(snake)))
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
    best = max(len(snake) - 3, savedata.load("best", 0))
    savedata.save("best", best)
    draw(snake, food, f"Best {best} A:again")
    buzzer.play((660, 550, 440), 120)
    buzzer.rumble(150)


buzzer.set_volume(2)
while True:
    play()
    while not dpad.is_held(dpad.A):
        wait(10)
