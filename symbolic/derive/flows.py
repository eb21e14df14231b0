"""The movement between arms in one round: first as expectations, and then on the arms that were given.

An arm is a term: a number from 1, or i, j or k where there are any number of arms.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from symbolic.conditions.theorem1 import payoff_domain
from symbolic.deadline import Deadline
from symbolic.derive.algebra import Algebra
from symbolic.derive.averages import averaged
from symbolic.derive.cases import CaseProver
from symbolic.derive.chains import Symbols
from symbolic.derive.setting import I, J, K, SymbolicSetting
from symbolic.derive.steps import (
    CANCELLATION,
    DEFINITION,
    LINEARITY,
    SOLVER,
    DerivationStep,
    Stage,
    applied,
    equation,
    expectation,
    summed,
)
from symbolic.derive.switching import net_steps, net_symbol
from symbolic.errors import InputError
from symbolic.language.algebra import simplify
from symbolic.language.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    call,
    compare,
    name,
    rewrite,
    substitute,
    subterms,
)
from symbolic.model.rule import X, Y

_Z = name("z")
_OPENED_UP = 32
"""Nodes. A longer value goes by its name in the formulas that use it."""
_DISTINCT = {
    compare(a, op, b): truth for a, b in ((I, J), (J, I)) for op, truth in (("==", FALSE), ("!=", TRUE))
}


class _Case(NamedTuple):
    """One addend of a flow: a chance, times the mean of a term over the payoffs of some arms."""

    weight: Term
    arms: Sequence[Term]
    symbol: Term
    form: Term


def copying(own: Term, other: Term) -> Term:
    return applied("Fbar", own, other, other)


def net_flow(own: Term, other: Term) -> Term:
    return applied("Delta", own, other)


def straying(own: Term, chosen: Term) -> Term:
    """The chance of taking up an arm in any other way than by copying."""
    return applied("M", own, chosen)


class Flows:
    """Each value is worked out when it is first asked for, and its steps wait for `stage`."""

    def __init__(self, setting: SymbolicSetting, deadline: Deadline, *, is_finite: bool) -> None:
        self.setting, self.rule, self.algebra = setting, setting.rule, Algebra()
        self._is_finite, self._payoffs = is_finite, (X, Y, _Z)[: self.rule.samples + 1]
        self._square = CaseProver(payoff_domain(self.rule, map(str, self._payoffs)), deadline)
        self._prover = CaseProver(payoff_domain(self.rule, ""), deadline)
        if setting.arms and (prover := self._prover.given(setting.is_a_bandit)).is_empty:
            cause = (
                f"the arms need payoffs in [{self.rule.low}, {self.rule.high}], and no negative probability"
            )
            raise InputError(cause, hint="Set the interval with --payoffs LO..HI.")
        self._prover = prover if setting.arms else self._prover
        self._steps: list[DerivationStep] = setting.mean_steps()
        self._nets: dict[Term, tuple[Term, Term]] = {}
        """By net switching as it is defined: its symbol, and its simplest form."""
        self._values: dict[Term, Term] = {}
        self._named: dict[Term, Term] = {}

    @property
    def is_imitating(self) -> bool:
        if not self.rule.general:
            return self.rule.mutation == ZERO
        moves = product(self.setting.numbers, repeat=3)
        return all(simplify(self._stray(i, seen, k)) == ZERO for i, seen, k in moves if k != i)

    @property
    def meaning(self) -> tuple[str | Term, ...]:
        """Of the symbols in the definitions (3) and (18)."""
        if self.rule.samples == 1:
            chance = (
                copying(I, J),
                " is the chance that a player of ",
                I,
                " who samples one of ",
                J,
                " copies her",
            )
        else:
            chance = (
                copying(I, J),
                " is twice the chance that a player of ",
                I,
                " whose first sample plays ",
                J,
                " copies her",
            )
        return (*chance, ".")

    def stage(self, title: str, *more: DerivationStep, opening: bool = False) -> Stage:
        steps, self._steps = self._steps, []
        net = compare(net_flow(I, J), "==", copying(I, J) - copying(J, I))
        words = (
            *self.setting.description,
            " The net flow ",
            net,
            " is the chance of copying from ",
            I,
            " to ",
            J,
            ", less that of the reverse.",
        )
        return Stage(title, (*steps, *more), words if opening else "")

    def valued(self, term: Term) -> Term:
        """With the value of each flow in it, unless that is too long to repeat."""

        def value(node: Term) -> Term:
            if node.op == "apply" and node.label in ("Delta", "M") and node not in self._values:
                self._values[node] = (self._net if node.label == "Delta" else self._straying)(
                    node, *node.args
                )
            return self._values.get(node, node)

        return rewrite(term, value)

    def explicit(self, term: Term) -> Term:
        """With no name of a flow or of net switching left in it."""
        return self._unfolded(rewrite(term, lambda node: self._named.get(node, node)))

    def rates(self) -> dict[tuple[int, int], Term] | None:
        """σ for each pair of arms, from 0, if the rule meets Theorem 1's conditions."""
        if self.rule.samples > 1 or not self.is_imitating:
            return None
        rates = {}
        for (first, i), (second, j) in combinations(enumerate(self.setting.numbers), 2):
            rate = self.algebra.factored(self.algebra.read(self._switching(i, j, K)[1] / (Y - X)))
            if rate.names & {"x", "y"} or not self._prover.shows(compare(rate, ">=", 0)):
                return None
            rates[first, second] = rates[second, first] = rate
        return rates

    def proof_symbols(self, rates: Mapping[tuple[int, int], Term] | None) -> Symbols:
        """What the symbols of the shipped proofs stand for here."""
        read, arms = self.algebra.read, self.setting.numbers

        def switches(i: int, j: int, _k: int) -> Term:
            return self.explicit(self.valued(net_flow(arms[i], arms[j]))) if i < j else ZERO

        return {
            "pi": lambda i: read(self.setting.with_means(self.setting.mean(arms[i]))),
            "Fbar": lambda i, j, k: read(self.setting.with_means(switches(i, j, k))),
            "sigma": lambda i, j: read((rates or {}).get((i, j), ZERO)),
            "alpha": lambda: read(self.rule.low),
            "omega": lambda: read(self.rule.high),
        }

    def _labelled(self, term: Term, own: Term, other: Term, third: Term) -> Term:
        labels = {"i": own, "j": other} | ({"k": third} if self.rule.general or self.rule.samples > 1 else {})
        labelled = substitute(term, labels)
        if labelled == term and not self.rule.uses_actions:
            return term
        return self.algebra.tidied(rewrite(labelled, lambda node: _DISTINCT.get(node, node)))

    def _switching(self, own: Term, other: Term, third: Term) -> tuple[Term, Term]:
        """The symbol and the value of net switching, if the second sample plays `third`."""
        rule = self.rule
        chance = rule.formula if rule.mutation == ZERO else (1 - rule.mutation) * rule.formula
        forth = self._labelled(chance, own, other, other if rule.general else third)
        back = self._labelled(chance, other, own, own if rule.general else third)
        net = forth - substitute(back, {"x": Y, "y": X})
        if net not in self._nets:
            symbol = net_symbol(
                rule, "".join(map(str, (own, other, third)[: rule.samples + 1])), *self._payoffs
            )
            steps = net_steps(symbol, net, self.algebra, self._square)
            self._steps += steps
            self._nets[net] = symbol, steps[-1].formula.args[1]
        return self._nets[net]

    def _unfolded(self, term: Term) -> Term:
        forms = {symbol.label: form for symbol, form in self._nets.values()}

        def unfold(node: Term) -> Term:
            if node.op != "apply" or node.label not in forms:
                return node
            return substitute(forms[node.label], dict(zip(map(str, self._payoffs), node.args, strict=True)))

        return rewrite(term, unfold)

    def _weight(self, arm: Term, *apart: Term) -> Term:
        """The chance that a sample plays the arm, given that it is none of the individuals `apart`."""
        if not self._is_finite:
            return self.setting.share(arm)
        same = (self.algebra.tidied(call("if", compare(arm, "==", other), 1, 0)) for other in apart)
        return add([self.setting.count(arm), *(-one for one in same)]) / (self.setting.size - len(apart))

    def _net(self, symbol: Term, i: Term, j: Term) -> Term:
        """(2), there less back."""
        if self.rule.samples == 1:
            cases = [_Case(ONE, (i, j), *self._switching(i, j, K))]
            reason = "the mean of net switching"
        else:
            thirds = self.setting.numbers if i != I else [K]
            cases = [_Case(2 * self._weight(k, i, j), (i, j, k), *self._switching(i, j, k)) for k in thirds]
            reason = "either sample may be the one copied, and the other plays any arm"
        first = equation(reason, symbol, self._mean_of(cases, i), DEFINITION, "(2)")
        return self._worked_out(first, cases)

    def _straying(self, symbol: Term, i: Term, k: Term) -> Term:
        if i.op == "name":
            chances = {J: self.rule.mutation / self.setting.fresh("n")}
            if self.rule.mutation.names & {"y", "i", "j"}:
                raise InputError(
                    "with this mutation, the number of arms must be given", hint="Add --actions N."
                )
        else:
            chances = {seen: self._stray(i, seen, k) for seen in self.setting.numbers}
        cases = [_Case(self._weight(seen, i), (i, seen), chance, chance) for seen, chance in chances.items()]
        if len(set(chances.values())) == 1 and "y" not in (chance := cases[0].form).names:
            cases = [_Case(ONE, (i,), chance, chance)]
        reason = ("the chance that a player of ", i, " takes up ", k, " without copying")
        return self._worked_out(equation(reason, symbol, self._mean_of(cases, ZERO), DEFINITION), cases)

    def _stray(self, own: Term, seen: Term, chosen: Term) -> Term:
        rule = self.rule
        unseen = rule.formula if rule.general and chosen != seen else ZERO
        chance = rule.mutation / self.setting.actions
        return self._labelled(
            chance if unseen == ZERO else (1 - rule.mutation) * unseen + chance, own, seen, chosen
        )

    def _mean_of(self, cases: Sequence[_Case], own: Term) -> Term:
        terms = [weight * self._expected(arms, symbol) for weight, arms, symbol, _ in cases]
        return summed("k", terms[0]) if own == I and self.rule.samples > 1 else add(terms)

    def _expected(self, arms: Sequence[Term], term: Term) -> Term:
        """The payoffs x, y and z come from those arms, in order."""
        used = [arm for arm, payoff in zip(arms, "xyz", strict=False) if payoff in term.names]
        if term in self._payoffs:
            return self.setting.mean(used[0])
        return expectation(used, term) if used else term

    def _worked_out(self, first: DerivationStep, cases: Sequence[_Case]) -> Term:
        algebra, steps, symbol = self.algebra, [first], first.formula.args[0]

        def then(reason: str, value: Term, evidence: str) -> None:
            if value != steps[-1].formula.args[1]:
                steps.append(steps[-1].then(reason, value, evidence))

        payoffs = frozenset(map(str, self._payoffs))
        means = [
            averaged(form, payoffs, partial(self._expected, arms), algebra) for _, arms, _, form in cases
        ]
        apart = add(case.weight * algebra.shortest(mean) for case, mean in zip(cases, means, strict=True))
        is_separable = all(len(node.args) == 2 for node in subterms(apart) if node.label == "E")
        if first.formula.args[1].op == "sum":
            mean = partial(self.setting.over_arms, "k", self._weight(K, I, J))
            apart = algebra.shortest(averaged(2 * algebra.shortest(means[0]), K.names, mean, algebra))
        if is_separable or (self.setting.any_bandit and apart.size <= 2 * _OPENED_UP):
            reason = "the payoffs are independent" if is_separable else "put in net switching"
            then(reason, algebra.shortest(apart), LINEARITY)
        if not self.setting.any_bandit:
            then(
                "average over the arms' payoffs", rewrite(steps[-1].formula.args[1], self._listed), DEFINITION
            )
            unsettled = self._unfolded(steps[-1].formula.args[1])
            settled = self._prover.resolved(unsettled) if self.setting.arms else unsettled
            short = algebra.shortest(settled)
            if short.size <= _OPENED_UP or (self.setting.arms and short.size < unsettled.size):
                then("work out", short, CANCELLATION if settled == unsettled else SOLVER)
        self._steps += steps
        if (value := steps[-1].formula.args[1]).size <= _OPENED_UP:
            if self.setting.any_bandit or self._unfolded(value) == value:
                return value
        self._named[symbol] = value
        return symbol

    def _listed(self, node: Term) -> Term:
        """An expectation, as a sum over the payoffs of the arms."""
        if node.op != "apply" or node.label != "E":
            return node
        *arms, body = node.args
        return self.setting.listed(
            arms, [word for word in "xyz"[: len(self._payoffs)] if word in body.names], body
        )
