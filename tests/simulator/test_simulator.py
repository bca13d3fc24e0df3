"""`arcade2048 play`: without a window, and its saved game."""

import json
import os
import subprocess
import sys

import pytest
from PIL import Image

from host_sim.simulator import savedgame
from support.paths import ROOT
from support.player import Player, handheld
from support.scenarios import saved
from support.scenarios.screens import MIDGAME


def test_a_screenshot_repeats_exactly_and_touches_no_saved_game(cli, tmp_path, data_folder):
    shots = []
    for seed, keys in (
        (1, "left down right up"),
        (1, "LEFT,Down, right\tup"),
        (2, "left down right up"),
    ):
        cli("play", "--seed", seed, "--keys", keys, "--screenshot", tmp_path / "out.png")
        shots.append((tmp_path / "out.png").read_bytes())
    assert shots[0] == shots[1] != shots[2]
    assert not data_folder.exists()


@pytest.mark.parametrize(
    ("options", "size"),
    [
        (["--scale", 3], (480, 384)),
        (["--board", "ili9341"], (320, 240)),
        (["--for", "rp2"], (160, 128)),
    ],
)
def test_screenshot_sizes(cli, tmp_path, options, size):
    cli("play", "--screenshot", tmp_path / "out.png", *options)
    assert Image.open(tmp_path / "out.png").size == size


def test_bad_arguments_get_a_message(cli, tmp_path):
    assert "Unknown key 'lfet'" in cli("play", "--keys", "up lfet", status=1)
    assert "nowhere" in cli("play", "--screenshot", tmp_path / "nowhere" / "out.png", status=1)


def test_with_no_display_it_says_so(cli, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "none-such")
    assert "no display" in cli("play", "--fresh", status=1)


def test_the_saved_game_survives_a_killed_process():
    program = """
import os
from host_sim.simulator import savedgame
from host_sim import simulator
made = simulator.assemble()
def script():
    yield from simulator.press_keys(made, ["left", "right", "left"])
    os._exit(9)
with savedgame.attached(made):
    made.run(script())
"""
    assert subprocess.call([sys.executable, "-c", program], cwd=ROOT, env=os.environ) == 9
    made = handheld()
    with savedgame.attached(made):
        assert Player(made).saved().game.moves >= 2


def test_a_second_window_plays_without_saving(data_folder, capsys):
    first, second = handheld(), handheld(seed=2)
    with savedgame.attached(first):
        Player(first).tap("left up")
        image = (data_folder / "flash.bin").read_bytes()
        with savedgame.attached(second):
            player = Player(second)
            player.tap("right down")
        assert player.sees("saving")
        assert "Another window" in capsys.readouterr().err
        assert (data_folder / "flash.bin").read_bytes() == image


def test_an_image_of_the_wrong_size_is_kept_and_read_as_far_as_it_goes(data_folder):
    data_folder.mkdir()
    image = bytes(saved.preset(handheld(), MIDGAME).flash.data[:9000])
    (data_folder / "flash.bin").write_bytes(image)
    made = handheld()
    with savedgame.attached(made):
        assert Player(made).tiles() == MIDGAME
    assert (data_folder / "backups" / "flash.bin").read_bytes() == image


def test_a_screenshot_waits_for_a_large_slow_panel(cli, tmp_path):
    (tmp_path / "slow.json").write_text(
        '{"DISPLAY_WIDTH": 320, "DISPLAY_HEIGHT": 240, "DISPLAY_CFG2": 2}'
    )
    shots = []
    for board in (tmp_path / "slow.json", "ili9341"):
        cli("play", "--board", board, "--screenshot", tmp_path / "out.png")
        shots.append((tmp_path / "out.png").read_bytes())
    assert shots[0] == shots[1]


@pytest.mark.parametrize(
    "command", [["build", "--for", "rp2"], ["play", "--screenshot", "out.png"]]
)
def test_a_clone_that_the_command_is_not_using_gets_a_warning(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert "warning" not in cli(*command)
    (tmp_path / "firmware" / "lib").mkdir(parents=True)
    (tmp_path / "firmware" / "lib" / "board2048.py").touch()
    monkeypatch.chdir(tmp_path / "firmware")
    assert "scripts/arcade2048" in cli(*command)


def test_the_clone_that_is_in_use_gets_none(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT / "docs")
    assert "warning" not in cli("build", "--out", tmp_path)


@pytest.mark.parametrize("more", [{}, {"PIN_BTN_A": "PB02"}])
def test_a_file_with_the_panels_pins_leaves_the_rest_of_the_table(cli, tmp_path, more):
    pins = {"PIN_DISPLAY_SCK": "PB13", "PIN_DISPLAY_MOSI": "PB15", "PIN_DISPLAY_DC": "PB05"}
    (tmp_path / "b.json").write_text(json.dumps(pins | more), "utf-8")
    keys = ["--keys", "left down a", "--screenshot"]
    cli("play", "--board", tmp_path / "b.json", *keys, tmp_path / "file.png")
    cli("play", *keys, tmp_path / "plain.png")
    assert (tmp_path / "file.png").read_bytes() == (tmp_path / "plain.png").read_bytes()
