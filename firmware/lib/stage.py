"""A game on show: each move with its motion, sound and rumble."""

from micropython import const

from pages import Pages
from paint import shorten
from view import FIRST_CHEER, Sidebar, View

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from console import Console
    from game import Game

# For each animation setting: normal, fast, off.
_SLIDE_MS = const((96, 48, 0))
_MOVE_MS = const((192, 96, 0))  # The pop gets what the slide leaves of this.
_NUDGE_MS = const((96, 48, 0))

_FIRST_RUMBLE = const(4)
# Garbage is collected after this many moves and rests; in a hurry, there are no rests.
_COLLECT_AT_REST = const(2)
_COLLECT_IN_A_HURRY = const(3)
_GUARD_MS = const(600)  # A press this soon after a card appears was meant for the board.
_WIN_TUNE = const((784, 1047, 1319, 1568, 0, 1319, 1568, 2093))
_LOSS_TUNE = const((784, 740, 622, 0, 523, 392))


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
        self._moved = False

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
        self._tidy(_COLLECT_AT_REST)

    def _tidy(self, limit: int) -> None:
        self._uncollected += 1
        if self._uncollected >= limit:
            self._uncollected = 0
            self._console.collect()

    def move(self, direction: int, speed: int) -> None:
        """Play a move. A press cuts the motion short, and the move is made all the same."""
        console, view, game, sidebar = self._console, self._view, self._game, self.sidebar
        board = game.board
        if not view.before_move() and not console.presses:  # The last move was cut short.
            view.rest()
            self._show_sidebar()
        score, highest = board.score, max(board.cells)
        sidebar.drop_notes()
        moved = game.slide(direction)
        view.begin_move(direction, moved)
        if not moved:
            console.buzzer.play((196, 147), 70)
            console.animate(view.nudge, _NUDGE_MS[speed])
            self._tidy(_COLLECT_IN_A_HURRY)
            return
        console.buzzer.play((784,), 20)
        slide_ms = console.animate(view.slide, _SLIDE_MS[speed])
        game.settle()
        self._moved = True
        if not self._demo:
            console.progress.save_game()
        console.poll()
        sidebar.gain = board.score - score
        if merged := view.begin_pop(game.newest):
            hertz = int(440 * 2 ** (min(merged, 20) / 6))  # A whole tone for each doubling.
            notes: tuple[int, ...] = (hertz,)
            if merged > highest and merged >= FIRST_CHEER:
                sidebar.cheer = merged
                notes = (hertz, hertz * 5 // 4, hertz * 3 // 2)
            console.buzzer.play(notes, 70)
            if merged >= _FIRST_RUMBLE and not self._demo:
                console.rumble(min(80, 20 + 5 * merged))
        if (pop_ms := _MOVE_MS[speed] - slide_ms) > slide_ms // 2:  # Else the panel is too slow.
            console.animate(view.pop, pop_ms)
        self._tidy(_COLLECT_IN_A_HURRY)

    def conclude(self, won: bool, lost: bool, can_undo: bool) -> None:
        """Show the card for a win, a loss or both, with a fanfare if it has only just happened."""
        console, game = self._console, self._game
        rows = [f"#You made {256 if game.board.size == 3 else 2048}!"] * won
        rows += ["#No moves left"] * lost
        rows += ["Score\t" + shorten(game.board.score, 10), "Best\t" + shorten(game.stats[0], 10)]
        rows += ["~A: new game"] if lost else ["~A: keep playing", "~B: new game"]
        self.keys = ("", "")
        self.rest()
        pages = Pages(console.painter)
        pages.card(rows + ["~B: undo"] * can_undo)
        if self._moved:
            console.buzzer.play(_WIN_TUNE * won + _LOSS_TUNE * lost, 130)
            console.rumble(200)
        for step in range(1, 9):
            if won:
                pages.trim(step)
            console.ignore(_GUARD_MS // 8)
        self.drop_notes()

    def drop_notes(self) -> None:
        """Rub out the gain and the cheer."""
        self.sidebar.drop_notes()
        self._show_sidebar()

    def _show_sidebar(self) -> None:
        saving = self._console.progress.store.ok
        status = "Demo" if self._demo else "" if saving else "Not saving"
        self.sidebar.show(self._game, status, *self.keys)
