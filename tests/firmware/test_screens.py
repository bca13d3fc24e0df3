"""What the panel shows: against references, on both interpreters and ports, and in motion."""

import itertools
import os
import subprocess
import sys
import zlib
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings, strategies as st
from PIL import Image, ImageChops

import make_font
from host_sim import simulator
from host_sim.models.seam import Seam
from support.paths import ROOT
from support.player import Player, handheld, running, start
from support.scenarios import screens
from support.scenarios.screens import MIDGAME

HERE = Path(__file__).parent
SCENARIOS = ROOT / "tests" / "support" / "scenarios"
THEMES = Seam({}).load("view.themes")
# Weights of red, green and blue in brightness. The others are estimates for an eye that lacks one
# kind of cone: without the long-wave kind red is dim, and without the middle one it is bright.
VISIONS = {
    "usual": (0.2126, 0.7152, 0.0722),
    "protan": (0.11, 0.78, 0.11),
    "deutan": (0.28, 0.67, 0.05),
    "tritan": (0.21, 0.70, 0.09),
}
# Pictures in motion depend on the speed of the port's SPI.
UNLIKE_ON_RP2 = ("-slide", "-pop", "-demo", "higher-card")


def check(title, picture, config):
    image = simulator.picture(SimpleNamespace(picture=lambda: picture, width=160, height=128))
    path = HERE / "screens" / f"{title}.png"
    if config.getoption("--record-screens"):
        image.save(path, optimize=True)
    # Given the bytes themselves, pytest would spend minutes on a diff of them.
    assert ImageChops.difference(image, Image.open(path).convert("RGB")).getbbox() is None, title


@pytest.mark.parametrize("name", screens.SCENARIOS)
def test_scenarios_match_their_references_on_both_ports(name, pytestconfig):
    for title, picture in screens.play(name, handheld().wiring, "samd").items():
        check(title, picture, pytestconfig)
    for title, picture in screens.play(name, handheld("pico").wiring, "rp2").items():
        if not title.endswith(UNLIKE_ON_RP2):
            check(title, picture, SimpleNamespace(getoption=lambda option: False))


def test_the_screens_for_trouble_match_their_references(pytestconfig):
    made = handheld()
    made.flash = None
    player = Player(made)
    check("not-saving", player.picture(), pytestconfig)
    player.switch_off()
    running(made, "\nraise ValueError('a message of many words, ' * 3)")
    check("error", Player(made, 1000).picture(), pytestconfig)


@pytest.mark.parametrize("board", [None, "pico"])
def test_micropython_draws_the_same_pictures(micropython, sample, board):
    made, names = handheld(board), sample(list(screens.SCENARIOS), 6)
    printed = micropython(SCENARIOS / "screens.py", made.chip, made.wiring, *names)
    expected = [
        f"{title} {zlib.crc32(picture)}"
        for name in names
        for title, picture in screens.play(name, made.wiring, made.chip).items()
    ]
    assert sorted(printed.splitlines()) == sorted(expected)


def test_the_framebuf_shim_draws_as_the_real_one_does(micropython):
    program = SCENARIOS / "drawing.py"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    ours = subprocess.check_output([sys.executable, program], env=environment, encoding="utf-8")
    assert micropython(program).split() == ours.split() != []


def test_moves_and_frames_allocate_nothing(micropython):
    assert micropython(SCENARIOS / "allocation.py").strip() == "3072 frames"


presses = st.tuples(
    st.sampled_from(["left", "right", "up", "down"] * 3 + ["b"]),
    st.sampled_from([15, 15, 30, 60, 100, 130, 300]),
)


@settings(max_examples=12)
@given(
    st.integers(3, 6),
    st.sampled_from([None, "ili9341"]),
    st.lists(presses, min_size=8, max_size=20),
)
def test_after_any_play_the_panel_equals_a_fresh_drawing(size, board, steps):
    player = start([2, 0, 2, 4] + [0] * (size * size - 4), board)
    for button, gap_ms in steps:
        player.tap(button, 25, gap_ms)
    player.wait(2500)
    played, over = player.picture(), player.saved().game.board.game_over()
    player.power_cycle()
    assert over or player.picture() == played


@pytest.mark.parametrize("gap_ms", range(12, 90, 8))
def test_a_slide_that_is_cut_short_leaves_nothing_on_the_cells_that_it_crossed(gap_ms):
    player = start([0] * 5 + [2] + [0] * 30, hints=0)
    player.tap("left a", 25, gap_ms)
    player.wait(500)
    played = player.picture()
    player.power_cycle()
    assert player.picture() == played


@pytest.mark.parametrize("direction", ["left", "right", "up", "down"])
def test_a_slide_is_six_eased_frames_that_send_no_pixel_twice(direction):
    player = start([2, 2, 2, 2, 4, 0, 4, 4, 2, 2, 2, 2, 4, 0, 0, 8])
    view = player.handheld.seam.modules["view.board"].BoardView
    windows, frames, slide = player.handheld.panel.windows, [], view.slide

    def spy(self, progress):
        windows.clear()
        slide(self, progress)
        frames.append((self._eased, list(windows)))

    view.slide = spy
    player.tap(direction)
    assert len(frames) == 6
    assert frames[-1][1][-1][0] - frames[0][1][0][0] < 100_000
    assert frames[-1][0] == 256
    assert 256 - frames[-2][0] < frames[0][0] / 2
    for _, sent in frames:
        pixels = [(x + i, y + j) for _, x, y, w, h in sent for i in range(w) for j in range(h)]
        assert len(pixels) == len(set(pixels))


def test_the_score_keeps_up_with_a_player_who_never_lets_the_tiles_rest():
    player = start(MIDGAME)
    player.tap("left up right", 25, 75)
    assert player.sees("9")  # Seven moves before, and two that have landed.


def test_only_what_changed_is_sent():
    player = start([0, 2] + [0] * 14)
    windows = player.handheld.panel.windows
    windows.clear()
    player.wait(2000)
    assert not windows
    player.tap("left")
    assert sum(width * height for *_, width, height in windows) < 160 * 128


@pytest.mark.parametrize("board", [None, "ili9341"])
def test_the_board_is_at_rest_within_250_ms_on_any_panel(board):
    player = start([2] * 4 + [4] * 4 + [8] * 4 + [16] * 4, board)
    player.tap("left", 40, 210)
    rested = player.picture()
    player.wait(500)
    assert player.picture() == rested


def test_every_reachable_tile_has_its_own_label_on_every_panel():
    label = Seam({}).load("view.tiles").label
    for size, pitches in {3: (40, 41), 4: (30, 31), 5: (24,), 6: (20,)}.items():
        for pitch in pitches:
            room = pitch - 4 - pitch // 30 * 2
            labels = ["".join(label(tile, room)[0]) for tile in range(1, size * size + 2)]
            assert len(set(labels)) == len(labels)
            assert size > 4 or labels == [str(2 << tile) for tile in range(len(labels))]


def luminance(colour, weights=VISIONS["usual"]):
    rgb = (colour >> 3 & 31) / 31, ((colour & 7) << 3 | colour >> 13) / 63, (colour >> 8 & 31) / 31
    linear = [((c + 0.055) / 1.055) ** 2.4 if c > 0.04045 else c / 12.92 for c in rgb]
    return sum(weight * part for weight, part in zip(weights, linear, strict=True))


@pytest.mark.parametrize("theme", THEMES.THEMES, ids=lambda theme: theme.name)
def test_digits_and_text_have_contrast(theme):
    tiles = () if theme.name == "original" else range(1, 18)  # Its digits are the first 2048's.
    pairs = [(theme.fill(tile), theme.digit_ink(tile)) for tile in tiles]
    pairs += [(fill, THEMES.ink_on(fill)) for fill in (theme.accent, theme.faint)]
    pairs += [(theme.ground, ink) for ink in (theme.ink, theme.faint, theme.gain, theme.accent)]
    for pair in pairs:
        dark, light = sorted(map(luminance, pair))
        assert (light + 0.05) / (dark + 0.05) >= 4.5, pair


def test_the_fonts_are_what_their_script_makes():
    for target, source in make_font.SOURCES.items():
        assert target.read_text("utf-8") == source()


@pytest.mark.parametrize("vision", VISIONS)
def test_the_heat_theme_darkens_with_every_tile_for_any_colour_vision(vision):
    heat = next(theme for theme in THEMES.THEMES if theme.name == "heat")
    steps = [luminance(heat.fill(tile), VISIONS[vision]) ** (1 / 3) for tile in range(1, 14)]
    assert min(116 * (a - b) for a, b in itertools.pairwise(steps)) >= 1


def test_6x6_labels_are_at_least_eleven_pixels_tall_up_to_65536():
    label = Seam({}).load("view.tiles").label
    assert min(label(tile, 16)[1].height for tile in range(1, 17)) >= 11


def drawn(string):
    text, pixels = Seam({}).load("view.text"), bytearray(2 * 20 * 9)
    text.text(text.FrameBuffer(pixels, 20, 9, text.RGB565), string, 0, 0, 1, text.START)
    return bytes(pixels)


def test_every_printable_character_has_its_own_glyph_and_any_other_is_a_box():
    glyphs = {drawn(chr(code)) for code in range(32, 127)}
    others = {drawn(character) for character in "Ω€😀\t\x7f"}
    assert len(glyphs) == 95
    assert len(others) == 1
    assert any(*others)
    assert not glyphs & others


def test_a_tile_that_undo_brings_back_in_a_new_theme_slides_in_that_theme():
    player = start([8, 8] + [0] * 14)
    player.tap("left")
    player.choose("theme", "right b")
    player.wait(700)
    screen = player.handheld.seam.modules["app.game_screen"].GameScreen
    screen.idle = screen.refresh = lambda screen: None  # As when presses are always waiting.
    player.tap("b")
    player.tap("down", then_ms=70)
    assert player.image().getpixel((3, 100)) == player.image().getpixel((34, 100)) == (189, 64, 24)


@pytest.mark.parametrize("board", [None, "ili9341"])
@pytest.mark.parametrize("language", [b"en", b"zh"])
def test_the_sidebar_keeps_two_pixels_clear_of_the_screens_edges(board, language):
    made = handheld(board)
    made.files.contents["/arcade2048.lang"] = language
    player = Player(made, 900)
    player.tap("left right", then_ms=1500)
    assert player.scene().captions == ("note_menu", "key_hint", "key_undo")
    image = player.image()
    edges = [(158, 0, 160, image.height), (125, image.height - 2, 160, image.height)]
    assert [len(image.crop(edge).getcolors()) for edge in edges] == [1, 1]
