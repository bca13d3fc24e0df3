"""MicroPython's `json`, where CPython's differs in what it would store."""

import json
from typing import Any, NoReturn


def _refuse(constant: str) -> NoReturn:
    raise ValueError("syntax error in JSON")


def dumps(value: object, *, separators: tuple[str, str] | None = None) -> str:
    """Any character is written as it is."""
    return json.dumps(value, ensure_ascii=False, separators=separators)


def loads(text: str | bytes) -> Any:
    """There is no NaN or infinity."""
    return json.loads(text, parse_constant=_refuse)


def dump(value: object, file: Any, **options: Any) -> None:
    file.write(dumps(value, **options))


def load(file: Any) -> Any:
    return loads(file.read())
