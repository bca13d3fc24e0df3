"""The SAMD51's brown-out detector, which resets the chip before flat batteries can spoil a write.

Registers are from asf4, samd51/include/component/supc.h. The order of the steps is that of
Adafruit's bootloader (adafruit/uf2-samdx1, src/main.c).
"""

from umachine import mem32, reset_cause

_STATUS = const(0x4000180C)
_READY = const(1)
_BELOW_LEVEL = const(2)
_SYNCHRONISED = const(4)

_BOD33 = const(0x40001810)
_ENABLE = const(0x02)
_ACTION = const(0x0C)
_ACTION_RESET = const(0x04)
_LEVEL = const(0xFF0000)  # 1.5 V, and 6 mV for each step.
_GOOD_LEVEL = const(200 << 16)  # 2.7 V
_LOW_LEVEL = const(50 << 16)  # 1.8 V. The chip is rated down to 1.71.

# Bits of the last reset's cause (rstc.h). Should both be set, it counts as a power-on.
_POWER_ON = const(0x01)
_BROWN_OUT = const(0x04)
_MOST_TRIES = const(100)  # A wait on a register gives up after some milliseconds.


def _wait_for(flag: int) -> None:
    for _ in range(_MOST_TRIES):
        if mem32[_STATUS] & flag:
            return
    raise OSError


def _write(detector: int) -> None:
    mem32[_BOD33] = detector
    _wait_for(_SYNCHRONISED)


def _configure(level: int, action: int) -> None:
    """The detector's fields may change only while it is disabled."""
    _write(mem32[_BOD33] & ~_ENABLE)
    _write(mem32[_BOD33] & ~(_LEVEL | _ACTION) | level | action)
    _write(mem32[_BOD33] | _ENABLE)
    _wait_for(_READY)


def arm_detector() -> bool:
    """Arm it at 2.7 V for good cells or at 1.8 V for low ones, and return whether they are low.

    Tired cells sag under each load and recover after it, so they would reset the chip again and
    again. So cells that were once low go on counting as low. Two things show that they were, even
    after a soft reset: the cause of the last reset, and the detector's level.
    """
    detector = mem32[_BOD33]
    is_armed = detector & (_ENABLE | _ACTION) == _ENABLE | _ACTION_RESET
    level = detector & _LEVEL if is_armed else 0
    if level == _LOW_LEVEL:
        return True
    is_low = bool(reset_cause() & (_POWER_ON | _BROWN_OUT) == _BROWN_OUT)
    if level >= _GOOD_LEVEL and not is_low:  # A bootloader may have chosen a higher level.
        return False
    try:
        if not is_low:
            _configure(_GOOD_LEVEL, 0)  # With no action, it only compares.
            is_low = bool(mem32[_STATUS] & _BELOW_LEVEL)
        _configure(_LOW_LEVEL if is_low else _GOOD_LEVEL, _ACTION_RESET)
    except OSError:  # A detector that does not answer must not stop the game or its saves.
        pass
    return is_low
