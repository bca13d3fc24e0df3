"""What the player can choose in the menu. The menu and the saves both follow this one list."""

_OFF_ON = const(("off", "on"))


class Setting:
    """`value` is the index in `choices` of the one that is chosen.

    The name and the choices are keys for `tr`, and are also what is saved.
    """

    def __init__(self, name: str, choices: "tuple[str, ...] | list[str]", value: int) -> None:
        assert all(type(word) is str for word in [name] + list(choices)), "its words are strings"
        assert "=" not in name and not name.startswith("/"), "its name has no = and no leading /"
        assert isinstance(value, int) and 0 <= value < len(choices), "its value is a choice's index"
        self.name = name
        self.choices = choices
        self.value = self.default = value

    def choice(self) -> str:
        """Return the one that is chosen."""
        return self.choices[self.value]


class Settings:
    """To add a setting, add a line. The menu shows them in this order."""

    def __init__(self, volume: int, themes: list[str], languages: list[str]) -> None:
        """Start from the defaults. The board chooses the first volume."""
        self.all: list[Setting] = []
        self.volume = self._add("volume", ("off", "low", "medium", "high"), volume)
        self.rumble = self._add("rumble", _OFF_ON, 1)
        self.undo = self._add("undo", _OFF_ON, 1)
        self.hints = self._add("hints", _OFF_ON, 1)
        self.animation = self._add("animation", ("normal", "fast", "off"), 0)
        self.theme = self._add("theme", themes, 0)
        self.language = self._add("language", languages, 0)

    def _add(self, name: str, choices: "tuple[str, ...] | list[str]", default: int) -> Setting:
        self.all.append(Setting(name, choices, default))
        return self.all[-1]
