"""The owner's programs: each .py file in /programs, and each folder there with a main.py."""

from uos import ilistdir, stat

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Iterator

_FOLDER = const("/programs/")
_IS_FOLDER = const(0x4000)
_BATCH = const(32)


def paths() -> "Iterator[str]":
    """Yield each program's path, in the filesystem's order. Hidden files are left out."""
    try:
        entries = ilistdir(_FOLDER)
    except OSError:
        return
    for entry in entries:
        path = _FOLDER + entry[0]
        if entry[0].startswith("."):
            continue
        if entry[1] == _IS_FOLDER:
            try:
                stat(path + "/main.py")
            except OSError:
                continue
            yield path + "/main.py"
        elif path.lower().endswith(".py"):
            yield path


def name_of(path: str) -> str:
    """Return the name by which a program is listed, and by which its values are saved."""
    folder, _, name = path.rpartition("/")
    return folder.rpartition("/")[2] if name == "main.py" else name[:-3]


class Catalogue:
    """The programs' paths, by their indexes in the list.

    The filesystem can hold more programs than the heap can, so they are read a batch at a time.
    It lists them in order, but with capitals first, so each batch is sorted again.
    """

    def __init__(self) -> None:
        self._batches: dict[int, list[str]] = {}

    def __getitem__(self, index: int) -> str:
        start = index - index % _BATCH
        if start not in self._batches:
            if len(self._batches) == 2:  # A page of the list never needs more.
                self._batches.clear()
            numbered = zip(range(start + _BATCH), paths())
            batch = sorted([(path.lower(), path) for at, path in numbered if at >= start])
            self._batches[start] = [path for _, path in batch]
        return self._batches[start][index - start]
