"""`import` as a board does it: by its own `sys.path`, over its own files."""

from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from host_sim.models import NotSimulated
from host_sim.models.files import Files
from host_sim.models.modules import GAME_FOLDER, on_laptop

# A file of the same name comes before one of these. The port's other modules cannot be replaced.
_REPLACEABLE = (
    "array asyncio binascii collections dht ds18x20 errno hashlib heapq io json machine neopixel"
    " onewire os platform random re select string struct time uasyncio"
)


class Importer:
    """`execute` runs the source at a path in a module. `path` returns the board's `sys.path`."""

    def __init__(
        self,
        files: Files,
        built_in: dict[str, Any],
        path: Callable[[], list[str]],
        execute: Callable[[str, ModuleType], None],
    ) -> None:
        self.modules: dict[str, Any] = {}
        self._files, self._built_in, self._path, self._execute = files, built_in, path, execute

    def __call__(
        self,
        name: str,
        globals: dict[str, Any] | None = None,
        locals: object = None,
        fromlist: Sequence[str] | None = None,
        level: int = 0,
    ) -> Any:
        """The built-in `__import__`."""
        importer = globals or {}
        if level:
            parts = importer["__name__"].split(".")
            if "__path__" in importer:  # A package's own code counts as a module inside it.
                parts.append("__init__")
            if level >= len(parts):
                raise ImportError("can't perform relative import")
            name = ".".join([*parts[:-level], name]).rstrip(".")
        # The loader has the game's modules find one another first, whatever a program's are called.
        is_ours = on_laptop(importer.get("__file__", ""))
        path = [GAME_FOLDER, *self._path()] if is_ours else self._path()
        module = self._load(name, path)
        if not fromlist:
            return self._load(name.partition(".")[0], path)
        for each in fromlist if hasattr(module, "__path__") else ():
            if not hasattr(module, each) and self._find(each, [module.__path__]):
                self._load(f"{name}.{each}", path)
        return module

    def _load(self, name: str, path: list[str]) -> Any:
        if name in self.modules:
            return self.modules[name]
        if name in self._built_in and name not in _REPLACEABLE.split():
            return self._built_in[name]
        package_name, _, last = name.rpartition(".")
        package = self._load(package_name, path) if package_name else None
        if name in self.modules:  # The package has imported it.
            return self.modules[name]
        if package:
            path = [package.__path__] if hasattr(package, "__path__") else []
        found = self._find(last, path)
        if not found and name in self._built_in:
            return self._built_in[name]
        if not found:
            raise ImportError(f"no module named '{name}'")
        return self._run(name, found, package)

    def _find(self, name: str, path: list[str]) -> str | None:
        """Return the path of a package's folder, or of a module's file."""
        for folder in path:
            stem = f"{folder}/{name}" if folder else name
            if self._is_folder(stem):
                return stem
            if self._is_file(stem + ".py"):
                return stem + ".py"
            if self._is_file(stem + ".mpy"):
                raise NotSimulated(f"way to run {name}.mpy without {name}.py")
        return None

    def _run(self, name: str, found: str, package: Any) -> ModuleType:
        module = self.modules[name] = ModuleType(name)
        if self._is_folder(found):
            vars(module)["__path__"] = found
            found += "/__init__.py"
        # It is in its package from the start, so that two modules there can import each other.
        siblings, last = vars(package) if package else {}, name.rpartition(".")[2]
        siblings[last] = module
        try:
            if self._is_file(found):
                self._execute(found, module)
        except BaseException:
            self.modules.pop(name, None)
            siblings.pop(last, None)
            raise
        return module

    def _is_file(self, path: str) -> bool:
        ours = on_laptop(path)
        return Path(ours).is_file() if ours else self._files.is_file(path)

    def _is_folder(self, path: str) -> bool:
        ours = on_laptop(path)
        return Path(ours).is_dir() if ours else self._files.is_folder(path)
