"""`arcade2048 play PROGRAM.py`."""

import time
from pathlib import Path

import pytest
from PIL import Image

from host_sim import simulator
from host_sim.problem import Problem
from host_sim.shims import framebuf
from host_sim.simulator import programs
from host_sim.tools.build import compiler
from support.paths import ROOT
from support.player import Player, handheld, shows
from support.scenarios.saved import preset
from support.scenarios.screens import MIDGAME

RED = "import hardware, time, machine\nh = hardware.build()\nh.lcd.fill(0xF800)\n"
WAITS = {
    "sleep": "time.sleep(0.01)",
    "sleep_us": "time.sleep_us(500)",
    "idle": "machine.idle()",
    "lightsleep": "machine.lightsleep(5)",
    "ticks": "t = time.ticks_ms()\n while time.ticks_diff(time.ticks_ms(), t) < 5: pass",
    "seconds": "t = time.time_ns()\n while time.time_ns() < t + 9**7: pass",
    "asyncio": "import asyncio\n async def f(): await asyncio.sleep_ms(5)\n asyncio.run(f())",
    "none": "pass",
    "swallowed": "try: time.sleep_ms(5)\n except: pass",
}


@pytest.fixture
def play(cli, tmp_path):
    def run(source, keys="", status=0):
        (tmp_path / "mine.py").write_text(source, "utf-8")
        shot = tmp_path / "out.png"
        printed = cli(
            "play", tmp_path / "mine.py", "--keys", keys, "--screenshot", shot, status=status
        )
        return Image.open(shot), printed

    return run


@pytest.mark.parametrize("way", WAITS)
def test_however_it_waits_it_is_seen_takes_keys_and_can_be_stopped(play, way):
    loop = f"while True:\n if h.dpad.is_held(h.dpad.B): h.lcd.fill(31)\n {WAITS[way]}\n"
    assert play(RED + loop, "b")[0].getpixel((9, 9)) == (0, 0, 255)


def test_a_program_that_does_nothing_for_ever_ends_too(play):
    assert play(RED + "while True: pass")[0].getpixel((9, 9)) == (255, 0, 0)


@pytest.mark.parametrize("call", ["run", "create_task"])
def test_a_sleep_cannot_be_a_task_as_on_a_board(play, call):
    printed = play(f"import asyncio\nasyncio.{call}(asyncio.sleep(1))", status=1)[1]
    assert "TypeError: a coroutine was expected" in printed


def test_tasks_take_turns_in_the_handhelds_time(play):
    source = """import asyncio, time
log = []
async def beat(name, period_ms):
    while True:
        await asyncio.sleep_ms(period_ms)
        log.append(name)
async def main():
    asyncio.create_task(beat("a", 40))
    asyncio.create_task(beat("b", 100))
    await asyncio.sleep(0.23)
    print("".join(log), time.ticks_ms() // 10)
asyncio.run(main())
"""
    assert sorted(play(source)[1].split()[0]) == sorted("aaaaabb")


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("from machine import I2C", "machine.I2C"),
        ("import machine; machine.PWM", "machine.PWM"),
        ("import gc; gc.mem_free()", "gc.mem_free"),
        ("import neopixel; neopixel.NeoPixel", "neopixel.NeoPixel"),
        ("import os; os.statvfs('/')", "os.statvfs"),
        ("input()", "input()"),
    ],
)
def test_what_the_simulator_lacks_says_so(play, source, name):
    image, printed = play(source, "wait", status=1)
    assert f"the simulator has no {name}, though a board does" in printed
    assert shows(image, "line 1")


FLOOD = """filled, deepest = set(), 0
def fill(x, y, depth):
    global deepest
    deepest = max(deepest, depth)
    if 0 <= x < 8 and 0 <= y < 8 and (x, y) not in filled:
        filled.add((x, y))
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            fill(x + dx, y + dy, depth + 1)
try:
    fill(0, 0, 1)
finally:
    print("depth", deepest)
"""


@pytest.mark.parametrize(("chip", "depth"), [("samd", 59), ("rp2", 22)])
def test_recursion_fails_at_about_a_boards_depth_and_says_why(cli, chip, depth):
    Path("a.py").write_text(FLOOD, "utf-8")
    printed = cli("play", "a.py", "--for", chip, "--screenshot", "a.png", status=1)
    assert f"depth {depth}\n" in printed
    assert "RuntimeError: maximum recursion depth exceeded. This board's stack holds" in printed
    assert printed.count("in fill") < 9  # The repeats are counted, and not listed.


def test_the_queue_of_presses_is_a_boards_deque(play):
    _, printed = play(RED + "h.dpad.presses.clear()", status=1)
    assert "on a board, 'deque' object has no attribute 'clear'" in printed


def test_a_name_that_a_board_lacks_too_is_said_to_be_missing(play):
    _, printed = play("import random; random.shuffle([1, 2])", "wait", status=1)
    assert "AttributeError: 'module' object has no attribute 'shuffle'" in printed


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("exit()", "NameError: name 'exit'"),
        ("quit()", "NameError: name 'quit'"),
        ("format(1, 'x')", "NameError: name 'format'"),
        ("try: open('no')\nexcept FileNotFoundError: pass", "NameError: name 'FileNotFoundError'"),
        ("from math import *\nsqrt(pi)\nhypot(3, 4)", "NameError: name 'hypot'"),
        ("import math\nmath.gcd(4, 6)", "has no attribute 'gcd'"),
    ],
)
def test_what_only_cpython_has_built_in_is_missing(play, source, error):
    assert error in play(source, status=1)[1]


def test_its_files_are_the_handhelds_and_its_neighbours_can_be_imported(play, tmp_path):
    (tmp_path / "neighbour_of_mine.py").write_text("NAME = 'best.txt'")
    source = f"""import os, savedata
savedata.allow_file_writes()
from neighbour_of_mine import NAME
for mode in "wa":
    with open(NAME, mode) as file:
        print(7, file=file)
print([line for line in open(NAME)], os.listdir())
try:
    os.remove({str(tmp_path / "mine.py")!r})
except OSError:
    print("not there")
"""
    assert play(source)[1] == "['7\\n', '7\\n'] ['best.txt', 'programs']\nnot there\n"


@pytest.mark.parametrize("name", ["typo.py", "."])
def test_a_program_that_is_not_there(cli, tmp_path, name):
    assert "There is no file" in cli("play", tmp_path / name, status=1)


@pytest.mark.parametrize("typed", ["pong", "pong/main.py"])
def test_a_folder_is_a_program_of_its_name(cli, tmp_path, typed):
    (tmp_path / "pong" / "levels").mkdir(parents=True)
    (tmp_path / "pong" / "levels" / "1.txt").write_text("level")
    source = "print(__file__, open('/programs/pong/levels/1.txt').read())"
    (tmp_path / "pong" / "main.py").write_text(source)
    printed = cli("play", tmp_path / typed, "--screenshot", tmp_path / "out.png")
    assert printed == "/programs/pong/main.py level\n"


def test_only_the_files_that_it_names_are_read(play, tmp_path, monkeypatch):
    for number in range(300):
        (tmp_path / f"{number}.txt").write_text(str(number))
    read, read_bytes = [], Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read.append(path) or read_bytes(path))
    assert play("print(open('/programs/99.txt').read())")[1] == "99\n"
    assert [path.name for path in read if path.suffix == ".txt"] == ["99.txt"]


@pytest.mark.parametrize("call", ["os.makedirs({!r})", "io.open({!r}, 'w')", "open({!r}, 'w')"])
def test_it_cannot_write_to_the_laptop(play, tmp_path, call):
    play(
        "import io, os, savedata\nsavedata.allow_file_writes()\n"
        + call.format((tmp_path / "new").as_posix()),
        status=1,
    )
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("utf-8-sig", "U+FEFF"), ("utf-16", "saved as UTF-8"), ("gbk", "saved as UTF-8")],
)
def test_a_neighbour_that_is_not_plain_utf_8_is_named(play, tmp_path, encoding, words):
    (tmp_path / "other.py").write_text("NAME = '中文'", encoding)
    printed = play("import other", "wait", status=1)[1]
    assert words in printed
    assert "other.py" in printed


@pytest.mark.parametrize(("encoding", "status"), [("utf-8-sig", 0), ("utf-16", 1), ("gbk", 1)])
def test_a_program_is_read_as_utf_8(cli, tmp_path, encoding, status):
    (tmp_path / "mine.py").write_text("print(4)  # 中文\n", encoding, newline="\r\n")
    printed = cli("play", tmp_path / "mine.py", "--screenshot", tmp_path / "a.png", status=status)
    assert printed.endswith("mine.py must be saved as UTF-8.\n" if status else "4\n")


def test_a_compiled_neighbour_needs_its_source(play, tmp_path):
    (tmp_path / "other.mpy").touch()
    assert "without other.py" in play("import other", status=1)[1]


def test_the_compiler_refuses_what_only_cpython_takes(tmp_path):
    def run(name):
        made = handheld()
        with programs.installed(made, tmp_path / name, compile_module):
            made.run(made.boot())
        return made.errors

    def compile_module(name, source):
        compiler.compile_module(name, source, "armv6m")

    (tmp_path / "modern.py").write_text("a = []\nb = [*a]")
    (tmp_path / "mine.py").write_text("import modern")
    with pytest.raises(Problem, match=r'modern\.py", line 2'):
        run("modern.py")
    assert 'modern.py", line 2' in str(run("mine.py")[0])


@pytest.mark.parametrize("board", ["itsybitsy", "ili9341"])
def test_a_blit_off_the_screen_gets_one_warning_and_the_program_goes_on(cli, tmp_path, board):
    source = "for x in (-2, 158, 8):\n h.lcd.blit(x, 0, 4, 4, bytes(32))\nprint('on')"
    (tmp_path / "mine.py").write_text(RED + source)
    printed = cli(
        "play", tmp_path / "mine.py", "--board", board, "--screenshot", tmp_path / "a.png"
    )
    assert printed.count("does not clip") == 1
    assert printed.startswith("on\n")


@pytest.mark.parametrize(("chip", "year"), [("samd", 2000), ("rp2", 2021)])
def test_the_calendar_is_the_handhelds(cli, tmp_path, chip, year):
    (tmp_path / "mine.py").write_text("import time\ntime.sleep(2)\nprint(time.localtime())")
    printed = cli("play", tmp_path / "mine.py", "--for", chip, "--screenshot", tmp_path / "a.png")
    assert printed.startswith(f"({year}, 1, 1, 0, 0, 2, ")
    assert printed.count(",") == 7


def test_tasks_sleep_as_long_on_a_laptop_with_a_coarse_clock(play, monkeypatch):
    coarse = time.get_clock_info("monotonic")
    coarse.resolution = 0.0156
    monkeypatch.setattr(time, "get_clock_info", lambda name: coarse)
    source = """import asyncio, time
async def beat():
    while True:
        await asyncio.sleep_ms(7)
async def main():
    asyncio.create_task(beat())
    began = time.ticks_ms()
    for _ in range(50):
        await asyncio.sleep_ms(20)
    print(time.ticks_diff(time.ticks_ms(), began))
asyncio.run(main())
"""
    assert 1000 <= int(play(source)[1]) <= 1050


# These took so long on an emulated SAMD51, at 3 cycles an instruction.
@pytest.mark.parametrize(
    ("drawing", "board_us"),
    [
        ("mono.show()", 12_400),
        ("colour.show()", 27_100),
        ("h.lcd.show(colour)", 56_900),
        ("mono.fill(0)", 1500),
        ("mono.scroll(-1, 0)", 11_700),
        ("fade(pixels, 4000)", 2600),
    ],
)
def test_drawing_takes_within_a_third_of_the_boards_time(play, drawing, board_us):
    source = f"""import framebuf
from screen import Screen
@micropython.viper
def fade(b: ptr8, n: int):
    for i in range(n): b[i] = (b[i] + i) >> 1
pixels = bytearray(4000)
colour, mono = Screen(h.lcd), Screen(h.lcd, 128, 64, framebuf.MONO_VLSB)
began = time.ticks_us()
{drawing}
print(time.ticks_diff(time.ticks_us(), began))
"""
    assert int(play(RED + source)[1].split()[0]) == pytest.approx(board_us, rel=1 / 3)


@pytest.mark.parametrize("board", [None, "ili9341"])
def test_snake_eats_turns_crashes_and_starts_again(board):
    made, lengths = handheld(board), []

    def note_length():
        image = simulator.picture(made.panel)
        image = image.reduce(image.width // 160)
        lengths.append({colour: n for n, colour in image.getcolors()}[0, 255, 0] // 49)

    def script():
        yield from made.boot()
        note_length()
        while not made.speaker.sounds:
            yield 20
        yield from made.tap("up", then_ms=3000)
        note_length()
        assert made.motor_edges[-2][1] == 1
        yield from made.tap("a", then_ms=150)
        note_length()

    with programs.installed(made, ROOT / "docs" / "snake.py"):
        made.run(script())
    assert lengths == [3, 4, 3]


@pytest.mark.parametrize("before_ms", [0, 5000], ids=["in play", "at game over"])
def test_menu_ends_snake(before_ms):
    with programs.installed(made := handheld(), ROOT / "docs" / "snake.py"):
        player = Player(made, 1000 + before_ms)
        player.tap("menu", then_ms=1200)
        assert made.resets == ["soft"]
        assert player.image().getpixel((0, 0)) == (41, 44, 41)  # Its picture stays.


def test_snake_ends_a_minute_after_the_last_press_at_game_over_and_stays_dark():
    with programs.installed(made := handheld(), ROOT / "docs" / "snake.py"):
        player = Player(made, 6000)
        player.tap("left", then_ms=59_000)
        assert made.resets == []
        player.wait(2000)
        assert made.resets == ["soft"]
        for _ in range(30):
            assert not made.panel.backlit()
            player.wait(10_000)
        assert not made.panel.awake
        player.tap("a", then_ms=1000)
        assert player.sees("snake")


def test_snakes_food_is_a_sprite_of_several_colours():
    with programs.installed(made := handheld(), ROOT / "docs" / "snake.py"):
        food = Player(made, 900).image().crop((96, 64, 104, 72))
        assert len(food.getcolors()) == 4


@pytest.mark.parametrize("board", [None, "pico"])
def test_after_a_failure_the_game_starts_whatever_the_neighbours_are_called(tmp_path, board):
    (tmp_path / "game.py").write_text("1 // 0")
    (tmp_path / "mine.py").write_text("import game")
    made = preset(handheld(board), MIDGAME)
    with programs.installed(made, tmp_path / "mine.py"):
        player = Player(made, 1600)
        assert player.sees("programs/game.py")
        player.tap("a b", then_ms=1500)
        assert player.tiles() == MIDGAME


def test_the_list_comes_back_on_the_program_that_was_played(play, tmp_path):
    (tmp_path / "another.py").write_text("print('another')")
    assert play("print('mine')", "wait a a")[1] == "mine\nmine\n"


def test_savedata_outlives_the_window_and_minds_a_neighbour_called_saves(
    cli, tmp_path, monkeypatch
):
    def briefly(made, *others):
        made.run(made.boot())

    monkeypatch.setattr("host_sim.window.loop.play", briefly)
    (tmp_path / "saves.py").write_text("STEP = 2")
    (tmp_path / "mine.py").write_text(
        "import saves, savedata, saves\nprint(runs := savedata.load('runs', 0))\n"
        "savedata.save('runs', runs + saves.STEP)"
    )
    assert [cli("play", tmp_path / "mine.py") for _ in range(2)] == ["0\n", "2\n"]


def test_savedata_refuses_infinity_and_counts_chinese_as_a_board_does(play):
    source = "import savedata\nsavedata.save('a', '中' * 70)\nsavedata.save('b', float('inf'))"
    image, printed = play(source, "wait", status=1)
    assert "ValueError: a value is None" in printed
    assert shows(image, "line 3")


def test_a_number_given_as_text_is_refused_in_plain_words(play):
    source = "import framebuf\nframebuf.FrameBuffer(bytearray(8), 8, 8, 0).text(12, 0, 0)"
    assert "TypeError: can't convert int to str implicitly" in play(source, status=1)[1]


def test_text_keeps_its_descenders():
    def drawn(letter):
        framebuf.FrameBuffer(cell := bytearray(8), 8, 8, framebuf.MONO_HLSB).text(letter, 0, 0)
        return cell

    assert [drawn(letter)[7].bit_count() for letter in "gyqu"] == [2, 2, 1, 0]


@pytest.mark.parametrize("keys", ["", "a", "wait", "a wait"])
def test_a_screenshot_has_a_whole_frame(play, keys):
    loop = "while True:\n for colour in (31, 0x7E0, 0xF800):\n  s.fill(colour)\n  s.show()"
    image, _ = play(RED + "from screen import Screen\ns = Screen(h.lcd)\n" + loop, keys)
    assert len(image.getcolors()) == 1


@pytest.mark.parametrize(("name", "instead"), [("PWM", "buzzer.tone"), ("I2C", "screen.Screen")])
def test_a_port_is_pointed_to_our_drivers(play, name, instead):
    assert shows(play(f"from machine import {name}", "wait", status=1)[0], instead)


def test_an_error_is_printed_with_the_owners_lines_and_none_of_ours(play, tmp_path):
    (tmp_path / "art.py").write_text("def dot(screen):\n    screen.fill_rect(160 / 2, 0, 4, 4, 1)")
    source = RED + "import art, screen\nart.dot(screen.Screen(h.lcd))  # 点"
    assert play(source, "wait", status=1)[1].splitlines() == [
        "Traceback (most recent call last):",
        '  File "/programs/mine.py", line 5, in <module>',
        "    art.dot(screen.Screen(h.lcd))  # 点",
        '  File "/programs/art.py", line 2, in dot',
        "    screen.fill_rect(160 / 2, 0, 4, 4, 1)",
        "TypeError: 'float' object cannot be interpreted as an integer",
    ]


def test_so_is_the_error_of_a_task_that_nothing_awaits(play):
    source = """import asyncio
async def fail():
    1 // 0
async def main():
    asyncio.create_task(fail())
    await asyncio.sleep(0.1)
asyncio.run(main())"""
    assert play(source, status=1)[1].splitlines()[1:3] == [
        '  File "/programs/mine.py", line 3, in fail',
        "    1 // 0",
    ]


@pytest.mark.parametrize("line", ["\0", "x = 1  # \0", "x = '\0'"])
@pytest.mark.parametrize("name", ["mine.py", "other.py"])
def test_a_nul_byte_is_named_with_its_line(play, tmp_path, name, line):
    (tmp_path / "other.py").write_text(f"\n{line}")
    printed = play(f"\n{line}" if name == "mine.py" else "import other", status=1)[1]
    assert f"{name}, line 2, has a NUL byte" in printed
    assert "interpreter.py" not in printed


SCREEN = RED + "import framebuf, screen\ns = screen.Screen(h.lcd)\n"
SPRITE = "framebuf.FrameBuffer(bytearray(8), 2, 2, framebuf.RGB565)"


@pytest.mark.parametrize(
    "drawing", ["s.text('Hi', 0, 0, 31)", "while True: s.fill(31)", f"s.blit({SPRITE}, 0, 0)"]
)
def test_drawing_that_is_never_shown_gets_one_warning(play, drawing):
    (line,) = play(SCREEN + drawing, "wait")[1].splitlines()
    assert "/programs/mine.py, line 6, drew on a Screen that was never shown" in line


@pytest.mark.parametrize(
    "drawing",
    [
        "",
        "s.fill(31); s.show(); s.fill(0xFFFF)",
        "s.fill(31); h.lcd.show(s)",
        "s.fill(-1); s.show()",
    ],
)
def test_drawing_that_is_shown_gets_none(play, drawing):
    assert play(SCREEN + drawing, "wait")[1] == ""


@pytest.mark.parametrize(
    "drawing",
    [
        "s.fill(0xFF0000)",
        "s.text('Hi', 0, 0, 0xFF0000)",
        f"{SPRITE}.pixel(0, 0, 0xFF0000)",
        "s.palette.append(0xFF0000)",
    ],
)
def test_a_colour_of_24_bits_gets_one_warning(play, drawing):
    (line,) = play(SCREEN + f"for _ in range(3): {drawing}; s.show()", "wait")[1].splitlines()
    assert "line 6, gave the colour 0xff0000" in line
    assert line.endswith("0xf800.")
