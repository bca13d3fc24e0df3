"""What the player sees once a program has ended, and before the game is loaded again."""

import languages
from app import programs
from app.error import WHITE, show_error, show_rows
from app.input import UNSEEN_MS, Input, is_still_playing
from launcher2048 import handover, report

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from hardware import Handheld

# Putting the panel to sleep would first restart it, which erases a program's picture. So after this
# long the picture gives way to the list, where the panel can sleep.
_PICTURE_MS = const(120_000)


def show_program_end(handheld: "Handheld", ended: handover.Handover) -> None:
    """Show how a program ended until a press, and go dark. The list will open on that program."""
    programs.last_run = ended.program
    languages.use(languages.CODES[ended.language % len(languages.CODES)])
    if ended.kind == handover.FAILED:
        name, message, traceback = report.fetch(ended.report_size)
        show_error(handheld.lcd, name, message, traceback, "page_to_list")
    elif ended.kind == handover.ASLEEP:
        handheld.lcd.sleep(True)
    elif ended.kind == handover.FINISHED:
        show_rows(handheld.lcd, [(languages.tr("page_finished"), WHITE)])
    inputs = Input(handheld, lambda idle_ms: None)
    inputs.discard(UNSEEN_MS)
    if ended.kind == handover.FAILED:
        inputs.guard(is_still_playing)  # A player who is still tapping has not read the error.
        inputs.next_press()
    else:
        while not inputs.wait(_PICTURE_MS) and ended.kind == handover.ASLEEP:
            pass
    inputs.discard(0)
    handheld.lcd.sleep(False)  # This switches the backlight off, and leaves the panel awake.
