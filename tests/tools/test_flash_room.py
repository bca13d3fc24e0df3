"""`arcade2048 flash` makes what room it may, and knows beforehand whether that is enough."""

import contextlib
import random
import re
import shlex
import zipfile

import pytest
from littlefs import LittleFSError

from host_sim.cli import main
from host_sim.tools import build
from host_sim.tools.build import compiler, trees
from host_sim.tools.build.image import PART_BYTES, PARTS
from host_sim.tools.install.plan import Plan
from host_sim.tools.install.rehearsal import Rehearsal
from support.builds import files_to_copy
from support.fake_board import FakeBoard, plug_in
from support.paths import ROOT

GAME = build.Firmware.compile("samd").files()
FULL = dict.fromkeys(PARTS, bytes(PART_BYTES))

# Takes some steps on MicroPython's own littlefs, and prints its flash before the install and after.
ON_MICROPYTHON = """
import binascii, vfs

class Flash:
    def __init__(self):
        self.data = bytearray(b"\\xff" * 65536)
    def readblocks(self, block, buffer, at):
        buffer[:] = self.data[block * 2048 + at : block * 2048 + at + len(buffer)]
    def writeblocks(self, block, buffer, at):
        self.data[block * 2048 + at : block * 2048 + at + len(buffer)] = buffer
    def ioctl(self, call, block):
        if call == 6:
            self.writeblocks(block, b"\\xff" * 2048, 0)
        return {4: 32, 5: 2048}.get(call, 0)

for history, install in CASES:
    flash = Flash()
    vfs.VfsLfs2.mkfs(flash, progsize=256)
    fs = vfs.VfsLfs2(flash, progsize=256)
    for steps in (history, install):
        try:
            for action, *arguments in steps:
                if action == "write":
                    with fs.open(arguments[0], "wb") as file:
                        file.write(bytes(arguments[1]))
                else:
                    getattr(fs, action)(*arguments)
            print(binascii.hexlify(flash.data).decode())
        except OSError:
            print("full")
"""


class Steps(list):
    """Notes what a plan does."""

    def write(self, path, data, progress):
        self.append(("write", path, len(data)))

    def rename(self, old, new):
        self.append(("rename", old, new))


@pytest.fixture
def board(monkeypatch):
    return plug_in(monkeypatch, FakeBoard())


def test_the_rehearsal_agrees_with_micropythons_own_littlefs(micropython, tmp_path):
    rng, plans, cases = random.Random(1), [], []
    ours = files_to_copy("samd") | FULL
    for _ in range(80):
        sizes = [rng.choice([0, 30, 120, 220, 220, 256]) for _ in range(rng.randrange(9))]
        sizes += [rng.randrange(257, 3000)] * rng.randrange(2)
        history = [("mkdir", "lib")] + [
            ("write", f"{rng.choice(['', 'lib/'])}{rng.choice('aoz')}{n}.txt", size)
            for n, size in enumerate(sizes)
        ]
        pins = {"board.json": bytes(rng.randrange(600))} if rng.randrange(2) else {}
        plans.append(Plan(False, [], [], pins, ours))
        plans[-1].carry_out(steps := Steps())
        cases.append((history, list(steps)))
    (tmp_path / "cases.py").write_text(f"CASES = {cases!r}\n{ON_MICROPYTHON}")
    lines, outcomes = micropython(tmp_path / "cases.py").split(), []
    for plan, before, after in zip(plans, lines[::2], lines[1::2], strict=True):
        rehearsal, expected = Rehearsal(2048, 32, bytes.fromhex(before)), "full"
        with contextlib.suppress(LittleFSError):
            plan.carry_out(rehearsal)
            second = Rehearsal(2048, 32, bytes.fromhex(before))
            second.stamps_apart = True  # As `Plan.works_on` does, try it the other way too.
            plan.carry_out(second)
            expected = rehearsal.blocks_used
        real = after if after == "full" else Rehearsal(2048, 32, bytes.fromhex(after)).blocks_used
        # Its padding can move the moment at which a folder splits, but what it passes must fit.
        assert expected == "full" or real != "full"
        outcomes.append((expected == real, real == "full"))
    assert min(outcomes.count((True, True)), outcomes.count((True, False))) > 10
    assert sum(not same for same, _ in outcomes) <= 4


@pytest.mark.parametrize("module", [0, 48000, 51000])
@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 6])
def test_small_files_get_an_install_or_an_untouched_board(board, count, module):
    theirs = {f"note{n}.txt": bytes(220) for n in range(count)} | {"mine.py": bytes(module)}
    board.put(theirs)
    image = bytes(board.flash.buffer)
    if main(["flash"]):
        untouched = board.flash.buffer == image  # pytest would spend minutes on their diff.
        assert untouched
        assert (count, module) != (1, 0)
    else:
        assert board.files() == GAME | theirs


def test_a_refusal_gives_a_command_that_can_be_pasted(cli, board, monkeypatch):
    monkeypatch.setattr("host_sim.tools.board.shell._IS_POWERSHELL", False)
    name = "Bob's $HOME; photo.raw"
    board.put({name: bytes(27000), "larger \xff": bytes(27001)})
    (command,) = re.findall("`(.*?)`", printed := cli("flash", status=1))
    assert r"larger \xff (27001 B)" in printed
    words = ["mpremote", "connect", "FAKE", "cp", f":{name}", ".", "+", "rm", f":{name}"]
    assert shlex.split(command) == words


def test_litter_is_no_fault_and_is_cleared(cli, board):
    litter = {".DS_Store": b"x" * 6148, "._main.py": bytes(4096), "lib/._\xff": b"?"}
    board.put(litter | {"lib/__pycache__/a.pyc": b"?", ".hidden": b"mine"})
    cli("flash")
    assert board.files() == GAME | {".hidden": b"mine"}
    board.put({".DS_Store": b"?", "pack2048.99": b"of an older build"})
    assert ".DS_Store, pack2048.99" in cli("doctor")
    assert ": 0 of " in cli("flash")
    assert board.files() == GAME | {".hidden": b"mine"}


def test_a_board_filled_with_the_sources_recovers(cli, board, data_folder):
    board.put({"lib/app/mine.py": b"my own", "lib/font.py": b"my own too"})
    with pytest.raises(LittleFSError, match="NOSPC"):
        for path in sorted((ROOT / "firmware").rglob("*.py")):
            board.put({path.relative_to(ROOT / "firmware").as_posix(): path.read_bytes()})
    before = board.files()
    assert "Left over:" in cli("doctor", status=1)
    cli("flash")
    assert board.files() == GAME | {"lib/font.py": b"my own too", "lib/app/mine.py": b"my own"}
    assert "game" not in board.fs.listdir("lib")
    with zipfile.ZipFile(next(data_folder.glob("backups/*.zip"))) as archive:
        assert {path: archive.read(path) for path in before} == before


def test_the_first_release_is_cleared(cli, board):
    names = ("app", "board2048", "console", "font", "nvm", "pages", "paint", "weights")
    board.put({f"lib/{name}.mpy": f"arcade2048/{name}.py".encode() * 300 for name in names})
    cli("flash")
    assert board.files() == GAME


def test_a_folder_of_many_files_on_a_large_filesystem(cli, monkeypatch):
    board = plug_in(monkeypatch, FakeBoard("pico"))
    theirs = {f"logs/{n}": b"%d" % n for n in range(64)}
    board.put(theirs | {"logs/._1": b""})
    cli("flash", "--board", "pico")
    assert (
        board.files()
        == trees.with_pins(build.Firmware.compile("rp2").files(), board.handheld.wiring) | theirs
    )
    board.fs.remove("arcade2048/view/board.mpy")
    board.put({"fill": bytes(4080 * (351 - board.fs.used_block_count)), "more": bytes(4000)})
    board.fs.remove("arcade2048/app/loop.mpy")
    board.put({"last": bytes(4000)})
    image = bytes(board.flash.buffer)
    assert "too full" in cli("flash", status=1)
    assert board.flash.buffer == image


@pytest.mark.parametrize(("depth", "status"), [(32, 0), (33, 1)])
def test_a_folder_nested_deeper_than_flash_reads_stops_it_and_is_kept(
    cli, monkeypatch, depth, status
):
    board = plug_in(monkeypatch, FakeBoard("pico"))
    theirs = {"d/" * depth + "notes.txt": b"mine"}
    board.put(theirs)
    printed = cli("flash", "--board", "pico", status=status)
    assert (f"cannot read {'d/' * 32}d." in printed) == bool(status)
    assert (board.files() == theirs) == bool(status)
    assert board.files().items() >= theirs.items()


def test_a_folder_with_a_name_that_the_game_needs_is_left_to_its_owner(cli, board):
    board.put({"main.py/x": b"mine"})
    assert "`mpremote connect FAKE rm -r :main.py`" in cli("flash", status=1)
    assert board.files() == {"main.py/x": b"mine"}


EARLIER_STUBS = [b"import _pack", b"import _pack\n_pack.stand_in_for(__name__)"]


@pytest.mark.parametrize("source", EARLIER_STUBS)
def test_the_stubs_and_empty_modules_of_an_earlier_release_are_cleared(cli, board, source):
    stub = compiler.compile_module("*", source, "armv6m")
    board.put({"lib/lcd.mpy": stub, "lib/dpad.mpy": stub, "lib/font.mpy": b""})
    cli("flash")
    assert board.files() == GAME


def test_an_owners_module_that_imports_the_loader_is_no_stub(cli, board):
    theirs = {"lib/dpad.mpy": compiler.compile_module("dpad.py", b"import _pack", "armv6m")}
    board.put(theirs)
    cli("flash")
    assert board.files() == GAME | theirs
