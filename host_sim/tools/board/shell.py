"""Quotes the arguments of commands that are printed for the user to paste."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path, PurePath

# A command in a message follows a backtick. One from the board is written as the manual has it.
_COMMAND = re.compile(r"(?<=`)(?:python3 scripts/)?(arcade2048|mpremote|pip)(?= [a-z])")
_SCRIPTS = Path(__file__).resolve().parents[3] / "scripts"
_IS_POWERSHELL = sys.platform == "win32"  # It is Windows' default shell. Elsewhere, sh is assumed.
_NEEDS_NO_QUOTES = re.compile(r"[\w./:+-]+")
# What a shell still acts on between double quotes. PowerShell counts curly quotes as quotes.
_ACTIVE_IN_SH = re.compile(r'["$`\\!]')
_ACTIVE_IN_POWERSHELL = re.compile(r'["$`\u201c-\u201e]')


def quote(argument: object) -> str:
    """Return an argument as the user's shell must be given it. A path is made `plain` first."""
    text = plain(str(argument)) if isinstance(argument, PurePath) else str(argument)
    if _NEEDS_NO_QUOTES.fullmatch(text.replace("\\", "/") if _IS_POWERSHELL else text):
        return text
    if not (_ACTIVE_IN_POWERSHELL if _IS_POWERSHELL else _ACTIVE_IN_SH).search(text):
        return f'"{text}"'  # The one form that every shell reads.
    if _IS_POWERSHELL:
        return "'" + re.sub(r"['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
    return shlex.quote(text)


def pasteable(message: str) -> str:
    """Return a message whose commands work in the user's shell, which may not have them on PATH."""
    return _COMMAND.sub(lambda found: program(found[1]), message)


def program(name: str) -> str:
    """Return how the user's shell can run one of this Python environment's programs."""
    if Path.cwd() == _SCRIPTS.parent and (_SCRIPTS / name).exists():  # As the manual writes it.
        return f"{'py -3' if _IS_POWERSHELL else 'python3'} scripts/{name}"
    in_environment = shutil.which(name, path=sysconfig.get_path("scripts"))
    on_path = shutil.which(name)
    if not in_environment or (on_path and os.path.samefile(in_environment, on_path)):
        return name
    quoted = quote(Path(in_environment))
    return f"& {quoted}" if _IS_POWERSHELL and quoted[0] in "'\"" else quoted


def plain(path: str) -> str:
    """Put ./ before a path that could be taken for an option, a home folder or a board's file."""
    return f"./{path}" if path.startswith(("-", "~", ":")) else path
