"""docs/changing.md, followed in a copy of the firmware."""

import re

import pytest

from host_sim.tools import build
from support.paths import ROOT
from support.player import Player, handheld, start
from support.scenarios.screens import MIDGAME

PAGE = (ROOT / "docs" / "changing.md").read_text(encoding="utf-8")
COLOUR, TUNE, SETTING, ITS_USE, PROGRAM = re.findall(r"```(?:python|text)\n(.*?)\n```", PAGE, re.S)


@pytest.fixture
def edit(lib):
    """Replaces the first match of a pattern in a file of the copy, which must then still build."""

    def replace(name, pattern, new):
        path = lib / name
        text, count = re.subn(pattern, new, path.read_text(), count=1)
        assert count
        path.write_text(text)
        build.compile_tree("samd")

    return replace


def test_a_colour_and_a_tune(edit):
    edit("view/themes.py", r"0x\w+,  # 2\n", COLOUR + "\n")
    edit("app/tunes.py", r"SLIDE = .*", TUNE)
    player = start([0, 2] + [0] * 14)
    player.tap("left")
    assert player.image().getpixel((3, 10)) == (65, 226, 255)
    assert player.pitches() == [659, 880]


def test_a_setting_is_shown_saved_and_used(edit):
    edit("game/settings.py", r"(self.theme = .*\n)(.*Cheers.*\n)?", rf"\1        {SETTING}\n")
    edit("app/game_screen.py", r"cheered = .*", ITS_USE)
    player = start(MIDGAME)
    player.choose("theme", "down")
    assert player.sees("Cheers")
    player.tap("a")
    player.power_cycle()
    player.tap("left")
    assert player.tiles()[12] == 128
    assert not player.sees("Bold!")


def test_a_theme_is_offered_and_saved(edit):
    mine = 'Theme("Mine", 0x0000F8, 0xF8F8F8, 0xF8F8F8, 0xF8F8F8, 0xF8F8F8, 0, [0xF80000]),'
    edit("view/themes.py", r"\n\]\n", f"\n    {mine}\n]\n")
    player = start(MIDGAME)
    player.choose("theme", "left")
    assert player.sees("Mine")
    player.power_cycle()
    assert player.image().getpixel((0, 0)) == (0, 0, 255)


@pytest.mark.parametrize("board", [None, "ili9341", "pico"])
def test_a_program_of_your_own(board, tmp_path, monkeypatch):
    (tmp_path / "main.py").write_text(PROGRAM)
    monkeypatch.setattr("host_sim.models.handheld.firmware_folder", lambda: str(tmp_path))
    player = Player(handheld(board))
    player.tap("right down a")
    assert player.image().getbbox() == (80, 60, 88, 68)
    assert len(player.pitches()) == 2
