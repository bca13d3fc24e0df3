"""Tells chips apart by their UF2 family ids (microsoft/uf2, utils/uf2families.json).

A chip is "samd" or "rp2", after MicroPython's port for it.
"""

from host_sim.problem import Problem

FAMILIES = {"samd": 0x55114460, "rp2": 0xE48BFF56}
FAMILY_KEY = 209  # UF2_FAMILY in a CF2 table.
_OTHERS = {
    "a SAMD21": (0x68ED2B88,),
    "an STM32F1": (0x5EE21072,),
    "an STM32F4": (0x57755A57, 0x6D0922FA, 0x8FB060FE, 0x2DC309C5, 0x06D1097B),
    "an nRF52": (0x1B57745F, 0x621E937A, 0x820D9A5F, 0xADA52840),
    "an RP2350 (as on a Pico 2)": (0xE48BFF57, 0xE48BFF59, 0xE48BFF5A, 0xE48BFF5B),
}


def of_family(family: int, source: str) -> str:
    """Return "samd" or "rp2". Raises `Problem`, about the file `source`, for any other chip."""
    for chip, ours in FAMILIES.items():
        if family == ours:
            return chip
    names = (name for name, families in _OTHERS.items() if family in families)
    raise unsupported(source, next(names, f"another chip (UF2 family {family:#010x})"))


def unsupported(source: str, chip: str) -> Problem:
    return Problem(
        f"{source} is for {chip}. That chip is not supported: the game needs a SAMD51 or an RP2040."
    )
