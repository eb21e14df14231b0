"""What holds for ever in a concrete model whose sequences are computed forward.

Conjectures that hold at the horizon are dropped until the rest carry one another from n to n + 1
(Flanagan and Leino's Houdini).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, reduce
from typing import TypeAlias

from symbolic.deadline import Deadline
from symbolic.kernel.sorts import NAT, NUMBERS
from symbolic.kernel.syntax import PastLimit
from symbolic.language.terms import ONE, TRUE, ZERO, Term, all_of, name, number
from symbolic.structures.grounding import Grounding, Sequence
from symbolic.structures.validity import exception_to, holds_exactly, is_long, within_sorts

Conjecture: TypeAlias = Callable[[Term], Term]
"""From n, what it says of n."""

_Entry: TypeAlias = tuple[Sequence, tuple[Term, ...]]
_MAX_ENTRIES = 60


class Induction:
    def __init__(self, grounding: Grounding, deadline: Deadline) -> None:
        self._grounding, self._deadline = grounding, deadline
        self._start = grounding.shape.horizon or 0
        self.invariants: list[Conjecture] = []
        """Each holds from the horizon on."""

    def establish(self, conjectures: list[Conjecture], *, guessing: bool) -> None:
        """Those that can be shown join the invariants. With `guessing`, so do bounds on the sequences."""
        grounding, make = self._grounding, self._grounding.make
        entries = self._entries()
        depth = max((sequence.order for sequence, _ in entries), default=1)
        # It is new, so no sequence has it as a parameter, as that of sum(t < n: f(t,n)) has n.
        now = self._late_time()
        *before, after = (make("add", now, number(k)) for k in range(depth + 1))
        firsts = [number(self._start + k) for k in range(depth + 1)]
        conjectures = [*conjectures, *(self._guesses(entries, depth) if guessing else ())]
        kept = [c for c in conjectures if c not in self.invariants and all(c(n) == TRUE for n in firsts)]
        while kept:
            known = all_of(c(n) for c in [*self.invariants, *kept] for n in before)
            goals = {c: c(after) for c in kept}
            labels = known.names.union(now.names, *(goal.names for goal in goals.values()))
            given = all_of([known, make(">=", now, firsts[0]), within_sorts(grounding, labels)])
            if (survivors := self._survivors(goals, given)) == kept:
                break
            kept = survivors
        self.invariants += kept

    def _late_time(self) -> Term:
        """A new variable, for any time from the horizon on."""
        self._grounding.late.add(time := self._grounding.variable(NAT))
        return time

    def _survivors(self, goals: dict[Conjecture, Term], given: Term) -> list[Conjecture]:
        answer = exception_to(all_of(goals.values()), given, self._deadline)
        if answer == "unsat":
            return list(goals)
        kept = [c for c, goal in goals.items() if isinstance(answer, str) or holds_exactly(goal, answer)]
        if len(kept) < len(goals):
            return kept
        return [c for c, goal in goals.items() if exception_to(goal, given, self._deadline) == "unsat"]

    def facts(self, labels: frozenset[str]) -> Term:
        """What is known of those names that stand for values of sequences."""
        make, facts = self._grounding.make, []
        for label in sorted(labels.intersection(self._grounding.stands)):
            sequence, n, path = self._grounding.stands[label]
            for k in map(number, range(self._start)):
                value = self._value((sequence, path), k)
                facts.append(make("or", make("!=", n, k), make("==", name(label), value)))
            is_early = make("<", n, number(self._start))
            facts += [make("or", is_early, invariant(n)) for invariant in self.invariants]
        return all_of(facts)

    def _value(self, entry: _Entry, n: Term) -> Term:
        sequence, path = entry
        return reduce(self._grounding.at, path, self._grounding.along(sequence, n))

    def _entries(self) -> list[_Entry]:
        """The sequences met so far, and those that their steps mention."""
        entries: list[_Entry] = []
        time = self._late_time()
        while len(entries) < _MAX_ENTRIES:
            met = dict.fromkeys((stand.sequence, stand.path) for stand in self._grounding.stands.values())
            if len(met) == len(entries):
                break
            for sequence, _ in list(met)[len(entries) :]:
                self._grounding.along(sequence, self._grounding.make("add", time, number(sequence.order)))
            entries = list(met)
        return entries[:_MAX_ENTRIES]

    def _guesses(self, entries: list[_Entry], depth: int) -> Iterator[Conjecture]:
        """Signs, bounds by 1 and by the value at the horizon, totals that are kept, and cycles."""
        for entry in entries if depth > 1 else ():
            yield partial(self._repeats, entry, depth)
            yield partial(self._is_among_the_first, entry, depth)
        families: dict[object, list[_Entry]] = {}
        for entry in entries:
            families.setdefault(entry[0].family, []).append(entry)
        groups = [[entry] for entry in entries] + [group for group in families.values() if group[1:]]
        for group in groups:
            with suppress(PastLimit):
                first = self._total(group, number(self._start))
                bounds = [(">=", first), ("<=", first)] if first.op == "number" and not is_long(first) else []
                if len(group) == 1 and group[0][0].sort in NUMBERS:
                    bounds += [(">", ZERO), (">=", ZERO), ("<", ZERO), ("<", ONE), ("<=", ONE), (">=", ONE)]
                yield from (partial(self._bounded, group, *bound) for bound in dict.fromkeys(bounds))

    def _repeats(self, entry: _Entry, period: int, n: Term) -> Term:
        make = self._grounding.make
        return make("==", self._value(entry, make("add", n, number(period))), self._value(entry, n))

    def _is_among_the_first(self, entry: _Entry, count: int, n: Term) -> Term:
        make, firsts = self._grounding.make, (number(self._start + k) for k in range(count))
        return make("or", *(make("==", self._value(entry, n), self._value(entry, k)) for k in firsts))

    def _total(self, group: list[_Entry], n: Term) -> Term:
        return self._grounding.make("add", *(self._value(entry, n) for entry in group))

    def _bounded(self, group: list[_Entry], relation: str, bound: Term, n: Term) -> Term:
        return self._grounding.make(relation, self._total(group, n), bound)
