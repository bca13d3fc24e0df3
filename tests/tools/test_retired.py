"""The released functions in `host_sim.retired` still do what they did, under their old paths."""

import ast
import struct
import zlib

import pytest

from host_sim.problem import Problem
from host_sim.tools import compiler, pack, trimming

COUNTER = b"""
class Counter:
    def __init__(self, first_count):
        self._running_total = first_count

    def add(self, some_amount, by_keyword):
        self._running_total += some_amount * by_keyword
        return self._running_total

print(Counter(40).add(1, by_keyword=2))
"""


@pytest.fixture(scope="module")
def trimmed():
    return compiler.compile_all({"game/counter": COUNTER}, "armv6m")["game/counter"]


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        (b"some_amount", False),
        (b"_running_total", False),
        (b"by_keyword", True),
        (b"Counter", True),
    ],
)
def test_a_module_of_the_game_loses_the_names_that_only_it_uses(trimmed, name, kept):
    assert (name in trimmed) is kept


def test_a_trimmed_module_still_runs(trimmed, micropython, tmp_path):
    (tmp_path / "counter.mpy").write_bytes(trimmed)
    program = f"import sys; sys.path.append({str(tmp_path)!r}); import counter"
    assert micropython("-c", program) == "42\n"


@pytest.mark.parametrize("path", ["mine", "hardware/lcd"])
def test_a_makers_module_and_a_driver_keep_their_parameters(path):
    assert b"some_amount" in compiler.compile_all({path: COUNTER}, "armv6m")[path]


def test_a_parameter_stays_if_another_module_passes_it_by_name():
    compiled = compiler.compile_all(
        {"game/counter": COUNTER, "mine": b"f(some_amount=1)"}, "armv6m"
    )
    assert b"some_amount" in compiled["game/counter"]


@pytest.mark.parametrize("other", [b"counter._running_total = 0", b"class Mine(Counter): pass"])
def test_private_names_stay_if_another_module_may_reach_them(other):
    compiled = compiler.compile_all({"game/counter": COUNTER, "mine": other}, "armv6m")
    assert b"_running_total" in compiled["game/counter"]


@pytest.mark.parametrize(
    ("body", "left"),
    [
        (b"TYPE_CHECKING = const(False)", b"\n_TYPE_CHECKING = const(False)"),
        (b"print(const(1))", b"from micropython import const\nprint(const(1))"),
    ],
)
def test_const_is_imported_only_where_the_compiler_does_not_fold_it(body, left):
    source = b"from micropython import const\n" + body
    assert trimming.without_idle_imports(source, ast.parse(source)) == left


@pytest.mark.parametrize(
    ("source", "idle"), [(b"", True), (b'"Words."', True), (b"x = 1", False), (b"def (", False)]
)
def test_a_module_may_be_only_a_docstring(source, idle):
    assert compiler.is_only_a_docstring(source) is idle


def test_the_start_up_order_leaves_out_imports_that_wait():
    modules = {
        "main": b"import app\nif TYPE_CHECKING: import typed\ndef later(): import lazy",
        "app/__init__": b"def run(): from view import text",
        **dict.fromkeys(["view/text", "view/__init__", "typed", "lazy"], b""),
    }
    assert compiler.start_up_order(modules) == [
        "main",
        "app/__init__",
        "view/__init__",
        "view/text",
    ]


def test_a_module_is_deflated_only_if_that_is_shorter():
    assert zlib.decompress(pack.deflate(COUNTER)) == COUNTER
    assert pack.deflate(b"M") == b"M"


def test_a_packs_index_leads_to_each_module_and_its_checksum():
    made = pack.lay_out({"main": b"first", "game/play": b"second"})
    index, body = made.stream[: made.index_bytes - 4], made.stream[made.index_bytes :]
    entries = {key: body[at : at + size] for key, at, size in struct.iter_unpack("<IIH", index)}
    checksum = struct.pack("<I", zlib.crc32(b"second", made.build))
    assert entries[zlib.crc32(b"/game/play.mpy") >> 2] == b"second" + checksum


def test_a_packs_parts_join_up_in_the_order_of_their_names():
    made = pack.lay_out({"main": bytes(range(256)) * 20})
    assert list(made.parts()) == ["pack2048.00", "pack2048.01"]
    assert b"".join(made.parts().values()) == made.stream


def test_a_module_that_is_too_large_for_a_pack_is_named():
    with pytest.raises(Problem, match=r"big\.mpy is over the limit"):
        pack.lay_out({"big": bytes(1 << 16)})
