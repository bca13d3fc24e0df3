"""The game playing itself. It saves nothing."""

from time import ticks_diff, ticks_ms

from micropython import const

from game.modes import DEFAULT_MODE, Stats
from game.play import Game

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from app.game_screen import GameScreen
    from app.input import Input
    from hint.search import HintSearch

_LONGEST_MS = const(600_000)  # A handheld that was put down must not drain its batteries.
_BETWEEN_GAMES_MS = const(3000)
_NORMAL_SPEED = const(0)


def run_demo(
    buttons: "Input", screen: "GameScreen", search: "HintSearch", seed: "Callable[[], int]"
) -> bool:
    """Play until a press or for ten minutes, and return whether it was a press."""
    began = ticks_ms()
    game = None
    while not buttons.presses:
        if ticks_diff(ticks_ms(), began) >= _LONGEST_MS:
            return False
        if game is None:
            game = Game(DEFAULT_MODE, Stats(), seed())
            screen.open(game, lambda: ("Demo", "", ""))
        elif (direction := search.best_move(game.board)) is not None:
            screen.move(direction, _NORMAL_SPEED, None)
            screen.idle()
        else:
            buttons.wait(_BETWEEN_GAMES_MS)
            game = None
    buttons.discard(0)
    return True
