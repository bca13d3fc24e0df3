"""`micropython` for CPython. Viper source runs as it is, with memoryviews for pointers.

So a pointer that strays from its buffer raises here, where on a board it would corrupt memory.
"""

import builtins
import functools
from collections.abc import Callable
from typing import Any, Literal, TypeVar

T = TypeVar("T")


def const(value: T) -> T:
    return value


def native(function: T) -> T:
    return function


def heap_lock() -> None:
    """CPython's heap cannot be locked."""


heap_unlock = heap_lock


class _Address:
    """`uint(pointer)`. Adding a number of bytes gives what is left of the buffer from there."""

    def __init__(self, pointer: memoryview) -> None:
        self._pointer = pointer

    def __add__(self, size: int) -> memoryview:
        items, odd = divmod(size, self._pointer.itemsize)
        if odd or items < 0:
            raise IndexError("a pointer may only step forwards, by whole items")
        return self._pointer[items:]


def _pointer(item: Literal["B", "H", "I"]) -> Callable[[Any], memoryview]:
    def point(buffer: Any) -> memoryview:
        if type(buffer) is memoryview and buffer.format == item:
            return buffer
        return memoryview(buffer).cast("B").cast(item)

    return point


CASTS = {"ptr8": _pointer("B"), "ptr16": _pointer("H"), "ptr32": _pointer("I"), "uint": _Address}
# MicroPython's compiler knows these names, so the firmware does not import them.
vars(builtins).update(CASTS, const=const)


def viper(function: Any) -> Callable[..., Any]:
    """Convert the arguments that are annotated as pointers, as the real one does.

    An annotation is a cast or its name. It is looked up from the function, because a program
    has the casts of `pointers` in place of these.
    """
    scope = function.__builtins__ | function.__globals__
    casts = {name: scope[name] for name in ("ptr", "ptr8", "ptr16", "ptr32") if name in scope}
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    annotations = [function.__annotations__.get(name, "") for name in names]
    kinds = [casts.get(kind, kind) for kind in annotations]
    pointers = [(at, kind) for at, kind in enumerate(kinds) if kind in casts.values()]

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        converted = list(arguments)
        for at, point in pointers:
            converted[at] = point(converted[at])
        return function(*converted)

    return call if pointers else function
