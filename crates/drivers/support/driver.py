"""Calls a function on each case of standard input.

It runs before the program does, and the program's last line calls `banrye_call`.
"""

from __future__ import annotations

import builtins
import importlib
import json
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from time import monotonic
from typing import Any

Names = dict[str, Any]
Convert = Callable[[Any], Any]

# LeetCode imports these, and everything in them. A later one wins.
_IMPLICIT = (
    "typing string re datetime collections heapq bisect copy math random statistics itertools "
    "functools operator io sys json"
)
_LEETCODE_RECURSION = 550_000
# More nodes than this form a cycle.
_MOST_NODES = 1_000_000
_ROW_SECONDS = 0.02
_quoted = json.encoder.encode_basestring
_parse = json.JSONDecoder().raw_decode


class ListNode:
    def __init__(self, val: int = 0, next: ListNode | None = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val: int = 0, left: Any = None, right: Any = None) -> None:
        self.val, self.left, self.right = val, left, right


class Fields(dict[str, Any]):
    """A struct for which the program has no class."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    __setattr__ = dict.__setitem__


def imitate_leetcode(needs_sorted_containers: bool) -> None:
    names: Names = {"ListNode": ListNode, "TreeNode": TreeNode}
    modules = {name: importlib.import_module(name) for name in _IMPLICIT.split()}
    if needs_sorted_containers:
        modules["sortedcontainers"] = importlib.import_module("sortedcontainers")
    for module in modules.values():
        public = getattr(module, "__all__", [name for name in vars(module) if name[0] != "_"])
        names.update((name, getattr(module, name)) for name in public)
    vars(builtins).update({**names, **modules, **vars(builtins)})
    sys.setrecursionlimit(_LEETCODE_RECURSION)


def _linked(values: list[int], node: Any) -> Any:
    head = None
    for value in reversed(values):
        head, rest = node(value), head
        head.next = rest
    return head


def _tree(levels: list[int | None], node: Any) -> Any:
    nodes = [None if value is None else node(value) for value in levels]
    children = iter(nodes[1:])
    for parent in nodes:
        if parent is not None:
            parent.left, parent.right = next(children, None), next(children, None)
    return nodes[0] if nodes else None


def _converter(plan: list[Any] | None, names: Names) -> Convert:
    """A plan is a kind and the plans of its parts, or None for what JSON already gives."""
    if plan is None:
        return lambda value: value
    kind, *rest = plan
    if kind in ("ListNode", "TreeNode"):
        node = names.get(kind, globals()[kind])
        return lambda values: (_linked if kind == "ListNode" else _tree)(values, node)
    if kind == "struct":
        make = names.get(rest[0], Fields)
        fields = {name: _converter(own, names) for name, own in rest[1].items()}
        return lambda given: make(**{name: own(given[name]) for name, own in fields.items()})
    parts = [_converter(own, names) for own in rest]
    if kind == "optional":
        return lambda value: None if value is None else parts[0](value)
    make = getattr(builtins, kind)
    if not parts:
        return make  # type: ignore[no-any-return]
    return lambda items: make(parts[nth % len(parts)](item) for nth, item in enumerate(items))


def _nodes(first: Any, onward: Callable[[Any], Iterable[Any]]) -> list[Any]:
    nodes, waiting = [], deque([first])
    while waiting:
        node = waiting.popleft()
        nodes.append(None if node is None else node.val)
        if node is not None:
            if len(nodes) > _MOST_NODES:
                raise ValueError("the nodes that were returned form a cycle")
            waiting.extend(onward(node))
    while nodes and nodes[-1] is None:
        nodes.pop()
    return nodes


def _show(value: Any) -> str:
    kind = type(value)
    if kind is int:
        return str(value)
    if kind is list:
        if set(map(type, value)) <= {int}:
            return repr(value).replace(" ", "")
        return f"[{','.join(map(_show, value))}]"
    if kind is str:
        return _quoted(value)
    if value is None or kind is bool or isinstance(value, float):
        return json.dumps(value)
    if kind.__name__ == "ListNode":
        return _show(_nodes(value, lambda node: [node.next]))
    if kind.__name__ == "TreeNode":
        return _show(_nodes(value, lambda node: [node.left, node.right]))
    if isinstance(value, (int, str)):
        return _show(int(value) if isinstance(value, int) else str.__str__(value))
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{_show(key)}:{_show(own)}" for key, own in value.items()) + "}"
    if isinstance(value, (set, frozenset)):
        return "{" + ",".join(sorted(map(_show, value))) + "}" if value else "[]"
    if fields := getattr(value, "__dataclass_fields__", None) or getattr(value, "_fields", None):
        return _show({name: getattr(value, name) for name in fields})
    if isinstance(value, tuple):
        return f"({','.join(map(_show, value))})"
    if hasattr(value, "tolist"):
        return _show(value.tolist())
    if isinstance(value, Iterable):
        return _show(list(value))
    if kind.__module__ == "__main__" and hasattr(value, "__dict__"):
        return _show({name: own for name, own in vars(value).items() if name[0] != "_"})
    return f"<{kind.__name__}>" if " at 0x" in repr(value) else _quoted(repr(value))


def _values(lines: list[str]) -> list[Any]:
    return [_parse(line)[0] for line in lines if line]


def _arranger(function: Names, names: Names) -> Callable[[list[Any]], list[Any]]:
    """From the arguments as a case has them to those of the call."""
    places, plans = function["places"], function["plans"]
    if not any(plans) and places == sorted(places):
        return lambda values: values
    steps = [(place, _converter(plan, names)) for place, plan in zip(places, plans)]
    return lambda values: [convert(values[place]) for place, convert in steps]


def _function(settings: Names, names: Names) -> Callable[[list[str]], str]:
    function, instead, watched = settings["functions"][0], settings["instead"], settings["watched"]
    first, *path = function["path"]
    arrange, is_method = _arranger(function, names), function["is_method"]

    def call(lines: list[str]) -> str:
        arguments, callee = arrange(_values(lines)), names[first]
        for name in path:
            callee = getattr(callee() if is_method else callee, name)
        before = arrange(_values(lines)) if watched else []
        result = callee(*arguments)
        text = _show(result if instead is None else arguments[instead])
        for nth, name in watched:
            if arguments[nth] != before[nth] and (new := _show(arguments[nth])) != _show(
                before[nth]
            ):
                text += f", {name} = {new}"
        return text

    return call


def _class(settings: Names, names: Names) -> Callable[[list[str]], str]:
    methods = {own["name"]: (own["path"], _arranger(own, names)) for own in settings["functions"]}

    def call(lines: list[str]) -> str:
        steps = [(methods[name], own) for name, own in zip(*_values(lines))]
        (path, arrange), arguments = steps[0]
        instance, results = names[path[0]](*arrange(arguments)), ["null"]
        for (path, arrange), arguments in steps[1:]:
            results.append(_show(getattr(instance, path[-1])(*arrange(arguments))))
        return f"[{','.join(results)}]"

    return call


def _failure(error: BaseException, file: str) -> str:
    line, trace = 0, error.__traceback__
    while trace:
        line = trace.tb_lineno if trace.tb_frame.f_code.co_filename == file else line
        trace = trace.tb_next
    return f"fails {type(error).__name__} at line {line}: {' '.join(str(error).split())[:200]}"


def _die(error: BaseException) -> None:
    """As Python does, but with the program's own frames alone."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    sys.__excepthook__(type(error), error.with_traceback(trace), trace)
    sys.exit(1)


def serve(settings: Names, names: Names) -> None:
    with open(0, "rb", closefd=False) as stream:
        lines = stream.read().decode().split("\n")[:-1]
    call = (_class if settings["is_class"] else _function)(settings, names)
    count, end = settings["lines"], monotonic() + _ROW_SECONDS
    for start in range(0, len(lines), count):
        try:
            text = call(lines[start : start + count])
        except (Exception, SystemExit) as error:
            if not settings["catches"] or isinstance(error, MemoryError):
                _die(error)
            text = _failure(error, names["__file__"])
        os.write(1, f"\x1e\x01{text}\n".encode(errors="backslashreplace"))
        if monotonic() > end:
            break
