"""Installs the game on a board that runs MicroPython."""

import sys

from tqdm import tqdm

from host_sim import userdata
from host_sim.problem import Problem
from host_sim.tools import build
from host_sim.tools.device import Device
from host_sim.tools.survey import Survey, identify
from host_sim.wiring import cf2
from host_sim.wiring.boardfile import BoardFile

NOT_PLAIN = (
    "The board cannot read its board.json. Fetch it with `mpremote cp :board.json .`,"
    " then install it with `arcade2048 flash --board board.json`."
)


def install(device: Device, board: BoardFile | None) -> None:
    """Copy what differs and verify it. Nothing is changed until every check has passed."""
    identity = identify(device)
    print(f"Found {identity}.")
    identity.check()
    before = Survey(device, identity.platform)
    tree = build.compile_tree(before.port, _overrides(before, board))
    _check_room(before, tree)
    changed = before.changed(tree)
    doomed = before.stale(tree) + [path for path in changed if path in before.files]
    for path in doomed:
        if not (
            path not in ("main.py", "board.json") and build.is_ours(path, before.files[path].head)
        ):
            print(f"Kept the board's {path} as {userdata.back_up(path, device.read(path))}")
    for path in doomed:  # All before any copying, so that the old and the new need not both fit.
        device.remove(path)
    if "lib" not in before.folders:
        device.make_folder("lib")
    _copy(device, {path: tree[path] for path in changed})
    after = Survey(device, before.port)
    if wrong := after.changed(tree):
        raise Problem(f"{', '.join(wrong)} did not arrive whole. Run the same command again.")
    print(f"Installed and verified: {len(changed)} of {len(tree)} files needed copying.")
    if identity.silent:
        print("The game is silent on this MicroPython. Sound needs 1.29.")
    if after.overrides is None:
        raise Problem(NOT_PLAIN)
    if complaint := cf2.missing(after.table):
        raise Problem(f"The game cannot start yet: {complaint}.{cf2.pinmap.REMEDY}")


def _overrides(survey: Survey, board: BoardFile | None) -> cf2.Table | None:
    """Return what board.json is to hold, or None to leave it alone."""
    # Copying files may overwrite an RP2040's table, so there it moves into the file.
    rescued = survey.factory if survey.port == "rp2" else {}
    if not board:
        return survey.table if rescued and survey.overrides is not None else None
    kept: cf2.Table = {}
    if survey.overrides and cf2.missing(survey.factory | board.table):
        print(f"Adding {board.source} to the board's board.json, which holds its pins.")
        kept = survey.overrides
    board.check(survey.port, survey.factory | kept)
    return rescued | kept | board.table


def _check_room(survey: Survey, tree: build.Tree) -> None:
    if obstacles := survey.in_the_way(tree):
        raise Problem(
            f"On the board, {', '.join(obstacles)} has a name that the game needs."
            " Fetch it with `mpremote cp -r`, then remove it with `mpremote rm -r`."
        )
    excess = survey.blocks_with(tree) - survey.block_count
    if excess > 0:
        others = set(survey.files) - set(tree) - set(survey.stale(tree))
        largest = sorted(others, key=lambda path: -survey.files[path].size)[:5]
        listing = ", ".join(f"{path} ({survey.files[path].size} B)" for path in largest)
        raise Problem(
            f"The board's filesystem is too full, by {excess * survey.block_size // 1024} KiB."
            f" Save and remove some files with `mpremote cp` and `mpremote rm`: {listing}."
        )


def _copy(device: Device, files: build.Tree) -> None:
    if not files:
        return
    total = sum(map(len, files.values()))
    with tqdm(total=total, desc="Copying", unit="B", unit_scale=True, file=sys.stdout) as bar:
        copied = 0
        for path, data in files.items():
            device.write(path, data, lambda done, _: bar.update(copied + done - bar.n))  # noqa: B023
            copied += len(data)
