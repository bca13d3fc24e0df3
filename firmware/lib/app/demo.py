"""The game playing itself. It saves nothing."""

from time import ticks_diff, ticks_ms

from game.modes import Stats
from game.play import Game

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from app.game_screen import GameScreen
    from app.input import Input
    from game.modes import Mode
    from hint.search import HintSearch

_LONGEST_MS = const(600_000)  # A handheld that was put down must not drain its batteries.
_BETWEEN_GAMES_MS = const(3000)
_NORMAL_SPEED = const(0)


def run_demo(
    inputs: "Input",
    screen: "GameScreen",
    search: "HintSearch",
    mode: "Mode",
    seed: "Callable[[], int]",
) -> bool:
    """Play until a press or for ten minutes, and return whether it was a press."""
    began = ticks_ms()
    game = None
    while not inputs.presses:
        if ticks_diff(ticks_ms(), began) >= _LONGEST_MS:
            return False
        if game is None:
            game = Game(mode, Stats(), seed())
            screen.open(game, lambda: ("note_demo", "", ""))
        elif (direction := search.best_move(game.board)) is not None:
            screen.move(direction, _NORMAL_SPEED, None)
            screen.idle()
        else:
            inputs.wait(_BETWEEN_GAMES_MS)
            game = None
    inputs.discard(0)
    return True
