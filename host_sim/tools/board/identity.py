"""Which MicroPython a board runs, and whether the game can run on it."""

from dataclasses import dataclass

from host_sim.problem import Problem
from host_sim.tools.board.device import Device
from host_sim.wiring.ports import DOWNLOADS, OLDEST, SUPPORTED_NAME, is_silent

_MPY_FORMAT = 0x306  # 6.3, in the low ten bits of sys.implementation._mpy.
_ARCHITECTURES = {"samd": (7, 8), "rp2": (4, 5, 6, 7, 8)}  # Those that load our machine code.


@dataclass(frozen=True)
class Identity:
    platform: str
    version: tuple[int, int, int]
    machine: str
    mpy: int
    heap: int

    def __str__(self) -> str:
        return f"MicroPython {'.'.join(map(str, self.version))} on {self.machine or self.platform}"

    @property
    def silent(self) -> bool:
        """Whether this MicroPython's DAC is too old to play the game's sounds."""
        return is_silent(self.platform, self.version[:2])

    def how_to_update(self) -> str:
        return (
            f"Download {SUPPORTED_NAME} from {DOWNLOADS[self.platform]}, run `mpremote bootloader`,"
            " and give the file to the --uf2 option of `arcade2048 flash`."
            " That may erase the board's files."
        )

    def check(self) -> None:
        """Raise `Problem` unless the game can run on this MicroPython."""
        wrong_chip = Problem(f"This is {self}. The game needs a SAMD51 or an RP2040.")
        if self.platform not in DOWNLOADS:
            raise wrong_chip
        remedy = self.how_to_update()
        if self.version[:2] < OLDEST:
            raise Problem(f"{self} is too old. {remedy}")
        if self.mpy >> 10 & 15 not in _ARCHITECTURES[self.platform]:
            raise wrong_chip
        if self.mpy & 0x3FF != _MPY_FORMAT:
            raise Problem(f"{self} cannot load modules compiled for {SUPPORTED_NAME}. {remedy}")


def identify(device: Device) -> Identity:
    device.load("survey")
    return Identity(**device.call("identity"))
