"""Reads what the running firmware shows, as words and numbers in place of pixels.

It reads the firmware's `view.scene`, so the terminal needs no rules, menu or saving of its own.
"""

from collections.abc import Callable
from typing import Any

from host_sim.models.seam import Seam

Row = tuple[int, str]  # A style from `view.pages`, and words with tabs between the columns.


class Mirror:
    """`scene` is the firmware's own record of its screen. Its fields can be read here too."""

    def __init__(self, seam: Seam) -> None:
        self.scene = seam.load("view.scene").scene
        self.pages, self.themes = seam.load("view.pages"), seam.load("view.themes")
        self._seam, self._languages = seam, seam.load("languages")
        self.shorten: Callable[[int, int], str] = seam.load("view.text").shorten

    def tr(self, key: str, *values: object) -> str:
        """Translate inside the seam, since the firmware imports a language on its first use."""
        with self._seam:
            return str(self._languages.tr(key, *values))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.scene, name)
