"""`host_sim.bot`, and the bot in the docs."""

import os
import re
import subprocess
import sys

import pytest
from PIL import Image

from host_sim.bot import best_move, rate_moves
from support.paths import ROOT
from support.player import RULES, shows, start
from support.scenarios.screens import MIDGAME, NEARLY_LOST

Board = RULES.load("board2048").Board


@pytest.mark.parametrize("values", [MIDGAME, NEARLY_LOST, MIDGAME[:9], [2, 4] * 12 + [0]])
def test_it_is_the_handhelds_own_hint(values):
    player, board = start(values), Board(values, int(len(values) ** 0.5))
    player.tap("a")
    assert player.scene().hint == best_move(board)
    assert board.values() == values


def test_each_possible_move_has_a_rating_and_a_budget_deepens_them():
    board = Board([0, *NEARLY_LOST[1:-1], 0])
    ratings = rate_moves(board)
    assert set(ratings) == set(filter(board.can_move, range(4)))
    assert max(ratings, key=ratings.get) == best_move(board)
    assert rate_moves(board, budget=1) != rate_moves(board, budget=3000)


def test_there_is_none_when_nothing_can_move():
    assert best_move(Board([2, *NEARLY_LOST[1:]])) is None


@pytest.mark.parametrize("arguments", [(MIDGAME,), (None,), (Board(), 0), (Board(), 1.5)])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(ValueError, match=r"Board|budget"):
        best_move(*arguments)


FIRST_POSSIBLE = "def choose(board):\n    return next(filter(board.can_move, range(4)))\n"


def test_a_bot_plays_to_the_end_and_saves_nothing(cli, tmp_path, data_folder):
    (tmp_path / "my bot.py").write_text("\ufeff" + FIRST_POSSIBLE, "utf-8")
    shot = tmp_path / "end.png"
    keys = "menu down down left b"
    cli("play", "--bot", tmp_path / "my bot.py", "--keys", keys, "--screenshot", shot)
    assert shows(Image.open(shot), "No moves left")
    assert not data_folder.exists()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def choose(board):\n    x = 1\n    return x // 0", "line 3: ZeroDivisionError"),
        (
            "def choose(board):\n    if board:\n        return 0\n    pass",
            "line 3: choose gave LEFT",
        ),
        ("def choose(board):\n    return 'left'", "line 2: choose gave 'left', which is not LEFT"),
        ("def choose(board):\n    board.move(0)\n    raise SystemExit", "line 3: SystemExit"),
        ("\ndef choose(board:", "line 2: SyntaxError"),
        ("import missing_thing", "line 1: ModuleNotFoundError"),
        ("pick = 1", "must define choose(board)"),
    ],
)
def test_a_bots_mistake_is_named_with_its_line(cli, tmp_path, source, message):
    (tmp_path / "bot.py").write_text(source)
    printed = cli(
        "play", "--bot", tmp_path / "bot.py", "--screenshot", tmp_path / "a.png", status=1
    )
    assert message in printed
    assert "Traceback" not in printed


def test_the_example_in_the_docs_runs(tmp_path):
    (example,) = re.findall(
        r"```python\n(.*?def play.*?)```",
        (ROOT / "docs/bots.md").read_text("utf-8").split("## A bot")[1],
        re.S,
    )
    assert "GAMES = 10\n" in example
    (tmp_path / "bot.py").write_text(example.replace("GAMES = 10", "GAMES = 1"))
    paths = os.pathsep.join([str(ROOT), str(ROOT / "firmware" / "lib")])
    printed = subprocess.check_output(
        [sys.executable, "bot.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": paths},
        encoding="utf-8",
    )
    greedy, hinted = map(int, re.findall(r"mean score (\d+)", printed))
    assert 100 < greedy < hinted


def play(cli, bot, status):
    return cli("play", "--bot", bot, "--screenshot", bot.with_suffix(".png"), status=status)


@pytest.mark.parametrize("encoding", ["utf-16", "gbk"])
def test_a_bot_must_be_saved_as_utf8(cli, tmp_path, encoding):
    (tmp_path / "bot.py").write_text("NAME = '我的机器人'\n" + FIRST_POSSIBLE, encoding)
    assert "bot.py must be saved as UTF-8" in play(cli, tmp_path / "bot.py", status=1)


def test_a_bot_may_declare_its_encoding(cli, tmp_path):
    (tmp_path / "bot.py").write_text("# coding: gbk\nraise KeyError('机器人')", "gbk")
    assert "line 2: KeyError: '机器人'" in play(cli, tmp_path / "bot.py", status=1)


def test_a_byte_order_mark_and_crlf_change_no_line_number(cli, tmp_path):
    (tmp_path / "bot.py").write_text("# 我的\nchoose = 1 // 0\n", "utf-8-sig", newline="\r\n")
    assert "line 2: ZeroDivisionError" in play(cli, tmp_path / "bot.py", status=1)


def test_a_mistake_with_no_line_names_none(cli, tmp_path):
    (tmp_path / "bot.py").write_text(FIRST_POSSIBLE, "utf-16-le")
    assert "line None" not in play(cli, tmp_path / "bot.py", status=1)


def test_a_bot_named_random_can_import_random(cli, tmp_path):
    (tmp_path / "random.py").write_text("import random\nrandom.seed(1)\n")
    assert "must define choose" in play(cli, tmp_path / "random.py", status=1)
