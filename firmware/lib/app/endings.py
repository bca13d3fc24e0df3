"""The cards for a win, a loss, or both at once."""

from micropython import const

from app import tunes
from game.play import WON
from hardware.dpad import A, B
from view.pages import FAINT, PLAIN, TITLE, Pages
from view.text import shorten

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from app.stage import Stage
    from app.waiting import Waiter
    from game.play import Game
    from view.pages import Row
    from view.painter import Painter

_GUARD_MS = const(600)  # A press this soon after a card appears was meant for the board.
_LIGHT_STEPS = const(8)
_RUMBLE_MS = const(200)


def _rows(game: "Game", won: bool, lost: bool, can_undo: bool) -> "list[Row]":
    rows: list[Row] = []
    if won:
        rows.append((TITLE, f"You made {game.mode.goal}!"))
    if lost:
        rows.append((TITLE, "No moves left"))
    rows.append((PLAIN, "Score\t" + shorten(game.board.score, 10)))
    rows.append((PLAIN, "Best\t" + shorten(game.stats.best, 10)))
    rows.append((FAINT, "A: new game" if lost else "A: keep playing"))
    if not lost:
        rows.append((FAINT, "B: new game"))
    if can_undo:
        rows.append((FAINT, "B: undo"))
    return rows


def conclude(
    waiter: "Waiter", painter: "Painter", stage: "Stage", game: "Game", can_undo: bool
) -> int:
    """Show the card, with a fanfare if it has only just happened, and return the answer."""
    won, lost = game.phase == WON, game.lost()
    stage.rest()
    pages = Pages(painter, waiter.poll)
    pages.card(_rows(game, won, lost, can_undo))
    if stage.moved:
        if won and lost:
            stage.play((tunes.WIN[0] + tunes.LOSS[0], tunes.WIN[1]))
        else:
            stage.play(tunes.WIN if won else tunes.LOSS)
        stage.rumble(_RUMBLE_MS)
    for step in range(1, _LIGHT_STEPS + 1):
        if won:
            pages.trim(step)
        waiter.ignore(_GUARD_MS // _LIGHT_STEPS)
    stage.drop_notes()
    while True:
        button = waiter.press()
        if button >= A and (button != B or can_undo or not lost):
            return button
