"""mpremote's serial transport, with a limit on every wait, for boards that may keep printing.

mpremote times the gaps between characters, so a board that keeps printing would hold it for ever.
"""

import contextlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import serial
from mpremote import transport_serial
from mpremote.transport import TransportError
from mpremote.transport_serial import PyboardCommand, SerialIntercept, SerialTransport, fs_hook_code

PROMPT_S = 10.0  # For the board's program to stop, and again for boot.py to run.
_SERIAL_TIMEOUT_S = 5  # For one read or write, which Ctrl-C cannot break on Windows.
_RETRY_S = 0.5
_STREAM_STEP_S = 0.02
_BANNER = b"raw REPL; CTRL-B to exit\r\n"
_INTERRUPT, _RAW_PROMPT, _END = b"\r\x03", b"\r\x01", b"\x04"
_RUN_MAIN = b"\x02\x04"  # It leaves the raw prompt, and soft-resets.
_RESET = b"import time, machine; time.sleep_ms(100); machine.reset()"
# Takes / off the path, since a folder there such as "time" would be imported in a module's place.
# Silences `print` if there is a boot.py, which may have started a timer that prints. Nothing else
# can have, since a soft reset stops every timer.
_PREPARE = b"""\
import sys
sys.path = [folder for folder in sys.path if folder]
try:
 __import__("os").stat("/boot.py")
 __import__("builtins").print = lambda *words, **options: None
except Exception:
 print("no boot.py")
"""


def _open_as_a_board_does(path: str, mode: str) -> Any:
    """Text is UTF-8 whatever this computer's locale, and its line ends are left as they are."""
    text: dict[str, Any] = {"encoding": "utf-8", "errors": "replace", "newline": ""}
    return open(path, mode, **({} if "b" in mode else text))


class Link(SerialTransport):  # type: ignore[misc]
    """`boot_output` is what boot.py printed at the last soft reset."""

    def __init__(self, serial_port: str) -> None:
        super().__init__(serial_port, timeout=_SERIAL_TIMEOUT_S)
        self.serial: Any
        self.serial.write_timeout = _SERIAL_TIMEOUT_S
        self.boot_output = ""
        self._unread = bytearray()
        self._may_print = True
        self._port = self.serial  # `serve_folder` wraps `serial`.
        self._is_running_main = False

    def read_until(
        self,
        min_num_bytes: int,
        ending: bytes,
        timeout: float = PROMPT_S,
        data_consumer: None = None,
    ) -> bytes:
        """Return all up to the end of `ending`, or nothing if that does not come in time."""
        deadline = time.monotonic() + timeout
        while (at := self._unread.find(ending)) < 0:
            if time.monotonic() > deadline:
                return b""
            if waiting := self.serial.inWaiting():
                self._unread += self.serial.read(waiting)
            else:
                time.sleep(0.002)
        data = bytes(self._unread[: at + len(ending)])
        del self._unread[: len(data)]
        return data

    def enter_raw_repl(self) -> None:
        """Stop the board's program, and soft-reset it to the raw prompt."""
        self._unread.clear()
        self._interrupt()
        self.serial.write(_END)
        if not self.read_until(1, b"soft reboot\r\n", PROMPT_S):
            raise TransportError("no soft reset")
        if not (printed := self.read_until(1, _BANNER, PROMPT_S)):
            self.serial.write(b"\x03")  # boot.py is still running.
            if not (printed := self.read_until(1, _BANNER, PROMPT_S)):
                raise TransportError("boot.py does not end")
        self.boot_output = printed.removesuffix(_BANNER).decode(errors="replace")
        self._may_print = True
        self._may_print = b"no boot.py" not in self.exec_raw(_PREPARE, PROMPT_S)[0]

    def _interrupt(self) -> None:
        """Keep trying, since a program may catch one Ctrl-C and still be stopped by the next."""
        deadline = time.monotonic() + PROMPT_S
        while time.monotonic() < deadline:
            for _ in range(3):
                self.serial.write(_INTERRUPT)
                time.sleep(0.02)
            self.serial.write(_RAW_PROMPT)
            if self.read_until(1, _BANNER, min(_RETRY_S, PROMPT_S)):
                return
        raise TransportError("no prompt")

    def exec_raw_no_follow(self, command: str | bytes) -> None:
        if not self._may_print:
            super().exec_raw_no_follow(command)
            return
        # A stray character from the board breaks mpremote's raw-paste mode. So the code is sent as
        # mpremote does without that mode, but with no check that "OK" is the next thing to arrive.
        if not self.read_until(1, b">"):
            raise TransportError("no prompt")
        code = command.encode() if isinstance(command, str) else command
        for at in range(0, len(code), 256):
            self.serial.write(code[at : at + 256])
            time.sleep(0.01)
        self.serial.write(_END)

    def serve_folder(self, folder: Path) -> None:
        """Send mpremote's code for a mounted folder, and answer its requests whenever we read."""
        self.exec_raw(fs_hook_code)
        transport_serial.open = _open_as_a_board_does  # mpremote has no setting for this.
        requests = PyboardCommand(self._port, self._port, str(folder), unsafe_links=True)
        self.serial = SerialIntercept(self._port, requests)

    def stream(
        self, code: str, show: Callable[[bytes], object], must_stop: Callable[[], bool]
    ) -> bytes:
        """Run code for as long as it takes, `show` its output as it comes, and return any error.

        Once it `must_stop`, it gets Ctrl-C and a moment to tidy up, and then Ctrl-C repeatedly.
        """
        self.exec_raw_no_follow(f"sys.stdout.write('\\x02')\n{code}")
        self.read_until(1, b"\x02")  # This marks where the code's own output begins.
        stopped_at = None
        while not (last := self.read_until(1, _END, _STREAM_STEP_S)):
            show(bytes(self._unread))
            self._unread.clear()
            if stopped_at is None and must_stop():
                stopped_at = time.monotonic()
                self.serial.write(b"\x03")
            elif stopped_at is not None and (waited_s := time.monotonic() - stopped_at) > _RETRY_S:
                if waited_s > PROMPT_S:
                    raise TimeoutError
                self.serial.write(b"\x03")
        show(last.removesuffix(_END))
        error = self.read_until(1, _END).removesuffix(_END)
        self._interrupt()
        return error

    def run_main(self) -> None:
        """Soft-reset into main.py, in place of `reset`. That leaves the panel as it is."""
        self.serial.write(_RUN_MAIN)
        self._is_running_main = bool(self.read_until(1, b"soft reboot\r\n"))

    def reset(self) -> None:
        """Ask for a hard reset, whatever the board is doing, and wait for no answer."""
        self.serial = self._port
        if self._is_running_main:
            return
        self.serial.write_timeout = _RETRY_S
        with contextlib.suppress(serial.SerialTimeoutException):
            self.serial.write(_INTERRUPT)
            time.sleep(0.1)  # The board drops what it has not read when it is interrupted.
            self.serial.write(_RAW_PROMPT + _RESET + _END)
            self.read_until(1, _BANNER + b">OK", _RETRY_S)
        self.serial.reset_output_buffer()  # Otherwise `close` waits for the board to read it.
