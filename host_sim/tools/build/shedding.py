"""The parts of the game that a build leaves out where the whole would not fit."""

from collections.abc import Sequence

from host_sim.tools.build import languages

LINE_NUMBERS, PROGRAMS, LANGUAGES, HINTS = "line numbers", "programs", "other languages", "hints"
# A build sheds them in this order until it fits.
ORDER = (LINE_NUMBERS, PROGRAMS, LANGUAGES, HINTS)

_SOURCES = {
    PROGRAMS: {
        *("app/programs.py", "app/program_end.py", "savedata.py", "screen.py"),
        *(
            f"launcher2048/{name}.py"
            for name in ("catalogue", "files", "note", "report", "resume", "runner")
        ),
    },
    HINTS: {"app/demo.py", "hint/search.py", "hint/weights.py"},
}


def sources_of(parts: Sequence[str], language: str) -> set[str]:
    """Return the files of firmware/lib that go with these parts. `language` is the one to keep."""
    paths = {path for part in parts for path in _SOURCES.get(part, ())}
    dropped = languages.others_than(language) if LANGUAGES in parts else set()
    if PROGRAMS in parts:  # Only their names and messages could need a font that no language does.
        paths |= languages.unused_fonts(set(languages.codes()) - dropped)
    return paths | {f"languages/{code}.py" for code in dropped}


def listed(parts: Sequence[str]) -> str:
    """Return parts as words in a sentence."""
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
