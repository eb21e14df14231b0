"""Narrower classes of bandits, and what each asks of the net switching g of a rule that only imitates."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, product
from typing import ClassVar, TypeAlias

from counterexamples.candidates.lotteries import Lottery
from counterexamples.candidates.near_ties import NUDGES, nudged_apart, shifted, uniform
from counterexamples.candidates.numbers import spread
from counterexamples.candidates.two_arms import ActionPair, on_payoffs
from counterexamples.criteria.criterion import FailingPoint, ImitationCriterion
from counterexamples.witness import CandidateWitness
from symbolic.conditions import theorem1
from symbolic.conditions.outcome import Domain, Fails
from symbolic.conditions.prove import prove
from symbolic.conditions.theorem1 import Obligation, payoff_domain
from symbolic.deadline import Deadline, Effort
from symbolic.language.addends import uncancelled
from symbolic.language.algebra import cancels
from symbolic.language.calculus import derivative, is_differentiable
from symbolic.language.exact import value_at
from symbolic.language.reals import term_of, total
from symbolic.language.terms import ONE, Term, add, any_of, compare, name, subterms
from symbolic.model.bandit import Arm
from symbolic.model.population import Population
from symbolic.model.rule import X, Y

Net: TypeAlias = Callable[[Term, Term], Term]

_THIRD = "x'"
"""A third payoff, under a name that no user can type."""
_HIGHER = name(_THIRD)
_FOURTH = "y'"
_COIN_NUDGES = (Fraction(1, 10), Fraction(1, 1000), Fraction(1, 10**9))
_LARGEST_DIFFERENTIATED = 200
_MOST_PAYOFFS_IN_FLOATS = 24
_NOISE_SHAPES = ((1, False), (2, False), (2, True), (3, False), (4, False), (3, True), (5, False))
"""How many values the noise takes, and whether their chances are searched too or are equal."""


class ClassCriterion(ImitationCriterion):
    bandits: ClassVar[str]
    """The name of its class."""
    name = "Lemma 1"
    conditions: ClassVar[Mapping[str, str]] = {"order": "net switching meets the condition for this class"}

    @abstractmethod
    def claims(self, g: Net) -> Iterator[tuple[Term, Domain]]: ...

    def stronger(self, g: Net) -> tuple[Term, Domain] | None:
        """One claim that implies them all."""
        return None

    @property
    def ledger_ids(self) -> tuple[str, ...]:
        theorem = "linear" if self.bandits == "all" else self.bandits
        return f"extensions.classes.{theorem}", "extensions.graphs.balanced"

    @property
    def applies(self) -> bool:
        return self.scope.bandits.name == self.bandits and not self.scope.bandits.is_everything

    @property
    def is_sufficient(self) -> bool:
        return self.scope.acts_as_symmetric(self.rule)

    @property
    def is_necessary(self) -> bool:
        """Within a class a mutation can be harmless."""
        return self.is_sufficient and not theorem1.imitation_obligations(self.rule)

    @property
    def citation(self) -> str:
        return f"{self.name}, on {self.scope.bandits.description}"

    def switching_obligations(self) -> Iterator[Obligation]:
        actions = theorem1.action_counts(self.rule)[0]
        for pair in theorem1.ordered_pairs(self.rule):
            g = partial(theorem1.net_switching, self.rule, *pair)
            for claim, domain in self.claims(g):
                yield Obligation("order", claim, domain, *pair, actions, stronger=self.stronger(g))

    def search(self, obligation: Obligation, deadline: Deadline) -> Iterator[CandidateWitness]:
        """Lemma 1's own bandit may lie outside the class, but one of sure arms lies in every class."""
        if obligation.kind != "imitation":
            yield from self._by_floats(obligation, deadline)
            return
        rule, (low, high) = self.rule, self.rule.interval
        payoffs = self.scope.bandits.support or [low + (high - low) * Fraction(k, 6) for k in range(7)]
        for actions, (i, j) in product(theorem1.action_counts(rule), theorem1.action_pairs(rule)[:3]):
            for x, y in product(payoffs, repeat=2):
                bandit, _ = ActionPair(rule, i, j, actions).candidate(Arm(x), Arm(y), Arm(payoffs[0]))
                for players in ((i, i), (i, j), (j, j)):
                    yield CandidateWitness(bandit, Population(tuple(map(players.count, range(actions)))))

    def _by_floats(self, obligation: Obligation, deadline: Deadline) -> Iterator[CandidateWitness]:
        """Harm that is plain to see can still be too hard for Z3, as in a polynomial of high degree."""
        from counterexamples.candidates.losses import LossTable

        bandits = self.scope.bandits
        pair = ActionPair(self.rule, obligation.own, obligation.other, obligation.actions)
        with suppress(OverflowError):
            payoffs = (bandits.support or spread(*self.rule.interval, 8))[:_MOST_PAYOFFS_IN_FLOATS]
            table = LossTable(pair, payoffs, bandits.name, False, deadline)
            if table.worst > 0 and (proposal := table.simplest(table.worst / 2)):
                first, second = (lottery.arm for lottery in proposal.arms)
                yield pair.candidate(first, second, first)

    def why_open(self, obligation: Obligation) -> str:
        if obligation.kind == "imitation":
            return "the rule does more than imitate, and no bandit of the class was found that it harms"
        return super().why_open(obligation)

    def domain(self, *payoffs: str) -> Domain:
        domain, support = payoff_domain(self.rule, payoffs), self.scope.bandits.support
        if support is None:
            return domain
        return domain.given(*(any_of(compare(name(p), "==", term_of(s)) for s in support) for p in payoffs))


class SurePayoffs(ClassCriterion):
    """g >= 0 for y > x."""

    bandits = "deterministic"

    def claims(self, g: Net) -> Iterator[tuple[Term, Domain]]:
        yield compare(g(X, Y), ">=", 0), self.domain("x", "y").given(compare(X, "<", Y))

    def switching_candidates(self, at: FailingPoint, deadline: Deadline) -> Iterable[CandidateWitness]:
        return [at.pair.candidate(Arm(at.point["x"]), Arm(at.point["y"]))]


class OrderedArms(ClassCriterion):
    """On arms ordered by first-order stochastic dominance, g never falls as y rises."""

    bandits = "ordered"

    @property
    def is_necessary(self) -> bool:
        return super().is_necessary and not self.rule.uses_actions

    def claims(self, g: Net) -> Iterator[tuple[Term, Domain]]:
        rising = self.domain("x", "y", _THIRD).given(compare(Y, "<", _HIGHER))
        yield compare(g(X, Y), "<=", g(X, _HIGHER)), rising
        if self.rule.uses_actions:
            yield compare(g(X, Y) + g(Y, X), "==", 0), self.domain("x", "y")

    def switching_candidates(self, at: FailingPoint, deadline: Deadline) -> Iterator[CandidateWitness]:
        x, y = at.point["x"], at.point["y"]
        for chance in (Fraction(1), *NUDGES):
            if _THIRD in at.point:  # mostly x on both arms, and otherwise y on one and more on the other
                yield at.pair.candidate(Lottery(x, y, chance).arm, Lottery(x, at.point[_THIRD], chance).arm)
                continue
            # The rule favours one action between equal arms, so make that action slightly the worse.
            for payoffs in ([x], [y], [x, y]):
                for worse, better in nudged_apart(uniform(payoffs), self.rule.interval, chance):
                    yield from (at.pair.candidate(worse, better), at.pair.candidate(better, worse))


class CommonNoise(ClassCriterion):
    """Under common additive noise (Section 7) it is enough that g(u, v + d) + g(v, u + d) >= 0 for d > 0."""

    bandits = "common-noise"
    is_necessary = False

    def claims(self, g: Net) -> Iterator[tuple[Term, Domain]]:
        moved = Y + _HIGHER - X
        room = compare(X, "<", _HIGHER), compare(moved, "<=", self.rule.high)
        yield compare(g(X, moved) + g(Y, _HIGHER), ">=", 0), self.domain("x", "y", _THIRD).given(*room)

    def switching_candidates(self, at: FailingPoint, deadline: Deadline) -> Iterator[CandidateWitness]:
        if self.scope.bandits.support:
            noise = uniform([at.point["x"], at.point["y"]])
            yield at.pair.candidate(noise, shifted(noise, at.point[_THIRD] - at.point["x"]))

    def search(self, obligation: Obligation, deadline: Deadline) -> Iterator[CandidateWitness]:
        """No bound on the number of the noise's values exists, so this decides nothing."""
        if obligation.kind == "imitation":
            yield from super().search(obligation, deadline)
            return
        rule, shift = self.rule, name("shift ")
        g = partial(theorem1.net_switching, rule, obligation.own, obligation.other)
        for count, weighted in _NOISE_SHAPES:
            labels = [f"value {n}" for n in range(count)]
            values = [*map(name, labels)]
            weights = [name(f"weight {n}") if weighted and n else ONE for n in range(count)]
            outcomes = list(zip(values, weights, strict=True))
            net = add(p * q * g(u, v + shift) for (u, p), (v, q) in product(outcomes, repeat=2))
            domain = payoff_domain(rule, labels).given(
                *(compare(positive, ">", 0) for positive in (shift, *weights)),
                *(compare(u, "<", v) for u, v in pairwise(values)),
                compare(values[-1] + shift, "<=", rule.high),
            )
            outcome = prove(compare(net, ">=", 0), domain, deadline.within(Effort.MODERATE), defined=True)
            if isinstance(outcome, Fails):
                at = partial(value_at, point=outcome.point)
                noise = Arm([(at(value), at(weight) / total(map(at, weights))) for value, weight in outcomes])
                pair = ActionPair(rule, obligation.own, obligation.other)
                yield pair.candidate(noise, shifted(noise, at(shift)))


class SymmetricArms(ClassCriterion):
    """A symmetric arm is a mixture of fair coins with its mean, so g must favour the better of two coins."""

    bandits = "symmetric"

    def claims(self, g: Net) -> Iterator[tuple[Term, Domain]]:
        top = name(_FOURTH)
        net = add(g(x, y) for x, y in product((X, _HIGHER), (Y, top)))
        ordered = compare(X, "<=", _HIGHER), compare(Y, "<=", top)
        yield compare(uncancelled(net), ">=", 0), self._better_coin.given(*ordered)

    def stronger(self, g: Net) -> tuple[Term, Domain]:
        """The four terms pair off if g rises with y − x alone.

        The slope of a smooth g shows that best, except in a family whose formula has y only once.
        """
        repeats = any(sum("y" in arg.names for arg in node.args) > 1 for node in subterms(self.rule.formula))
        by_slope = repeats or not (self.rule.parameters or self.rule.degrees)
        if by_slope and not self.scope.bandits.support and _is_odd_in_the_difference(g):
            return compare(derivative(g(X, Y), "y"), ">=", 0), self.domain("x", "y")
        return compare(uncancelled(g(X, Y) + g(_HIGHER, name(_FOURTH))), ">=", 0), self._better_coin

    @property
    def _better_coin(self) -> Domain:
        return self.domain("x", "y", _THIRD, _FOURTH).given(compare(X + _HIGHER, "<", Y + name(_FOURTH)))

    def switching_candidates(self, at: FailingPoint, deadline: Deadline) -> Iterable[CandidateWitness]:
        coins = (uniform([at.point[key] for key in keys]) for keys in (("x", _THIRD), ("y", _FOURTH)))
        return [at.pair.candidate(*coins)]

    def search(self, obligation: Obligation, deadline: Deadline) -> Iterator[CandidateWitness]:
        """Two coins that are nearly the same show a slight preference for one action, which Z3 may miss."""
        yield from super().search(obligation, deadline)
        (low, high), pair = self.rule.interval, ActionPair(self.rule, obligation.own, obligation.other)
        for step, ends in product(_COIN_NUDGES, combinations(spread(low, high, 4), 2)):
            coin, narrower = uniform(ends), uniform([ends[0] + step * (ends[1] - ends[0]), ends[1]])
            yield from (pair.candidate(coin, narrower), pair.candidate(narrower, coin))


def _is_odd_in_the_difference(g: Net) -> bool:
    """However it is written, as exp(y)/(exp(x) + exp(y)) does not show. It must be smooth."""
    net = g(X, Y)
    return (
        net.size <= _LARGEST_DIFFERENTIATED
        and is_differentiable(net)
        and cancels(uncancelled(net + g(Y, X)))
        and cancels(derivative(net, "x") + derivative(net, "y"))
    )


class FiniteSupport(ClassCriterion):
    """(9) holds on the support."""

    bandits = "all"

    def claims(self, g: Net) -> Iterator[tuple[Term, Domain]]:
        support, domain = [term_of(payoff) for payoff in self.scope.bandits.support or ()], self.domain()
        rate = g(support[0], support[-1]) / (support[-1] - support[0])
        yield compare(rate, ">=", 0), domain
        for x, y in product(support, support) if self.rule.uses_actions else combinations(support, 2):
            yield compare(g(x, y), "==", rate * (y - x)), domain

    def switching_candidates(self, at: FailingPoint, deadline: Deadline) -> Iterable[CandidateWitness]:
        return on_payoffs(at.pair, self.scope.bandits.support or (), deadline)


CLASS_CRITERIA = (SurePayoffs, OrderedArms, CommonNoise, SymmetricArms, FiniteSupport)
