"""A board at its raw prompt: the simulator's chip, and a real littlefs on the port's driver."""

import builtins
import contextlib
import errno
import io
import itertools
import random
import struct
import sys
import traceback
from types import SimpleNamespace

import serial
from littlefs import LittleFS, LittleFSError, UserContext, lfs

from host_sim.models import StandIn
from host_sim.models.binary import PARTITION, Binary
from host_sim.models.seam import Seam
from support.player import handheld

ERASE_BYTES, PAGE_BYTES = 8192, 512
_stamps = itertools.count(1_700_000_000_123_456_789, 1_000_000_007)


class SamdFlash(UserContext):
    """Every write erases 8 KiB and programs it again (ports/samd/samd_flash.c), so a cut spreads.

    After `writes_until_cut` more writes, `at_cut` is the flash as the cut leaves it.
    """

    def __init__(self, size):
        super().__init__(size)
        self.writes, self.writes_until_cut, self.at_cut = 0, None, None

    def prog(self, cfg, block, off, data):
        start = block * cfg.block_size + off
        self.buffer[start : start + len(data)] = data
        self.writes += 1
        if self.writes_until_cut == 0:
            first = start - start % ERASE_BYTES
            reached = first + random.Random(self.writes).randrange(0, ERASE_BYTES, PAGE_BYTES // 2)
            self.at_cut = bytearray(self.buffer)
            self.at_cut[reached : first + ERASE_BYTES] = b"\xff" * (first + ERASE_BYTES - reached)
        if self.writes_until_cut is not None:
            self.writes_until_cut -= 1
        return 0

    def erase(self, cfg, block):
        return self.prog(cfg, block, 0, b"\xff" * cfg.block_size)


def littlefs(block_size=2048, block_count=32, flash=None):
    """The samd port's filesystem (ports/samd/modules/_boot.py, extmod/vfs_lfsx.c).

    It is formatted if it will not mount. Names are in Latin-1, which can spell any bytes.
    """
    sizes = {"read_size": 32, "prog_size": 256, "cache_size": 1024, "lookahead_size": 32}
    sizes |= {"block_size": block_size, "block_count": block_count, "block_cycles": 100}
    return LittleFS(flash, filename_encoding="latin-1", **sizes)


class Writer:
    """A file open for writing, which gets the time stamp that MicroPython adds."""

    def __init__(self, fs, path, garble=False):
        self._fs, self._path, self._step = fs, path, -1 if garble else 1
        self._file = lfs.file_open(fs.fs, path, "wb", "latin-1")

    def write(self, data):
        lfs.file_write(self._fs.fs, self._file, data[:: self._step])

    def close(self):
        # On a board both are one commit, so a file never has contents and no stamp.
        self._fs.setattr(self._path, 1, struct.pack("<Q", next(_stamps)))
        lfs.file_close(self._fs.fs, self._file)


def copy(fs, path, data):
    """Write a file as mpremote does."""
    file = Writer(fs, path)
    try:
        file.write(data)
    finally:
        file.close()


class FakeBoard:
    device_name = "FAKE"

    def __init__(self, board=None, version=(1, 29, 0)):
        self.handheld = handheld(board)
        self.handheld.minor_version = version[1]
        rp2 = self.handheld.chip == "rp2"
        if not rp2:
            self.handheld.flash.binary = Binary(0x40000)  # A maker's larger game fits too.
        self._geometry = (4096, 352) if rp2 else (2048, 32)
        self.flash = UserContext(4096 * 352) if rp2 else SamdFlash(2048 * 32)
        self.mount()
        self.implementation = SimpleNamespace(version=version, _mpy=(4 if rp2 else 7) << 10 | 0x306)
        self.unique_id = b"first"
        self.boot_output = ""
        self.calls_until_unplugged = None
        self.corrupt = False
        self.resets = 0
        self.on_call = lambda code: None
        self.after_restart = lambda: None
        self.script = None

    def mount(self):
        self.fs = littlefs(*self._geometry, self.flash)

    def put(self, files):
        """Copy files, and the folders that they need. None stands for a folder."""
        for path, data in files.items():
            if folder := path if data is None else path.rpartition("/")[0]:
                self.fs.makedirs(folder, exist_ok=True)
            if data is not None:
                copy(self.fs, path, data)

    def files(self):
        paths = [
            f"{top}/{name}".strip("/") for top, _, names in self.fs.walk("/") for name in names
        ]
        return {path: self.fs.open(path, "rb").read() for path in paths}

    def has_image(self, romfs):
        start = (PARTITION - len(romfs)) // ERASE_BYTES * ERASE_BYTES
        return self.handheld.flash.binary.data.startswith(romfs, start)

    def enter_raw_repl(self):
        self.mount()
        self._seam: Seam = self.handheld.power_on(self.script and self.script())
        self.handheld.files.contents.pop("/board.json", None)
        with contextlib.suppress(OSError, LittleFSError):
            self.handheld.files.contents["/board.json"] = self.fs.open("board.json", "rb").read()
        self._output = io.StringIO()
        own = self._modules()

        def board_import(name, *rest):
            return own.get(name) or __import__(name, *rest)

        def board_open(path, mode):
            if "w" in mode:
                return Writer(self.fs, path.decode("latin-1"), self.corrupt)
            return self.fs.open(path.decode("latin-1"), mode, buffering=0)

        def board_id(modules):
            return self.handheld.flash.binary.modules_address

        on_board = {"__import__": board_import, "open": board_open, "id": board_id}
        self._globals = {"__builtins__": vars(builtins) | on_board}
        self.after_restart()

    def _modules(self):
        stand_ins, (size, count) = self._seam.modules, self._geometry
        stand_ins["gc"].mem_free = lambda: 168_000

        def with_text(function):
            return lambda *paths: function(*(path.decode("latin-1") for path in paths))

        def ilistdir(path):
            for entry in list(self.fs.scandir(path)):
                yield entry.name.encode("latin-1"), 0x4000 if entry.type == 2 else 0x8000

        def stat(path):
            try:
                (nanoseconds,) = struct.unpack("<Q", self.fs.getattr(path, 1))
            except LittleFSError:
                nanoseconds = 0
            return (0,) * 6 + (self.fs.stat(path).size,) + (nanoseconds // 10**9,) * 3

        def readblocks(number, block, offset):
            block[:] = self.flash.buffer[number * size : (number + 1) * size]

        def lfs2(flash, progsize):
            self.mount()

        lfs2.mkfs = lambda flash, progsize: self.fs.format()
        flash = StandIn(
            readblocks=readblocks, ioctl=lambda call, argument: {4: count, 5: size}[call]
        )
        return {
            "_pack": StandIn(put_game_first_on_path=lambda: None),  # It runs from source.
            "sys": StandIn(
                platform=self.handheld.chip,
                path=[],
                implementation=self.implementation,
                modules=sys.modules,
                stdout=StandIn(write=lambda text: self._output.write(text)),
            ),
            "os": StandIn(
                stand_ins["os"],
                ilistdir=with_text(ilistdir),
                stat=with_text(stat),
                mkdir=with_text(lambda path: self.fs.mkdir(path)),
                remove=with_text(lambda path: self.fs.remove(path)),
                rename=with_text(lambda old, new: self.fs.rename(old, new)),
                statvfs=lambda path: (size, 0, count, count - self.fs.used_block_count),
            ),
            "machine": StandIn(stand_ins["machine"], unique_id=lambda: self.unique_id),
            "vfs": StandIn(
                stand_ins["vfs"],
                VfsLfs2=lfs2,
                umount=lambda path: self.fs.unmount(),
                mount=lambda fs, path: None,
            ),
            self.handheld.chip: StandIn(Flash=lambda: flash),
        }

    def exec_raw(self, code, timeout=10):
        if self.calls_until_unplugged is not None:
            self.calls_until_unplugged -= 1
            if self.calls_until_unplugged < 0:
                raise serial.SerialException(errno.EIO, "Input/output error")
        self._output, complaint = io.StringIO(), ""
        try:
            self.on_call(code)
            with self._seam:
                exec(code, self._globals)
        except LittleFSError as error:
            complaint = f"OSError: {-error.code}"
        except OSError as error:
            complaint = f"OSError: {error.errno}"
        except ValueError:
            complaint = traceback.format_exc()
        except (MemoryError, ImportError) as error:
            complaint = f"{type(error).__name__}: {error}"
        if getattr(self.flash, "at_cut", None):
            self.flash.buffer[:] = self.flash.at_cut
            self.flash.at_cut = self.flash.writes_until_cut = None
            self.mount()
            raise serial.SerialException(errno.EIO, "Input/output error")
        return self._output.getvalue().encode(), complaint.encode()

    def reset(self):
        self.resets += 1

    def close(self):
        pass


def plug_in(monkeypatch, board):
    serial_port = SimpleNamespace(device="FAKE", vid=0xF055, pid=0x9802)
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda *_: [serial_port])
    monkeypatch.setattr("host_sim.tools.board.device.open_transport", lambda name: board)
    return board


def skip_the_start(monkeypatch):
    """Spares `flash` its last check, for a game or a pin map that this board could not start."""
    monkeypatch.setattr("host_sim.tools.install.start.game_fault", lambda *arguments: None)


def uf2(image, start=0, family=0x55114460):
    """Wrap an image as a UF2 file."""
    count = len(image) // 256
    return b"".join(
        struct.pack("<8I", 0x0A324655, 0x9E5D5157, 0x2000, start + 256 * n, 256, n, count, family)
        + image[256 * n : 256 * n + 256].ljust(476, b"\0")
        + struct.pack("<I", 0x0AB16F30)
        for n in range(count)
    )
