"""Bandits made to order for a rule that observes several others, in an infinite population.

Such a rule's improvement is no average over pairs of individuals, so two arms and two payoffs need not be
enough. Bandits are tried in turn, the simplest first.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, islice, pairwise, takewhile
from random import Random

from counterexamples.candidates.infinite import Trial, harmful, small_bandits, states
from counterexamples.candidates.near_ties import mixed
from counterexamples.candidates.numbers import complexity, landmarks, spread
from counterexamples.search.space import ConstrainedRule, Constraints
from counterexamples.witness import Counterexample, confirm
from symbolic.deadline import Deadline
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.bandit_class import BanditClass
from symbolic.model.rule import Rule

_SIMPLEST, _SIMPLE = 4, 8
"""The largest denominators."""
_DRAWS = 400
_MOST_IN_PLAY = 5
_WEIGHTS = (1, 1, 1, 2, 3, 9)


def among_several(
    rule: Rule,
    constraints: Constraints,
    lead: Counterexample | None,
    wanted: int,
    seed: int,
    deadline: Deadline,
) -> Iterator[Counterexample]:
    """Different bandits that meet the constraints. `lead` is a counterexample that perhaps does not."""
    support, tries = constraints.support, _DRAWS + 20 * wanted
    trials = chain(
        small_bandits(rule, _SIMPLEST, support),
        _near(lead, tries) if lead else (),
        _drawn(rule, constraints, Random(seed), tries),
        small_bandits(rule, _SIMPLE, support),
    )
    timely, seen = takewhile(lambda _: not deadline.passed, trials), set()
    for bandit, state in harmful(rule, _completed(timely, rule, constraints), deadline):
        arms = frozenset(bandit)
        if arms not in seen and (found := confirm(rule, bandit, state)):
            seen.add(arms)
            yield found


def _near(lead: Counterexample, tries: int) -> Iterator[Trial]:
    """The bandit itself, and then with one of its payoffs made a little likelier."""
    shares = lead.shares or ()
    in_play = max(2, sum(map(bool, shares)))  # the others come last
    arms, state = lead.arms.arms[:in_play], shares[:in_play]
    yield arms, [state]
    finest = max(complexity(chance) for arm in arms for _, chance in arm)  # a coarser change undoes the loss
    for scale in range(2, tries // (2 * len(arms))):
        for position, arm in enumerate(arms):
            for payoff in (arm.payoffs[0], arm.payoffs[-1]):
                changed = mixed(arm, payoff, Fraction(1, scale * finest))
                yield [*arms[:position], changed, *arms[position + 1 :]], [state]


def _drawn(rule: Rule, constraints: Constraints, random: Random, tries: int) -> Iterator[Trial]:
    low, high = rule.interval
    written = [mark for mark in landmarks(rule.formula) if low < mark < high]
    for draw in range(tries):
        denominator = 2 + draw // 50
        payoffs = constraints.support or [*spread(low, high, min(denominator, _SIMPLE)), *written]
        in_play = random.randint(2, min(constraints.arms, _MOST_IN_PLAY))
        chances = (Fraction(random.randrange(denominator), denominator) for _ in range(in_play))
        arms = [Arm([(random.choice(payoffs), 1 - p), (random.choice(payoffs), p)]) for p in chances]
        yield arms, states(*(random.choices(_WEIGHTS, k=in_play) for _ in range(3)))


def _completed(trials: Iterator[Trial], rule: Rule, wanted: Constraints) -> Iterator[Trial]:
    """Those that meet the constraints, with arms that nobody plays to make up the number."""
    member = ConstrainedRule(rule, wanted)
    for arms, shares in trials:
        played = Bandit(arms)
        if _fits(played, wanted):
            missing = wanted.arms - len(played)
            idle = [spare.arm for spare in islice(member.spare_arms([*played.means]), missing)]
            if len(idle) == missing:
                yield [*arms, *idle], [[*state, *[Fraction(0)] * missing] for state in shares]


def _fits(bandit: Bandit, wanted: Constraints) -> bool:
    return (
        len(bandit) <= wanted.arms
        and all(high - low >= wanted.gap for low, high in pairwise(sorted(bandit.means)))
        and BanditClass(support=wanted.support).contains(bandit)
    )
