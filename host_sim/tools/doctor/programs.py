"""Reports on the owner's programs, and on the values that they have saved."""

import re
from collections.abc import Iterator

from host_sim.models.seam import Seam
from host_sim.program import no_main
from host_sim.tools.board import names
from host_sim.tools.board.device import Device
from host_sim.tools.board.shell import pasteable
from host_sim.tools.build import languages
from host_sim.tools.doctor.report import Report
from host_sim.tools.install.installed import Installed
from host_sim.tools.install.survey import Survey

_PROGRAM = re.compile(r"programs/([^./][^/]*?)(?:/main\.py|\.[pP][yY])")


def examine(
    report: Report,
    device: Device,
    survey: Survey,
    installed: Installed,
    stored_settings: dict[bytes, bytes],
) -> None:
    """`stored_settings` are those of the board's profile, with the programs' values among them."""
    present = sorted(found[1] for path in survey.files if (found := _PROGRAM.fullmatch(path)))
    if present:
        report.fact("Programs", names.listed(present))
    for fault in languages.unreadable_names(present):
        print(f"  {fault}")
    if "programs" in survey.files:
        mend = device.mpremote("rm", ":programs", "+", "mkdir", ":programs")
        report.fault(
            "/programs is a file, as it is when a program is copied before the folder is made."
            f" If you still have that program on this computer, run {mend}, and copy it again."
        )
    for path in sorted(path for path in survey.files if "\\" in path):
        report.fault(
            f"{names.shown(path)} has a backslash in its name, where a board's folders need a /."
            f" Remove it with {device.mpremote('rm', f':{path}')}, and copy it again with /."
        )
    for fault in _faults(survey, present):
        report.fault(fault)
    if present and installed.is_a_copy:
        report.fault(
            "The board has programs, but a game that mpremote has copied cannot run them."
            f" Run {device.command('flash')}."
        )
    values = Seam({}).load("store2048.values")
    sizes = {names.from_board(name): size for name, size in values.sizes(stored_settings).items()}
    if sizes:
        report.fact("Values", f"{sum(sizes.values())} of {values.MOST_BYTES_IN_ALL} B are saved")
    for name, size in sorted(sizes.items()):
        line = f"  {names.shown(name) or '(run from a prompt)':23} {size} B"
        if name not in present:
            forget = device.mpremote("exec", f"import savedata; savedata.forget({name!a})")
            line += f"{', but not on the board' if name else ''}. To free that, run {forget}"
        print(pasteable(line))


def _faults(survey: Survey, present: list[str]) -> Iterator[str]:
    """Yield what keeps each faulty program from running as it is meant to."""
    code = sorted(
        path.removeprefix("programs/")
        for path in survey.files
        if path.startswith("programs/") and path.lower().endswith((".py", ".mpy"))
        if "/." not in path
    )
    for path in code:
        if not survey.files[f"programs/{path}"].size and not path.endswith("/__init__.py"):
            yield (
                f"/programs/{names.shown(path)} is empty, as after a copy that ran out of room or"
                " was cut short. Copy it again, or remove it."
            )
    for name in sorted({name for name in present if present.count(name) > 1}):
        yield (
            f"Two programs are listed as {names.shown(name)}, and so share their saved values."
            " Rename or remove one."
        )
    # A folder with no main.py may be a package that a program beside it imports.
    beside = b"\n".join(survey.read(f"programs/{path}") for path in code if "/" not in path)
    import_lines = re.findall(rb"(?m)^\s*(?:from|import)\s.*", beside)
    packages = set(re.findall(r"\w+", b" ".join(import_lines).decode(errors="replace")))
    for folder in sorted({path.partition("/")[0] for path in code if "/" in path} - packages):
        inside = [path.removeprefix(f"{folder}/") for path in code if path.startswith(f"{folder}/")]
        if "main.py" not in inside:
            yield no_main(f"/programs/{names.shown(folder)}", [*map(names.shown, inside)])
