"""What fits on a SAMD51, for each way of installing."""

import random
import re
import zlib
from dataclasses import replace

import pytest
from mpremote.romfs import VfsRomWriter

from host_sim.tools import build
from host_sim.tools.build import firmware, image, room, shedding
from support.builds import files_to_copy
from support.fake_board import copy, littlefs

# A copy of release f09d9df, whose empty files each later copy had too.
EMPTIED = (
    "console font game hint menu nvm pages paint pinmap pixels progress saves stage view weights"
)
SECOND_RELEASE = (
    {f"lib/{name}.mpy": b"" for name in EMPTIED.split()}
    | {
        f"lib/{name}.mpy": bytes(33)
        for name in ("app", "board2048", "buzzer", "dpad", "hardware", "lcd")
    }
    | {"lib/_pack.mpy": bytes(2040), "main.py": bytes(131)}
    | dict.fromkeys(image.PARTS, bytes(4092))
)
THIRD_RELEASE = SECOND_RELEASE | {"arcade2048.lang": bytes(10), "main.py": bytes(43)}  # d0cd8d7
FOURTH_RELEASE = (  # 964ca4a
    THIRD_RELEASE
    | {f"lib/{name}.mpy": bytes(45) for name in ("board2048", "buzzer", "dpad", "hardware", "lcd")}
    | {"lib/app.mpy": b"", image.HEADER_FILE: bytes(29)}
)


def add_ballast(lib, size):
    (lib / "ballast.bin").write_bytes(random.Random(1).randbytes(size))


def install(*trees):
    """Copy trees as `mpremote cp` does, one over another, beside a board.json and a boot.py."""
    fs = littlefs()
    copy(fs, "board.json", bytes(600))
    copy(fs, "boot.py", bytes(256))
    fs.mkdir("lib")
    for tree in trees:
        for path in sorted(tree, key=lambda path: path.split("/")):
            copy(fs, path, tree[path])
    assert {path: fs.open(path, "rb").read() for path in tree} == tree
    return fs


@pytest.mark.parametrize(
    "earlier",
    [
        [],
        [SECOND_RELEASE],
        [THIRD_RELEASE],
        [FOURTH_RELEASE],
        [build.Firmware.compile("samd").files()],
    ],
    ids=["blank", "second", "third", "fourth", "bundle"],
)
def test_the_build_copies_over_an_earlier_copy_and_then_over_itself(earlier):
    tree = files_to_copy("samd")
    assert list(tree) == sorted(tree, key=lambda path: path.split("/"))
    # Twelve times is enough for littlefs to compact its folders again and again.
    assert install(*earlier, *[tree] * 12).used_block_count <= 30


def test_the_loader_takes_one_block():
    assert room.blocks(len(build.Firmware.compile("samd").files()[firmware.LOADER]), 2048) == 1


def test_a_bundle_or_flash_leaves_44_kb():
    assert (32 - install(build.Firmware.compile("samd").files()).used_block_count) * 2048 >= 44_000


@pytest.fixture
def forms():
    whole = build.Firmware.compile("samd")
    return [replace(whole, shed=count) for count in range(len(shedding.ORDER) + 1)]


def test_each_form_is_smaller_than_the_last_and_has_the_same_identity(forms):
    sizes = [len(form.image) for form in forms]
    assert sizes == sorted(set(sizes), reverse=True)
    assert len({form.header.identity for form in forms}) == 1


def test_another_build_has_another_identity(forms, lib):
    add_ballast(lib, 1)
    assert build.Firmware.compile("samd").identity != forms[0].identity


@pytest.mark.parametrize(
    ("shed", "words"),
    [
        (1, "line numbers."),
        (2, "line numbers and programs."),
        (3, "line numbers, programs and other languages. --language chooses"),
        (4, "line numbers, programs, other languages and hints."),
    ],
)
def test_a_copy_sheds_no_more_than_it_must(cli, forms, tmp_path, monkeypatch, shed, words):
    monkeypatch.setattr(image, "PART_BYTES", -(-len(forms[shed].packed) // len(image.PARTS)))
    assert f"To fit, a copy by mpremote leaves out {words}" in cli("build", "--out", tmp_path)
    assert image.Header.read((tmp_path / image.HEADER_FILE).read_bytes()).shed == shed


def test_the_room_that_is_printed_is_what_the_parts_could_still_hold(cli, tmp_path):
    room_left = int(re.search(r"(\d+) bytes, compressed", cli("build", "--out", tmp_path))[1])
    assert room_left == sum(4092 - (tmp_path / path).stat().st_size for path in image.PARTS)
    full = files_to_copy("samd") | dict.fromkeys(image.PARTS, bytes(4092))
    install(THIRD_RELEASE, full, full, full)


def test_a_game_too_large_to_copy_is_sent_to_flash(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(image, "PART_BYTES", 1000)
    printed = cli("build", "--out", tmp_path / "refused", status=1)
    excess = len(build.Firmware.compile("samd").smallest.packed) - 12_000
    assert f"{excess} bytes too large to copy" in printed
    assert "arcade2048 flash" in printed
    assert not (tmp_path / "refused").exists()


def test_a_game_too_large_for_the_flash_is_sent_to_no_other_way(cli, forms, lib, tmp_path):
    (lib / "big").write_bytes(bytes(forms[-1].room_in_flash + 800))
    printed = cli("build", "--out", tmp_path / "refused", status=1)
    assert re.search(r"is 8[01]\d bytes too large", printed)
    assert "arcade2048 flash" not in printed


def test_many_modules_of_a_makers_still_copy(cli, lib, tmp_path):
    for number in range(12):
        (lib / f"extra{number}.py").touch()
    assert "import hardware before extra" in cli("build", "--out", tmp_path / "out")
    tree = files_to_copy("samd")
    install(tree, tree, tree)


def test_a_mistake_in_the_source_is_named_with_its_line(cli, lib, tmp_path):
    (lib / "view" / "oops.py").write_text("x = 1\nx = = 2\n")
    assert 'view/oops.py", line 2' in cli("build", "--out", tmp_path / "out", status=1)


def test_the_image_is_as_mpremote_would_write_it():
    writer = VfsRomWriter()
    writer.opendir("kit")
    writer.mkfile("big", bytes(20000))
    writer.closedir()
    writer.mkfile("empty", b"")
    assert image.romfs({"kit/big": bytes(20000), "empty": b""}) == writer.finalise()


def test_the_header_comes_last_and_names_the_image_and_the_packed_copy():
    tree = build.Firmware.compile("samd").to_copy().files_to_copy()
    header = image.Header.read(tree.popitem()[1])
    packed = b"".join(tree[path] for path in image.PARTS)
    assert (header.packed_size, header.packed_crc) == (len(packed), zlib.crc32(packed))
    assert zlib.crc32(zlib.decompress(packed, -15)[-header.size :]) == header.crc


def test_the_build_leaves_a_modules_text_as_it_is(lib):
    (lib / "mine.py").write_text('TYPE_CHECKING = const(False)\nWORDS = "a TYPE_CHECKING b"')
    assert b"a TYPE_CHECKING b" in build.Firmware.compile("samd").contents["mine.mpy"]


def test_a_copy_has_the_taught_stubs_and_empties_no_module_of_the_owners():
    stock = {f"lib/{name}.mpy" for name in ("_pack", "board2048", "dpad", "hardware")}
    assert all(data for path, data in files_to_copy("samd").items() if path.startswith("lib/"))
    assert not {"lib/lcd.mpy", "lib/buzzer.mpy"} & set(files_to_copy("samd"))
    assert stock <= set(files_to_copy("samd"))


def test_a_font_goes_with_the_programs_unless_a_language_uses_it(lib):
    def has_latin_font(shed):
        return "view/latin_font.mpy" in replace(build.Firmware.compile("samd"), shed=shed).contents

    for path in (lib / "languages").glob("[a-z]*.py"):
        if path.stem not in ("en", "zh"):
            path.unlink()
    assert [has_latin_font(shed) for shed in (1, 2, 3)] == [True, False, False]
    (lib / "languages" / "de.py").write_text('WORDS = {"size": "Größe"}', "utf-8")
    assert [has_latin_font(shed) for shed in (1, 2, 3)] == [True, True, False]
