"""A rule's net switching, in its simplest form, and its induced switching probabilities (2)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, product
from typing import NamedTuple, TypeAlias

import sympy

from symbolic.conditions.theorem1 import net_switching, payoff_domain
from symbolic.deadline import Deadline
from symbolic.derive.algebra import Algebra
from symbolic.derive.cases import CaseProver
from symbolic.derive.chains import Symbols
from symbolic.derive.setting import SymbolicSetting
from symbolic.derive.steps import DEFINITION, DerivationStep, applied, equation
from symbolic.errors import InputError
from symbolic.language.algebra import simplify
from symbolic.language.sympy_terms import Expression
from symbolic.language.terms import ZERO, Term, add, compare, substitute
from symbolic.model.rule import Rule, X, Y

Rates: TypeAlias = Mapping[tuple[int, int], Expression]

PAYOFFS = frozenset("xy")
_OPENED_UP = 25
"""Nodes. A longer average stays in one piece in the formulas that use it."""


def net_symbol(rule: Rule, own: int, other: int, x: Term = X, y: Term = Y) -> Term:
    return applied(f"g_{own + 1}{other + 1}" if rule.uses_actions else "g", x, y)


def net_steps(rule: Rule, own: int, other: int, algebra: Algebra, deadline: Deadline) -> list[DerivationStep]:
    """g(x, y) as it is defined, and then as one smooth formula if it is one."""
    net = net_switching(rule, own, other)
    reason = "net switching: the chance of copying, less the chance of being copied"
    first = equation(reason, net_symbol(rule, own, other), net, DEFINITION)
    short = simplest(net, algebra, CaseProver(payoff_domain(rule), deadline))
    return [first] if short == net else [first, first.then("simplify, in every case", short)]


def simplest(term: Term, algebra: Algebra, prover: CaseProver) -> Term:
    """One piece of a term may serve for all of them, as y − x does for max(y − x, 0) − max(x − y, 0)."""

    def forms() -> Iterator[Term]:
        yield simplify(term)
        piece = simplify(prover.given(compare(X, "<", Y)).resolved(term))
        if algebra.is_rational_in(algebra.read(piece), PAYOFFS) and prover.shows(compare(term, "==", piece)):
            yield piece

    smooth = (form for form in forms() if algebra.is_rational_in(algebra.read(form), PAYOFFS))
    form = next(smooth, None)
    return algebra.shortest(prover.resolved(term)) if form is None else algebra.factored(algebra.read(form))


class RuleAverages(NamedTuple):
    """(2) for one rule."""

    steps: list[DerivationStep]
    values: dict[Expression, Expression]
    """The substitution that the steps allow."""
    rates: Rates | None
    """σ for each pair of arms, if the rule meets Theorem 1's conditions."""


class Flows:
    """The movement between arms in one round: first for unknown F_ij^k, and then for the rule."""

    def __init__(self, setting: SymbolicSetting, deadline: Deadline) -> None:
        self.setting, self.rule, self.arms = setting, setting.rule, range(setting.actions)
        self.algebra, self._deadline = Algebra(), deadline
        self._prover = CaseProver(payoff_domain(self.rule, ""), deadline).given(setting.is_a_bandit)
        if self._prover.is_empty:
            cause = (
                f"the arms need payoffs in [{self.rule.low}, {self.rule.high}], and no negative probability"
            )
            raise InputError(cause, hint="Set the interval with --payoffs LO..HI.")
        self.means = [self.algebra.read(mean) for mean in setting.indexed("pi")]
        self.mean_values = [add(chance * payoff for payoff, chance in arm) for arm in setting.lotteries]
        self.switches = {
            (i, j, k): self.algebra.atom(applied("Fbar", i + 1, j + 1, k + 1))
            for i, j, k in product(self.arms, repeat=3)
            if k != i and (k == j or simplify(self.rule.chance(i, j, k, setting.actions)) != ZERO)
        }
        """F_ij^k for each way of leaving arm i."""

    @property
    def is_imitating(self) -> bool:
        return all(j == k for _, j, k in self.switches)

    def mean_steps(self) -> list[DerivationStep]:
        return [
            equation(f"the expected payoff of arm {arm + 1}", self.algebra.write(mean), value, DEFINITION)
            for arm, mean, value in zip(self.arms, self.means, self.mean_values, strict=True)
        ]

    def next_share(self, k: int, meeting: Callable[[int, int], Expression]) -> Expression:
        """(4) or (18). `meeting(i, j)` is the chance of playing i and sampling a player of j."""

        def chance(i: int, j: int) -> Expression:
            leaving = [self.switches.get((i, j, r), 0) for r in self.arms]
            return 1 - sum(leaving) if k == i else leaving[k]

        return sum(meeting(i, j) * chance(i, j) for i, j in product(self.arms, repeat=2))

    def by_pair(self, linear: Expression) -> list[Expression]:
        """An expression that is linear in the switches, parted by pair of arms: copying, then the rest."""
        parts = [
            sum(
                switch * linear.diff(switch)
                for (i, j, k), switch in self.switches.items()
                if {i, k} == set(pair) and (j == k) == copied
            )
            for pair in combinations(self.arms, 2)
            for copied in (True, False)
        ]
        rest = sympy.cancel(linear.xreplace(dict.fromkeys(self.switches.values(), 0)))
        return [part for part in (rest, *parts) if part != 0]

    def for_the_rule(self) -> RuleAverages:
        rule, algebra, steps = self.rule, self.algebra, []
        values, nets, rates = {}, {}, {}
        for i, j in combinations(self.arms, 2):
            pair = (i, j) if rule.uses_actions else (0, 1)
            if pair not in nets:
                steps += self._net_steps(*pair)
                nets[pair] = steps[-1].formula.args[1]
            forth, back = self.switches[i, j, j], self.switches[j, i, i]
            lines, value = self._average(algebra.write(forth - back), nets[pair], i, j)
            steps += lines
            values[forth] = back + value
            rates[i, j] = rates[j, i] = self._rate(nets[pair])
        for (i, j, k), switch in self.switches.items():
            if j != k:
                chance = rule.chance(i, j, k, self.setting.actions)
                lines, values[switch] = self._average(algebra.write(switch), chance, i, j)
                steps += lines
        return RuleAverages(
            steps, values, rates if self.is_imitating and None not in rates.values() else None
        )

    def _rate(self, net: Term) -> Expression | None:
        """σ, if net switching is σ(y − x) with σ >= 0."""
        rate = self.algebra.factored(self.algebra.read(net) / self.algebra.read(Y - X))
        linear = rate.names.isdisjoint(PAYOFFS) and self._prover.shows(compare(rate, ">=", 0))
        return self.algebra.read(rate) if linear else None

    def proof_symbols(self, rates: Rates | None) -> Symbols:
        """What the symbols of the shipped proofs stand for here."""
        return {
            "pi": lambda i: self.means[i],
            "Fbar": lambda i, j, k: self.switches.get((i, j, k), sympy.Integer(1)),
            "sigma": lambda i, j: (rates or {}).get((i, j), sympy.Integer(0)),
            "alpha": lambda: self.algebra.read(self.rule.low),
            "omega": lambda: self.algebra.read(self.rule.high),
        }

    def _net_steps(self, own: int, other: int) -> list[DerivationStep]:
        # Without a stated number of actions, a mutation is spread over the arms of this bandit.
        rule = self.rule.replace(actions=self.setting.actions)
        return net_steps(rule, own, other, self.algebra, self._deadline)

    def _average(self, subject: Term, term: Term, i: int, j: int) -> tuple[list[DerivationStep], Expression]:
        """(2): the mean of a term in x and y, over the payoffs of arms i and j."""
        algebra, lotteries = self.algebra, self.setting.lotteries
        addends = [
            p * q * self._settled(substitute(term, {"x": x, "y": y}))
            for (x, p), (y, q) in product(lotteries[i], lotteries[j])
        ]
        first = equation("average over both payoffs", subject, add(addends), DEFINITION, "(2)")
        average = algebra.read(first.formula.args[1])
        integrand, payoffs = algebra.read(term), map(algebra.read, (X, Y))
        if algebra.is_rational_in(integrand, PAYOFFS) and integrand.is_polynomial(*payoffs):
            at_means = substitute(term, {"x": self.mean_values[i], "y": self.mean_values[j]})
            if sympy.cancel(average - algebra.read(at_means)) == 0:
                means = {"x": algebra.write(self.means[i]), "y": algebra.write(self.means[j])}
                value = algebra.read(substitute(term, means))
                return [first, first.then("only the means remain", algebra.factored(value))], value
        short = algebra.shortest(first.formula.args[1])
        steps = [first] if short == first.formula.args[1] else [first, first.then("collect", short)]
        return steps, algebra.read(short) if short.size <= _OPENED_UP else algebra.atom(short)

    def _settled(self, term: Term) -> Term:
        return self._prover.resolved(term) if self.setting.arms else term

    @property
    def definitions(self) -> dict[str, Term]:
        return dict(zip(map(str, self.setting.indexed("pi")), self.mean_values, strict=True))

    def with_means(self, expression: Expression) -> Expression:
        """On arms that the user gave, the means are written out."""
        values = map(self.algebra.read, self.mean_values)
        return expression.xreplace(dict(zip(self.means, values, strict=True)) if self.setting.arms else {})
