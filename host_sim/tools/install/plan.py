"""The steps of an install, which are rehearsed before the board takes the first of them."""

from collections.abc import Callable
from dataclasses import dataclass

from littlefs import LittleFSError

from host_sim.tools import build
from host_sim.tools.board import names
from host_sim.tools.board.device import Device
from host_sim.tools.install import leftovers
from host_sim.tools.install.rehearsal import Rehearsal
from host_sim.tools.install.survey import Survey


@dataclass(frozen=True)
class Plan:
    afresh: bool  # Whether it begins by formatting.
    removals: list[str]  # All go before any copying, so that the old and the new need not both fit.
    folders: list[str]
    # The owner's files. Each is written aside and then renamed, so that it is never half there.
    theirs: build.Tree
    ours: build.Tree  # In the build's order, by which the loader notices an install that was cut.

    def carry_out(
        self,
        target: Device | Rehearsal,
        drafted: Callable[[str, str], object] = lambda draft, path: None,
        progress: Callable[[int], object] = lambda copied: None,
    ) -> None:
        """`drafted` is called for each of the owner's files, just before it is renamed."""
        copied = 0

        def write(path: str, data: bytes) -> None:
            nonlocal copied
            target.write(path, data, lambda done, _: progress(copied + done))
            copied += len(data)

        if self.afresh:
            target.format()
        for path in self.removals:
            target.remove(path)
        for path in self.folders:
            target.make_folder(path)
        for path, data in self.theirs.items():
            draft = path[: path.rfind("/") + 1] + leftovers.DRAFT
            write(draft, data)
            drafted(draft, path)
            target.rename(draft, path)
        for path, data in self.ours.items():
            write(path, data)

    def works_on(self, survey: Survey) -> bool:
        """Return whether it runs to the end on a copy of the board, and harms nothing there.

        No rehearsal splits folders at exactly the board's moments, so it is tried twice:
        with each time stamp written along with its file, and written apart.
        """
        return all(self._rehearse(survey, stamps_apart) for stamps_apart in (False, True))

    def _rehearse(self, survey: Survey, stamps_apart: bool) -> bool:
        image = None if self.afresh else survey.image
        try:
            copy = Rehearsal(survey.block_size, survey.block_count, image)
            copy.stamps_apart = stamps_apart
            if not (image or self.afresh):
                copy.fill({path: file.size for path, file in survey.files.items()}, survey.folders)
            self.carry_out(copy)
            kept = set(survey.files) - set(self.removals) - set(self.theirs) if image else set()
            return all(copy.sha256(path) == survey.files[path].sha256 for path in kept)
        except (LittleFSError, OSError):
            return False


@dataclass(frozen=True)
class Goal:
    """What the board must hold when the install ends, and what must be gone by then."""

    ours: build.Tree
    theirs: build.Tree
    folders: set[str]  # Those that are the owner's, or that hold the owner's files.
    to_delete: set[str]


def choose(survey: Survey, goal: Goal, must_format: bool) -> Plan | None:
    """Return a plan that is known to work, or None if there is no room.

    It makes the fewest changes, unless they do not fit. A format then joins up split folders.
    """
    folders = goal.folders | names.all_parents(goal.ours)
    changed = survey.changed(goal.ours)
    fewest = Plan(
        afresh=False,
        removals=sorted(goal.to_delete | (set(changed) & set(survey.files)), reverse=True),
        folders=sorted(folders - survey.folders),
        theirs={path: goal.theirs[path] for path in survey.changed(goal.theirs)},
        ours={path: goal.ours[path] for path in changed},
    )
    plans = [fewest]
    if survey.image:
        afresh = Plan(True, [], sorted(folders), goal.theirs, goal.ours)
        plans = [afresh] if must_format else [fewest, afresh]
    return next((plan for plan in plans if plan.works_on(survey)), None)
