"""The `arcade2048` command.

Modules that need pygame or littlefs are imported by the commands that use them, so that the
others work where those cannot be installed.
"""

import argparse
import contextlib
import importlib.util
import io
import os
import secrets
import sys
from importlib.metadata import version
from pathlib import Path

from host_sim import checkout, simulator
from host_sim.models.handheld import Handheld
from host_sim.problem import Problem
from host_sim.program import Program
from host_sim.simulator import programs, savedgame
from host_sim.simulator.autoplay import Bot
from host_sim.terminal import loop as terminal
from host_sim.tools.board import device, run, shell
from host_sim.tools.build import command, compiler, languages, trees
from host_sim.wiring import boardfile
from host_sim.wiring.boardfile import BoardFile

_NO_LITTLEFS = (
    "This command needs the package littlefs-python, which is not installed. It has no ready-made"
    " build for Python 3.15. Either delete .venv and start again with Python 3.11 to 3.14, or"
    " install a C compiler and run `pip install littlefs-python`."
)


def _path(typed: str) -> Path:
    """Quotes and Windows leave a `~` as it is, so it is expanded here."""
    return Path(os.path.expanduser(typed))


def _file_path(typed: str) -> Path:
    if typed.endswith(("/", os.sep)):
        raise Problem(f"{typed} is a folder. Give a file's name too.")
    return _path(typed)


def _bundle_path(typed: str) -> Path:
    """A path that ends in a slash is a folder, whether or not it exists."""
    is_folder = typed.endswith(("/", os.sep))
    return _path(typed) / trees.DEFAULT_BUNDLE.name if is_folder else _path(typed)


def _board(options: argparse.Namespace) -> BoardFile | None:
    return None if options.board is None else boardfile.load(options.board)


def _chip(options: argparse.Namespace, board: BoardFile | None) -> str:
    return options.chip or (board.chip if board else None) or "samd"


def _played_in_a_window(
    handheld: Handheld, keys: list[str], scale: int | None, bot: Bot | None
) -> bool:
    """Play in a window, or return False if there is no display but there is a terminal."""
    from host_sim.window import loop

    try:
        loop.play(handheld, keys, scale, bot)
    except loop.NoDisplay:
        if not terminal.is_available():
            raise
        return False
    return True


def _compile(name: str, source: bytes) -> None:
    """Hold a program to MicroPython's own compiler, where that is installed."""
    if importlib.util.find_spec("mpy_cross"):
        compiler.compile_module(name, source, "armv7emsp")


def _play(options: argparse.Namespace) -> bool:
    board = _board(options)
    keys = simulator.parse_keys(options.keys or "")
    scripted = options.keys is not None or options.screenshot is not None
    seed = options.seed
    if seed is None:
        seed = 1 if scripted else secrets.randbits(64)
    handheld = simulator.assemble(_chip(options, board), board, seed)
    languages.refuse_crashes()
    for path, data in trees.with_language({}, options.language).items():
        handheld.files.contents[f"/{path}"] = data
    if options.program and (options.bot or options.text):
        raise Problem("A program needs the window or --screenshot, and cannot have a --bot.")
    bot = Bot(options.bot) if options.bot else None
    with contextlib.ExitStack() as stack:
        if options.program:
            stack.enter_context(programs.installed(handheld, options.program, _compile))
        if not (options.fresh or scripted or bot or options.seed is not None):
            stack.enter_context(savedgame.attached(handheld))
        if options.screenshot:
            simulator.screenshot(handheld, keys, options.screenshot, options.scale or 1, bot)
        elif options.text or not _played_in_a_window(handheld, keys, options.scale, bot):
            terminal.play(handheld, keys, bot)
    if bot and bot.problem:
        raise bot.problem
    return not handheld.errors


def _run(options: argparse.Namespace) -> bool:
    program = Program(options.program)
    _compile(program.board_path, program.source)
    with device.connect(options.port) as connected:
        return run.run(connected, program)


def _build(options: argparse.Namespace) -> bool:
    board = _board(options)
    chip = _chip(options, board)
    out = options.out or Path("build", chip)
    others = command.build(chip, board, out, options.language)
    if chip == "samd":
        when = "To run programs, to keep files of your own, or to update a board that it installed,"
        print(shell.pasteable(f"{when} use `arcade2048 flash` instead."))
    print("To install them:")
    source = shell.quote(shell.plain(f"{out.as_posix()}/."))
    print(f"  {shell.program('mpremote')} cp -r {source} : + reset")
    if others:
        print(f"The copy would also bring these, which are not ours: {', '.join(others)}")
    return True


def _bundle(options: argparse.Namespace) -> bool:
    from host_sim.tools.build import bundle

    bundle.bundle(options.uf2, options.out, _board(options), options.language, options.program)
    return True


def _flash(options: argparse.Namespace) -> bool:
    from host_sim.tools.install import bootloader, installer

    board, serial_port = _board(options), options.port
    languages.refuse_crashes()  # Check the languages before the board is touched.
    languages.resolve(options.language or "en")
    if options.uf2:
        serial_port = bootloader.install_micropython(options.uf2, options.drive, serial_port, board)
    elif options.drive:
        raise Problem("--drive is for installing MicroPython, so it needs --uf2 FILE too.")
    with device.connect(serial_port) as connected:
        installer.install(connected, board, options.language)
    print("The board is restarting into the game.")
    return True


def _doctor(options: argparse.Namespace) -> bool:
    from host_sim.tools.doctor import examination, walkthrough

    if options.uf2:
        if options.test or options.port:
            raise Problem("Give either a CURRENT.UF2, or --port and --test for a live board.")
        return examination.examine_backup(options.uf2)
    with device.connect(options.port) as connected:
        return (walkthrough.walk_through if options.test else examination.examine_board)(connected)


def _bench(options: argparse.Namespace) -> bool:
    from host_sim.tools.doctor import bench

    with device.connect(options.port) as connected:
        bench.bench(connected)
    return True


def _parser() -> argparse.ArgumentParser:
    board, chip, serial_port = (argparse.ArgumentParser(add_help=False) for _ in range(3))
    names = ", ".join(boardfile.bundled_names())
    board.add_argument("--board", help=f"a JSON, CF2 or UF2 file, or one of: {names}")
    board.add_argument("--language", metavar="CODE", help="switch the game to this, such as zh")
    chip.add_argument(
        "--for",
        dest="chip",
        type=str.lower,
        choices=("samd", "rp2"),
        help="the chip (default: the one whose pins --board names, else samd)",
    )
    serial_port.add_argument(
        "--port", type=os.path.expanduser, help="the board's serial port (default: the only board)"
    )

    parser = argparse.ArgumentParser(
        prog="arcade2048", description="2048 for the Kitronik ARCADE and similar handhelds."
    )
    parser.add_argument("--version", action="version", version=version("arcade2048"))
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    play = commands.add_parser("play", parents=[board, chip], help="play in the simulator")
    play.add_argument(
        "program",
        nargs="?",
        type=_path,
        metavar="PROGRAM.py",
        help="run this, or a folder's main.py",
    )
    play.add_argument("--bot", type=_path, metavar="FILE", help="watch its choose(board) play")
    play.add_argument("--fresh", action="store_true", help="leave the saved game alone")
    play.add_argument("--seed", type=int, help="deal repeatably; implies --fresh")
    play.add_argument("--keys", help='buttons to press, such as "left down a"; implies --fresh')
    shown = play.add_mutually_exclusive_group()
    shown.add_argument("--text", action="store_true", help="play in the terminal")
    shown.add_argument(
        "--screenshot", type=_file_path, metavar="PNG", help="save the screen; no window"
    )
    play.add_argument("--scale", type=int, choices=range(1, 17), metavar="1..16", help="enlarge")
    play.set_defaults(run=_play)

    runner = commands.add_parser("run", parents=[serial_port], help="run a program on a board")
    runner.add_argument("program", type=_path, metavar="PROGRAM", help="a .py file, or a folder")
    runner.set_defaults(run=_run)

    builder = commands.add_parser("build", parents=[board, chip], help="compile for a board")
    builder.add_argument(
        "--out", type=_path, metavar="DIR", help="default: build/samd or build/rp2"
    )
    builder.set_defaults(run=_build)

    joiner = commands.add_parser("bundle", parents=[board], help="make one file to copy to a board")
    joiner.add_argument("uf2", type=_path, metavar="MICROPYTHON.uf2", help="the stock firmware")
    joiner.add_argument(
        "--out",
        type=_bundle_path,
        default=trees.DEFAULT_BUNDLE,
        metavar="FILE",
        help="default: %(default)s",
    )
    joiner.add_argument(
        "--program",
        type=_path,
        action="append",
        default=[],
        metavar="PATH",
        help="add a .py file, or a folder with a main.py; may be repeated",
    )
    joiner.set_defaults(run=_bundle)

    flash = commands.add_parser("flash", parents=[board, serial_port], help="install on a board")
    flash.add_argument("--uf2", type=_path, metavar="FILE", help="install this MicroPython first")
    flash.add_argument("--drive", type=_path, metavar="DIR", help="the bootloader's drive")
    flash.set_defaults(run=_flash)

    examine = commands.add_parser("doctor", parents=[serial_port], help="report on a board")
    examine.add_argument("uf2", nargs="?", type=_path, metavar="CURRENT.UF2", help="decode this")
    examine.add_argument("--test", action="store_true", help="try each part of the hardware")
    examine.set_defaults(run=_doctor)

    commands.add_parser("bench", parents=[serial_port], help="time a board").set_defaults(
        run=_bench
    )
    return parser


def main(arguments: list[str] | None = None) -> int:
    """Run a command. Returns 0 for success, 1 for a problem or a fault, and 130 for Ctrl-C."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A file's name may be outside its encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = _parser().parse_args(arguments)
        checkout.warn_if_ignored()
        return 0 if options.run(options) else 1
    except Problem as problem:
        print(f"arcade2048: {shell.pasteable(str(problem))}", file=sys.stderr)
    except ModuleNotFoundError as error:
        if error.name != "littlefs":
            raise
        print(f"arcade2048: {shell.pasteable(_NO_LITTLEFS)}", file=sys.stderr)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        print(f"arcade2048: {where}{error.strerror or error}.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1
