"""Writes the image that `mpremote cp` brought into a SAMD51's spare flash, and nothing else.

The build puts this, guard.py and hardware/nvmctrl.py into the unpacker. There each name begins
with an underscore, to keep clear of the owner's modules.
"""

import _guard as guard  # type: ignore[import-not-found]
import _nvmctrl as nvmctrl  # type: ignore[import-not-found]

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from deflate import DeflateIO

_USE_BUNDLE = const(": see `python3 scripts/arcade2048 bundle -h`")


def write_image(stream: "DeflateIO", address: int) -> None:
    """Write what is left of `stream` from `address` up, or raise ImportError with the remedy."""
    if obstacle := guard.obstacle(address):
        raise ImportError(obstacle + ". Install stock 1.29. If you have that already" + _USE_BUNDLE)
    while block := stream.read(nvmctrl.BLOCK):
        if not guard.write_block(nvmctrl, address, block):
            raise ImportError("the flash could not be written" + _USE_BUNDLE)
        address += nvmctrl.BLOCK
