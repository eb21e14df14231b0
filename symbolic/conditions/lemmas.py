"""True facts about floor and transcendental functions, which rule out a model with wrong values."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice, permutations
from typing import TYPE_CHECKING

from symbolic.language.algebra import simplify
from symbolic.language.balls import ball, fraction_bounds, rounded_outward
from symbolic.language.calculus import derivative
from symbolic.language.enclosure import Interval, enclose
from symbolic.language.operators import operator_named
from symbolic.language.smt import Encoding, StandIn, numeral
from symbolic.language.terms import call, name, substitute

if TYPE_CHECKING:
    from symbolic.conditions.solver import SolverModel

_LARGEST_EXPONENT = 200
_HIGHEST_ORDER = 5
_NEAR_ZERO = Fraction(1, 4)
_PRECISIONS = (4, 8, 16, 32, 64, 100)


def refinements(encoding: Encoding, model: SolverModel) -> list[str]:
    """Facts that the model breaks. There are none if it is too near the truth to tell."""
    facts = [fact for stand in encoding.floors for fact in _floor_steps(stand, model)]
    for op, stand in encoding.functions:
        facts += [*islice(_series_at_zero(op, stand, model), 1)] or _mean_values(op, stand, model)
    return facts + [fact for stand in encoding.exponentials for fact in _tangents(stand, model)]


def laws_of_exp(encoding: Encoding) -> Iterator[str]:
    """Facts that are tight at 0, where no number of tangents elsewhere would do. They slow the solver."""
    for t, v in encoding.exponentials:
        taylor = f"(+ 1.0 {t} (* 0.5 {t} {t}))"
        yield f"(or (= {t} 0.0) (< (* {v} (- 1.0 {t})) 1.0))"
        yield f"(ite (>= {t} 0.0) (>= {v} {taylor}) (<= {v} {taylor}))"
        yield f"(>= {v} (+ {taylor} (/ (* {t} {t} {t}) 6.0)))"
        pade = f"(* {v} (- 2.0 {t})) (+ 2.0 {t})"
        yield f"(ite (>= {t} 0.0) (<= {pade}) (>= {pade}))"
    for (s, u), (t, v) in combinations(encoding.exponentials[:4], 2):
        yield f"(=> (= (+ {s} {t}) 0.0) (= (* {u} {v}) 1.0))"


def chords_of_exp(encoding: Encoding) -> Iterator[str]:
    """The slope of a chord lies between those at its ends. Only a quotient that nears 0/0 needs this."""
    for (s, u), (t, v) in permutations(encoding.exponentials[:3], 2):
        yield f"(=> (distinct {s} {t}) (< (* {u} (- {t} {s})) (- {v} {u})))"


def _floor_steps(stand: StandIn, model: SolverModel) -> Iterator[str]:
    t, v = stand
    whole = math.floor(model.near(t))
    if model.near(v) != whole:
        for step in (whole, whole + 1):
            yield f"(ite (>= {t} {numeral(step)}) (>= {v} {numeral(step)}) (<= {v} {numeral(step - 1)}))"


def _tangents(stand: StandIn, model: SolverModel) -> Iterator[str]:
    """exp(t) = exp(c)·exp(t − c), and 1 + d <= exp(d) <= 1/(1 − d). Short numbers are tried first."""
    t, v = stand
    argument, value = model.near(t), model.near(v)
    for bits in _PRECISIONS:
        centre = Fraction(round(max(-_LARGEST_EXPONENT, min(_LARGEST_EXPONENT, argument)) * 2**bits), 2**bits)
        low, high = _exp_bounds(centre, 2 * bits)
        offset, shift = argument - centre, f"(- {t} {numeral(centre)})"
        if value < low * (1 + offset):
            yield f"(>= {v} (* {numeral(low)} (+ 1.0 {shift})))"
            return
        if value * (1 - offset) > high:
            yield f"(<= (* {v} (- 1.0 {shift})) {numeral(high)})"
            return


def _exp_bounds(argument: Fraction, bits: int) -> tuple[Fraction, Fraction]:
    low, high = fraction_bounds(ball(call("exp", argument), bits + 32))
    unit = Fraction(2) ** (math.floor(argument * Fraction(1443, 1000)) - bits)  # about exp(argument)/2^bits
    return math.floor(low / unit) * unit, math.ceil(high / unit) * unit


def _mean_values(op: str, stand: StandIn, model: SolverModel) -> Iterator[str]:
    """Near c, f(t) is f(c) plus t − c times a slope that f has there. Wide intervals are tried first."""
    t, v = stand
    argument, value = model.near(t), model.near(v)
    slope = derivative(call(op, name("t")), "t")
    for bits in (0, 1, 2, 3, 6, *_PRECISIONS[1:]):
        radius = Fraction(1, 2**bits)
        centre = round(argument / radius) * radius
        slopes = enclose(slope, {"t": Interval.between(centre - radius, centre + radius)})
        there = ball(call(op, centre), 2 * bits + 64)
        if slopes is None or not there.is_finite():
            continue
        low, high = rounded_outward(there, there, 2 * bits + 8)
        least, most = rounded_outward(*slopes, bits + 8)
        below, above = sorted([least * (argument - centre), most * (argument - centre)])
        if low + below <= value <= high + above:
            continue
        c, shift = numeral(centre), f"(- {t} {numeral(centre)})"
        for start, down, up in ((centre - radius, most, least), (centre, least, most)):
            lines = [f"(+ {numeral(a)} (* {numeral(b)} {shift}))" for a, b in ((low, down), (high, up))]
            yield f"(=> (<= {numeral(start)} {t} {numeral(start + radius)}) (<= {lines[0]} {v} {lines[1]}))"
        if operator_named(op).increasing:
            yield f"(ite (>= {t} {c}) (>= {v} {numeral(low)}) (<= {v} {numeral(high)}))"
        return


def _series_at_zero(op: str, stand: StandIn, model: SolverModel) -> Iterator[str]:
    """Taylor's polynomials with Lagrange's remainder, which are tight at 0 as no straight line is."""
    t, v = stand
    argument, value = model.near(t), model.near(v)
    if not 0 < abs(argument) < _NEAR_ZERO:
        return
    side, slope = (1 if argument > 0 else -1), call(op, name("t"))
    near, distance = sorted([Fraction(0), side * _NEAR_ZERO]), f"(* {numeral(side)} {t})"
    known: list[list[Fraction]] = []  # bounds on the coefficient of each power of the distance from 0
    for order in range(_HIGHEST_ORDER + 1):
        ranges = enclose(substitute(slope, {"t": 0}), {}), enclose(slope, {"t": Interval.between(*near)})
        if not (ranges[0] and ranges[1]):
            return
        scale = Fraction(side**order, math.factorial(order))
        at_zero, remainder = (sorted(scale * end for end in rounded_outward(*r, 16)) for r in ranges if r)
        lower, upper = zip(*known, remainder, strict=True)
        least, most = (sum(c * abs(argument) ** k for k, c in enumerate(cs)) for cs in (lower, upper))
        if not least <= value <= most:
            bounds = f"(<= {_polynomial(lower, distance)} {v} {_polynomial(upper, distance)})"
            yield f"(=> (<= 0.0 {distance} {numeral(_NEAR_ZERO)}) {bounds})"
        known.append(at_zero)
        slope = simplify(derivative(slope, "t"))


def _polynomial(coefficients: Sequence[Fraction], variable: str) -> str:
    first, *rest = coefficients
    return f"(+ {numeral(first)} (* {variable} {_polynomial(rest, variable)}))" if rest else numeral(first)
