"""The screen on which a game is played: each move with its motion, sound and rumble."""

import languages
from app import tunes
from app.pacing import animate, collect
from view.board import BoardView
from view.sidebar import FIRST_CHEER, Sidebar
from view.themes import THEMES

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from app.input import Input
    from game.play import Game
    from game.settings import Settings
    from hardware import Handheld
    from view.painter import Painter

    Captions = Callable[[], tuple[str, str, str]]  # As `Sidebar.show` takes them.

# How long a slide or a nudge takes, for each animation setting. The pop after it takes as long.
_SLIDE_MS = const((96, 48, 0))

_FIRST_RUMBLE = const(4)  # The exponent of the smallest merge that rumbles.
# Each move and each pause adds one to a count. Garbage is collected in a pause once the count
# reaches the first of these, or, for a player who never pauses, after a move at the second.
_COLLECT_IN_A_PAUSE = const(2)
_COLLECT_AFTER_A_MOVE = const(3)


class GameScreen:
    """Shows the player's game or a demo."""

    def __init__(
        self,
        handheld: "Handheld",
        inputs: "Input",
        painter: "Painter",
        settings: "Settings",
    ) -> None:
        self._dpad = handheld.dpad
        self._lcd = handheld.lcd
        self._buzzer = handheld.buzzer
        self._inputs = inputs
        self._painter = painter
        self._settings = settings
        self.view = BoardView(painter, self._between_sprites)
        self.sidebar = Sidebar(painter)
        self._uncollected = 0
        self._game: Game  # `prepare` sets this.
        self.captions: Captions  # `open` sets this.
        self.moved = False  # Whether a move has been made since `prepare`.
        self.new_highest = 0  # If the last move made a new highest tile, that tile's exponent.

    def _between_sprites(self) -> None:
        self._dpad.poll()
        self._lcd.advance()  # At power-on, sprites are drawn while the panel is still starting.

    def apply_look(self) -> None:
        """Put the theme and the language into effect."""
        self._painter.theme = THEMES[self._settings.theme.value]
        languages.use(self._settings.language.choice())

    def apply_settings(self) -> None:
        """Put the volume into effect too."""
        self.apply_look()
        self._buzzer.set_volume(self._settings.volume.value)

    def play(self, tune: tuple[tuple[int, ...], int]) -> None:
        """Begin one of `tunes`."""
        self._buzzer.play(tune[0], tune[1])

    def rumble(self, duration_ms: int) -> None:
        """Pulse the motor, if rumble is on."""
        if self._settings.rumble.value:
            self._buzzer.rumble(duration_ms)

    def prepare(self, game: "Game", is_over: bool = False) -> None:
        """Take a game and draw its sprites, without touching the panel."""
        self._game = game
        self.view.attach(game.board, is_over)
        self.sidebar.clear_notices()
        self.moved = False

    def open(self, game: "Game", captions: "Captions", is_over: bool = False) -> None:
        """Draw a game over whatever was on the screen. If it `is_over`, its tiles are grey."""
        self.prepare(game, is_over)
        self.captions = captions
        self.view.clear_margins()
        self.sidebar.begin()
        self.refresh()
        self._uncollected = _COLLECT_AFTER_A_MOVE

    def idle(self) -> None:
        """Bring the screen up to date, at a pause in which garbage may be collected."""
        self.refresh()
        self._collect_if_due(_COLLECT_IN_A_PAUSE)

    def clear_notices(self) -> None:
        """Erase the gain and the cheer from the sidebar."""
        self.sidebar.clear_notices()
        self.refresh()

    def move(self, direction: int, speed: int, save: "Callable[[], None] | None") -> None:
        """Play a move. A press cuts the motion short, and the move is made all the same.

        `save` is called as the tiles land. The demo passes None, and gets no rumble.
        """
        inputs, view, game = self._inputs, self.view, self._game
        board = game.board
        self.new_highest = 0
        if not view.before_move() and not inputs.presses:  # The last move was cut short.
            self.refresh()
        moved = game.slide(direction)
        view.begin_move(direction, moved)
        self.play(tunes.SLIDE if moved else tunes.BLOCKED)
        took_ms = animate(inputs, view.slide if moved else view.nudge, _SLIDE_MS[speed])
        self.sidebar.clear_notices()
        if moved:
            cells, score = game.before
            game.finish_move()
            self.moved = True
            if save:
                save()
            inputs.poll()
            self.sidebar.gain = board.score - score
            if merged := view.begin_pop(game.newest):
                self._on_merge(merged, merged > max(cells), save is not None)
            pop_ms = 2 * _SLIDE_MS[speed] - took_ms
            if pop_ms > took_ms // 2:  # A slow panel's slide may have used up the pop's time.
                animate(inputs, view.pop, pop_ms)
        self._collect_if_due(_COLLECT_AFTER_A_MOVE)

    def _on_merge(self, exponent: int, is_highest: bool, may_rumble: bool) -> None:
        cheered = is_highest and exponent >= FIRST_CHEER
        if is_highest:
            self.new_highest = exponent
        if cheered:
            self.sidebar.cheer = exponent
        self.play(tunes.merge(exponent, cheered))
        if may_rumble and exponent >= _FIRST_RUMBLE:
            self.rumble(min(80, 20 + 5 * exponent))

    def refresh(self) -> None:
        """Draw whatever differs from the game, and nothing more."""
        self.view.draw_changed()
        self.sidebar.show(self._game, *self.captions())

    def _collect_if_due(self, limit: int) -> None:
        self._uncollected += 1
        if self._uncollected >= limit:
            self._uncollected = 0
            collect(self._dpad, self._inputs.poll)
