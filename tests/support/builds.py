"""The stock game, built."""

from host_sim.tools import build


def files_to_copy(chip):
    """Return what `arcade2048 build` writes."""
    return build.Firmware.compile(chip).to_copy().files_to_copy()
