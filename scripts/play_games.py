"""Play seeded games with the board's own search: play_games.py [SIZExSIZE] STOP_AT SEED...

Prints the highest tile of each. It runs on CPython, and some fifty times faster on
MicroPython's unix port, which compiles the search to machine code as the board does.
"""

import sys

sys.path.insert(0, __file__.replace("\\", "/").rpartition("/")[0] + "/..")

from host_sim.models.seam import Seam


def main(stop_at: int, seeds: list[int], size: int = 4) -> None:
    seam = Seam({})
    search = seam.load("hint.search").HintSearch(lambda: None)
    mode = seam.load("game.modes").mode_of(size, 0)
    for seed in seeds:
        # Spread small seeds over the generator's states.
        rng_state = seed * 0x2545F491 % 0x3FFFFFFF
        game = seam.load("game.play").Game(mode, seam.load("game.modes").Stats(), rng_state)
        while (
            1 << game.stats.best_tile < stop_at
            and (move := search.best_move(game.board)) is not None
        ):
            game.slide(move)
            game.finish_move()
        print(1 << game.stats.best_tile)


if __name__ == "__main__":
    side = int(sys.argv.pop(1)[0]) if "x" in sys.argv[1] else 4
    main(int(sys.argv[1]), [int(seed) for seed in sys.argv[2:]], side)
