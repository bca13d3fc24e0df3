"""Play seeded games with the board's own search, and print how often each tile is reached."""

import argparse
import math
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PLAYER = Path(__file__).resolve().with_name("play_games.py")
Z = 1.96
GOALS = {3: (256, 512), 4: (2048, 8192), 5: (2048, 16384), 6: (2048, 16384)}  # First and last.


def wilson(wins: int, games: int) -> tuple[float, float]:
    """Return the 95% Wilson score interval for a win rate."""
    middle = (wins + Z * Z / 2) / (games + Z * Z)
    spread = Z * math.sqrt(wins * (games - wins) / games + Z * Z / 4) / (games + Z * Z)
    return middle - spread, middle + spread


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--stop-at", type=int, help="end a game at this tile")
    parser.add_argument("--size", type=int, choices=sorted(GOALS), default=4)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if min(options.games, options.first_seed, options.jobs) < 1:
        parser.error("--games, --first-seed and --jobs must be 1 or more")
    first_goal, last_goal = GOALS[options.size]
    stop_at = last_goal if options.stop_at is None else options.stop_at
    interpreter = os.environ.get("MICROPYTHON") or shutil.which("micropython")
    if not interpreter:
        print("No micropython on PATH: this will take about a minute a game.", file=sys.stderr)

    def highest_tile(seed: int) -> int:
        command = [interpreter or sys.executable, str(PLAYER), f"{options.size}x{options.size}"]
        return int(subprocess.check_output([*command, str(stop_at), str(seed)]))

    with ThreadPoolExecutor(options.jobs) as pool:
        seeds = range(options.first_seed, options.first_seed + options.games)
        tiles = list(pool.map(highest_tile, seeds))
    for goal in (2**power for power in range(first_goal.bit_length() - 1, stop_at.bit_length())):
        wins = sum(tile >= goal for tile in tiles)
        low, high = wilson(wins, len(tiles))
        print(f"{goal}: {wins} of {len(tiles)}, {wins / len(tiles):.1%} ({low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
