"""From any counterexample to one that can be seen: simple numbers, and a loss near the worst that is found.

Floats propose the bandits, and each is confirmed exactly. Nothing says that no bandit does more harm.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, permutations, product, starmap
from typing import NamedTuple

from counterexamples.candidates.losses import LossTable, Proposal, simplicity
from counterexamples.candidates.lotteries import worse_first
from counterexamples.candidates.numbers import beside, landmarks, nearly, spread
from counterexamples.candidates.two_arms import ActionPair, between_groups
from counterexamples.scope import CheckScope
from counterexamples.search.members import Members, ParameterValues, replaced
from counterexamples.witness import CandidateWitness, Counterexample, present_arms
from symbolic.conditions.theorem1 import action_counts, ordered_pairs
from symbolic.deadline import Deadline
from symbolic.language.exact import Point
from symbolic.language.reals import Number, Unsettled, total
from symbolic.model.bandit import Bandit
from symbolic.model.bandit_class import BanditClass
from symbolic.model.population import Population
from symbolic.model.rule import NotARule, Rule

_VISIBLE, _NEARLY_ALL, _VISIBLE_MEMBER = 0.4, 0.995, 0.85
"""Parts of the worst loss: for the bandit that is shown, for the worst one found, and for a member."""
_STEPS = (Fraction(1, 25), Fraction(1, 100), Fraction(1, 1000))
"""How far, as parts of the interval, the second search looks to each side of the first one's payoffs."""
_PLAIN_LOSS = 1e-6
_HAIR = Fraction(1, 10**30)
_ON_COINS = CheckScope(BanditClass("symmetric"))
_MOST_ACTION_PAIRS = 12
_MOST_LANDMARKS = 8
_MOST_MEMBERS = 60
_MOST_PAYOFFS_ON_COINS = 24


class Harm(NamedTuple):
    shown: Counterexample
    worst: Counterexample


def visible_harm(family: Rule, scope: CheckScope, found: Counterexample, deadline: Deadline) -> Harm:
    """For a rule that observes one other individual. If floats fail, `found` is all that there is."""
    with suppress(Unsettled, NotARule, OverflowError):
        member = found.parameters or {}
        if member and not family.degrees:
            member = _visible_member(family, scope, found, deadline)
        search = _Search(family.member(member), scope, found, deadline)
        if harm := search.harm(is_same_rule=member == (found.parameters or {})):
            return Harm(*(replace(witness, parameters=member or None) for witness in harm))
    return Harm(found, found)


def harmed_classes(rule: Rule, classes: Iterable[str], found: Counterexample, deadline: Deadline) -> set[str]:
    """Those in which harm shows plainly, so that it is idle to look for a proof. The rule only copies."""
    with suppress(Unsettled, NotARule, OverflowError):
        tables = _Search(rule, _ON_COINS, found, deadline).rough_tables()
        harmed = {key for key in classes if any(table.worst_within(key) > _PLAIN_LOSS for table in tables)}
        return harmed if "deterministic" in harmed else harmed.union(_harmed_by_a_hair(rule, found))
    return set()


def _harmed_by_a_hair(rule: Rule, found: Counterexample) -> Iterator[str]:
    """A narrow fault at (x, y) shows between the coins {x, y − d} and {x + d, y}, which meet there only once.

    At an end of the interval only one payoff can move, and then the coins differ by more than a shift.
    A fault that is deep enough shows between the sure payoffs x and y.
    """
    (low, high), pair = rule.interval, ActionPair(rule, *present_arms(found))
    hair = (high - low) * _HAIR
    meetings = product(found.arms[pair.own].payoffs, found.arms[pair.other].payoffs)
    for x, y in (order for meeting in meetings for order in permutations(meeting)):
        with suppress(Unsettled):
            if x < y and pair.net(x, y) < 0:
                yield "deterministic"
                return
            moves = x + hair <= high, low <= y - hair
            worse, better = (x, y - hair * moves[1]), (x + hair * moves[0], y)
            if any(moves) and total(starmap(pair.net, product(worse, better))) < 0:
                yield from ("ordered", "symmetric")
                if all(moves):
                    yield "common-noise"


def _visible_member(family: Rule, scope: CheckScope, found: Counterexample, deadline: Deadline) -> Point:
    """Each parameter in turn takes the simplest value at which the loss is near its greatest.

    A negative value is the last resort, since a modeller's noise or strength of selection is never meant so.
    """
    members = Members(family)
    values = tuple((found.parameters or {})[key] for key in family.parameters)

    def search(values: ParameterValues) -> _Search:
        return _Search(family.member(members.point(values)), scope, found, deadline)

    def most_visible(options: Iterable[ParameterValues], negligible: float) -> ParameterValues | None:
        allowed = islice(filter(members.is_plausible, options), _MOST_MEMBERS // len(values))
        losses = {other: search(other).rough_loss() for other in allowed if not deadline.passed}
        least = _VISIBLE_MEMBER * max(losses.values(), default=0)
        visible = (other for other, loss in losses.items() if loss >= least > negligible)
        return next((other for other in visible if members.is_rule(other, deadline)), None)

    for index in range(len(values)):
        options = [*(replaced(values, index, value) for value in members.simple_values), values]
        natural = (other for other in options if other[index] >= 0)
        values = most_visible(natural, _PLAIN_LOSS) or most_visible(options, 0) or values
    return members.point(values)


class _Search:
    def __init__(self, rule: Rule, scope: CheckScope, found: Counterexample, deadline: Deadline) -> None:
        self._rule, self._scope, self._found, self._deadline = rule, scope, found, deadline
        self._low, self._high = rule.interval
        self._state = None if scope.is_as_for_two(rule) or not scope.graph else scope.graph.state_of(found)
        """Where two individuals do not stand for all, everybody stays where the counterexample put her."""

    def rough_loss(self) -> float:
        return max((table.worst for table in self.rough_tables()), default=0)

    def rough_tables(self) -> list[LossTable]:
        payoffs = [*spread(self._low, self._high, 4), *self._beside([self._low, self._high], _STEPS[1:2])]
        return list(self._tables(payoffs))

    def harm(self, *, is_same_rule: bool) -> Harm | None:
        tables = list(self._tables(self._first_payoffs()))
        if best := _simplest(tables, _NEARLY_ALL):
            payoffs = [payoff for arm in best[1].arms for payoff in arm[:2]]
            nearby = [*payoffs, *self._beside(payoffs, _STEPS[::-1]), self._low, self._high]
            tables += self._tables(nearby, [(best[0].pair, best[0].together)])
        shown, worst = (self._confirmed(_simplest(tables, part)) for part in (_VISIBLE, _NEARLY_ALL))
        known = [witness for witness in (shown, worst, self._found if is_same_rule else None) if witness]
        if not known:
            return None
        worst = min(known, key=lambda witness: nearly(witness.expected_improvement))
        is_visible = shown and 3 * nearly(shown.expected_improvement) <= nearly(worst.expected_improvement)
        return Harm(shown if shown and is_visible else worst, worst)

    def _first_payoffs(self) -> list[Number]:
        """Simple ones, the counterexample's, and those at which the formula may change its ways."""
        low, high = self._low, self._high
        marks = [p for m in landmarks(self._rule.formula) for p in (m, low + m, high - m) if low < p < high]
        used = [payoff for arm in self._found.arms for payoff in arm.payoffs]
        simple, ends = spread(low, high, 10), self._beside([low, high], _STEPS[1:2])
        return [*simple[:5], *used, *ends, *simple[5:], *list(dict.fromkeys(marks))[:_MOST_LANDMARKS]]

    def _beside(self, payoffs: Sequence[Number], steps: Sequence[Fraction]) -> list[Number]:
        width = nearly(self._high - self._low)
        reaches = [(-step * width, step * width) for step in steps]
        centres = dict.fromkeys(map(nearly, payoffs))
        return [beside(centre, reach) for both in reaches for centre, reach in product(centres, both)]

    def _tables(
        self, payoffs: Sequence[Number], meetings: Sequence[tuple[ActionPair, bool]] = ()
    ) -> Iterator[LossTable]:
        bandits = self._scope.bandits
        offered = [p for p in dict.fromkeys(bandits.support or payoffs) if self._low <= p <= self._high]
        offered = offered if bandits.name == "all" else offered[:_MOST_PAYOFFS_ON_COINS]
        for pair, together in meetings or self._meetings():
            if not self._deadline.passed:
                yield LossTable(pair, offered, bandits.name, together, self._deadline)

    def _meetings(self) -> Iterator[tuple[ActionPair, bool]]:
        """Two actions, and whether both individuals play the first."""
        rule = self._rule
        if self._state is None:
            for actions, pair in product(action_counts(rule), ordered_pairs(rule)[:_MOST_ACTION_PAIRS]):
                for together in (False,) if rule.only_copies else (False, True):
                    yield ActionPair(rule, *pair, actions), together
        elif len(arms := present_arms(self._found)) == 2:
            yield from ((side, False) for side in between_groups(rule, self._state, *arms).sides)

    def _confirmed(self, best: tuple[LossTable, Proposal] | None) -> Counterexample | None:
        if best is None:
            return None
        table, (arms, _) = best
        pair = table.pair
        first, second = arms if pair.rule.uses_actions or table.together else worse_first(arms)
        rest = first.arm if self._scope.bandits.name == "common-noise" else None
        bandit, state = pair.candidate(first.arm, second.arm, rest)
        if self._state:
            placed = dict(zip(present_arms(self._found), bandit, strict=True))
            bandit = Bandit([placed.get(arm, bandit[0]) for arm in range(len(self._found.arms))])
        elif table.together:
            state = Population(tuple(2 * (arm == pair.own) for arm in range(pair.actions)))
        return self._scope.confirm(self._rule, CandidateWitness(bandit, self._state or state))


def _simplest(tables: Sequence[LossTable], part: float) -> tuple[LossTable, Proposal] | None:
    """Among the proposals that lose that part of the most."""
    least = part * max((table.worst for table in tables), default=0)
    proposals = [(table, table.simplest(least)) for table in tables if table.worst >= least > 0]
    offered = [(table, proposal) for table, proposal in proposals if proposal]
    return min(offered, key=lambda entry: simplicity(entry[1]), default=None)
