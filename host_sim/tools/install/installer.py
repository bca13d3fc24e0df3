"""Installs the game on a board that runs MicroPython."""

import contextlib
import sys
from collections.abc import Iterator
from typing import NoReturn

from tqdm import tqdm

from host_sim.problem import Problem
from host_sim.tools import build
from host_sim.tools.board import names, shell
from host_sim.tools.board.device import Device
from host_sim.tools.board.identity import Identity, identify
from host_sim.tools.build import fit, trees, trial
from host_sim.tools.build.firmware import LANGUAGE_FILE
from host_sim.tools.install import backup, leftovers, plan, start
from host_sim.tools.install.recovery import Losses, Recovery
from host_sim.tools.install.spare import SpareFlash
from host_sim.tools.install.survey import Survey
from host_sim.wiring import boardfile, cf2
from host_sim.wiring.boardfile import BoardFile

HIDES_OURS = "hides our own module from every program"
WRITES_FAIL = (
    "copy your files off, and install a bundle, which the bootloader writes in their place."
    " See `arcade2048 bundle --help`."
)


def not_plain(device: Device) -> str:
    """Return the remedy for a board.json that the board refuses."""
    return (
        "The board cannot read its board.json."
        f" Fetch it with {device.mpremote('cp', ':board.json', '.')},"
        f" then install it with {device.command('flash', '--board', 'board.json')}."
    )


def install(device: Device, board: BoardFile | None, language: str | None = None) -> None:
    """Copy what differs and verify it, and put back whatever an unfinished install lost.

    Nothing is changed until every check has passed and the owner's files are on this computer.
    It ends by trying the game's start.
    """
    identity = identify(device)
    print(f"Found {identity}.")
    identity.check()
    firmware = build.Firmware.compile(identity.platform)
    trial.check(firmware)
    if firmware.chip == "samd" and (refusal := image_refusal(device, identity, firmware)):
        raise Problem(f"Nothing was changed. {refusal}")
    tree = trees.with_language(firmware.files(), language)
    after = _install_files(device, firmware.chip, tree, board)
    if firmware.chip == "samd" and not SpareFlash(device).has_image(firmware.header):
        _write_image(device, firmware)
    if hiding := after.hiding_our_modules(tree):
        print(f"Warning: {shell.pasteable(in_the_way(device, hiding, HIDES_OURS))}")
    if identity.silent:
        print("The game is silent on this MicroPython. Sound needs 1.29.")
    if after.overrides is None:
        raise Problem(not_plain(device))
    if complaint := cf2.missing(after.table):
        raise Problem(f"The game cannot start yet: {complaint}.{cf2.pinmap.REMEDY}")
    remedy = f"Unless you have edited it, file the report of {device.command('doctor')}."
    game_fault = start.game_fault(device, after, remedy)  # It restarts, so boot.py runs anew.
    if fault := start.boot_fault(device) or game_fault:
        raise Problem(f"The install is done, but there is a fault. {fault}")


def image_refusal(device: Device, identity: Identity, firmware: build.Firmware) -> str | None:
    """Return what to say if a SAMD51 lacks the game's image, and it must not be written there."""
    spare, how_to_update = SpareFlash(device), identity.how_to_update()
    if spare.has_image(firmware.header) or not (obstacle := spare.obstacle(firmware.header)):
        return None
    if (room := spare.room()) is not None:
        return fit.flash_refusal(firmware, room, "this board's MicroPython", how_to_update)
    return (
        f"The game cannot be installed, since {obstacle}. {fit.STOCK_HAS_ROOM} {how_to_update}"
        " If this is stock MicroPython already, copy your files off, and install a bundle"
        " (`arcade2048 bundle -h`)."
    )


def _write_image(device: Device, firmware: build.Firmware) -> None:
    # A boot.py may have imported from the old image. With the new header, it no longer can.
    device.restart()
    device.load("survey")
    with _resumable(), _progress_bar("Writing the game", len(firmware.image)) as bar:
        written = SpareFlash(device).write(firmware, bar.update)
    if not written:
        raise Problem(
            "The flash could not be written, so the game cannot start. Try once more, with fresh"
            f" batteries or another USB cable. If that fails too: {WRITES_FAIL}"
        )
    print("The game is in flash, and verified.")


def _install_files(device: Device, chip: str, ours: build.Tree, board: BoardFile | None) -> Survey:
    """Install the game's files and a board.json, and return the board as it then is."""
    before = Survey(device, chip)
    ours = before.without_owners(ours)
    if LANGUAGE_FILE in before.files:  # It stays, even through a format, unless it is replaced.
        ours = {LANGUAGE_FILE: before.read(LANGUAGE_FILE)} | ours
    recovery = Recovery.of(before.board_id)
    losses = recovery.losses(before, ours)
    if chip == "rp2":
        before.factory = recovery.factory or before.factory
    if "board.json" in losses.files:
        before.overrides = boardfile.read_plain(losses.files["board.json"])
    overrides = _overrides(before, board)
    pins = {} if overrides is None else {"board.json": boardfile.plain(overrides)}
    tree = pins | ours
    if obstacles := before.in_the_way(tree):
        raise Problem(in_the_way(device, obstacles))
    for path in losses.changed:
        print(f"Leaving {names.shown(path)}, which has changed since the unfinished install.")
        backup.keep_one(path, recovery.files[path].data, "the earlier")
    after, copied = before, 0
    lost = losses.files or losses.folders or losses.undeleted
    if lost or before.damaged or before.changed(tree) or before.stale(ours):
        after, copied = _update(device, before, ours, pins, recovery, losses)
    recovery.finish()
    print(f"Installed and verified: {copied} of {len(tree)} files needed copying.")
    return after


def _progress_bar(title: str, total: int) -> "tqdm[NoReturn]":
    return tqdm(
        total=total, desc=title, unit="B", unit_scale=True, file=sys.stdout, disable=not total
    )


@contextlib.contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        print("\nStopped. Run the same command again to finish the install.", file=sys.stderr)
        raise


def _overrides(survey: Survey, board: BoardFile | None) -> cf2.Table | None:
    """Return what board.json is to hold, or None to leave it alone."""
    # Copying files may overwrite an RP2040's table, so there it moves into the file.
    rescued = survey.factory if survey.chip == "rp2" else {}
    if not board:
        return survey.table if rescued and survey.overrides is not None else None
    kept: cf2.Table = {}
    if survey.overrides and cf2.missing(survey.factory | board.table):
        print(f"Adding {board.source} to the board's board.json, which holds its pins.")
        kept = survey.overrides
    board.check(survey.chip, survey.factory | kept)
    return rescued | kept | board.table


def _update(
    device: Device,
    before: Survey,
    ours: build.Tree,
    pins: build.Tree,
    recovery: Recovery,
    losses: Losses,
) -> tuple[Survey, int]:
    """Change the board. Returns it as it then is, and how many of the build's files were copied."""
    if before.damaged and not before.image:
        raise Problem(damaged(device, before))
    found = {path: before.read(path) for path in sorted(before.theirs(ours))}
    goal = _goal(before, ours, pins, found, losses)
    steps = plan.choose(before, goal, must_format=before.damaged or losses.shows_damage(before))
    if not steps:
        raise Problem(_no_room(device, before, goal.theirs, recovery if losses.files else None))
    _back_up(before, goal, found, losses)
    recovery.begin(before, goal.theirs, goal.folders, losses, steps.afresh)
    with _resumable():
        _carry_out(device, steps, recovery)
        after = Survey(device, before.chip)
    if wrong := after.changed(goal.theirs | ours):
        raise Problem(f"{names.listed(wrong)} did not arrive whole. Run the same command again.")
    if restored := sorted({*losses.files, *losses.folders} - {"lib"}):
        print(f"Restored what the unfinished install lost: {names.listed(restored)}.")
    return after, len(steps.ours) + len(set(pins) & set(steps.theirs))


def _goal(
    before: Survey, ours: build.Tree, pins: build.Tree, found: build.Tree, losses: Losses
) -> plan.Goal:
    """The owner's files that were `found` stay, and those that a cut has lost come back."""
    to_delete = set(before.stale(ours)) | losses.undeleted
    staying = {path: found[path] for path in found if path not in to_delete and path not in ours}
    theirs = pins | staying | losses.files | pins  # A new pin map is written first, and prevails.
    folders = (before.folders - to_delete) | losses.folders | names.all_parents(theirs)
    return plan.Goal(ours, theirs, folders, to_delete)


def _back_up(before: Survey, goal: plan.Goal, found: build.Tree, losses: Losses) -> None:
    """Keep all of the owner's files in a zip, and name all that will leave the board."""
    backup.keep_all(before.board_id, found | losses.files, before.folders | goal.folders)
    litter = leftovers.litter(goal.to_delete)
    for path, data in found.items():  # One that is replaced gets a copy outside the zip too.
        if path in losses.files:
            backup.keep_one(path, data, "the damaged", ".damaged")
        elif goal.theirs.get(path) != data and path not in litter and path.count("/") < 2:
            backup.keep_one(path, data)
    if outermost := {path for path in goal.to_delete if not names.parents(path) & goal.to_delete}:
        print(f"Clearing {names.listed(sorted(outermost))}.")
    if before.image and (unreadable := sorted(before.unreadable - {*goal.theirs, *goal.ours})):
        print(f"Damaged beyond reading: {names.listed(unreadable)}.")
        backup.keep_one("filesystem.bin", before.image)


def _carry_out(device: Device, steps: plan.Plan, recovery: Recovery) -> None:
    def drafted(draft: str, path: str) -> None:
        recovery.record_write(path, *device.file_call("stat", names.to_board(draft)))

    if steps.afresh:
        print(
            "The filesystem is damaged or fragmented. Formatting it, and putting your files back."
        )
    total = sum(map(len, (steps.theirs | steps.ours).values()))
    with _progress_bar("Copying", total) as bar:
        steps.carry_out(device, drafted, lambda copied: bar.update(copied - bar.n))


def in_the_way(device: Device, paths: list[str], harm: str = "the game needs") -> str:
    """Return the remedy for the owner's files or folders that have taken a name of ours."""
    return "\n".join(
        f"On the board, {names.shown(path)} has a name that {harm}."
        f" Fetch it with {device.mpremote('cp', '-r', f':{path}', '.')},"
        f" then remove it with {device.mpremote('rm', '-r', f':{path}')}."
        for path in paths
    )


def damaged(device: Device, survey: Survey) -> str:
    unreadable = sorted(survey.unreadable)
    which = f", and cannot read {names.listed(unreadable)}" if unreadable else ""
    remedy = f"{device.command('flash')} formats it, and puts back every file that can be read."
    if not survey.image:
        remedy = (
            "Fetch the files that you want, then replace them all with a bundle."
            " See `arcade2048 bundle --help`."
        )
    return f"The board's filesystem is damaged{which}. {remedy}"


def _no_room(
    device: Device, survey: Survey, user_files: build.Tree, recovery: Recovery | None
) -> str:
    largest = sorted(user_files, key=lambda path: (path == "board.json", -len(user_files[path])))
    listing = ", ".join(f"{names.shown(path)} ({len(user_files[path])} B)" for path in largest[:5])
    message = "The board's filesystem is too full for the game, so no file was changed."
    if user_files:
        message += f" It has {len(user_files)} other files, the largest being {listing}."
    message += " Small files and folders take room too."
    for path in largest:
        if path in survey.files and path == names.shown(path) and path != "board.json":
            move = device.mpremote("cp", f":{path}", ".", "+", "rm", f":{path}")
            message += f" To move one to this folder, run {move}."
            break
    if recovery:
        message += (
            " That counts files that an unfinished install lost. To do without them, delete"
            f" {recovery.path}; they stay among the backups."
        )
    return message
