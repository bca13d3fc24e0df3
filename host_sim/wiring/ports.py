"""The stock MicroPython builds that the game runs on, and their bootloaders."""

SUPPORTED, OLDEST = (1, 29), (1, 28)
SUPPORTED_NAME = ".".join(map(str, SUPPORTED))
DOWNLOADS = {
    "samd": "https://micropython.org/download/SAMD_GENERIC_D51X19/",
    "rp2": "https://micropython.org/download/RPI_PICO/",
}
INFO = "INFO_UF2.TXT"
# microsoft/uf2-samdx1, check_start_application in src/main.c.
HOW_TO_ENTER = {
    "samd": "From MakeCode, plug USB in and then switch on; if the game starts, press reset once."
    " From MicroPython, press reset twice quickly.",
    "rp2": "On a Pico, hold BOOTSEL as you plug it in.",
}


def is_silent(chip: str, version: tuple[int, int]) -> bool:
    """Return whether a MicroPython's DAC is too old to play the game's sounds."""
    return chip == "samd" and version < SUPPORTED
