"""The port's own modules, such as `machine` and `time`, as a simulated handheld provides them."""

import gc
import io
import os
import struct
import sys
import time

from host_sim.models import BoardModule, StandIn, require
from host_sim.models.clock import ticks_add, ticks_diff
from host_sim.models.flash import BASE
from host_sim.models.mcu import Adc, PinClass, Spi
from host_sim.models.memory import Memory, table_words
from host_sim.models.seam import firmware_folder, micropython_module
from host_sim.models.sound import Dac, OldDac, Pwm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

GAME_FOLDER = "/arcade2048"
_HOST_OPEN = open
# What stock 1.29 has on one port or the other, and the simulator does not.
_MACHINE_LACKS = (
    "DEEPSLEEP_RESET HARD_RESET I2C I2CTarget I2S PWRON_RESET RTC SOFT_RESET Signal SoftI2C SoftSPI"
    " Timer UART USBDevice WDT WDT_RESET bitstream bootloader deepsleep dht_readinto mem8"
    " mem_backup time_pulse_us unique_id"
)
OS_LACKS = "VfsFat VfsLfs2 dupterm mount statvfs umount"
_MICROPYTHON_LACKS = "RingIO asm_thumb kbd_intr mem_info opt_level qstr_info schedule stack_use"
_LACKING_MODULES = "_thread cryptolib dht ds18x20 neopixel onewire rp2 samd select"


def stand_ins(handheld: "Any") -> "dict[str, Any]":
    """Return the modules by name, for a `Handheld` that has just been switched on."""
    flash = handheld.flash
    partition = flash.data if flash else -22
    vfs = {"rom_ioctl": lambda call, segment: partition} if handheld.minor_version >= 28 else {}

    def bytearray_at(address: int, size: int) -> "Any":
        backup = handheld.backup
        return (backup.window if backup.holds(address, size) else flash.read)(address, size)

    modules = {
        "machine": _machine(handheld),
        "vfs": BoardModule("vfs", "VfsFat VfsLfs2 VfsRom mount umount", None, **vfs),
        "uctypes": BoardModule("uctypes", "*", addressof=_address_of, bytearray_at=bytearray_at),
        # These pass other names on, because CPython's own library imports them too.
        "os": _os(handheld),
        "time": _time(handheld.clock),
        "sys": BoardModule(
            "sys",
            "stdin",
            sys,
            argv=[],
            path=[],
            platform=handheld.chip,
            print_exception=handheld.print_exception,
        ),
        # The models allocate where the hardware would not, so the heap cannot be locked.
        "micropython": BoardModule(
            "micropython",
            _MICROPYTHON_LACKS,
            micropython_module,
            heap_lock=lambda: 0,
            heap_unlock=lambda: 0,
            alloc_emergency_exception_buf=lambda size: None,
        ),
        # The host's heap is not the board's.
        "gc": BoardModule(
            "gc",
            "mem_alloc mem_free",
            gc,
            collect=lambda: None,
            disable=lambda: setattr(handheld.mcu, "collects", False),
            enable=lambda: setattr(handheld.mcu, "collects", True),
        ),
    }
    modules.update({name: BoardModule(name, "*") for name in _LACKING_MODULES.split()})
    modules.update({"u" + name: modules[name] for name in ("machine", "os", "select", "time")})
    modules.update(uio=StandIn(io), ustruct=StandIn(struct))
    return modules


def _machine(handheld: "Any") -> StandIn:
    mcu, clock, flash, chip = handheld.mcu, handheld.clock, handheld.flash, handheld.chip
    words = table_words(chip, handheld.table)
    parts = (handheld.backup,) + ((handheld.supply, handheld.cache) if chip == "samd" else ())

    def mask_interrupts(masked: bool = True) -> bool:
        require(flash, "interrupts were masked with no flash to write")
        was_masked, flash.irq_masked = flash.irq_masked, masked
        return bool(was_masked)

    names: dict[str, Any] = {
        "Pin": PinClass(mcu),
        "SPI": lambda unit, baudrate, **pins: Spi(mcu, unit, baudrate, **pins),
        "ADC": lambda pin, **options: Adc(mcu, pin, **options),
        "mem16": Memory(chip, 2, words, flash),
        "mem32": Memory(chip, 4, words, flash, parts),
        "reset_cause": lambda: handheld.supply.cause,
        "disable_irq": mask_interrupts,
        "enable_irq": mask_interrupts,
        "freq": mcu.freq,
        "idle": lambda: clock.sleep_ms(1),
        "lightsleep": lambda duration_ms=1 << 29: clock.sleep_ms(duration_ms),
        "reset": handheld.reset,
        "soft_reset": sys.exit,
    }
    if chip == "rp2":
        names["PWM"] = lambda pin: Pwm(handheld.speaker, pin)
    else:
        names["DAC"] = (Dac if handheld.minor_version >= 29 else OldDac)(handheld.speaker)
    return BoardModule("machine", _MACHINE_LACKS + " PWM", None, **names)


def _time(clock: "Any") -> StandIn:
    names = ("sleep", "sleep_ms", "sleep_us", "ticks_ms", "ticks_us")
    return StandIn(
        time,
        ticks_add=ticks_add,
        ticks_diff=ticks_diff,
        ticks_cpu=clock.ticks_us,
        time=lambda: clock.now_us // 1_000_000,
        time_ns=lambda: clock.now_us * 1000,
        **{name: getattr(clock, name) for name in names},
    )


def _os(handheld: "Any") -> StandIn:
    """Its files are the model's, so that a program cannot touch the laptop's by mistake."""
    files = handheld.files

    def listdir(path: str = "") -> "Any":
        ours = on_laptop(path)
        return os.listdir(ours) if ours else files.listdir(path)

    calls = ("chdir", "getcwd", "ilistdir", "mkdir", "remove", "rename", "stat")
    names = {name: getattr(files, name) for name in calls}
    names.update(listdir=listdir, rmdir=files.remove, unlink=files.remove, urandom=handheld.urandom)
    return BoardModule("os", OS_LACKS, os, sync=lambda: None, **names)


def open_file(handheld: "Any", path: str, mode: str = "r") -> "Any":
    """The board's `open`."""
    ours = on_laptop(path) if mode in ("r", "rb") else None
    if not ours:
        return handheld.files.open(path, mode)
    return _HOST_OPEN(ours, mode, encoding=None if "b" in mode else "utf-8")


def on_laptop(path: str) -> str | None:
    """Return where a path in the game's folder is in firmware/lib. Modules' own paths are there."""
    lib = firmware_folder() + "/lib"
    if (path + "/").startswith(GAME_FOLDER + "/"):
        return lib + path[len(GAME_FOLDER) :]
    return path if path.replace("\\", "/").startswith(lib) else None


def _address_of(partition: bytearray) -> int:
    memoryview(partition)  # As on a board, anything but a buffer is a TypeError.
    return BASE
