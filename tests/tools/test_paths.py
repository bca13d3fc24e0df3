"""Paths as people type them, and commands that they can paste."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from host_sim import simulator, userdata
from host_sim.cli import main
from host_sim.simulator import savedgame
from host_sim.tools.board import shell
from support.uf2_files import micropython


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.chdir(tmp_path)
    return home


def test_a_tilde_is_the_home_folder(cli, home, monkeypatch):
    (home / "mp.uf2").write_bytes(micropython())
    (home / "b.cf2").write_text("DISPLAY_CFG0 = 0x80")
    cli("bundle", "~/mp.uf2", "--out", "~/game.uf2", "--board", "~/b.cf2")
    cli("build", "--out", "~/out")
    cli("play", "--screenshot", "~/s.png")
    monkeypatch.setenv("ARCADE2048_DATA", "~/saves")
    userdata.back_up("main.py", b"mine")
    assert {path.name for path in home.iterdir()} >= {"game.uf2", "out", "s.png", "saves"}
    assert list(Path().iterdir()) == [Path("home")]


def test_a_backup_passes_over_a_folder_with_its_name(data_folder):
    (data_folder / "backups" / "main.py").mkdir(parents=True)
    assert userdata.back_up("main.py", b"mine").name == "main-2.py"


def test_a_name_may_start_with_a_tilde(cli, home):
    Path("~mine.cf2").write_text("DISPLAY_CFG0 = 0x80", "utf-8")
    cli("build", "--board", "./~mine.cf2", "--out", "./~out")
    assert Path("~out", "board.json").exists()


@pytest.mark.parametrize(("chip", "name"), [("samd", "flash.bin"), ("rp2", "2048.sav")])
def test_a_huge_save_is_left_alone(data_folder, capsys, chip, name):
    data_folder.mkdir()
    with (data_folder / name).open("wb") as file:
        file.truncate(1 << 24)
    handheld = simulator.assemble(chip)
    with savedgame.attached(handheld):
        handheld.run(simulator.press_keys(handheld, ["left", "up"]))
    assert f"{name} is over 1 MiB" in capsys.readouterr().err
    assert (data_folder / name).stat().st_size == 1 << 24
    assert not (data_folder / "backups").exists()


def test_writing_a_file_touches_no_other_and_leaves_no_draft(tmp_path):
    (tmp_path / "a.part").write_text("mine")
    (tmp_path / "folder").mkdir()
    userdata.write_whole(tmp_path / "a", b"new")
    with pytest.raises(OSError, match="folder"):
        userdata.write_whole(tmp_path / "folder", b"new")
    assert sorted(os.listdir(tmp_path)) == ["a", "a.part", "folder"]


def test_a_name_that_the_terminal_cannot_show(home, monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["build", "--out", "\u904a\u3073"]) == 0


@pytest.mark.skipif(sys.platform == "win32", reason="It pastes into sh")
@pytest.mark.parametrize(
    "name", ["Bob's", "my out", "$HOME", '"a" `b` \\!', "-x", ":x", "./~", "a;b&(c)*", "#"]
)
def test_the_command_that_build_prints_can_be_pasted(cli, home, name):
    command = cli("build", f"--out={name}").splitlines()[-1]
    echo = shell.quote("import json, sys; print(json.dumps(sys.argv[1:]))")
    script = f'mpremote() {{ {shell.quote(sys.executable)} -c {echo} "$@"; }}\n{command}'
    cp, flag, source, *rest = json.loads(subprocess.check_output(["sh", "-c", script]))
    assert [cp, flag, *rest] == ["cp", "-r", ":", "+", "reset"]
    assert source[0] not in "-:"
    assert source.endswith("/.")
    assert Path(source).samefile(name)


@pytest.mark.parametrize(
    ("dialect", "argument", "quoted"),
    [
        ("sh", Path("-x"), "./-x"),
        ("sh", ":main.py", ":main.py"),
        ("sh", "wow!", "'wow!'"),
        ("powershell", r"C:\out", r"C:\out"),
        ("powershell", "Bob's", '"Bob\'s"'),
        ("powershell", "Bob's $5", "'Bob''s $5'"),
    ],
)
def test_each_shell_gets_its_own_quotes(monkeypatch, dialect, argument, quoted):
    monkeypatch.setattr(shell, "_IS_POWERSHELL", dialect == "powershell")
    assert shell.quote(argument) == quoted
