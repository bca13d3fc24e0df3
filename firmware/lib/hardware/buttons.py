"""Works out from the pin table how each button is wired (pxt, game/controllerbuttons.cpp)."""

import sys

from machine import ADC, Pin

from hardware.dpad import MENU, Dpad
from hardware.pinmap import entry, pin_number

if sys.platform == "rp2":
    from hardware.rp2 import catch_presses

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from typing import Any

    from hardware.pins import Pins

# In the order of `dpad`'s numbers. The last two open the menu as well.
_BUTTON_NAMES = const(("LEFT", "RIGHT", "UP", "DOWN", "A", "B", "MENU", "MENU2", "SOFT_RESET"))

# An entry's number is a pin, or else one of these plus a bit of the register or a stick's pin.
_REGISTER_HIGH = const(1000)
_REGISTER_LOW = const(1050)
_STICK_HIGH = const(1100)
_STICK_LOW = const(1200)
_STICK_END = const(1300)
_BITS = const(8)  # In the register.

# The flags of a button on a pin: its level when pressed, and its pull.
_ACTIVE_HIGH = const(0x01)
_PULL_MASK = const(0xF0)
_PULL_DOWN = const(0x10)
_PULL_UP = const(0x20)

_adcs: dict[int, ADC] = {}  # The samd port refuses a second ADC object for a pin.


def _adc(number: int, pins: "Pins") -> ADC:
    pin = pins.take(number)
    if number not in _adcs:
        # On a SAMD51, measure against the supply as MakeCode does.
        options: Any = {} if sys.platform == "rp2" else {"vref": 1}
        _adcs[number] = ADC(pin, **options)
    return _adcs[number]


def wire_buttons(table: dict[int, int], pins: "Pins") -> Dpad:
    """Return the buttons' driver. Raises ValueError for an entry that is no kind of button."""
    direct = []
    # For each bit of the register, the buttons that a 0 and a 1 stand for.
    shifted = [[0, 0] for _ in range(_BITS)]
    axes: dict[int, list[int]] = {}  # For each analog pin, the buttons at its high and low ends.
    for index, name in enumerate(_BUTTON_NAMES):
        button = 1 << min(index, MENU)
        number = pin_number(table, "PIN_BTN_" + name)
        if number is None:
            continue
        if number < _REGISTER_HIGH:
            flags = entry(table, "PIN_BTN_" + name) >> 16 & 0xFF or _PULL_UP
            pulls: Any = {_PULL_DOWN: Pin.PULL_DOWN, _PULL_UP: Pin.PULL_UP}  # The stubs omit None.
            pin = pins.take(number)
            pin.init(Pin.IN, pulls.get(flags & _PULL_MASK))
            direct.append((button, pin, flags & _ACTIVE_HIGH))
        elif number < _STICK_HIGH and (bit := number % (_REGISTER_LOW - _REGISTER_HIGH)) < _BITS:
            level = 1 if number < _REGISTER_LOW else 0
            shifted[_BITS - 1 - bit][level] |= button  # Bit 7 comes out first.
        elif _STICK_HIGH <= number < _STICK_END:
            end = 0 if number < _STICK_LOW else 1
            axes.setdefault(number % (_STICK_LOW - _STICK_HIGH), [0, 0])[end] |= button
        else:
            raise ValueError(f"{number} is not a button")
    register = None
    if any(map(any, shifted)):
        data = pins.take(entry(table, "PIN_BTNMX_DATA"))
        data.init(Pin.IN, Pin.PULL_DOWN)
        latch = pins.output(pin_number(table, "PIN_BTNMX_LATCH"), 1)
        clock = pins.output(pin_number(table, "PIN_BTNMX_CLOCK"), 1)
        register = (latch, clock, data, shifted)
    sticks = [(_adc(number, pins), ends) for number, ends in axes.items()]
    dpad = Dpad(direct, register, sticks, entry(table, "ANALOG_BUTTON_THRESHOLD"))
    if sys.platform == "rp2":
        catch_presses(dpad, direct)
    return dpad
