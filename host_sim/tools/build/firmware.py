"""Compiles the firmware for a chip, and gives it in the form that each way of installing needs."""

import functools
from dataclasses import dataclass, replace

from host_sim.problem import Problem
from host_sim.tools.build import compiler, image, languages, room, stock
from host_sim.tools.build.image import Header

Tree = dict[str, bytes]  # Contents by path, such as "lib/hardware.mpy".

MARK = b"arcade2048"  # In main.py's first line, and in the source name inside a .mpy.
LOADER = "lib/_pack.mpy"  # It sorts before the stubs, so that any that is copied can import it.
FOLDER = "arcade2048"  # Where the modules are on a board.
STABLE_NAMES = ("board2048", "buzzer", "dpad", "hardware", "lcd")
# Each module of the first release was a file in /lib, and they filled a SAMD51. `mpremote cp`
# deletes nothing, so its tree frees their blocks with empty files of the same names.
FIRST_RELEASE = (
    *STABLE_NAMES,
    *("app", "console", "font", "game", "hint", "menu", "nvm", "pages", "paint", "pinmap"),
    *("pixels", "progress", "saves", "stage", "view", "weights"),
)
_LOADERS_MODULES = ("_pack", "_unpack", "_spare")
_INTERNAL = ("app", "game", "hint", "languages", "saves", "view")
_LAUNCHER = b"# arcade2048\nimport _pack\n_pack.run_main()\n"
_STUB = b"import _pack\n_pack.stand_in_for(__name__)"
_ARCHITECTURES = {"samd": "armv7emsp", "rp2": "armv6m"}
_ONLY_FOR = {
    "hardware/dac.py": "samd",
    "hardware/flash.py": "samd",
    "hardware/nvmctrl.py": "samd",
    "hardware/supply.py": "samd",
    "saves/journal.py": "samd",
    "hardware/rp2.py": "rp2",
    "saves/savefile.py": "rp2",
}
_OWNERS_FILES = {"board.json": 600, "boot.py": 256}  # `mpremote cp` always has room beside these.
FIRST_LANGUAGE = "arcade2048.lang"  # Holds the code of the language for a first start.
_HINT = ("hint/search.mpy", "hint/weights.mpy")
_RAM_BYTES = 66_000  # The most that plays from RAM, by docs/performance.md.


@dataclass(frozen=True)
class Game:
    port: str
    contents: Tree  # What the board has in its folder: modules, data files and main.py.
    loader: bytes
    unpacker: bytes
    guard: bytes  # `_spare`, which keeps the unpacker away from MicroPython.
    language: str | None = None  # For a first start.

    @classmethod
    def compile(
        cls, port: str, architecture: str | None = None, language: str | None = None
    ) -> "Game":
        languages.check_code(language)
        contents = {}
        for path, data in compiler.files().items():
            if _ONLY_FOR.get(path, port) != port:
                continue
            if compiler.is_module(path):
                march = architecture or _ARCHITECTURES[port]
                # A file of its own on the board carries our mark, by which `flash` knows it.
                is_own_file = port == "rp2" or path == "_pack.py"
                compiled = compiler.compile_module(
                    f"{FOLDER}/{path}" if is_own_file else path, data, march
                )
                if path != "main.py":  # Only source can run as `__main__`.
                    path, data = path.removesuffix(".py") + ".mpy", compiled
            contents[path] = data
        loader, unpacker, guard = (contents.pop(f"{name}.mpy") for name in _LOADERS_MODULES)
        return cls(port, contents, loader, unpacker, guard, language)

    @functools.cached_property
    def image(self) -> bytes:
        return image.romfs(self.contents)

    @functools.cached_property
    def packed(self) -> bytes:
        return image.pack(self.image, self.unpacker, self.guard)

    @property
    def header(self) -> Header:
        return Header.of(self.image)

    @property
    def makers_modules(self) -> list[str]:
        """The top-level modules and packages that are not the game's own."""
        names = {path.split("/")[0] for path in self.contents if path.endswith(".mpy")}
        return sorted({name.removesuffix(".mpy") for name in names} - {*STABLE_NAMES, *_INTERNAL})

    @property
    def languages(self) -> list[str]:
        return [code for code in languages.codes() if f"languages/{code}.mpy" in self.contents]

    def with_only(self, code: str) -> "Game":
        """Return the game with one language, and with English if that lacks some words."""
        kept = {code} if languages.is_complete(code) else {code, "en"}
        dropped = {f"languages/{other}.mpy" for other in self.languages if other not in kept}
        dropped |= languages.unused_fonts(code)
        contents = {path: data for path, data in self.contents.items() if path not in dropped}
        return replace(self, contents=contents)

    def with_one_language(self) -> "Game":
        """Return a smaller game, for where the whole will not fit."""
        return self.with_only(self.language or "en")

    def to_copy(self) -> "Game":
        """Return what `mpremote cp` is to bring: all the languages if they fit, or else one.

        The board's MicroPython is unknown, and may be an erase block larger than the one expected.
        """
        fits = self.room_in_flash >= image.ERASE_BYTES and self.room_to_copy >= 0
        return self if fits or self.port != "samd" else self.with_one_language()

    def installed_as(self, header: Header | None) -> "Game":
        """Return the form of this build that a board's header names, or failing that the whole."""
        forms = (self, *map(self.with_only, self.languages))
        return next((form for form in forms if header and header.is_same_build(form.header)), self)

    def files(self) -> Tree:
        """Return what `bundle` and `flash` install. A SAMD51 needs `image` in its flash too."""
        tree = {LOADER: self.loader, "main.py": _LAUNCHER, image.PARTS[0]: bytes(self.header)}
        tree |= {f"lib/{name}.mpy": stub() for name in (*STABLE_NAMES, *self.makers_modules)}
        if self.language:
            tree[FIRST_LANGUAGE] = self.language.encode()
        if self.port == "rp2":
            tree |= {f"{FOLDER}/{path}": data for path, data in self.contents.items()}
            tree[f"{FOLDER}/BUILD"] = bytes(self.header)
        return in_copying_order(tree)

    def packed_files(self) -> Tree:
        """Return a SAMD51's files with the packed copy. Raises `Problem` if that is too large."""
        copied = self.to_copy()
        if copied.room_to_copy < 0:
            raise Problem(
                f"The firmware is {-copied.room_to_copy} bytes too large to copy to a SAMD51, even"
                " compressed. Remove some code or data, or install it with `arcade2048 bundle`"
                f" or `arcade2048 flash`, for which {self.room_in_flash} bytes are left."
            )
        return copied.files() | image.split(copied.packed)

    def files_to_copy(self) -> Tree:
        """Return what `mpremote cp` installs, on a blank board or over any release."""
        if self.port == "rp2":
            return self.files()
        tree = {f"lib/{name}.mpy": b"" for name in FIRST_RELEASE} | self.packed_files()
        for name in reversed(self.makers_modules):  # Too many stubs would take /lib more blocks.
            sizes = {path: len(data) for path, data in tree.items()} | _OWNERS_FILES
            sizes |= dict.fromkeys(image.PARTS, image.PART_BYTES)
            if room.blocks_to_update(sizes) > room.BLOCK_COUNT and name not in FIRST_RELEASE:
                del tree[f"lib/{name}.mpy"]
        return in_copying_order(tree)

    @property
    def room_to_copy(self) -> int:
        """Compressed bytes that `mpremote cp` could still bring to a SAMD51."""
        return len(image.PARTS) * image.PART_BYTES - len(self.packed)

    @property
    def room_in_flash(self) -> int:
        """Bytes by which the image could grow, beside stock MicroPython on a SAMD51."""
        partition = stock.LAYOUTS["samd"].program_end
        return image.room(stock.SAMD_END, partition) - len(self.image)

    @property
    def room_in_ram(self) -> int:
        """Bytes by which it could grow and still play on a SAMD51 whose flash cannot be used."""
        in_ram = self.with_only("en") if "en" in self.languages else self
        needed = (data for path, data in in_ram.contents.items() if path not in _HINT)
        return _RAM_BYTES - sum(map(len, needed))


def stub() -> bytes:
    """Return a module that has the loader import the real one. It is the same for any chip."""
    return compiler.compile_module("*", _STUB, _ARCHITECTURES["samd"])


def in_copying_order(tree: Tree) -> Tree:
    """Sort files as mpremote does. The loader relies on that order to notice a cut."""
    return {path: tree[path] for path in sorted(tree, key=lambda path: path.split("/"))}
