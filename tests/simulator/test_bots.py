"""`host_sim.bot`, and the bot in the docs."""

import os
import re
import subprocess
import sys

import pytest

from host_sim.bot import best_move
from support.paths import ROOT
from support.player import RULES, start
from support.scenarios.screens import MIDGAME, NEARLY_LOST

Board = RULES.load("board2048").Board


@pytest.mark.parametrize("values", [MIDGAME, NEARLY_LOST, MIDGAME[::-1]])
def test_it_is_the_handhelds_own_hint(values):
    player, hints, board = start(values), [], Board(values)
    sidebar = player.handheld.seam.modules["view.sidebar"]
    sidebar._arrow = lambda canvas, direction, ink: hints.append(direction)
    player.tap("a")
    assert hints == [best_move(board)]
    assert board.values() == values


def test_there_is_none_when_nothing_can_move():
    assert best_move(Board([2, *NEARLY_LOST[1:]])) is None


@pytest.mark.parametrize("board", [Board(None, 5), MIDGAME, None])
def test_anything_but_a_4x4_board_is_refused(board):
    with pytest.raises(ValueError, match="4x4 Board"):
        best_move(board)


def test_the_example_in_the_docs_runs(tmp_path):
    (example,) = re.findall(
        r"```python\n(.*?def play.*?)```",
        (ROOT / "docs/bots.md").read_text().split("## A bot")[1],
        re.S,
    )
    assert "GAMES = 100\n" in example
    (tmp_path / "bot.py").write_text(example.replace("GAMES = 100", "GAMES = 1"))
    paths = os.pathsep.join([str(ROOT), str(ROOT / "firmware" / "lib")])
    printed = subprocess.check_output(
        [sys.executable, "bot.py"], cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths}, text=True
    )
    greedy, hinted = map(int, re.findall(r"mean score (\d+)", printed))
    assert 100 < greedy < hinted
