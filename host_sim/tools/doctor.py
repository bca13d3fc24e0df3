"""A report on a board, or on its CURRENT.UF2, that changes nothing."""

import base64
import platform
from importlib.metadata import version
from pathlib import Path

from host_sim.models.buttons import KEYS as BUTTON_KEYS
from host_sim.models.buttons import pin_of
from host_sim.models.files import SAVE_FILES, Files
from host_sim.models.flash import BLOCK, Flash
from host_sim.models.handheld import Handheld
from host_sim.problem import Problem
from host_sim.tools import build
from host_sim.tools.device import Device
from host_sim.tools.install import NOT_PLAIN
from host_sim.tools.survey import Survey, identify
from host_sim.wiring import cf2, uf2

_LEAST_HEAP = 155 * 1024  # The game holds about 125 KiB, and wants 30 to spare.
_FIX_WIRING = (
    "Correct it in a board.json (docs/boards.md), and run `arcade2048 flash --board FILE`."
)


class Report:
    """Prints facts as they are found, and the faults with their remedies at the end."""

    def __init__(self) -> None:
        self._faults: list[str] = []
        system = f"Python {platform.python_version()}, {platform.system()}"
        self.fact("Tool", f"arcade2048 {version('arcade2048')}, {system}")

    def fact(self, subject: str, text: str) -> None:
        print(f"{subject + ':':13}{text}")

    def fault(self, text: str) -> None:
        self._faults.append(text)

    def finish(self) -> bool:
        """Print the faults, and return whether there were none."""
        print()
        print("\n".join(f"FAULT: {fault}" for fault in self._faults) or "No faults found.")
        return not self._faults


def examine_backup(path: Path) -> bool:
    """Decode the pin table in a CURRENT.UF2, or in the one on a drive."""
    image = uf2.load(path / "CURRENT.UF2" if path.is_dir() else path)
    port, table = image.wiring()
    if port == "samd" and 0 not in image.memory:
        raise Problem(f"{path} holds no bootloader, so no pin table. Give the drive's CURRENT.UF2.")
    report = Report()
    report.fact("File", f"{path.name}, {len(image.memory) // 4} KiB of flash")
    _wiring(report, port, table, {})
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
        report.fault("Sound needs MicroPython 1.29. Install it with `arcade2048 flash --uf2 FILE`.")
    report.fact("Heap", f"{identity.heap} B free before the game loads")
    if identity.heap < _LEAST_HEAP:
        report.fault("The heap is too small. Remove what boot.py loads, or use stock MicroPython.")
    survey = Survey(device, identity.platform)
    if survey.overrides is None:
        report.fault(NOT_PLAIN)
    _wiring(report, survey.port, survey.factory, survey.overrides or {})
    _files(report, survey)
    _saves(report, device, survey)
    return report.finish()


def _wiring(report: Report, port: str, factory: cf2.Table, overrides: cf2.Table) -> None:
    table = factory | overrides
    report.fact(
        "Pin table", f"{len(factory)} entries in the bootloader, {len(overrides)} overrides"
    )
    for name, meaning in cf2.describe(port, table):
        print(f"  {name:24}{meaning}{' (board.json)' * (cf2.KEYS[name] in overrides)}")
    if unused := [f"{key}={table[key]:#x}" for key in sorted(table) if key not in cf2.NAMES]:
        print("  Not used by the game:", " ".join(unused))
    problems = list(cf2.faults(port, table))
    if complaint := cf2.missing(table):
        problems.append(complaint)
    elif absent := [name for name, key in BUTTON_KEYS.items() if pin_of(table, key) is None]:
        problems.append(f"there is no pin for these buttons: {', '.join(absent)}")
    for problem in problems:
        report.fault(f"In the pin table, {problem}. {_FIX_WIRING}")


def _files(report: Report, survey: Survey) -> None:
    tree = build.compile_tree(survey.port)
    changed, stale = survey.changed(tree), survey.stale(tree)
    report.fact("Files", f"{len(tree) - len(changed)} of {len(tree)} match this build")
    used = survey.blocks_with(tree)
    report.fact("Space", f"with the game, {used} of {survey.block_count} blocks")
    kinds = {
        "Missing": [path for path in changed if path not in survey.files],
        "Different from this build": [path for path in changed if path in survey.files],
        "Left over, or hiding our modules": stale,
    }
    for kind, paths in kinds.items():
        if paths:
            report.fault(f"{kind}: {', '.join(paths)}. Run `arcade2048 flash`.")
    if obstacles := survey.in_the_way(tree):
        report.fault(f"In the game's way: {', '.join(obstacles)}. Remove with `mpremote rm -r`.")
    if used > survey.block_count:
        report.fault("There is no room for the game. Remove other files with `mpremote rm`.")


def _saves(report: Report, device: Device, survey: Survey) -> None:
    """Load a copy of the saves with the firmware's own code, in the simulator."""
    copy = Handheld({}, survey.port)
    if survey.port == "samd":
        image = b""
        while piece := base64.b64decode(device.call("partition", len(image), BLOCK)):
            image += piece
        copy.flash = Flash(image) if image else None
    else:
        names = [name for name in SAVE_FILES if name in survey.files]
        copy.files = Files({"/" + name: device.read(name) for name in names})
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
