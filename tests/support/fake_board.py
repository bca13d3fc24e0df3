"""A board at its raw prompt: the simulator's chip, a real littlefs, and mpremote's file calls."""

import builtins
import contextlib
import errno
import io
import struct
import time
from types import SimpleNamespace

import serial
from littlefs import LittleFS, LittleFSError, lfs
from mpremote.transport import Transport, TransportExecError
from mpremote.transport_serial import SerialTransport

from host_sim.models import StandIn
from host_sim.models.seam import Seam
from support.player import handheld

LFS_ERRORS = {-2: "ENOENT", -17: "EEXIST", -28: "ENOSPC"}


def littlefs(block_size=2048, block_count=32):
    """The samd port's filesystem (ports/samd/modules/_boot.py, extmod/vfs_lfsx.c)."""
    sizes = {"read_size": 32, "prog_size": 256, "cache_size": 1024, "lookahead_size": 32}
    return LittleFS(block_size=block_size, block_count=block_count, block_cycles=100, **sizes)


def copy(fs, path, data):
    """Write a file as mpremote does, with the time stamp that MicroPython adds."""
    with fs.open(path, "wb") as file:
        file.write(data)
    lfs.setattr(fs.fs, path, 1, struct.pack("<Q", time.time_ns()))


class FakeBoard(Transport):
    device_name = "FAKE"

    def __init__(self, board=None, version=(1, 29, 0)):
        self.handheld = handheld(board)
        self.handheld.minor_version = version[1]
        rp2 = self.handheld.port == "rp2"
        self.fs = littlefs(4096, 352) if rp2 else littlefs()
        self.implementation = SimpleNamespace(version=version, _mpy=(4 if rp2 else 7) << 10 | 0x306)
        self.calls_until_unplugged = None
        self.corrupt = False
        self.resets = 0
        self.on_call = lambda code: None
        self.script = None

    def files(self):
        paths = [
            f"{top}/{name}".strip("/") for top, _, names in self.fs.walk("/") for name in names
        ]
        return {path: self.fs.open(path, "rb").read() for path in paths}

    def enter_raw_repl(self):
        self._seam: Seam = self.handheld.power_on(self.script and self.script())
        if "board.json" in self.fs.listdir("/"):
            self.handheld.files.contents["/board.json"] = self.files()["board.json"]
        stand_ins = self._seam.modules
        fs = self.fs
        own = {
            "sys": StandIn(
                platform=self.handheld.port, path=[], implementation=self.implementation
            ),
            "os": StandIn(
                stand_ins["os"],
                listdir=fs.listdir,
                mkdir=fs.mkdir,
                remove=fs.remove,
                stat=lambda path: (
                    0x4000 if fs.stat(path).type == 2 else 0x8000,
                    *[0] * 5,
                    fs.stat(path).size,
                    0,
                    0,
                    0,
                ),
                statvfs=lambda path: (fs.cfg.block_size, 0, fs.block_count),
            ),
        }
        stand_ins["gc"].mem_free = lambda: 168_000

        def board_import(name, *rest):
            return own.get(name) or __import__(name, *rest)

        def board_open(path, mode):
            file = fs.open(path, mode, buffering=0)
            return (
                StandIn(file, write=lambda data: file.write(data[::-1]), close=file.close)
                if self.corrupt and "w" in mode
                else file
            )

        self._globals = {
            "__builtins__": vars(builtins) | {"__import__": board_import, "open": board_open}
        }

    def exec_raw(self, code, timeout=10):
        if self.calls_until_unplugged is not None:
            self.calls_until_unplugged -= 1
            if self.calls_until_unplugged < 0:
                raise serial.SerialException(errno.EIO, "Input/output error")
        self.on_call(code)
        output = io.StringIO()
        try:
            with contextlib.redirect_stdout(output), self._seam:
                exec(code, self._globals)
        except LittleFSError as error:
            return b"", f"OSError: [Errno {-error.code}] {LFS_ERRORS[error.code]}".encode()
        return output.getvalue().encode(), b""

    def exec(self, code):
        output, complaint = self.exec_raw(code)
        if complaint:
            raise TransportExecError(output, complaint.decode())
        return output

    eval = SerialTransport.eval

    def exec_raw_no_follow(self, code):
        self.resets += "machine.reset()" in code

    def close(self):
        pass


def plug_in(monkeypatch, board):
    port = SimpleNamespace(device="FAKE", vid=0xF055, pid=0x9802)
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: [port])
    monkeypatch.setattr("host_sim.tools.device.open_transport", lambda name: board)
    return board


def uf2(image, start=0, family=0x55114460):
    """Wrap an image as a UF2 file."""
    count = len(image) // 256
    return b"".join(
        struct.pack("<8I", 0x0A324655, 0x9E5D5157, 0x2000, start + 256 * n, 256, n, count, family)
        + image[256 * n : 256 * n + 256].ljust(476, b"\0")
        + struct.pack("<I", 0x0AB16F30)
        for n in range(count)
    )
