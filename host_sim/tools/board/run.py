"""`arcade2048 run`: runs one of the owner's programs on a board, from this computer's folder."""

import codecs
import linecache
import re
import sys

from host_sim import signals
from host_sim.problem import Problem
from host_sim.program import Program, describe_error
from host_sim.tools.board.device import BoardError, Device

_FRAME = re.compile(r'  File "(.*)", line (\d+)(?:, in (.*))?\n')


def run(device: Device, program: Program) -> bool:
    """Run it until it ends or Ctrl-C stops it, and return whether it ended without an error."""
    with device.link() as link:
        link.serve_folder(program.folder)
        try:
            device.load("run")
        except BoardError:
            raise Problem(
                "The board cannot run programs. They need this version of the game, and more of it"
                f" than mpremote's copy brings. Run {device.command('flash')}."
            ) from None
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode

        def show(output: bytes) -> None:
            print(decode(output).replace("\r", ""), end="", flush=True)

        # Ctrl-C must not end this process while the board is waiting for a file.
        with signals.deferred() as caught:
            code = f"run({program.board_folder!a}, {program.board_path!a})"
            try:
                error = link.stream(code, show, must_stop=lambda: bool(caught))
            except TimeoutError:
                raise Problem("The program ignores Ctrl-C. Press reset on the board.") from None
        if error:
            print(_describe(decode(error).replace("\r", ""), program), file=sys.stderr)
        else:
            link.run_main()  # The game then keeps the picture on show, as it does after the list.
    return not error


def _describe(report: str, program: Program) -> str:
    """Return a board's traceback with only the program's own frames, each with its source."""
    frames, cause_starts = [], 0
    for frame in _FRAME.finditer(report):
        path, line, cause_starts = frame[1], int(frame[2]), frame.end()
        if path.startswith(f"{program.board_folder}/"):
            file = program.folder / path.removeprefix(f"{program.board_folder}/")
            frames.append((path, line, frame[3] or "<module>", linecache.getline(str(file), line)))
    return describe_error(frames, report[cause_starts:].strip())
