"""A report on a board, or on its CURRENT.UF2, that changes nothing."""

import base64
from pathlib import Path

from host_sim.models.buttons import KEYS as BUTTON_KEYS, pin_of
from host_sim.models.files import SAVE_FILES, Files
from host_sim.models.flash import BLOCK, Flash
from host_sim.models.handheld import Handheld
from host_sim.problem import Problem
from host_sim.tools import build, install
from host_sim.tools.board import names
from host_sim.tools.board.device import Device
from host_sim.tools.board.identity import identify
from host_sim.tools.build.game import FIRST_LANGUAGE, FIRST_RELEASE
from host_sim.tools.build.image import PARTS
from host_sim.tools.doctor import power, startup
from host_sim.tools.doctor.report import Report
from host_sim.tools.install import leftovers
from host_sim.tools.install.recovery import Recovery
from host_sim.tools.install.spare import SpareFlash
from host_sim.tools.install.survey import Survey
from host_sim.wiring import cf2, uf2

_LEAST_HEAP = 130 * 1024  # The game holds about 110 KiB, and needs more while it loads.


def examine_backup(path: Path) -> bool:
    """Decode the pin table in a CURRENT.UF2, or in the one on a drive."""
    image = uf2.load(path / "CURRENT.UF2" if path.is_dir() else path)
    port, table = image.wiring()
    if port == "samd" and 0 not in image.memory:
        raise Problem(f"{path} holds no bootloader, so no pin table. Give the drive's CURRENT.UF2.")
    report = Report()
    report.fact("File", f"{path.name}, {len(image.memory) // 4} KiB of flash")
    _wiring(report, port, table, {}, "`arcade2048 flash --board board.json`")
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
        report.fault(install.not_plain(device))
    with_pins = device.command("flash", "--board", "board.json")
    _wiring(report, survey.port, survey.factory, survey.overrides or {}, with_pins)
    game = survey.installed_game()
    tree = game.files()
    _files(report, device, survey, game)
    start_would_write = survey.port == "samd" and _image(report, device, survey, game)
    _losses(report, device, survey, tree)
    _saves(report, device, survey)
    startup.examine(report, device, survey, tree, start_would_write)
    return report.finish()


def _wiring(
    report: Report, port: str, factory: cf2.Table, overrides: cf2.Table, command: str
) -> None:
    table = factory | overrides
    report.fact(
        "Pin table", f"{len(factory)} entries in the bootloader, {len(overrides)} overrides"
    )
    for name, meaning in cf2.describe(port, table):
        source = " (board.json)" if cf2.KEYS[name] in overrides else ""
        print(f"  {name:24}{meaning}{source}")
    if unused := [f"{key}={table[key]:#x}" for key in sorted(table) if key not in cf2.NAMES]:
        print("  Not used by the game:", " ".join(unused))
    problems = list(cf2.faults(port, table))
    if complaint := cf2.missing(table):
        problems.append(complaint)
    elif absent := [name for name, key in BUTTON_KEYS.items() if pin_of(table, key) is None]:
        problems.append(f"there is no pin for these buttons: {', '.join(absent)}")
    for problem in problems:
        report.fault(
            f"In the pin table, {problem}. Correct it in a board.json (docs/boards.md),"
            f" and run {command}."
        )


def _files(report: Report, device: Device, survey: Survey, game: build.Game) -> None:
    tree, faulty = game.files(), survey.faulty_files(game)
    report.fact("Files", f"{len(tree) - len(faulty)} of {len(tree)} match this build")
    used = survey.blocks_with(tree)
    stale = set(survey.stale(tree)) - {FIRST_LANGUAGE}
    if survey.has_packed_copy(game):
        report.fact("Space", f"the packed copy fills it, until {device.command('flash')} is run")
        stale -= {*PARTS, *(f"lib/{name}.mpy" for name in FIRST_RELEASE)}
    else:
        report.fact("Space", f"with the game, about {used} of {survey.block_count} blocks")
    hiding = leftovers.sources(stale, tree)
    flash = device.command("flash")
    if harmless := sorted(stale - hiding):
        report.fact("Left over", f"{names.listed(harmless)}, which {flash} would clear")
    kinds = {
        "Missing": [path for path in faulty if path not in survey.files],
        "Different from this build": [path for path in faulty if path in survey.files],
        "Hiding our modules": sorted(path for path in hiding if path.count("/") == 1),
    }
    for kind, paths in kinds.items():
        if paths:
            report.fault(f"{kind}: {names.listed(paths)}. Run {flash}.")
    if obstacles := survey.in_the_way(tree):
        report.fault(install.in_the_way(device, obstacles))
    if faulty and used > survey.block_count:
        report.fault(
            f"There may be no room for the game. {flash} says so before it changes anything."
        )


def _image(report: Report, device: Device, survey: Survey, game: build.Game) -> bool:
    """Say where the game runs from. Returns whether starting it might write to flash."""
    header = survey.header()
    if not header or not header.is_same_build(game.header):
        report.fact("Runs from", "unknown, since this build is not the one installed")
        return bool(header and header.packed_size)
    spare, flash = SpareFlash(device, game.image), device.command("flash")
    if spare.has_image():
        report.fact("Runs from", f"flash, at {spare.address:#x}, where its image is whole")
    elif not header.packed_size:
        report.fact("Runs from", "nowhere")
        report.fault(f"The game's image in flash was overwritten, or never finished. Run {flash}.")
    elif not survey.has_packed_copy(game):
        report.fact("Runs from", "nowhere")
        report.fault(f"The copy was cut short, or is damaged. Copy it again, or run {flash}.")
    elif spare.obstacle:
        report.fact("Runs from", f"RAM, with no hints, since {spare.obstacle}")
    else:
        report.fact(
            "Runs from",
            "flash, once a start has unpacked it. If it has started since the copy, the flash"
            " could not be written, and it runs from RAM",
        )
        return True
    return False


def _losses(report: Report, device: Device, survey: Survey, tree: build.Tree) -> None:
    if survey.damaged:
        report.fault(install.damaged(device, survey))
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


def _saves(report: Report, device: Device, survey: Survey) -> None:
    """Load a copy of the saves with the firmware's own code, in the simulator."""
    copy = Handheld({}, survey.port)
    if survey.port == "samd":
        image = b""
        while piece := base64.b64decode(device.call("partition", len(image), BLOCK)):
            image += piece
        copy.flash = Flash(image) if image else None
    else:
        present = [name for name in SAVE_FILES if name in survey.files]
        copy.files = Files({"/" + name: device.read(name) for name in present})
    progress = copy.load_progress()
    game, size = progress.game, progress.game.board.size
    saved = f"{size}x{size}, score {game.board.score}, {game.moves} moves, best {game.stats.best}"
    report.fact("Saves", saved if progress.resumed else "no game is saved")
    if progress.store.newer:
        report.fault("The saves are from a newer version, so saving is off. Update arcade2048.")
    elif not progress.store.ok:
        report.fault(
            "There is no room to save: the ROMFS partition is missing, or an image fills it."
            " Use stock MicroPython 1.29, and keep any ROMFS image to 40 KiB or less."
        )
