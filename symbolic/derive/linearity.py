"""Theorem 1's condition (9) on an unknown net-switching function, solved from bandits with equal means."""

from __future__ import annotations

from functools import partial

import sympy

from symbolic.derive.algebra import Algebra
from symbolic.derive.chains import Chains, require_same
from symbolic.derive.steps import DEFINITION, Derivation, DerivationStep, Stage, applied, conjoined, equation
from symbolic.errors import InternalError
from symbolic.language.sympy_terms import Expression
from symbolic.language.terms import Term, add, between, compare, fresh_name, name, substitute
from symbolic.model.rule import X, Y

_I, _J = name("i"), name("j")
_NET = applied("Fbar", _I, _J, _J) - applied("Fbar", _J, _I, _I)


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

    steps = [
        equation(
            (
                *("arms ", _I, " and ", _J, " are lotteries with the prizes ", X, " and ", Y),
                *(", won with the chances ", a, " and ", b, ", and a loss pays ", low),
            ),
            _NET,
            net,
            DEFINITION,
            "(2)",
        ),
        DerivationStep("the means are equal when", compare(b, "==", algebra.factored(fair))),
        DerivationStep(
            ("by (6) net switching changes sign there, and it is continuous in ", b, ", so"),
            compare(_NET, "==", 0),
            "Lemma 1",
        ),
        *(
            DerivationStep(
                ("so is the coefficient of ", a**power if power > 1 else a)
                if power
                else ("that holds for every small ", a, ", so as a polynomial in it, its constant term is 0"),
                compare(condition, "==", 0),
            )
            for power, condition in enumerate(conditions)
        ),
    ]
    # The conditions hold for all payoffs, and so also with ω for either.
    system = [substitute(c, {"x": x, "y": y}) for c in conditions for x in (X, high) for y in (Y, high)]
    rate = compare(sigma, "==", _g(low, high) / (high - low))
    equations = [algebra.read(term) for term in (*system, rate.args[0] - rate.args[1])]
    unknowns = [
        symbol for symbol in sympy.Tuple(*equations).free_symbols if algebra.write(symbol).op == "apply"
    ]
    [solution] = sympy.solve(equations, sorted(unknowns, key=str), dict=True)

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
    unknowns = sorted((s for s in essential.free_symbols if algebra.write(s).op == "apply"), key=str)
    addends = [algebra.factored(unknown * essential.diff(unknown)) for unknown in unknowns]
    return add(addends)
