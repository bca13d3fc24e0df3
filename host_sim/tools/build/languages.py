"""Checks the firmware's languages: that each string has its glyphs, and fits its place."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from host_sim.models.seam import Seam
from host_sim.problem import Problem
from host_sim.tools.build import compiler


class _Place(NamedTuple):
    pixels: int
    lines: range = range(1, 2)
    font: str = "TEXT"
    sample: str = ""  # The widest that each {} can stand for.


# By a key's name, or else by the start of it. Any other is a setting's name or one of its choices.
_PLACES = {
    "side_score": _Place(28, font="TINY"),  # There may be an asterisk beside it.
    "side_": _Place(35, font="TINY"),
    "key_": _Place(23, font="TINY"),
    "note_": _Place(35, range(1, 3)),
    "cheers": _Place(32, range(1, 100)),
    "card_best": _Place(48),
    "card_": _Place(100, sample="131072"),
    "score": _Place(40),
    "best": _Place(40),
    "moves": _Place(40),
    "place": _Place(60, sample="88"),
    "a_": _Place(76),
    "b_": _Place(64),
    "down_": _Place(70),
    "up_": _Place(70),
    "stat_": _Place(64),
    "arcade": _Place(35),
    "classic": _Place(35),
    "page_end": _Place(152, range(4, 7), sample="88888888"),
    "page_reset": _Place(152, range(4, 7)),
    "page_help": _Place(156, range(1, 25), sample="8888"),
    "page_rules": _Place(156, sample="88"),
    "page_": _Place(156, sample="8888"),
    **dict.fromkeys(("resume", "new_game", "demo"), _Place(144)),
    **dict.fromkeys(("statistics", "programs", "help"), _Place(96)),
}
_IN_THE_MENU = _Place(62)
_TERMINAL_ONLY = "term_"


def codes() -> list[str]:
    names = (
        name.partition("languages/")[2]
        for name in compiler.sources()
        if name.startswith("languages/")
    )
    return sorted(name for name in names if not name.startswith("_"))


def check_code(code: str | None) -> None:
    if code is not None and code not in codes():
        raise Problem(f"There is no language {code[:40]!r}. There are: {', '.join(codes())}.")


def _words(code: str) -> dict[str, str]:
    source = compiler.sources()[f"languages/{code}"]
    names: dict[str, Any] = {}
    try:
        exec(compile(source, f"languages/{code}.py", "exec"), names)
        return {str(key): words + "" for key, words in names["WORDS"].items()}
    except Exception as error:  # noqa: BLE001  (It is the maker's code.)
        raise Problem(
            f"languages/{code}.py must be UTF-8, and set WORDS to a dictionary of strings"
            f" ({type(error).__name__}: {error})."
        ) from None


def unused_with(code: str) -> set[str]:
    """Return the languages and fonts, as paths in firmware/lib, that one language does without."""
    words = _words(code)
    kept = {code} if all(words.get(key) for key in _words("en")) else {code, "en"}
    shown = "".join(words[key] for key in words if not key.startswith(_TERMINAL_ONLY))
    used = {"latin_font" if char <= "\xff" else "extra_font" for char in shown if char > "\x7f"}
    fonts = {f"view/{name}.py" for name in {"latin_font", "extra_font"} - used}
    return fonts | {f"languages/{other}.py" for other in codes() if other not in kept}


def faults() -> Iterator[str]:
    """Yield what is wrong with each string that would not show as it should."""
    text, english = Seam({}).load("view.text"), _words("en")
    for code in codes():
        for key, words in _words(code).items():
            for fault in _faults_of(key, words, english.get(key, words), text) if words else ():
                yield f"languages/{code}.py: {key}, {words!r}, {fault}."


def _faults_of(key: str, words: str, english: str, text: Any) -> Iterator[str]:
    if (words.count("{"), words.count("}"), words.count("{}")) != (english.count("{}"),) * 3:
        yield f"must have {{}} {english.count('{}')} times, and no other braces"
    if key == "term_ways" and len(words.split()) != 4:
        yield "must be four words"
    if key.startswith(_TERMINAL_ONLY):
        return
    starts = (start for start in _PLACES if start.endswith("_") and key.startswith(start))
    place = _PLACES.get(key) or _PLACES.get(next(starts, ""), _IN_THE_MENU)
    font, words = getattr(text, place.font), words.replace("{}", place.sample)
    lines = words.split() if key == "cheers" else words.split("\n")
    if lacking := sorted({char for char in "".join(lines) if not font.find(char.encode())}):
        yield f"has no glyph for {', '.join(map(repr, lacking))}"
    if len(lines) not in place.lines:
        yield f"has {len(lines)} lines, where its place has {place.lines[0]} to {place.lines[-1]}"
    if (width := max((text.measure(line, font) for line in lines), default=0)) > place.pixels:
        yield f"is {width} pixels wide, where its place has {place.pixels}"
