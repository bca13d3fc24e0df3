"""Plays a simulated handheld from a test, and reads its screen as a player would."""

import functools
from pathlib import Path

from greenlet import getcurrent, greenlet

import make_font
from host_sim import simulator
from host_sim.models.seam import Seam
from host_sim.simulator.interpreter import Interpreter
from host_sim.wiring import boardfile
from support.scenarios import saved

RULES = Seam({})
MODES, ENTRIES = RULES.load("game.modes").MODES, RULES.load("saves.entries")
TEXT = make_font.read_fonts(Path(make_font.HERE, "glyphs.txt").read_text("utf-8"))["TEXT"]
_FILLS = map(RULES.load("view.themes").THEMES[0].fill, range(13))
# By the five high bits of red, green and blue. The reference pictures hold the colours themselves.
VALUES = {
    (fill >> 3 & 31, (fill & 7) << 2 | fill >> 14, fill >> 8 & 31): exponent and 1 << exponent
    for exponent, fill in enumerate(_FILLS)
}
# The menu's items from the top, and then from the bottom, since a maker may add settings.
MENU_TOP = [
    "resume",
    "new",
    "size",
    "rules",
    "volume",
    "rumble",
    "undo",
    "hints",
    "animation",
    "theme",
    "language",
]
MENU_BOTTOM = ["help", "demo", "statistics"]
FAILING_BOT = """def choose(board):
    assert board.score < 8
    return next(filter(board.can_move, range(4)))
"""


def handheld(board=None, seed=1):
    """Return the stand-in for the ARCADE, or a bundled board that publishes its own table."""
    file = board and boardfile.load(board)
    made = simulator.assemble((file and file.chip) or "samd", file, seed)
    if made.chip == "samd":
        made.table, made.files.contents = made.wiring, {}
    return made


def with_programs(made, programs):
    """Give a handheld these files in /programs, and the interpreter that programs need."""
    made.files.contents |= {f"/programs/{name}": text.encode() for name, text in programs.items()}
    made.make_seam = functools.partial(Interpreter, made)
    return made


def running(made, source):
    """Have a handheld start with this program, as `play` does."""
    made.own_program = "/programs/mine.py"
    return with_programs(made, {"mine.py": source})


def start(values=None, board=None, seed=1, **saved_game):
    """Return a player whose handheld is switched on, perhaps with a game saved on it."""
    made = handheld(board, seed)
    return Player(saved.preset(made, values, **saved_game) if values else made)


def shows(image, words):
    """Return whether these words are in a picture, in any colour."""
    pixels = image.quantize(255, dither=0).tobytes()
    rows = [".".join(TEXT[letter][y] for letter in words) for y in range(7)]
    for ink in set(pixels):
        mask = pixels.translate(bytes(b".#"[index == ink] for index in range(256))).decode()
        at = -1
        while (at := mask.find(f".{rows[3]}.", at + 1)) >= 0:
            starts = range(at - 3 * image.width, at + 4 * image.width, image.width)
            if all(mask.startswith(f".{row}.", x) for row, x in zip(rows, starts, strict=True)):
                return True
    return False


class Player:
    """The firmware runs in a greenlet, for as long as the player waits."""

    def __init__(self, handheld, boot_ms=500):
        self.handheld = handheld
        self.switch_on(boot_ms)

    def switch_on(self, boot_ms=500):
        test = getcurrent()

        def script():
            while (wait_ms := test.switch()) is not None:
                yield wait_ms

        self._firmware = greenlet(lambda: self.handheld.run(script()))
        self._firmware.switch()
        self.wait(boot_ms)

    def switch_off(self):
        self._firmware.switch(None)
        self.handheld.held.clear()

    def power_cycle(self):
        self.switch_off()
        self.switch_on()

    @property
    def on(self):
        return not self._firmware.dead

    def wait(self, duration_ms):
        if self.on:
            self._firmware.switch(duration_ms)

    def tap(self, buttons, down_ms=40, then_ms=300):
        for button in buttons.split():
            self.handheld.held.add(button)
            self.wait(down_ms)
            self.handheld.held.discard(button)
            self.wait(then_ms)

    def choose(self, item, then="a"):
        """Open the menu, go to an item, and press some buttons there."""
        if item in MENU_TOP:
            way = " down" * MENU_TOP.index(item)
        else:
            way = " up" * (1 + MENU_BOTTOM.index(item))
        self.tap(f"menu{way} {then}", then_ms=100)

    def picture(self):
        return self.handheld.panel.picture()

    def scene(self):
        """Return the firmware's own account of the screen, as the terminal reads it."""
        return self.handheld.seam.modules["view.scene"].scene

    def image(self):
        image = simulator.picture(self.handheld.panel)
        return image.reduce(2) if image.width == 320 else image

    def tiles(self, size=4):
        """Return the values that the tiles' colours stand for, in the default theme."""
        image = self.image()
        pitch = min(124, image.height) // size
        left, top = (124 - pitch * size) // 2, (image.height - pitch * size) // 2
        spots = [
            (left + x * pitch + 1, top + y * pitch + 4) for y in range(size) for x in range(size)
        ]
        return [VALUES[tuple(byte >> 3 for byte in image.getpixel(spot))] for spot in spots]

    def sees(self, words):
        return shows(self.image(), words)

    def saved(self):
        """Return the progress that a power cut now would leave."""
        return saved.read(self.handheld.flash, self.handheld.files, self.handheld.chip)

    def pitches(self):
        """Return the notes heard since this was last asked."""
        sounds = self.handheld.speaker.sounds
        heard = [sound.hertz for sound in sounds]
        sounds.clear()
        return heard


def figures(stats):
    return [stats.best, stats.best_tile, stats.games, stats.wins]


def game_state(game):
    board = game.board
    return (game.mode.number, game.phase, game.rng_state, game.moves, board.score, board.values())


def whole_state(progress):
    """Return the game, the settings and every mode's statistics, as format 1 knew them."""
    settings = bytes(setting.value for setting in progress.settings.all[:6]) + bytes(2)
    stats = [figures(progress.stats_of(mode)) for mode in MODES]
    return game_state(progress.game), settings, stats


def every_entry(progress):
    """Return all that is saved: the mode in play, the settings, and each mode's bytes."""
    game, stored = progress.game, dict(progress._stored)
    stored[game.mode.number] = ENTRIES.encode(game.mode, game.stats, game)
    return game.mode.number, [setting.value for setting in progress.settings.all], stored


def new_game(seed, classic=False):
    """Return a 4x4 game on its own, with no handheld."""
    mode = RULES.load("game.modes").mode_of(4, int(classic))
    game = RULES.load("game.play").Game(mode, RULES.load("game.modes").Stats(), seed)
    game.history = RULES.load("game.history").History()
    return game
