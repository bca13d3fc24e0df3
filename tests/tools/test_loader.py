"""The real build and its loader, on MicroPython's unix port with the models for hardware."""

import struct
import zlib

import pytest

from host_sim.models.flash import TEARS
from host_sim.tools.board import names
from host_sim.tools.build import image
from support.player import handheld
from support.unix_board import SCENARIO


@pytest.fixture
def board(unix_board):
    return unix_board


def simulated(board=None):
    """Return what the scenario prints when the simulator runs the source."""
    scenario = {}
    exec(SCENARIO.read_text("utf-8").replace("import vfs", ""), scenario)
    made, sums = handheld(board), []
    made.run(scenario["script"](made, sums.append))
    assert len(set(sums)) > 8
    return [str(checksum) for checksum in sums]


def test_the_first_start_unpacks_and_the_next_writes_nothing(board):
    first, second = board.copy().run(), board.run()
    size = len(board.game().image)
    assert first.operations == -(-size // 8192) + -(-size // 512)
    assert second == (simulated(), 0)
    assert len(set(first.lines)) > 8


def test_an_image_alone_plays_and_says_so_once_it_is_overwritten(board):
    board.copy().run("import board2048")
    assert board.copy(board.game().files()).run() == (simulated(), 0)
    flash = bytearray(board.flash.read_bytes())
    flash[image.address(len(board.game().image), 0x60000) + 9000] ^= 1
    board.flash.write_bytes(flash)
    lines, operations = board.run()
    assert "overwritten. Run `python3 scripts/arcade2048 flash`" in lines[-1]
    assert operations == 0
    assert board.copy().run().operations > 0


@pytest.mark.parametrize("tear", TEARS)
def test_a_cut_in_unpacking_heals(board, sample, tear):
    program = "import board2048; print(board2048.DOWN)"
    for nth in sample([1, 2, 18, 19, 100], 1):
        board.flash.write_bytes(b"")
        assert board.copy().run(program, f"h.flash.cut_at({nth}, {tear!r})") == ([], nth)
        assert board.run(program).lines == ["3"]
        assert board.run(program) == (["3"], 0)


UNUSABLE = {
    "too little spare": "h.flash.binary = Binary(end=ADDRESS - 512)",
    "too large": "h.flash.binary = Binary(end=0x5C000)",
    "in doubt": "h.flash.binary = Binary(0x40000, has_literal_pool=False)",
    "or where it ends": "h.flash.binary.data[0x30000:0x30010] = h.flash.binary.ram[:16]",
    "no ROMFS": "h.flash = None",
}


@pytest.mark.parametrize("reason", UNUSABLE)
def test_beside_a_micropython_that_will_not_do_it_writes_nothing_and_says_why(board, reason):
    address = image.address(len(board.game().image), 0x60000)
    lines, operations = board.copy().run(prepare=UNUSABLE[reason].replace("ADDRESS", str(address)))
    assert reason in lines[-1]
    assert "Install stock 1.29" in lines[-1]
    assert operations == 0


@pytest.mark.parametrize("fault", ["h.flash.dead_blocks.add(-2)", "h.flash.hung = True"])
def test_a_write_that_fails_is_sent_to_the_bootloader(board, fault):
    said = board.copy().run(prepare=fault).lines[-1]
    assert (
        said
        == "ImportError: the flash could not be written: see `python3 scripts/arcade2048 bundle -h`"
    )


def test_an_earlier_versions_packed_copy_is_never_run(board):
    packed = image.pack(b"M\x06" + bytes(900))
    header = board.game().header.with_packed_copy(bytes(600), packed)
    board.copy(more=image.split(packed) | {image.HEADER_FILE: bytes(header)})
    assert board.run().lines[-1].endswith("cut short. Run `python3 scripts/arcade2048 flash`")


def test_an_rp2040_plays_from_plain_files(board):
    assert board.copy(board.game("rp2").files()).run(board="pico").lines == simulated("pico")


def test_an_rp2040_moves_a_whole_copy_into_place_beside_the_owners_files(board):
    board.copy(board.game("rp2").files_to_copy(), {"arcade2048/notes.txt": b"mine"})
    assert board.run(board="pico").lines == simulated("pico")
    assert board.paths() >= {"arcade2048/notes.txt", *board.game("rp2").files()}
    assert not [path for path in board.paths() if path.startswith("update2048")]


WIRING = {"samd": None, "rp2": "pico"}
AS_THE_GAME = "import _pack; _pack.put_game_first_on_path(); "
WHICH_BUILD = AS_THE_GAME + "import app.tunes; print(hasattr(app.tunes, 'EXTRA'))"


def two_builds(board, lib, chip):
    """Install and start one build, and return the files of a newer one."""
    board.copy(board.game(chip).files_to_copy()).run("import dpad", board=WIRING[chip])
    with (lib / "app" / "tunes.py").open("a") as file:
        file.write("EXTRA = (440,), 10\n")
    return board.game(chip).files_to_copy()


@pytest.mark.parametrize("chip", WIRING)
def test_a_tool_finds_the_games_modules_on_a_board_that_has_imported_nothing(board, chip):
    board.copy(board.game(chip).files_to_copy())
    assert board.run(WHICH_BUILD, board=WIRING[chip]).lines == ["False"]


@pytest.mark.parametrize("chip", WIRING)
def test_the_game_that_was_there_starts_until_the_last_file_of_a_copy(board, lib, chip):
    *most, last = two_builds(board, lib, chip).items()
    for start in range(0, len(most), 4):
        board.add(dict(most[start : start + 4]))
        assert board.run(WHICH_BUILD, board=WIRING[chip]) == (["False"], 0)
    assert board.add(dict([last])).run(WHICH_BUILD, board=WIRING[chip]).lines == ["True"]


@pytest.mark.parametrize("renames", [0, 1, 2, 30, -1])
def test_an_rp2040_that_is_cut_while_it_moves_a_copy_goes_on(board, lib, renames):
    newer = two_builds(board, lib, "rp2")
    moved = {path for path in newer if path.startswith("update2048")}
    renames %= len(moved | names.all_parents(moved))  # It first tries each folder as a whole.
    cut = (
        f"import os\nplain, turns = os.rename, list(range({renames}))\n"
        "os.rename = lambda old, new: (turns.pop(), plain(old, new))\nimport dpad"
    )
    assert "IndexError" in board.add(newer).run(cut, board="pico").lines[-1]
    assert board.run(WHICH_BUILD, board="pico").lines == ["True"]
    assert "update2048" not in board.paths()


@pytest.mark.parametrize("chip", WIRING)
def test_a_first_copy_that_is_cut_short_says_so_and_runs_nothing(board, chip):
    *most, _ = board.game(chip).files_to_copy().items()
    lines, operations = board.copy(dict(most)).run(board=WIRING[chip])
    assert lines[-1].endswith("cut short. Run `python3 scripts/arcade2048 flash`")
    assert operations == 0


def test_the_loader_starts_an_image_whose_header_is_in_the_released_format(board):
    romfs = b"\xd2\xcd\x31\x14\x05\x12\x07main.py\x02\x08print(7)"
    header = b"A2K2" + struct.pack("<II", len(romfs), zlib.crc32(romfs)) + bytes(17)
    board.flash.write_bytes(bytes(0x5E000) + romfs)
    assert board.copy(more={"pack2048.hdr": header}).run() == (["7"], 0)


def test_a_stub_that_outlives_its_module_says_so(board):
    board.copy(more={"lib/gone.mpy": board.game().files()["lib/dpad.mpy"]})
    assert board.run("import gone").lines[-1] == "ImportError: gone is not in this build"


@pytest.mark.parametrize("part", ["pack2048.00", "pack2048.05"])
def test_a_damaged_copy_is_never_run_or_written(board, part):
    data = bytearray(board.game().files_to_copy()[part])
    data[199] ^= 1
    lines, operations = board.copy(more={part: data}).run()
    assert "cut short" in lines[-1]
    assert operations == 0


@pytest.mark.parametrize(
    "boot",
    [
        "import board2048",
        "import hardware",
        "from dpad import A",
        "import hardware.lcd, hardware, board2048, board2048",
        "import menu, game, app, view.mine",
    ],
)
def test_the_game_starts_after_any_imports(board, boot):
    theirs = dict.fromkeys(["menu.py", "game.py", "app.py", "lib/view/mine.py"], b"mine = 1")
    board.copy(more=theirs).run("import dpad")
    assert board.run(f"{boot}\nimport main").lines == simulated()


def test_the_owners_modules_are_not_hidden(board):
    theirs = dict.fromkeys(["paint.py", "lib/game/snake.py"], b"mine = 1")
    program = "import hardware, paint, game.snake; print(paint.mine + game.snake.mine)"
    assert board.copy(more=theirs).run(program).lines == ["2"]


@pytest.mark.parametrize("first", ["board2048", "hardware", "dpad"])
def test_the_names_that_the_docs_teach_work_from_a_fresh_prompt(board, first):
    program = f"""
import {first}
import board2048, hardware
handheld = hardware.build()
import dpad, game, lcd, buzzer
print(game.mine, lcd.mine, buzzer.mine)
print(dpad.A, dpad.B, dpad.MENU, board2048.Board(values=[2] * 16).move(direction=board2048.LEFT))
handheld.lcd.sleep(asleep=False)
handheld.lcd.configure()
handheld.lcd.blit(x=0, y=0, width=1, height=1, pixels=b"ab")
handheld.lcd.light()
handheld.buzzer.play(notes=(440,), step_ms=10)
while not handheld.dpad.presses:
    handheld.lcd.wait(duration_ms=2)
print(handheld.dpad.presses.popleft())
"""
    theirs = dict.fromkeys(["game.py", "lib/lcd.py", "lib/buzzer.py"], b"mine = 7")
    board.copy(more=theirs).run("import dpad")
    assert board.run(program).lines == ["7 7 7", "4 5 6 True", "0"]


@pytest.mark.parametrize("name", ["extra", "kit.deep.tool"])
def test_a_makers_module_is_built_and_its_traceback_has_file_and_function(board, lib, name):
    path = lib / f"{name.replace('.', '/')}.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text('"""Mine."""\n\ndef half(of):\n    return of // 0\n')
    (path.parent / f"._{path.name}").write_bytes(b"\0\5\x16\7")  # As macOS leaves them.
    lines = board.copy().run(f"import hardware, {name}\n{name}.half(of=4)").lines
    assert f'"{path.relative_to(lib).as_posix()}"' in lines[-2]
    assert lines[-2].endswith("in half")


def test_a_makers_code_and_data_run_as_they_do_in_the_simulator(board, lib, capsys):
    (lib / "pk").mkdir()
    (lib / "pk" / "sub.py").write_text("class Thing:\n def __init__(self): self._v = 5")
    (lib / "pk" / "level.txt").write_text("maze")
    (lib.parent / "main.py").write_text(
        "import pk.sub as s\nfrom micropython import const\nthing = s.Thing()\nthing.n = const(3)\n"
        "with open('/arcade2048/pk/level.txt') as file:\n"
        " print(__name__, getattr(thing, '_v', 0), thing.n, file.read())"
    )
    handheld().run(iter([10]))
    assert capsys.readouterr().out == "__main__ 5 3 maze\n"
    assert board.copy().run().lines[-1] == "__main__ 5 3 maze"


def test_a_copy_plays_as_the_whole_game_does_and_has_the_drivers(board):
    board.copy(board.game().to_copy().files_to_copy())
    program = "import board2048, dpad, hardware; print(hardware.build().lcd.width)"
    assert board.run(program).lines == ["160"]
    assert board.run().lines == simulated()


@pytest.mark.parametrize(("chip", "place"), [("rp2", "line 2"), ("samd", "fail")])
def test_the_error_screen_names_the_line_or_else_the_function(board, lib, chip, place):
    (lib / "oops.py").write_text("def fail():\n    1 // 0\n")
    program = AS_THE_GAME + (
        "import io, oops, sys\nfrom app.error import _location\ntext = io.StringIO()\n"
        "try: oops.fail()\nexcept Exception as error: sys.print_exception(error, text)\n"
        "print(_location(text.getvalue()))"
    )
    board.copy(board.game(chip).files_to_copy())
    (printed,) = board.run(program, board=WIRING[chip]).lines
    assert printed.endswith(f"oops.py', {place!r}]")


def launch(board, source, more=None, boot=""):
    """Return what a program prints, and then the report that it leaves for the error screen."""
    program = f"""{boot}
{AS_THE_GAME}from launcher2048 import handover, report, runner
try: runner.run('/programs/a.py', 0, 0)
except SystemExit: print(*report.fetch(handover.take().report_size), sep='|')"""
    board.copy(more={"programs/a.py": source.encode()} | (more or {})).run("import dpad")
    return board.run(program).lines


@pytest.mark.parametrize("boot", ["", "import savedata"])
def test_a_program_finds_the_owners_modules_and_its_error_is_kept(board, boot):
    theirs = dict.fromkeys(["game.py", "programs/board2048.py", "programs/saves.py"], b"mine = 1")
    source = "import game, board2048, saves, savedata\n"
    source += "print(__name__, game.mine + board2048.mine + saves.mine)\nraise KeyError(7)"
    lines = launch(board, source, theirs, boot)
    assert lines[0] == "__main__ 3"
    assert "KeyError|7|" in lines
    assert lines[-2] == '  File "/programs/a.py", line 3, in <module>'


def test_a_program_gets_a_built_in_module_as_the_owner_has_extended_it(board):
    theirs = {"lib/struct.py": b"from ustruct import *\nMINE = 5"}
    assert launch(board, "import hardware, struct\nprint(struct.MINE)", theirs)[0] == "5"


def test_another_program_called_time_does_not_break_the_drivers(board):
    source = "import hardware, time\nprint(hardware.build().lcd.width, hasattr(time, 'ticks_ms'))"
    assert launch(board, source, {"programs/time.py": b"1 // 0"})[0] == "160 True"


STRAYS = {
    f"{name}{ending}": b"1 // 0"
    for names, ending in (("io os time", "/notes.txt"), ("binascii json machine struct", ".py"))
    for name in names.split()
}
USES_THE_DRIVERS = "import savedata, screen, hardware\nprint(hardware.build().lcd.width)"


def test_nothing_in_the_root_replaces_a_built_in_module_for_a_program(board):
    assert launch(board, USES_THE_DRIVERS, STRAYS)[0] == "160"


@pytest.mark.parametrize("chip", WIRING)
def test_nothing_in_the_root_replaces_a_built_in_module_at_the_prompt_or_in_the_game(board, chip):
    board.copy(board.game(chip).files_to_copy(), STRAYS)
    assert board.run(USES_THE_DRIVERS, board=WIRING[chip]).lines == ["160"]
    assert board.run(board=WIRING[chip]).lines == simulated(WIRING[chip])
