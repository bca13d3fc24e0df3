"""A report on a board, or on its CURRENT.UF2, that changes nothing."""

from pathlib import Path
from typing import Any

from host_sim.models.buttons import KEYS as BUTTON_KEYS, pin_of
from host_sim.problem import Problem
from host_sim.tools import build
from host_sim.tools.board import names
from host_sim.tools.board.device import Device
from host_sim.tools.board.identity import identify
from host_sim.tools.build.firmware import LOADER
from host_sim.tools.doctor import installation, power, programs
from host_sim.tools.doctor.report import Report
from host_sim.tools.install import installer, start
from host_sim.tools.install.installed import Installed, read_progress
from host_sim.tools.install.recovery import Recovery
from host_sim.tools.install.survey import Survey
from host_sim.wiring import cf2, uf2

_LEAST_HEAP = 140 * 1024  # The game holds about 120 KiB, and needs more while it loads.


def examine_backup(path: Path) -> bool:
    """Decode the pin table in a CURRENT.UF2, or in the one on a drive."""
    image = uf2.load(path / "CURRENT.UF2" if path.is_dir() else path)
    chip, table = image.wiring()
    if chip == "samd" and 0 not in image.memory:
        raise Problem(f"{path} holds no bootloader, so no pin table. Give the drive's CURRENT.UF2.")
    report = Report()
    report.fact("File", f"{path.name}, {len(image.memory) // 4} KiB of flash")
    _wiring(report, chip, table, {}, "`arcade2048 flash --board board.json`")
    return report.finish()


def examine_board(device: Device) -> bool:
    report = Report()
    identity = identify(device)
    report.fact("Board", str(identity))
    try:
        identity.check()
    except Problem as problem:
        report.fault(str(problem))
        return report.finish()
    if identity.silent:
        report.fault(f"Sound needs MicroPython 1.29. {identity.how_to_update()}")
    power.examine(report, device, identity.platform)
    report.fact("Heap", f"{identity.heap} B free before the game loads")
    if identity.heap < _LEAST_HEAP:
        report.fault("The heap is too small. Remove what boot.py loads, or use stock MicroPython.")
    survey = Survey(device, identity.platform)
    if survey.overrides is None:
        report.fault(installer.not_plain(device))
    with_pins = device.command("flash", "--board", "board.json")
    _wiring(report, survey.chip, survey.factory, survey.overrides or {}, with_pins)
    installed = Installed(device, survey)
    is_in_place = installation.examine(report, device, identity, survey, installed)
    _losses(report, device, survey, installed.tree)
    progress = read_progress(device, survey)
    _saves(report, device, progress)
    programs.examine(report, device, survey, installed, progress.stored_settings)
    _start(report, device, survey, installed, is_in_place)
    return report.finish()


def _wiring(
    report: Report, chip: str, factory: cf2.Table, overrides: cf2.Table, command: str
) -> None:
    table = factory | overrides
    report.fact(
        "Pin table", f"{len(factory)} entries in the bootloader, {len(overrides)} overrides"
    )
    for name, meaning in cf2.describe(chip, table):
        source = " (board.json)" if cf2.KEYS[name] in overrides else ""
        print(f"  {name:24}{meaning}{source}")
    if unused := [f"{key}={table[key]:#x}" for key in sorted(table) if key not in cf2.NAMES]:
        print("  Not used by the game:", " ".join(unused))
    problems = list(cf2.faults(chip, table))
    if complaint := cf2.missing(table):
        problems.append(complaint)
    elif absent := [name for name, key in BUTTON_KEYS.items() if pin_of(table, key) is None]:
        problems.append(f"there is no pin for these buttons: {', '.join(absent)}")
    for problem in problems:
        report.fault(
            f"In the pin table, {problem}. Correct it in a board.json (docs/boards.md),"
            f" and run {command}."
        )


def _losses(report: Report, device: Device, survey: Survey, tree: build.Tree) -> None:
    if survey.damaged:
        report.fault(installer.damaged(device, survey))
    try:
        lost = Recovery.of(survey.board_id).losses(survey, tree).files
    except Problem as problem:
        report.fault(str(problem))
        return
    if lost:
        report.fault(
            f"An unfinished install lost {names.listed(lost)}."
            f" Run {device.command('flash')} to restore them."
        )


def _saves(report: Report, device: Device, progress: Any) -> None:
    game, size = progress.game, progress.game.board.size
    saved = f"{size}x{size}, score {game.board.score}, {game.moves} moves, best {game.stats.best}"
    report.fact("Saves", saved if progress.resumed else "no game is saved")
    if progress.store.newer:
        report.fault("The saves are from a newer version, so saving is off. Update arcade2048.")
    elif not progress.store.ok:
        report.fault(
            "There is no room to save: the ROMFS partition is missing, or an image fills it."
            " Use stock MicroPython 1.29, with no ROMFS image of over 40 KiB. To replace one, first"
            " copy your files off, since `mpremote romfs deploy` can erase them and the"
            f" saved games. Then run {device.command('flash')} again."
        )


def _start(
    report: Report, device: Device, survey: Survey, installed: Installed, is_in_place: bool
) -> None:
    """Call this last, since it restarts the board and fills its heap.

    The start is tried only if the game `is_in_place`, since otherwise it might write to flash.
    """
    if boot_fault := start.boot_fault(device):
        report.fault(boot_fault)
    pins_to_rescue = set(survey.factory) & set(cf2.NAMES) - set(survey.overrides or {})
    remedy = f"Run {device.command('flash')}, and if that does not help, file this report."
    if not (installed.is_this_build and survey.holds(LOADER, installed.tree[LOADER])):
        report.fact("Start", "not tried, since this version is not installed")
    elif not is_in_place:
        report.fact("Start", "not tried, since the game is not yet in its place")
    elif survey.chip == "rp2" and pins_to_rescue:
        report.fact("Start", "not tried, since the game would copy the pin table into board.json")
    elif fault := start.game_fault(device, survey, remedy):
        report.fact("Start", "the game does not start")
        report.fault(fault)
    else:
        report.fact("Start", "the game loads, but only by hand" if boot_fault else "the game loads")
