"""The buttons' driver and numbers, under the name that makers' programs import."""

from hardware.dpad import *  # noqa: F403
