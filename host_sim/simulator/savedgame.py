"""Keeps the simulator's flash, or its files, in the user's data folder between runs."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from host_sim import userdata
from host_sim.models.files import SAVE_FILES
from host_sim.models.flash import SIZE, Flash
from host_sim.models.handheld import Handheld

_LARGEST_FILE = 1024 * 1024  # No save comes near it.


@contextlib.contextmanager
def attached(handheld: Handheld) -> Iterator[None]:
    """Load the saves, and write each change through as it happens.

    If another window has them or they cannot be written, the game plays and shows that it
    is not saving.
    """
    with contextlib.ExitStack() as stack:
        folder = userdata.folder()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / f"{handheld.chip}.lock", timeout=0))
            if handheld.chip == "samd":
                stack.enter_context(_flash_image(handheld, folder / "flash.bin"))
            else:
                _attach_files(handheld, folder)
        except OSError as error:
            reason = (
                "Another window or terminal has the saves" if isinstance(error, Timeout) else error
            )
            print(f"{reason}, so this game is not saved.", file=sys.stderr)
            handheld.flash, handheld.files.full = None, True
        yield


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(_LARGEST_FILE + 1)
    if len(data) > _LARGEST_FILE:
        raise OSError(f"{path} is over 1 MiB, which is too large for a save. It is left as it is")
    return data


@contextlib.contextmanager
def _flash_image(handheld: Handheld, path: Path) -> Iterator[None]:
    image = _read(path) if path.exists() else b""
    if len(image) != SIZE:
        if image:
            kept = userdata.back_up(path.name, image)
            print(f"{path} had the wrong size. A copy is kept as {kept}", file=sys.stderr)
        image = image[:SIZE].ljust(SIZE, b"\xff")
        userdata.write_whole(path, image)
    handheld.flash = Flash(image)
    with path.open("r+b", buffering=0) as file:  # Unbuffered, so that a kill loses nothing.

        def write(offset: int, data: bytes) -> None:
            file.seek(offset)
            file.write(data)

        handheld.flash.on_change = write
        yield


def _attach_files(handheld: Handheld, folder: Path) -> None:
    contents = handheld.files.contents
    for name in SAVE_FILES:
        if (folder / name).exists():
            contents["/" + name] = _read(folder / name)

    def write() -> None:
        # The board's `open` is in force here, and pathlib does not go through it.
        for name in SAVE_FILES:
            if "/" + name in contents:
                userdata.write_whole(folder / name, contents["/" + name])

    handheld.files.on_change = write
