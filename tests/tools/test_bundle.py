"""`arcade2048 bundle`, through models of the bootloaders."""

import random
import struct
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from host_sim.problem import Problem
from host_sim.tools import build
from host_sim.tools.build import stock, trees
from host_sim.wiring import boardfile, uf2 as uf2_reader
from support.builds import files_to_copy
from support.fake_board import FakeBoard, copy, plug_in, uf2
from support.uf2_bootloaders import Rp2040, Samd51
from support.uf2_files import micropython

OUT = Path("build", "arcade2048.uf2")
# Each chip's bootloader, its flash's size, and where the program and the filesystem are in it.
CHIPS = {"samd": (Samd51, 0x80000, 0x4000, 0x70000), "rp2": (Rp2040, 0x200000, 0, 0xA0000)}
BOARDS = {"samd": None, "rp2": "pico"}


@pytest.fixture
def bundle(cli, tmp_path, monkeypatch):
    """Runs the command on a file with these bytes."""
    monkeypatch.chdir(tmp_path)

    def run(firmware, *arguments, status=0):
        Path("mp.uf2").write_bytes(firmware)
        return cli("bundle", "mp.uf2", *arguments, status=status)

    return run


def dragged(bundle, chip):
    """Return the flash of a board that is full of leftovers, before and after the copy."""
    bundle(micropython(chip), *(["--board", BOARDS[chip]] if BOARDS[chip] else []))
    model, size, _, _ = CHIPS[chip]
    before = random.Random(3).randbytes(size)
    bootloader = model(before).copy(OUT.read_bytes())
    assert bootloader.restarted
    return before, bootloader.flash


def mounted(chip, flash):
    board = FakeBoard(BOARDS[chip])
    board.fs.unmount()
    board.fs.context.buffer[:] = flash[CHIPS[chip][3] :]
    board.fs.mount()
    return board


def tree(chip):
    pins = BOARDS[chip] and boardfile.load(BOARDS[chip]).table
    return trees.with_pins(build.Firmware.compile(chip).files(), pins)


@pytest.mark.parametrize("chip", CHIPS)
def test_it_installs_over_leftovers_and_leaves_none_in_the_filesystem(bundle, chip):
    model, size, program, filesystem = CHIPS[chip]
    _, after = dragged(bundle, chip)
    firmware = b"".join(uf2_reader.parse(micropython(chip), "f").memory.values())
    assert after[program:].startswith(firmware)
    assert mounted(chip, after).files() == tree(chip)
    assert after[filesystem:] == model(b"\xff" * size).copy(OUT.read_bytes()).flash[filesystem:]


def test_a_samd51_keeps_its_bootloader_and_its_saves(bundle):
    before, after = dragged(bundle, "samd")
    assert after[:0x4000] == before[:0x4000]
    assert after[0x60000:0x70000] == before[0x60000:0x70000]
    assert Samd51(after).copy(OUT.read_bytes()).flash == after


@pytest.mark.parametrize("chip", CHIPS)
def test_the_board_then_takes_mpremote_and_flash(bundle, cli, monkeypatch, chip):
    board = plug_in(monkeypatch, mounted(chip, dragged(bundle, chip)[1]))
    cli("flash")
    copied = {"board.json": b"{}".ljust(600)} | tree(chip) | files_to_copy(chip)
    for path, data in 2 * list(copied.items()):
        board.put({path: data})
    copy(board.fs, "main.py", b"changed")
    cli("flash")
    assert board.files().items() >= tree(chip).items()


def test_it_carries_the_image_just_below_the_saves(bundle):
    romfs = build.Firmware.compile("samd").image
    assert dragged(bundle, "samd")[1].index(romfs) == (0x60000 - len(romfs)) // 8192 * 8192


def ending_below(size, gap):
    """Return a MicroPython that ends this far below the place for an image."""
    end = (0x60000 - size) // 8192 * 8192 - gap
    padding = dict.fromkeys(range(0x4000, end, 256), bytes(256))
    return uf2_reader.encode(padding | uf2_reader.parse(micropython(), "f").memory, "samd")


def test_it_refuses_once_micropython_ends_within_512_bytes(bundle):
    size = len(build.Firmware.compile("samd").image)
    printed = bundle(ending_below(size, 256), status=1)
    assert f"{size % 8192} bytes too large to fit beside mp.uf2" in printed
    assert "Stock MicroPython 1.29 leaves room" in printed
    assert not OUT.exists()
    bundle(ending_below(size, 512))
    assert OUT.exists()


def test_it_takes_a_first_language(bundle):
    bundle(micropython(), "--language", "zh")
    flash = Samd51(bytes(0x80000)).copy(OUT.read_bytes()).flash
    assert mounted("samd", flash).files()["arcade2048.lang"].startswith(b"zh ")


def test_what_is_too_large_to_copy_can_be_bundled(bundle, cli, monkeypatch):
    monkeypatch.setattr("host_sim.tools.build.image.PART_BYTES", 1000)
    assert "too large to copy" in cli("build", status=1)
    assert build.Firmware.compile("samd").image in dragged(bundle, "samd")[1]


def test_a_folder_that_is_not_there_yet_gets_the_usual_name(bundle):
    bundle(micropython(), "--out", "dist/")
    assert Path("dist", OUT.name).is_file()


def test_the_models_punish_files_that_are_only_joined_or_renumbered():
    firmware, files = micropython("rp2"), uf2(b"\xf0" * 8192, 0x100A0000, 0xE48BFF56)
    memory = uf2_reader.parse(firmware + files, "f", numbered=False).memory
    flash = Rp2040(bytes(0x200000)).copy(uf2_reader.encode(memory, "rp2")).flash
    assert flash[0xA0000:0xA2000] != b"\xf0" * 8192
    bootloader = Samd51(bytes(0x80000)).copy(micropython()[512:] + uf2(b"\xf0" * 512, 0x70000))
    assert not bootloader.restarted
    assert bootloader.flash[0x70200] == 0xFF


def test_it_says_what_is_replaced_and_what_stays(bundle):
    printed = bundle(micropython())
    assert "replaces all of the board's files" in printed
    assert "saved game stays" in printed
    assert "1.29.0 for Generic SAMD51P19" in printed
    assert "silent" not in printed
    assert "silent" in bundle(micropython(version="1.28.0"))
    assert "saved game is one of them" in bundle(micropython("rp2"), "--board", "pico")


PICO_2 = uf2(bytes(512), 0x10FFFF00, 0xE48BFF57)[:512] + micropython("rp2", family=0xE48BFF59)
REFUSED = {
    "1.27.0 for Generic SAMD51P19 with SAMD51P19A, which is too old": micropython(
        version="1.27.0", regions=[(0x60000, 0x20000)]
    ),
    "1.9.4 for Raspberry Pi Pico with RP2040, which is too old": micropython("rp2", "1.9.4"),
    "`arcade2048 flash` may still": micropython(version="1.30.0"),
    "which version": micropython(version=""),
    "1.28.0-preview for Generic": micropython(
        version="1.28.0-preview.3", regions=[(0x60000, 0x20000)]
    ),
    "SAMD51G19A, whose flash layout": micropython(
        machine="ItsyBitsy M4 Express with SAMD51G19A", regions=[(0x10000, 0x70000)]
    ),
    "SAMD51P20A, whose flash layout": micropython(
        machine="Generic SAMD51P20 with SAMD51P20A",
        regions=[(0x60000, 0x10000), (0x70000, 0x90000)],
    ),
    "Pico W with RP2040, whose flash layout": micropython(
        "rp2", machine="Raspberry Pi Pico W with RP2040", regions=[(0x12C000, 0xD4000)]
    ),
    "Pico 2": PICO_2,
    "SAMD21": micropython(family=0x68ED2B88),
    "copy of a board's flash": uf2(bytes(0x4000) + b"MicroPython v1.29.0".ljust(256)),
    "not MicroPython": uf2(bytes(512), 0x4000),
    "cut short": micropython()[:-512],
}


@pytest.mark.parametrize("reason", REFUSED)
def test_other_firmware_is_refused_with_the_reason(bundle, reason):
    assert reason in bundle(REFUSED[reason], status=1)
    assert not OUT.parent.exists()


def test_a_bundle_is_not_bundled_again(bundle):
    bundle(micropython())
    assert "as a bundle does" in bundle(OUT.read_bytes(), "--out", "again.uf2", status=1)


def test_the_pin_map_must_suit_the_chip(bundle):
    assert "--board pico" in bundle(micropython("rp2"), status=1)
    assert "whole pin map" in bundle(micropython("rp2"), "--board", "ili9341", status=1)
    assert "names RP2040 pins" in bundle(micropython(), "--board", "pico", status=1)
    assert not OUT.exists()
    bundle(micropython(), "--board", "ili9341")
    files = mounted("samd", Samd51(bytes(0x80000)).copy(OUT.read_bytes()).flash).files()
    assert boardfile.read_plain(files["board.json"]) == boardfile.load("ili9341").table


def test_it_replaces_only_an_earlier_bundle(bundle):
    bundle(micropython("rp2"), "--board", "pico")
    pico = OUT.read_bytes()
    bundle(micropython(), "--out", "build")
    assert OUT.read_bytes() != pico
    assert "is made from" in bundle(micropython(), "--out", "build/../mp.uf2", status=1)
    assert Path("mp.uf2").read_bytes() == micropython()
    backup = uf2(bytes(Samd51(bytes(0x80000)).copy(OUT.read_bytes()).flash))
    for theirs in (b"notes", backup, micropython(version="1.28.0")):
        OUT.write_bytes(theirs)
        assert "in the way" in bundle(micropython(), status=1)
        assert OUT.read_bytes() == theirs


def test_it_leaves_the_copying_to_the_owner(bundle):
    Path("ARCADE").mkdir()
    Path("ARCADE", "INFO_UF2.TXT").touch()
    assert "bootloader's drive" in bundle(micropython(), "--out", "ARCADE", status=1)
    assert [path.name for path in Path("ARCADE").iterdir()] == ["INFO_UF2.TXT"]


@settings(max_examples=60)
@given(
    st.sampled_from(list(CHIPS)), st.integers(0, 36), st.integers(0, 7), st.integers(0, 2**32 - 1)
)
def test_a_damaged_header_gives_a_result_or_a_clear_error(chip, block, field, value):
    data = bytearray(micropython(chip))
    struct.pack_into("<I", data, 512 * block + 4 * field, value)
    try:
        assert stock.examine(uf2_reader.parse(bytes(data), "f.uf2")).chip == chip
    except Problem as problem:
        assert str(problem).startswith("f.uf2")


def write_files(files):
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)


@pytest.mark.parametrize("folder", ["pong", "pong/", "pong/main.py"])
def test_it_takes_programs_without_their_litter_or_byte_order_marks(bundle, folder):
    litter = ["pong/.git/HEAD", "pong/__pycache__/a.pyc", "pong/Thumbs.db", "pong/main.py~"]
    wanted = {"pong/main.py": b"import ball\n", "pong/levels/1": b"\xff\r\n", "蛇.py": b"x = 1\n"}
    write_files(dict.fromkeys(litter, b"?") | wanted | {"pong/ball.py": b"\xef\xbb\xbfy = 2\r\n"})
    bundle(micropython(), "--program", folder, "--program", "蛇.py")
    files = mounted("samd", Samd51(bytes(0x80000)).copy(OUT.read_bytes()).flash).files()
    wanted |= {"pong/ball.py": b"y = 2\n"}
    assert files == tree("samd") | {
        f"programs/{name}".encode().decode("latin-1"): data for name, data in wanted.items()
    }


@pytest.mark.parametrize(
    ("files", "paths", "words"),
    [
        ({}, ["a.py"], "There is no file a.py"),
        ({"p/game.py": b"#"}, ["p"], "Rename game.py to main.py"),
        ({"p/Main.py": b"#", "p/ball.py": b"#"}, ["p"], "Rename Main.py to main.py"),
        ({"p/Main.py": b"#"}, ["p/main.py"], "Rename Main.py to main.py"),
        ({"a.py": b""}, ["a.py"], "a.py is empty"),
        ({"a.txt": b""}, ["a.txt"], "would not list"),
        ({"a.py": b"\nb = [*a]"}, ["a.py"], 'a.py", line 2'),
        ({"p/main.py": b"#", "p/ball.py": b"x = = 1"}, ["p"], 'ball.py", line 1'),
        ({"a.py": "# 中文".encode("gbk")}, ["a.py"], "a.py must be saved as UTF-8"),
        ({"a.py": b"#", "a/main.py": b"#"}, ["a.py", "a"], "Two of the programs are called a"),
        ({"a.py": b"import os, ball", "ball.py": b""}, ["a.py"], "imports ball.py"),
        ({"p/main.py": b"#", "p/film": bytes(70_000)}, ["p"], "past 65536 bytes"),
        ({"p/main.py": b"#", "p/song": bytes(50_000)}, ["p"], "programs/p/song (50000 B)"),
        ({f"p/{n}.py": b"#" * 300 for n in [*range(30), "main"]}, ["p"], "whole blocks"),
    ],
)
def test_a_program_that_would_not_work_or_fit_is_refused(bundle, files, paths, words):
    write_files(files)
    assert words in bundle(micropython(), *[f"--program={path}" for path in paths], status=1)
    assert not OUT.exists()


def test_a_module_with_a_compiled_twin_goes_compiled_from_its_present_source(bundle):
    source = b"#" * 70_000 + b"\nSPEED = 'the new one'\n"
    twins = {"p/ball.py": source, "p/ball.mpy": b"M\x06 old", "p/main.mpy": b"M\x06 old"}
    write_files(twins | {"p/main.py": b"import ball\n", "p/bat.mpy": b"M\x06 alone"})
    bundle(micropython(), "--program=p")
    files = mounted("samd", Samd51(bytes(0x80000)).copy(OUT.read_bytes()).flash).files()
    theirs = {path.removeprefix("programs/p/") for path in files if path.startswith("programs/")}
    assert theirs == {"main.py", "ball.mpy", "bat.mpy"}
    assert b"the new one" in files["programs/p/ball.mpy"]
