"""What the player sees once a program has ended, and before the game is loaded again."""

import hardware
import languages
from app.error import WHITE, show_error, show_rows
from app.input import UNSEEN_MS, Input
from launcher2048 import note, report

_PICTURE_MS = const(120_000)  # A picture cannot sleep, so it then gives way to the list.


def show_ending(kind: int, language: int, number: int) -> bool:
    """Show what a note says, until a press. Returns whether the list should come next."""
    if not (handheld := hardware.build(keep_picture=kind == note.PICTURE)):
        return False
    languages.use(languages.CODES[language % len(languages.CODES)])
    if kind == note.FAILED:
        show_error(handheld, *report.fetch(number))
        return False
    if kind == note.FINISHED:
        show_rows(handheld.lcd, [(languages.tr("page_finished"), WHITE)])
    inputs = Input(handheld, lambda idle_ms: None)
    inputs.discard(UNSEEN_MS)
    inputs.wait(_PICTURE_MS)
    return True
