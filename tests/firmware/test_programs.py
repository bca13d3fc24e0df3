"""The owner's programs on a handheld, and the drivers that they use."""

import struct

import pytest

from support.player import Player, handheld, start, with_programs
from support.scenarios.saved import preset
from support.scenarios.screens import MIDGAME

DRIVERS = "import hardware, time\nh = hardware.build()\n"
FILL = DRIVERS + "assert __name__ == '__main__'\nh.lcd.fill({})\n"
NOISY = DRIVERS + (
    "h.buzzer.set_volume(2)\nh.buzzer.play((440,), 900)\nh.buzzer.rumble(9000)\n"
    "for _ in range(150):\n h.buzzer.tick()\n time.sleep_ms(1)\n"
)


def at_the_list(programs, board=None, held=("a",), **settings):
    made = with_programs(preset(handheld(board), MIDGAME, **settings), programs)
    made.held.update(held)
    player = Player(made, 900)
    made.held.clear()
    player.wait(100)
    return player


def run(source, board=None):
    player = at_the_list({"mine.py": source}, board)
    player.tap("a", then_ms=1200)
    return player


@pytest.mark.parametrize("board", [None, "ili9341", "pygamer", "pico"])
def test_a_held_at_power_on_lists_them_and_reset_brings_the_game_back(board):
    programs = {
        "Red.py": FILL.format(0xF800),
        "blue.py": "\ufeff" + FILL.format(31),
        "._a.py": "?",
        "a.txt": "",
    }
    player = at_the_list(programs, board)
    assert [words for _, words in player.scene().page[:4]] == [
        "Programs\t1 of 2",
        "blue\t",
        "Red\t",
        "",
    ]
    writes = (
        player.handheld.files.commits,
        player.handheld.flash and len(player.handheld.flash.operations),
    )
    player.tap("a", then_ms=1000)
    assert player.image().getcolors() == [(160 * player.image().height, (0, 0, 255))]
    assert writes == (
        player.handheld.files.commits,
        player.handheld.flash and len(player.handheld.flash.operations),
    )
    player.power_cycle()
    player.wait(300)
    assert player.tiles() == MIDGAME


def test_the_menus_last_item_leads_there_and_b_goes_back():
    player = at_the_list({"red.py": FILL.format(0xF800)}, held=())
    player.tap("menu up a b")
    assert player.sees("15 of 15")
    player.tap("a a", then_ms=600)
    assert player.image().getpixel((80, 60)) == (255, 0, 0)


def test_b_leaves_the_list_for_the_game():
    player = at_the_list({"red.py": ""})
    player.tap("b")
    assert player.tiles() == MIDGAME


def test_with_no_programs_neither_way_shows():
    player = at_the_list({"notes.txt": ""})
    assert player.picture() == start(MIDGAME).picture()
    player.tap("menu up")
    assert not player.sees("Programs")


CANCELLED = """import asyncio
async def beat(): await asyncio.sleep(9)
async def main():
    task = asyncio.create_task(beat())
    task.cancel()
    await task
asyncio.run(main())"""


@pytest.mark.parametrize("ending", ["", "1 // 0", CANCELLED, "raise BaseException"])
def test_the_sound_and_the_motor_go_off_when_it_ends(ending):
    made = run(NOISY + ending).handheld
    assert made.speaker.sounds
    assert made.motor_edges[-2][1] == 1
    assert made.speaker.at_rest()
    assert not made.rumbling()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1\r\nx = = 2", ["line 2", "SyntaxError"]),
        ("def f():\n raise ValueError('no good')\nf()", ["line 2", "ValueError", "no good"]),
        (DRIVERS + "h.lcd.fill('red')", ["line 3", "TypeError"]),
        (CANCELLED, ["CancelledError"]),
        ("import sys\nsys.exit('No level file')", ["line 2", "No level file"]),
        ("from machine import Pin\nPin(15).on()", ["line 2", "not an output"]),
        ("raise OSError('x' * 999)", ["line 1", "xxxxxxxx"]),
    ],
)
def test_an_error_shows_its_file_line_and_message(source, words):
    player = run(source)
    assert [each for each in ["programs/mine.py", *words] if not player.sees(each)] == []


def test_a_programs_less_than_and_greater_than_are_not_the_menus_arrows():
    player = run("import sys\nsys.exit('Score > 10 <3')")
    assert player.sees("Score > 10 <3")
    assert not player.sees("Score \x10 10")
    assert not player.sees("10 \x113")


@pytest.mark.parametrize("button", ["a", "b", "menu", "left"])
def test_after_an_error_any_button_leads_to_the_list_as_the_screen_says(button):
    player = run("1 // 0")
    assert player.sees("Any button: back to the list")
    player.wait(600)
    player.tap(button, then_ms=900)
    assert player.scene().page[1][1] == "mine\t"


def test_an_error_stays_while_the_player_is_still_tapping():
    player = at_the_list({"mine.py": "1 // 0"})
    player.tap("a" + " left right" * 6, then_ms=200)
    assert player.sees("ZeroDivisionError")


def test_the_games_own_error_shows_its_file_and_line(lib):
    path = lib / "app" / "tunes.py"
    path.write_text("\n\nraise KeyError('tune')")
    player = Player(handheld(), 1000)
    assert player.sees("app/tunes.py")
    assert player.sees("line 3")


def test_its_end_is_told_in_the_players_language():
    player = at_the_list({"mine.py": "pass"}, language="zh")
    player.tap("a", then_ms=1200)
    assert player.image().getbbox()
    assert not player.sees("Finished")


def test_the_screen_is_cleared_before_it_starts():
    assert run("import time\ntime.sleep(9)").image().getbbox() is None


@pytest.mark.parametrize("board", [None, "pico"])
@pytest.mark.parametrize(
    "source",
    ["pass", DRIVERS, "import sys\nsys.exit()", "raise SystemExit(0)", FILL.format(0xF800)],
)
def test_after_its_end_a_press_leads_to_the_list_and_b_to_the_game(source, board):
    player = run(source, board)
    assert player.sees("Finished") != ("fill" in source)
    assert (player.image().getpixel((0, 0)) == (255, 0, 0)) == ("fill" in source)
    for _ in range(2):
        player.wait(500)
        player.tap("left", then_ms=700)
        assert player.sees("mine")
        player.tap("a", then_ms=1200)
    player.wait(500)
    player.tap("a", then_ms=700)
    player.tap("b")
    assert player.tiles() == MIDGAME


@pytest.mark.parametrize("board", [None, "pico"])
@pytest.mark.parametrize("ending", ["", FILL.format(31), "1 // 0"])
def test_after_any_ending_the_list_is_on_that_program_so_a_runs_it_again(board, ending, capsys):
    player = at_the_list({f"{n:02}.py": f"print({n})\n{ending}" for n in range(12)}, board)
    player.tap("up up")
    player.tap("a a", then_ms=2000)
    assert player.sees("11 of 12")
    player.tap("a", then_ms=1000)
    assert capsys.readouterr().out == "10\n10\n"


@pytest.mark.parametrize("presses", [31, 33, 70, -1, -40])
def test_a_long_list_shows_and_runs_the_program_at_any_position(presses, capsys):
    player = at_the_list({f"p{n:03}.py": f"print({n})" for n in range(100)})
    player.tap(("down " if presses > 0 else "up ") * abs(presses), then_ms=60)
    chosen = presses % 100
    rows = [words for _, words in player.scene().page]
    first = int(rows[1][1:])
    assert rows[0] == f"Programs\t{chosen + 1} of 100"
    assert rows[1:8] == [f"p{n:03}\t" for n in range(first, first + 7)]
    player.tap("a", then_ms=1000)
    assert capsys.readouterr().out == f"{chosen}\n"


def test_the_menu_looks_no_further_than_the_first_program():
    player = at_the_list({f"{n}/main.py": "" for n in range(9)}, held=())
    looked_at = []
    player.handheld.files.on_use = lambda path, to_list: looked_at.append(path)
    player.tap("menu up")
    assert player.sees("Programs")
    assert [path for path in looked_at if path.endswith("main.py")] == ["/programs/0/main.py"]


def test_a_folder_is_listed_by_its_name_and_runs_inside_itself(capsys):
    main = "import os, sys\nprint(open('level.txt').read(), os.getcwd(), *sys.argv)"
    files = {"pong/main.py": main, "pong/ball.py": "", "pong/level.txt": "1", "data/a.py": ""}
    player = at_the_list(files | {"z.py": "import os, sys\nprint(os.getcwd(), *sys.argv)"})
    assert [words for _, words in player.scene().page[1:4]] == ["pong\t", "z\t", ""]
    player.tap("a b down a", then_ms=1500)
    assert capsys.readouterr().out == "1 /programs/pong pong\n/ z\n"


@pytest.mark.parametrize(
    ("source", "encoding", "is_refused"),
    [
        ("print(1)", "utf-16", True),
        ("print('中文')", "gbk", True),
        ("print('中文')", "utf-8", False),
    ],
)
def test_a_program_in_another_encoding_is_told_to_be_utf_8(source, encoding, is_refused, capsys):
    player = at_the_list({"mine.py": ""})
    player.handheld.files.contents["/programs/mine.py"] = source.encode(encoding)
    player.tap("a", then_ms=1200)
    assert player.sees("UTF-8") == player.sees("mine.py") == is_refused
    assert not player.sees("launcher")
    assert ("mine.py must be saved as UTF-8" in capsys.readouterr().err) == is_refused


@pytest.mark.parametrize("board", [None, "ili9341"])
def test_a_fill_is_one_window_and_a_blit_after_it_lands_where_it_did_before(board):
    dot = "h.lcd.blit(3, 4, 1, 1, b'\\xff\\xff')\n"
    player = run(FILL.format(31) + dot + "h.lcd.fill(0)\n" + dot + "time.sleep(9)", board)
    panel = player.handheld.panel
    assert panel.windows[-2][1:] == (0, 0, panel.width, panel.height)
    assert player.image().getbbox() == (3, 4, 4, 5)


@pytest.mark.parametrize("board", [None, "ili9341"])
def test_show_gives_a_frame_buffer_its_right_colours(board):
    player = run(
        DRIVERS
        + """import framebuf
lcd = h.lcd
pixels = bytearray(2 * lcd.width * lcd.height)
frame = framebuf.FrameBuffer(pixels, lcd.width, lcd.height, framebuf.RGB565)
for x, colour in enumerate((0xF800, 0x07E0, 0x001F)):
    frame.pixel(157 + x, lcd.height - 1, colour)
lcd.show(frame)
while not h.dpad.is_held(h.dpad.RIGHT):
    time.sleep_ms(5)
palette = framebuf.FrameBuffer(bytearray(4), 2, 1, framebuf.RGB565)
palette.pixel(1, 0, 0xFFE0)
lcd.show(framebuf.FrameBuffer(bytearray(b"\\x01"), 1, 8, framebuf.MONO_VLSB), palette)
""",
        board,
    )
    image = player.image()
    corner = [image.getpixel((157 + x, image.height - 1)) for x in range(3)]
    assert corner == [(255, 0, 0), (0, 255, 0), (0, 0, 255)]
    player.tap("right")
    assert player.image().getbbox() == (0, 0, 1, 1)
    assert player.image().getpixel((0, 0)) == (255, 255, 0)


@pytest.mark.parametrize("before", ["", "h.lcd.fill(0)\nh.lcd.sleep(True)\nh.lcd.sleep(False)\n"])
def test_the_panel_can_be_put_to_sleep_while_it_is_starting_or_waking(before):
    player = run(DRIVERS + before + "h.lcd.sleep(True)\nh.lcd.configure()\ntime.sleep(9)")
    assert player.handheld.errors == []
    assert not player.handheld.panel.awake


@pytest.mark.parametrize("board", [None, "pico"])
def test_it_starts_and_ends_with_a_soft_reset_and_finds_nothing_of_the_games(board, capsys):
    player = run("import sys\nprint(*{name.split('.')[0] for name in sys.modules})", board)
    assert set(capsys.readouterr().out.split()) == {"launcher2048", *BUILT_IN}
    assert player.handheld.resets == ["soft", "soft"]


@pytest.mark.parametrize("name", ["board2048", "app", "game", "saves", "hardware", "launcher"])
def test_its_own_modules_come_before_ours(name, capsys):
    files = {"own/main.py": f"import {name}\nprint({name}.MINE)", f"own/{name}.py": "MINE = 7"}
    player = at_the_list(files)
    player.tap("a", then_ms=1500)
    assert capsys.readouterr().out == "7\n"
    assert player.sees("Finished")


BUILT_IN = ["array", "binascii", "collections", "json", "machine", "os", "struct", "time"]


@pytest.mark.parametrize("board", [None, "pico"])
@pytest.mark.parametrize("main", ["a.py", "a/main.py"])
def test_no_neighbour_stands_in_for_a_built_in_module_that_ours_import(board, main):
    source = FILL.format(31) + "import board2048, dpad, savedata, screen\nsavedata.save('a', 1)"
    folder = main[: main.rfind("/") + 1]
    others = {f"{folder}{name}.py": "1 // 0" for name in [*BUILT_IN, "io"]}
    player = at_the_list(others | {main: source + "\ntime.sleep(9)"}, board)
    player.tap("a", then_ms=1500)
    assert player.handheld.errors == []
    assert player.image().getpixel((0, 0)) == (0, 0, 255)


def test_the_a_that_started_it_does_not_count(capsys):
    player = at_the_list({"mine.py": DRIVERS + "print(h.dpad.is_held(4), len(h.dpad.presses))"})
    player.tap("a", down_ms=1500, then_ms=1000)
    assert capsys.readouterr().out == "False 0\n"


@pytest.mark.parametrize("ending", ["", "1 // 0"])
def test_the_game_goes_on_at_its_own_speed(ending):
    player = run("import machine\nmachine.freq(48_000_000)\n" + ending)
    assert player.handheld.mcu.cpu_hz == 120_000_000


def test_the_power_switch_is_no_error_of_the_programs():
    player = run(NOISY + "time.sleep(9)")
    player.switch_off()
    assert not player.on
    assert (player.handheld.errors, player.handheld.resets) == ([], ["soft"])


def test_ctrl_c_leaves_a_quiet_prompt_and_no_handover():
    player = run(NOISY + "import machine\nmachine.freq(48_000_000)\nwhile True: time.sleep_ms(5)")
    made = player.handheld
    made.interrupt()
    player.wait(100)
    assert made.at_prompt
    assert not made.rumbling()
    assert made.mcu.cpu_hz == 120_000_000
    assert not any(made.backup.data[:4])


@pytest.mark.parametrize("board", [None, "pico"])
@pytest.mark.parametrize("kind", range(5))
def test_a_handover_that_outlives_a_press_of_reset_is_not_obeyed(board, kind):
    player = run(FILL.format(0xF800) + "time.sleep(9)", board)
    made = player.handheld
    words = [0x20482048 + kind, made.clock.ticks_ms(), 0, 0]
    player.switch_off()
    made.backup.data[:16] = struct.pack("<4I", *words)
    player.switch_on(1000)
    assert player.tiles() == MIDGAME


@pytest.mark.parametrize(("age_ms", "is_obeyed"), [(9000, True), (11_000, False)])
def test_a_handover_waits_for_a_slow_start_but_not_for_ever(age_ms, is_obeyed):
    seam = (made := handheld()).power_on()
    handover = seam.load("launcher2048.handover")
    with pytest.raises(SystemExit):
        handover.leave(handover.RUN, 1, 2)
    made.clock.sleep_ms(age_ms)
    left = handover.take()
    said = left and (left.kind, left.language, left.program, left.report_size)
    assert said == ((handover.RUN, 1, 2, 0) if is_obeyed else None)
    assert handover.take() is None


@pytest.mark.parametrize("board", [None, "pico"])
@pytest.mark.parametrize("start", ["Long ", "Long x", "Long xx"])
def test_a_message_that_is_too_long_to_carry_is_cut_and_keeps_its_place(board, start):
    player = run(f"\nraise ValueError('{start}' + '中' * 999)", board)
    assert [
        each for each in ("mine.py", "line 2", "ValueError", "Long") if not player.sees(each)
    ] == []
    assert "/2048.err" not in player.handheld.files.contents


def test_an_rp2040_with_no_room_for_the_error_still_shows_that_there_was_one():
    player = at_the_list({"mine.py": "1 // 0"}, "pico")
    player.handheld.files.full = True
    player.tap("a", then_ms=1500)
    assert player.sees("Something went wrong")


def test_a_picture_that_is_left_alone_gives_way_to_the_list_and_then_sleeps():
    player = run(FILL.format(0xF800))
    player.wait(122_000)
    assert player.sees("mine")
    player.wait(121_000)
    assert not player.handheld.panel.awake


WRITES = [
    "open('best.txt', 'w')",
    "open('/programs/mine.py', 'w').write('x')",
    "import io\nwith io.open('/programs/mine.py', 'a') as file: file.write('x')",
    "import os; os.mkdir('scores')",
    "import os; os.remove('/programs/mine.py')",
    "import os; os.rename('/programs/mine.py', '/a.py')",
]


@pytest.mark.parametrize("source", WRITES)
def test_on_a_samd51_a_write_changes_nothing_and_names_savedata(source):
    player = run(source)
    assert player.sees("savedata")
    assert player.handheld.files.contents == {"/programs/mine.py": source.encode()}
    assert player.handheld.files.folders == {""}


@pytest.mark.parametrize("source", WRITES)
def test_on_an_rp2040_it_may_write(source):
    assert run(source, "pico").sees("Finished")


@pytest.mark.parametrize("board", [None, "pico"])
def test_it_can_take_the_risk_on_purpose_and_stays_in_its_folder(board):
    source = "import savedata\nsavedata.allow_file_writes()\nwith open('a', 'w') as f: f.write('7')"
    player = at_the_list({"pong/main.py": source}, board)
    player.tap("a", then_ms=1500)
    assert player.handheld.files.contents["/programs/pong/a"] == b"7"


def test_after_ctrl_c_the_files_can_be_written_again():
    player = run("import time\nwhile True: time.sleep_ms(5)")
    assert player.handheld.files.read_only
    player.handheld.interrupt()
    player.wait(100)
    assert not player.handheld.files.read_only


def test_an_rp2040_collects_garbage_again_after_a_program():
    assert run("import gc\ngc.disable()", "pico").handheld.mcu.collects
