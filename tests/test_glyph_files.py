"""Glyph files as people save them, and as they mistype them."""

import pytest

import make_font

CLEAN = "; Mine\nfont MINE\nchars 中文\n#.. ##\n.#. .#\n"


@pytest.fixture
def extra_font(tmp_path, monkeypatch):
    """Returns the module that is made of an extra_glyphs.txt with this text."""
    monkeypatch.setattr(make_font, "HERE", tmp_path)

    def make(text, encoding="utf-8"):
        (tmp_path / "extra_glyphs.txt").write_bytes(text.encode(encoding))
        return make_font.extra_source()

    return make


def test_glyphs_are_read_side_by_side():
    assert make_font.read_fonts(CLEAN) == {"MINE": {"中": ["#..", ".#."], "文": ["##", ".#"]}}


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", " \n\n"),
        CLEAN.replace(" ", "\t"),
        "  " + CLEAN.replace("中文", "中 文").rstrip(),
    ],
)
def test_ordinary_files_read_like_a_clean_one(extra_font, text):
    assert extra_font(text) == extra_font(CLEAN)


@pytest.mark.parametrize("encoding", ["utf-16", "gbk"])
def test_a_file_must_be_saved_as_utf8(extra_font, encoding):
    with pytest.raises(SystemExit, match=r"extra_glyphs\.txt must be saved as UTF-8"):
        extra_font(CLEAN, encoding)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "#. ##", "line 6: this row of 中 is 2 wide, but its first is 3"),
        (CLEAN + "#.. ###", "line 6: this row of 文 is 3 wide, but its first is 2"),
        (CLEAN + "#..", "line 6: expected a row for each of 中文, but found 1"),
        (CLEAN + "X.. ##", "line 6: 'X' is neither # for ink nor . for a blank"),
        (CLEAN + "chars 文\n#", "line 6: 文 is drawn twice"),
        (CLEAN + "chars 字字\n# #", "line 6: 字 is drawn twice"),
        (CLEAN + "font MORE\nchars 文\n#", "line 7: 文 is drawn twice"),
        (CLEAN + "font MINE", "line 6: there is a font MINE already"),
        (CLEAN + "font", "line 6: expected a line such as `font NAME`"),
        (CLEAN + "font MORE\n#.. ##", "line 7: a `chars` line must come before"),
        (CLEAN + "chars 字\n", "line 6: nothing is drawn beneath this"),
        (CLEAN + "chars 字\nchars 体\n#", "line 6: nothing is drawn beneath this"),
        ("chars 字\n#", "line 1: a `font` line must come before"),
        (CLEAN + "#.. ##\n" * 10, "line 15: 中 is over 11 rows tall"),
    ],
)
def test_a_mistake_is_named_with_its_line(extra_font, text, message):
    with pytest.raises(SystemExit) as stopped:
        extra_font(text)
    assert f"extra_glyphs.txt, {message}" in str(stopped.value)
