"""Theorem 1's condition (9) on an unknown net-switching function, solved from bandits with equal means."""

from __future__ import annotations

from functools import partial

import sympy

from symbolic.derive.algebra import Algebra
from symbolic.derive.chains import Chains, require_same
from symbolic.derive.flows import copying
from symbolic.derive.setting import I, J
from symbolic.derive.steps import (
    DEFINITION,
    Derivation,
    DerivationStep,
    Stage,
    applied,
    conjoined,
    equation,
    sentence,
)
from symbolic.errors import InternalError
from symbolic.language.sympy_terms import Expression
from symbolic.language.terms import Term, add, between, compare, fresh_name, name, substitute
from symbolic.model.rule import X, Y

_NET = copying(I, J) - copying(J, I)


def _g(x: Term, y: Term) -> Term:
    return applied("g", x, y)


def linearity(low: Term, high: Term) -> Derivation:
    """Both arms are lotteries, since a sure arm never reaches the corners of the square."""
    algebra, taken = Algebra(), low.names | high.names
    a, b, sigma = (fresh_name(word, taken) for word in ("a", "b", "sigma"))
    first, second = [(X, a), (low, 1 - a)], [(Y, b), (low, 1 - b)]
    net = add(p * q * _g(x, y) for x, p in first for y, q in second)
    means = [add(p * x for x, p in arm) for arm in (first, second)]
    [fair] = sympy.solve(algebra.read(means[1] - means[0]), algebra.read(b))
    at_equal_means = sympy.numer(sympy.together(algebra.read(net).subs(algebra.read(b), fair)))
    coefficients = sympy.Poly(at_equal_means, algebra.read(a)).all_coeffs()
    conditions = [_by_unknown(coefficient, algebra) for coefficient in reversed(coefficients)]

    lotteries = (
        "arms {} and {} are lotteries with the prizes {} and {}, won with the chances {} and {}, "
        "and a loss pays {}"
    )
    continuous = sentence("by (6) net switching changes sign there, and it is continuous in {}, so", b)
    steps = [
        equation(sentence(lotteries, I, J, X, Y, a, b, low), _NET, net, DEFINITION, "(2)"),
        DerivationStep("the means are equal when", compare(b, "==", algebra.factored(fair))),
        DerivationStep(continuous, compare(_NET, "==", 0), "Lemma 1"),
    ]
    constant = sentence("that holds for every small {}, so as a polynomial in it, its constant term is 0", a)
    for power, condition in enumerate(conditions):
        reason = ("so is the coefficient of ", a**power) if power else constant
        steps.append(DerivationStep(reason, compare(condition, "==", 0)))
    # The conditions hold for all payoffs, and so also with ω for either.
    system = [substitute(c, {"x": x, "y": y}) for c in conditions for x in (X, high) for y in (Y, high)]
    rate = compare(sigma, "==", _g(low, high) / (high - low))
    equations = [algebra.read(term) for term in (*system, rate.args[0] - rate.args[1])]
    [solution] = sympy.solve(equations, _unknowns(sympy.Tuple(*equations), algebra), dict=True)

    def value(x: Term, y: Term) -> Expression:
        return solution[algebra.read(_g(x, y))]

    general = value(X, Y)
    for x, y in ((low, low), (X, low), (low, Y)):
        expected = algebra.read(substitute(algebra.write(general), {"x": x, "y": y}))
        if sympy.expand(value(x, y) - expected) != 0:
            raise InternalError(f"net switching at ({x}, {y}) does not fit the general solution")
    linear = compare(_g(X, Y), "==", algebra.factored(general))
    steps += [
        DerivationStep("name the slope at the corner", rate, DEFINITION),
        DerivationStep(
            ("solve these linear equations, also with ", high, " for ", X, " or ", Y), linear, label="(9)"
        ),
    ]

    corner = value(low, high)
    least, most = (algebra.factored(sympy.solve(corner - bound, algebra.read(sigma))[0]) for bound in (0, 1))
    bounds = (
        DerivationStep(
            ("by (6) on the sure arms ", low, " and ", high, ", and as no probability is above 1"),
            between(0, _g(low, high), 1),
            "Lemma 1",
        ),
        DerivationStep("substitute (9), and solve", between(least, sigma, most)),
    )
    parts = [Stage("Equal means force linearity", tuple(steps)), Stage("The bounds on the slope", bounds)]
    return Derivation(
        (*parts, _proved(linear.args[1], sigma)),
        conjoined(linear, bounds[-1].formula),
        "The net switching of an improving rule satisfies, at all payoffs,",
    )


def _proved(general: Term, sigma: Term) -> Stage:
    chains, letters = Chains("necessity"), {"u": X, "v": Y, "slope": sigma}
    proved = (
        chains.statement("theorem1_linear", "net switching is linear", letters),
        chains.statement("theorem1_nonnegative", "its slope is not negative", letters),
        chains.statement("theorem1_bounded", "and it is bounded", letters),
    )
    require_same(proved[0], general, 2, {str(letter): partial(name, str(letter)) for letter in (X, Y, sigma)})
    return Stage("For every improving rule, action set and population", proved)


def _by_unknown(linear: Expression, algebra: Algebra) -> Term:
    """An equation that is linear in the values of g, without a factor that is common to its terms."""
    [essential] = [f for f, _ in sympy.factor_list(linear)[1] if not algebra.is_arithmetic(f)]
    return add(algebra.factored(g * essential.diff(g)) for g in _unknowns(essential, algebra))


def _unknowns(expression: Expression, algebra: Algebra) -> list[Expression]:
    """The values of g in it."""
    return sorted((s for s in expression.free_symbols if algebra.write(s).op == "apply"), key=str)
