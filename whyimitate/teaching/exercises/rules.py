"""Exercises on Theorem 1: classify a rule, break it, and find the parameters that make it improving."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from random import Random

from counterexamples.decide import decide
from counterexamples.families.decide import decide_family
from counterexamples.scope import CheckScope
from counterexamples.verdict import Verdict
from counterexamples.witness import confirm
from symbolic.conditions.theorem1 import net_switching, payoff_domain
from symbolic.deadline import Deadline
from symbolic.language.algebra import simplify
from symbolic.language.terms import (
    ZERO,
    Term,
    all_of,
    any_of,
    between,
    call,
    compare,
    folded,
    name,
    rewrite,
    scaled,
    substitute,
)
from symbolic.model.bandit import Bandit
from symbolic.model.rule import Rule, X, Y
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Table, Text
from whyimitate.render.sentences import formula, require, say, shown, words
from whyimitate.teaching.exercises.exercise import WorkedProblem, is_small, sure_and_risky
from whyimitate.teaching.two_arms import (
    at,
    facts,
    improvement_steps,
    net_at,
    net_switching_steps,
    rule_formula,
    switching_steps,
)
from whyimitate.teaching.working import SECONDS, exact, rational, require_proof, table, worked

# Shapes, in which a and b become fractions. No verdict is recorded here: each is computed.
LINEAR = ("a*max(y - x, 0) + b", "a*y + b*(1 - x)", "a*y*(1 - x) + b", "a*((1 + y - x)/2) + b", "a*y + b*x*y")
CURVED = ("a if y > x else b", "a*y^2 + b", "a*max(y - x, 0)^2 + b", "a*(1 - x)^2 + b*y", "a*y*(1 - x^2) + b")
_BENT = (
    "a if y > x else b",
    "a*(y - low)^2 + b",
    "a*(1 - (high - y)^2) + b",
    "a*max(y - x, 0)^2 + b",
    "a*min(max(y - x, 0), 1/2) + b",
    "a*(high - x)^2 + b*(y - low)",
    "a*(y - low)*(1 - (x - low)^2) + b",
)
"""For payoffs from low to high. They bend in opposite ways, so no one pattern of bandit breaks them all."""
_ODD = ("a*x + b*y", "a*max(x, y) + b*y", "a*abs(y - x) + b*(1 - x)", "a + b*(y - x)", "a*(y - x) + b*y")
_FAMILIES = (
    "s*max(y - x, 0) + a*y + b",
    "s*(y - x) + a + b*y",
    "s*y + a*x + b",
    "s*x^2 + a*y^2 + b*y",
    "s*y*(1 - x) + a*x + b",
    "s*(1 - x) + a*max(x, y) + b",
)
_HALF = Fraction(1, 2)
_CORNERS = tuple(product((Fraction(0), Fraction(1)), repeat=2))
_CHANCES = [Fraction(top, bottom) for bottom in range(2, 11) for top in range(1, bottom)]
_S = name("s")


def drawn_rule(random: Random, shapes: Sequence[str], low: int = 0) -> Rule:
    """Its coefficients add up to 1 at most, and have a small common denominator."""
    denominator = random.choice((3, 4, 5, 6, 8, 10, 12))
    a = random.randrange(1, denominator)
    b = random.randint(1, denominator - a)
    shape = formula(random.choice(shapes), a=Fraction(a, denominator), b=Fraction(b, denominator))
    if shape.names & {"low", "high"}:
        shape = rewrite(substitute(shape, {"low": low, "high": low + 1}), folded)
    return Rule(shape, payoffs=(low, low + 1))


def classify(random: Random) -> WorkedProblem:
    rule = drawn_rule(random, random.choice((LINEAR, LINEAR, CURVED, _ODD)))
    verdict, solution, conclusion = _by_hand(rule)
    decision = decide(rule, Deadline.after(SECONDS))
    require(decision.verdict is verdict, f"{rule.formula} is {verdict}")
    return WorkedProblem(
        question=[say("Is this a rule? If so, is it improving, and with which $sigma$?"), rule_formula(rule)],
        answer=f"{verdict}; {decision.sigma[0, 1]}" if decision.sigma else verdict.value,
        solution=solution,
        conclusion=conclusion,
        confirmed_by="the decision procedure of whyimitate check",
        given={"rule": rule},
    )


def _by_hand(rule: Rule) -> tuple[Verdict, list[Block], Text]:
    for x, y in _CORNERS:
        if not 0 <= (value := exact(at(rule.formula, x, y))) <= 1:
            steps = worked(f"f({x}, {y})", (at(rule.formula, x, y), "try a corner"), value)
            return Verdict.NOT_A_RULE, [steps], words("It is not a rule: {} is no probability.", value)
    require_proof(between(0, rule.formula, 1), payoff_domain(rule))
    opening = say("The formula lies between 0 and 1 at all payoffs, so it is a rule.")
    pairs = [(Fraction(0), Fraction(1)), (Fraction(0), _HALF), (_HALF, Fraction(1))]
    sigma, *others = slopes = [net_at(rule, x, y) / (y - x) for x, y in pairs]
    if any(slope != sigma for slope in others):
        rows = [(x, y, slope * (y - x), slope) for (x, y), slope in zip(pairs, slopes, strict=True)]
        uneven = table(["$x$", "$y$", "$g(x, y)$", "$g(x, y)/(y - x)$"], rows)
        conclusion = words("It is not improving: Theorem 1 needs one $sigma$ for the whole last column.")
        return Verdict.NOT_IMPROVING, [opening, net_switching_steps(rule), uneven], conclusion
    solution: list[Block] = [opening, net_switching_steps(rule, scaled(sigma, Y - X) if sigma else ZERO)]
    rate = formula("sigma = a", a=sigma)
    if sigma < 0:
        return Verdict.NOT_IMPROVING, solution, words("It is not improving: {} is negative.", rate)
    return Verdict.IMPROVING, solution, words("It is improving by Theorem 1, with {}.", rate)


def refute(random: Random, least: int = 0) -> WorkedProblem | None:
    """Payoffs run from `least` to one more."""
    rule = drawn_rule(random, _BENT, least)
    sure, low, high = (least + rational(payoff) for arm in sure_and_risky(random) for payoff in arm.payoffs)
    down, up = (net_at(rule, sure, y) for y in (low, high))
    if not down < 0 < up:
        return None
    fair, balanced = (sure - low) / (high - low), down / (down - up)
    chance = next((q for q in _CHANCES if (q - fair) * (q - balanced) < 0), None)
    if chance is None:
        return None
    found = Bandit([sure, {low: 1 - chance, high: chance}])
    improvement = facts(rule, found)["EIP"]
    if not is_small(improvement * 6):
        return None
    require(confirm(rule, found), "the counterexample")
    return WorkedProblem(
        question=[
            say(
                f"Payoffs lie between {least} and {least + 1}. Find a bandit on which this rule has negative "
                "expected improvement, with one individual on each arm."
            ),
            rule_formula(rule),
        ],
        answer="; ".join(", ".join(f"{payoff}:{chance}" for payoff, chance in arm) for arm in found),
        solution=[
            say(
                "Try a sure {} against an arm that pays {} with chance $q$, and otherwise {}. The "
                "means are equal at {}, but switching balances at {}. In between, the rule favours the "
                "worse arm. So put one individual on each of these arms; other answers can be right too.",
                *(sure, high, low, formula("q = a", a=fair), formula("q = a", a=balanced)),
            ),
            bandit_table(found),
            *switching_steps(rule, found),
            improvement_steps(rule, found, (1, 1)),
        ],
        conclusion=words("On this bandit expected improvement is {}.", improvement),
        confirmed_by="the definition (3), evaluated exactly",
        given={"rule": rule},
    )


def parameters(random: Random) -> WorkedProblem | None:
    rule = drawn_rule(random, _FAMILIES)
    net = net_switching(rule, 0, 1)
    sigma = simplify(at(net, 0, 1))
    necessary = [
        *((f"$f({x}, {y})$ is a probability", 0, simplify(at(rule.formula, x, y)), 1) for x, y in _CORNERS),
        ("$sigma = g(0, 1)$ is from 0 to 1", 0, sigma, 1),
        ("$2*g(0, 1/2) - g(0, 1)$ is 0, by (9)", 0, simplify(2 * at(net, 0, _HALF) - sigma), 0),
    ]
    binding = [(why, low, term, high) for why, low, term, high in necessary if term.names]
    ranges = [_solved(low, term, high) for _, low, term, high in binding]
    least, most = max(low for low, _ in ranges), min(high for _, high in ranges)
    is_possible = all(low <= exact(term) <= high for _, low, term, high in necessary if not term.names)
    if least > most or not is_possible:
        return None
    answer, inside = _range(least, most), payoff_domain(rule).given(between(least, _S, most))
    require_proof(between(0, rule.formula, 1), inside)
    region = decide_family(rule, CheckScope(), Deadline.after(SECONDS)).region
    assert region is not None
    require_proof(any_of([all_of([region, answer]), call("not", any_of([region, answer]))]))
    rows: list[list[Text]] = [
        [words(why), shown(_range(low, high, term)), shown(_range(*ends))]
        for (why, low, term, high), ends in zip(binding, ranges, strict=True)
    ]
    slope = simplify(substitute(sigma, {"s": least})) if least == most else sigma
    return WorkedProblem(
        question=[say("For which values of $s$ is this an improving rule?"), rule_formula(rule)],
        answer=str(answer),
        solution=[
            say("A few pairs of payoffs already confine $s$."),
            Table(["Theorem 1 needs", "that is", "so"], rows),
            say("Where all of these hold, $f$ is a probability at every pair of payoffs, and (9) holds:"),
            net_switching_steps(rule.replace(where=answer), slope * (Y - X) if slope != ZERO else ZERO),
        ],
        conclusion=words("It is an improving rule exactly when {}.", answer),
        confirmed_by="the region that whyimitate check finds for the family",
        given={"rule": rule},
    )


def _solved(low: int, affine: Term, high: int) -> tuple[Fraction, Fraction]:
    """The range of s in which the term lies between the two."""
    start, end = (exact(substitute(affine, {"s": s})) for s in (0, 1))
    require_proof(compare(affine, "==", start + (end - start) * _S))
    first, second = ((bound - start) / (end - start) for bound in (low, high))
    return min(first, second), max(first, second)


def _range(low: Fraction | int, high: Fraction | int, term: Term = _S) -> Term:
    return compare(term, "==", low) if low == high else between(low, term, high)
