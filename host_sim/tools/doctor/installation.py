"""Reports on the game that is installed: its files, its leftovers, and where it runs from."""

from host_sim.tools.board import names
from host_sim.tools.board.device import Device
from host_sim.tools.board.identity import Identity
from host_sim.tools.build.image import PARTS, Header
from host_sim.tools.doctor.report import Report
from host_sim.tools.install import installer, leftovers
from host_sim.tools.install.installed import Installed
from host_sim.tools.install.spare import SpareFlash
from host_sim.tools.install.survey import Survey


def examine(
    report: Report, device: Device, identity: Identity, survey: Survey, installed: Installed
) -> bool:
    """Returns whether the game is in the place that it runs from."""
    _files(report, device, survey, installed)
    _leftovers(report, device, survey, installed)
    if survey.chip == "rp2":
        return not installed.is_waiting
    if not installed.header:
        report.fact("Runs from", "unknown, since no game of this version is installed whole")
        return False
    return _image(report, device, identity, installed, installed.header)


def _files(report: Report, device: Device, survey: Survey, installed: Installed) -> None:
    tree, flash = installed.tree, device.command("flash")
    faulty = survey.changed(survey.without_owners(tree))
    report.fact("Files", f"{len(tree) - len(faulty)} of {len(tree)} match this build")
    used = survey.blocks_with(tree)
    if installed.has_packed_copy:
        report.fact("Space", "the packed copy fills the filesystem")
    else:
        report.fact("Space", f"with the game, about {used} of {survey.block_count} blocks")
    kinds = {
        "Missing": [path for path in faulty if path not in survey.files],
        "Different from this build": [path for path in faulty if path in survey.files],
    }
    for kind, paths in kinds.items():
        if paths:
            report.fault(f"{kind}: {names.listed(paths)}. Run {flash}.")
    if obstacles := survey.in_the_way(tree):
        report.fault(installer.in_the_way(device, obstacles))
    if hiding := survey.hiding_our_modules(tree):
        report.fault(installer.in_the_way(device, hiding, installer.HIDES_OURS))
    if faulty and used > survey.block_count:
        report.fault(
            f"There may be no room for the game. {flash} says so before it changes anything."
        )


def _leftovers(report: Report, device: Device, survey: Survey, installed: Installed) -> None:
    flash = device.command("flash")
    for folder in survey.misplaced_builds:
        report.fault(
            f"A build was copied into the folder {names.shown(folder)}, as when `/.` is left off"
            f" the mpremote line. There it only takes up room. Run {flash}, which clears it."
        )
    stale = set(survey.stale(installed.tree)) - survey.misplaced
    # Without a header, these may be an earlier release's whole copy.
    unfinished = installed.unfinished_copy() if installed.header else []
    if unfinished:
        report.fault(
            f"A copy by mpremote ran out of room, or was cut short, and left"
            f" {names.listed(unfinished)}. Run {flash}, which clears them and needs less room."
        )
    if installed.has_packed_copy or unfinished:
        stale -= set(PARTS)
    hiding = leftovers.sources(stale, installed.tree)
    if harmless := sorted(stale - hiding - set(unfinished) - names.all_parents(unfinished)):
        report.fact("Left over", f"{names.listed(harmless)}, which {flash} would clear")
    if hiding_modules := sorted(path for path in hiding if path.count("/") == 1):
        report.fault(f"Hiding our modules: {names.listed(hiding_modules)}. Run {flash}.")


def _image(
    report: Report, device: Device, identity: Identity, installed: Installed, header: Header
) -> bool:
    """Say where a SAMD51's game runs from. Returns whether its image is there."""
    spare, flash = SpareFlash(device), device.command("flash")
    if spare.has_image(header):
        report.fact("Runs from", f"flash, at {spare.address(header):#x}, where its image is whole")
        return True
    report.fact("Runs from", "nowhere")
    obstacle = spare.obstacle(header)
    if installed.has_packed_copy and not obstacle:
        report.fault(
            "The copy has not been unpacked. The board restarts now, which does that in a few"
            " seconds. If it stays dark, the flash could not be written."
            f" In that case: {installer.WRITES_FAIL}"
        )
        return False
    remedy = installer.image_refusal(device, identity, installed.whole) or f"Run {flash}."
    if installed.has_packed_copy:
        report.fault(f"The copy cannot be unpacked, since {obstacle}. {remedy}")
    else:
        report.fault(f"The game's image in flash was overwritten, or never finished. {remedy}")
    return False
