"""Puts the firmware into the wheel, and board2048.py at its top level."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class FirmwareHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "standard":  # In an editable install, copies would hide the checkout.
            return
        root = Path(self.root)
        for path in (root / "firmware").rglob("*.py"):
            build_data["force_include"][str(path)] = f"host_sim/{path.relative_to(root).as_posix()}"
        # Sources are keys, so the second copy needs a second spelling of its path.
        build_data["force_include"]["firmware/lib/board2048.py"] = "board2048.py"
