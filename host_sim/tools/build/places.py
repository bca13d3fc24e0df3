"""The room that each of a language's strings has on the screen, from the firmware's own layout."""

from typing import Any, NamedTuple


class Place(NamedTuple):
    pixels: int
    lines: int = 1
    font: str = "TEXT"
    sample: str = ""  # The widest that each {} can stand for.


def places(view: Any, rule_sets: list[str]) -> dict[str, Place]:
    """Return them by key, or by the start of keys. The empty start is for settings and choices."""
    room, measure = view.sidebar.ROOM | view.pages.ROOM, view.text.measure
    strip, row, card_row, column = (room[name] for name in ("strip", "row", "card row", "column"))
    gap = 4
    centred, card = room["page"] - gap, room["card"] - gap
    beside_a_figure = card_row - measure("8888888")
    half_a_row = (row - gap) // 2
    return {
        "side_score": Place(strip - measure(" *"), font="TINY"),
        "side_": Place(strip, font="TINY"),
        "key_": Place(room["action"], font="TINY"),
        "note_": Place(strip, 2),
        "cheers": Place(strip - 3, 99),
        **dict.fromkeys(rule_sets, Place(min(strip, column))),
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
        "": Place((row - measure(view.text.BETWEEN_ARROWS.format(""))) // 2),
    }


def place_of(key: str, every: dict[str, Place]) -> Place:
    starts = (start for start in every if start.endswith("_") and key.startswith(start))
    return every.get(key) or every[next(starts, "")]
