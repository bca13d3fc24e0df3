"""The handheld's own hint, for programs that play 2048 on a laptop."""

import functools
import threading
from typing import Any

from host_sim.models.seam import Seam

_searching = threading.Lock()  # The search has one workspace.


@functools.cache
def _search() -> Any:
    return Seam({}).load("hint.search").HintSearch(lambda: None)


def rate_moves(board: Any, budget: int | None = None) -> dict[int, int]:
    """Return the rating of each direction that is possible, the best first. Higher is better.

    `board` is a `board2048.Board`, and is not changed. `budget` is how many boards the search may
    try; by default, as many as on the handheld.
    """
    if not (hasattr(board, "cells") and hasattr(board, "lanes")):
        raise ValueError(f"this needs a board2048.Board, not {board!r:.80}")
    if budget is not None and (type(budget) is not int or budget < 1):
        raise ValueError(f"budget must be a whole number above 0, not {budget!r:.80}")
    with _searching:
        return {way: rating for rating, way in _search().rate_moves(board, budget or 0)}


def best_move(board: Any, budget: int | None = None) -> int | None:
    """Return the direction that the handheld would hint, or None if nothing can move."""
    return next(iter(rate_moves(board, budget)), None)
