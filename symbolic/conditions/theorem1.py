"""What must hold at every point for a formula to be a rule, and for Theorem 1 to call it improving.

The claims are terms in x, y and the rule's parameters. Actions count from 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, product

from symbolic.conditions.outcome import Domain
from symbolic.language.terms import ZERO, Term, add, between, compare, name, substitute
from symbolic.model.degrees import Degrees
from symbolic.model.rule import Rule, X, Y


@dataclass(frozen=True)
class Obligation:
    """A claim about the rule at the actions `own` and `other`, when there are that many `actions`."""

    kind: str
    claim: Term
    domain: Domain
    own: int
    other: int
    actions: int
    third: int = 0
    """The action of the second sample, if there is one."""
    stronger: tuple[Term, Domain] | None = None
    """A claim that implies this one, and that is often easier to prove. Its failure shows nothing."""
    degrees: Degrees | None = None
    """Those of the two who meet, if the rule mentions them."""


def payoff_domain(rule: Rule, payoffs: Iterable[str] = "xy") -> Domain:
    """Each of those names anywhere in the rule's interval, and the parameters wherever they are allowed."""
    if rule.low.op == rule.high.op == "number":
        return Domain(dict.fromkeys(payoffs, (rule.low.value, rule.high.value)), rule.where)
    inside = [between(rule.low, name(payoff), rule.high) for payoff in payoffs]
    return Domain({}, rule.where).given(compare(rule.low, "<", rule.high), *inside)


def action_counts(rule: Rule) -> tuple[int, ...]:
    """The numbers of actions that stand for all: two, and three where a mutation could reach a third."""
    if rule.actions:
        return (rule.actions,)
    return (2,) if rule.mutation == ZERO else (2, 3)


def action_pairs(rule: Rule) -> list[tuple[int, int]]:
    """The pairs i < j that stand for all."""
    return list(combinations(range(rule.actions), 2)) if rule.actions and rule.uses_actions else [(0, 1)]


def net_switching(rule: Rule, own: int, other: int, x: Term = X, y: Term = Y) -> Term:
    """g(x, y) = F(i, x, j, y)_j − F(j, y, i, x)_i, the left side of (9)."""
    actions = action_counts(rule)[0]
    forth, back = rule.chance(own, other, other, actions), rule.chance(other, own, own, actions)
    return substitute(forth, {"x": x, "y": y}) - substitute(back, {"x": y, "y": x})


def switching_rate(rule: Rule, own: int, other: int) -> Term:
    """The only σ that can satisfy (9): the one that does at x = α, y = ω."""
    return net_switching(rule, own, other, rule.low, rule.high) / (rule.high - rule.low)


def probability_obligations(rule: Rule) -> list[Obligation]:
    """The formula is a rule exactly when these hold."""
    actions, domain = action_counts(rule)[0], payoff_domain(rule)
    obligations = {}
    for own, other in _meetings(rule, actions):
        labels = {"i": own + 1, "j": other + 1}
        formula, mutation = substitute(rule.formula, labels), substitute(rule.mutation, labels)
        if rule.general:
            chances = [substitute(formula, {"k": chosen + 1}) for chosen in range(actions)]
            claims = [*(between(0, chance, 1) for chance in chances), compare(add(chances), "==", 1)]
        else:
            claims = [] if own == other else [between(0, formula, 1)]
        if mutation != ZERO:
            claims.append(between(0, mutation, 1))
        for claim in claims:
            obligations[claim] = Obligation("probability", claim, domain, own, other, actions)
    return list(obligations.values())


def imitation_obligations(rule: Rule) -> list[Obligation]:
    """Theorem 1(i): nobody takes up an action that she neither played nor saw."""
    obligations: dict[Term, Obligation] = {}
    for actions in () if rule.only_copies else action_counts(rule):
        for own, other in _meetings(rule, actions):
            for chosen in set(range(actions)) - {own, other}:
                claim = compare(rule.chance(own, other, chosen, actions), "==", 0)
                obligations.setdefault(
                    claim, Obligation("imitation", claim, payoff_domain(rule), own, other, actions)
                )
    return list(obligations.values())


def ordered_pairs(rule: Rule) -> list[tuple[int, int]]:
    """Those, and where the rule tells the actions apart their reverses too."""
    pairs = action_pairs(rule)
    return pairs + [(other, own) for own, other in pairs if rule.uses_actions]


def linearity_obligations(rule: Rule, own: int, other: int, rate: Term | None = None) -> list[Obligation]:
    """Theorem 1(ii) for one pair of actions: σ >= 0, and (9). That σ <= 1/(ω − α) follows, in a rule."""
    rate = switching_rate(rule, own, other) if rate is None else rate
    domain, actions = payoff_domain(rule), action_counts(rule)[0]
    claim = compare(net_switching(rule, own, other), "==", rate * (Y - X))
    # If the actions play no part, both sides change sign with x and y, so half the square is enough.
    half = domain if rule.uses_actions else domain.given(compare(X, "<", Y))
    return [
        Obligation("sign", compare(rate, ">=", 0), domain, own, other, actions),
        Obligation("linearity", claim, half, own, other, actions),
    ]


def _meetings(rule: Rule, actions: int) -> Iterator[tuple[int, int]]:
    if rule.actions and rule.uses_actions:
        return product(range(actions), range(actions))
    return iter([(0, 0), (0, 1)])
