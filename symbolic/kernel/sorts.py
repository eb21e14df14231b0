"""What a variable can range over.

Real and Nat are the numbers. Every other word is a non-empty finite set of unknown size. "(A->B)" is the
set of all functions from a finite sort A to a sort B other than Nat.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from typing import NamedTuple

REAL, NAT, CONDITION = "Real", "Nat", "Condition"
NUMBERS = (REAL, NAT)

_WORD = re.compile(r"\w+")


class Symbol(NamedTuple):
    arguments: tuple[str, ...]
    result: str

    def resorted(self, sorts: Mapping[str, str]) -> Symbol:
        return Symbol(tuple(resort(sort, sorts) for sort in self.arguments), resort(self.result, sorts))


def variable_sort(label: object) -> str:
    """A variable's label carries its sort, as in "i:Action"."""
    return str(label).partition(":")[2]


def function_sort(domain: str, values: str) -> str:
    return f"({domain}->{values})"


@cache
def split_sort(sort: str) -> tuple[str, str] | None:
    """For a sort of functions, those of their argument and of their values."""
    for position, depth in enumerate(accumulate((letter == "(") - (letter == ")") for letter in sort)):
        parts = sort[1:position], sort[position + 2 : -1]
        if depth == 1 and function_sort(*parts) == sort:
            return parts
    return None


@cache
def is_sort(sort: str) -> bool:
    if parts := split_sort(sort):
        return is_finite(parts[0]) and is_sort(parts[1]) and parts[1] != NAT
    return bool(_WORD.fullmatch(sort)) and sort != CONDITION


@cache
def is_finite(sort: str) -> bool:
    return is_sort(sort) and base_sorts(sort).isdisjoint(NUMBERS)


def base_sorts(sort: str) -> frozenset[str]:
    return frozenset(_WORD.findall(sort))


def resort(sort: str, sorts: Mapping[str, str]) -> str:
    """With other sorts for some of its base sorts, all at once."""
    return _WORD.sub(lambda word: sorts.get(word[0], word[0]), sort)
