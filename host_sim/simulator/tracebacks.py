"""Words a program's error for the laptop's console, with the owner's own lines and none of ours."""

import traceback

from host_sim.models.files import Files
from host_sim.program import describe_error


def describe(error: BaseException, files: Files) -> str | None:
    """Return the traceback of a program's error, or None if the error is the game's."""
    frames = traceback.extract_tb(error.__traceback__)
    owners = [
        (frame.filename, frame.lineno or 0, frame.name, _line(files, frame))
        for frame in frames
        if frame.filename in files.contents
    ]
    if not (owners or any("launcher2048" in frame.filename for frame in frames)):
        return None
    return describe_error(owners, ": ".join(filter(None, (type(error).__name__, str(error)))))


def _line(files: Files, frame: traceback.FrameSummary) -> str:
    lines = dict(enumerate(files.contents[frame.filename].splitlines(), start=1))
    return lines.get(frame.lineno or 0, b"").decode(errors="replace")
