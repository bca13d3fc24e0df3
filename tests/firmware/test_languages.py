"""Every screen in every language, and the check that `build` makes."""

import string

import pytest

from host_sim.models.handheld import Handheld
from host_sim.tools.build import languages
from support.fake_board import FakeBoard, plug_in
from support.player import RULES, Player, handheld, start
from support.scenarios import screens
from support.scenarios.screens import MIDGAME

TEXT = RULES.load("view.text")
CODES = RULES.load("languages").CODES
LETTERS = "".join(filter(str.isalpha, map(chr, range(0xC0, 0x100))))


def test_every_string_has_its_glyphs_and_fits():
    assert list(languages.faults()) == []


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("name", ["move", "win", "loss", "both", "menu"])
def test_no_screen_has_a_box_a_bare_key_or_words_off_its_edge(code, name, monkeypatch):
    keys, drawn, power_on = set(RULES.load("languages.en").WORDS), [], Handheld.power_on

    def watched(made, script=None):
        seam = power_on(made, script)
        module = seam.load("view.text")
        plain = module.text

        def text(canvas, words, x, y, ink, align=1, font=module.TEXT):
            width = module.measure(words, font)
            left = x - width * align // 2
            row = [canvas.pixel(column, 0) for column in range(left, left + width)]
            drawn.append((words, None not in row, all(font.find(c.encode()) for c in words)))
            plain(canvas, words, x, y, ink, align, font)

        if script:
            module.text = text
        return seam

    monkeypatch.setattr(Handheld, "power_on", watched)
    values, settings, steps = screens.SCENARIOS[f"night-{name}"]
    scenario = (values, settings | {"language": CODES.index(code)}, steps)
    monkeypatch.setitem(screens.SCENARIOS, "this", scenario)
    screens.play("this", handheld().wiring, "samd")
    assert len(drawn) > 20
    assert [words for words, fits, known in drawn if words in keys or not (fits and known)] == []


@pytest.mark.parametrize(
    ("font", "characters"),
    [
        (TEXT.TEXT, string.ascii_letters + LETTERS),
        (TEXT.TINY, string.ascii_uppercase + "".join(filter(str.isupper, LETTERS))),
        (TEXT.TINY, string.digits[1:]),  # A 0 is as square as the box.
    ],
)
def test_each_letter_has_a_glyph_of_its_own(font, characters):
    def drawn(character):
        canvas = TEXT.FrameBuffer(pixels := bytearray(2 * 12 * 12), 12, 12, TEXT.RGB565)
        TEXT.text(canvas, character, 0, 3, 1, TEXT.START, font)
        return bytes(pixels)

    assert len({drawn(character) for character in characters + "\u03a9"}) == len(characters) + 1


def test_the_menu_changes_language_at_once_and_it_is_saved():
    player = start(MIDGAME)
    player.choose("language", "")
    assert player.sees("English")
    player.tap("right")
    assert "语言\t< 中文 >" in [words for _, words in player.scene().page]
    assert not player.sees("Theme")
    player.tap("b")
    chinese = player.picture()
    player.power_cycle()
    assert player.picture() == chinese != start(MIDGAME).picture()


def test_the_first_language_is_only_a_first_choice():
    made = handheld()
    made.files.contents["/arcade2048.lang"] = b"zh"
    player = Player(made)
    del made.files.contents["/arcade2048.lang"]
    player.power_cycle()
    assert not player.sees("Menu")
    player.choose("language", "right")
    made.files.contents["/arcade2048.lang"] = b"zh"
    player.power_cycle()
    player.tap("menu")
    assert player.sees("Resume")


def test_each_command_takes_a_language(cli, tmp_path, monkeypatch):
    for name in ("en", "ZH"):
        cli("play", "--language", name, "--screenshot", tmp_path / f"{name}.png")
    assert (tmp_path / "en.png").read_bytes() != (tmp_path / "ZH.png").read_bytes()
    cli("build", "--language", "zh", "--out", tmp_path / "out")
    assert (tmp_path / "out" / "arcade2048.lang").read_bytes() == b"zh"
    board = plug_in(monkeypatch, FakeBoard())
    cli("flash", "--language", "zh")
    assert board.files()["arcade2048.lang"] == b"zh"
    assert "No faults" in cli("doctor")
    for command in ("play", "build", "flash"):
        assert "There are: en, zh" in cli(command, "--language", "xx", status=1)


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ('"resume": "\u03a9"', "has no glyph for '\u03a9'"),
        ('"side_score": "Punkte"', "has no glyph for 'e', 'k'"),
        ('"key_undo": "ZUR\xdcCKNEHMEN"', "pixels wide, where its place has 23"),
        ('"card_made": "Du hast {zahl}"', "must have {} 1 times"),
        ('"page_reset": "Sicher?"', "has 1 lines, where its place has 4"),
    ],
)
def test_build_names_a_string_that_would_not_show(cli, lib, tmp_path, entry, fault):
    (lib / "languages" / "de.py").write_text(f"WORDS = {{{entry}}}", "utf-8-sig")
    (line,) = [
        line
        for line in cli("build", "--for", "rp2", "--out", tmp_path / "out").splitlines()
        if "de.py" in line
    ]
    assert fault in line
