"""A game on show: each move with its motion, sound and rumble."""

from micropython import const

from app import tunes
from app.pacing import animate, collect
from view.board import BoardView
from view.sidebar import FIRST_CHEER, Sidebar
from view.themes import THEMES

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from app.waiting import Waiter
    from game.play import Game
    from game.settings import Settings
    from hardware import Handheld
    from view.painter import Painter

    Captions = Callable[[], tuple[str, str, str]]  # The sidebar's status, and what A and B do.

# For each animation setting (normal, fast, off): a slide or a nudge. A pop takes as long again.
_SLIDE_MS = const((96, 48, 0))

_FIRST_RUMBLE = const(4)  # The exponent of the smallest merge that is felt.
# Garbage is collected after this many moves and rests; in a hurry, there are no rests.
_COLLECT_AT_REST = const(2)
_COLLECT_IN_A_HURRY = const(3)


class Stage:
    """Shows the player's game or a demo."""

    def __init__(
        self,
        handheld: "Handheld",
        waiter: "Waiter",
        painter: "Painter",
        settings: "Settings",
    ) -> None:
        self._dpad = handheld.dpad
        self._lcd = handheld.lcd
        self._buzzer = handheld.buzzer
        self._waiter = waiter
        self._painter = painter
        self._settings = settings
        self.view = BoardView(painter, self._between_sprites)
        self.sidebar = Sidebar(painter)
        self._uncollected = 0

    def _between_sprites(self) -> None:
        self._dpad.poll()
        self._lcd.advance()  # The first are drawn while the panel is still starting.

    def apply_settings(self) -> None:
        """Put the volume and the theme into effect."""
        self._buzzer.set_volume(self._settings.volume.value)
        self._painter.theme = THEMES[self._settings.theme.value]

    def play(self, tune: tuple[tuple[int, ...], int]) -> None:
        """Begin one of `tunes`."""
        self._buzzer.play(tune[0], tune[1])

    def rumble(self, duration_ms: int) -> None:
        """Pulse the motor, if the player likes that."""
        if self._settings.rumble.value:
            self._buzzer.rumble(duration_ms)

    def prepare(self, game: "Game") -> None:
        """Take a game and draw its sprites, without touching the panel."""
        self._game = game
        self.view.attach(game.board)
        self.sidebar.drop_notes()
        self.moved = False  # Whether a move has been made since.

    def open(self, game: "Game", captions: "Captions") -> None:
        """Draw a game over whatever was on the screen."""
        self.prepare(game)
        self.captions = captions
        self.view.clear_margins()
        self.sidebar.begin()
        self.refresh()
        self._uncollected = _COLLECT_IN_A_HURRY

    def rest(self) -> None:
        """Bring the screen up to date, at a pause in which garbage may be collected."""
        self.refresh()
        self._tidy(_COLLECT_AT_REST)

    def drop_notes(self) -> None:
        """Rub out the gain and the cheer."""
        self.sidebar.drop_notes()
        self.refresh()

    def move(self, direction: int, speed: int, save: "Callable[[], None] | None") -> None:
        """Play a move. A press cuts the motion short, and the move is made all the same.

        `save` is called as the tiles land. A move that has none is the demo's, and is not felt.
        """
        waiter, view, game = self._waiter, self.view, self._game
        board = game.board
        if not view.before_move() and not waiter.presses:  # The last move was cut short.
            self.refresh()
        moved = game.slide(direction)
        view.begin_move(direction, moved)
        self.play(tunes.SLIDE if moved else tunes.BLOCKED)
        took_ms = animate(waiter, view.slide if moved else view.nudge, _SLIDE_MS[speed])
        self.sidebar.drop_notes()
        if moved:
            cells, score = game.before
            game.settle()
            self.moved = True
            if save:
                save()
            waiter.poll()
            self.sidebar.gain = board.score - score
            if merged := view.begin_pop(game.newest):
                self._celebrate(merged, merged > max(cells), save is not None)
            if (pop_ms := 2 * _SLIDE_MS[speed] - took_ms) > took_ms // 2:  # Else no time is left.
                animate(waiter, view.pop, pop_ms)
        self._tidy(_COLLECT_IN_A_HURRY)

    def _celebrate(self, exponent: int, is_highest: bool, felt: bool) -> None:
        cheered = is_highest and exponent >= FIRST_CHEER
        if cheered:
            self.sidebar.cheer = exponent
        self.play(tunes.merge(exponent, cheered))
        if felt and exponent >= _FIRST_RUMBLE:
            self.rumble(min(80, 20 + 5 * exponent))

    def refresh(self) -> None:
        """Draw whatever differs from the game, and nothing more."""
        self.view.rest()
        self.sidebar.show(self._game, *self.captions())

    def _tidy(self, limit: int) -> None:
        self._uncollected += 1
        if self._uncollected >= limit:
            self.collect()

    def collect(self) -> None:
        """Collect garbage at a moment of the caller's choosing."""
        self._uncollected = 0
        collect(self._dpad, self._waiter.poll)
