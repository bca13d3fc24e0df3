"""Puts the firmware into the wheel, and board2048.py at its top level."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class FirmwareHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "standard":  # In an editable install, copies would hide the checkout.
            return
        root = Path(self.root)
        for path in (root / "firmware").rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                name = path.relative_to(root).as_posix()
                build_data["force_include"][str(path)] = f"host_sim/{name}"
        # A source can have only one place in the wheel, so the second needs a real copy.
        self._scratch = tempfile.TemporaryDirectory()
        copy = shutil.copy(root / "firmware" / "lib" / "board2048.py", self._scratch.name)
        build_data["force_include"][copy] = "board2048.py"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version == "standard":
            self._scratch.cleanup()
