"""The modules that a board has built in, as a program finds them."""

import asyncio as real_asyncio
import builtins
import errno
import functools
import importlib
import io
import random
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from host_sim.models import BoardModule, NotSimulated, StandIn
from host_sim.models.handheld import Handheld
from host_sim.models.modules import OS_LACKS
from host_sim.shims import asyncio, containers, deflate, framebuf, json, streams, struct, time
from host_sim.shims.pointers import RAM, AddressSpace
from host_sim.simulator import tracebacks

# For these modules CPython's own will do, with only the names that a board's have.
_FROM_CPYTHON = {
    "binascii": "a2b_base64 b2a_base64 crc32 hexlify unhexlify",
    "hashlib": "sha256",
    "heapq": "heapify heappop heappush",
    "math": (
        "acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh degrees e erf erfc exp expm1"
        " fabs factorial floor fmod frexp gamma inf isclose isfinite isinf isnan ldexp lgamma log"
        " log10 log2 modf nan pi pow radians sin sinh sqrt tan tanh tau trunc"
    ),
    "platform": "libc_ver platform python_compiler",
    "re": "compile match search sub",
}
_WITH_U_NAMES = (
    "array asyncio binascii collections errno hashlib heapq io json machine os platform random re"
    " select struct sys time"
)
_BUILT_INS = (
    "ArithmeticError AssertionError AttributeError BaseException EOFError Ellipsis Exception"
    " GeneratorExit ImportError IndentationError IndexError KeyError KeyboardInterrupt LookupError"
    " MemoryError NameError NotImplemented NotImplementedError OSError OverflowError RuntimeError"
    " StopAsyncIteration StopIteration SyntaxError SystemExit TypeError UnicodeError ValueError"
    " ZeroDivisionError __build_class__ abs all any bin bool bytearray bytes callable chr"
    " classmethod complex delattr dict dir divmod enumerate eval filter float frozenset getattr"
    " globals hasattr hash help hex id int isinstance issubclass iter len list locals map max"
    " memoryview min next object oct ord pow property range repr reversed round set setattr slice"
    " sorted staticmethod str sum super tuple type zip"
)
_RANDOM = "choice getrandbits randint random randrange seed uniform"
_TIME = "sleep ticks_add ticks_cpu ticks_diff ticks_ms ticks_us"
_OS = "chdir getcwd ilistdir listdir mkdir remove rename rmdir stat sync unlink urandom"
_SYS = "byteorder exit maxsize stderr stdout version version_info"
_ASYNCIO = "CancelledError Event Lock Task TimeoutError current_task wait_for"
_ASYNCIO_LACKS = "Loop ThreadSafeFlag StreamReader StreamWriter open_connection start_server"


def modules(
    handheld: Handheld,
    stand_ins: dict[str, Any],
    board_open: Callable[..., Any],
    spend: Callable[[int], None],
    memory: AddressSpace,
) -> dict[str, Any]:
    """Return them by name. They are the game's `stand_ins`, with what only a program needs."""
    found = stand_ins | {
        name: _only(importlib.import_module(name), names) for name, names in _FROM_CPYTHON.items()
    }
    clock = handheld.clock
    generator = random.Random(handheld.urandom(8))  # So that --seed repeats a run.
    print_exception = functools.partial(_print_exception, handheld)
    tasks = asyncio.additions(clock, print_exception)
    timekeeping = _names(stand_ins["time"], _TIME) | time.functions(clock, handheld.chip)
    found.update(
        array=_only(containers, "array"),
        asyncio=BoardModule("asyncio", _ASYNCIO_LACKS, _only(real_asyncio, _ASYNCIO), **tasks),
        cmath=BoardModule("cmath", "*"),
        collections=_only(containers, "OrderedDict deque namedtuple"),
        deflate=deflate,
        errno=errno,
        string=BoardModule("string", "templatelib"),
        framebuf=StandIn(None, **framebuf.timed(spend)),
        json=_only(json, "dump dumps load loads"),
        random=_only(generator, _RANDOM),
        struct=_only(struct, "calcsize pack pack_into unpack unpack_from"),
        time=StandIn(None, **timekeeping),
        uctypes=_uctypes(handheld, stand_ins["uctypes"], memory),
        vfs=_vfs(handheld, stand_ins["vfs"]),
        # These two pass nothing on to CPython's, which could reach the laptop's files.
        io=StandIn(None, open=board_open, IOBase=streams.IOBase, **_names(io, "BytesIO StringIO")),
        os=BoardModule("os", OS_LACKS, sep="/", **_names(stand_ins["os"], _OS)),
    )
    if handheld.chip == "samd":
        found["samd"] = BoardModule("samd", "*", Flash=lambda: StandIn(readblocks=None))
    implementation = SimpleNamespace(name="micropython", version=(1, handheld.minor_version, 0, ""))
    found["sys"] = BoardModule("sys", "stdin", _only(sys, _SYS), argv=[], platform=handheld.chip)
    vars(found["sys"]).update(implementation=implementation, print_exception=print_exception)
    return found | {"u" + name: found[name] for name in _WITH_U_NAMES.split()}


def built_ins() -> dict[str, Any]:
    """Return those of CPython's built-ins that a board has too, and that work as they are."""
    return _names(builtins, _BUILT_INS)


def _print_exception(handheld: Handheld, error: BaseException, file: Any = None) -> None:
    if file is None and (described := tracebacks.describe(error, handheld.files)):
        handheld.errors.append(error)
        print(described, file=sys.stderr)
    else:
        handheld.print_exception(error, streams.for_text(file))


def _vfs(handheld: Handheld, for_flash: Any) -> StandIn:
    """It has only what is needed to mount the board's own filesystem again."""

    def mount(filesystem: object = None, path: str = "/", *, readonly: bool = False) -> Any:
        if filesystem is None:
            return [(handheld.files, "/")]
        if path != "/":
            raise NotSimulated("second filesystem")
        return handheld.files.mount(readonly)

    return StandIn(
        for_flash,
        VfsLfs2=lambda flash, progsize: handheld.files,
        mount=mount,
        umount=lambda path: None,
    )


def _uctypes(handheld: Handheld, for_flash: Any, memory: AddressSpace) -> StandIn:
    def addressof(buffer: Any) -> Any:
        is_flash = handheld.flash and buffer is handheld.flash.data
        return for_flash.addressof(buffer) if is_flash else memory.address_of(buffer)

    def bytearray_at(address: int, size: int) -> Any:
        is_heap = address >= RAM and not handheld.backup.holds(address, size)
        return (memory if is_heap else for_flash).bytearray_at(address, size)

    def bytes_at(address: int, size: int) -> bytes:
        return bytes(bytearray_at(address, size))

    return BoardModule(
        "uctypes", "*", addressof=addressof, bytearray_at=bytearray_at, bytes_at=bytes_at
    )


def _only(module: object, names: str) -> StandIn:
    return StandIn(None, **_names(module, names))


def _names(holder: object, names: str) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in names.split()}
