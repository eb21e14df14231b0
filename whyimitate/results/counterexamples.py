"""The bandits that a search found, or the proof that there are none."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from counterexamples.search.request import ENGINES, Engine
from counterexamples.witness import Counterexample
from symbolic.language.reals import Number, significant
from symbolic.language.terms import Term
from symbolic.model.bandit import Arm
from symbolic.model.rule import Rule
from whyimitate.render.bandits import rule_blocks
from whyimitate.render.document import Block, Code, Document, Formula, Para, Table, Text, math, quantity
from whyimitate.render.pictures import worse_arm_picture
from whyimitate.results.result import ExitStatus, Result


@dataclass(frozen=True, kw_only=True)
class Counterexamples(Result):
    kind = "counterexamples"

    rule: Rule
    arm_count: int
    support: tuple[Number, ...] | None
    gap: Fraction
    count: int
    """How many were asked for."""
    worst: bool
    seed: int
    engine: Engine | None
    counterexamples: tuple[Counterexample, ...]
    proved_none: bool
    bound: Fraction | None
    """With `worst`: on no such bandit, and in no state, is the expected improvement below this."""
    bound_inequalities: tuple[Term, ...] | None
    method: str | None
    """What proved the bound, or that there is no counterexample."""
    reason: str | None

    @property
    def exit_status(self) -> ExitStatus:
        if self.counterexamples:
            return ExitStatus.HOLDS
        return ExitStatus.REFUTED if self.proved_none else ExitStatus.UNDECIDED

    def document(self) -> Document:
        return Document(
            "Counterexamples", [*rule_blocks(self.rule), *self._findings(), *self._bound_blocks()]
        )

    def table(self) -> Table:
        arms = [f"arm {arm + 1}" for arm in range(self.arm_count)]
        rows: list[list[Text]] = [
            [
                *map(math, (found.parameters or {}).values()),
                *map(_typed, found.arms),
                ",".join(map(str, found.counts or found.shares or ())),
                quantity(found.expected_improvement),
            ]
            for found in self.counterexamples
        ]
        state = "counts" if self.rule.samples == 1 else "shares"
        return Table([*self.rule.parameters, *arms, state, "expected improvement"], rows)

    def _findings(self) -> Iterator[Block]:
        if self.proved_none:
            subject = "no member that is a rule ever" if self.rule.parameters else "the rule never"
            method = str(self.method).replace("The ", "the ", 1)
            states = "under symmetric sampling" if self.rule.samples == 1 else "of an infinite population"
            yield Para(
                f"There is no counterexample among {self._scope}: {subject} lowers the expected "
                f"average payoff on them, in any state {states}. Proved by {method}."
            )
        elif not self.counterexamples:
            yield Para(f"Undecided: {self.reason}. That does not show that there is no counterexample.")
            if self.rule.samples == 1:
                yield Para("Try ", Code("whyimitate check"), ", which uses Theorem 1.")
        else:
            engine = f", by {ENGINES[self.engine]}" if self.engine else ""
            yield Para(f"{self._headline} among {self._scope}{engine}:")
            yield self.table()
            yield Para("An arm lists payoff:probability. Each row is evaluated exactly, from (2) and (3).")
            if self.reason:
                yield Para(f"Note that {self.reason}.")
            yield from self._picture_blocks()

    @property
    def _headline(self) -> str:
        found = len(self.counterexamples)
        if self.worst:
            return "The most damaging found"
        shortfall = f" (of {self.count} asked for)" if found < self.count else ""
        return f"Found {found} {'counterexamples' if found > 1 else 'counterexample'}{shortfall}"

    @property
    def _scope(self) -> str:
        parts = [f"bandits with {self.arm_count} arms"]
        if self.support:
            parts.append(f"payoffs in {{{', '.join(map(str, self.support))}}}")
        if self.gap:
            parts.append(f"means at least {self.gap} apart")
        return " and ".join(parts)

    def _picture_blocks(self) -> Iterator[Block]:
        first = self.counterexamples[0]
        if first.counts == (1, 1) and not (self.reason or self.support):
            yield worse_arm_picture(self.rule.member(first.parameters or {}), first.arms)

    def _bound_blocks(self) -> Iterator[Block]:
        if self.bound is None:
            if self.worst and self.counterexamples and not self.reason:
                yield Para("For a bound on the rest, give the payoff interval ends that are numbers.")
            return
        share = significant(100 * self.counterexamples[0].expected_improvement / self.bound, 5)
        yield Para(
            "Proved: on every such bandit, in any state under symmetric sampling, expected improvement is "
            "at least ",
            quantity(self.bound),
            f". The bandit above does {share}% of that harm.",
        )
        if self.bound_inequalities:
            yield Para(f"It rests on what follows, shown for all payoffs by {self.method}:")
            yield from (Formula(math(inequality)) for inequality in self.bound_inequalities)


def _typed(arm: Arm) -> str:
    """As `--arm` takes it."""
    return str(arm.payoffs[0]) if len(arm) == 1 else ", ".join(f"{payoff}:{chance}" for payoff, chance in arm)
