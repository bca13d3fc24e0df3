"""Play seeded games with the board's own search: play_games.py STOP_AT SEED...

Prints the highest tile of each. It runs on CPython, and some fifty times faster on
MicroPython's unix port, which compiles the search to machine code as the board does.
"""

import sys

sys.path.insert(0, __file__.replace("\\", "/").rpartition("/")[0] + "/..")

from host_sim.models.seam import Seam


def main(stop_at: int, seeds: list[int]) -> None:
    seam = Seam({})
    games, adviser = seam.load("game"), seam.load("hint").Adviser(lambda: None)
    for seed in seeds:
        dice = seed * 0x2545F491 % 0x3FFFFFFF  # Spread small seeds over the generator's states.
        game = games.Game(games.DEFAULT_MODE, [0, 0, 0, 0], dice)
        while 1 << game.stats[1] < stop_at and (move := adviser.best_move(game.board)) is not None:
            game.slide(move)
            game.settle()
        print(1 << game.stats[1])


if __name__ == "__main__":
    main(int(sys.argv[1]), [int(seed) for seed in sys.argv[2:]])
