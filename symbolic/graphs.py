"""Directed graphs, such as that of the symbols which each definition mentions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

_Node = TypeVar("_Node")


def reachable(starts: Iterable[_Node], successors: Callable[[_Node], Iterable[_Node]]) -> Iterator[_Node]:
    """Each once, the starts among them."""
    seen, waiting = set(), list(starts)
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            yield node
            waiting += successors(node)


def is_acyclic(graph: Mapping[_Node, Collection[_Node]]) -> bool:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return False
    return True
