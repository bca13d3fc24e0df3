"""Pack scripts/glyphs.txt into firmware/lib/view/font.py."""

import textwrap
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGET = HERE.parent / "firmware" / "lib" / "view" / "font.py"
HEAD = '''"""Bitmap fonts, generated from scripts/glyphs.txt by scripts/make_font.py. Do not edit.

A font is its height above the baseline, its full height, its characters, their widths, and
their bits. Glyphs are in framebuf's MONO_VLSB format, each padded to the widest's width.
A font may end with a box, which has no character.
"""

# fmt: off
'''

Glyphs = dict[str, list[str]]


def read_fonts(text: str) -> dict[str, Glyphs]:
    """Return each font's glyphs, as rows of dots and hashes."""
    fonts: dict[str, Glyphs] = {}
    for words in (line.split() for line in text.splitlines() if not line.startswith(";")):
        if not words:
            continue
        if words[0] == "font":
            glyphs = fonts[words[1]] = {}
        elif words[0] == "chars":
            characters = words[1].replace("␣", " ")
        else:
            for character, row in zip(characters, words, strict=True):
                glyphs.setdefault(character, []).append(row)
    return fonts


def bytes_literal(data: bytes) -> str:
    """Return `data` as indented source lines of sixteen bytes each."""
    lines = (data[start : start + 16] for start in range(0, len(data), 16))
    return "\n".join('    b"' + "".join(f"\\x{byte:02x}" for byte in line) + '"' for line in lines)


def _pack(name: str, glyphs: Glyphs) -> str:
    widths = bytes(len(rows[0]) for rows in glyphs.values())
    height = max(map(len, glyphs.values()))
    ascent = max(y for y, row in enumerate(next(iter(glyphs.values())), 1) if "#" in row)
    bits = bytes(
        sum(1 << y for y, row in enumerate(rows[page : page + 8]) if row[x : x + 1] == "#")
        for rows in glyphs.values()
        for page in range(0, height, 8)
        for x in range(max(widths))
    )
    characters = "".join(glyphs).removesuffix("□")
    lines = textwrap.wrap(characters, 72, drop_whitespace=False, break_on_hyphens=False)
    quoted = "\n".join(f"    {line.encode()!r}" for line in lines)
    return (
        f"\n{name} = (\n    {ascent},\n    {height},\n{quoted},\n"
        f"{bytes_literal(widths)},\n{bytes_literal(bits)},\n)\n"
    )


def source() -> str:
    """Return the text of font.py."""
    fonts = read_fonts((HERE / "glyphs.txt").read_text(encoding="utf-8"))
    return HEAD + "".join(_pack(name, glyphs) for name, glyphs in fonts.items())


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8", newline="\n")
