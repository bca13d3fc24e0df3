"""What a player has achieved in one mode."""


class Stats:
    """`best_tile` is an exponent. A game counts from its first move."""

    def __init__(self, best: int = 0, best_tile: int = 0, games: int = 0, wins: int = 0) -> None:
        self.best = best
        self.best_tile = best_tile
        self.games = games
        self.wins = wins
