"""The movement between arms in one round: first as expectations, and then on the arms that were given.

An arm is a term: a number from 1, or i, j or k where there are any number of arms.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from symbolic.conditions.theorem1 import payoff_domain
from symbolic.deadline import Deadline
from symbolic.derive.algebra import Algebra, require_equal
from symbolic.derive.averages import averaged
from symbolic.derive.cases import CaseProver
from symbolic.derive.chains import Symbols
from symbolic.derive.naming import length
from symbolic.derive.setting import I, J, K, SymbolicSetting
from symbolic.derive.steps import (
    CANCELLATION,
    DEFINITION,
    LINEARITY,
    SOLVER,
    DerivationStep,
    Stage,
    applied,
    continued,
    equation,
    expectation,
    sentence,
    summed,
)
from symbolic.derive.switching import NetSwitching, with_different_arms
from symbolic.errors import InputError
from symbolic.language.algebra import cancels, simplify
from symbolic.language.terms import (
    ONE,
    ZERO,
    Term,
    add,
    all_of,
    call,
    compare,
    folded,
    rewrite,
    scaled,
    subterms,
)
from symbolic.model.rule import X, Y

_OPENED_UP = 60
"""Characters. A longer value goes by its name in the formulas that use it."""
_OPENED_UP_IN_A_SUM = 45


class _Addend(NamedTuple):
    """Of a flow: a chance, times the mean of a term over the payoffs of some arms."""

    weight: Term
    arms: Sequence[Term]
    term: Term


def copying(own: Term, other: Term) -> Term:
    return applied("Fbar", own, other, other)


def net_flow(own: Term, other: Term) -> Term:
    return applied("Delta", own, other)


def straying(own: Term, chosen: Term) -> Term:
    """The chance of taking up an arm in any other way than by copying."""
    return applied("M", own, chosen)


def _total(addends: Sequence[_Addend], means: Sequence[Term]) -> Term:
    return add(
        summed("k", weight * mean) if K in arms else weight * mean
        for (weight, arms, _), mean in zip(addends, means, strict=True)
        if mean != ZERO
    )


class Flows:
    """Each flow is worked out when its value is first asked for, and the steps wait for `stage`."""

    def __init__(self, setting: SymbolicSetting, deadline: Deadline, *, is_finite: bool) -> None:
        self.setting, self.algebra, self._is_finite = setting, Algebra(), is_finite
        self._rule = rule = setting.rule
        self._prover = CaseProver(payoff_domain(rule, ""), deadline)
        if setting.arms:
            self._prover = self._prover.given(setting.is_a_bandit)
            if self._prover.is_empty:
                cause = f"the arms need payoffs in [{rule.low}, {rule.high}], and no negative probability"
                raise InputError(cause, hint="Set the interval with --payoffs LO..HI.")
        self._steps = setting.mean_steps()
        self._switching = NetSwitching(rule, self.algebra, deadline, self._steps.extend)
        self._values: dict[Term, Term] = {}
        moves = ((i, j, k) for i, j, k in product(setting.numbers, repeat=3) if k != i)
        self.is_imitating = rule.only_copies or all(cancels(self._stray(*move)) for move in moves)

    def stage(self, title: str, *more: DerivationStep) -> Stage:
        steps = (*self._steps, *more)
        self._steps.clear()
        return Stage(title, steps)

    def opening_stage(self) -> Stage:
        """It says what the symbols mean."""
        meaning = " A player of {} who samples one of {} copies her with the chance {}."
        if self._rule.samples > 1:
            meaning = (
                " If the first sample of a player of {} plays {}, she copies it with half the chance {}."
            )
        net = compare(net_flow(I, J), "==", copying(I, J) - copying(J, I))
        words = sentence(meaning + " The net flow is {}.", I, J, copying(I, J), net)
        if not self.is_imitating and self.setting.has_any_number_of_arms:
            words += sentence(" There are {} arms.", self.setting.fresh("n"))
        return Stage("The flow between arms", self.stage("").steps, (*self.setting.description, *words))

    def valued(self, term: Term) -> Term:
        """With the value of each flow in it, unless that is too long to repeat."""
        longest = _OPENED_UP_IN_A_SUM if self.setting.has_any_number_of_arms else _OPENED_UP

        def value(node: Term) -> Term:
            if node.op != "apply" or node.label not in ("Delta", "M"):
                return node
            if node not in self._values:
                self._values[node] = (self._net if node.label == "Delta" else self._straying)(*node.args)
            found = self._values[node]
            return found if length(found) <= longest and found.op != "sum" else node

        return rewrite(term, value)

    def explicit(self, term: Term) -> Term:
        """With no name of a flow or of net switching left in it."""
        return self._switching.unfolded(rewrite(self.valued(term), lambda node: self._values.get(node, node)))

    def rates(self) -> dict[tuple[int, int], Term] | None:
        """σ for each pair of arms, from 0, if the rule meets Theorem 1's conditions."""
        if self._rule.samples > 1 or not self.is_imitating:
            return None
        rates = {}
        for (first, i), (second, j) in combinations(enumerate(self.setting.numbers), 2):
            net = self._switching.unfolded(self._switching.symbol(i, j, K))
            rate = simplify(net / (Y - X))
            if rate.names & {"x", "y"} or not self._prover.shows(compare(rate, ">=", 0)):
                return None
            rates[first, second] = rates[second, first] = rate
            gap = self.setting.mean(j) - self.setting.mean(i)
            require_equal(*map(self.setting.with_means, (self.explicit(net_flow(i, j)), rate * gap)))
        return rates

    def at_rates(self, term: Term, rates: Mapping[tuple[int, int], Term]) -> Term:
        """With (10) for each net flow."""
        arms, mean = self.setting.numbers, self.setting.mean
        flows = {
            net_flow(arms[i], arms[j]): rate * (mean(arms[j]) - mean(arms[i]))
            for (i, j), rate in rates.items()
        }
        return rewrite(term, lambda node: flows.get(node, node))

    def proof_symbols(self, rates: Mapping[tuple[int, int], Term] | None) -> Symbols:
        """What the symbols of the shipped proofs stand for here. Only the net flows matter to them."""
        arms = self.setting.numbers
        return {
            "pi": lambda i: self.setting.mean(arms[i]),
            "Fbar": lambda i, j, _: net_flow(arms[i], arms[j]) if i < j else ZERO,
            "sigma": lambda i, j: (rates or {}).get((i, j), ZERO),
            "alpha": lambda: self._rule.low,
            "omega": lambda: self._rule.high,
        }

    def _weight(self, arm: Term, *apart: Term) -> Term:
        """The chance that a sample plays the arm, given that it is none of the individuals `apart`."""
        if not self._is_finite:
            return self.setting.share(arm)
        same = (self.algebra.tidied(call("if", compare(arm, "==", other), 1, 0)) for other in apart)
        players = add([self.setting.count(arm), *(-one for one in same)])
        return players / self.algebra.shortest(self.setting.size - len(apart))

    def _net(self, i: Term, j: Term) -> Term:
        """(2), there less back."""
        symbol, reason = partial(self._switching.symbol, i, j), "the mean of net switching"
        if self._rule.samples == 1:
            addends = [_Addend(ONE, (i, j), symbol(K))]
        else:
            addends = [
                _Addend(weight, (i, j, k), symbol(k)) for k, weight in self._second_samples(i, j).items()
            ]
            reason = "its mean, for either sample and any arm of the other"
        return self._worked_out(
            equation(reason, net_flow(i, j), self._mean_of(addends), DEFINITION, "(2)"), addends
        )

    def _second_samples(self, i: Term, j: Term) -> dict[Term, Term]:
        """Twice the chance of each arm. Of any number of arms, i and j stand apart if the rule can tell."""
        thirds = self.setting.numbers if i != I else [I, J, K] if self._rule.uses_actions else [K]
        weights = {k: scaled(Fraction(2), self._weight(k, i, j)) for k in thirds}
        if I in thirds:
            is_third = all_of([compare(K, "!=", I), compare(K, "!=", J)])
            weights = {k: self.algebra.tidied(rewrite(w, with_different_arms)) for k, w in weights.items()}
            weights[K] = call("if", is_third, 1, 0) * weights[K]
        return weights

    def _straying(self, i: Term, k: Term) -> Term:
        if i.op == "number":
            chances = {seen: self._stray(i, seen, k) for seen in self.setting.numbers}
        elif self._rule.mutation.names & {"y", "i", "j"}:
            raise InputError("with this mutation, the number of arms must be given", hint="Add --actions N.")
        else:
            chances = {k: self._rule.mutation / self.setting.fresh("n")}
        addends = [_Addend(self._weight(seen, i), (i, seen), chance) for seen, chance in chances.items()]
        if len(set(chances.values())) == 1 and "y" not in chances[k].names:
            addends = [_Addend(ONE, (i,), chances[k])]
        reason = sentence("the chance of going from {} to {} without copying", i, k)
        return self._worked_out(equation(reason, straying(i, k), self._mean_of(addends), DEFINITION), addends)

    def _stray(self, own: Term, seen: Term, chosen: Term) -> Term:
        chance = self._rule.mutation / self.setting.actions
        if self._rule.general and chosen != seen:
            chance += (1 - self._rule.mutation) * self._rule.formula
        return self._switching.labelled(chance, own, seen, chosen)

    def _mean_of(self, addends: Sequence[_Addend]) -> Term:
        return _total(addends, [self._expected(arms, term) for _, arms, term in addends])

    def _expected(self, arms: Sequence[Term], term: Term) -> Term:
        """The payoffs x, y and z come from those arms, in order."""
        used = [arm for arm, payoff in zip(arms, "xyz", strict=False) if payoff in term.names]
        if used and term.op == "name":
            return self.setting.mean(used[0])
        return expectation(used, term) if used else term

    def _worked_out(self, first: DerivationStep, addends: Sequence[_Addend]) -> Term:
        steps, apart = [first], self._taken_apart(addends)
        if all(len(node.args) == 2 for node in subterms(apart) if node.op == "apply" and node.label == "E"):
            steps = continued(steps, "the payoffs are independent", apart, LINEARITY)
        elif self.setting.any_bandit and length(apart) <= 2 * _OPENED_UP:
            steps = continued(steps, "put in net switching", apart, LINEARITY)
        if not self.setting.any_bandit:
            listed = rewrite(rewrite(steps[-1].value, self._listed), folded)
            steps = continued(steps, "average over the arms' payoffs", listed, DEFINITION)
            if self.setting.arms:
                unsettled = self._switching.unfolded(listed)
                settled = self._prover.resolved(unsettled)
                evidence = CANCELLATION if settled == unsettled else SOLVER
                steps = continued(steps, "work out", self.algebra.shortest(settled), evidence)
        self._steps += steps
        return steps[-1].value

    def _taken_apart(self, addends: Sequence[_Addend]) -> Term:
        algebra, payoffs = self.algebra, frozenset(map(str, self._switching.payoffs))
        means = [
            algebra.shortest(
                averaged(self._switching.unfolded(term), payoffs, partial(self._expected, arms), algebra)
            )
            for _, arms, term in addends
        ]
        if len(addends) == 1 and K in addends[0].arms:
            over_thirds = partial(self.setting.over_arms, "k", self._weight(K, I, J))
            return algebra.shortest(2 * averaged(means[0], K.names, over_thirds, algebra))
        whole = _total(addends, means)
        forms = [whole, self.setting.on_the_simplex(whole)] if addends[1:] else [whole]
        return min(map(algebra.shortest, forms), key=length)

    def _listed(self, node: Term) -> Term:
        """An expectation, as a sum over the payoffs of the arms."""
        if node.op != "apply" or node.label != "E":
            return node
        *arms, body = node.args
        payoffs = [str(payoff) for payoff in self._switching.payoffs if str(payoff) in body.names]
        return self.setting.listed(arms, payoffs, body)
