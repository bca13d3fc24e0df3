"""A program's writes on a SAMD51, against MicroPython's own littlefs."""

import pytest

from support.paths import ROOT

PROGRAM = """
import io, os, sys, vfs

class Flash:
    data, changes = bytearray(b"\\xff" * 65536), []
    def readblocks(self, block, buffer, at):
        buffer[:] = self.data[block * 2048 + at : block * 2048 + at + len(buffer)]
    def writeblocks(self, block, buffer, at):
        self.changes.append(block)
        self.data[block * 2048 + at : block * 2048 + at + len(buffer)] = buffer
    def ioctl(self, call, block):
        if call == 6:
            self.writeblocks(block, b"\\xff" * 2048, 0)
        return {{4: 32, 5: 2048}}.get(call, 0)

class Port:
    platform, Flash = "samd", Flash

sys.path.append({lib!r})
from launcher2048 import files
files.sys = sys.modules["samd"] = Port
vfs.umount("/")
vfs.VfsLfs2.mkfs(Flash(), progsize=256)
vfs.mount(vfs.VfsLfs2(Flash(), progsize=256), "/")
with open("/old", "w") as file:
    file.write("x" * 3000)
Flash.changes.clear()
files.lock()
try:
    {write}
except OSError as error:
    print(error.errno, len(Flash.changes), os.listdir("/"), len(open("/old").read()))
"""


@pytest.mark.parametrize(
    "write",
    [
        "os.mkdir('/scores')",
        "os.remove('/old')",
        "os.rename('/old', '/new')",
        "io.open('/new', 'w').close()",
        "with io.open('/old', 'w') as file: file.write('y' * 3000)",
        "with io.open('/old', 'a') as file: file.write('y')",
    ],
)
def test_a_refused_write_neither_erases_nor_programs_the_flash(micropython, write):
    program = PROGRAM.format(lib=str(ROOT / "firmware" / "lib"), write=write)
    assert micropython("-c", program) == "30 0 ['old'] 3000\n"
