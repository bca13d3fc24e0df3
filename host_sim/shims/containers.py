"""`array` and `collections` for a program: CPython's types, with only what a board's have."""

import array as real_array
import collections
from typing import Any, NoReturn


def _with_only(kind: type, methods: str) -> Any:
    """Return a subclass in which any other public name of `kind` is missing."""

    def missing(name: str) -> property:
        def get(instance: object) -> NoReturn:
            raise AttributeError(f"on a board, '{kind.__name__}' object has no attribute '{name}'")

        return property(get)

    others = {name for name in vars(kind) if name[0] != "_"} - set(methods.split())
    return type(kind.__name__, (kind,), {name: missing(name) for name in others})


array = _with_only(real_array.array, "append extend")
OrderedDict = _with_only(
    collections.OrderedDict, "clear copy fromkeys items keys pop popitem setdefault update values"
)


class deque(_with_only(collections.deque, "append appendleft extend pop popleft")):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        if len(arguments) not in (2, 3) or not isinstance(arguments[1], int):
            raise TypeError("on a board, a deque needs its items and a limit, as in deque((), 10)")
        super().__init__(*arguments[:2])


def namedtuple(name: str, fields: Any) -> Any:
    """A board's takes no options."""
    return collections.namedtuple(name, fields)
