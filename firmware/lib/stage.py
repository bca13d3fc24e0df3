"""A game on show: each move with its motion, sound and rumble."""

from micropython import const

from view import Sidebar, View

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from console import Console
    from game import Game

# For each animation setting: normal, fast, off.
_SLIDE_MS = const((96, 48, 0))
_POP_MS = const((96, 48, 0))
_NUDGE_MS = const((96, 48, 0))

_FIRST_CHEER = const(3)
_FIRST_RUMBLE = const(4)
_COLLECT_EVERY = const(6)  # Moves.


class Stage:
    """Shows the player's game or a demo. Only the player's is saved, or felt."""

    def __init__(self, console: "Console") -> None:
        self._console = console
        self._view = View(console.painter)
        self.sidebar = Sidebar(console.painter)
        self.keys = ("", "")  # What A and B do.
        self._uncollected = 0

    def prepare(self, game: "Game") -> None:
        """Take a game, without touching the panel."""
        self._game = game
        self._demo = game is not self._console.progress.game
        self._view.attach(game.board)
        self.sidebar.drop_notes()

    def open(self, game: "Game") -> None:
        """Draw a game over whatever was on the screen."""
        self.prepare(game)
        self._console.painter.clear()
        self.sidebar.forget()
        self._view.rest()
        self._show_sidebar()
        self._console.collect()

    def rest(self) -> None:
        """Bring the screen up to date."""
        self._view.rest()
        self._show_sidebar()
        self._uncollected += 1
        if self._uncollected >= _COLLECT_EVERY:
            self._uncollected = 0
            self._console.collect()

    def move(self, direction: int, speed: int) -> None:
        """Play a move. A press cuts the motion short, and the move is made all the same."""
        console, view, game, sidebar = self._console, self._view, self._game, self.sidebar
        board = game.board
        if not view.before_move() and not console.presses:
            view.rest()
        score, highest = board.score, max(board.cells)
        sidebar.drop_notes()
        moved = game.slide(direction)
        view.begin_move(direction, moved)
        if not moved:
            console.buzzer.play((196, 147), 70)
            console.animate(view.nudge, _NUDGE_MS[speed])
            return
        console.buzzer.play((784,), 20)
        console.animate(view.slide, _SLIDE_MS[speed])
        game.settle()
        if not self._demo:
            console.progress.save_game()
        console.poll()
        sidebar.gain = board.score - score
        if merged := view.begin_pop(game.newest):
            hertz = int(440 * 2 ** (min(merged, 20) / 6))  # A whole tone for each doubling.
            notes: tuple[int, ...] = (hertz,)
            if merged > highest and merged >= _FIRST_CHEER:
                sidebar.cheer = merged
                notes = (hertz, hertz * 5 // 4, hertz * 3 // 2)
            console.buzzer.play(notes, 70)
            if merged >= _FIRST_RUMBLE and not self._demo:
                console.rumble(min(80, 20 + 5 * merged))
        console.animate(view.pop, _POP_MS[speed])

    def _show_sidebar(self) -> None:
        saving = self._console.progress.store.ok
        status = "Demo" if self._demo else "" if saving else "Not saving"
        self.sidebar.show(self._game, status, *self.keys)
