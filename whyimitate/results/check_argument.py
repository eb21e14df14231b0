"""The working behind a verdict, with which a saved report ends so that a reader can follow it by hand."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product

from counterexamples.check import Example
from symbolic.conditions.theorem1 import net_switching
from symbolic.language.reals import Number, approximate, term_of, tidy, total
from symbolic.language.terms import ZERO, Term, add, call
from symbolic.model.rule import X, Y
from whyimitate.render.document import (
    Block,
    Calculation,
    CalculationLine,
    Heading,
    Math,
    Table,
    Text,
    decimal,
    math,
)
from whyimitate.render.sentences import formula, require, say, shown, to_term, weighted, words
from whyimitate.render.theories import Sources
from whyimitate.results.check_findings import CheckFindings

_MOST_ROWS = 40
"""Nobody follows a longer table by hand."""
_EQUALS, _ABOUT = Math("=", "="), Math("≈", r"\approx")


def argument(result: CheckFindings) -> Iterator[Block]:
    if result.rule.samples > 1 or result.rule.degrees or result.rule.reinforcement:
        return
    if result.sigma is not None and not isinstance(result.sigma, Mapping):
        yield from _improves(result, to_term(result.sigma))
    if result.counterexample and result.analysis.example:
        yield from _harms(result.analysis.example)


def _improves(result: CheckFindings, sigma: Term) -> Iterator[Block]:
    """Theorem 1's argument, if it is the one on which the verdict rests."""
    rule = result.rule
    methods = dict.fromkeys(o.method for o in result.obligations or () if o.kind == "linearity")
    restricted = result.network or result.support or result.bandits != "all"
    if restricted or not methods or rule.general or rule.uses_actions or rule.mutation != ZERO:
        return
    sources = Sources()
    yield Heading("Why it is improving" if result.region is None else "Why those members are improving")
    members = " Take parameters that meet the condition above." if result.region is not None else ""
    yield say(f"Write $f(x, y)$ for the formula.{members} The rule meets condition (9) of Schlag (1998):")
    yield Calculation(
        shown(formula("f(x, y) - f(y, x)")),
        [
            CalculationLine(_EQUALS, math(net_switching(rule, 0, 1)), "put in the formula", "definition"),
            CalculationLine(_EQUALS, math(sigma * (Y - X)), "at all payoffs", ", ".join(methods)),
        ],
    )
    yield say(
        "Let arm $i$ pay $x$ with probability $P(i,x)$, and have the mean $pi(i)$. Let $Fbar(i,j,k)$ be the "
        "chance that a player of $i$ who samples a player of $j$ moves to $k$. For two different arms, "
        "$F(i,x,j,y,j) = f(x, y)$, so with {} we get (10):",
        formula("sigma(i,j) = a", a=sigma),
    )
    yield sources.proof("linear", "eq10")
    yield say(
        "Of $N$ individuals, let $meet(i,j)$ be the expected number of players of $i$ who sample a player "
        "of $j$. If sampling is symmetric, expected improvement in the state $s$ is (17):"
    )
    yield sources.proof("sufficiency", "eq17")
    yield say("No factor of any term is negative, so")
    yield sources.theorem("sufficiency", "theorem1_if")


def _harms(example: Example) -> Iterator[Block]:
    bandit, means = example.bandit, example.bandit.means
    rows: list[list[Text]] = []
    averages: list[Block] = []
    symbols, numbers, gains = [], [], []
    for (i, j), share in example.population.meetings.items():
        for k in range(len(bandit)):
            if j is None or k == i:
                continue
            cases = [
                (x, y, p * q, tidy(example.rule.choice(i, x, j, y, len(bandit))[k]))
                for (x, p), (y, q) in product(bandit[i], bandit[j])
            ]
            if not (chance := tidy(total(weight * moves for _, _, weight, moves in cases))):
                continue
            symbol = formula("Fbar(i, j, k)", i=i + 1, j=j + 1, k=k + 1)
            rows += [[shown(symbol), *map(_cell, case)] for case in cases]
            if len(rows) > _MOST_ROWS:
                return
            average = CalculationLine(
                _EQUALS, shown(weighted(case[2:] for case in cases)), "by (2)", "definition"
            )
            averages.append(Calculation(shown(symbol), [average, _comes_to(chance)]))
            symbols.append(call("mul", share, symbol) * formula(f"pi_{k + 1} - pi_{i + 1}"))
            gap = formula("a - b", a=means[k], b=means[i])
            numbers.append(call("mul", call("mul", share, term_of(chance)), gap))
            gains.append(share * chance * (means[k] - means[i]))
    loss = example.expected_improvement
    is_rational = all(isinstance(value, Fraction) for value in (*gains, loss))
    error = abs(approximate(total(gains)) / approximate(loss) - 1)
    require(error <= (0 if is_rational else 1e-12), "the gains add up to (3)")
    yield Heading("The counterexample, worked out")
    yield say(
        "Let $Fbar(i,j,k)$ be the chance that a player of arm $i$ who samples a player of arm $j$ moves to "
        "arm $k$. It is the rule's average over the payoffs of the two, equation (2) of Schlag (1998)."
    )
    yield Table(["for", words("own $x$"), words("sampled $y$"), "their chance", "the rule gives"], rows)
    yield from averages
    yield say(
        "Each move changes the mover's expected payoff from one mean $pi(i)$ to another. Weigh it by the "
        "chance that a random individual plays $i$ and samples a player of $j$:"
    )
    steps = [CalculationLine(_EQUALS, shown(add(symbols)), "by (3)", "definition")]
    if is_rational:
        steps.append(CalculationLine(_EQUALS, shown(add(numbers)), "put in the numbers", "exact arithmetic"))
    yield Calculation(shown(formula("EIP")), [*steps, _comes_to(loss)])


def _cell(value: Number) -> Text:
    return shown(value) if isinstance(value, Fraction) else [_ABOUT, " ", decimal(value)]


def _comes_to(value: Number) -> CalculationLine:
    if isinstance(value, Fraction):
        return CalculationLine(_EQUALS, shown(value), "work out", "exact arithmetic")
    return CalculationLine(_ABOUT, decimal(value), "work out", "enclosures")
