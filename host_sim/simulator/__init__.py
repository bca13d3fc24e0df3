"""Sets up a simulated handheld, and plays it without a window."""

import itertools
import re
from array import array
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from host_sim.models.buttons import KEYS
from host_sim.models.handheld import Handheld
from host_sim.models.panel import Panel
from host_sim.problem import Problem
from host_sim.simulator.autoplay import Bot
from host_sim.wiring import boardfile, cf2
from host_sim.wiring.boardfile import BoardFile

_MOTOR = {cf2.KEYS["PIN_VIBRATION"]: 54}  # On a pin that the SAMD51's stand-in leaves free.
_AFTER_KEY_MS = 900  # Long enough for a card to start listening.
_LONGEST_FRAME_MS = 120  # `lcd.show` on the large panel takes nearly this long.


def assemble(chip: str = "samd", board: BoardFile | None = None, seed: int = 1) -> Handheld:
    """Return a handheld that is wired as `board` says, and has it as its board.json.

    A file overrides the stand-in's wiring, as on a real board. One that has the display's pins and
    all four directions is a whole handheld, so none of the stand-in's is left.
    """
    factory = boardfile.stand_in(chip).table
    if chip == "samd":
        factory |= _MOTOR
    overrides = board.table if board else {}
    has_a_pad = all(KEYS[way] in overrides for way in ("left", "right", "up", "down"))
    if has_a_pad and not cf2.missing(overrides):
        factory = {}
    if board:
        board.check(chip, factory)
        if complaint := cf2.missing(factory | overrides):
            raise Problem(f"{board.source}: {complaint}.")
    handheld = Handheld(factory | overrides, chip, seed)
    handheld.table = factory or None
    if board:
        handheld.files.contents["/board.json"] = boardfile.plain(overrides)
    return handheld


def parse_keys(text: str) -> list[str]:
    keys = [word for word in re.split(r"[\s,]+", text.lower()) if word]
    for key in keys:
        if key not in KEYS and key != "wait":
            raise Problem(f"Unknown key {key[:40]!r}. The keys are: {', '.join(KEYS)}, wait.")
    return keys


def press_keys(handheld: Handheld, keys: list[str], gap_ms: int = _AFTER_KEY_MS) -> Iterator[float]:
    """A script that starts the game and presses each key."""
    yield from handheld.boot()
    for key in keys:
        if key == "wait":
            yield 1000
        else:
            yield from handheld.tap(key, then_ms=gap_ms)


def opening(
    handheld: Handheld, keys: list[str], bot: Bot | None, gap_ms: int = _AFTER_KEY_MS
) -> Iterator[float]:
    """A script for all that comes before the player's own turn: the keys, and then any bot."""
    yield from press_keys(handheld, keys, gap_ms)
    if bot:
        yield from bot.play(handheld)
        yield 0 if bot.problem else _AFTER_KEY_MS


def picture(panel: Panel) -> Image.Image:
    pixels = array("H", panel.picture())
    pixels.byteswap()
    return Image.frombytes("RGB", (panel.width, panel.height), pixels.tobytes(), "raw", "BGR;16")


def _whole_frame(handheld: Handheld, frames: list[Image.Image]) -> Iterator[float]:
    """A script that adds to `frames` the picture just before the drawing next goes back up."""
    panel = handheld.panel

    def before_window(x: int, y: int) -> None:
        _, last_x, last_y, _, _ = panel.windows[-1]
        if (y, x) <= (last_y, last_x) and not frames:
            frames.append(picture(panel))

    if panel.windows:
        panel.before_window = before_window
        yield _LONGEST_FRAME_MS


def screenshot(
    handheld: Handheld, keys: list[str], path: Path, scale: int, bot: Bot | None = None
) -> None:
    frames: list[Image.Image] = []
    handheld.run(itertools.chain(opening(handheld, keys, bot), _whole_frame(handheld, frames)))
    image = frames[0] if frames else picture(handheld.panel)
    size = (image.width * scale, image.height * scale)
    image.resize(size, Image.Resampling.NEAREST).save(path, "PNG")
