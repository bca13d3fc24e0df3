"""Where programs' values lie in the profile: as one setting each, whose choice is their JSON."""

MOST_BYTES_IN_ALL = const(1024)  # The game holds them all in RAM.
_MARK = const(b"/")  # It begins the name of a program's setting, and of no other.


def setting_of(program: str) -> bytes:
    """Return the name of a program's setting. An = would end that name, so a / stands for it."""
    return _MARK + program.replace("=", "/").encode()


def sizes(settings: dict[bytes, bytes]) -> dict[bytes, int]:
    """Return the bytes that each program's name and values take, by its name."""
    return {
        name[len(_MARK) :].replace(b"/", b"="): len(name + b"=" + settings[name])
        for name in settings
        if name.startswith(_MARK)
    }
