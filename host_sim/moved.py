"""Keeps every import path that a release has had. The old name gives the very same module."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVES = {
    "host_sim.bench": "host_sim.tools.bench",
    "host_sim.boardfile": "host_sim.wiring.boardfile",
    "host_sim.bootloader": "host_sim.tools.bootloader",
    "host_sim.build": "host_sim.tools.build",
    "host_sim.cf2": "host_sim.wiring.cf2",
    "host_sim.device": "host_sim.tools.device",
    "host_sim.doctor": "host_sim.tools.doctor",
    "host_sim.drives": "host_sim.tools.drives",
    "host_sim.install": "host_sim.tools.install",
    "host_sim.savedgame": "host_sim.simulator.savedgame",
    "host_sim.survey": "host_sim.tools.survey",
    "host_sim.uf2": "host_sim.wiring.uf2",
    "host_sim.walkthrough": "host_sim.tools.walkthrough",
}


class MovedModules(MetaPathFinder, Loader):
    """Answers an import of an old name in `MOVES`."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVES else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVES[module.__name__])
