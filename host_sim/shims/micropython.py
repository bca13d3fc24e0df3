"""`micropython` for CPython. Viper source runs as it is, with memoryviews for pointers."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, Literal, TypeVar

T = TypeVar("T")


def const(value: T) -> T:
    return value


def _pointer(item: Literal["B", "H", "I"]) -> Callable[[Any], memoryview]:
    return lambda buffer: memoryview(buffer).cast("B").cast(item)


def viper(function: FunctionType) -> FunctionType:
    function.__globals__.update(ptr8=_pointer("B"), ptr16=_pointer("H"), ptr32=_pointer("I"))
    return function
