"""Makes a program take about as long as it would on a board.

Each run of statements is given a call that charges the clock for it, by a count of its parts.
The prices match an emulated SAMD51 at 3 cycles an instruction. No real board has been timed.
"""

import ast
from collections.abc import Iterator
from typing import Any

from host_sim.models import PowerOff
from host_sim.models.clock import Clock

# In nanoseconds. Any other expression, such as a name or a sum, has the price of `ast.expr`.
_BYTECODE = {ast.expr: 1100, ast.Attribute: 2000, ast.Call: 10000}
_BY_DECORATOR = {
    "micropython.native": _BYTECODE | {ast.expr: 450},
    "micropython.viper": {ast.expr: 40, ast.Call: 0},  # Most of its calls are casts.
}
_BLOCKS = ("body", "orelse", "finalbody")
_SMALLEST_PAYMENT_NS = 50_000


class Pacer:
    """Takes the charges, and lets that much time pass."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._owed_ns = 0
        self.builtins = {"__spend__": self.spend, "__turn__": self._turn}

    def spend(self, duration_ns: int) -> None:
        self._owed_ns += duration_ns
        if self._owed_ns >= _SMALLEST_PAYMENT_NS and self._clock.powered:
            duration_us, self._owed_ns = divmod(self._owed_ns, 1000)
            self._clock.advance(duration_us)

    def _turn(self, duration_ns: int) -> bool:
        """A program may catch anything, so it is stopped between two turns of a loop."""
        if not self._clock.powered:
            raise PowerOff
        self.spend(duration_ns)
        return True


def add_charges(node: ast.AST, prices: dict[Any, int] = _BYTECODE) -> None:
    """Change a syntax tree so that it calls a `Pacer`'s built-ins as it runs."""
    for decorator in getattr(node, "decorator_list", ()):
        prices = _BY_DECORATOR.get(ast.unparse(decorator), prices)
    for child in ast.iter_child_nodes(node):
        add_charges(child, prices)
    for name in _BLOCKS:
        if isinstance(block := getattr(node, name, None), list):
            block[:] = _with_charges(block, prices)
    if isinstance(node, (ast.For, ast.While)):
        head = node.test if isinstance(node, ast.While) else node.target
        turn = _charge("__turn__", _price(head, prices) + 2 * prices[ast.expr], node)
        node.body.insert(0, ast.copy_location(ast.Expr(turn), node))
    elif isinstance(node, (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)):
        node.generators[-1].ifs.insert(0, _charge("__turn__", _price(node, prices), node))


def _with_charges(block: list[ast.stmt], prices: dict[Any, int]) -> Iterator[ast.stmt]:
    """A run ends at a statement with a block of its own, which may jump past what follows."""
    run = []
    for statement in block:
        run.append(statement)
        if hasattr(statement, "body") or statement is block[-1]:
            charge = _charge("__spend__", sum(_price(each, prices) for each in run), run[0])
            yield ast.copy_location(ast.Expr(charge), run[0])
            yield from run
            run = []


def _price(node: ast.AST, prices: dict[Any, int]) -> int:
    """Return the price of a statement or an expression, without the statements inside it."""
    own = prices.get(type(node), prices[ast.expr]) if isinstance(node, ast.expr) else 0
    parts = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.stmt))
    return own + sum(_price(part, prices) for part in parts)


def _charge(function: str, duration_ns: int, place: ast.AST) -> ast.Call:
    call = ast.Call(ast.Name(function, ast.Load()), [ast.Constant(duration_ns)], [])
    return ast.fix_missing_locations(ast.copy_location(call, place))
