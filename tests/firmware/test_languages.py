"""Every screen in every language, and the check that `build` makes."""

import re
import string

import pytest
from PIL import Image, ImageChops

from host_sim.models.handheld import Handheld
from host_sim.tools import build
from host_sim.tools.build import languages, trees, trial
from support.fake_board import FakeBoard, plug_in, skip_the_start
from support.player import RULES, Player, handheld, start
from support.scenarios import screens
from support.scenarios.screens import MIDGAME
from support.uf2_files import micropython

TEXT = RULES.load("view.text")
CODES = RULES.load("languages").CODES
LETTERS = "".join(filter(str.isalpha, map(chr, range(0xC0, 0x100))))


def faults():
    return trial.warnings(build.Firmware.compile("samd"))


def test_every_string_has_its_glyphs_and_fits():
    assert faults() == []


@pytest.fixture
def drawn(monkeypatch):
    """Collects each string that is drawn, whether it fits, and whether its font has it all."""
    drawn, power_on = [], Handheld.power_on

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
    return drawn


def faulty(drawn):
    keys = RULES.load("languages.en").WORDS
    assert len(drawn) > 10
    return [words for words, fits, known in drawn if words in keys or not (fits and known)]


@pytest.mark.parametrize("code", ["en", "zh"])
@pytest.mark.parametrize("name", [name for name in screens.SCENARIOS if name.startswith("night")])
def test_no_screen_has_a_box_a_bare_key_or_words_off_its_edge(code, name, drawn, monkeypatch):
    values, settings, steps = screens.SCENARIOS[name]
    scenario = (values, settings | {"language": code}, steps)
    monkeypatch.setitem(screens.SCENARIOS, "this", scenario)
    screens.play("this", handheld().wiring, "samd")
    assert faulty(drawn) == []


@pytest.mark.parametrize("digits", range(1, 14))
def test_a_score_of_any_length_has_its_glyphs(digits, drawn):
    player = start([2, 2] + [0] * 34, score=int("8" * digits))
    player.tap("left menu down a")
    assert faulty(drawn) == []


@pytest.mark.parametrize("board", [None, "ili9341"])
@pytest.mark.parametrize("keys", ["left a", "menu", "menu up a", "menu up up up a", "menu down a"])
def test_chinese_keeps_clear_of_the_panels_edges(board, keys):
    player = start(MIDGAME, board, language="zh")
    player.tap(keys)
    image = player.image()
    image = image.crop((0 if player.scene().page else 125, 0, *image.size))
    ground = Image.new("RGB", image.size, image.getpixel((0, 0)))
    _, top, right, bottom = ImageChops.difference(image, ground).getbbox()
    assert min(top, image.width - right, image.height - bottom) >= 1


def test_chinese_has_no_western_punctuation():
    words = RULES.load("languages.zh").WORDS.values()
    assert [each for each in words if re.search("[:,!?]", each)] == []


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
    player.tap("right " * CODES.index("zh"))
    assert "语言 / Language\t\x11 中文 \x10" in [words for _, words in player.scene().page]
    assert not player.sees("Theme")
    player.tap("b")
    chinese = player.picture()
    player.power_cycle()
    assert player.picture() == chinese != start(MIDGAME).picture()


def test_the_language_item_is_named_in_english_too_whether_it_is_chosen_or_not():
    player = start(MIDGAME, language="zh")
    player.choose("language", "")
    assert player.sees("Language")
    player.tap("down")
    assert player.sees("Language")


def test_a_start_in_chinese_does_not_spend_time_on_loading_english():
    assert not start(MIDGAME, language="zh").handheld.seam.modules["languages.en"]


def starts_in(player, request):
    player.handheld.files.contents["/arcade2048.lang"] = request
    player.power_cycle()
    return player.handheld.seam.modules["languages"].tr("name")


def test_a_request_for_a_language_takes_effect_once_even_after_play():
    player = start(MIDGAME)
    assert starts_in(player, b"zh 0001") == "中文"
    assert starts_in(player, b"") == "中文"
    player.choose("language", "left " * CODES.index("zh"))
    assert starts_in(player, b"zh 0001") == "English"
    assert starts_in(player, b"zh 0002") == "中文"


def test_a_request_in_the_released_form_counts_only_on_a_first_start():
    made = handheld()
    made.files.contents["/arcade2048.lang"] = b"zh"
    player = Player(made)
    assert starts_in(player, b"zh") == "中文"
    player.choose("language", "left " * CODES.index("zh"))
    assert starts_in(player, b"zh") == "English"


def test_each_command_takes_a_language(cli, tmp_path, monkeypatch):
    for name in ("en", "ZH"):
        cli("play", "--language", name, "--screenshot", tmp_path / f"{name}.png")
    assert (tmp_path / "en.png").read_bytes() != (tmp_path / "ZH.png").read_bytes()
    cli("build", "--for", "rp2", "--language", "zh", "--out", tmp_path / "out")
    assert (tmp_path / "out" / "arcade2048.lang").read_bytes().startswith(b"zh ")
    board = plug_in(monkeypatch, FakeBoard())
    cli("flash", "--language", "zh")
    assert starts_in(start(MIDGAME), board.files()["arcade2048.lang"]) == "中文"
    assert "No faults" in cli("doctor")
    for command in ("play", "build", "flash"):
        assert f"There are: {', '.join(sorted(CODES))}" in cli(
            command, "--language", "xx", status=1
        )


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ('"resume": "\u03a9"', "has no glyph for '\u03a9'"),
        ('"side_score": "Punkte"', "has no glyph for 'e', 'k'"),
        ('"key_undo": "ZUR\xdcCKNEHMEN"', "pixels wide, where its place has 23"),
        ('"card_made": "Geschafft"', "must have 1 of {}"),
        ('"resume": "Weiter {}"', "must have no braces"),
        ('"resume": "Wei\\nter"', "has 2 lines, where its place has 1"),
        ('"resmue": "Weiter"', "is never used. Is it for resume?"),
    ],
)
def test_a_string_that_would_not_show_is_named(lib, entry, fault):
    (lib / "languages" / "de.py").write_text(f"WORDS = {{{entry}}}", "utf-8-sig")
    (line,) = [line for line in faults() if "de.py" in line]
    assert fault in line


@pytest.fixture(params=["build", "bundle", "flash"])
def install(request, cli, tmp_path, monkeypatch):
    """Runs each way of installing, on the chip for which that is quickest."""
    plug_in(monkeypatch, FakeBoard("pico"))
    (tmp_path / "mp.uf2").write_bytes(micropython("rp2"))
    monkeypatch.chdir(tmp_path)
    command = [request.param, *["mp.uf2"] * (request.param == "bundle"), "--board", "pico"]
    return lambda status: cli(*command, status=status)


def test_every_way_of_installing_warns(install, lib):
    (lib / "languages" / "de.py").write_text('WORDS = {"resmue": "Weiter"}')
    assert "Warning: languages/de.py: resmue" in install(0)


@pytest.mark.parametrize(
    ("entry", "encoding", "words"),
    [
        ('"place": "{Platz} von {}"', "utf-8", "must have 2 of {}"),
        ('"card_made": "{} {}"', "utf-8", "must have 1 of {}"),
        ('"page_reset": "Sicher?"', "utf-8", "must have 4 to 6 lines"),
        ('"cheers": " "', "utf-8", "must have a word"),
        ('"name": "中文"', "utf-16", "must be saved as UTF-8"),
        ('"name": "中文"', "gbk", "must be saved as UTF-8"),
    ],
)
def test_every_way_of_installing_refuses_what_would_crash(install, lib, entry, encoding, words):
    (lib / "languages" / "de.py").write_text(f"WORDS = {{{entry}}}", encoding)
    assert words in install(1)


@pytest.mark.parametrize(
    ("file", "line", "error"),
    [
        ("view/themes.py", "PINK = 0xFFC0CB + REDD", "NameError: name 'REDD' is not defined"),
        ("hint/search.py", "from hint.weights import TABELS", "ImportError: cannot import name"),
        ("app/programs.py", "import launcher2084", "ImportError: no module named"),
        ("app/demo.py", "import game.paly", "ImportError: no module named"),
        ("game/modes.py", "raise ValueError('the same number')", "ValueError: the same number"),
    ],
)
def test_every_way_of_installing_names_a_line_that_fails(install, lib, tmp_path, file, line, error):
    lines = [*(lib / file).read_text("utf-8").splitlines(), line]
    (lib / file).write_text("\n".join(lines), "utf-8")
    assert f"{file}, line {len(lines)}, would stop the game: {error}" in install(1)
    assert not (tmp_path / "build").exists()


def test_source_that_only_micropython_accepts_is_named_too(install, lib):
    (lib / "view" / "sidebar.py").write_text("if True:\n        a = 1\n\tb = 2\n", "utf-8")
    printed = install(1)
    assert "TabError" in printed
    assert "sidebar.py, line 3" in printed


@pytest.mark.parametrize(
    ("line", "is_simulated"),
    [
        ("from time import ticks_ms", True),
        ("from machine import Timer", False),
        ("import ujson", True),
    ],
)
def test_the_view_may_import_what_only_a_board_has(install, lib, monkeypatch, line, is_simulated):
    skip_the_start(monkeypatch)
    with (lib / "view" / "sidebar.py").open("a", encoding="utf-8") as file:
        file.write(line)
    assert ("strings were not checked" in install(0)) != is_simulated


@pytest.mark.parametrize("file", ["pt_BR", "pt-BR"])
@pytest.mark.parametrize("typed", ["pt_br", "PT-br", "pt", "pt_BR.UTF-8"])
def test_a_code_is_found_however_it_is_spelt(lib, file, typed):
    (lib / "languages" / f"{file}.py").write_text('WORDS = {"name": "Portugues"}')
    request = trees.with_language({}, typed)["arcade2048.lang"]
    assert starts_in(start(MIDGAME), request) == "Portugues"
    assert f"languages/{file}.mpy" in build.Firmware.compile("rp2").contents


@pytest.mark.parametrize(("typed", "code"), [("zh-CN", "zh"), ("pt-PT", "pt"), ("pt-br", "pt_BR")])
def test_a_region_falls_back_on_its_language(lib, typed, code):
    for name in ("pt", "pt_BR"):
        (lib / "languages" / f"{name}.py").write_text("WORDS = {}")
    assert languages.resolve(typed) == code


@pytest.mark.parametrize(
    ("name", "pattern", "choice"),
    [("language", None, "zh"), ("theme", r'(?s)    Theme\(\n +"warm".*?\n    \),\n', "warm")],
)
def test_a_choice_that_a_build_lacks_is_kept_for_one_that_has_it(lib, name, pattern, choice):
    player = start(MIDGAME, **{name: choice})
    path = lib / ("view/themes.py" if pattern else "languages/zh.py")
    whole = path.read_bytes()
    path.unlink()
    if pattern:
        path.write_text(re.sub(pattern, "", whole.decode().replace("\r", "")), "utf-8")
    player.power_cycle()
    player.choose("volume", "right b")
    path.write_bytes(whole)
    assert getattr(player.saved().settings, name).choice() == choice


def test_it_is_kept_only_until_the_player_changes_that_setting():
    progress = (made := handheld()).load_progress()
    progress.settings.theme.choices[0] = "gone"
    progress.save_profile()
    player = Player(made)
    player.choose("theme", "right left")
    assert player.saved().stored_settings[b"theme"] == b"night"


def test_a_request_replaces_a_language_that_the_build_lacks(lib):
    player, path = start(MIDGAME, language="zh"), lib / "languages" / "zh.py"
    whole = path.read_bytes()
    path.unlink()
    starts_in(player, b"en 0001")
    path.write_bytes(whole)
    assert starts_in(player, b"en 0001") == "English"


@pytest.mark.parametrize(
    "stray", ["de.py.txt", "README.txt", "en - Copy.py", "de.old.py", "old/de.py"]
)
def test_only_a_module_is_a_language_and_the_build_names_anything_else(cli, lib, tmp_path, stray):
    (lib / "languages" / stray).parent.mkdir(exist_ok=True)
    (lib / "languages" / stray).write_text("WORDS = {}", "utf-8")
    assert start(MIDGAME).handheld.seam.modules["languages"].CODES == CODES
    printed = cli("build", "--for", "rp2", "--out", tmp_path / "out")
    assert f"Warning: languages/{stray} is left out" in printed
    built = (tmp_path / "out" / "update2048" / "languages").iterdir()
    assert {path.name for path in built} == {f"{code}.mpy" for code in [*CODES, "__init__"]}


@pytest.mark.parametrize(
    ("path", "mistake", "saved"),
    [
        ("languages/zh.py", "\ndel WORDS", {"language": "zh"}),
        ("languages/zh.py", "\nWORDS['side_best'] = 7", {"language": "zh"}),
        ("view/themes.py", "\nTHEMES[1].ground = None", {"theme": 1}),
    ],
)
def test_no_saved_setting_stops_the_game_from_starting(lib, path, mistake, saved):
    player = start(MIDGAME, **saved)
    with (lib / path).open("a", encoding="utf-8") as file:
        file.write(mistake)
    player.power_cycle()
    assert player.picture() == start(MIDGAME).picture()
    assert len(player.handheld.errors) == 1
