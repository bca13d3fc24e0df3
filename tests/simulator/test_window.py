"""`arcade2048 play` in a window."""

import os
from itertools import groupby

import pytest
from PIL import Image

from host_sim import simulator
from host_sim.models.sound import Sound
from host_sim.problem import Problem
from host_sim.simulator import programs, savedgame
from host_sim.window import keyboard, loop
from host_sim.window.case import BUTTONS, HEIGHT, WIDTH
from support.player import FAILING_BOT, Player, handheld
from support.scenarios import saved
from support.scenarios.screens import MIDGAME

pygame = loop.pygame


@pytest.fixture
def unseen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(loop.time, "sleep", lambda seconds: None)
    yield
    pygame.quit()


@pytest.fixture
def window(unseen):
    """Plays in an unseen window, posting one batch of events every 400 ms of the game's time."""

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


def test_the_case_follows_a_change_of_layout(window, monkeypatch):
    def switch():
        monkeypatch.setattr(keyboard, "labels", lambda: dict.fromkeys("WASDXZBM", "Q"))
        yield pygame.KEYMAPCHANGED, {}

    assert window(handheld(), []).tobytes() != window(handheld(), switch()).tobytes()


@pytest.mark.parametrize(
    ("desktop", "scale"), [((200, 100), 1), ((800, 1280), 2), ((1366, 600), 3), ((3840, 2160), 4)]
)
def test_the_window_opens_as_large_as_fits_the_desktop(unseen, monkeypatch, desktop, scale):
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [desktop])
    loop.Window(handheld(), None)
    assert pygame.display.get_window_size() == (scale * WIDTH, scale * HEIGHT)


def test_the_screensaver_may_start(unseen):
    loop.Window(handheld(), 1)
    assert pygame.display.get_allow_screensaver()


@pytest.mark.parametrize("board", [None, "pico"])
def test_a_dark_screen_has_words_on_it_only_while_the_handheld_sleeps(unseen, monkeypatch, board):
    made, shown = handheld(board), []

    def look():
        screen = pygame.display.get_surface().subsurface(64, 18, 160, 120)
        dark = "words" if any(pygame.image.tobytes(screen, "RGB")) else "blank"
        shown.append("game" if made.panel.lit() else dark)

    def script(window):
        for step, wait_ms in enumerate(window.script([])):
            if step == 125_000 // wait_ms:
                pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_LEFT))
            elif step == 126_000 // wait_ms:
                return
            yield wait_ms

    monkeypatch.setattr(pygame.display, "flip", look)
    made.run(script(loop.Window(made, 1)))
    assert [seen for seen, _ in groupby(shown)] == ["blank", "game", "words", "blank", "game"]


@pytest.mark.parametrize("driver", ["none-such", "dummy"], ids=["none", "only an unseen one"])
def test_with_no_display_nothing_is_run_or_printed(monkeypatch, capfd, driver):
    def grumble_and_init(init=pygame.display.init):
        os.write(2, b"A driver's library complains.")
        monkeypatch.setenv("SDL_VIDEODRIVER", driver)
        init()
        monkeypatch.delenv("SDL_VIDEODRIVER")  # It was SDL's choice, and not the user's.

    monkeypatch.setattr(pygame.display, "init", grumble_and_init)
    made = handheld()
    with pytest.raises(Problem, match="There is no display for the window") as raised:
        loop.play(made, [], None)
    os.write(2, b"Later errors are heard.")
    assert capfd.readouterr() == ("", "Later errors are heard.")
    assert raised.type is loop.NoDisplay
    assert made.clock.now_us == handheld().clock.now_us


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
        resumed = Player(second)
        assert sum(resumed.tiles()) > 4
        assert not resumed.sees("Menu")  # It is no first start.
        assert (
            resumed.tiles() == saved.read(first.flash, first.files, first.chip).game.board.values()
        )


def test_a_program_that_never_waits_is_shown_and_can_be_closed(window, tmp_path):
    (tmp_path / "busy.py").write_text(
        "import hardware\nhardware.build().lcd.fill(31)\nwhile 1: pass"
    )
    made = handheld()
    with programs.installed(made, tmp_path / "busy.py"):
        assert window(made).getpixel((WIDTH, HEIGHT)) == (0, 0, 255)


def test_a_bot_plays_in_the_window_until_its_mistake(unseen, cli, tmp_path):
    (tmp_path / "bot.py").write_text(FAILING_BOT)
    assert "line 2: AssertionError" in cli("play", "--bot", tmp_path / "bot.py", status=1)


def test_with_no_sound_card_there_is_one_line(unseen, monkeypatch, capfd):
    def fail(*arguments, **options):
        os.write(2, b"ALSA lib: no card\n" * 8)
        raise pygame.error("no card")

    monkeypatch.setattr(pygame.mixer, "init", fail)
    loop.Window(handheld(), 1)
    assert capfd.readouterr().err == "There is no audio device, so the game is silent.\n"


def test_text_input_is_off_so_that_an_input_method_leaves_the_letters_alone(unseen, monkeypatch):
    stopped = []
    monkeypatch.setattr(
        pygame.key, "stop_text_input", lambda: stopped.append(pygame.display.get_surface())
    )
    loop.Window(handheld(), 1)
    assert stopped == [pygame.display.get_surface()]
