"""The user's data folder, the files that they write, and backups that never replace one another."""

import itertools
import os
import secrets
from pathlib import Path

import platformdirs

from host_sim.problem import Problem


def read_text(path: Path) -> str:
    """Return a file that the user has written, without any byte-order mark."""
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise Problem(f"{path} must be saved as UTF-8.") from None


def is_litter(name: str) -> bool:
    """Return whether a file or folder is hidden, or is left by an editor, Python or a desktop."""
    return (
        name.startswith((".", "#"))
        or name.endswith(("~", ".swp", ".bak", ".orig", ".pyc"))
        or name.lower() in ("__pycache__", "desktop.ini", "thumbs.db")
    )


def folder() -> Path:
    """Return the data folder: `ARCADE2048_DATA` if that is set, else the platform's own."""
    if chosen := os.environ.get("ARCADE2048_DATA"):
        return Path(os.path.expanduser(chosen))
    return platformdirs.user_data_path("arcade2048", appauthor=False)


def back_up(name: str, data: bytes) -> Path:
    """Keep `data` under a name like `name`, unless it is kept already, and return where."""
    backups = folder() / "backups"
    backups.mkdir(parents=True, exist_ok=True)
    first = backups / Path(name).name
    paths = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in itertools.count(1))
    path = next(path for path in paths if not path.exists() or _holds(path, data))
    if not path.exists():
        write_whole(path, data)
    return path


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def write_whole(path: Path, data: bytes) -> None:
    """Replace a file so that a crash leaves either the old one or the new one."""
    draft = path.with_name(f"{secrets.token_hex(8)}.part")  # No file of the user's has this name.
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()
