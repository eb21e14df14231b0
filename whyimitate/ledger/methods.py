"""The ways of checking that many entries share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random

from counterexamples.candidates.small_cases import Case
from counterexamples.decide import decide
from counterexamples.verdict import Verdict
from symbolic.conditions.outcome import Domain, Fails, Holds, Undecided
from symbolic.conditions.prove import find_point, joined_methods, prove
from symbolic.kernel.syntax import guarded
from symbolic.language.exact import Point, holds_at
from symbolic.language.terms import ONE, Term
from symbolic.model.rule import Rule
from symbolic.proofs.checker import check_theories
from whyimitate.ledger.entry import Finding, Run, proved, refuted, undecided
from whyimitate.ledger.exhibits import case_blocks, case_data
from whyimitate.ledger.glossary import glossary
from whyimitate.render.bandits import assignments
from whyimitate.render.document import Block, Code, Para
from whyimitate.render.notation import PAPER, in_print
from whyimitate.render.proofs import claim_blocks
from whyimitate.results.statement import Status


class ByKernel:
    """Proved if each of the shipped theorems is. They are named as `theory:claim`, and give the formula."""

    def __init__(self, *theorems: str) -> None:
        self.theorems = theorems
        self.theories = [theorem.partition(":")[0] for theorem in theorems]

    def __call__(self, run: Run) -> Finding:
        reports = run.theories or check_theories(self.theories, {}, run.deadline)
        claims = [
            reports[theory].claims[title] for theory, _, title in (t.partition(":") for t in self.theorems)
        ]
        evidence: list[Block] = []
        for theory, claim in zip(self.theories, claims, strict=True):
            evidence += [
                Para("Theorem ", Code(claim.name), " of ", Code(f"{theory}.proof"), ":"),
                *claim_blocks(claim, PAPER),
            ]
        if unproved := [claim.name for claim in claims if claim.status != "proved"]:
            return undecided(f"the kernel did not accept {unproved[0]}", *evidence)
        if vacuous := [claim.name for claim in claims if claim.is_vacuous]:
            return undecided(f"the condition of {vacuous[0]} never holds", *evidence)
        return Finding(
            Status.PROVED,
            "kernel, all sizes",
            (*evidence, *glossary(claims, reports)),
            theorems=self.theorems,
            formulas=tuple(in_print(claim.statement) for claim in claims),
            assumptions=tuple(sorted({assumed.name for claim in claims for assumed in claim.assumptions})),
        )


def by_arithmetic(run: Run) -> Finding:
    """The entry's formula, for all real values of its names. No model links them, and the method says so."""
    assert run.formula is not None
    return for_all_reals(run, [run.formula])


def for_all_reals(run: Run, claims: Iterable[Term]) -> Finding:
    """No claim is vacuous: its premises must first be met by some values."""
    methods = []
    for claim in claims:
        given, conclusion = guarded(claim)
        if isinstance(find_point(given, run.deadline), Holds | Undecided):
            return undecided("no values were found that meet the premises")
        outcome = prove(conclusion, Domain({}, given), run.deadline)
        if isinstance(outcome, Fails):
            point = dict(sorted(outcome.point.items()))
            words = Para("The premises hold, and the conclusion fails, at ", *assignments(point), ".")
            return refuted("false at a point", point, words)
        if isinstance(outcome, Undecided):
            return undecided(outcome.reason)
        methods.append(outcome.method)
    return proved(f"scalar algebra only, by {joined_methods(methods)}")


def in_random_cases(run: Run, measure: Callable[[Random], Point], count: int, cases: str) -> Finding:
    """The entry's formula, at the values that `measure` gives for a case that it draws."""
    assert run.formula is not None
    random = Random(run.seed)
    for draw in range(1, count + 1):
        if not holds_at(run.formula, measure(random)):
            return undecided(f"fails in draw {draw} with seed {run.seed}")
    return Finding(Status.TESTED, f"{count:,} {cases}, seed {run.seed}")


def in_each_case(run: Run, measure: Callable[[Case], Point], cases: Iterable[Case], size: str) -> Finding:
    """The entry's formula, at the values that `measure` gives. A case counts if it meets the premises."""
    assert run.formula is not None
    given, conclusion = guarded(run.formula)
    count = 0
    for case in cases:
        if holds_at(given, values := measure(case)):
            count += 1
            if not holds_at(conclusion, values):
                return refuted_in(case, True, f"fails in small case {count}", {"values": values})
    if not count:
        return undecided("there is no case to try")
    return Finding(Status.BOUNDED, f"{count:,} cases, {size}")


def refuted_if(fails: bool, summary: str, witness: dict[str, object], blocks: Sequence[Block]) -> Finding:
    """A witness counts only if, as just evaluated, it contradicts the statement."""
    return (
        refuted(summary, witness, *blocks) if fails else undecided("the witness does not refute it", *blocks)
    )


def refuted_in(
    case: Case,
    fails: bool,
    summary: str,
    values: Mapping[str, object],
    *blocks: Block,
    rules: Sequence[Rule] = (),
) -> Finding:
    """The same where the witness is a case. It is shown first, with its own rule or with those given."""
    rules = rules or [case.rule]
    witness = {**case_data(case, rules), **values}
    return refuted_if(fails, summary, witness, [*case_blocks(case, rules), *blocks])


def together(first: Finding, others: Sequence[tuple[str, Finding]]) -> Finding:
    """One refutation, followed by further witnesses, each with the words that lead up to it."""
    if failed := [finding for finding in (first, *(other for _, other in others)) if finding.witness is None]:
        return failed[0]
    further = (block for words, other in others for block in (Para(words), *other.evidence))
    witness = {**(first.witness or {}), "others": [other.witness for _, other in others]}
    return replace(first, further_evidence=tuple(further), witness=witness)


def is_improving(rule: Rule, run: Run) -> bool:
    return decide(rule, run.deadline).verdict is Verdict.IMPROVING


def is_dominant(rule: Rule, run: Run) -> bool:
    """By Proposition 1, for payoffs in [0, 1]."""
    decision = decide(rule, run.deadline)
    return decision.verdict is Verdict.IMPROVING and set((decision.sigma or {}).values()) == {ONE}
