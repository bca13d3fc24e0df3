"""Knows the files that reach a board by mistake, and can fill it."""

import hashlib
from collections.abc import Iterable, Mapping, Set

from host_sim.tools.board import names
from host_sim.tools.build import compiler, trees
from host_sim.tools.build.firmware import LOADER
from host_sim.tools.install.contents import Contents
from host_sim.wiring import chips

DRAFT = ".arcade2048.part"  # A file of the owner's has this name until all of it is there.


def litter(paths: Set[str]) -> set[str]:
    """Return the junk that macOS, CPython and a cut install leave. `flash` deletes all of it.

    So this is far narrower than `userdata.is_litter`, whose files are only left out of a build.
    """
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

    A file counts only if it is exactly as it is here. Beside such a file, so do the empty files and
    folders that a copy leaves when the board fills up.
    """
    known = {
        top + path: hashlib.sha256(data).digest()
        for path, data in compiler.source_files().items()
        for top in ("", "firmware/")
    }
    found = {path for path, digest in digests.items() if known.get(path) == digest}
    if not found:
        return found
    found |= {path for path in known if digests.get(path) == hashlib.sha256().digest()}
    return found | _emptied(names.all_parents(known) - {"lib"}, found, {*digests, *folders})


def misplaced_builds(contents: Contents) -> dict[str, set[str]]:
    """Return the files and folders of each build that was copied into a folder, by that folder.

    It is known by its loader, or, since a copy may get no further, by the folder's name.
    """
    files, builds = contents.files, {}
    for top in sorted(contents.folders):
        loader = files.get(f"{top}/{LOADER}")
        has_loader = loader and loader.size and trees.is_ours(LOADER, loader.head)
        if not (has_loader or top.removeprefix("build/") in chips.FAMILIES):
            continue
        inside = {
            path.removeprefix(f"{top}/"): path for path in files if top in names.parents(path)
        }
        found = {
            path
            for name, path in inside.items()
            if not files[path].size
            or trees.is_ours(
                name, contents.read(path) if name == "board.json" else files[path].head
            )
        }
        below = {folder for folder in contents.folders if top in names.parents(folder)}
        every = {*files, *contents.folders}
        if found := found | _emptied({top} | names.parents(top) | below, found, every):
            builds[top] = found
    return builds


def _emptied(folders: Set[str], going: Set[str], every: Set[str]) -> set[str]:
    """Return those of the board's `folders` that will hold nothing once `going` has gone."""
    staying = every - going - folders - litter(every)
    return set(folders & every) - names.all_parents(staying)
