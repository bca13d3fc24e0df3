"""Sent to the board by `arcade2048 bench`. It plays games of its own, which are never saved.

To time a save, it saves the player's game again just as it is.
"""

import gc

from utime import ticks_diff, ticks_us

import hardware
from console import Console, locked
from game import Game
from hint import Adviser
from view import Sidebar, View

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Sliding left, twelve tiles move on each board: one cell each; and with eight merges.
_TRAINS = b"\0\1\2\3\0\4\5\6\0\7\10\11\0\1\2\3"
_MERGES = b"\1\1\1\1\2\2\2\2\3\3\3\3\4\4\4\4"


def _microseconds(action: "Callable[[], object]") -> int:
    began = ticks_us()
    action()
    return ticks_diff(ticks_us(), began)


def _frames(view: View, game: Game, times: list[int]) -> int:
    """Time the slides, and return the bytes that their frames allocated."""
    allocated = 0
    slide = view.slide
    for cells in (_TRAINS, _MERGES):
        for direction in range(4):
            for lane, start in zip(game.board.lanes(direction), (0, 4, 8, 12)):
                for place in range(4):
                    game.board.cells[lane[place]] = cells[start + place]
            view.attach(game.board)
            view.rest()
            view.before_move()
            view.begin_move(direction, game.slide(direction))
            gc.collect()
            for frame in range(1, 7):
                free = gc.mem_free()
                began = ticks_us()
                locked(slide, 256 * frame // 6)
                took = ticks_diff(ticks_us(), began)
                allocated += free - gc.mem_free()
                times.append(took)
    return allocated


def measure() -> dict[str, list[int]]:
    """Return lists of microseconds, or of bytes, by name."""
    handheld = hardware.build()
    if not handheld:
        return {}
    try:
        import app  # noqa: F401  (So that the heap holds all that it does in play.)

        handheld.lcd.sleep(False)
        gc.collect()
        console = Console(handheld)
        view, adviser = View(console.painter), Adviser(console.poll)
        game = Game(2, [0, 0, 0, 0], 2048)
        view.attach(game.board)
        handheld.lcd.configure()
        console.painter.clear()
        handheld.lcd.light()
        results: dict[str, list[int]] = {"frame": [], "move": [], "hint": [], "save": []}
        results["allocated"] = [_frames(view, game, results["frame"])]
        game = Game(2, [0, 0, 0, 0], 2048)
        view.attach(game.board)
        sidebar = Sidebar(console.painter)
        for _ in range(100):
            gc.collect()
            began = ticks_us()
            direction = adviser.best_move(game.board) or 0
            chosen = ticks_us()
            game.board.move(direction)
            results["move"].append(ticks_diff(ticks_us(), chosen))
            results["hint"].append(ticks_diff(chosen, began))
            game.settle()
            view.begin_pop(None)
            view.rest()
            sidebar.show(game, "Bench", "", "")
        progress = console.progress
        for attempt in range(10):
            gc.collect()
            took = _microseconds(progress.save_game) + _microseconds(progress.store.flush)
            if progress.store.ok and attempt:  # The first may have had to erase a block.
                results["save"].append(took)
        results["collect"] = [_microseconds(gc.collect)]
        results["heap"] = [gc.mem_free()]
        results["size"] = [progress.game.board.size]
        return results
    finally:
        handheld.buzzer.close()
