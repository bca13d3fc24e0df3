"""The handheld's own hint, for programs that play 2048 on a laptop."""

import functools
import threading
from typing import Any

from host_sim.models.seam import Seam

_searching = threading.Lock()  # The search has one workspace.


@functools.cache
def _adviser() -> Any:
    return Seam({}).load("hint.search").HintSearch(lambda: None)


def best_move(board: Any) -> int | None:
    """Return the direction that the handheld would hint, or None if nothing can move.

    `board` is a 4x4 `board2048.Board`, and is not changed.
    """
    if getattr(board, "size", None) != 4 or not hasattr(board, "cells"):
        raise ValueError(f"best_move needs a 4x4 Board, not {board!r:.80}")
    with _searching:
        direction: int | None = _adviser().best_move(board)
    return direction
