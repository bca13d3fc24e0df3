"""docs/changing.md, followed in a copy of the firmware."""

import re

import pytest

from host_sim.models.binary import Binary
from host_sim.tools import build
from support.fake_board import FakeBoard, plug_in
from support.paths import ROOT
from support.player import MODES, Player, handheld, start
from support.scenarios.saved import preset
from support.scenarios.screens import MIDGAME

PAGE = (ROOT / "docs" / "changing.md").read_text(encoding="utf-8")
COLOUR, TUNE, SETTING, ITS_USE, RULE_SET, GERMAN = re.findall(
    r"```(?:python|text)\n(.*?)\n```", PAGE, re.S
)


@pytest.fixture
def edit(lib):
    """Replaces the first match of a pattern in a file of the copy, which must then still build."""

    def replace(name, pattern, new):
        path = lib / name
        text, count = re.subn(pattern, new, path.read_text("utf-8") if pattern else "", count=1)
        assert count
        path.write_text(text, "utf-8")
        build.Firmware.compile("samd")

    return replace


THEME = 'Theme("Mine", 0x0000F8, 0xF8F8F8, 0xF8F8F8, 0xF8F8F8, 0xF8F8F8, 0, [0xF80000]),'
EXAMPLES = {
    "colour": [("view/themes.py", r"0x\w+,  # 2\n", COLOUR + "\n")],
    "theme": [("view/themes.py", r"\n\]\n", f"\n    {THEME}\n]\n")],
    "tune": [("app/tunes.py", r"SLIDE = .*", TUNE)],
    "setting": [
        ("game/settings.py", r"(self.language = .*\n)(.*Cheers.*\n)?", rf"\1        {SETTING}\n"),
        ("app/game_screen.py", r"cheered = .*", ITS_USE),
    ],
    "rule set": [("game/modes.py", r"\n\]\n", f"\n    {RULE_SET}\n]\n")],
    "language": [("languages/de.py", "", GERMAN)],
}
# It plays, and then changes the rules, the theme and the language. Both interpreters run it.
VISIT = """
from binascii import crc32
def script(handheld, report):
    yield from handheld.boot()
    for key in ("left up menu down down down left" + " down" * 6 + " left down right b").split():
        yield from handheld.tap(key, then_ms=900)
        report(f"{crc32(handheld.panel.picture())} {[s.hertz for s in handheld.speaker.sounds]}")
"""


def simulated_visit():
    names, made, seen = {}, handheld(), []
    exec(VISIT, names)
    made.run(names["script"](made, seen.append))
    return seen


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_installs_by_the_pages_route(cli, edit, monkeypatch, example):
    for change in EXAMPLES[example]:
        edit(*change)
    board = plug_in(monkeypatch, FakeBoard())
    board.handheld.flash.binary = Binary()  # Stock MicroPython's size.
    built = cli("build", status=1 if example == "language" else 0)
    assert "Warning" not in built + cli("flash")
    assert "`arcade2048 flash`" in built
    assert board.has_image(build.Firmware.compile("samd").image)


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_plays_from_either_build_as_it_does_in_the_simulator(
    unix_board, edit, example
):
    stock = simulated_visit()
    for change in EXAMPLES[example]:
        edit(*change)
    edited = simulated_visit()
    assert edited != stock
    for form in (unix_board.game(), unix_board.game().to_copy()):
        assert unix_board.copy(form.files_to_copy()).run(setup=VISIT).lines == edited


def test_a_colour_and_a_tune(edit):
    edit(*EXAMPLES["colour"][0])
    edit(*EXAMPLES["tune"][0])
    player = start([0, 2] + [0] * 14)
    player.tap("left")
    assert player.image().getpixel((3, 10)) == (65, 226, 255)
    assert player.pitches() == [659, 880]


def test_a_setting_is_shown_saved_and_used(edit):
    for change in EXAMPLES["setting"]:
        edit(*change)
    player = start(MIDGAME)
    player.choose("language", "down")
    assert player.sees("Cheers")
    player.tap("a")
    player.power_cycle()
    player.tap("left")
    assert player.tiles()[12] == 128
    assert not player.sees("Bold!")


def test_a_theme_is_offered_and_saved(edit):
    edit(*EXAMPLES["theme"][0])
    player = start(MIDGAME)
    player.choose("theme", "left")
    assert player.sees("Mine")
    player.power_cycle()
    assert player.image().getpixel((0, 0)) == (0, 0, 255)


def two_games():
    """Return a player with a Classic 4x4 game stored, a 5x5 in play, and settings changed."""
    made = preset(handheld(), MIDGAME, score=444, classic=True, theme=2, animation=1)
    return Player(preset(made, [8] + [0] * 24, score=555))


def test_a_rule_set_plays_and_any_number_of_them_have_statistics(edit):
    player = two_games()
    edit("game/modes.py", r"RULES = \[\n", f"RULES = [\n    {RULE_SET}\n")
    player.power_cycle()
    assert player.scene().game.board.score == 555
    player.choose("rules", "left b")
    assert len([tile for tile in player.scene().game.board.cells if tile]) == 4
    player.choose("statistics")
    assert player.sees("Hard")
    assert player.sees("555")
    player.tap("left")
    assert player.sees("Classic")
    assert player.sees("444")


def test_the_statistics_open_on_the_page_of_the_rule_set_in_play(edit):
    edit("game/modes.py", r"\n\]\n", f"\n    {RULE_SET}\n]\n")
    player = start(MIDGAME)
    player.choose("rules", "left b")
    player.choose("statistics")
    assert player.sees("Hard")
    assert not player.sees("Arcade")


@pytest.mark.parametrize(
    ("name", "pattern", "new"),
    [
        ("game/modes.py", r'    Rules\("arcade".*\n', ""),
        ("game/modes.py", r"SIZES = .*", "SIZES = (6, 4)"),
        ("view/themes.py", r'(?s)    Theme\(\n +"warm".*?\n    \),\n', ""),
        ("game/settings.py", r'self._add\("rumble"', 'Setting("rumble"'),
        (
            "game/settings.py",
            r"self.volume =",
            'self._add("Mine", _OFF_ON, 0)\n        self.volume =',
        ),
    ],
)
def test_what_is_removed_or_added_costs_no_other_save_and_comes_back(edit, lib, name, pattern, new):
    def scores(progress):
        return [progress.stats_of(mode).best for mode in MODES if mode.number in (3, 4)]

    player, original = two_games(), (lib / name).read_text("utf-8")
    edit(name, pattern, new)
    player.power_cycle()
    player.tap("menu" + " down" * 4 + " right left b")
    saved = player.saved()
    assert (saved.settings.theme.choice(), saved.settings.animation.choice()) == ("heat", "fast")
    (lib / name).write_text(original)
    assert scores(player.saved()) == [444, 555]


def test_two_rule_sets_cannot_share_a_number(edit):
    edit("game/modes.py", "number=1", "number=0")
    assert Player(handheld(), 900).sees("same")


def test_german(cli, lib, tmp_path):
    (lib / "languages" / "de.py").write_text(GERMAN, encoding="utf-8")
    assert "Warning" not in cli("build", "--for", "rp2", "--out", tmp_path / "out")
    player = start(MIDGAME)
    player.choose("language", "right")
    assert player.sees("Deutsch")
    assert player.sees("Theme")
    assert player.sees("B: Zur")
    assert player.scene().page[-1][1] == "A: choose\tB: Zurück"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_main_py_may_have_a_chinese_comment(lib, encoding):
    main = lib.parent / "main.py"
    source = "# 开始游戏\n" + main.read_text("utf-8")
    main.write_text(source, encoding, newline="\n")
    assert start(MIDGAME).tiles() == MIDGAME
    assert build.Firmware.compile("rp2").contents["main.py"] == source.encode()
    assert build.Firmware.compile("samd").contents["main.py"].startswith(b"from launcher2048 ")


def test_the_compilers_error_may_name_a_chinese_identifier(cli, lib, tmp_path):
    source = "@micropython.viper\ndef f(x: 类型):\n    pass\n"
    (lib / "mine.py").write_text(source, "utf-8")
    assert "类型" in cli("build", "--out", tmp_path / "out", status=1)


@pytest.mark.parametrize("name", ["hint/search.py", "app/programs.py", "view/extra_font.py"])
def test_a_misspelt_import_stops_the_game_with_its_error(cli, lib, tmp_path, name):
    with (lib / name).open("a", encoding="utf-8") as file:
        file.write("from board2048 import Bored\n")
    assert "Bored" in cli("play", "--screenshot", tmp_path / "a.png", status=1)
