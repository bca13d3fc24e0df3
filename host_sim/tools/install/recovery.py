"""What a board must hold when `flash` ends, kept on this computer until it does.

On a SAMD51 four littlefs blocks share an erase block. So a cut can empty the filesystem, garble a
file that was not being written, or take a folder back to an earlier state. The owner may also have
changed files since. Time stamps tell these apart: only a real write makes a new one.
"""

import base64
import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from littlefs import LittleFSError

from host_sim import userdata
from host_sim.problem import Problem
from host_sim.tools import build
from host_sim.tools.board import names
from host_sim.tools.install.rehearsal import Rehearsal
from host_sim.tools.install.survey import Survey
from host_sim.wiring import cf2

_FORMAT = 1


@dataclass
class Entry:
    data: bytes
    sound: list[str]  # The SHA-256, in hex, of each version that needs no restoring.
    writes: list[tuple[int, int]]  # The size and time stamp of each version on the board.


@dataclass
class Losses:
    """What a cut did to the owner's files."""

    files: build.Tree = field(default_factory=dict)  # Gone or damaged, with what they should hold.
    folders: set[str] = field(default_factory=set)
    undeleted: set[str] = field(default_factory=set)  # Deleted files that a cut has brought back.
    changed: list[str] = field(default_factory=list)  # Edited by the owner since, so left alone.

    def shows_damage(self, survey: Survey) -> bool:
        """Return whether a file was garbled or brought back, after which only a format is safe."""
        return bool(self.undeleted or set(self.files) & set(survey.files))


@dataclass
class Recovery:
    board_id: str
    files: dict[str, Entry] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    factory: cf2.Table = field(default_factory=dict)
    images: list[bytes] = field(default_factory=list)  # The filesystem before each attempt.
    afresh: bool = False  # Whether the last attempt began with a format.

    @property
    def path(self) -> Path:
        return userdata.folder() / "unfinished" / f"{self.board_id}.json"

    @classmethod
    def of(cls, board_id: str) -> "Recovery":
        """Return what an unfinished `flash` of this very board left, or an empty record."""
        recovery = cls(board_id)
        if not recovery.path.exists():
            return recovery
        try:
            stored = json.loads(recovery.path.read_bytes())
            if stored["format"] != _FORMAT:
                raise ValueError
            for path, entry in stored["files"].items():
                writes = [(size, time) for size, time in entry["writes"]]
                recovery.files[path] = Entry(
                    base64.b64decode(entry["data"]), entry["sound"], writes
                )
            recovery.folders, recovery.afresh = set(stored["folders"]), stored["afresh"]
            recovery.factory = {int(key): value for key, value in stored["factory"].items()}
            recovery.images = [base64.b64decode(image) for image in stored["images"]]
        except (ValueError, KeyError, TypeError, AttributeError):
            raise Problem(
                f"{recovery.path}, the record of an unfinished install, is damaged or from a newer"
                " version. Move it away to go on without it. The board's files are also in"
                f" {userdata.folder() / 'backups'}."
            ) from None
        return recovery

    def save(self) -> None:
        def text(data: bytes) -> str:
            return base64.b64encode(data).decode()

        files = {path: vars(kept) | {"data": text(kept.data)} for path, kept in self.files.items()}
        stored = {
            "format": _FORMAT,
            "files": files,
            "folders": sorted(self.folders),
            "factory": self.factory,
            "afresh": self.afresh,
            "images": [text(image) for image in self.images],
        }
        self.path.parent.mkdir(parents=True, exist_ok=True)
        userdata.write_whole(self.path, json.dumps(stored).encode())

    def begin(
        self, survey: Survey, theirs: build.Tree, folders: set[str], losses: Losses, afresh: bool
    ) -> None:
        """Record what the board is to hold. Call it before the first write."""
        self.files = {}
        for path, data in theirs.items():
            entry = self.files[path] = Entry(data, [hashlib.sha256(data).hexdigest()], [])
            if file := survey.files.get(path):
                entry.writes.append((file.size, file.written))
                if path not in losses.files:  # An old board.json serves until the new one is there.
                    entry.sound.append(file.sha256.hex())
        self.folders, self.factory, self.afresh = folders, survey.factory, afresh
        if survey.image and survey.image not in self.images:
            self.images.append(survey.image)
        self.save()

    def record_write(self, path: str, size: int, time: int) -> None:
        self.files[path].writes.append((size, time))
        self.save()

    def finish(self) -> None:
        self.path.unlink(missing_ok=True)

    def losses(self, survey: Survey, game: build.Tree) -> Losses:
        """Compare the board with the record."""
        losses, old = Losses(), self._not_written_since(survey)

        def has_a_place(path: str) -> bool:
            return path not in survey.folders and not names.parents(path) & set(survey.files)

        for path, entry in self.files.items():
            file = survey.files.get(path)
            if file and file.sha256.hex() in entry.sound:
                continue
            garbled = file and ((file.size, file.written) in entry.writes or path in old)
            if garbled or (not file and has_a_place(path)):
                losses.files[path] = entry.data
            else:
                losses.changed.append(path)
        gone = self.folders - survey.folders - set(survey.files)
        losses.folders = set(filter(has_a_place, gone))
        losses.undeleted = old & survey.theirs(game) - {*self.files, *game, *survey.stale(game)}
        return losses

    def _not_written_since(self, survey: Survey) -> set[str]:
        """Return the files that the owner has neither written nor renamed since the first try."""
        if not (self.images and survey.image):
            return set()
        try:
            copy = Rehearsal(survey.block_size, survey.block_count, survey.image)
        except LittleFSError:
            return set()
        # Renaming keeps a file's stamp. After a format, though, an old file under a new name can
        # only come from a stale block, which a cut has exposed as part of another folder.
        movable = {
            (digest, write)
            for kept in self.files.values()
            if kept.data and not self.afresh
            for digest in kept.sound
            for write in kept.writes
        }
        found = set()
        for path, file in survey.files.items():
            stamp, name = copy.stamp(path), names.to_board(path.rpartition("/")[2])
            never_closed = not stamp and not file.size
            seen = stamp and any(stamp in image and name in image for image in self.images)
            moved = (file.sha256.hex(), (file.size, file.written)) in movable
            if never_closed or (seen and not moved):
                found.add(path)
        return found
