"""From the firmware's source to files, an image or a bundle. It needs no board."""

from host_sim.tools.build.firmware import Firmware, Tree

__all__ = ["Firmware", "Tree"]
