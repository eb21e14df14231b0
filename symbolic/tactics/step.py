"""Proving one step from given facts: unfold, go inside the sums that both sides share, call arithmetic."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, islice

from symbolic.deadline import Deadline, Effort
from symbolic.kernel.equations import is_rewrite
from symbolic.kernel.rules import Kernel, Theorem
from symbolic.kernel.syntax import (
    MAX_POWER,
    PastLimit,
    Rejected,
    body_at,
    fresh,
    guarded,
    implies,
    symbols_in,
)
from symbolic.language.terms import ONE, ZERO, Term, all_of, compare, conjuncts, name, subterms
from symbolic.tactics import sums
from symbolic.tactics.laws import Laws, prolific
from symbolic.tactics.lemmas import Lemma
from symbolic.tactics.linear import LinearStep
from symbolic.tactics.matching import Matcher, Premise
from symbolic.tactics.monomials import Index, OutOfEffort, SumAlgebra
from symbolic.tactics.quantifiers import generalise

ORDERS = ("==", "<=", "<", ">=", ">")
_MAX_SWAPS = 6
_MAX_PAIRS = 6
_ROUNDS = 2
_ROUNDS_WITH_LAWS = 5
"""Each quantifier between a fact and the goal takes one."""
_MAX_INSTANCES = 250
_EFFORT_PER_QUERY, _EFFORT_PER_NODE = 15_000, 30


@dataclass
class StepProver:
    kernel: Kernel
    facts: Sequence[Premise]
    unfold: Sequence[Theorem]
    """Each before those that it mentions."""
    patience: int = 0
    """How many failures to put up with while trying other ways of lining up the sums."""
    frugal: bool = False
    """Whether to leave out every fact that is not needed."""
    lemmas: Sequence[Lemma] = ()
    budget: Deadline = field(default_factory=lambda: Deadline(math.inf))
    """Its copies share it."""
    _failed: set[Term] = field(default_factory=set, init=False)
    _unfolded: dict[Term, Term] = field(default_factory=dict, init=False)

    def unfolded(self, term: Term) -> Term:
        if term not in self._unfolded:
            current = term
            for equation in self.unfold:
                if conjuncts(equation.statement)[0].args[0].label in symbols_in(current):
                    current = self.kernel.unfolded(current, [equation])
            self._unfolded[term] = current
        return self._unfolded[term]

    def prove(self, guard: Term, goal: Term) -> Theorem:
        """The theorem guard -> goal, or `Rejected`. A fact such as f(i) = ... may be unfolded too."""
        equations = tuple(fact for fact in self.facts if _can_be_unfolded(fact.theorem.statement))
        total = tuple(f for f in equations if all(a.op == "name" for a in f.theorem.statement.args[0].args))
        for chosen in dict.fromkeys([(), total, equations]):
            others = [fact for fact in self.facts if fact not in chosen]
            unfold = [*(fact.theorem for fact in chosen), *self.unfold]
            with suppress(Rejected):
                return self._unrolling(goal, others, unfold)._prove(guard, goal)
        raise Rejected("no proof was found")

    def _unrolling(self, goal: Term, facts: Sequence[Premise], unfold: Sequence[Theorem]) -> StepProver:
        """With each recursion listed often enough to take the goal back as far as it can go."""
        unrolled: list[Theorem] = []
        for equation in unfold:
            for _ in range(MAX_POWER):
                unrolled.append(equation)
                goal = self.kernel.unfolded(goal, [equation])
                if equation.statement.op != "and" or self.kernel.unfolded(goal, [equation]) == goal:
                    break
        return replace(self, facts=facts, unfold=unrolled)

    def _prove(self, guard: Term, goal: Term) -> Theorem:
        kernel, statement = self.kernel, implies(guard, goal)
        if goal.op == "implies":
            return kernel.arithmetic(statement, [self._prove(all_of([guard, goal.args[0]]), goal.args[1])])
        if goal.op == "and" and len(goal.args) > 1:
            return kernel.arithmetic(statement, [self._prove(guard, part) for part in goal.args])
        if goal.op == "all":
            fixed = statement.names.union(*(fact.fixed for fact in self.facts))
            body = body_at(goal, name(label := fresh(str(goal.label), fixed)))
            return kernel.arithmetic(
                statement, [generalise(kernel, self._prove(guard, body), guard, body, [label])]
            )
        if self.facts and (theorem := self._linearly(guard, goal, weighs_inequalities=False)):
            return theorem
        if goal.op in ORDERS and sums.ranges(gap := self.unfolded(goal.args[0] - goal.args[1])):
            left, right = map(self.unfolded, goal.args)
            swapped = chain(
                (left - other for other in sums.swaps(right)), (other - right for other in sums.swaps(left))
            )
            others = dict.fromkeys(islice(swapped, _MAX_SWAPS))
            cleared = [sums.times(gap, size) for size in sums.dividing_sizes(gap)[:1]]
            for attempt, in_pieces in [*((g, False) for g in (gap, *cleared, *others)), (gap, True)]:
                with suppress(Rejected):
                    return kernel.arithmetic(
                        statement, self._parts(guard, attempt, goal.op, in_pieces), self.unfold
                    )
                if (
                    attempt is gap
                    and not in_pieces
                    and (theorem := self._linearly(guard, goal, weighs_inequalities=True))
                ):
                    return theorem
                if len(self._failed) > self.patience:
                    break
            raise Rejected("no proof was found")
        return self._directly(statement)

    def _linearly(self, guard: Term, goal: Term, weighs_inequalities: bool) -> Theorem | None:
        def prove_part(guard: Term, part: Term, known: Sequence[Theorem]) -> Theorem:
            statement = implies(guard, part)
            with suppress(Rejected):
                return self.kernel.arithmetic(statement, known, self.unfold)
            return replace(
                self, facts=[*(Premise(t, t.statement.names) for t in known), *self.facts]
            )._directly(statement)

        if self.frugal and weighs_inequalities:
            return None
        effort = Effort.GLANCE // 5 if self.frugal else Effort.GLANCE
        algebra = SumAlgebra(self.kernel.symbols, self.kernel.normaliser, Deadline(math.inf, effort))
        with suppress(Rejected, OutOfEffort):
            return LinearStep(self.kernel, algebra, self.unfold, self.unfolded, prove_part).prove(
                guard, goal, self.facts, weighs_inequalities
            )
        return None

    def _parts(self, guard: Term, gap: Term, relation: str, in_pieces: bool) -> list[Theorem]:
        """Theorems that add up to gap R 0. With `in_pieces`, a sum may be opened that some terms lack."""
        is_strict = relation in ("<", ">")
        if not is_strict and self.kernel.normal(gap) == ZERO:
            return []
        taken = gap.names | guard.names
        splits = dict.fromkeys(
            (
                over._replace(label=(index := fresh(over.label, taken))),
                *sums.opened(gap, over, index, by_sort),
            )
            for by_sort in (False, True)
            for over in sums.ranges(gap)
            if not (over.end and is_strict)  # a range may be empty
        )
        whole = [split for split in splits if self.kernel.normal(split[2]) == ZERO]
        for split in [*whole[:1], None, *(s for s in splits if in_pieces and s not in whole[:1])]:
            with suppress(Rejected):
                if split is None:
                    return [self._directly(implies(guard, compare(gap, relation, 0)))]
                over, body, rest = split
                inside = self._parts(_within(guard, over), body, relation, in_pieces)
                outside = [] if split in whole else self._parts(guard, rest, relation, in_pieces)
                op = "sum_below" if over.end else "sum"
                return [*(self.kernel.sum_both_sides(part, over.label, op) for part in inside), *outside]
            if in_pieces and len(self._failed) > self.patience:
                break
        raise Rejected("no proof was found")

    def _directly(self, statement: Term) -> Theorem:
        """By arithmetic, with ever more instances of the facts, and then with sums and products equated."""
        if statement not in self._failed:
            groups: list[list[Theorem]] = []
            can_spare = self.facts and prolific(self.unfolded(statement))
            sparing = self._instances(statement, is_sparing=True) if can_spare else ()
            for groups in chain(sparing, self._instances(statement, is_sparing=False)):
                with suppress(Rejected):
                    return self._arithmetic(statement, groups)
            self._failed.add(statement)
            if equations := list(self._equal_binders(statement, groups)):
                theorem = self._arithmetic(statement, [*groups, equations])
                self._failed.remove(statement)
                return theorem
        raise Rejected("no proof was found")

    def _instances(self, statement: Term, is_sparing: bool) -> Iterator[list[list[Theorem]]]:
        """Those of each fact at the goal's terms, and then also at the terms that those bring in."""
        kernel, laws = self.kernel, Laws(self.kernel, self.unfolded(statement), self.unfolded, is_sparing)
        facts = [*self.facts, *(fact for lemma in self.lemmas for fact in lemma.facts(kernel, laws.terms))]
        found: dict[Premise, dict[Term, Theorem]] = {}
        for round_ in range(_ROUNDS_WITH_LAWS):
            matcher, new = Matcher(laws.terms, kernel), []
            for fact in [*facts, *laws.facts]:
                known = found.setdefault(fact, {})
                for values in matcher.guesses(self.unfolded(fact.theorem.statement), fact.fixed):
                    if (instance := kernel.instantiate(fact.theorem, values)).statement not in known:
                        known[instance.statement] = instance
                        new.append((fact, instance))
            if new or not round_:
                yield [list(instances.values()) for instances in found.values()]
            for fact, instance in new:
                if fact in facts or fact.theorem.statement.names - fact.fixed:
                    laws.notice(fact, instance)
            is_last = round_ + 1 >= _ROUNDS and (
                not laws.facts or sum(map(len, found.values())) > _MAX_INSTANCES
            )
            if is_last or not new:
                return

    def _equal_binders(self, statement: Term, groups: list[list[Theorem]]) -> Iterator[Theorem]:
        """Equations between the sums or products whose terms can be shown equal."""
        guard = guarded(statement)[0]
        own = list(dict.fromkeys(sums.hidden_binders(self.unfolded(statement))))
        cited = (self.unfolded(theorem.statement) for group in groups for theorem in group)
        others = (b for term in cited for b in sums.hidden_binders(term) if b.op.startswith("prod"))
        binders = {self.kernel.normal(binder): binder for binder in [*(others if own else ()), *own]}
        products = (binder for binder in own if binder.op.startswith("prod"))
        pairs = [
            (left, right)
            for left, right in combinations(reversed(binders.values()), 2)
            if left.op == right.op and Index.of(left).domain == Index.of(right).domain
        ]
        for left, right in [*pairs[:_MAX_PAIRS], *((p, p.with_args((ONE, *p.args[1:]))) for p in products)]:
            index = fresh(str(left.label), statement.names | left.names | right.names)
            terms = compare(body_at(left, name(index)), "==", body_at(right, name(index)))
            with suppress(Rejected):
                each = self._prove(_within(guard, Index(index, *left.args[1:])), terms)
                yield self.kernel.sum_both_sides(each, index, left.op)

    def _arithmetic(self, statement: Term, groups: list[list[Theorem]]) -> Theorem:
        def using(kept: list[list[Theorem]]) -> Theorem:
            facts = [fact for group in kept for fact in group]
            nodes = sum(self.unfolded(term).size for term in (statement, *(fact.statement for fact in facts)))
            self.budget.spend(_EFFORT_PER_QUERY + _EFFORT_PER_NODE * nodes)
            if self.budget.passed:
                raise PastLimit("the search for a step reached its limit of effort")
            return self.kernel.arithmetic(statement, facts, self.unfold)

        theorem = using(groups)
        for spare in reversed(groups) if self.frugal else ():
            with suppress(Rejected, PastLimit):
                fewer = [group for group in groups if group is not spare]
                theorem, groups = using(fewer), fewer
        return theorem


def _within(guard: Term, over: Index) -> Term:
    return all_of([guard, compare(over.variable, "<", over.end)]) if over.end else guard


def _can_be_unfolded(equation: Term) -> bool:
    """Whether it gives values of a symbol in terms of other symbols, or of its own at an earlier round."""
    if not is_rewrite(equation):
        return False
    head, body = equation.args
    is_recursion = any(arg.op == "add" for arg in head.args) and head not in subterms(body)
    return is_recursion or head.label not in symbols_in(body)
