"""What fits on a SAMD51, for each way of installing."""

import random
import re
import zlib

import pytest
from mpremote.romfs import VfsRomWriter

from host_sim.tools import build
from host_sim.tools.build import firmware, fit, image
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
    fs = littlefs()
    copy(fs, "loader", build.Firmware.compile("samd").files()[firmware.LOADER])
    assert fs.used_block_count == 2 + 1  # The root takes two.


def test_a_bundle_or_flash_leaves_44_kb():
    assert (32 - install(build.Firmware.compile("samd").files()).used_block_count) * 2048 >= 44_000


def test_a_copy_lacks_only_what_programs_need():
    whole = build.Firmware.compile("samd")
    lacking = set(whole.contents) - set(whole.to_copy().contents)
    assert {path for path in lacking if not path.startswith("launcher2048/")} == {
        "savedata.mpy",
        "screen.mpy",
        "store2048/values.mpy",
    }


def test_a_board_gets_every_word_of_a_language_but_the_terminals():
    chinese = build.Firmware.compile("samd").contents["languages/zh.mpy"]
    assert "新游戏".encode() in chinese
    assert b"term_" not in chinese


def test_the_room_that_is_printed_is_what_the_parts_could_still_hold(cli, tmp_path):
    room_left = int(re.search(r"(\d+) bytes, compressed", cli("build", "--out", tmp_path))[1])
    assert room_left == sum(4092 - (tmp_path / path).stat().st_size for path in image.PARTS)
    full = files_to_copy("samd") | dict.fromkeys(image.PARTS, bytes(4092))
    install(THIRD_RELEASE, full, full, full)


def refusal(cli, tmp_path):
    printed = cli("build", "--out", tmp_path / "refused", status=1)
    assert not (tmp_path / "refused").exists()
    return printed


def test_a_game_too_large_to_copy_is_sent_to_flash(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(image, "PART_BYTES", 1000)
    printed = refusal(cli, tmp_path)
    excess = len(build.Firmware.compile("samd").to_copy().packed) - 12_000
    assert f"{excess} bytes too large to copy" in printed
    assert "arcade2048 flash" in printed
    assert "languages/" not in printed  # Removing them all would not be enough.


def test_a_refusal_says_what_removing_a_language_frees(cli, lib, tmp_path):
    add_ballast(lib, fit.spare_in_a_copy(build.Firmware.compile("samd")) + 200)
    printed = refusal(cli, tmp_path)
    over = int(re.search(r"(\d+) bytes too large", printed)[1])
    freed = int(re.search(r"firmware/lib/languages/zh.py, which frees (\d+) bytes", printed)[1])
    assert "en.py" not in printed
    (lib / "languages" / "zh.py").unlink()
    assert f"Room left: {freed - over} bytes" in cli("build", "--out", tmp_path / "out")


def fill_the_flash(lib, form, over):
    """Make an image `over` bytes too large, with zeros, which compress to nothing."""
    (lib / "big").write_bytes(bytes(1000))
    spare = 96 * 1024 - len(form(build.Firmware.compile("samd")).image)
    (lib / "big").write_bytes(bytes(1000 + spare + over))


def test_a_game_too_large_for_the_flash_is_sent_to_no_other_way(cli, lib, tmp_path):
    fill_the_flash(lib, build.Firmware.to_copy, 800)
    printed = refusal(cli, tmp_path)
    assert re.search(r"is 80\d bytes too large to fit beside stock MicroPython", printed)
    assert "arcade2048 flash" not in printed


def test_a_build_says_when_only_a_copy_has_room(cli, lib, tmp_path):
    fill_the_flash(lib, lambda whole: whole, 800)
    assert "None for bundle and flash, which would be 800" in cli("build", "--out", tmp_path / "o")


def test_many_modules_of_a_makers_still_copy(cli, lib, tmp_path):
    for number in range(12):
        (lib / f"extra{number}.py").touch()
    cli("build", "--out", tmp_path / "out")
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


def test_a_copy_has_a_fonts_glyphs_only_if_one_of_its_languages_shows_any(lib):
    def fonts():
        whole = build.Firmware.compile("samd")
        paths = {name: f"view/{name}_font.mpy" for name in ("latin", "extra")}
        copied = whole.to_copy().contents
        return [name for name, path in paths.items() if copied[path] == whole.contents[path]]

    for path in (lib / "languages").glob("[a-z]*.py"):
        if path.stem not in ("en", "zh"):
            path.unlink()
    assert fonts() == ["extra"]
    (lib / "languages" / "de.py").write_text('WORDS = {"size": "Größe"}', "utf-8")
    assert fonts() == ["latin", "extra"]
    (lib / "languages" / "zh.py").unlink()
    assert fonts() == ["latin"]
