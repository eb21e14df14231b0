"""The checker can fail: damaged copies of the shipped proofs are rejected.

Run this file as a script to try every mutant. The tests take a fixed sample, to stay quick.
"""

from dataclasses import replace

import pytest

from symbolic.deadline import Deadline
from symbolic.language.terms import ZERO, Term, name, subterms
from symbolic.language.text import to_text
from symbolic.proofs import source
from symbolic.proofs.checker import Theories, check_theories, shipped_theories
from symbolic.proofs.reader import read_statements

THEORIES = [
    *("model", "symmetric", "imitating", "improvement", "linear", "sufficiency", "replicator", "lemma1"),
    *("rules", "witnesses", "necessity", "dominant", "corollary1", "corollary2", "proposition1"),
    *("theorem2", "remark4", "example", "noise", "convergence", "consequences", "remark3", "variance"),
]
REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def text_of(claim, title):
    def by(citations):
        def spelled(citation):
            values = ", ".join(
                f"{value.name.text} := {to_text(value.body, proof=True)}" for value in citation.values
            )
            return f"{citation.fact.text}({values})" if values else citation.fact.text

        return "" if citations is None else f" by {', '.join(map(spelled, citations)) or 'arithmetic'}"

    lines = [f"claim {title}: {to_text(claim.statement, proof=True)}{by(claim.citations)}"]
    for line in claim.lines:
        lines.append(
            f"  {line.kind.replace('start', '')} {to_text(line.term, proof=True)}{by(line.citations)}"
        )
    return "\n".join(lines)


def with_line(claim, position, **changes):
    lines = list(claim.lines)
    lines[position] = replace(lines[position], **changes)
    return replace(claim, lines=tuple(lines))


def flipped(term):
    """With an inequality reversed, or the right side negated, or nothing where that is 0 or a function."""
    if term.op in ("implies", "and"):
        return (last := flipped(term.args[-1])) and term.with_args([*term.args[:-1], last])
    if term.op in REVERSED:
        return Term(REVERSED[term.op], term.args)
    if term.op == "==":
        return (right := flipped(term.args[1])) and term.with_args([term.args[0], right])
    is_function = term.op == "update" or (term.op == "name" and "->" in term.label)
    return None if term == ZERO or is_function else -term


def flipped_signs(claim):
    if statement := flipped(claim.statement):
        # With no search for another proof: an inequality that is always tight stays true when reversed.
        yield replace(claim, statement=statement, citations=claim.citations or ())
    for position, line in enumerate(claim.lines):
        if term := flipped(line.term):
            yield with_line(claim, position, term=term)


def dropped_citations(claim):
    def shorter(citations):
        for n, citation in enumerate(citations or ()):
            if citation.fact.text != "arithmetic":
                yield citations[:n] + citations[n + 1 :]

    for citations in shorter(claim.citations):
        yield replace(claim, citations=citations)
    for position, line in enumerate(claim.lines):
        for citations in shorter(line.citations):
            yield with_line(claim, position, citations=citations)


def captured_indices(claim):
    """The inner index of a double sum takes the name of the outer one, and so captures it."""

    def renamed(term, old, new):
        if term.op == "sum" and term.label == old:
            return Term("sum", (renamed(term.args[0], old, new),), new)
        return name(new) if term == name(old) else term.with_args(renamed(arg, old, new) for arg in term.args)

    for position, line in enumerate(claim.lines):
        for part in subterms(line.term):
            if part.op == "sum" and part.args[0].op == "sum":
                yield with_line(claim, position, term=renamed(line.term, part.args[0].label, part.label))
                break


def outcomes(library, mutate, every=1):
    """Each mutant's text and status. It is checked in the scope of its own theory."""
    count = 0
    for theory in THEORIES:
        claims = [
            s
            for s in read_statements(shipped_theories()[theory], theory)
            if isinstance(s, source.Proposition)
        ]
        texts = []
        for claim in claims:
            for mutant in mutate(claim):
                count += 1
                texts += [text_of(mutant, f"{claim.name.text}_mutant{count}")] * (count % every == 0)
        report = library.check("\n".join([f"use {theory}", *texts]), "mutants")
        yield from zip(texts, (claim.status for claim in report.claims.values()), strict=True)


def test_an_undamaged_copy_is_accepted(library):
    assert {status for _, status in outcomes(library, lambda claim: [claim], every=6)} == {"proved"}


@pytest.mark.parametrize(
    ("mutate", "every"), [(flipped_signs, 12), (dropped_citations, 9), (captured_indices, 3)]
)
def test_mutants_are_rejected(library, mutate, every):
    results = list(outcomes(library, mutate, every))
    assert len(results) >= 15
    assert [text for text, status in results if status == "proved"] == []


def test_without_symmetry_equation_7_and_all_that_follows_is_lost():
    weakened = shipped_theories()["symmetric"].replace(
        "symmetric: Pr(c,d) = Pr(d,c)", "symmetric: Pr(c,d) >= 0"
    )
    reports = check_theories(["sufficiency"], {"symmetric": weakened}, Deadline.after(3600))
    lost = {title for report in reports.values() for title, claim in report.claims.items() if claim.failure}
    assert lost == {"meet_symmetric", "attention", "eq7", "eq17", "theorem1_if"}


if __name__ == "__main__":
    shared = Theories(Deadline.after(3600))
    for mutation in (flipped_signs, dropped_citations, captured_indices):
        found = list(outcomes(shared, mutation))
        survivors = [text for text, status in found if status == "proved"]
        print(
            f"{mutation.__name__}: {len(found) - len(survivors)} of {len(found)} rejected",
            *survivors,
            sep="\n",
            flush=True,
        )
