"""Arb balls around the values of closed terms, at any precision."""

from __future__ import annotations

import math
import threading
from fractions import Fraction
from typing import cast

from flint import acb, arb, ctx, fmpq, fmpz_poly

from symbolic.language.operators import implementation
from symbolic.language.terms import Term, subterms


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


def ball(term: Term, bits: int) -> arb:
    """A ball that holds the value of a term with no names and no cases. It is NaN if `bits` are too few."""
    values: dict[Term, arb] = {}
    with Precision(bits):
        for node in subterms(term):
            if node.op == "number":
                values[node] = arb(fmpq(*node.value.as_integer_ratio()))
            elif node.op == "polyroot":
                root = polynomial_root(node, bits)
                values[node] = arb.nan() if root is None else root
            else:
                values[node] = implementation(node.op, "arb")(*[values[arg] for arg in node.args])
    return values[term]


def polynomial_root(term: Term, bits: int = 53) -> arb | None:
    """`polyroot(k, a, ..., z)` is the k-th smallest distinct real root of a*t^n + ... + z."""
    position, *coefficients = (int(arg.value) for arg in term.args)
    if not any(coefficients):
        return None
    # FLINT isolates the roots, and gives the real ones an imaginary part of exactly zero.
    with Precision(bits):  # and its stub omits the multiplicities
        found = cast(list[tuple[acb, int]], fmpz_poly(coefficients[::-1]).complex_roots())
    roots = [root.real for root, _ in found if root.imag.is_zero()]
    return sorted(roots, key=arb.mid)[position - 1] if 1 <= position <= len(roots) else None


def to_fraction(exact: arb) -> Fraction:
    """The value of a ball of radius zero."""
    mantissa, exponent = exact.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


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
