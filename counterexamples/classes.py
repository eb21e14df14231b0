"""The decision within a narrower class of bandits, with a counterexample from inside the class."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, product

from counterexamples.construct import Duel, Lottery, bandit_on, mixed
from counterexamples.decide import imitation_failure, over_all_bandits
from counterexamples.decision import Decision, Record, Verdict, refuted, undecided
from counterexamples.witness import Counterexample, confirm
from symbolic.conditions.classes import HIGHER, BanditClass
from symbolic.conditions.outcome import Fails, Holds, Undecided
from symbolic.conditions.prove import prove
from symbolic.conditions.theorem1 import action_counts, action_pairs, net_switching, payoff_domain
from symbolic.deadline import Deadline
from symbolic.language.exact import Point, value_at
from symbolic.language.reals import Number, total
from symbolic.language.terms import ONE, Term, add, compare, name, number
from symbolic.model.bandit import Bandit
from symbolic.model.population import Population
from symbolic.model.rule import Rule

_CERTAIN = Fraction(1)
_SECONDS_PER_SHAPE = 5
_NOISE_SHAPES = ((1, False), (2, False), (2, True), (3, False), (4, False), (3, True), (5, False))
"""How many values the noise takes, and whether their chances are searched too or are equal."""


def within_class(bandits: BanditClass, rule: Rule, record: Record, deadline: Deadline) -> Decision:
    if failure := imitation_failure(rule, record, deadline.share(0.3)):
        # Lemma 1 can fail within a class, so only a bandit of the class refutes.
        for found in (failure.counterexample, *_on_sure_arms(rule, bandits)):
            if found and bandits.contains(found.arms):
                return refuted(found)
        return undecided(
            "the rule does more than imitate, and no bandit of the class was found that it harms"
        )
    doubt = None
    for obligation in bandits.obligations(rule):
        outcome = record.prove(obligation.kind, obligation.claim, obligation.domain, deadline.share(0.5))
        if isinstance(outcome, Holds):
            continue
        if isinstance(outcome, Undecided):
            everywhere = over_all_bandits(rule, record, deadline.share(0.3))
            if everywhere.verdict is Verdict.IMPROVING:
                return everywhere
        duel = Duel(rule, obligation.own, obligation.other)
        for found in _candidates(bandits, duel, outcome, deadline):
            if found and bandits.contains(found.arms):
                return refuted(found)
        why = outcome.reason if isinstance(outcome, Undecided) else "no counterexample was found either"
        doubt = undecided(f"a sufficient condition was not shown to hold: {why}")
    return doubt or record.improving(f"Lemma 1, on {bandits.description}")


def _on_sure_arms(rule: Rule, bandits: BanditClass) -> Iterator[Counterexample | None]:
    low, high = rule.interval
    payoffs = bandits.support or [low + (high - low) * Fraction(k, 6) for k in range(7)]
    for actions in action_counts(rule):
        for (own, other), x, y, rest in product(action_pairs(rule)[:3], payoffs, payoffs, payoffs[:1]):
            bandit = Bandit(
                [x if action == own else y if action == other else rest for action in range(actions)]
            )
            for seats in ((own, own), (own, other), (other, other)):
                if found := confirm(rule, bandit, Population(tuple(map(seats.count, range(actions))))):
                    yield found
                    return


def _candidates(
    bandits: BanditClass, duel: Duel, outcome: Fails | Undecided, deadline: Deadline
) -> Iterator[Counterexample | None]:
    if bandits.name == "common-noise":
        if bandits.support and isinstance(outcome, Fails):
            x, y, higher = outcome.point["x"], outcome.point["y"], outcome.point[str(HIGHER.label)]
            yield _shifted(duel, [(x, Fraction(1, 2)), (y, Fraction(1, 2))], higher - x)
        yield from _common_noise(duel, deadline)
    elif isinstance(outcome, Fails):
        point = outcome.point
        if bandits.name == "all":
            yield bandit_on(duel, bandits.support or (), deadline)
        elif bandits.name == "deterministic":
            yield duel.confirm([(point["x"], _CERTAIN)], [(point["y"], _CERTAIN)])
        else:
            yield from _ordered(duel, point)


def _ordered(duel: Duel, point: Point) -> Iterator[Counterexample | None]:
    """Mostly x on both arms, and otherwise y on one and something higher on the other."""
    x, y = point["x"], point["y"]
    for chance in (Fraction(1, n) for n in (1, 2, 3, 4, 5, 10, *(10**k for k in range(2, 60)))):
        if (higher := point.get(str(HIGHER.label))) is not None:
            yield duel.confirm([(x, 1 - chance), (y, chance)], [(x, 1 - chance), (higher, chance)])
            continue
        # The rule favours one action between equal arms, so make that action slightly the worse.
        for arm, end in product(([x], [y], [x, y]), duel.rule.interval):
            same = [(payoff, _CERTAIN / len(arm)) for payoff in arm]
            nudged = mixed(same, end, chance)
            yield duel.confirm(same, nudged) or duel.confirm(nudged, same)


def _common_noise(duel: Duel, deadline: Deadline) -> Iterator[Counterexample | None]:
    """No bound on the number of values exists, so this is a search and not a decision."""
    rule = duel.rule
    for count, weighted in _NOISE_SHAPES:
        values, shift = [name(f"value {n}") for n in range(count)], name("shift ")
        weights = [ONE, *(name(f"weight {n}") if weighted else number(1) for n in range(1, count))]
        net = add(
            p * q * net_switching(rule, duel.own, duel.other, u, v + shift)
            for (u, p), (v, q) in product(zip(values, weights, strict=True), repeat=2)
        )
        conditions: list[Term] = [compare(shift, ">", 0), *(compare(weight, ">", 0) for weight in weights)]
        conditions += [compare(u, "<", v) for u, v in pairwise(values)]
        domain = payoff_domain(rule, [str(value.label) for value in values])
        domain = domain.given(*conditions, compare(values[-1] + shift, "<=", rule.high))
        outcome = prove(
            compare(net, ">=", 0), domain, deadline.share(0.3, at_most=_SECONDS_PER_SHAPE), defined=True
        )
        if isinstance(outcome, Fails):
            masses = [value_at(weight, outcome.point) for weight in weights]
            noise = [
                (value_at(v, outcome.point), m / total(masses)) for v, m in zip(values, masses, strict=True)
            ]
            yield _shifted(duel, noise, value_at(shift, outcome.point))


def _shifted(duel: Duel, arm: Lottery, shift: Number) -> Counterexample | None:
    return duel.confirm(arm, [(payoff + shift, chance) for payoff, chance in arm])
