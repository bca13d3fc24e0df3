"""The user's data folder, and backups that never replace one another."""

import itertools
import os
from pathlib import Path

import platformdirs


def folder() -> Path:
    """Return the data folder: `ARCADE2048_DATA` if that is set, else the platform's own."""
    chosen = os.environ.get("ARCADE2048_DATA")
    return Path(chosen) if chosen else platformdirs.user_data_path("arcade2048", appauthor=False)


def back_up(name: str, data: bytes) -> Path:
    """Keep `data` under a name like `name`, unless it is kept already, and return where."""
    backups = folder() / "backups"
    backups.mkdir(parents=True, exist_ok=True)
    first = backups / Path(name).name
    paths = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in itertools.count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == data)
    if not path.exists():
        write_whole(path, data)
    return path


def write_whole(path: Path, data: bytes) -> None:
    """Replace a file so that a crash leaves either the old one or the new one."""
    draft = path.with_name(path.name + ".part")
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
