"""What the panel shows, as words and numbers. The laptop's terminal draws the game from this."""

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from game.play import Game
    from view.themes import Theme

    Row = tuple[int, str]  # A style from `view.pages`, and words with tabs between the columns.


class Scene:
    """`Pages` and `Sidebar` keep this up to date as they draw."""

    def __init__(self) -> None:
        self.page: list[Row] = []  # Empty unless one fills the screen.
        self.card: list[Row] = []  # Empty unless one lies over the board.
        self.game: Game | None = None
        self.theme: Theme | None = None
        self.captions = ("", "", "")  # Keys for the sidebar's status, and for what A and B do.
        self.gain = 0
        self.hint: int | None = None


scene = Scene()
