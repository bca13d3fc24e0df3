"""Writes the image that `mpremote cp` brought into a SAMD51's spare flash, and nothing else.

The build puts this, guard.py and hardware/nvmctrl.py into the unpacker. There each name begins
with an underscore, to keep clear of the owner's modules.
"""

import _guard as guard  # type: ignore[import-not-found]
import _nvmctrl as nvmctrl  # type: ignore[import-not-found]

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from deflate import DeflateIO


def write_image(stream: "DeflateIO", address: int) -> None:
    """Write what is left of `stream` from `address` up, or raise ImportError with the remedy."""
    if obstacle := guard.obstacle(address):
        remedy = ". Install stock 1.29. If you have that already, use `arcade2048 bundle`"
        raise ImportError(obstacle + remedy)
    while block := stream.read(nvmctrl.BLOCK):
        if not guard.write_block(nvmctrl, address, block):
            raise ImportError("the flash could not be written. Use `arcade2048 bundle`")
        address += nvmctrl.BLOCK
