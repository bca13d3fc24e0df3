"""The drivers, and `build`, which wires them up for whichever handheld this is."""

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from hardware.handheld import Handheld


def build() -> "Handheld | None":
    """Return this handheld's drivers, or print what is wrong with its wiring and return None."""
    from hardware.wiring import wire_this_board

    return wire_this_board()
