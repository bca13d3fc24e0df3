"""MicroPython only: packed.py FOLDER runs the program.py in a real build.

The folder becomes the root of the filesystem, and the models are the hardware. Its setup.py
sets `wiring`, and may define `prepare` and `script`. The flash is kept beside the folder from
run to run. This prints a checksum of the screen after each of a few presses, and last how many
flash operations there were below the saves.
"""

import builtins
import os
import sys
from binascii import crc32

import vfs

from host_sim.models import PowerOff, StandIn
from host_sim.models.binary import Binary
from host_sim.models.handheld import Handheld

KEYS = "left down right up a b menu down down down down right a b".split()  # noqa: SIM905


class Sys:
    """The real `sys`, on another platform."""

    def __init__(self, platform):
        object.__setattr__(self, "platform", platform)

    def __getattr__(self, name):
        return getattr(sys, name)

    def __setattr__(self, name, value):
        setattr(sys, name, value)


def script(handheld, report):
    yield from handheld.boot()
    yield 100
    for key in KEYS:
        yield from handheld.tap(key)
        report(crc32(handheld.panel.picture()))


def main(folder):
    names = {"Binary": Binary, "chip": "samd", "prepare": lambda handheld: None}
    with open(folder + "/setup.py", encoding="utf-8") as file:
        exec(file.read(), names)
    handheld = Handheld(names["wiring"], names["chip"])
    flash, kept = handheld.flash, open(folder + ".flash", "r+b")  # noqa: SIM115
    if flash:
        flash.binary = Binary(0x40000)  # This processor's machine code needs more room.
        kept.readinto(flash.binary.data)
    names["prepare"](handheld)
    seam = handheld.power_on(names.get("script", script)(handheld, print))
    seam.swap = lambda: None
    for name in ("machine", "time", "uctypes", "micropython", "gc"):
        sys.modules[name] = seam.modules[name]
    sys.modules["os"] = StandIn(os, urandom=handheld.urandom)
    sys.modules.update({"u" + name: sys.modules[name] for name in ("machine", "os", "time")})
    sys.modules["vfs"] = StandIn(vfs, rom_ioctl=seam.modules["vfs"].rom_ioctl)
    sys.modules["vfs"].VfsLfs2 = lambda flash, progsize: vfs.VfsPosix(folder)
    sys.modules["samd"] = StandIn(Flash=lambda: StandIn(readblocks=None))
    sys.modules["sys"] = Sys(handheld.chip)
    builtins.id = lambda modules: flash.binary.modules_address
    sys.path[:] = ["", "/lib"]
    vfs.umount("/")
    vfs.mount(vfs.VfsPosix(folder), "/")
    os.chdir("/")
    with open("/program.py", encoding="utf-8") as file:
        program = file.read()
    try:
        exec(program, {"__name__": "__main__"})
    except PowerOff:
        pass
    except Exception as error:  # noqa: BLE001
        sys.print_exception(error)
    if flash:
        kept.seek(0)
        kept.write(flash.binary.data)
    kept.close()
    print(sum(offset < 0 for _, _, offset in flash.operations) if flash else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
