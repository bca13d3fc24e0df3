"""Strict models of a handheld's parts, in the subset of Python that MicroPython runs too.

They take their numbers from the ports' sources and the parts' documentation, never from the
firmware, so that the two cannot share a mistake.
"""

_INSTEAD = {
    "machine.PWM": ". For sound, use buzzer.tone",
    "machine.I2C": ". For a display, use screen.Screen",
    "machine.SoftI2C": ". For a display, use screen.Screen",
}


class Violation(BaseException):
    """The firmware did what real hardware would not forgive. The game cannot catch this."""


class PowerOff(BaseException):
    """Unwinds the firmware when the power goes."""


class NotSimulated(Exception):
    """A program used something that a board has and the simulator lacks."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"the simulator has no {name}, though a board does{_INSTEAD.get(name, '')}"
        )


class StandIn:
    """Takes a module's place. Names that it lacks come from `real`, if that is given."""

    def __init__(self, real: object = None, **names: object) -> None:
        self._real = real
        for name, value in names.items():
            setattr(self, name, value)

    def __getattr__(self, name: str) -> object:
        if self._real is None:
            raise AttributeError(f"'module' object has no attribute '{name}'")
        return getattr(self._real, name)


class BoardModule(StandIn):
    """A stand-in that knows which of the board's own names it is `lacking`. "*" is all others."""

    def __init__(self, module: str, lacking: str, real: object = None, **names: object) -> None:
        super().__init__(real, **names)
        self._module, self._lacking = module, lacking.split()

    def __getattr__(self, name: str) -> object:
        if name in self._lacking or ("*" in self._lacking and not name.startswith("_")):
            raise NotSimulated(f"{self._module}.{name}")
        return super().__getattr__(name)


def require(condition: object, complaint: str) -> None:
    """Raise a `Violation` unless `condition` holds."""
    if not condition:
        raise Violation(complaint)
