"""Follows what the running firmware puts on its panel, as words and numbers in place of pixels.

So the terminal needs no rules, menu or saving of its own. It listens in on the few calls through
which the firmware's `view` is told what to show, and changes none of them.
"""

from collections.abc import Callable
from typing import Any

from host_sim.models.seam import Seam

Row = tuple[int, str]  # A style from `view.pages`, and words with tabs between the columns.


class Mirror:
    """`page` is set while one fills the screen, and `card` while one lies over the board."""

    def __init__(self, seam: Seam) -> None:
        """Begin to listen. The firmware must not have drawn anything yet."""
        self.page: list[Row] = []
        self.card: list[Row] = []
        self.painter: Any = None
        self.sidebar: Any = None
        self.game: Any = None
        self.captions = ("", "", "")  # The status, and what A and B do.
        self.pages, self.themes = seam.load("view.pages"), seam.load("view.themes")
        self.shorten: Callable[[int, int], str] = seam.load("view.text").shorten
        sidebar = seam.load("view.sidebar").Sidebar
        _listen(sidebar, "__init__", self._on_sidebar)
        _listen(sidebar, "begin", self._on_board)
        _listen(sidebar, "show", self._on_game)
        _listen(self.pages.Pages, "show", lambda pages, rows: setattr(self, "page", rows))
        _listen(self.pages.Pages, "card", lambda pages, rows: setattr(self, "card", rows))

    def _on_sidebar(self, sidebar: Any, painter: Any) -> None:
        self.sidebar, self.painter = sidebar, painter

    def _on_board(self, sidebar: Any) -> None:
        self.page, self.card = [], []

    def _on_game(self, sidebar: Any, game: Any, status: str, a_does: str, b_does: str) -> None:
        self.game, self.captions = game, (status, a_does, b_does)


def _listen(owner: type, name: str, listener: Callable[..., None]) -> None:
    method = getattr(owner, name)

    def overheard(*arguments: Any) -> Any:
        listener(*arguments)
        return method(*arguments)

    setattr(owner, name, overheard)
