"""Lets firmware run in this interpreter: stand-ins take the place of the port's own modules."""

import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HOST_OPEN = open
_IS_FOLDER = 0x4000
_MISSING: "dict[str, Any]" = {}  # Built-in modules that this interpreter lacks.
if sys.implementation.name != "micropython":
    from host_sim.shims import deflate, framebuf, micropython

    _MISSING.update(deflate=deflate, framebuf=framebuf, micropython=micropython)

micropython_module = _MISSING.get("micropython") or __import__("micropython")
other_firmware: str | None = None  # A folder to use in place of the project's own.


def firmware_folder() -> str:
    """Return the folder with main.py: inside the package once installed, else beside it."""
    if other_firmware:
        return other_firmware
    package = __file__.replace("\\", "/").rsplit("/", 2)[0]
    if "firmware" in os.listdir(package):
        return package + "/firmware"
    return (package.rpartition("/")[0] or ".") + "/firmware"


def _module_names(folder: str, package: str = "") -> list[str]:
    names = []
    for entry in os.listdir(folder):
        if entry.endswith(".py") and entry != "__init__.py":
            names.append(package + entry[:-3])
        elif os.stat(folder + "/" + entry)[0] & _IS_FOLDER and entry != "__pycache__":
            names += [package + entry] + _module_names(folder + "/" + entry, package + entry + ".")
    return names


class Seam:
    """One boot's modules. Inside `with`, imports and `open` are the board's."""

    def __init__(self, stand_ins: "dict[str, Any]", board_open: object = open) -> None:
        self._lib = firmware_folder() + "/lib"
        self.modules: dict[str, Any] = dict.fromkeys(_module_names(self._lib))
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

    def run(self, source: str | bytes) -> None:
        """Run main.py's source. Call this from inside."""
        # Given a string, CPython would exit as if by Ctrl-C after any interrupt in it.
        exec(compile(source, "main.py", "exec"), {"__name__": "__main__"})

    def load(self, name: str) -> "Any":
        """Import one firmware module, for use from outside."""
        with self:
            __import__(name)
            return sys.modules[name]
