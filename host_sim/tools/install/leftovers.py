"""Knows the files that reach a board by mistake, and can fill it."""

import hashlib
from collections.abc import Iterable, Mapping, Set

from host_sim.tools.board import names
from host_sim.tools.build import compiler

DRAFT = ".arcade2048.part"  # A file of the owner's has this name until all of it is there.


def litter(paths: Set[str]) -> set[str]:
    """Return the junk that macOS, CPython and a cut install leave, which no board can use."""
    return {
        path
        for path in paths
        for name in path.split("/")
        if name in (".DS_Store", "__pycache__", DRAFT) or name.startswith("._")
    }


def sources(paths: Set[str], tree: Iterable[str]) -> set[str]:
    """Return the paths that `import` would take in place of one of the tree's modules."""
    modules = {path.removesuffix(".mpy") for path in tree if path.endswith(".mpy")}
    return {
        path
        for path in paths
        if path.removesuffix(".py") in modules or names.parents(path) & modules
    }


def copied_sources(digests: Mapping[str, bytes], folders: Set[str]) -> set[str]:
    """Return what copying firmware/ has left, given the SHA-256 of each file on the board.

    A file counts only if it is exactly as it is here. Beside such a file, so do
    the empty files and folders that a copy leaves when the board fills up.
    """
    known = {path: hashlib.sha256(data).digest() for path, data in compiler.source_files().items()}
    found = {path for path, digest in digests.items() if known.get(path) == digest}
    if not found:
        return found
    found |= {path for path in known if digests.get(path) == hashlib.sha256().digest()}
    staying = {*digests, *folders} - found - litter({*digests, *folders})
    ours = names.all_parents(known) - {"lib"}
    in_use = names.all_parents(staying - ours)
    return found | (ours & set(folders)) - in_use
