"""`doctor --test`: tries each part of the hardware with the owner, and works out corrections."""

import json
import re

from host_sim.models.buttons import KEYS as BUTTON_KEYS, pin_of
from host_sim.problem import Problem
from host_sim.tools.board.device import Device
from host_sim.tools.doctor.report import Report
from host_sim.tools.install.installer import not_plain
from host_sim.tools.install.survey import survey_installed
from host_sim.wiring import cf2

_WIDTH, _HEIGHT = cf2.KEYS["DISPLAY_WIDTH"], cf2.KEYS["DISPLAY_HEIGHT"]
_CFG0, _CFG2, _MOTOR = cf2.KEYS["DISPLAY_CFG0"], cf2.KEYS["DISPLAY_CFG2"], cf2.KEYS["PIN_VIBRATION"]
_MY, _MX, _MV, _BGR, _INVERT = 0x80, 0x40, 0x20, 0x08, 1 << 24
_COLOUR_FIXES = {"red": 0, "blue": _BGR, "cyan": _INVERT, "yellow": _BGR | _INVERT}
_CORNERS = ("top left", "top right", "bottom left", "bottom right")
_PRESS_MS = 10_000
_TRIES = 6


def _answer(question: str) -> str:
    try:
        return re.sub(r"[\s-]+(?=[a-z])", " ", input(question + " ").strip().lower())
    except EOFError:
        raise Problem("The test needs your answers. Run it in a terminal.") from None


def ask(question: str, *choices: str) -> str:
    """Return one of `choices`, which the user may shorten."""
    while True:
        typed = _answer(f"{question} [{'/'.join(choices)}]")
        matches = [choice for choice in choices if typed and choice.startswith(typed)]
        if len(matches) == 1:
            return matches[0]


def _yes(question: str) -> bool:
    return ask(question, "yes", "no") == "yes"


def _pixels(question: str) -> int:
    while not re.fullmatch(r"-?[0-9]{0,2}", typed := _answer(question)) or typed == "-":
        print("Type a whole number, such as 2 or -1.")
    return int(typed or 0)


def turned(config: int, corner: str, along_short_side: bool) -> int:
    """Return the DISPLAY_CFG0 that is upright, given how the card looks under `config`."""
    if along_short_side:
        config ^= _MV
    mirrors_x, mirrors_y = (_MX, _MY) if config & _MV else (_MY, _MX)
    if "right" in corner:
        config ^= mirrors_x
    if "bottom" in corner:
        config ^= mirrors_y
    return config


def _correction(table: cf2.Table) -> cf2.Table:
    """Ask what is wrong with the card, and return the entries to try next."""
    look = ask(
        "Is the screen blank, scrambled, or is the card there?", "blank", "scrambled", "card"
    )
    if look != "card":
        megahertz = cf2.pinmap.entry(table, "DISPLAY_CFG2") & 0xFF
        return {_CFG2: 4 if megahertz == 8 else 8}  # A slower clock.
    large = cf2.pinmap.entry(table, "DISPLAY_WIDTH") >= 320
    size = ask("Is it about the right size?", "yes", "too small", "too large")
    if size != "yes" and large == (size == "too large"):
        return {_WIDTH: 160, _HEIGHT: 128} if large else {_WIDTH: 320, _HEIGHT: 240}
    config: int = cf2.pinmap.display_config(table)
    corner = ask("In which corner is the square that the arrow starts from?", *_CORNERS)
    upright = ask("Does the arrow lie flat, or stand upright?", "flat", "upright") == "upright"
    fixed = turned(config, corner, upright)
    fixed ^= _COLOUR_FIXES[ask("What colour is the largest of the three patches?", *_COLOUR_FIXES)]
    if fixed == config:  # Edges can be judged only once the card is the right way up.
        for shift, near, far in ((8, "left", "right"), (16, "top", "bottom")):
            strip = _pixels(f"Pixels of noise along the {far} edge (negative if along the {near}):")
            offset = min(255, max(0, (fixed >> shift & 0xFF) + strip))
            fixed = fixed & ~(0xFF << shift) | offset << shift
    return {_CFG0: fixed}


def _begin(device: Device, table: cf2.Table) -> None:
    device.restart()
    device.load("checks")
    device.call("begin", {key: value for key, value in table.items() if key in cf2.NAMES})


def _picture(device: Device, report: Report, table: cf2.Table) -> cf2.Table:
    """Return the entries that put the picture right."""
    print("The screen should show a thin white frame on all four edges, an arrow pointing right")
    print("from the top left corner, and red, green and blue patches.")
    fixes: cf2.Table = {}
    for _ in range(_TRIES):
        _begin(device, table | fixes)
        device.call("card")
        if _yes("Is the picture exactly so?"):
            report.fact("Picture", "right, once corrected" if fixes else "right")
            return fixes
        fixes |= _correction(table | fixes)
        print("Trying a correction.")
    report.fault("The picture is still wrong. See docs/troubleshooting.md, and file this report.")
    return {}


def _buttons(device: Device, report: Report, table: cf2.Table) -> cf2.Table:
    """Return the entries that put swapped buttons right."""
    names, keys = list(BUTTON_KEYS), list(BUTTON_KEYS.values())
    fixes: cf2.Table = {}
    for name, key in BUTTON_KEYS.items():
        print(f"Press {name.upper()} on the handheld.")
        seen = device.call("press", _PRESS_MS)
        if seen is None:
            report.fault(f"{name.upper()} was not seen. Check {cf2.NAMES[key]} in docs/boards.md.")
        elif keys[seen] != key:
            report.fact("Button", f"{name.upper()} reads as {names[seen].upper()}")
            fixes[key] = table.get(keys[seen], -1)
        else:
            report.fact("Button", f"{name.upper()} works")
    if sorted(fixes.values()) != sorted(table.get(key, -1) for key in fixes):
        report.fault("Some buttons read as others. Run the test again, pressing only as asked.")
        return {}
    return fixes


def walk_through(device: Device) -> bool:
    """Run every check, and return whether all passed."""
    identity, survey = survey_installed(device)
    if survey.overrides is None:
        raise Problem(not_plain(device))
    table = survey.table
    if complaint := cf2.missing(table):
        raise Problem(f"Nothing can be tested: {complaint}.{cf2.pinmap.REMEDY}")
    report = Report()
    report.fact("Board", str(identity))
    fixes = _picture(device, report, table)
    fixes |= _buttons(device, report, table)
    device.call("buzz", (1047, 1319, 1568), 0)
    if not _yes("Did you hear three rising notes?"):
        report.fault("No sound. It needs MicroPython 1.29; then check PIN_SPEAKER_AMP's polarity.")
    if pin_of(table, _MOTOR) is None:
        report.fact("Motor", "none in the pin table")
    else:
        device.call("buzz", (), 400)
        if not _yes("Did the handheld vibrate?"):
            report.fault("No vibration. Try fresh batteries; then check PIN_VIBRATION.")
    if device.call("save"):
        report.fact("Flash", "a test record was written and read back")
    else:
        report.fault(
            f"Saving does not work. {device.command('doctor')} shows whether there is room."
        )
    if fixes:
        entries = {
            cf2.NAMES[key]: hex(value) if key == _CFG0 else value
            for key, value in (survey.overrides | fixes).items()
        }
        report.fault(
            "The pin table needs correcting. Save this line as board.json, and run"
            f" {device.command('flash', '--board', 'board.json')}:\n{json.dumps(entries)}"
        )
    return report.finish()
