"""Make the README's animation, docs/play.gif, by playing in the simulator."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from host_sim import simulator
from host_sim.models.buttons import KEYS

TARGET = Path(__file__).resolve().parent.parent / "docs" / "play.gif"
# Exponents, a little short of a win.
POSITION = bytes((0, 0, 0, 1, 2, 2, 0, 0, 3, 4, 5, 6, 10, 9, 8, 7))
FRAME_MS = 20  # The shortest that browsers honour.
SCALE = 3


def main() -> None:
    handheld = simulator.assemble(seed=3)
    progress = handheld.load_progress(2048)
    game, search = progress.game, handheld.seam.load("hint.search").HintSearch(lambda: None)
    game.board.cells[:] = POSITION
    game.moves, game.board.score, game.stats.best = 848, 15_916, 15_916
    progress.save_game()
    frames: list[Image.Image] = []

    def film(duration_ms: int) -> Iterator[float]:
        for _ in range(duration_ms // FRAME_MS):
            image = simulator.picture(handheld.panel)
            frames.append(image.resize((160 * SCALE, 128 * SCALE), Image.Resampling.NEAREST))
            yield FRAME_MS

    def script() -> Iterator[float]:
        yield from handheld.boot()
        yield from film(600)
        while not game.board.won():  # This copy of the game gets the same tiles.
            direction = search.best_move(game.board)
            game.slide(direction)
            game.finish_move()
            yield from handheld.tap(list(KEYS)[direction], 15, 0)
            yield from film(340)
        yield from film(2400)

    handheld.run(script())
    frames[0].save(TARGET, save_all=True, append_images=frames[1:], duration=FRAME_MS, loop=0)
    print(f"{TARGET}: {len(frames) * FRAME_MS / 1000} s, {TARGET.stat().st_size} bytes")


if __name__ == "__main__":
    main()
