"""What fits on a SAMD51, for each way of installing."""

import random
import re
import zlib

import pytest
from mpremote.romfs import VfsRomWriter

from host_sim.tools import build
from host_sim.tools.build import image, room
from support.fake_board import copy, littlefs

# The files of release 90d4f22.
FIRST_RELEASE = {
    f"lib/{name}.mpy": bytes(int(size))
    for name, size in re.findall(
        r"(\w+) (\d+)",
        "app 1835 board2048 1410 buzzer 1243 console 1429 dpad 994 font 1846 game 939 hardware 2012"
        " hint 3521 lcd 1938 menu 1714 nvm 1550 pages 1844 paint 1834 pinmap 1882 pixels 1566"
        " progress 1657 saves 1485 stage 1922 view 3935 weights 3981",
    )
} | {"main.py": bytes(228)}


# The files of release f09d9df.
SECOND_RELEASE = (
    dict.fromkeys(FIRST_RELEASE, b"")
    | {
        f"lib/{name}.mpy": bytes(33)
        for name in ("app", "board2048", "buzzer", "dpad", "hardware", "lcd")
    }
    | {"lib/_pack.mpy": bytes(2040), "main.py": bytes(131)}
    | dict.fromkeys(image.PARTS, bytes(4092))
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
        [FIRST_RELEASE],
        [SECOND_RELEASE],
        [FIRST_RELEASE, SECOND_RELEASE],
        [build.Game.compile("samd").files()],
    ],
    ids=["blank", "first", "second", "both", "bundle"],
)
def test_the_build_copies_over_any_release_and_then_over_itself(earlier):
    tree = build.compile_tree("samd")
    assert list(tree) == sorted(tree, key=lambda path: path.split("/"))
    # Twelve times is enough for littlefs to compact its folders again and again.
    assert install(*earlier, *[tree] * 12).used_block_count <= 30


def test_the_loader_takes_one_block():
    assert room.blocks(len(build.Game.compile("samd").loader), 2048) == 1


@pytest.mark.parametrize("language", [None, "zh"])
def test_the_copy_leaves_micropython_an_erase_block_to_grow(language):
    assert build.Game.compile("samd", language=language).to_copy().room_in_flash >= 8192


def test_a_bundle_or_flash_leaves_44_kb():
    assert (32 - install(build.Game.compile("samd").files()).used_block_count) * 2048 >= 44_000


def room_left(printed):
    return [
        int(figure) for figure in re.findall(r"(-?\d+) bytes,? (?:compressed|for bundle)", printed)
    ]


def test_the_room_that_is_printed_is_there_and_no_more(cli, lib, tmp_path):
    (lib / "languages" / "zh.py").unlink()
    to_copy, in_flash = room_left(cli("build", "--out", tmp_path / "out"))
    add_ballast(lib, size := to_copy - 150)  # Its name and deflate's blocks take some.
    after = room_left(cli("build", "--out", tmp_path / "out"))
    assert after[0] <= 150
    assert 0 < in_flash - after[1] - size < 24
    tree = build.compile_tree("samd")
    install(SECOND_RELEASE, tree, tree, tree)
    add_ballast(lib, to_copy + 500)
    printed = cli("build", "--out", tmp_path / "refused", status=1)
    assert 450 <= int(re.search(r"(\d+) bytes too large", printed)[1]) <= 650
    assert "arcade2048 bundle" in printed
    assert not (tmp_path / "refused").exists()


def test_build_warns_of_a_game_too_large_for_ram(cli, lib, tmp_path):
    assert "Warning" not in cli("build", "--out", tmp_path / "out")
    (lib / "ballast.bin").write_bytes(bytes(build.Game.compile("samd").room_in_ram + 1))
    assert "1 bytes too large to run from RAM" in cli("build", "--out", tmp_path / "out")


def test_many_modules_of_a_makers_still_copy(cli, lib, tmp_path):
    for number in range(12):
        (lib / f"extra{number}.py").touch()
    assert "import hardware before extra" in cli("build", "--out", tmp_path / "out")
    tree = build.compile_tree("samd")
    install(SECOND_RELEASE, tree, tree, tree)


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


def test_the_header_names_the_uncompressed_image():
    game = build.Game.compile("samd").to_copy()
    header = image.Header.read(game.packed)
    unpacked = zlib.decompress(game.packed[image.HEADER_BYTES :], -15)
    assert unpacked.startswith(game.unpacker)
    assert unpacked.endswith(game.guard + game.image)
    assert header[:2] == (len(game.image), zlib.crc32(game.image))
