"""Sent to the board by `arcade2048 bench`. It plays games of its own, which are never saved.

To time a save, it saves the player's game again just as it is.
"""

import gc
from time import ticks_diff, ticks_us

import hardware
from app.pacing import collect, draw_locked
from app.start import load
from game.modes import DEFAULT_MODE, Stats
from game.play import Game

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from app.loop import App

    Results = dict[str, list[int]]

# Sliding left, twelve tiles move on each board: one cell each; and with eight merges.
_TRAINS = b"\0\1\2\3\0\4\5\6\0\7\10\11\0\1\2\3"
_MERGES = b"\1\1\1\1\2\2\2\2\3\3\3\3\4\4\4\4"


def _microseconds(action: "Callable[[], object]") -> int:
    began = ticks_us()
    action()
    return ticks_diff(ticks_us(), began)


def _begin(running: "App") -> "Game":
    game = Game(DEFAULT_MODE, Stats(), 2048)
    running.screen.open(game, lambda: ("Bench", "", ""))
    return game


def _frames(running: "App", results: "Results") -> None:
    """Time the slides, and count the bytes that their frames allocate."""
    game, view = _begin(running), running.screen.view
    slide = view.slide
    for cells in (_TRAINS, _MERGES):
        for direction in range(4):
            for lane, start in zip(game.board.lanes(direction), (0, 4, 8, 12)):
                for place in range(4):
                    game.board.cells[lane[place]] = cells[start + place]
            view.attach(game.board)
            view.draw_changed()
            view.before_move()
            view.begin_move(direction, game.slide(direction))
            gc.collect()
            for frame in range(1, 7):
                free = gc.mem_free()
                began = ticks_us()
                draw_locked(slide, 256 * frame // 6)
                took = ticks_diff(ticks_us(), began)
                results["allocated"][0] += free - gc.mem_free()
                results["frame"].append(took)


def _moves(running: "App", results: "Results") -> None:
    """Time the moves of a game, and the hints that choose them."""
    game, search = _begin(running), running.search
    trial = type(game.board)()
    for _ in range(100):
        trial.cells[:] = game.board.cells
        gc.collect()
        began = ticks_us()
        direction = search.best_move(game.board)
        if direction is None:
            break
        chosen = ticks_us()
        trial.move(direction)
        results["move"].append(ticks_diff(ticks_us(), chosen))
        results["hint"].append(ticks_diff(chosen, began))
        game.slide(direction)
        game.finish_move()
        running.screen.view.begin_pop(None)
        running.screen.idle()


def _saves(running: "App", results: "Results") -> None:
    progress = running.progress
    for attempt in range(10):
        gc.collect()
        took = _microseconds(progress.save_game) + _microseconds(progress.store.flush)
        if progress.store.ok and attempt:  # The first may have had to erase a block.
            results["save"].append(took)
    results["size"] = [progress.game.board.size]


def measure() -> "Results":
    """Return lists of microseconds, or of bytes, by name."""
    handheld = hardware.open_drivers()
    try:
        running = load(handheld)
        results: Results = {"frame": [], "move": [], "hint": [], "save": [], "allocated": [0]}
        gc.collect()
        results["heap"] = [gc.mem_free()]
        for step in (_frames, _moves, _saves):
            step(running, results)
        results["collect"] = [_microseconds(lambda: collect(handheld.dpad, handheld.poll))]
        return results
    finally:
        handheld.buzzer.close()
