"""The eight ways to play, four sizes of board under two sets of rules, and their statistics."""

SIZES = (3, 4, 5, 6)
RULES = ("Arcade", "Classic")


class Mode:
    """`number` is the mode's place in `MODES`, and `rules` its place in `RULES`."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.size = SIZES[number // len(RULES)]
        self.rules = number % len(RULES)
        self.goal = 256 if self.size == 3 else 2048
        classic = self.rules == 1
        self.opening_tiles = 2 if classic else 1
        self.odds = 9 if classic else 4  # Of a 2 against a 4.


MODES = [Mode(number) for number in range(len(SIZES) * len(RULES))]


def mode_of(size: int, rules: int) -> Mode:
    """Return the mode with a size from `SIZES`, and the rules at a place in `RULES`."""
    return MODES[SIZES.index(size) * len(RULES) + rules]


DEFAULT_MODE = mode_of(4, 0)


class Stats:
    """What a player has achieved in one mode. A game counts from its first move.

    `unaided` is the best score reached before any undo or hint. `best_tile` is an exponent.
    """

    def __init__(
        self, best_tile: int = 0, games: int = 0, wins: int = 0, best: int = 0, unaided: int = 0
    ) -> None:
        self.best_tile = best_tile
        self.games = games
        self.wins = wins
        self.best = best
        self.unaided = unaided
