"""What `mpremote cp` brings to a SAMD51: the whole game, but not the means to run programs.

A packed copy fills the filesystem, so there would be no room for a program anyway.
"""

from host_sim.tools.build import languages

_WORDS_FOR_PROGRAMS = ("programs", "page_to_list", "page_finished")
_FOR_PROGRAMS = (
    "launcher2048/catalogue.py",
    "launcher2048/files.py",
    "launcher2048/report.py",
    "store2048/values.py",
    "savedata.py",
    "screen.py",
)
# The game imports these, so they are emptied and not removed. It then never finds a program.
_NO_PROGRAMS = {
    "launcher2048/handover.py": b"def take(): return None",
    "launcher2048/runner.py": b"",
    "app/program_end.py": b"show_program_end = None",
    "app/programs.py": b"def exist(): return False",
}
_NO_LATIN_FONT = {"view/latin_font.py": b'TEXT_LATIN = TINY_LATIN = (0, b"", b"", b"")'}
_NO_EXTRA_FONT = {"view/extra_font.py": b"SHEETS = ()"}


def sources(whole: dict[str, bytes], compiled: dict[str, bytes]) -> dict[str, bytes]:
    """Return a copy's sources. It has a font only if one of its strings needs that."""
    kept = {path: whole[path] for path in whole if path not in _FOR_PROGRAMS}
    for path in languages.among(kept):
        kept[path] = languages.source_for_board(path, unused=_WORDS_FOR_PROGRAMS)
    shown = {
        character
        for path, source in kept.items()
        for character in set(source.decode(errors="ignore"))
        # One that is only in a comment is not in the compiled module.
        if not character.isascii() and character.encode() in compiled.get(f"{path[:-2]}mpy", b"")
    }
    if not any(character <= "\xff" for character in shown):
        kept |= _NO_LATIN_FONT
    if not any(character > "\xff" for character in shown):
        kept |= _NO_EXTRA_FONT
    return dict(sorted((kept | _NO_PROGRAMS).items()))
