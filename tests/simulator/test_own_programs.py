"""`arcade2048 play PROGRAM.py`."""

import pytest
from PIL import Image

from host_sim import simulator
from host_sim.simulator import programs
from support.paths import ROOT
from support.player import handheld, shows

RED = "import hardware, time, machine\nh = hardware.build()\nh.lcd.fill(0xF800)\n"
WAITS = {
    "sleep": "time.sleep(0.01)",
    "sleep_us": "time.sleep_us(500)",
    "idle": "machine.idle()",
    "lightsleep": "machine.lightsleep(5)",
    "ticks": "t = time.ticks_ms()\n while time.ticks_diff(time.ticks_ms(), t) < 5: pass",
    "seconds": "t = time.time_ns()\n while time.time_ns() < t + 9**7: pass",
    "asyncio": "import asyncio\n asyncio.run(asyncio.sleep_ms(5))",
    "none": "pass",
    "swallowed": "try: time.sleep_ms(5)\n except: pass",
}


@pytest.fixture
def play(cli, tmp_path):
    def run(source, keys="", status=0):
        (tmp_path / "mine.py").write_text(source)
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


def test_its_files_are_the_handhelds_and_its_neighbours_can_be_imported(play, tmp_path):
    (tmp_path / "neighbour_of_mine.py").write_text("NAME = 'best.txt'")
    source = f"""import os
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


def test_a_program_that_is_not_there(cli, tmp_path):
    assert "There is no file" in cli("play", tmp_path / "typo.py", status=1)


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
