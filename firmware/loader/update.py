"""Moves a new copy of the game into place on an RP2040, where this is lib/_update.mpy.

`mpremote cp` brings the game to /update2048, and leaves the one in /arcade2048 alone. Each folder
has its build's header as its first file, BUILD, and again in a file that is written after all the
others. The folder is whole when the two agree. A rename is atomic on this chip, so a move that is
cut goes on at the next start.
"""

from os import listdir, rename, rmdir

_UPDATE = const("/update2048")
_UPDATES_HEADER_FILE = const("/update2048.hdr")


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return bytes(file.read())
    except OSError:
        return b""


def _move(old: str, new: str) -> None:
    """Move a file or a folder. Where there is a folder already, its other files stay."""
    try:
        rename(old, new)
    except OSError:
        for name in listdir(old):
            _move(f"{old}/{name}", f"{new}/{name}")
        rmdir(old)


def make_ready(folder: str, header_file: str) -> bool:
    """Finish any update that has arrived, and return whether the game is then whole."""
    header = _read(_UPDATES_HEADER_FILE)
    # A move that was cut may have taken BUILD already, or the whole folder.
    if header and header == (_read(_UPDATE + "/BUILD") or _read(folder + "/BUILD")):
        if _UPDATE[1:] in listdir("/"):
            _move(_UPDATE, folder)
        rename(_UPDATES_HEADER_FILE, header_file)
    header = _read(header_file)
    return bool(header) and header == _read(folder + "/BUILD")
