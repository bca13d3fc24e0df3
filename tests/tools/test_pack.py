"""The pack: what fits on a SAMD51, and the real thing running on MicroPython."""

import ast
import random
import re
import shutil

import pytest

from host_sim.tools import build
from host_sim.tools.build import compiler, room, trimming
from support.fake_board import copy, littlefs
from support.paths import ROOT
from support.player import handheld

SCENARIO = ROOT / "tests" / "support" / "scenarios" / "packed.py"
MAIN = "exec(open('/main.py').read())"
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


@pytest.fixture
def lib(tmp_path, monkeypatch):
    """A copy of firmware/lib, which the build then uses."""
    shutil.copytree(ROOT / "firmware", tmp_path / "firmware")
    monkeypatch.setattr(compiler, "firmware_folder", lambda: str(tmp_path / "firmware"))
    return tmp_path / "firmware" / "lib"


def add_ballast(lib, size):
    (lib / "ballast.py").write_text(f"DATA = {random.Random(size).randbytes(size)!r}")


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


def test_the_build_copies_over_the_first_release_and_then_over_itself():
    tree = build.compile_tree("samd")
    assert list(tree) == sorted(tree, key=lambda path: path.split("/"))
    # Twelve times is enough for littlefs to compact its folders again and again.
    fs = install(FIRST_RELEASE, *[tree] * 12)
    sizes = {path: len(data) for path, data in tree.items()} | {"board.json": 600, "boot.py": 256}
    assert fs.used_block_count + 2 == room.blocks_to_update(sizes) <= 32


def test_4_kib_more_still_copies_over_itself(lib):
    before = build.compile_tree("samd")
    add_ballast(lib, 4096)
    after = build.compile_tree("samd")
    assert after != before
    install(FIRST_RELEASE, before, after, after, after)


def test_the_room_that_is_printed_is_there_and_no_more(cli, lib, tmp_path):
    def room_left():
        return int(re.search(r"Room left: (\d+)", cli("build", "--out", tmp_path / "out"))[1])

    add_ballast(lib, 1000)
    size = 1000 + room_left()
    add_ballast(lib, size - 4)  # The module's own length takes a byte or two more to say.
    assert room_left() <= 4
    tree = build.compile_tree("samd")
    install(tree, tree, tree)
    add_ballast(lib, size + 500)
    printed = cli("build", "--out", tmp_path / "refused", status=1)
    assert 496 <= int(re.search(r"(\d+) bytes too large", printed)[1]) <= 504
    assert not (tmp_path / "refused").exists()


def test_a_mistake_in_the_source_is_named_with_its_line(cli, lib, tmp_path):
    (lib / "view" / "oops.py").write_text("x = 1\nx = = 2\n")
    assert '"view/oops.py", line 2' in cli("build", "--out", tmp_path / "out", status=1)


def test_only_what_a_move_needs_loads_at_start_up():
    early = compiler.start_up_order(compiler.sources())
    assert {"hardware/lcd", "app/loop", "view/board", "saves/progress"} <= set(early)
    assert not {"app/menu", "app/error", "hint/search", "saves/format1"} & set(early)


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("def f(a, b=1, *, c): return a + b + c", {"a"}),
        ("def f(a): return a.a", set()),
        ("def f(a): pass\ndef g(): return a", set()),
        ("def f(a): pass\ndef g():\n global a\n a = 1", set()),
        ("def f(a): return 'a'", set()),
        ("def f(a): pass\ndef a(): pass", set()),
        ("def f(a): pass\nclass C:\n a = 1", set()),
        ("def f(a): pass\nimport a.b", set()),
        ("def f(a): pass\ndef g(): a = 1; return a", {"a"}),
    ],
)
def test_a_parameter_loses_its_name_only_if_nothing_else_has_it(source, names):
    assert trimming.unnamed_parameters(ast.parse(source), keep_public=False) == names


@pytest.fixture
def on_board(micropython, lib, tmp_path, monkeypatch):
    """Builds for the unix port's processor, and runs programs on the result."""
    number = int(micropython("-c", "import sys; print(sys.implementation._mpy >> 10 & 15)"))
    monkeypatch.setattr(room, "BLOCK_COUNT", 36)  # Its machine code is longer.

    def run(program, damage=lambda tree: tree):
        tree = build.make("samd", architecture={1: "x86", 2: "x64"}[number]).tree
        out = tmp_path / "board"
        shutil.rmtree(out, ignore_errors=True)
        build.write_tree(damage(tree) | {"program.py": program.encode()}, out)
        return micropython(SCENARIO, out, handheld().wiring)

    return run


def simulated():
    """Return what the scenario prints when the simulator runs the source."""
    names = {}
    exec(SCENARIO.read_text().replace("import vfs", ""), names)
    made, sums = handheld(), []
    made.run(names["script"](made, sums.append))
    assert len(set(sums)) > 8
    return [str(checksum) for checksum in sums]


def test_the_pack_plays_as_the_source_does(on_board):
    assert on_board(MAIN).split() == simulated()


def test_the_owners_modules_do_not_stand_in_for_ours(on_board):
    theirs = {f"{name}.py": b"mine = 1" for name in ("menu", "game", "app", "view")}
    printed = on_board(f"import menu, game, app, view\n{MAIN}", lambda tree: tree | theirs)
    assert printed.split() == simulated()


@pytest.mark.parametrize("first", ["board2048", "hardware", "lcd", "dpad", "buzzer"])
def test_a_program_for_the_first_release_works_from_a_fresh_prompt(on_board, first):
    program = f"""
import {first}
import board2048, hardware
handheld = hardware.build()
import lcd, dpad, buzzer, game
print(isinstance(handheld.lcd, lcd.Lcd), isinstance(handheld.buzzer, buzzer.Buzzer), game.mine)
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
    printed = on_board(program, lambda tree: tree | {"game.py": b"mine = 7"})
    assert printed.split() == ["True", "True", "7", "4", "5", "6", "True", "0"]


@pytest.mark.parametrize("name", ["extra", "kit.deep.tool"])
def test_a_makers_module_is_built_and_its_traceback_has_file_and_line(on_board, lib, name):
    path = lib / f"{name.replace('.', '/')}.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        '"""Mine."""\nfrom micropython import const\n\ndef half(of):\n    return of // 0\n'
    )
    (path.parent / f"._{path.name}").write_bytes(b"\0\5\x16\7")  # As macOS leaves them.
    printed = on_board(f"import {name}\n{name}.half(of=4)")
    assert f'File "{path.relative_to(lib).as_posix()}", line 5, in half' in printed


def test_a_makers_subclass_reaches_private_attributes(on_board, lib):
    (lib / "extra.py").write_text(
        "from hardware.pins import Pins\nclass Mine(Pins):\n def count(self): return self._taken"
    )
    assert on_board("import extra; print(extra.Mine().count())").split() == ["[]"]


def test_an_install_cut_after_any_file_says_so_and_runs_nothing(on_board, lib):
    older = {}
    on_board("", lambda tree: older.update(tree) or tree)
    with (lib / "app" / "tunes.py").open("a") as file:
        file.write("EXTRA = (440,), 10\n")
    last = max(older)
    for cut_after in (build.LOADER, "main.py", "pack2048.00", "pack2048.07", sorted(older)[-2]):
        for before in (older, {"main.py": older["main.py"], last: b""}):

            def cut(tree, cut_after=cut_after, before=before):
                return before | {path: data for path, data in tree.items() if path <= cut_after}

            printed = on_board(MAIN, cut)
            assert "cut short" in printed.splitlines()[-1] and "arcade2048 flash" in printed


@pytest.mark.parametrize("part", ["pack2048.01", "pack2048.05"])
def test_a_damaged_module_is_never_run(on_board, part):
    def flip(tree):
        return tree | {part: tree[part][:99] + bytes([tree[part][99] ^ 1]) + tree[part][100:]}

    assert "cut short" in on_board(MAIN, flip)
