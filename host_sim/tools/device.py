"""Finds a board and talks to it through mpremote, turning every failure into a remedy."""

import ast
import contextlib
import errno
import io
import struct
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import serial
from mpremote.transport import TransportError, TransportExecError
from mpremote.transport_serial import SerialTransport
from serial.tools import list_ports

from host_sim.problem import Problem
from host_sim.tools import drives

_ONBOARD = Path(__file__).with_name("onboard")
_MICROPYTHON_VID = 0xF055
_PICO = (0x2E8A, 0x0005)
_TIMEOUT_S = 20
_LINK_ERRORS: tuple[type[BaseException], ...] = (TransportError, OSError, struct.error)
if sys.platform != "win32":
    import termios

    _LINK_ERRORS += (termios.error,)


def micropython_ports() -> list[str]:
    """Return the serial ports whose USB ids are MicroPython's. No other port is ever opened."""
    return sorted(
        port.device
        for port in list_ports.comports()
        if port.vid == _MICROPYTHON_VID or (port.vid, port.pid) == _PICO
    )


def find_port() -> str:
    ports = micropython_ports()
    if len(ports) > 1:
        raise Problem(f"Several boards are plugged in: {', '.join(ports)}. Pick one with --port.")
    if ports:
        return ports[0]
    if found := drives.find():
        raise Problem(drives.download_advice(found[0]))
    raise Problem(
        "No board found. Plug it in with a USB cable that carries data, and switch it on."
        " If it still runs MakeCode, press reset until a drive appears, then try again."
        " If it shows up under another maker's name, give its --port."
    )


def _explain_refusal(port: str, error: OSError) -> str:
    # On Windows pyserial keeps the cause only as text, and "denied" there means in use.
    text = str(error)
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in text:
        return f"{port} is busy. Close the program that has it, such as Thonny or mpremote."
    if error.errno in (errno.EACCES, errno.EPERM):
        return (
            f"You may not open {port}. Join the group that owns it, which is usually"
            " `sudo usermod -aG dialout $USER`, then log in again."
        )
    if error.errno == errno.ENOENT or "FileNotFoundError" in text:
        return f"There is no port {port}. `mpremote connect list` shows those that there are."
    return f"{port} does not work as a serial port ({text}). Check --port, and the cable."


class Device:
    """A board at its raw prompt."""

    def __init__(self, transport: Any) -> None:
        self._transport = transport

    @contextlib.contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except (TransportExecError, *_LINK_ERRORS) as error:
            report = getattr(error, "error_output", "").strip()
            if getattr(error, "errno", 0) == errno.ENOSPC or report.endswith(("ENOSPC", ": 28")):
                raise Problem(
                    "The board's filesystem is full. List it with `mpremote tree -s`,"
                    " free some room with `mpremote rm`, and try again."
                ) from None
            if report or isinstance(error.__context__, TransportExecError):
                raise Problem(
                    f"The board reported an error:\n{report or error}\n"
                    "`arcade2048 doctor` checks the install, and `arcade2048 flash` renews it."
                ) from None
            raise Problem(
                "The board stopped answering. Check the cable and the power switch,"
                " then run the same command again."
            ) from None

    def restart(self) -> None:
        """Stop whatever is running, and start from a clean interpreter."""
        with self._talking(), contextlib.redirect_stdout(io.StringIO()):  # mpremote prints noise.
            self._transport.enter_raw_repl()

    def load(self, program: str) -> None:
        """Define the functions of one of the programs in `onboard`. Nothing is stored."""
        self._run('import sys; sys.path.insert(0, "/lib")')
        self._run((_ONBOARD / f"{program}.py").read_text(encoding="utf-8"))

    def call(self, function: str, *arguments: object, timeout_s: int = _TIMEOUT_S) -> Any:
        """Call a loaded function. Arguments and result travel as literals, so text stays text."""
        output = self._run(f"print(repr({function}(*{arguments!a})))", timeout_s)
        try:
            return ast.literal_eval(output.strip().splitlines()[-1])
        except (ValueError, SyntaxError, IndexError):
            raise Problem("The board's answer was garbled. Try again, or another cable.") from None

    def _run(self, code: str, timeout_s: int = _TIMEOUT_S) -> str:
        with self._talking():
            output, complaint = self._transport.exec_raw(code, timeout=timeout_s)
            if complaint:
                raise TransportExecError(output, complaint.decode(errors="replace"))
        return str(output.decode(errors="replace"))

    def read(self, path: str) -> bytes:
        with self._talking():
            return bytes(self._transport.fs_readfile("/" + path))

    def write(self, path: str, data: bytes, progress: Callable[[int, int], object]) -> None:
        with self._talking():
            self._transport.fs_writefile("/" + path, data, progress_callback=progress)

    def remove(self, path: str) -> None:
        with self._talking():
            self._transport.fs_rmfile("/" + path)

    def make_folder(self, path: str) -> None:
        with self._talking():
            self._transport.fs_mkdir("/" + path)


@contextlib.contextmanager
def connect(port: str | None) -> Iterator[Device]:
    """Stop the board's program for a while. Afterwards the board is reset, so the game runs."""
    transport = open_transport(port or find_port())
    try:
        device = Device(transport)
        try:
            device.restart()
        except Problem:
            raise Problem(
                f"No MicroPython prompt on {transport.device_name}. Check that this is the"
                " board's port, press its reset button once, and try again."
            ) from None
        try:
            yield device
        finally:
            with contextlib.suppress(*_LINK_ERRORS):
                transport.exec_raw_no_follow(
                    "import time, machine; time.sleep_ms(100); machine.reset()"
                )
    finally:
        with contextlib.suppress(*_LINK_ERRORS):
            transport.close()


def open_transport(port: str) -> Any:
    try:
        serial.Serial(port, exclusive=True).close()  # mpremote would hide the reason.
        transport = SerialTransport(port, timeout=_TIMEOUT_S)
    except OSError as error:
        raise Problem(_explain_refusal(port, error)) from None
    except TransportError:
        raise Problem(f"{port} went away or became busy. Try again.") from None
    transport.serial.write_timeout = _TIMEOUT_S
    return transport
