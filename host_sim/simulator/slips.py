"""Warns of slips that a board lets pass, and that leave its screen black or wrongly coloured."""

import functools
import sys
import traceback
from typing import Any

from host_sim.models.files import Files

_NEVER_SHOWN = "drew on a Screen that was never shown. Call its show() after drawing."
_NOT_RGB565 = (
    "gave the colour {:#08x}, but colours are RGB565, up to 0xFFFF. In RGB565, that one is {:#06x}."
)


class Slips:
    """Watches one program's frame buffers. Each kind of slip gets one warning."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._has_warned_of_colour = False
        # By the id of each `Screen`, where it was first drawn on.
        self._drawn_at: dict[int, str] = {}
        self._shown: set[int] = set()

    def watch(self, screen_class: Any) -> None:
        """Have `Screen` tell of being drawn on, and shown by itself or `lcd`."""
        show = screen_class.show

        @functools.wraps(show)
        def watched_show(screen: Any) -> None:
            self._shown.add(id(screen))
            self.check_colour(max((0, *filter(_is_a_number, screen.palette))))
            show(screen)

        def on_draw(screen: Any, colour: int) -> None:
            if id(screen) not in self._drawn_at:
                self._drawn_at[id(screen)] = self._location()
            self.check_colour(colour)

        screen_class.show, screen_class._watch_drawing = watched_show, on_draw
        screen_class._watch_blit_from = lambda screen: self._shown.add(id(screen))

    def check_colour(self, colour: int) -> None:
        if colour > 0xFFFF and not self._has_warned_of_colour:
            self._has_warned_of_colour = True
            rgb565 = colour >> 8 & 0xF800 | colour >> 5 & 0x07E0 | colour >> 3 & 0x001F
            _warn(self._location(), _NOT_RGB565.format(colour, rgb565))

    def finish(self) -> None:
        """Call this as the program ends."""
        never_shown = [self._drawn_at[key] for key in self._drawn_at if key not in self._shown]
        if never_shown:
            _warn(never_shown[0], _NEVER_SHOWN)

    def _location(self) -> str:
        """Return the owner's line that is running."""
        for frame, line in traceback.walk_stack(sys._getframe()):
            if frame.f_code.co_filename in self._files.contents:
                return f"{frame.f_code.co_filename}, line {line},"
        return "the program"


def _is_a_number(colour: object) -> bool:
    return isinstance(colour, int)


def _warn(location: str, slip: str) -> None:
    print(f"arcade2048: warning: {location} {slip}", file=sys.stderr)
