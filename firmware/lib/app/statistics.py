"""The statistics: a page for each size of board."""

from micropython import const

from app.question import confirm
from board2048 import LEFT, UP
from game.modes import RULES, SIZES, mode_of
from hardware.dpad import DIRECTIONS, A
from view.pages import BLANK, FAINT, PLAIN, TITLE
from view.text import shorten

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from app.input import Input
    from saves.progress import Progress
    from view.pages import Pages
    from view.scene import Row

_LABELS = ("Best score", "Unaided best", "Best tile", "Games", "Wins")


def _rows(progress: "Progress", size: int) -> "list[Row]":
    lines = list(_LABELS)
    for rules in range(len(RULES)):
        stats = progress.stats_of(mode_of(size, rules))
        tile = 1 << stats.best_tile if stats.best_tile else 0
        figures = (stats.best, stats.unaided, tile, stats.games, stats.wins)
        lines = [line + "\t" + shorten(figure, 7) for line, figure in zip(lines, figures)]
    head = [(TITLE, f"Statistics\t< {size}x{size} >"), (FAINT, "\t" + "\t".join(RULES))]
    foot = [BLANK, (FAINT, "Unaided: no undo and no hints"), (FAINT, "A: reset all\tB: back")]
    return head + [(PLAIN, line) for line in lines] + foot


def show_statistics(buttons: "Input", pages: "Pages", progress: "Progress", page: int) -> None:
    """Begin on a page, and return when the player goes back."""
    while True:
        pages.show(_rows(progress, SIZES[page]))
        button = buttons.next_press()
        if button in DIRECTIONS:
            page = (page + (-1 if button in (LEFT, UP) else 1)) % len(SIZES)
        elif button != A:
            return
        elif confirm(
            buttons,
            pages,
            "Reset all statistics?",
            "Your games are kept.",
            "No, keep them",
            "Yes, reset them",
        ):
            progress.reset_stats()
