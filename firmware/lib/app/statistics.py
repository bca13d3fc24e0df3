"""The statistics: a page for each size of board, with a column for each of two rule sets."""

from app.question import confirm
from game.modes import RULES, SIZES, mode_of
from hardware.dpad import DIRECTIONS, LEFT, UP, A
from languages import tr
from view.pages import FAINT, PLAIN, TITLE
from view.text import BETWEEN_ARROWS, shorten

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from app.input import Input
    from saves.progress import Progress
    from view.pages import Pages
    from view.scene import Row

_LABELS = const(("stat_best", "stat_unaided", "stat_tile", "stat_games", "stat_wins"))
_COLUMNS = const(2)


def _rows(progress: "Progress", size: int, first: int) -> "list[Row]":
    """Return the page that begins with the rule set whose index is `first`."""
    lines, names = [tr(label) for label in _LABELS], ""
    for rules in range(first, min(first + _COLUMNS, len(RULES))):
        names += "\t" + tr(RULES[rules].name)
        stats = progress.stats_of(mode_of(size, rules))
        tile = 1 << stats.best_tile if stats.best_tile else 0
        figures = (stats.best, stats.unaided, tile, stats.games, stats.wins)
        lines = [line + "\t" + shorten(figure, 7) for line, figure in zip(lines, figures)]
    title = tr("statistics") + "\t" + BETWEEN_ARROWS.format(f"{size}x{size}")
    head = [(TITLE, title), (FAINT, names)]
    foot = [(FAINT, tr("page_unaided")), (FAINT, tr("a_reset") + "\t" + tr("b_back"))]
    return head + [(PLAIN, line) for line in lines] + foot


def show_statistics(
    inputs: "Input", pages: "Pages", progress: "Progress", size: int, rules: int
) -> None:
    """Begin on the page of a size and an index in `RULES`. Return when the player goes back."""
    every = [(each, first) for each in SIZES for first in range(0, len(RULES), _COLUMNS)]
    page = every.index((size, rules - rules % _COLUMNS))
    while True:
        pages.show(_rows(progress, *every[page]))
        button = inputs.next_press()
        if button in DIRECTIONS:
            page = (page + (-1 if button in (LEFT, UP) else 1)) % len(every)
        elif button != A:
            return
        elif confirm(inputs, pages, tr("page_reset")):
            progress.reset_stats()
