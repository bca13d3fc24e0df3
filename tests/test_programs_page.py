"""The programs in docs/programs.md, run as they stand."""

import re

import pytest

from support.paths import ROOT
from support.player import Player, handheld, running

PAGE = (ROOT / "docs" / "programs.md").read_text(encoding="utf-8")
HELLO, SHIP, RUNS = re.findall(r"```python\n(.*?)```", PAGE, re.S)
BOARDS = [None, "ili9341", "pico"]


def left_edge(player, colour):
    image = player.image()
    return [image.getpixel((x, 61)) for x in range(160)].index(colour)


@pytest.mark.parametrize("board", BOARDS)
def test_the_first_draws_moves_beeps_and_ends(board):
    player = Player(running(handheld(board), HELLO), 1000)
    made = player.handheld
    assert left_edge(player, (0, 255, 0)) == 76
    player.tap("right", down_ms=300)
    assert left_edge(player, (0, 255, 0)) > 76
    player.tap("a", down_ms=400)
    assert player.pitches() == [880]
    player.tap("menu", down_ms=200)
    assert (made.resets, made.errors) == (["soft"], [])


def test_the_sprite_has_its_colour_and_moves_25_pixels_a_second(capsys):
    player, orange = Player(running(handheld(), SHIP), 1000), (255, 161, 0)
    before = left_edge(player, orange)
    player.wait(2000)
    assert left_edge(player, orange) - before == pytest.approx(50, abs=1)
    assert {colour for _, colour in player.image().getcolors()} == {orange, (0, 0, 65)}
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("board", BOARDS)
def test_the_count_of_runs_outlives_the_switch(board, capsys):
    player = Player(running(handheld(board), RUNS), 1000)
    player.switch_off()
    player.switch_on(1000)
    assert capsys.readouterr().out == "1\n2\n"
