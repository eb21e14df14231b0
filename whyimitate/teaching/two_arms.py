"""Worked steps on a bandit with two arms, which lessons and solutions share."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from symbolic.conditions.theorem1 import net_switching, payoff_domain
from symbolic.language.terms import Operand, Term, compare, substitute
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement, switching
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate.render.document import Block, Calculation, Formula
from whyimitate.render.sentences import displayed, formula, weighted
from whyimitate.teaching.working import exact, rational, table, worked

NET = "Fbar(1,2,2) - Fbar(2,1,1)"
EQUATION_7 = "m_1*m_2/(N*(N - 1))*(Fbar(1,2,2) - Fbar(2,1,1))*(pi_2 - pi_1)"
"""For two arms under random sampling."""


def rule_formula(rule: Rule) -> Formula:
    return displayed(compare(formula("f(x, y)"), "==", rule.formula))


def at(term: Term, x: Operand, y: Operand) -> Term:
    """At those two payoffs."""
    return substitute(term, {"x": x, "y": y})


def net_at(rule: Rule, x: Operand, y: Operand) -> Fraction:
    """Net switching from arm 1 to arm 2."""
    return exact(at(net_switching(rule, 0, 1), x, y))


def facts(rule: Rule, bandit: Bandit, counts: Sequence[int] = (1, 1)) -> dict[str, Fraction]:
    """The symbols' values from the definitions (2) and (3), against which each step is checked."""
    values = {
        "pi_1": bandit.means[0],
        "pi_2": bandit.means[1],
        "Fbar(1,2,2)": switching(rule, bandit, 0, 1)[1],
        "Fbar(2,1,1)": switching(rule, bandit, 1, 0)[0],
        "EIP": expected_improvement(rule, bandit, Population(tuple(counts))),
    }
    sizes = {"m_1": Fraction(counts[0]), "m_2": Fraction(counts[1]), "N": Fraction(sum(counts))}
    return {symbol: rational(value) for symbol, value in values.items()} | sizes


def mean_steps(bandit: Bandit) -> list[Block]:
    """One calculation for each arm that is not sure."""
    return [
        worked(
            f"pi_{number}",
            (weighted((chance, payoff) for payoff, chance in arm), "probability times payoff"),
            arm.mean,
        )
        for number, arm in enumerate(bandit, start=1)
        if len(arm) > 1
    ]


def switching_steps(rule: Rule, bandit: Bandit) -> list[Block]:
    """A table of what can happen when players of the two arms meet, and equation (2) both ways."""
    meetings = [
        (x, y, p * q, rule.choice(0, x, 1, y, 2)[1], rule.choice(1, y, 0, x, 2)[0])
        for (x, p), (y, q) in product(*bandit)
    ]
    header = ["arm 1 pays $x$", "arm 2 pays $y$", "chance", "$f(x, y)$", "$f(y, x)$"]
    blocks: list[Block] = [table(header, meetings)]
    known = facts(rule, bandit)
    for symbol, column, chance in (("Fbar(1,2,2)", 3, "$f(x, y)$"), ("Fbar(2,1,1)", 4, "$f(y, x)$")):
        average = weighted((row[2], row[column]) for row in meetings)
        lines = (average, f"average {chance} over the table, by (2)"), known[symbol]
        blocks.append(worked(symbol, *lines, known=known))
    return blocks


def improvement_steps(rule: Rule, bandit: Bandit, counts: Sequence[int]) -> Calculation:
    known = facts(rule, bandit, counts)
    numbers = {"a": known["Fbar(1,2,2)"], "b": known["Fbar(2,1,1)"], **known}
    return worked(
        "EIP",
        (formula(EQUATION_7), "equation (7), for two arms and random sampling"),
        (formula(EQUATION_7.replace(NET, "a - b"), **numbers), "put in the numbers"),
        known["EIP"],
        known=known,
    )


def net_switching_steps(rule: Rule, simplest: Term | None = None) -> Calculation:
    """g(x, y) for the rule, and a shorter form of it that holds at all payoffs."""
    lines = [(net_switching(rule, 0, 1), "net switching is $f(x, y) - f(y, x)$")]
    if simplest is not None:
        lines.append((simplest, "simplify, whichever payoff is the larger"))
    return worked("g(x, y)", *lines, domain=payoff_domain(rule))
