"""Proving one step from given facts: unfold, go inside the sums that both sides share, call arithmetic.

Nothing here is trusted. It only chooses which rules of the kernel to apply.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, islice

from symbolic.kernel.rules import Kernel, Theorem, as_function
from symbolic.kernel.sorts import variable_sort
from symbolic.kernel.syntax import Rejected, fresh, implies, replace_symbols, substitute, symbols_in
from symbolic.language.terms import ONE, ZERO, Term, add, all_of, compare, name, rewrite, subterms
from symbolic.proofs.matching import Matcher

ORDERS = ("==", "<=", "<", ">=", ">")
_MAX_SWAPS = 6


@dataclass(frozen=True)
class Fact:
    theorem: Theorem
    fixed: frozenset[str] = frozenset()
    """Variables that are not to be given other values."""


@dataclass
class Prover:
    kernel: Kernel
    facts: Sequence[Fact]
    unfold: Sequence[Theorem]
    """Each before those that it mentions."""
    patience: int = 0
    """How many failures to put up with while trying other ways of lining up the sums."""
    frugal: bool = False
    """Whether to leave out every fact that is not needed."""
    _failed: set[Term] = field(default_factory=set, init=False)

    def unfolded(self, term: Term) -> Term:
        for definition in self.unfold:
            term = replace_symbols(term, dict([as_function(definition.statement)]))
        return term

    def prove(self, guard: Term, goal: Term) -> Theorem:
        """The theorem guard -> goal, or `Rejected`. A fact such as f(i) = ... may be unfolded too."""
        try:
            return self._prove(guard, goal)
        except Rejected:
            if not (equations := [fact for fact in self.facts if self._is_rewrite(fact.theorem)]):
                raise
        others = [fact for fact in self.facts if fact not in equations]
        unfold = [*(fact.theorem for fact in equations), *self.unfold]
        return replace(self, facts=others, unfold=unfold)._prove(guard, goal)

    def _prove(self, guard: Term, goal: Term) -> Theorem:
        statement = implies(guard, goal)
        if goal.op == "implies":
            return self.kernel.arithmetic(
                statement, [self._prove(all_of([guard, goal.args[0]]), goal.args[1])]
            )
        if goal.op == "and" and len(goal.args) > 1:
            return self.kernel.arithmetic(statement, [self._prove(guard, part) for part in goal.args])
        if goal.op in ORDERS and _indices(gap := self.unfolded(goal.args[0] - goal.args[1])):
            left, right = map(self.unfolded, goal.args)
            swapped = chain(
                (left - other for other in _swaps(right)), (other - right for other in _swaps(left))
            )
            others = dict.fromkeys(islice(swapped, _MAX_SWAPS))
            cleared = [_times(gap, size) for size in _dividing_sizes(gap)[:1]]
            for attempt, in_pieces in [*((g, False) for g in (gap, *cleared, *others)), (gap, True)]:
                with suppress(Rejected):
                    parts = self._parts(guard, attempt, goal.op, in_pieces)
                    return self.kernel.arithmetic(statement, parts, self.unfold)
                if len(self._failed) > self.patience:
                    break
            raise Rejected("no proof was found")
        return self._directly(statement)

    def _parts(self, guard: Term, gap: Term, relation: str, in_pieces: bool) -> list[Theorem]:
        """Theorems that add up to gap R 0. With `in_pieces`, a sum may be opened that some terms lack."""
        if relation not in ("<", ">") and self.kernel.normal(gap) == ZERO:
            return []
        taken = gap.names | guard.names
        splits = dict.fromkeys(
            (index := fresh(label, taken), *_opened(gap, label, index, by_sort))
            for by_sort in (False, True)
            for label in _indices(gap)
        )
        whole = [split for split in splits if self.kernel.normal(split[2]) == ZERO]
        for split in [*whole[:1], None, *(s for s in splits if in_pieces and s not in whole[:1])]:
            with suppress(Rejected):
                if split is None:
                    return [self._directly(implies(guard, compare(gap, relation, 0)))]
                index, body, rest = split
                inside = self._parts(guard, body, relation, in_pieces)
                outside = [] if split in whole else self._parts(guard, rest, relation, in_pieces)
                return [*(self.kernel.sum_both_sides(part, index) for part in inside), *outside]
            if in_pieces and len(self._failed) > self.patience:
                break
        raise Rejected("no proof was found")

    def _directly(self, statement: Term) -> Theorem:
        """Arithmetic, with the facts at the goal's terms, and then also at the terms that those bring in."""
        terms, tried = [self.unfolded(statement)], -1
        for _ in range(0 if statement in self._failed else 2):
            matcher = Matcher(terms, self.kernel.symbols)
            instances = [self._instances(fact, matcher) for fact in self.facts]
            if sum(map(len, instances)) > tried:
                tried = sum(map(len, instances))
                with suppress(Rejected):
                    return self._arithmetic(statement, instances)
                terms += [self.unfolded(theorem.statement) for group in instances for theorem in group]
        self._failed.add(statement)
        raise Rejected("no proof was found")

    def _instances(self, fact: Fact, matcher: Matcher) -> list[Theorem]:
        guesses = matcher.guesses(self.unfolded(fact.theorem.statement), fact.fixed)
        return [self.kernel.instantiate(fact.theorem, values) for values in guesses]

    def _arithmetic(self, statement: Term, groups: list[list[Theorem]]) -> Theorem:
        def using(kept: list[list[Theorem]]) -> Theorem:
            return self.kernel.arithmetic(statement, [fact for group in kept for fact in group], self.unfold)

        theorem = using(groups)
        for spare in reversed(groups) if self.frugal else ():
            with suppress(Rejected):
                fewer = [group for group in groups if group is not spare]
                theorem, groups = using(fewer), fewer
        return theorem

    def _is_rewrite(self, theorem: Theorem) -> bool:
        """Whether it gives all the values of a symbol, in terms of others."""
        try:
            symbol, function = as_function(theorem.statement)
        except Rejected:
            return False
        return symbol not in symbols_in(function.body) and function.covers(self.kernel.symbols[symbol])


def _indices(term: Term) -> list[str]:
    """Those of the sums that could be moved to the front, outermost first."""
    inside = {"add": term.args, "mul": term.args, **dict.fromkeys(["neg", "div", "sum"], term.args[:1])}
    own = [str(term.label)] * (term.op == "sum")
    return list(dict.fromkeys([*own, *(i for arg in inside.get(term.op, ()) for i in _indices(arg))]))


def _dividing_sizes(term: Term) -> list[Term]:
    """The denominators that are the size of a sort, as in a mean."""
    bottoms = (part.args[1] for part in subterms(term) if part.op == "div")
    return [bottom for bottom in bottoms if bottom.op == "sum" and bottom.args[0] == ONE]


def _times(term: Term, size: Term) -> Term:
    """With the division by that size cancelled, so that a mean and a constant become two sums."""
    if term.op in ("add", "neg"):
        return term.with_args(_times(arg, size) for arg in term.args)
    return term.args[0] if term.op == "div" and term.args[1] == size else term * size


def _opened(term: Term, label: str, index: str, by_sort: bool) -> tuple[Term, Term]:
    """A body and a rest, such that the term is sum(index: body) + rest.

    The sums opened are those over `label`, or with `by_sort`, where there is none, over any of its sort.
    """
    present = _indices(term)
    alike = [other for other in present if variable_sort(other) == variable_sort(label)]
    if label not in present and not (by_sort and alike):
        return ZERO, term
    label = label if label in present else alike[0]
    if term.op == "add":
        bodies, rests = zip(*(_opened(arg, label, index, by_sort) for arg in term.args), strict=True)
        return add(bodies), add(rests)
    if term.op == "sum" and term.label == label:
        return substitute(term.args[0], {label: name(index)}), ZERO
    if term.op == "sum" and term.label == index:
        other = fresh(index, {index, *term.names, *present})
        term = Term("sum", (substitute(term.args[0], {index: name(other)}),), other)
    position = next(n for n, arg in enumerate(term.args) if label in _indices(arg))
    body, rest = (
        ZERO if part == ZERO else term.with_args([*term.args[:position], part, *term.args[position + 1 :]])
        for part in _opened(term.args[position], label, index, by_sort)
    )
    return body, rest


def _swaps(term: Term) -> Iterator[Term]:
    """The same term with two indices' names exchanged, throughout or in one part, to line it up anew."""
    for a, b in combinations(_indices(term), 2):
        if variable_sort(a) == variable_sort(b) and term.names.isdisjoint((a, b)):
            yield _exchanged(term, {a: b, b: a})
    for position, arg in enumerate(term.args if term.op in ("add", "mul", "neg", "div") else ()):
        for swapped in _swaps(arg):
            yield term.with_args([*term.args[:position], swapped, *term.args[position + 1 :]])


def _exchanged(term: Term, labels: dict[str, str]) -> Term:
    return rewrite(term, lambda t: Term(t.op, t.args, labels.get(str(t.label), t.label)))
