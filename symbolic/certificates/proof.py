"""The steps of a certified proof. Every term in them is in the normal form of `piecewise.py`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from symbolic.certificates.products import Certificate
from symbolic.language.terms import Term


@dataclass(frozen=True)
class Split:
    comparison: Term
    if_true: Proof
    if_false: Proof


@dataclass(frozen=True)
class Settle:
    """What is known settles this `if`, `min`, `max` or `abs`, so one of its branches takes its place."""

    case: Term
    holds: bool
    rest: Proof


@dataclass(frozen=True)
class Reciprocal:
    """The divisor has that sign. So has its reciprocal, and their product is 1."""

    divisor: Term
    positive: bool
    sign: Proof
    rest: Proof


@dataclass(frozen=True)
class Monotone:
    """A bound on a `min`, a `max` or a power follows from bounds on its arguments."""

    law: str
    """Its name in Lean, such as `max_le`."""
    premises: tuple[Proof, ...]


@dataclass(frozen=True)
class Conclude:
    """The goal follows from what is known, these bounds and these certificates, by linear arithmetic."""

    certificates: tuple[Certificate, ...] = ()
    bounds: tuple[tuple[Term, Proof], ...] = ()
    squares: tuple[Term, ...] = ()


Proof: TypeAlias = Split | Settle | Reciprocal | Monotone | Conclude
