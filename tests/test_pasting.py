"""Each command in the manual works as it is pasted, in sh, zsh, cmd and PowerShell."""

import re
import shlex

import pytest

from host_sim import cli
from support.paths import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
# Words in backticks are a command if they begin with a program, and go on.
COMMAND = re.compile(r"(\S*(arcade2048|mpremote|pip|py\w*|mpy.cross)|scripts/\S+) ")
NAMES = {"mpremote cp", "mpremote romfs deploy", "py -3"}  # These are spoken of, and not typed.
# All four shells pass these on unchanged.
PLAIN = re.compile(r'(?:(?:[\w./:+=-]+|"[\w ]+")(?: |$))+', re.ASCII)


def commands(text):
    blocks = re.findall(r"```sh\n(.*?)```", text, re.S)
    lines = [line.strip() for block in blocks for line in block.splitlines() if line.strip()]
    inline = re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", text))
    return lines + [words for words in inline if COMMAND.match(words) and words not in NAMES]


def firmware_messages():
    sources = "".join(path.read_text("utf-8") for path in ROOT.glob("firmware/**/*.py"))
    return re.sub(r'(?s)""".*?"""|#.*?\n', "", sources)


EVERY = {command for page in PAGES for command in commands(page.read_text("utf-8"))}


@pytest.mark.parametrize("command", sorted(EVERY | set(commands(firmware_messages()))))
def test_a_command_needs_only_python_and_means_the_same_in_every_shell(command):
    assert PLAIN.fullmatch(command)
    python, script, *arguments = shlex.split(command)
    assert python == "python3"
    assert (ROOT / script).parent == ROOT / "scripts"
    assert "environment.prepare(" in (ROOT / script).read_text("utf-8")
    if script == "scripts/play":
        cli._parser().parse_args(["play", *arguments])
    elif script == "scripts/arcade2048" and arguments and "-h" not in arguments:
        cli._parser().parse_args(arguments)


def test_the_readmes_commands_are_among_those_that_are_checked():
    assert {"python3 scripts/play", "python3 scripts/arcade2048 doctor"} <= EVERY


@pytest.mark.parametrize(("is_windows", "python"), [(False, "python3"), (True, "py -3")])
def test_in_the_projects_folder_messages_have_the_manuals_commands(
    cli, monkeypatch, tmp_path, is_windows, python
):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr("host_sim.tools.board.shell._IS_POWERSHELL", is_windows)
    assert f"  {python} scripts/mpremote cp -r" in cli("build", "--for", "rp2", "--out", tmp_path)
    printed = cli("doctor", "--port", tmp_path / "none", status=1)
    assert f"`{python} scripts/mpremote connect list`" in printed
