"""Finds the firmware's languages, and checks that each string can be shown."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from host_sim import userdata
from host_sim.models.seam import Seam
from host_sim.problem import Problem
from host_sim.tools.build import compiler
from host_sim.tools.build.places import Place, place_of, places

ENGLISH = "languages/en.py"  # The others fall back on it.
_TERMINAL_ONLY = "term_"
_QUESTIONS, _QUESTION_LINES = ("page_end", "page_reset"), range(4, 7)


def _files() -> dict[str, Path]:
    paths = sorted((compiler.library() / "languages").glob("*.py"))
    modules = (path for path in paths if compiler.is_module(f"languages/{path.name}"))
    return {path.stem: path for path in modules if path.stem != "__init__"}


def strays() -> list[str]:
    """Return the files in firmware/lib/languages that are not its modules."""
    paths = (path for path in compiler.files() if path.startswith("languages/"))
    return [path for path in paths if path.count("/") > 1 or not compiler.is_module(path)]


def codes() -> list[str]:
    return list(_files())


def resolve(typed: str) -> str:
    """Return the code of the language that is meant. A region falls back on its language."""

    def parts(code: str) -> list[str]:
        return re.split(r"[-_.]", code.lower())

    wanted, known = parts(typed), codes()
    same_language = [code for code in known if parts(code)[0] == wanted[0]]
    if not same_language:
        raise Problem(f"There is no language {typed[:40]!r}. There are: {', '.join(known)}.")
    # The most parts in common win, and then the plainest code.
    return max(same_language, key=lambda code: (len({*parts(code)} & {*wanted}), -len(parts(code))))


def _words(code: str) -> dict[str, str]:
    names: dict[str, Any] = {}
    source = userdata.read_text(_files()[code])
    try:
        exec(compile(source, f"languages/{code}.py", "exec"), names)
        return {str(key): words + "" for key, words in names["WORDS"].items()}
    except Exception as error:  # noqa: BLE001  (It is the maker's code.)
        raise Problem(
            f"languages/{code}.py must set WORDS to a dictionary of strings"
            f" ({type(error).__name__}: {error})."
        ) from None


def among(paths: Iterable[str]) -> list[str]:
    """Return those of some paths in firmware/lib that are languages' files."""
    return sorted({f"languages/{code}.py" for code in codes()}.intersection(paths))


def source_for_board(path: str, unused: Collection[str] = ()) -> bytes:
    """Return the source of the language at a path, less the terminal's words and unused keys."""
    words = {
        key: text
        for key, text in _words(Path(path).stem).items()
        if not key.startswith(_TERMINAL_ONLY) and key not in unused
    }
    return f"WORDS = {words!r}".encode()


def _entries() -> Iterator[tuple[str, str, str | None, str]]:
    """Yield each string's key, its words, any English for it, and how a message names it."""
    english = _words("en")
    for code in codes():
        for key, words in _words(code).items():
            if words:  # An empty string falls back on English.
                quoted = "" if key == "cheers" else f", {words!r},"  # Its faults name the one word.
                yield key, words, english.get(key), f"languages/{code}.py: {key}{quoted}"


def refuse_crashes() -> None:
    """Raise `Problem` for a language that cannot be read, or a string that would stop the game."""
    crashes = [
        f"{name} {crash}."
        for key, words, english, name in _entries()
        if (crash := _crash(key, words, (english or "").count("{}")))
    ]
    if crashes:
        raise Problem("\n".join(crashes))


def _crash(key: str, words: str, values: int) -> str | None:
    try:
        if values:
            words.format(*[1] * values)
    except (AttributeError, LookupError, TypeError, ValueError):
        return _needs_braces(values)
    if key in _QUESTIONS and len(words.split("\n")) not in _QUESTION_LINES:
        return "must have 4 to 6 lines: a title, some detail, no and yes"
    if key == "term_ways" and len(words.split()) != 4:
        return "must be four words"
    return "must have a word" if key == "cheers" and not words.split() else None


def _needs_braces(count: int) -> str:
    return f"must have {count} of {{}}, and no other braces" if count else "must have no braces"


def names_in_the_code(seam: Seam) -> dict[str, str]:
    """Return what each rule set, theme, setting and choice is, by its name. Each is a key too."""
    themes = [theme.name for theme in seam.load("view.themes").THEMES]
    settings = seam.load("game.settings").Settings(0, themes, ["en"]).all
    return {
        **{name: "setting" for each in settings for name in (each.name, *each.choices)},
        **dict.fromkeys(themes, "theme"),
        **{rules.name: "rule set" for rules in seam.load("game.modes").RULES},
    }


def faults(view: Any, names: dict[str, str]) -> Iterator[str]:
    """Yield what is wrong with each file or string that would not show as it should."""
    for path in strays():
        yield f"{path} is left out. A language's file has a name such as de.py or pt_BR.py."
    rule_sets = [name for name in names if names[name] == "rule set"]
    text, every, known = view.text, places(view, rule_sets), list(_words("en"))
    for name in sorted(set(names) - set(known)):  # With no entry, it is shown as it is.
        for fault in _faults_of("", name, name, place_of(name, every), text):
            yield f"The {names[name]} {name!r} {fault}."
    files = compiler.files()
    code = b"".join(files[path] for path in files if not path.startswith("languages/"))
    for key, words, english, name in _entries():
        # The name of a maker's own theme or setting is a key too.
        if english is None and not re.search(b"[\"']%s[\"']" % re.escape(key.encode()), code):
            similar = difflib.get_close_matches(key, known, 1)
            yield f"{name} is never used." + "".join(f" Is it for {each}?" for each in similar)
        else:
            for fault in _faults_of(key, words, english or words, place_of(key, every), text):
                yield f"{name} {fault}."


def _faults_of(key: str, words: str, english: str, place: Place, text: Any) -> Iterator[str]:
    if (words.count("{"), words.count("}"), words.count("{}")) != (english.count("{}"),) * 3:
        yield _needs_braces(english.count("{}"))
    if key.startswith(_TERMINAL_ONLY):
        return
    font, words = getattr(text, place.font), words.replace("{}", place.sample)
    lines = words.split() if key == "cheers" else words.split("\n")
    if lacking := sorted({char for char in "".join(lines) if not font.find(char.encode())}):
        yield f"has no glyph for {', '.join(map(repr, lacking))}"
    if len(lines) > place.lines:
        yield f"has {len(lines)} lines, where its place has {place.lines}"
    for line in lines:
        if (width := text.measure(line, font)) > place.pixels:
            which = f"has {line!r}, which " if len(lines) > 1 else ""
            yield f"{which}is {width} pixels wide, where its place has {place.pixels}"


def unreadable_names(names: Iterable[str]) -> Iterator[str]:
    """Yield a sentence for each name of a program that the list would show with boxes in it."""
    font = Seam({}).load("view.text").TEXT
    for name in names:
        if not all(font.find(character.encode(errors="replace")) for character in name):
            yield f"The list cannot show {name!r}, since the font lacks some of its characters."
