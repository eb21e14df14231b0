"""The pointwise conditions for a rule that observes two others, in an infinite population.

Write G(x, x', y) for the net flow from i to j when two players of i meet one of j, and H(x, y, z) for the net
flow into i when three different actions meet. With s and t their slopes at equal payoffs,

    (A)  2·G(x, x', y) = s(x)(y − x') + s(x')(y − x)  and  s >= 0
    (B)  2·H(x, y, z)  = t(z)(x − y) + t(y)(x − z)    and  t >= 0

make the rule improving. (A) is all that two actions need.
"""

from __future__ import annotations

from functools import partial

from symbolic.conditions.theorem1 import Obligation, payoff_domain
from symbolic.language.terms import ZERO, Term, between, compare, name, substitute
from symbolic.model.rule import Rule, X, Y

Z = name("z")
_PATTERNS = ((0, 1, 1), (0, 1, 0), (0, 0, 1), (0, 0, 0), (0, 1, 2))
"""The ways in which three actions can be equal or not."""


def copying(rule: Rule, own: tuple[int, Term], first: tuple[int, Term], second: tuple[int, Term]) -> Term:
    """The chance of copying the first sample. Each individual is an action, from 0, and a payoff."""
    (i, x), (j, y), (k, z) = own, first, second
    return substitute(rule.formula, {"i": i + 1, "x": x, "j": j + 1, "y": y, "k": k + 1, "z": z})


def two_against_one(rule: Rule, x: Term, twin: Term, y: Term) -> Term:
    """G(x, x', y)."""
    a, b, lone = (0, x), (0, twin), (1, y)
    return (
        copying(rule, a, lone, b)
        + copying(rule, b, lone, a)
        - copying(rule, lone, a, b)
        - copying(rule, lone, b, a)
    )


def three_apart(rule: Rule, x: Term, y: Term, z: Term) -> Term:
    """H(x, y, z)."""
    a, b, c = (0, x), (1, y), (2, z)
    return copying(rule, b, a, c) + copying(rule, c, a, b) - copying(rule, a, b, c) - copying(rule, a, c, b)


def pair_rate(rule: Rule, x: Term = X) -> Term:
    """s(x)."""
    return (two_against_one(rule, x, x, rule.high) - two_against_one(rule, x, x, rule.low)) / (
        rule.high - rule.low
    )


def triple_rate(rule: Rule, x: Term = X) -> Term:
    """t(x)."""
    return (three_apart(rule, rule.high, x, x) - three_apart(rule, rule.low, x, x)) / (rule.high - rule.low)


def probability_obligations(rule: Rule) -> list[Obligation]:
    """Each of the two chances is defined and at least 0, and together they are at most 1."""
    domain = payoff_domain(rule, "xyz")
    obligations: dict[Term, Obligation] = {}
    for i, j, k in _PATTERNS[: 4 if rule.actions == 2 else 5]:
        first, second = copying(rule, (i, X), (j, Y), (k, Z)), copying(rule, (i, X), (k, Z), (j, Y))
        claims = [compare(first, ">=", 0), compare(first + second, "<=", 1)]
        if rule.mutation != ZERO:
            claims.append(between(0, rule.mutation, 1))
        for claim in claims:
            obligations.setdefault(claim, Obligation("probability", claim, domain, i, j, 3, third=k))
    return list(obligations.values())


def improvement_obligations(rule: Rule) -> list[Obligation]:
    """They are necessary too, except that t >= 0 is not if the number of actions is fixed."""
    s, t = partial(pair_rate, rule), partial(triple_rate, rule)
    pair = compare(2 * two_against_one(rule, X, Z, Y), "==", s(X) * (Y - Z) + s(Z) * (Y - X))
    claims = [("two against one", pair, "xyz"), ("pair rate", compare(s(X), ">=", 0), "x")]
    if rule.mutation != ZERO:
        claims.insert(0, ("imitation", compare(rule.mutation, "==", 0), "x"))
    if rule.actions != 2:
        triple = compare(2 * three_apart(rule, X, Y, Z), "==", t(Z) * (X - Y) + t(Y) * (X - Z))
        claims += [("three apart", triple, "xyz"), ("triple rate", compare(t(X), ">=", 0), "x")]
    return [Obligation(kind, claim, payoff_domain(rule, names), 0, 1, 3) for kind, claim, names in claims]
