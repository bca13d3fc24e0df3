"""The SAMD51's brown-out detector, which resets the chip before flat batteries can spoil a write.

Registers are from asf4, samd51/include/component/supc.h. The order of the steps is that of
Adafruit's bootloader (adafruit/uf2-samdx1, src/main.c).
"""

from machine import mem32, reset_cause

_STATUS = const(0x4000180C)
_READY = const(1)
_BELOW_LEVEL = const(2)
_SYNCHRONISED = const(4)

_BOD33 = const(0x40001810)
_ENABLE = const(0x02)
_ACTION = const(0x0C)
_ACTION_RESET = const(0x04)
_LEVEL = const(0xFF0000)  # 1.5 V, and 6 mV for each step.
_RESET_LEVEL = const(200 << 16)  # 2.7 V
_LOWER_LEVEL_STEP = const(25 << 16)  # 0.15 V
_HEADROOM = const(33 << 16)  # 0.2 V

_BROWN_OUT = const(0x04)  # In the cause of the last reset (rstc.h).
_MOST_TRIES = const(100)  # A wait on a register gives up after some milliseconds.


def _wait_for(flag: int) -> None:
    for _ in range(_MOST_TRIES):
        if mem32[_STATUS] & flag:
            return
    raise OSError


def _configure(level: int, action: int) -> None:
    """The detector's fields may change only while it is disabled."""
    mem32[_BOD33] &= ~_ENABLE
    _wait_for(_SYNCHRONISED)
    mem32[_BOD33] = mem32[_BOD33] & ~(_LEVEL | _ACTION) | level | action
    mem32[_BOD33] |= _ENABLE
    _wait_for(_READY)


def _is_above(level: int) -> bool:
    _configure(level, 0)
    return not mem32[_STATUS] & _BELOW_LEVEL


class Supply:
    """`low` is True while the supply is too low for the detector to be armed at 2.7 V."""

    def __init__(self) -> None:
        self.low = False

    def guard(self) -> None:
        """Arm the detector at the highest level, up to 2.7 V, that the supply is above.

        Tired cells sag with each load, and recover after it. So once they have been low, they must
        be well above a level, or the chip would reset again and again.
        """
        detector = mem32[_BOD33]
        resets = detector & (_ENABLE | _ACTION) == _ENABLE | _ACTION_RESET
        if resets and detector & _LEVEL >= _RESET_LEVEL:
            return
        was_low = self.low or reset_cause() & _BROWN_OUT
        try:
            self.low = not _is_above(_RESET_LEVEL + (_HEADROOM if was_low else 0))
            level = _RESET_LEVEL
            while self.low and level:
                level -= _LOWER_LEVEL_STEP
                if _is_above(level + _HEADROOM):
                    break
            _configure(level, _ACTION_RESET)
        except OSError:  # A detector that does not answer must not stop the game or its saves.
            pass
