"""The owner's programs: each .py file in /programs, and each folder there with a main.py."""

from uos import listdir, stat

_FOLDER = const("/programs")


def find() -> list[tuple[str, str]]:
    """Return each program's name and path, in order. Hidden files, as macOS leaves, are none."""
    found = []
    try:
        entries = listdir(_FOLDER)
    except OSError:
        entries = []
    for entry in sorted(entries, key=str.lower):
        path = _FOLDER + "/" + entry
        try:
            stat(path + "/main.py")
            found.append((entry, path + "/main.py"))
        except OSError:
            if entry.lower().endswith(".py"):
                found.append((entry[:-3], path))
    return [(name, path) for name, path in found if not name.startswith(".")]
