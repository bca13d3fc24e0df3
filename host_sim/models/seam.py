"""Lets firmware run in this interpreter: stand-ins take the place of the port's own modules."""

import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HOST_OPEN = open
_MISSING: "dict[str, Any]" = {}  # Built-in modules that this interpreter lacks.
if sys.implementation.name != "micropython":
    from host_sim.shims import framebuf, micropython

    _MISSING.update(framebuf=framebuf, micropython=micropython)
    for _name in ("array", "binascii", "collections", "json", "struct"):
        _MISSING["u" + _name] = __import__(_name)

micropython_module = _MISSING.get("micropython") or __import__("micropython")


def firmware_folder() -> str:
    """Return the folder with main.py: inside the package once installed, else beside it."""
    package = __file__.replace("\\", "/").rsplit("/", 2)[0]
    if "firmware" in os.listdir(package):
        return package + "/firmware"
    return (package.rpartition("/")[0] or ".") + "/firmware"


class Seam:
    """One boot's modules. Inside `with`, imports and `open` are the board's."""

    def __init__(self, stand_ins: "dict[str, Any]", board_open: object = open) -> None:
        self._lib = firmware_folder() + "/lib"
        self.modules = {name[:-3]: None for name in os.listdir(self._lib) if name.endswith(".py")}
        self.modules.update(_MISSING)
        self.modules.update(stand_ins)
        self._open = board_open
        self._inside = False

    def __enter__(self) -> "Seam":
        self.swap()
        return self

    def __exit__(self, *error: object) -> None:
        if self._inside:
            self.swap()

    def swap(self) -> None:
        """Cross the seam, whichever side this is."""
        loaded: dict[str, Any] = sys.modules
        for name, module in list(self.modules.items()):
            self.modules[name] = loaded.pop(name, None)
            if module is not None:
                loaded[name] = module
        builtins.open = _HOST_OPEN if self._inside else self._open  # type: ignore[assignment]
        if self._inside:
            sys.path.remove(self._lib)
        else:
            sys.path.insert(0, self._lib)
        self._inside = not self._inside

    def load(self, name: str) -> "Any":
        """Import one firmware module, for use from outside."""
        with self:
            return __import__(name)
