"""Rewrites a program to count its blocks and note its comparisons, for `src/feedback.rs`."""

from __future__ import annotations

import ast
import builtins
import operator
import os
import signal
import warnings
from array import array
from collections.abc import Callable
from types import CodeType
from typing import Any

_FEEDBACK = 197
_NUMBERS = (int, float)
_MOST_WORDS = 16
_OPERATORS = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}

_counts: list[int] = []
# By site: the outcomes, the nearest operands, the highest ones, and the measure of each pair.
_comparisons: dict[int, list[Any]] = {}
_words: dict[str, None] = {}
_real_exit = os._exit


def _note(a: Any, b: Any, site: int) -> tuple[Any, Any]:
    if type(a) is str:
        if len(_words) < _MOST_WORDS and type(b) is str and a != b:
            _words[a[:200]] = _words[b[:200]] = None
            # Characters are close in the way that numbers are.
            if len(a) == 1 == len(b):
                _note(ord(a), ord(b), site)
    elif type(a) in _NUMBERS and type(b) in _NUMBERS and -9e18 < a < 9e18 and -9e18 < b < 9e18:
        own = _comparisons.get(site)
        if own is None:
            own = _comparisons[site] = [0, 0, 0, 0, 0, 1 << 65, -1]
        if a == b:
            own[0] |= 2
            return a, b
        own[0] |= 1 if a < b else 4
        if abs(a - b) < own[5]:
            own[1], own[2], own[5] = a, b, abs(a - b)
        if abs(a or b) > own[6] < abs(b or a):
            own[3], own[4], own[6] = a, b, min(abs(a or b), abs(b or a))
    return a, b


def _noting(relation: Callable[[Any, Any], Any]) -> Callable[[Any, Any, int], Any]:
    return lambda a, b, site: relation(*_note(a, b, site))


def _count(block: int) -> None:
    _counts[block] += 1


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(f"__banrye_{name}__", ast.Load()), list(arguments), [])


def _is_preamble(statement: ast.stmt) -> bool:
    """Nothing may come before a docstring or an import from the future."""
    if isinstance(statement, ast.ImportFrom):
        return statement.module == "__future__"
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _may_exit(statement: ast.stmt) -> bool:
    """Whether it calls `exit`, or a procedure of the program's own that might."""
    called = getattr(statement.value, "func", None) if isinstance(statement, ast.Expr) else None
    if isinstance(called, ast.Name):
        return called.id != "print"
    return getattr(called, "attr", None) in ("exit", "_exit")


class _Tracer(ast.NodeTransformer):
    def __init__(self) -> None:
        self.blocks: list[list[int]] = []
        self.sites = 0

    def _site(self) -> ast.expr:
        self.sites += 1
        return ast.Constant(self.sites)

    def _block(self, *lines: int) -> ast.expr:
        self.blocks.append(list(lines))
        return ast.Constant(len(self.blocks) - 1)

    def _counted(self, value: ast.expr) -> ast.expr:
        return ast.BoolOp(ast.Or(), [_call("count", self._block(value.lineno)), value])

    def _counted_body(self, body: list[ast.stmt]) -> list[ast.stmt]:
        counted: list[ast.stmt] = []
        lines = None
        for statement in body:
            if lines is None and not _is_preamble(statement):
                counts = ast.Name("__banrye_counts__", ast.Load())
                counter = ast.Subscript(counts, self._block(), ast.Store())
                step = ast.AugAssign(counter, ast.Add(), ast.Constant(1))
                counted.append(ast.copy_location(step, statement))
                lines = self.blocks[-1]
            counted.append(statement)
            if lines is not None:
                lines.append(statement.lineno)
            if hasattr(statement, "body") or hasattr(statement, "cases") or _may_exit(statement):
                lines = None
        return counted

    def visit(self, node: Any) -> Any:
        # Asked before the children are rewritten.
        tests_a_remainder = isinstance(getattr(getattr(node, "test", None), "op", None), ast.Mod)
        self.generic_visit(node)
        for field in ("body", "orelse", "finalbody"):
            if isinstance(getattr(node, field, None), list):
                setattr(node, field, self._counted_body(getattr(node, field)))
        if tests_a_remainder:
            node.test = self._against_zero(node.test)
        rewritten = self._expression(node) if isinstance(node, ast.expr) else node
        return ast.copy_location(rewritten, node)

    def _against_zero(self, value: ast.expr) -> ast.expr:
        noted = _call("note", value, ast.Constant(0), self._site())
        return ast.Subscript(noted, ast.Constant(0), ast.Load())

    def _expression(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.IfExp):
            node.body, node.orelse = self._counted(node.body), self._counted(node.orelse)
        elif isinstance(node, ast.BoolOp):
            node.values[1:] = map(self._counted, node.values[1:])
        elif isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp)):
            node.elt = self._counted(node.elt)
        elif isinstance(node, ast.UnaryOp):
            if isinstance(getattr(node.operand, "op", None), ast.Mod):
                node.operand = self._against_zero(node.operand)
        elif isinstance(node, ast.Compare):
            return self._comparison(node)
        elif (
            isinstance(node, ast.Call)
            and getattr(node.func, "id", None) in ("min", "max")
            and [isinstance(argument, ast.Starred) for argument in node.args] == [False, False]
        ):
            node.args = [ast.Starred(_call("note", *node.args, self._site()), ast.Load())]
        return node

    def _comparison(self, node: ast.Compare) -> ast.expr:
        operands = [node.left, *node.comparators]
        # A chain is split only where reading its middle twice can change nothing.
        if not all(type(op) in _OPERATORS for op in node.ops) or not all(
            isinstance(middle, (ast.Name, ast.Constant)) for middle in operands[1:-1]
        ):
            return node
        links = [
            _call(_OPERATORS[type(op)], operands[at], operands[at + 1], self._site())
            for at, op in enumerate(node.ops)
        ]
        return links[0] if len(links) == 1 else ast.BoolOp(ast.And(), links)


def instrument(source: bytes, file: str) -> tuple[CodeType, list[list[int]]]:
    """The code, and the lines of each block."""
    warnings.simplefilter("ignore")
    tracer = _Tracer()
    tree = ast.fix_missing_locations(tracer.visit(ast.parse(source, file)))
    _counts[:] = [0] * len(tracer.blocks)
    helpers = {name: _noting(getattr(operator, name)) for name in _OPERATORS.values()}
    for name, helper in dict(helpers, counts=_counts, count=_count, note=_note).items():
        setattr(builtins, f"__banrye_{name}__", helper)
    return compile(tree, file, "exec", dont_inherit=True), tracer.blocks


def begin() -> None:
    vars(os)["_exit"] = _exit
    signal.signal(signal.SIGPROF, _cut_off)
    signal.setitimer(signal.ITIMER_PROF, 1)


def _cut_off(*_: object) -> None:
    report(is_cut_off=True)
    _real_exit(1)


def _exit(status: int) -> None:
    if any(_counts):
        report()
    _real_exit(status)


def report(is_cut_off: bool = False) -> None:
    signal.setitimer(signal.ITIMER_PROF, 0)
    ran = [word for block in enumerate(_counts) if block[1] for word in block]
    words = array("q", [is_cut_off, len(ran) // 2, len(_comparisons), *ran])
    for site, own in list(_comparisons.items()):
        words.append(site)
        words.extend(map(int, own[:5]))
    os.pwrite(_FEEDBACK, words.tobytes() + "\0".join(_words).encode(errors="replace"), 0)
    _counts[:] = [0] * len(_counts)
    _comparisons.clear()
    _words.clear()
