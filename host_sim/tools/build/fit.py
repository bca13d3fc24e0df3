"""Whether a build fits a SAMD51, and if it does not, what would."""

from collections.abc import Callable

from host_sim.problem import Problem
from host_sim.tools.build import image, languages, stock
from host_sim.tools.build.firmware import Firmware
from host_sim.wiring.ports import DOWNLOADS, SUPPORTED_NAME
from host_sim.wiring.uf2 import PAYLOAD, Uf2

_PARTITION = stock.LAYOUTS["samd"].program_end
STOCK_ROOM = image.room(stock.SAMD_END, _PARTITION)  # The largest image beside stock 1.29.
STOCK_HAS_ROOM = f"Stock MicroPython {SUPPORTED_NAME} leaves room for it."


def spare_in_a_copy(whole: Firmware) -> int:
    """Return the compressed bytes that `mpremote cp` could still bring."""
    return len(image.PARTS) * image.PART_BYTES - len(whole.to_copy().packed)


def check_copy(whole: Firmware) -> None:
    """Raise `Problem` unless a copy fits the filesystem, and its image the flash."""
    if refusal := flash_refusal(whole, STOCK_ROOM, "stock MicroPython", form=Firmware.to_copy):
        raise Problem(refusal)
    if (spare := spare_in_a_copy(whole)) < 0:
        remedies = _removals(whole, spare_in_a_copy)
        if len(whole.image) <= STOCK_ROOM:
            remedies.insert(0, "Install it with `arcade2048 flash`, which has room for it.")
        raise Problem(
            _refusal(f"Compressed, the game is {-spare} bytes too large to copy.", remedies)
        )


def check_beside(whole: Firmware, micropython: Uf2) -> None:
    """Raise `Problem` unless the image fits above the MicroPython in this file."""
    room = image.room(max(micropython.memory) + PAYLOAD, _PARTITION)
    if refusal := flash_refusal(whole, room, micropython.name):
        raise Problem(refusal)


def flash_refusal(
    whole: Firmware,
    room: int,
    micropython: str,
    how_to_update: str = f"Download it from {DOWNLOADS['samd']}",
    form: Callable[[Firmware], Firmware] = lambda whole: whole,
) -> str | None:
    """Return what to say if the image is larger than the `room` that some MicroPython leaves."""
    size = len(form(whole).image)
    if size <= room:
        return None
    remedies = _removals(whole, lambda build: room - len(form(build).image))
    if size <= STOCK_ROOM:
        remedies.insert(0, f"{STOCK_HAS_ROOM} {how_to_update}")
    return _refusal(
        f"The game is {size - room} bytes too large to fit beside {micropython}.", remedies
    )


def _removals(whole: Firmware, spare: Callable[[Firmware], int]) -> list[str]:
    """Name each language's file, unless removing them all would still leave nothing `spare`."""
    paths = [path for path in languages.among(whole.sources) if path != languages.ENGLISH]
    if spare(whole.without(paths)) < 0:
        return []
    freed = {path: spare(whole.without([path])) - spare(whole) for path in paths}
    return [f"Remove firmware/lib/{path}, which frees {freed[path]} bytes." for path in paths]


def _refusal(cause: str, remedies: list[str]) -> str:
    choices = "".join(
        f"\n- {remedy}" for remedy in [*remedies, "Remove some of the game's code or data."]
    )
    return f"{cause} To make it fit:{choices}"
