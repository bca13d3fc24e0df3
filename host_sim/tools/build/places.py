"""The room that each of a language's strings has on the screen, from the firmware's own layout."""

import traceback
from pathlib import Path
from typing import Any, NamedTuple

from host_sim.models import NotSimulated
from host_sim.models.handheld import Handheld
from host_sim.problem import Problem
from host_sim.tools.build import compiler
from host_sim.wiring import boardfile


class Place(NamedTuple):
    pixels: int
    lines: int = 1
    font: str = "TEXT"
    sample: str = ""  # The widest that each {} can stand for.


def load_view() -> Any:
    """Return the package `view`, as the simulator imports it. A line that fails is a `Problem`."""
    seam = Handheld(boardfile.stand_in("samd").table).power_on()
    try:
        for name in ("view.text", "view.sidebar", "view.pages"):
            seam.load(name)
    except NotSimulated:  # It would work on a board.
        raise
    except Exception as error:  # noqa: BLE001  (It is the maker's code.)
        raise _failure(error) from None
    return seam.load("view")


def _failure(error: Exception) -> Problem:
    cause, library = f"{type(error).__name__}: {error}", compiler.library()
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if (path := Path(frame.filename)).is_relative_to(library):
            name = path.relative_to(library).as_posix()
            return Problem(f"{name}, line {frame.lineno}, would stop the game: {cause}")
    return Problem(f"The view cannot be imported: {cause}")  # None of its lines ran.


def places(view: Any) -> dict[str, Place]:
    """Return them by key, or by the start of keys. The empty start is for settings and choices."""
    sidebar, pages, measure = view.sidebar, view.pages, view.text.measure
    strip, gap = sidebar._WIDTH, 4
    centred, card = pages.WIDTH - gap, pages._CARD_WIDTH - gap - 2  # A card has a frame too.
    row, card_row = (width - 2 * pages._MARGIN for width in (pages.WIDTH, pages._CARD_WIDTH))
    beside_a_figure = card_row - measure("8888888")
    half_a_row = (row - gap) // 2
    column = pages._COLUMN_WIDTH
    return {
        "side_score": Place(strip - measure(" *"), font="TINY"),
        "side_": Place(strip, font="TINY"),
        "key_": Place(strip - 1 - sidebar._ACTION_LEFT, font="TINY"),
        "note_": Place(strip, 2),
        "cheers": Place(strip - 3, 99),
        **dict.fromkeys(("arcade", "classic"), Place(min(strip, column))),
        **dict.fromkeys(("card_best", "score", "best", "moves"), Place(beside_a_figure)),
        "stat_tile": Place(card_row - measure("888888")),
        "stat_": Place(row - column - measure("8888888")),
        "card_": Place(card, sample="131072"),
        "place": Place(row // 3, sample="88"),
        **dict.fromkeys(("statistics", "programs", "help"), Place(row - row // 3)),
        **dict.fromkeys(("resume", "new_game", "demo"), Place(row)),
        **dict.fromkeys(("a_", "b_", "down_", "up_"), Place(half_a_row)),
        "page_end": Place(centred - gap, 6, sample="88888888"),
        "page_reset": Place(centred - gap, 6),
        "page_help": Place(centred, 99, sample="8888"),
        "page_rules": Place(centred, sample="88"),
        "page_": Place(centred, sample="8888"),
        "": Place((row - measure("<  >")) // 2),
    }


def place_of(key: str, every: dict[str, Place]) -> Place:
    starts = (start for start in every if start.endswith("_") and key.startswith(start))
    return every.get(key) or every[next(starts, "")]
