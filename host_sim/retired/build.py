"""What `host_sim.tools.build` was released with, and the commands no longer call."""

from dataclasses import dataclass

from host_sim.tools.build import Firmware, Tree, compiler
from host_sim.tools.build.trees import with_pins
from host_sim.wiring import cf2


@dataclass(frozen=True)
class Build:
    tree: Tree
    room_left: int | None  # Bytes of compiled code that would still fit; None if there is no limit.


def module_names() -> list[str]:
    """Return the firmware's top-level modules and packages, for all ports."""
    return sorted({name.split("/")[0] for name in compiler.sources()} - {"main"})


def compile_tree(port: str, overrides: cf2.Table | None = None) -> Tree:
    """Return the files to copy to a board, with a board.json if there are `overrides`."""
    return make(port, overrides).tree


def make(port: str, overrides: cf2.Table | None = None, architecture: str | None = None) -> Build:
    """Build for `mpremote cp`. The files are in the order in which they must be copied.

    Raises `Problem` if they could not be copied over themselves.
    """
    compiled = Firmware.compile(port, architecture).to_copy()
    tree = with_pins(compiled.files_to_copy(), overrides)
    return Build(tree, compiled.room_to_copy if port == "samd" else None)
