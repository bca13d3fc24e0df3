"""From the firmware's source to files, an image or a bundle. It needs no board."""

from importlib import import_module
from typing import Any

from host_sim.tools.build.firmware import (
    LOADER as LOADER,
    MARK as MARK,
    Firmware as Firmware,
    Tree as Tree,
)
from host_sim.tools.build.trees import (
    is_ours as is_ours,
    write_tree as write_tree,
)

_RETIRED = ("Build", "compile_tree", "make", "module_names")


def __getattr__(name: str) -> Any:
    """Keep the released names that are now in `host_sim.retired.build`."""
    if name not in _RETIRED:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("host_sim.retired.build"), name)
