"""The form of `doctor`'s output."""

import platform
from importlib.metadata import version

from host_sim.tools.board.shell import pasteable


class Report:
    """Prints facts as they are found, and the faults with their remedies at the end."""

    def __init__(self) -> None:
        self._faults: list[str] = []
        system = f"Python {platform.python_version()}, {platform.system()}"
        self.fact("Tool", f"arcade2048 {version('arcade2048')}, {system}")

    def fact(self, subject: str, text: str) -> None:
        print(f"{subject + ':':13}{pasteable(text)}")

    def fault(self, text: str) -> None:
        self._faults.append(pasteable(text))

    def finish(self) -> bool:
        """Print the faults, and return whether there were none."""
        print()
        print("\n".join(f"FAULT: {fault}" for fault in self._faults) or "No faults found.")
        return not self._faults
