"""The firmware compiled for a chip, in the form that each way of installing needs."""

import ast
import codecs
import functools
import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from host_sim.tools.build import compiler, copied, image, languages
from host_sim.tools.build.image import Header

Tree = dict[str, bytes]  # Contents by path, such as "lib/hardware.mpy".

MARK = b"arcade2048"  # In main.py's first line, and in the source name inside a .mpy.
LOADER = "lib/_pack.mpy"  # It sorts before the stubs, so that any that is copied can import it.
UPDATER = "lib/_update.mpy"  # The part of the loader that only an RP2040 has.
FOLDER = "arcade2048"  # Where the modules are on a board.
UPDATE = "update2048"  # Where `mpremote cp` brings them on an RP2040. It sorts after main.py.
UPDATES_HEADER = f"{UPDATE}.hdr"
LANGUAGE_FILE = "arcade2048.lang"  # It holds what --language asked for.
TAUGHT_NAMES = ("board2048", "dpad", "hardware", "savedata", "screen")  # The manual teaches these.
# The modules that write a packed copy's image, by their names on the board.
_UNPACKER = {
    "_unpack": "loader/unpack.py",
    "_guard": "loader/guard.py",
    "_nvmctrl": "lib/hardware/nvmctrl.py",
}
_LAUNCHER = b"# arcade2048\nimport _pack\n_pack.run_main()\n"
_STUB = b"import _pack\n_pack.replace(__name__)"
_ARCHITECTURES = {"samd": "armv7emsp", "rp2": "armv6m"}
_ONLY_FOR = {
    "hardware/dac.py": "samd",
    "hardware/flash.py": "samd",
    "hardware/nvmctrl.py": "samd",
    "hardware/supply.py": "samd",
    "store2048/journal.py": "samd",
    "hardware/rp2.py": "rp2",
    "store2048/savefile.py": "rp2",
}


@dataclass(frozen=True)
class Firmware:
    """A build. A SAMD51's has no line numbers, for which its flash lacks room."""

    chip: str
    architecture: str
    sources: Tree = field(repr=False)

    @classmethod
    def compile(cls, chip: str, architecture: str | None = None) -> "Firmware":
        """Return the whole build. Raises `Problem` for a mistake in the source."""
        languages.refuse_crashes()
        unwanted = {*languages.strays(), *(path for path in _ONLY_FOR if _ONLY_FOR[path] != chip)}
        sources = compiler.files()
        for path in languages.among(sources):
            sources[path] = languages.source_for_board(path)
        whole = cls(chip, architecture or _ARCHITECTURES[chip], sources).without(unwanted)
        whole._compiled("main.py")  # It goes to the board as source, so this only checks it.
        _ = whole.contents
        return whole

    def without(self, paths: Collection[str]) -> "Firmware":
        kept = {path: data for path, data in self.sources.items() if path not in paths}
        return replace(self, sources=kept)

    def to_copy(self) -> "Firmware":
        """Return the form of this build that `mpremote cp` installs."""
        if self.chip == "rp2":
            return self
        return replace(self, sources=copied.sources(self.sources, self.contents))

    def _compiled(self, path: str) -> bytes:
        # A file of its own on the board carries our mark, by which `flash` knows it.
        name = f"{FOLDER}/{path}" if self.chip == "rp2" else path
        return compiler.compile_module(
            name, self.sources[path], self.architecture, line_numbers=self.chip == "rp2"
        )

    def _compiled_for_loader(self, path: str, name: str) -> bytes:
        source = compiler.source(path)
        return compiler.compile_module(name, source, self.architecture, line_numbers=False)

    @functools.cached_property
    def contents(self) -> Tree:
        """What the board has in its folder: modules, data files and main.py."""
        contents = {}
        for path, data in self.sources.items():
            if path == "main.py":  # Only source runs as `__main__`.
                source = data.removeprefix(codecs.BOM_UTF8)
                contents[path] = source if self.chip == "rp2" else _without_comments(source)
            elif compiler.is_module(path):
                contents[path.removesuffix(".py") + ".mpy"] = self._compiled(path)
            else:
                contents[path] = data
        return contents

    @functools.cached_property
    def image(self) -> bytes:
        return image.romfs(self.contents)

    @property
    def header(self) -> Header:
        return Header(len(self.image), zlib.crc32(self.image))

    @functools.cached_property
    def unpacker(self) -> bytes:
        """The ROMFS that comes before the image in the packed copy."""
        return image.romfs(
            {
                f"{name}.mpy": self._compiled_for_loader(path, path.removeprefix("lib/"))
                for name, path in _UNPACKER.items()
            }
        )

    @functools.cached_property
    def packed(self) -> bytes:
        return image.pack(self.unpacker + self.image)

    @property
    def top_level_names(self) -> list[str]:
        """The modules and packages that a program may import. Each has a stub in /lib."""
        names = {path.split("/")[0] for path in self.contents if path.endswith(".mpy")}
        return sorted({name.removesuffix(".mpy") for name in names} - set(compiler.GAMES_PACKAGES))

    def _loader_files(self, stubs: Iterable[str]) -> Tree:
        tree = {"main.py": _LAUNCHER}
        tree[LOADER] = self._compiled_for_loader("loader/mount.py", f"{FOLDER}/_pack.py")
        if self.chip == "rp2":
            tree[UPDATER] = self._compiled_for_loader("loader/update.py", f"{FOLDER}/_update.py")
        return tree | {f"lib/{name}.mpy": stub() for name in stubs}

    def _folder(self, name: str) -> Tree:
        contents = self.contents | {"BUILD": bytes(self.header)}
        return {f"{name}/{path}": data for path, data in contents.items()}

    def files(self) -> Tree:
        """Return what `bundle` and `flash` install. A SAMD51 needs `image` in its flash too."""
        tree = self._loader_files(self.top_level_names) | {image.HEADER_FILE: bytes(self.header)}
        return in_copying_order(tree | (self._folder(FOLDER) if self.chip == "rp2" else {}))

    def files_to_copy(self) -> Tree:
        """Return what `mpremote cp` installs, on a blank board or over an earlier copy."""
        if self.chip == "rp2":
            update = self._folder(UPDATE) | {UPDATES_HEADER: bytes(self.header)}
            return in_copying_order(self._loader_files(self.top_level_names) | update)
        header = self.header.with_packed_copy(self.unpacker, self.packed)
        # With a stub for each of a maker's modules too, /lib might need blocks that the copy takes.
        tree = self._loader_files(name for name in self.top_level_names if name in TAUGHT_NAMES)
        return in_copying_order(
            tree | image.split(self.packed) | {image.HEADER_FILE: bytes(header)}
        )


def _without_comments(source: bytes) -> bytes:
    """Return source less its comments and its docstring, as the compiler would keep it."""
    tree = ast.parse(source)
    if ast.get_docstring(tree):
        del tree.body[0]
    return ast.unparse(tree).encode()


def stub() -> bytes:
    """Return a module that has the loader import the real one. It is the same for any chip."""
    return compiler.compile_module("*", _STUB, _ARCHITECTURES["samd"], line_numbers=False)


def in_copying_order(tree: Tree) -> Tree:
    """Sort files as mpremote does. The loader relies on the header's coming last."""
    return {path: tree[path] for path in sorted(tree, key=lambda path: path.split("/"))}
