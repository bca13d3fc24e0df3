"""The RP2040's part of the loader: it moves a new copy of the game into place once that is whole.

`mpremote cp` brings the game to /update2048, and leaves the one in /arcade2048 alone. Each folder
has its build's header as its first file, BUILD, and again in a file that is written after all the
others. The folder is whole when the two agree. A rename is atomic on this chip, so a move that is
cut goes on at the next start.
"""

from os import listdir, rename, rmdir

from _pack import CUT_SHORT, FOLDER, HEADER_FILE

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


def make_ready() -> None:
    """Finish any update that has arrived. Raises ImportError unless the game is then whole."""
    header = _read(_UPDATES_HEADER_FILE)
    # A move that was cut may have taken BUILD already, or the whole folder.
    if header and header == (_read(_UPDATE + "/BUILD") or _read(FOLDER + "/BUILD")):
        if _UPDATE[1:] in listdir("/"):
            _move(_UPDATE, FOLDER)
        rename(_UPDATES_HEADER_FILE, HEADER_FILE)
    header = _read(HEADER_FILE)
    if not header or header != _read(FOLDER + "/BUILD"):
        raise ImportError(CUT_SHORT)
