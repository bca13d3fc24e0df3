"""Finds a board and talks to it through mpremote, turning every failure into a remedy."""

import ast
import base64
import contextlib
import errno
import re
import struct
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import serial
from mpremote.transport import TransportError
from serial.tools import list_ports

from host_sim.problem import Problem
from host_sim.tools.board import drives
from host_sim.tools.board.link import Link
from host_sim.tools.board.names import to_board
from host_sim.tools.board.shell import quote

_ONBOARD = Path(__file__).with_name("onboard")
_MICROPYTHON_VID = 0xF055
_PICO = (0x2E8A, 0x0005)
_TIMEOUT_S = 20
_UNPACK_S = 60
_NEED_THE_GAME = ("bench", "checks", "run", "start")
# A program that takes no lock on the port can have it open too, and then reads half the answers.
_OTHER_PROGRAM = "If a serial monitor, Thonny or another program has its port open, close that."
_CHUNK_BYTES = 1024
# The length shows whether anything else was printed in the middle of an answer.
_ANSWER = r"(lambda t: __import__('sys').stdout.write('\x02%d %s\n' % (len(t), t)))(repr({}))"
_LINK_ERRORS: tuple[type[BaseException], ...] = (TransportError, OSError, struct.error)
if sys.platform != "win32":
    import termios

    _LINK_ERRORS += (termios.error,)


def micropython_ports() -> list[str]:
    """Return the serial ports whose USB ids are MicroPython's. No other port is ever opened."""
    return sorted(
        serial_port.device
        for serial_port in list_ports.comports()
        if serial_port.vid == _MICROPYTHON_VID or (serial_port.vid, serial_port.pid) == _PICO
    )


def find_port() -> str:
    ports = micropython_ports()
    if len(ports) > 1:
        raise Problem(f"Several boards are plugged in: {', '.join(ports)}. Pick one with --port.")
    if ports:
        return ports[0]
    found, _ = drives.look()
    if found:
        raise Problem(drives.download_advice(found[0]))
    raise Problem(
        "No board found. Plug it in with a USB cable that carries data, and switch it on."
        " If it still runs MakeCode, switching on with USB plugged in makes a drive appear."
        " Should the game show instead, press reset once: each press toggles between the two."
        " If it shows up under another maker's name, give its --port."
    )


def _explain_refusal(serial_port: str, error: OSError) -> str:
    # On Windows pyserial keeps the cause only as text, and "denied" there means in use.
    text = str(error)
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in text:
        return f"{serial_port} is busy. Close the program that has it, such as Thonny or mpremote."
    if error.errno in (errno.EACCES, errno.EPERM):
        return (
            f"You may not open {serial_port}. Join the group that owns it, which is usually"
            " `sudo usermod -aG dialout $USER`, then log in again."
        )
    if error.errno == errno.ENOENT or "FileNotFoundError" in text:
        return (
            f"There is no port {serial_port}. `mpremote connect list` shows those that there are."
        )
    return f"{serial_port} does not work as a serial port ({text}). Check --port, and the cable."


class BoardError(Problem):
    """Our code raised an exception on the board. `report` is its traceback."""

    def __init__(self, message: str, report: str) -> None:
        super().__init__(message)
        self.report = report


class Device:
    """A board at its raw prompt. `was_named` if the user had to say where it is."""

    def __init__(self, transport: Any, was_named: bool = False) -> None:
        self._transport = transport
        self._was_named = was_named
        self._has_file_calls = False

    def command(self, *words: str) -> str:
        """Return an `arcade2048` command for this board, to put in a message."""
        serial_port = ("--port", self._transport.device_name) if self._was_named else ()
        return f"`arcade2048 {' '.join(map(quote, words + serial_port))}`"

    def mpremote(self, *words: str) -> str:
        """Return an `mpremote` command. It names the port, or mpremote would take the first."""
        words = ("connect", self._transport.device_name, *words)
        return f"`mpremote {' '.join(map(quote, words))}`"

    @property
    def boot_output(self) -> str:
        """What boot.py printed at the last `restart`."""
        return str(self._transport.boot_output).replace("\r", "")

    @contextlib.contextmanager
    def link(self) -> Iterator[Link]:
        """Give the link to the board. Within this, a failure of it gets its remedy."""
        try:
            yield self._transport
        except _LINK_ERRORS:
            raise Problem(
                f"The board stopped answering. {_OTHER_PROGRAM} Check the cable and the power"
                " switch too, then run the same command again."
            ) from None

    def restart(self) -> None:
        """Stop whatever is running, and start from a clean interpreter."""
        self._has_file_calls = False
        with self.link() as link:
            link.enter_raw_repl()

    def load(self, program: str) -> None:
        """Define the functions of one of the programs in `onboard`. Nothing is stored."""
        if program in _NEED_THE_GAME:
            self._evaluate("None", "import _pack; _pack.put_game_first_on_path()", _UNPACK_S)
        self._evaluate("None", (_ONBOARD / f"{program}.py").read_text(encoding="utf-8"))

    def call(self, function: str, *arguments: object, timeout_s: int = _TIMEOUT_S) -> Any:
        """Call a loaded function. Arguments and result travel as literals, so text stays text."""
        return self._evaluate(f"{function}(*{arguments!a})", timeout_s=timeout_s)

    def _evaluate(self, expression: str, first: str = "", timeout_s: int = _TIMEOUT_S) -> Any:
        with self.link() as link:
            code = f"{first}\n{_ANSWER.format(expression)}"
            output, complaint = link.exec_raw(code, timeout=timeout_s)
        for length, text in re.findall(r"\x02(\d+) ([^\r\n]*)", output.decode(errors="replace")):
            if len(text) == int(length):
                with contextlib.suppress(ValueError, SyntaxError):
                    return ast.literal_eval(text)
        if report := complaint.decode(errors="replace").replace("\r", "").strip():
            raise BoardError(self._explain(report), report)
        raise Problem(
            f"The board's answer was garbled. {_OTHER_PROGRAM} If boot.py starts something that"
            " keeps printing, take that out. Then try again, or with another cable."
        )

    def _explain(self, report: str) -> str:
        if report.endswith(("ENOSPC", ": 28")):
            return (
                f"The board's filesystem is full. List it with {self.mpremote('tree', '-s')},"
                " remove what you can spare, and run the same command again."
            )
        return (
            f"The board reported an error:\n{report}\n"
            f"{self.command('doctor')} checks the install, and {self.command('flash')} renews it."
        )

    def file_call(self, function: str, *arguments: object, timeout_s: int = _TIMEOUT_S) -> Any:
        """Call a function of onboard/files.py, by its name without `fs_`."""
        if not self._has_file_calls:
            self.load("files")
            self._has_file_calls = True
        return self.call(f"fs_{function}", *arguments, timeout_s=timeout_s)

    def read(self, path: str) -> bytes:
        data = bytearray()
        while True:
            piece = self.file_call("read", to_board(path), len(data), _CHUNK_BYTES)
            data += (chunk := base64.b64decode(piece))
            if len(chunk) < _CHUNK_BYTES:
                return bytes(data)

    def write(self, path: str, data: bytes, progress: Callable[[int, int], object]) -> None:
        self.file_call("create", to_board(path))
        for at in range(0, len(data), _CHUNK_BYTES):
            chunk = data[at : at + _CHUNK_BYTES]
            self.file_call("append", base64.b64encode(chunk))
            progress(at + len(chunk), len(data))
        self.file_call("close")

    def remove(self, path: str) -> None:
        """Remove a file, or an empty folder."""
        self.file_call("change", "remove", to_board(path))

    def make_folder(self, path: str) -> None:
        self.file_call("change", "mkdir", to_board(path))

    def rename(self, old: str, new: str) -> None:
        self.file_call("change", "rename", to_board(old), to_board(new))

    def format(self) -> None:
        self.file_call("format", timeout_s=3 * _TIMEOUT_S)


@contextlib.contextmanager
def connect(serial_port: str | None) -> Iterator[Device]:
    """Stop the board's program for a while. Afterwards the board is reset, so the game runs."""
    transport = open_transport(serial_port or find_port())
    try:
        device = Device(transport, was_named=bool(serial_port))
        try:
            device.restart()
        except Problem:
            raise Problem(_no_prompt(transport.device_name)) from None
        try:
            yield device
        finally:
            with contextlib.suppress(*_LINK_ERRORS):
                transport.reset()
    finally:
        with contextlib.suppress(*_LINK_ERRORS):
            transport.close()


def _no_prompt(serial_port: str) -> str:
    return (
        f"No MicroPython prompt on {serial_port}. {_OTHER_PROGRAM}"
        " Otherwise, check that this is the board's port, press its reset"
        " button once, and try again. If a main.py or boot.py of your own ignores Ctrl-C, it can"
        " only be replaced from the bootloader: press reset twice quickly (on a Pico, hold BOOTSEL"
        " as you plug it in), keep the drive's CURRENT.UF2 if it has one, and copy a bundle onto"
        " the drive. That replaces all the board's files. See `arcade2048 bundle --help`."
    )


def open_transport(serial_port: str) -> Any:
    # pyserial adds this prefix itself, and mpremote would take it for a regular expression.
    serial_port = re.sub(r"(?i)^\\\\\.\\(?=COM\d+$)", "", serial_port)
    try:
        serial.Serial(serial_port, exclusive=True).close()  # mpremote would hide the reason.
        return Link(serial_port)
    except OSError as error:
        raise Problem(_explain_refusal(serial_port, error)) from None
    except TransportError:
        raise Problem(f"{serial_port} went away or became busy. Try again.") from None
