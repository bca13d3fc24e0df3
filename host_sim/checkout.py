"""Notices a command that is run in a clone, but works from another copy of the firmware."""

import sys
from pathlib import Path

from host_sim.models.seam import firmware_folder


def warn_if_ignored() -> None:
    """Say so if edits to the clone around the current folder would have no effect."""
    here = Path.cwd()
    for clone in (here, *here.parents):
        if (clone / "firmware" / "lib" / "board2048.py").is_file():
            used = Path(firmware_folder()).resolve()
            if used != (clone / "firmware").resolve():
                print(
                    f"arcade2048: warning: this uses the firmware in {used}, so edits in {clone}"
                    " are ignored. To use them, use the scripts/arcade2048 of that folder.",
                    file=sys.stderr,
                )
            return
