"""What `mpremote cp` brings to a SAMD51: the whole game, but not the means to run programs.

A packed copy fills the filesystem, so there would be no room for a program anyway.
"""

_FOR_PROGRAMS = (
    *(f"launcher2048/{name}.py" for name in ("catalogue", "files", "note", "report", "runner")),
    "store2048/values.py",
    "savedata.py",
    "screen.py",
)
# The game imports these, so they stay, with nothing to offer. No firmware need ask what is there.
_NO_PROGRAMS = {
    "launcher2048/resume.py": b"def resume(): return None",
    "app/program_end.py": b"show_program_end = None",
    "app/programs.py": b"def exist(): return False",
}
_NO_LATIN_FONT = {"view/latin_font.py": b'TEXT_LATIN = TINY_LATIN = (0, b"", b"", b"")'}
_NO_EXTRA_FONT = {"view/extra_font.py": b"SHEETS = ()"}


def sources(whole: dict[str, bytes], compiled: dict[str, bytes]) -> dict[str, bytes]:
    """Return a copy's sources. It has a font only if one of its strings needs that."""
    kept = {path: whole[path] for path in whole if not path.startswith(_FOR_PROGRAMS)}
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
