"""MicroPython only: packed.py FOLDER WIRING runs the program.py in a real build.

The folder becomes the root of the filesystem, and the models are the hardware. It prints a
checksum of the screen after each of a few presses.
"""

import sys
from binascii import crc32

import vfs

from host_sim.models import PowerOff, StandIn
from host_sim.models.handheld import Handheld

KEYS = "left down right up a b menu up up up a b b".split()  # noqa: SIM905


def script(handheld, report):
    yield from handheld.boot()
    for key in KEYS:
        yield from handheld.tap(key)
        report(crc32(handheld.panel.picture()))


def main(folder, wiring):
    handheld = Handheld(eval(wiring))
    seam = handheld.power_on(script(handheld, print))
    seam.swap = lambda: None
    for name in ("machine", "time", "os", "uctypes", "micropython", "gc"):
        sys.modules[name] = seam.modules[name]
    sys.modules["vfs"] = StandIn(vfs, rom_ioctl=seam.modules["vfs"].rom_ioctl)
    sys.modules["sys"] = StandIn(sys, platform="samd")
    sys.path[:] = ["", "/lib"]
    vfs.umount("/")
    vfs.mount(vfs.VfsPosix(folder), "/")
    seam.modules["os"].chdir("/")
    with open("/program.py") as file:
        program = file.read()
    try:
        exec(program, {"__name__": "__main__"})
    except PowerOff:
        pass
    except Exception as error:  # noqa: BLE001
        sys.print_exception(error)


if __name__ == "__main__":
    main(*sys.argv[1:])
