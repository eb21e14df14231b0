"""Arb balls around the values of closed terms, at any precision."""

from __future__ import annotations

import math
import threading
from fractions import Fraction
from functools import lru_cache
from typing import cast

from flint import acb, arb, ctx, fmpq, fmpz_poly

from symbolic.language.calculus import derivative
from symbolic.language.operators import OPERATORS, implementation
from symbolic.language.terms import NAMED_ROOTS, ROOT_VARIABLE, Term, subterms


class Precision:
    """Arb's working precision for a `with` block. Every operation on a ball but a comparison needs one.

    FLINT has one precision for the whole process, so threads take turns, and the caller's is put back.
    """

    _turn = threading.RLock()

    def __init__(self, bits: int = 53) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        self._turn.acquire()
        self._callers, ctx.prec = ctx.prec, self._bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._callers
        self._turn.release()


def ball(term: Term, bits: int, at: arb | None = None) -> arb:
    """A ball that holds the value of a term with no cases. It is NaN if `bits` are too few.

    If the term has a name, the ball holds all its values while that name ranges over `at`.
    """
    values: dict[Term, arb] = {}
    with Precision(bits):
        for node in subterms(term):
            if node.op == "name" and at is not None:
                values[node] = at
            elif node.op == "number":
                values[node] = arb(to_fmpq(node.value))
            elif node.op in NAMED_ROOTS:
                root = root_ball(node, bits)
                values[node] = arb.nan() if root is None else root
            else:
                values[node] = implementation(node.op, "arb")(*[values[arg] for arg in node.args])
    return values[term]


def root_ball(term: Term, bits: int = 53) -> arb | None:
    """None if the root is not shown to exist."""
    return _polynomial_root(term, bits) if term.op == "polyroot" else _root_between(term, bits)


def is_smooth(function: Term) -> bool:
    """Whether it can be the equation of a `root_between`."""
    ops = {node.op for node in subterms(function)} - {"name", "number", *NAMED_ROOTS}
    return function.names == {ROOT_VARIABLE} and all(
        op in OPERATORS and OPERATORS[op].derivative for op in ops
    )


@lru_cache(maxsize=256)
def _root_between(term: Term, bits: int) -> arb | None:
    """The function must change sign, with a slope that is never 0. Interval Newton steps then close in."""
    function, slope, bits = term.equation, derivative(term.equation, ROOT_VARIABLE), bits + 16
    ends = [ball(end, bits) for end in term.args]
    with Precision(bits):
        around = arb.union(*ends)
        first, second = (ball(function, bits, end) for end in ends)
        rate = ball(slope, bits, around)
        if not (first * second < 0 and ball(function, bits, around).is_finite() and (rate > 0 or rate < 0)):
            return None
        while True:
            middle = around.mid()
            value, nearer = ball(function, bits, middle), ball(slope, bits, around)
            closer = middle - value / (nearer if nearer > 0 or nearer < 0 else rate)
            if not closer.rad() < around.rad() / 2 and not value.contains(0):  # a halving does better
                closer = middle.union(around.upper() if (value < 0) == (rate > 0) else around.lower())
            closer = around.intersection(closer) if closer.is_finite() else around
            if not closer.rad() < around.rad() * 0.75:
                return around
            around = closer


def _polynomial_root(term: Term, bits: int) -> arb | None:
    """`polyroot(k, a, ..., z)` is the k-th smallest distinct real root of a*t^n + ... + z."""
    position, *coefficients = (int(arg.value) for arg in term.args)
    if not any(coefficients):
        return None
    # FLINT isolates the roots, and gives the real ones an imaginary part of exactly zero.
    with Precision(bits):  # and its stub omits the multiplicities
        found = cast(list[tuple[acb, int]], fmpz_poly(coefficients[::-1]).complex_roots())
    roots = [root.real for root, _ in found if root.imag.is_zero()]
    return sorted(roots, key=arb.mid)[position - 1] if 1 <= position <= len(roots) else None


def to_fmpq(value: Fraction | int) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def to_fraction(exact: arb | fmpq) -> Fraction:
    """The value of a rational, or of a ball of radius zero."""
    if isinstance(exact, fmpq):
        return Fraction(int(exact.p), int(exact.q))
    mantissa, exponent = map(int, exact.man_exp())
    return Fraction(mantissa << max(exponent, 0), 1 << max(-exponent, 0))


def fraction_bounds(around: arb) -> tuple[Fraction, Fraction]:
    middle, radius = to_fraction(around.mid()), to_fraction(around.rad())
    return middle - radius, middle + radius


def rounded_outward(low: arb, high: arb, bits: int) -> tuple[Fraction, Fraction]:
    """To that many binary places, since an end such as exp(−10^8) has no short fraction."""
    with Precision(bits + 128):
        below, above = (low * 2**bits).lower().floor().lower(), (high * 2**bits).upper().ceil().upper()
    return to_fraction(below) / 2**bits, to_fraction(above) / 2**bits


def separation_bits(term: Term) -> float:
    """If a closed algebraic term is not zero, its size is at least 2 to the minus this. Else infinity.

    Liouville's inequality: a non-zero algebraic number of degree at most d and logarithmic Weil height
    at most h is at least exp(−d·h) in size. Heights add under +, × and ÷, with log 2 for each +.
    """
    degree = 1.0
    heights: dict[Term, float] = {}
    for node in subterms(term):
        inner = sum(heights[arg] for arg in node.args)
        if node.op == "number":
            heights[node] = max(map(int.bit_length, node.value.as_integer_ratio()))
        elif node.op in ("add", "neg", "mul", "div", "abs"):
            heights[node] = inner + len(node.args) - 1
        elif node.op == "sqrt":
            degree *= 2
            heights[node] = inner / 2
        elif node.op == "pow" and node.args[1].op == "number" and _is_modest(node.args[1].value):
            degree *= node.args[1].value.denominator
            heights[node] = heights[node.args[0]] * abs(float(node.args[1].value))
        elif node.op == "polyroot":
            degree *= len(node.args) - 2
            heights[node] = inner + len(node.args)
        else:
            return math.inf
    return degree * heights[term] + 1


def _is_modest(exponent: Fraction) -> bool:
    return max(map(abs, exponent.as_integer_ratio())) < 2**30
