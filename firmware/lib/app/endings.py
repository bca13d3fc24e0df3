"""The cards: for a win, a loss or both at once, and for each higher tile after the win."""

from app import tunes
from app.input import UNSEEN_MS, is_still_playing
from board2048 import winning_tile
from game.play import WON
from hardware.dpad import DIRECTIONS, MENU, A, B
from languages import tr
from view.pages import CHOSEN, FAINT, PLAIN, TITLE, Pages
from view.text import shorten

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from app.game_screen import GameScreen
    from app.input import Input
    from game.play import Game
    from view.painter import Painter
    from view.scene import Row

_LIGHT_STEPS = const(8)
_RUMBLE_MS = const(200)
_CELEBRATION_STEPS = const(20)


def _rows(game: "Game", won: bool, lost: bool, can_undo: bool) -> "list[Row]":
    rows: list[Row] = []
    if won:
        rows.append((TITLE, tr("card_made", winning_tile(game.mode.size))))
    if lost:
        rows.append((TITLE, tr("card_lost")))
    score = shorten(game.board.score, 7)
    if won:  # A win's card also shows the tile, so it has room for fewer rows.
        rows.append((PLAIN, tr("score") + "\t" + score))
    elif game.beat_best and game.board.score == game.stats.best:
        rows.append((CHOSEN, tr("card_best") + "\t" + score))
        rows.append((PLAIN, tr("stat_tile") + "\t" + shorten(1 << max(game.board.cells), 6)))
        rows.append((PLAIN, tr("moves") + "\t" + shorten(game.moves, 7)))
    else:
        rows.append((PLAIN, tr("score") + "\t" + score))
        rows.append((PLAIN, tr("best") + "\t" + shorten(game.best(), 7)))
    rows.append((FAINT, tr("card_new" if lost else "card_go_on")))
    if can_undo:
        rows.append((FAINT, tr("card_undo")))
    if lost and not (won and can_undo):  # A card with all of those has no room for this row.
        rows.append((FAINT, tr("card_hide")))
    return rows


def _show_card(
    inputs: "Input", painter: "Painter", screen: "GameScreen", game: "Game", can_undo: bool
) -> None:
    """Show the card, and guard it. There is no tune if the game had ended before it was loaded."""
    won, lost = game.phase == WON, game.lost()
    screen.idle()
    pages = Pages(painter, inputs.poll)
    pages.card(_rows(game, won, lost, can_undo), max(game.board.cells) if won else 0)
    if screen.moved:
        if won and lost:
            screen.play((tunes.WIN[0] + tunes.LOSS[0], tunes.WIN[1]))
        else:
            screen.play(tunes.WIN if won else tunes.LOSS)
        screen.rumble(_RUMBLE_MS)
    for step in range(1, _LIGHT_STEPS + 1):
        if won:
            pages.draw_lights(step)
        inputs.discard(UNSEEN_MS // _LIGHT_STEPS)
    inputs.guard(is_still_playing)
    screen.clear_notices()


def show_game_end(
    inputs: "Input", painter: "Painter", screen: "GameScreen", game: "Game", can_undo: bool
) -> int:
    """Show the card for a win or a loss, and return the button that the player answers with.

    Any button dismisses a win. After a loss a direction only hides the card, and the answer
    is A, Menu, or B if there is a move to undo.
    """
    status, _, _ = screen.captions()
    screen.captions = lambda: (status, "", "")
    _show_card(inputs, painter, screen, game, can_undo)
    hidden = False
    while True:
        button = inputs.next_press()
        if not game.lost() or button in (A, MENU) or (button == B and can_undo):
            return button
        if button in DIRECTIONS and not hidden:
            hidden = True
            screen.open(
                game, lambda: ("note_over", "key_new", "key_undo" if can_undo else ""), is_over=True
            )


def celebrate(inputs: "Input", painter: "Painter", screen: "GameScreen", exponent: int) -> None:
    """Show a new highest tile for a moment. A press ends that, and then acts as usual."""
    screen.play(tunes.WIN)
    screen.rumble(_RUMBLE_MS)
    screen.idle()
    pages = Pages(painter, inputs.poll)
    pages.card([(TITLE, tr("card_made", shorten(1 << exponent, 7)))], exponent)
    for step in range(1, _CELEBRATION_STEPS + 1):
        pages.draw_lights(step)
        if inputs.rest(UNSEEN_MS // _LIGHT_STEPS):
            return
