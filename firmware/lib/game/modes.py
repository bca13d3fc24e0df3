"""The ways to play, which are each size of board under each rule set, and their statistics."""

_MOST_RULE_SETS = const(64)
# Modes are numbered by pairs of rule sets, and within each pair by size.
_SMALLEST = const(3)
_LARGEST = const(6)
_MODES_IN_A_PAIR = const(8)


class Rules:
    """A rule set. `name` is a key for `tr`, and `odds` are those of a 2 against a 4.

    Its games are saved under its `number`, from 0 to 63, so that must never change.
    """

    def __init__(self, name: str, number: int, opening_tiles: int, odds: int) -> None:
        assert type(name) is str, "a rule set's name is a string"
        assert type(number) is int and 0 <= number < _MOST_RULE_SETS, "number is from 0 to 63"
        assert type(opening_tiles) is int and opening_tiles > 0, (
            "opening_tiles is a whole number from 1"
        )
        assert type(odds) is int and odds >= 0, "odds is a whole number from 0"
        self.name = name
        self.number = number
        self.opening_tiles = opening_tiles
        self.odds = odds


SIZES = (3, 4, 5, 6)
assert all(type(size) is int and _SMALLEST <= size <= _LARGEST for size in SIZES), (
    "sizes are 3 to 6"
)
RULES = [
    Rules("arcade", number=0, opening_tiles=1, odds=4),
    Rules("classic", number=1, opening_tiles=2, odds=9),
]


class Mode:
    """A size and a rule set. `number` is the byte by which the saves know it (docs/saves.md)."""

    def __init__(self, size: int, rules: Rules) -> None:
        self.size = size
        self.rules = rules
        pair, which = divmod(rules.number, 2)
        self.number = pair * _MODES_IN_A_PAIR + (size - _SMALLEST) * 2 + which


MODES = [Mode(size, rules) for size in SIZES for rules in RULES]
assert len({mode.number for mode in MODES}) == len(MODES), "two rule sets have the same number"


def mode_of(size: int, rules: int) -> Mode:
    """Return the mode with a size from `SIZES`, and the rules at an index in `RULES`."""
    return MODES[SIZES.index(size) * len(RULES) + rules]


def mode_numbered(number: int) -> Mode:
    """Return a mode of `MODES`, or a stand-in for one that a maker has removed."""
    for mode in MODES:
        if mode.number == number:
            return mode
    pair, rest = divmod(number, _MODES_IN_A_PAIR)
    return Mode(rest // 2 + _SMALLEST, Rules("", 2 * pair + rest % 2, opening_tiles=1, odds=4))


DEFAULT_MODE = mode_of(4 if 4 in SIZES else SIZES[0], 0)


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
