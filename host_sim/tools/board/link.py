"""mpremote's serial transport, with a limit on every wait, for boards that may keep printing.

mpremote times the gaps between characters, so a board that keeps printing would hold it for ever.
"""

import contextlib
import time

import serial
from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport

PROMPT_S = 10.0  # For the board's program to stop, and again for boot.py to run.
_SERIAL_TIMEOUT_S = 5  # For one read or write, which Ctrl-C cannot break on Windows.
_RETRY_S = 0.5
_BANNER = b"raw REPL; CTRL-B to exit\r\n"
_INTERRUPT, _RAW_PROMPT, _END = b"\r\x03", b"\r\x01", b"\x04"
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


class Link(SerialTransport):  # type: ignore[misc]
    """`boot_output` is what boot.py printed at the last soft reset."""

    def __init__(self, serial_port: str) -> None:
        super().__init__(serial_port, timeout=_SERIAL_TIMEOUT_S)
        self.serial.write_timeout = _SERIAL_TIMEOUT_S
        self.boot_output = ""
        self._unread = bytearray()
        self._may_print = True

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
            if waiting := self.serial.in_waiting:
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

    def reset(self) -> None:
        """Ask for a hard reset, whatever the board is doing, and wait for no answer."""
        self.serial.write_timeout = _RETRY_S
        with contextlib.suppress(serial.SerialTimeoutException):
            self.serial.write(_INTERRUPT)
            time.sleep(0.1)  # The board drops what it has not read when it is interrupted.
            self.serial.write(_RAW_PROMPT + _RESET + _END)
            self.read_until(1, _BANNER + b">OK", _RETRY_S)
        self.serial.reset_output_buffer()  # Otherwise `close` waits for the board to read it.
