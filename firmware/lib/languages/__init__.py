"""Every word that the player reads: a file for each language, named by its code."""

from os import listdir

_REQUEST_FILE = const("/arcade2048.lang")  # The tools' --language option writes it.

_files = [name.partition(".") for name in listdir(__file__[: __file__.rfind("__init__")])]
_codes = {name for name, _, ending in _files if ending in ("py", "mpy") and " " not in name}
_codes -= {"", "__init__"}
CODES = sorted(_codes, key=lambda code: (code != "en", code))  # English is first.
chosen = CODES[0]
_loaded: dict[str, dict[str, str]] = {}


def _words(code: str) -> dict[str, str]:
    """Import a language when it is first needed. Each takes 20 ms, and most players need one."""
    if code not in _loaded:
        _loaded[code] = getattr(__import__("languages." + code), code).WORDS
    return _loaded[code]


def use(code: str) -> None:
    """Choose the language that `tr` gives, and load it."""
    global chosen
    _words(code)
    chosen = code


def tr(key: str, *values: object) -> str:
    """Return the words for a key, with `values` in place of each {}.

    A missing entry falls back on English, and then on the key itself.
    """
    words = _words(chosen).get(key) or _words(CODES[0]).get(key, key)
    return words.format(*values) if values else words


def name_of(code: str) -> str:
    """Return a language's own name for itself."""
    return _words(code).get("name", code)


def in_two_languages(key: str) -> str:
    """Return a key's words, and the same in English, or else in the last language."""
    words = tr(key)
    others = _words(CODES[-1 if chosen == CODES[0] else 0]).get(key) or words
    return words if others == words else words + " / " + others


def is_tall() -> bool:
    """Return whether the chosen language is written beyond Latin-1, in glyphs that may be tall."""
    return max(tr("name")) > "\xff"


def read_request() -> bytes:
    """Return what --language asked for: a code, a space and a stamp. It may be empty."""
    try:
        with open(_REQUEST_FILE, "rb") as file:
            return bytes(file.read(32).strip())
    except OSError:
        return b""
