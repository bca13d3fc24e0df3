"""Keeps every import path that a release has had. The old name gives the very same module."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVES = {
    "host_sim.bench": "host_sim.tools.doctor.bench",
    "host_sim.boardfile": "host_sim.wiring.boardfile",
    "host_sim.bootloader": "host_sim.tools.install.bootloader",
    "host_sim.build": "host_sim.tools.build",
    "host_sim.cf2": "host_sim.wiring.cf2",
    "host_sim.device": "host_sim.tools.board.device",
    "host_sim.doctor": "host_sim.tools.doctor",
    "host_sim.drives": "host_sim.tools.board.drives",
    "host_sim.install": "host_sim.tools.install",
    "host_sim.moved": "host_sim.retired.moved",
    "host_sim.savedgame": "host_sim.simulator.savedgame",
    "host_sim.survey": "host_sim.tools.install.survey",
    "host_sim.tools.backup": "host_sim.tools.install.backup",
    "host_sim.tools.bench": "host_sim.tools.doctor.bench",
    "host_sim.tools.bootloader": "host_sim.tools.install.bootloader",
    "host_sim.tools.bundle": "host_sim.tools.build.bundle",
    "host_sim.tools.compiler": "host_sim.retired.compiler",
    "host_sim.tools.device": "host_sim.tools.board.device",
    "host_sim.tools.drives": "host_sim.tools.board.drives",
    "host_sim.tools.leftovers": "host_sim.tools.install.leftovers",
    "host_sim.tools.link": "host_sim.tools.board.link",
    "host_sim.tools.names": "host_sim.tools.board.names",
    "host_sim.tools.pack": "host_sim.retired.pack",
    "host_sim.tools.plan": "host_sim.tools.install.plan",
    "host_sim.tools.power": "host_sim.tools.doctor.power",
    "host_sim.tools.recovery": "host_sim.tools.install.recovery",
    "host_sim.tools.rehearsal": "host_sim.tools.install.rehearsal",
    "host_sim.tools.report": "host_sim.tools.doctor.report",
    "host_sim.tools.room": "host_sim.tools.build.room",
    "host_sim.tools.shell": "host_sim.tools.board.shell",
    "host_sim.tools.startup": "host_sim.tools.doctor.startup",
    "host_sim.tools.stock": "host_sim.tools.build.stock",
    "host_sim.tools.survey": "host_sim.tools.install.survey",
    "host_sim.tools.trimming": "host_sim.retired.trimming",
    "host_sim.tools.walkthrough": "host_sim.tools.doctor.walkthrough",
    "host_sim.uf2": "host_sim.wiring.uf2",
    "host_sim.walkthrough": "host_sim.tools.doctor.walkthrough",
}


class MovedModules(MetaPathFinder, Loader):
    """Answers an import of an old name in `MOVES`."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVES else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVES[module.__name__])
