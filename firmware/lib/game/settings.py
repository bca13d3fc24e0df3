"""What the player can choose in the menu. The menu and the saves both follow this one list."""

_OFF_ON = ("Off", "On")


class Setting:
    """`value` is the place in `choices` of the one that is chosen."""

    def __init__(self, label: str, choices: "tuple[str, ...] | list[str]", value: int) -> None:
        self.label = label
        self.choices = choices
        self.value = value


class Settings:
    """To add a setting, add a line at the end: they are saved by their places in `all`."""

    def __init__(self, volume: int, themes: list[str]) -> None:
        """Start from the defaults. The board chooses the first volume."""
        self.all: list[Setting] = []
        self.volume = self._add("Volume", ("Off", "Low", "Medium", "High"), volume)
        self.rumble = self._add("Rumble", _OFF_ON, 1)
        self.undo = self._add("Undo", _OFF_ON, 1)
        self.hints = self._add("Hints", _OFF_ON, 1)
        self.animation = self._add("Animation", ("Normal", "Fast", "Off"), 0)
        self.theme = self._add("Theme", themes, 0)

    def _add(self, label: str, choices: "tuple[str, ...] | list[str]", default: int) -> Setting:
        self.all.append(Setting(label, choices, default))
        return self.all[-1]
