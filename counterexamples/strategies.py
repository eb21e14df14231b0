"""Hypothesis strategies for the objects of the model. Every number is exact, and shrinks to a simple one."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from counterexamples.candidates.numbers import unit_fractions
from symbolic.language.reals import Number
from symbolic.language.terms import ONE, ZERO, Term, call, compare, number, substitute
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.rule import X, Y

Matrix = tuple[tuple[Fraction, ...], ...]

_WEIGHTS = st.sampled_from([number(weight) for weight in unit_fractions(10)])
_PROPER_WEIGHTS = st.sampled_from([number(weight) for weight in unit_fractions(10)[2:]])


@st.composite
def arms(draw: DrawFn, payoffs: Sequence[Number], max_outcomes: int, max_denominator: int) -> Arm:
    most = min(max_outcomes, max_denominator, len(payoffs))
    paid = draw(st.lists(st.sampled_from(payoffs), min_size=1, max_size=most, unique=True))
    if len(paid) == 1:
        return Arm(paid[0])
    whole, cuts = draw(st.integers(len(paid), max_denominator)), len(paid) - 1
    marks = draw(st.lists(st.integers(1, whole - 1), min_size=cuts, max_size=cuts, unique=True))
    chances = [Fraction(end - start, whole) for start, end in pairwise([0, *sorted(marks), whole])]
    return Arm(zip(paid, chances, strict=True))


def bandits(arm: SearchStrategy[Arm], min_arms: int, max_arms: int) -> SearchStrategy[Bandit]:
    return st.lists(arm, min_size=min_arms, max_size=max_arms).map(Bandit)


def states(actions: int, min_size: int, max_size: int) -> SearchStrategy[tuple[int, ...]]:
    @st.composite
    def counts(draw: DrawFn) -> tuple[int, ...]:
        size = draw(st.integers(min_size, max_size))
        marks = draw(st.lists(st.integers(0, size), min_size=actions - 1, max_size=actions - 1))
        return tuple(end - start for start, end in pairwise([0, *sorted(marks), size]))

    return counts()


@st.composite
def symmetric_matrices(draw: DrawFn, size: int) -> Matrix:
    """Mixtures of ways to seat everyone on rings, where each samples a neighbour. A pair is a ring of two.

    Every extreme point of the symmetric sampling matrices is such a seating.
    """
    weights = draw(st.lists(st.integers(1, 5), min_size=1, max_size=3))
    matrix = [[Fraction(0)] * size for _ in range(size)]
    for weight in weights:
        waiting = list(draw(st.permutations(range(size))))
        while waiting:
            length = draw(st.sampled_from([*range(2, len(waiting) - 1), len(waiting)]))
            ring, waiting = waiting[:length], waiting[length:]
            for c, d in pairwise([*ring, ring[0]]):
                matrix[c][d] += Fraction(weight, 2 * sum(weights))
                matrix[d][c] = matrix[c][d]
    return tuple(map(tuple, matrix))


@st.composite
def matrices(draw: DrawFn, size: int) -> Matrix:
    """Sampling matrices whose rows are drawn independently, so that few are symmetric."""
    rows = []
    for individual in range(size):
        others = [other for other in range(size) if other != individual]
        sampled = draw(st.lists(st.sampled_from(others), min_size=1, max_size=6))
        rows.append(tuple(Fraction(sampled.count(other), len(sampled)) for other in range(size)))
    return tuple(rows)


@cache  # Hypothesis takes longer to validate a recursive strategy than to draw from it
def probabilities(continuous: bool, algebraic: bool) -> SearchStrategy[Term]:
    """Terms that are defined, and lie in [0, 1], wherever x and y lie in [0, 1]."""

    def grown(inner: SearchStrategy[Term]) -> SearchStrategy[Term]:
        ways = [
            inner.map(lambda a: 1 - a),
            st.builds(_mixed, _PROPER_WEIGHTS, inner, inner),
            st.builds(call, st.sampled_from(["mul", "min", "max"]), inner, inner),
            st.builds(lambda a, b: call("abs", a - b), inner, inner),
            st.builds(lambda a, b: a / (1 + b), inner, inner),
        ]
        if not continuous:
            ways.append(st.builds(lambda a, b, c: call("if", compare(a, "<", b), c, 0), inner, inner, inner))
        if not algebraic:
            ways.append(inner.map(lambda a: call("exp", -a)))
            ways.append(inner.map(lambda a: call("tanh", a)))
            ways.append(inner.map(lambda a: call("log", 1 + a)))
        return st.one_of(ways)

    return st.recursive(st.sampled_from([Y, X, call("max", Y - X, 0)]) | _WEIGHTS, grown, max_leaves=5)


@st.composite
def improving_formulas(draw: DrawFn, probability: SearchStrategy[Term]) -> Term:
    """A rule on [0, 1] whose net switching is y − x, mixed with a symmetric one, whose net switching is 0."""
    linear = [call("max", Y - X, 0), Y, 1 - X, (1 + Y - X) / 2, Y * (1 - X)]
    proportional = st.sampled_from([*linear, *(_mixed(ONE / 2, a, b) for a, b in combinations(linear, 2))])
    half = draw(probability)
    mirrored = substitute(half, {"x": Y, "y": X})
    symmetric = [ZERO, (half + mirrored) / 2, *(call(op, half, mirrored) for op in ("mul", "min", "max"))]
    return _mixed(1 - draw(_WEIGHTS), draw(proportional), draw(st.sampled_from(symmetric)))


def _mixed(weight: Term, first: Term, second: Term) -> Term:
    parts = [(weight, first), (1 - weight, second)]
    return sum((share * part for share, part in parts if ZERO not in (share, part)), ZERO)
