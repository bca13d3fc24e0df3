"""An edit of the game that `build` accepts must work on a board, and any other is named."""

import pytest

from host_sim.tools import build
from host_sim.tools.build import trial

CLASSIC = 'Rules("classic", number=1, opening_tiles=2, odds=9)'
HINTS = 'self._add("hints", _OFF_ON, 1)'


@pytest.fixture
def edit(lib):
    """Replaces the first of some words in a file, and returns the number of their line."""

    def replace(name, old, new):
        before, found, after = (lib / name).read_text("utf-8").partition(old)
        assert found
        (lib / name).write_text(before + new + after, "utf-8")
        return before.count("\n") + 1

    return replace


@pytest.fixture
def warnings():
    return lambda: trial.warnings(build.Firmware.compile("samd"))


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("app/loop.py", "import Menu", "import Mneu", "cannot import name 'Mneu'"),
        ("app/loop.py", "from app.demo", "from app.dmeo", "no module named 'app.dmeo'"),
        ("saves/progress.py", "import older", "import oldre", "cannot import name 'oldre'"),
        ("app/loop.py", "import sys", "import dataclasses, sys", "no module named 'dataclasses'"),
        ("app/game_screen.py", "exponent >= FIRST_CHEER", "self.cheers", "no attribute 'cheers'"),
        ("game/modes.py", CLASSIC, CLASSIC.replace("9", "1.5"), "odds is a whole number"),
        ("game/modes.py", CLASSIC, CLASSIC.replace("2", "0"), "opening_tiles is"),
        ("game/modes.py", CLASSIC, CLASSIC.replace("1", "64"), "from 0 to 63"),
        ("game/modes.py", CLASSIC, CLASSIC.replace('"classic"', "2"), "name is a string"),
        ("game/settings.py", HINTS, HINTS.replace("1", '"on"'), "a choice's index"),
        ("game/settings.py", HINTS, HINTS.replace("1", "2"), "a choice's index"),
        ("game/settings.py", HINTS, HINTS.replace("_OFF_ON", "(0, 1)"), "are strings"),
        ("game/settings.py", HINTS, HINTS.replace("hints", "a=b"), "has no ="),
        ("app/tunes.py", "UNDO = (988, 659)", "UNDO = (988)", "UNDO must be a tuple"),
        ("app/tunes.py", "UNDO = (988, 659)", 'UNDO = ("C4",)', "a pitch is"),
        ("app/tunes.py", "NO_UNDO = (415,), 40", "NO_UNDO = (415,)", "NO_UNDO must be"),
        ("app/tunes.py", "LOSS = (880, 831, 698, 0, 587, 440)", "LOSS = [880]", "LOSS must be"),
    ],
)
def test_a_mistake_is_refused_with_its_file_line_and_cause(cli, edit, name, old, new, cause):
    line = edit(name, old, new)
    printed = cli("build", status=1)
    assert f"{name}, line {line}, would stop the game" in printed
    assert cause in printed
    assert "flash" not in printed


@pytest.mark.parametrize("colour", ['"#40E0FF"', "(64, 224, 255)", "0x40E0FFFF", "0.5"])
def test_a_colour_of_the_wrong_kind_is_named_with_its_theme(cli, edit, colour):
    edit("view/themes.py", "0x283878", colour)  # The warm theme's 65536.
    theme_begins = edit("view/themes.py", '"warm"', '"warm"') - 1
    printed = cli("build", status=1)
    assert f"view/themes.py, line {theme_begins}," in printed
    assert "is not 0xRRGGBB" in printed


@pytest.mark.parametrize("tile", ["300", "256.0", '"256"'])
def test_a_winning_tile_that_is_no_tile_is_refused(cli, edit, tile):
    edit("board2048.py", "return 256", f"return {tile}")
    line = edit("board2048.py", "def winning_tile", "def winning_tile")
    assert f"board2048.py, line {line}, would stop the game: winning_tile" in cli("build", status=1)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import sys", "import savedata, sys"),
        ("from app.demo import", "import screen; from app.demo import"),
    ],
)
def test_what_only_the_whole_game_has_is_refused_for_a_copy(cli, edit, warnings, old, new):
    line = edit("app/loop.py", old, new)
    printed = cli("build", status=1)
    assert f"app/loop.py, line {line}, would stop the game: ImportError" in printed
    assert "Install it with `arcade2048 flash`" in printed
    assert warnings() == []


def test_an_import_that_may_fail_is_left_alone(edit, lib, warnings):
    source = "import sys\ntry: import ulab\nexcept ImportError: pass\n"
    (lib / "mine.py").write_text(source + "if sys.platform == 'esp32': import esp\nwhile 1: pass")
    edit("app/loop.py", "from app.demo import", "import mine; from app.demo import")
    assert warnings() == []


@pytest.mark.parametrize(
    ("name", "old", "new", "warning"),
    [
        ("game/modes.py", '"classic"', '"Nightmare"', "The rule set 'Nightmare' is 4"),
        ("view/themes.py", '"warm"', '"A warm evening at home"', "The theme 'A warm evening at"),
        ("game/settings.py", '"fast"', '"Быстро"', "The setting 'Быстро' has no glyph"),
        ("languages/en.py", "Tidy!", "Tremendous!", "en.py: cheers has 'Tremendous!', which is"),
    ],
)
def test_a_name_that_would_not_show_whole_is_named(edit, warnings, name, old, new, warning):
    edit(name, old, new)
    (found,) = warnings()
    assert warning in found
    assert "Nice!" not in found


def test_the_views_private_names_are_its_own(lib, warnings):
    for path in lib.glob("view/*.py"):
        source = path.read_text("utf-8")
        for name in ("_ACTION_LEFT", "_CARD_WIDTH", "_COLUMN_WIDTH", "_MARGIN"):
            source = source.replace(name, name + "_PX")
        path.write_text(source, "utf-8")
    assert warnings() == []


def test_a_copy_has_the_font_for_an_accent_in_any_string_but_not_in_a_comment(cli, edit):
    def has_the_font():
        whole = build.Firmware.compile("samd")
        return whole.to_copy().sources["view/latin_font.py"] == whole.sources["view/latin_font.py"]

    edit("game/modes.py", "RULES = [", "RULES = [  # Très bien.")
    assert not has_the_font()
    edit("game/modes.py", '"classic"', '"Très dur"')
    assert has_the_font()
    assert "Install it with `arcade2048 flash`" in cli("build", status=1)
