"""Keeps a board's files in the data folder, in forms that their owner can open."""

import io
import zipfile

from host_sim import userdata
from host_sim.tools import build
from host_sim.tools.board import names


def keep_all(board_id: str, files: build.Tree, folders: set[str]) -> None:
    """Keep the files in one archive, which is the same whenever they are."""
    if not files:
        return
    entries = {f"{folder}/": b"" for folder in folders} | files
    memory = io.BytesIO()
    with zipfile.ZipFile(memory, "w") as archive:
        for path in sorted(entries):
            info = zipfile.ZipInfo(names.portable(path))
            info.external_attr = (0o40755 if path.endswith("/") else 0o100644) << 16
            archive.writestr(info, entries[path], zipfile.ZIP_DEFLATED)
    kept = userdata.back_up(f"{board_id}.zip", memory.getvalue())
    print(f"Backed up the board's own files in {kept}")


def keep_one(path: str, data: bytes, which: str = "the board's", suffix: str = "") -> None:
    name = names.portable(path).rpartition("/")[2][-60:] + suffix  # Short enough to be numbered.
    print(f"Kept {which} {names.shown(path)} as {userdata.back_up(name, data)}")
