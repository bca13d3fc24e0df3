"""Buttons in, pictures out. Each scenario is a saved game and the steps to take on it."""

import sys
from binascii import crc32

from host_sim.models.handheld import Handheld
from support.scenarios.saved import preset

NEARLY_WON = [1024, 1024, 0, 0, 2, 4, 8, 0] + [0] * 8
NEARLY_LOST = [0, 8, 16, 32, 64, 128, 256, 512, 8, 16, 32, 64, 128, 256, 512, 8]
NEARLY_BOTH = [1024, 1024] + NEARLY_LOST[2:]
NEARLY_BEST = [2, 2] + NEARLY_LOST[2:]
MIDGAME = [2, 2, 4, 4, 0, 8, 0, 8, 16, 0, 0, 32, 0, 0, 64, 64]


def ladder(size):
    """Every tile that a board can reach, bar the 2 and 4 that other pictures have."""
    return [0] + [8 << step for step in range(size * size - 1)]


# A step is a button; "+button" to hold one; a wait in ms; or "=name" for a picture.
SCENARIOS = {"first": (None, {}, "=start left down right up =moves")}
for _number, _theme in enumerate(("night", "warm", "heat", "original")):
    _settings = {"theme": _number}
    for _size in (3, 4, 5, 6):
        _high = dict(_settings, won=True, moves=78204, score=15 << _size * _size + 1)
        SCENARIOS[f"{_theme}-{_size}x{_size}"] = (ladder(_size), _high, "=tiles")
    SCENARIOS[_theme + "-move"] = (MIDGAME, _settings, "+left 47 =slide 96 =pop 300 =cheer a =hint")
    SCENARIOS[_theme + "-win"] = (NEARLY_WON, _settings, "left 900 =card a menu down a =question")
    SCENARIOS[_theme + "-loss"] = (NEARLY_LOST, _settings, "left 900 =card up =board 900 a =next")
    SCENARIOS[_theme + "-both"] = (NEARLY_BOTH, _settings, "left 900 =card")
    SCENARIOS[_theme + "-menu"] = (
        MIDGAME,
        dict(_settings, score=1234),
        "menu =top up =bottom a =help a =more b up up a =statistics a =reset b b down a 978 =demo",
    )
SCENARIOS["night-best"] = (NEARLY_BEST, {"score": 7000, "moves": 480}, "left 900 =card")
SCENARIOS["night-rules"] = (
    MIDGAME,
    {"classic": True},
    "=board menu down down down =menu" + " down" * 7 + " =language",
)
SCENARIOS["higher"] = ([2048, 2048] + NEARLY_WON[2:], {"won": True}, "left 300 =card 1500 =board")
for _name in ("move", "win", "loss", "both", "menu", "best", "rules"):
    _values, _settings, _steps = SCENARIOS["night-" + _name]
    SCENARIOS["zh-" + _name] = (_values, dict(_settings, language="zh"), _steps)


def play(name, wiring, chip):
    """Return a scenario's pictures by name."""
    values, settings, steps = SCENARIOS[name]
    handheld = Handheld(wiring, chip)
    if values:
        preset(handheld, values, **settings)
    pictures = {}

    def script():
        yield from handheld.boot()
        for step in steps.split():
            if step[0] == "=":
                pictures[f"{name}-{step[1:]}"] = handheld.panel.picture()
            elif step[0] == "+":
                handheld.held.add(step[1:])
            elif step.isdigit():
                yield int(step)
            else:
                yield from handheld.tap(step)

    handheld.run(script())
    assert not handheld.errors
    return pictures


def main():
    chip, wiring = sys.argv[1], eval(sys.argv[2])
    for name in sys.argv[3:]:
        for title, picture in play(name, wiring, chip).items():
            print(title, crc32(picture))


if __name__ == "__main__":
    main()
