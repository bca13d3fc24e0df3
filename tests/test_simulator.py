"""`arcade2048 play`: headless, in a window, and with its saved game."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from host_sim import savedgame, simulator
from host_sim.models.sound import Sound
from host_sim.window import loop
from host_sim.window.case import BUTTONS, HEIGHT, WIDTH
from player import Player, handheld
from scenarios import saved
from scenarios.screens import MIDGAME

pygame = loop.pygame
ROOT = Path(__file__).parent.parent


def test_a_screenshot_repeats_exactly_and_touches_no_saved_game(cli, tmp_path, data_folder):
    shots = []
    for seed, keys in (
        (1, "left down right up"),
        (1, "LEFT,Down, right\tup"),
        (2, "left down right up"),
    ):
        cli("play", "--seed", seed, "--keys", keys, "--screenshot", tmp_path / "out.png")
        shots.append((tmp_path / "out.png").read_bytes())
    assert shots[0] == shots[1] != shots[2] and not data_folder.exists()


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


@pytest.fixture
def window(monkeypatch):
    """Plays in an unseen window, posting one batch of events every 400 ms of the game's time."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(loop.time, "sleep", lambda seconds: None)

    def play(made, *batches):
        def script(window):
            pending = [[], [], *batches, [(pygame.QUIT, {})]]
            for step, wait_ms in enumerate(window.script([])):
                for kind, details in pending.pop(0) if pending and not step % 100 else ():
                    pygame.event.post(pygame.Event(kind, details))
                yield wait_ms

        made.run(script(loop.Window(made, 2)))
        surface = pygame.display.get_surface()
        image = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
        pygame.quit()
        return image

    return play


def key(code):
    return [(pygame.KEYDOWN, {"key": code}), (pygame.KEYUP, {"key": code})]


CLICK = {"button": 1, "pos": [2 * at for at in BUTTONS["left"][0]]}
PAD = {"button": pygame.CONTROLLER_BUTTON_DPAD_LEFT}


@pytest.mark.parametrize(
    "left",
    [
        key(pygame.K_LEFT),
        key(pygame.K_a),
        [(pygame.MOUSEBUTTONDOWN, CLICK), (pygame.MOUSEBUTTONUP, CLICK)],
        [(pygame.CONTROLLERBUTTONDOWN, PAD), (pygame.CONTROLLERBUTTONUP, PAD)],
        [(pygame.CONTROLLERAXISMOTION, {"axis": 0, "value": value}) for value in (-30000, 0)],
    ],
    ids=["arrow", "wasd", "mouse", "pad", "stick"],
)
def test_the_window_plays_the_same_game_with_crisp_pixels(window, left):
    headless = saved.preset(handheld(), MIDGAME)
    headless.run(simulator.press_keys(headless, ["left", "down", "b", "a"]))
    image = window(
        saved.preset(handheld(), MIDGAME), left, *map(key, (pygame.K_s, pygame.K_z, pygame.K_x))
    )
    assert image.size == (2 * WIDTH, 2 * HEIGHT)
    expected = simulator.picture(headless.panel).resize((320, 256), Image.Resampling.NEAREST)
    assert image.crop((128, 28, 448, 284)).tobytes() == expected.tobytes()


def test_with_no_audio_device_it_plays_on(window, monkeypatch, capsys):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    made = saved.preset(handheld(), MIDGAME)
    window(made, key(pygame.K_LEFT))
    assert "silent" in capsys.readouterr().err
    assert saved.read(made.flash, made.files, "samd").game.moves == 8


def test_sounds_keep_their_pitch_at_the_mixers_rate():
    samples = memoryview(loop.resample(Sound(0, [4000, 0] * 441, 882))).cast("h")
    assert Sound(0, list(samples), 44100).hertz == 441


@pytest.mark.parametrize("board", [None, "pico"])
def test_closing_the_window_keeps_the_game(window, board):
    first, second = handheld(board), handheld(board, seed=2)
    with savedgame.attached(first):
        window(first, key(pygame.K_LEFT), key(pygame.K_UP), key(pygame.K_RIGHT), [], [], [])
    with savedgame.attached(second):
        assert Player(second).picture() == first.panel.picture()


def test_the_saved_game_survives_a_killed_process():
    program = """
import os
from host_sim import savedgame, simulator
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
        assert player.sees("saving") and "Another window" in capsys.readouterr().err
        assert (data_folder / "flash.bin").read_bytes() == image


def test_an_image_of_the_wrong_size_is_kept_and_read_as_far_as_it_goes(data_folder):
    data_folder.mkdir()
    image = bytes(saved.preset(handheld(), MIDGAME).flash.data[:9000])
    (data_folder / "flash.bin").write_bytes(image)
    made = handheld()
    with savedgame.attached(made):
        assert Player(made).tiles() == MIDGAME
    assert (data_folder / "backups" / "flash.bin").read_bytes() == image
