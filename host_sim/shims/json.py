"""MicroPython's `json`, where CPython's differs in what it would store."""

import json
from typing import Any, NoReturn


def _refuse(constant: str) -> NoReturn:
    raise ValueError("syntax error in JSON")


def dumps(value: object, **options: Any) -> str:
    """Any character is written as it is."""
    return json.dumps(value, **{"ensure_ascii": False, **options})


def loads(text: str | bytes, **options: Any) -> Any:
    """There is no NaN or infinity."""
    return json.loads(text, **{"parse_constant": _refuse, **options})
