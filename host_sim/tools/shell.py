"""Quotes the arguments of commands that are printed for the user to paste."""

import os
import re
import shlex


def quote(argument: object) -> str:
    """Return an argument as this system's shell must be given it."""
    text = str(argument)
    if os.name != "nt":
        return shlex.quote(text)
    return text if re.fullmatch(r"[\w./\\:+-]+", text) else f'"{text}"'
