"""Talking to a board that chatters, sulks or goes quiet, over a serial port made of two buffers."""

import contextlib
import io
import itertools

import pytest

from host_sim.problem import Problem
from host_sim.tools.board import device, link

BANNER = b"raw REPL; CTRL-B to exit\r\n>"


class Port:
    """A board with a boot.py. Its clock moves only as it is used, so no test waits."""

    def __init__(self):
        self.now, self.resets = 0.0, 0
        self.chatter, self.boot_output = b"", b""
        self.ignored_interrupts = 0
        self.hangs, self.cuts_in = False, b""
        self.keyboard = iter(())  # What is raised at each look at the port, if anything.
        self._running, self._line, self._output = True, b"", b""

    def inWaiting(self):
        self.sleep(0.01)
        if error := next(self.keyboard, None):
            raise error
        self._output += self.chatter
        return len(self._output)

    def sleep(self, seconds):
        self.now += seconds
        assert self.now < 600, "nothing limits this wait"

    def monotonic(self):
        return self.now

    def read(self, count):
        data, self._output = self._output[:count], self._output[count:]
        return data

    def write(self, data):
        for byte in (bytes([value]) for value in data):
            if byte == b"\x03":
                self.ignored_interrupts -= 1
                self._running &= self.ignored_interrupts >= 0
                self._line = b""
            elif self._running:
                continue
            elif byte == b"\x01":
                self._line, self._output = b"", self._output + BANNER
            elif byte == b"\x04":
                code, self._line = self._line.decode(), b""
                self._output += self.chatter + b"OK" + self._run(code)
            else:
                self._line += byte

    def _run(self, code):
        if not code:
            return b"MPY: soft reboot\r\n" + self.boot_output + BANNER
        self.resets += "machine.reset()" in code
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            if "repr(" in code:
                self._running = self.hangs
                exec(code, {})
        answer = printed.getvalue().encode().replace(b"middle", b"mid" + self.cuts_in + b"dle")
        return b"" if self._running else answer + (self.chatter + b"\x04") * 2 + b">"

    def isOpen(self):
        return True

    def reset_output_buffer(self):
        pass

    def close(self):
        pass


@pytest.fixture
def port(monkeypatch):
    port = Port()
    monkeypatch.setattr(link, "time", port)
    monkeypatch.setattr("serial.Serial", lambda *arguments, **options: port)
    monkeypatch.setattr("serial.serial_for_url", lambda *arguments, **options: port)
    return port


@pytest.mark.parametrize("chatter", [b"", b"tick\r\n", b">", b"\xff"])
def test_a_timer_that_prints_does_no_harm(port, chatter):
    port.chatter, port.boot_output = chatter, b"hello\r\n"
    with device.connect("PORT") as board:
        assert board.call("str", "it's\n\x02 é") == "it's\n\x02 é"
        assert board.boot_output == "hello\n"
    assert port.resets == 1


def test_an_answer_with_chatter_inside_is_not_believed(port):
    port.cuts_in = b"."
    with pytest.raises(Problem, match="garbled"), device.connect("PORT") as board:
        board.call("str", "middle")


def test_chatter_does_not_put_off_the_time_limit(port):
    port.chatter, port.hangs = b".", True
    with pytest.raises(Problem, match="stopped answering"), device.connect("PORT") as board:
        board.call("int")


def test_a_program_that_catches_a_few_interrupts_is_stopped(port):
    port.ignored_interrupts = 7
    with device.connect("PORT") as board:
        assert board.call("int", "5") == 5


@pytest.mark.parametrize("chatter", [b"", b"no\r\n"])
def test_a_program_that_catches_them_all_gets_a_remedy(cli, port, chatter):
    port.ignored_interrupts, port.chatter = 10**9, chatter
    assert "ignores Ctrl-C" in cli("flash", "--port", "PORT", status=1)


def test_ctrl_c_waits_for_no_answer_and_resets_the_board(port):
    port.hangs = True
    with pytest.raises(KeyboardInterrupt), device.connect("PORT") as board:
        port.keyboard = itertools.chain([None] * 5, [KeyboardInterrupt])
        began = port.now
        board.call("int")
    assert port.resets == 1
    assert port.now - began < 1


def test_commands_name_the_port_that_the_user_named(port):
    with device.connect("PORT") as board:
        assert board.command("flash") == "`arcade2048 flash --port PORT`"
