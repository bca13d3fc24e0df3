"""Time Board.move beside another 2048: micropython scripts/bench_move.py PLAY2048_PY

The argument is apps/play2048.py from a checkout of wasp-os. Its drawing is switched off,
both are given the same positions from play, and the time to set a position up is left out.
"""

import sys
import time

sys.path.insert(0, __file__.replace("\\", "/").rpartition("/")[0] + "/..")

from host_sim.models import StandIn
from host_sim.models.seam import Seam

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

WASP_ARGUMENTS = ((1, True), (-1, True), (1, False), (-1, False))  # Left, right, up, down.
ROUNDS = 30


def positions(seam: Seam) -> list[bytes]:
    found = []
    for seed in range(1, 11):
        mode, stats = seam.load("game.modes").DEFAULT_MODE, seam.load("game.modes").Stats()
        game = seam.load("game.play").Game(mode, stats, seed * 99991)
        while not game.board.game_over():
            if game.slide(game.randrange(4)):
                game.finish_move()
                found.append(bytes(game.board.cells))
    return found


def best_time_ns(subjects: "Callable[[], list[Any]]", move: "Callable[[Any, int], None]") -> float:
    times = []
    for _ in range(ROUNDS):
        prepared = subjects()
        began = time.time_ns()
        for index, subject in enumerate(prepared):
            move(subject, index & 3)
        times.append((time.time_ns() - began) / len(prepared))
    return min(times)


def main(path: str) -> None:
    wasp = StandIn(watch=StandIn(drawable=None))
    seam = Seam(dict.fromkeys(("wasp", "widgets", "fonts", "icons"), wasp))
    names: dict[str, Any] = {}
    with open(path, encoding="utf-8") as file:
        source = file.read()
    with seam:
        exec(source, names)
    names["Play2048App"]._update = lambda app, draw, cell, row, column: None
    cases, board_class = positions(seam), seam.load("board2048").Board
    boards = [board_class() for _ in cases]
    apps = [names["Play2048App"]() for _ in cases]

    def ours() -> "list[Any]":
        for index, cells in enumerate(cases):
            boards[index].cells[:] = cells
        return boards

    def theirs() -> "list[Any]":
        for index, cells in enumerate(cases):
            apps[index]._board = [list(cells[row : row + 4]) for row in (0, 4, 8, 12)]
        return apps

    ours_ns = best_time_ns(ours, lambda board, way: board.move(way))
    theirs_ns = best_time_ns(
        theirs, lambda app, way: app._shift(WASP_ARGUMENTS[way][0], WASP_ARGUMENTS[way][1])
    )
    print(f"{len(cases)} positions: Board.move {ours_ns:.0f} ns, wasp-os {theirs_ns:.0f} ns")
    print(f"Board.move is {theirs_ns / ours_ns:.1f} times as fast")


if __name__ == "__main__":
    main(sys.argv[1])
