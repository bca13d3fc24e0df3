"""How a board's files differ from a build's, and which of them are the owner's."""

import functools

from host_sim.problem import Problem
from host_sim.tools import build
from host_sim.tools.board import names
from host_sim.tools.board.device import Device
from host_sim.tools.board.identity import Identity, identify
from host_sim.tools.build import trees
from host_sim.tools.build.firmware import LANGUAGE_FILE, LOADER, UPDATE, UPDATER
from host_sim.tools.install import leftovers, rehearsal
from host_sim.tools.install.contents import Contents, File
from host_sim.tools.install.installed import Installed

_LOADER_FILES = {LOADER, UPDATER}


class Survey(Contents):
    """A board's contents, to compare with the tree of files that a build makes."""

    @functools.cached_property
    def misplaced_builds(self) -> dict[str, set[str]]:
        return leftovers.misplaced_builds(self)

    @property
    def misplaced(self) -> set[str]:
        return set().union(*self.misplaced_builds.values())

    def theirs(self, tree: build.Tree) -> set[str]:
        """Return the owner's files, which need a backup: those that no build could make again."""
        found = {
            path
            for path, file in self.files.items()
            if not _is_ours(path, file) or (path.endswith("main.py") and self._differs(path, tree))
        }
        # An RP2040's update folder is cleared whole, so whatever else it holds needs a backup.
        in_update = (path for path in self.files if path.startswith(f"{UPDATE}/"))
        found |= {path for path in in_update if not path.endswith((".mpy", "/BUILD"))}
        return found - self.misplaced

    def _differs(self, path: str, tree: build.Tree) -> bool:
        return not self.holds(path, tree.get(path, b""))

    def without_owners(self, tree: build.Tree) -> build.Tree:
        """Return the tree less any stub whose name the owner has for a module of their own.

        A file that does not begin as a compiled module does is no module: a cut has garbled it.
        """
        owners = {
            path
            for path, file in self.files.items()
            if path.startswith("lib/") and file.head.startswith(b"M") and not _is_ours(path, file)
        }
        return {path: tree[path] for path in tree if path not in owners - _LOADER_FILES}

    def changed(self, tree: build.Tree) -> list[str]:
        """Return the build's files that the board lacks, or has otherwise."""
        return [path for path, data in tree.items() if not self.holds(path, data)]

    def stale(self, tree: build.Tree) -> list[str]:
        """Return the files and folders that an install clears, each folder after its contents."""
        every = {*self.files, *self.folders}
        old = {
            path for path, file in self.files.items() if path not in tree and _is_ours(path, file)
        }
        old.discard(LANGUAGE_FILE)
        old.update(filter(trees.is_update, self.folders - names.all_parents(tree)))
        digests = {path: file.sha256 for path, file in self.files.items()}
        found = old | leftovers.copied_sources(digests, self.folders) | leftovers.litter(every)
        hiding_the_loader = leftovers.sources(every, _LOADER_FILES & set(tree))
        return sorted(found | hiding_the_loader | self.misplaced, reverse=True)

    def in_the_way(self, tree: build.Tree) -> list[str]:
        """Return the owner's files and folders whose names the game cannot do without."""
        folders = names.all_parents(tree)
        folders_for_files = self.folders & set(tree)
        files_for_folders = set(self.files) & folders
        found = folders_for_files | files_for_folders
        return sorted(found - set(self.stale(tree)))

    def hiding_our_modules(self, tree: build.Tree) -> list[str]:
        """Return the owner's modules and folders that a program would import in place of ours."""
        stubs = {path for path in tree if path.startswith("lib/")} - _LOADER_FILES
        in_lib = {path.removesuffix(".mpy") for path in stubs}
        in_root = {path.removeprefix("lib/") for path in in_lib}
        files = {f"{stem}.py" for stem in in_lib | in_root} | {f"{stem}.mpy" for stem in in_root}
        found = files & set(self.files) | (in_lib | in_root) & self.folders
        found |= stubs - set(self.without_owners(tree))
        return sorted(found - set(self.stale(tree)))

    def blocks_with(self, tree: build.Tree) -> int:
        """Return the blocks that the build and the board's other files take, if written afresh."""
        stale = set(self.stale(tree))
        sizes = {path: file.size for path, file in self.files.items() if path not in stale}
        sizes |= {path: len(data) for path, data in tree.items()}
        folders = names.all_parents(tree)
        return rehearsal.blocks_for(sizes, self.folders - stale | folders, self.block_size)


def _is_ours(path: str, file: File) -> bool:
    return path != "board.json" and path.isascii() and trees.is_ours(path, file.head)


def survey_installed(device: Device) -> tuple[Identity, Survey]:
    """Survey a board for a program that uses the game's modules, so needs this version of them."""
    identity = identify(device)
    identity.check()
    survey = Survey(device, identity.platform)
    if set(survey.changed(survey.without_owners(Installed(device, survey).tree))) - {"main.py"}:
        raise Problem(f"The board does not have this version. Run {device.command('flash')} first.")
    return identity, survey
