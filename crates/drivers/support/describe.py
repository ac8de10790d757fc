"""Says what a module declares, in the lines that `src/python.rs` reads."""

from __future__ import annotations

import ast
import collections.abc
import contextlib
import dataclasses
import inspect
import json
import os
import re
import types
import typing
from collections.abc import Iterator
from typing import Any

_LISTS = (list, collections.abc.Sequence, collections.abc.Iterable, collections.abc.Collection)
_KINDS: dict[Any, str] = {
    **dict.fromkeys((*_LISTS, collections.abc.MutableSequence), "list"),
    **dict.fromkeys((dict, collections.abc.Mapping, collections.abc.MutableMapping), "dict"),
    **dict.fromkeys((set, collections.abc.Set), "set"),
}
_UNIONS = (typing.Union, getattr(types, "UnionType", typing.Union))
_LONGEST_WORD = 40


def _spelt(hint: Any, names: dict[str, Any]) -> str:
    if isinstance(hint, (str, typing.ForwardRef)):
        text = hint if isinstance(hint, str) else hint.__forward_arg__
        try:
            return _spelt(eval(text, names), names)
        except Exception:
            return "_".join(re.findall(r"\w+", text))
    if hint is None or hint is type(None):
        return "None"
    if hint is Ellipsis:
        return "..."
    if hint in (inspect.Parameter.empty, Any, object) or isinstance(hint, typing.TypeVar):
        return "Any"
    if hasattr(hint, "__supertype__"):
        return _spelt(hint.__supertype__, names)
    origin, given = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin is typing.Annotated:
        return _spelt(given[0], names)
    name = _KINDS.get(origin) or getattr(origin, "__name__", None) or "object"
    if origin not in (*_KINDS, *_UNIONS, tuple, frozenset):
        return str(name)
    parts = [_spelt(own, names) for own in given]
    if origin in _UNIONS:
        others = [own for own in parts if own != "None"]
        only = "float" if sorted(others) == ["float", "int"] else "Any"
        only = others[0] if len(others) == 1 else only
        return f"Optional[{only}]" if "None" in parts else only
    return f"{name}[{', '.join(parts)}]" if parts else str(name)


def _declaration(path: str, callee: Any, names: dict[str, Any], skipped: int = 0) -> str:
    signature = inspect.signature(callee)
    documented = callee.__init__ if inspect.isclass(callee) else callee
    # LeetCode's older template gives the types in the docstring.
    told = dict(
        re.findall(r":(?:type (?=\w)|(?=rtype))(\w+): ([\w\[\]]+)", documented.__doc__ or "")
    )
    parameters = []

    for own in list(signature.parameters.values())[skipped:]:
        has_default, hint = own.default is not own.empty, own.annotation
        if own.kind in (own.POSITIONAL_ONLY, own.POSITIONAL_OR_KEYWORD):
            hint = told.get(own.name, hint) if hint is own.empty else hint
            if hint is own.empty and has_default and own.default is not None:
                hint = type(own.default)
            parameters.append(f"{own.name}: {_spelt(hint, names)}{' =' * has_default}")
        elif own.kind is own.KEYWORD_ONLY and not has_default:
            parameters.append(f"{own.name}: keyword_only")
    result = _spelt(told.get("rtype", signature.return_annotation), names)
    return f"{path}({', '.join(parameters)}) -> {result}"


def _of_class(name: str, own: type, names: dict[str, Any]) -> Iterator[str]:
    hints = getattr(own, "__annotations__", {})
    is_plain = dataclasses.is_dataclass(own) or hasattr(own, "_fields")
    if hasattr(own, "__total__"):
        fields = (f"{field}: {_spelt(hint, names)}" for field, hint in hints.items())
        yield f"struct {name}({', '.join(fields)})"
        return
    constructor = _declaration(name, own, names)
    if is_plain or inspect.isfunction(vars(own).get("__init__")):
        yield f"struct {constructor}"
    yield f"function {name}.{constructor}"
    for member, value in vars(own).items():
        if isinstance(value, (staticmethod, classmethod)):
            yield f"function {_declaration(f'{name}.{member}', getattr(own, member), names)}"
        elif inspect.isfunction(inspect.unwrap(value)) and not member.startswith("__"):
            yield f"method {_declaration(f'{name}.{member}', value, names, 1)}"


def _of_source(text: str) -> Iterator[str]:
    tree = ast.parse(text)
    shown = [tree]
    for line in re.findall(r"(?m)^\s*>>> (.*)", text):
        with contextlib.suppress(SyntaxError):
            shown.append(ast.parse(line))
    # A function's calls of another may have arguments that no caller is meant to give.
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    inner = {id(it) for own in functions if "test" not in own.name for it in ast.walk(own)}
    for node in (node for part in shown for node in ast.walk(part)):
        if isinstance(node, ast.Call) and id(node) not in inner:
            name = getattr(node.func, "id", getattr(node.func, "attr", "_"))
            with contextlib.suppress(ValueError, TypeError):
                yield f"example {name}{tuple(map(ast.literal_eval, node.args))!r}"
        value = node.value if isinstance(node, ast.Constant) else None
        if type(value) is int or type(value) is str and 0 < len(value) <= _LONGEST_WORD:
            yield f"literal {json.dumps(value)}"
    for own in functions:
        used = {getattr(it, "id", getattr(it, "attr", own.name)) for it in ast.walk(own)}
        if own.name not in ("main", "__init__") and "test" not in own.name:
            yield from (f"called {it.name}" for it in functions if it.name in used - {own.name})


def describe(names: dict[str, Any]) -> None:
    lines: list[str] = []
    for name, own in list(names.items()):
        with contextlib.suppress(ValueError, TypeError):
            if inspect.isclass(own) and (
                own.__module__ == "__main__" or dataclasses.is_dataclass(own)
            ):
                lines += _of_class(name, own, names)
            elif callable(own) and inspect.isfunction(inspect.unwrap(own)):
                lines.append(f"function {_declaration(name, own, names)}")
    with open(names["__file__"], encoding="utf-8-sig") as source:
        lines += _of_source(source.read())
    os.write(1, "".join(f"\x1e\x01{line}\n" for line in lines).encode(errors="replace"))
