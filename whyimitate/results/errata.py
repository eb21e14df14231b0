"""The errata page: each error with a witness, and then a few lines on each lesser flaw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from whyimitate.render.document import Block, Code, Formula, Heading, Inline, Items, Para, Table
from whyimitate.results.statement import Flaw, Statement, corrections_of

_LESSER = {
    Flaw.CONJECTURE: ("A conjecture that fails", "It was offered as a guess, so this is no error."),
    Flaw.SIDE_CONDITION: ("Missing conditions", "Each is true under a condition that is not stated."),
    Flaw.EDGE_CASE: ("Edge cases", "Each fails only at a boundary, and nothing else rests on that."),
    Flaw.SLIP: ("Slips of print", "What was meant is clear from the text around each, and is true."),
}


def errata_page(statements: Sequence[Statement]) -> Iterator[Block]:
    errors = [s for flaw in Flaw if flaw.is_error for s in statements if s.flaw is flaw]
    yield Para(
        "The main results of both sources stand. These are the errors that we found: false statements "
        "first, and then faulty steps in the proofs of true theorems."
    )
    yield Table(
        ["where", "what is said", "kind"],
        [[f"{s.source}, {s.place}", s.statement, str(s.flaw)] for s in errors],
    )
    yield Para(
        "The lesser flaws come after them. We worked from transcriptions, so a slip may not be the author's. "
        "Each witness is evaluated exactly, and the kind of each flaw is model-labelled. For all the "
        "evidence, name an id, as in ",
        Code("whyimitate verify schlag.theorem2.iii"),
        ". Payoffs lie in [0, 1] in the witnesses to Schlag (1998).",
    )
    yield Heading("Errors")
    for error in errors:
        yield Heading([f"{error.source}, {error.place} (", Code(error.id), ")"], 3)
        yield Para(error.statement)
        yield from map(Formula, error.formulas)
        yield from error.evidence
        yield Para(_outcome(error, statements))
    for flaw, (title, meaning) in _LESSER.items():
        if flawed := [s for s in statements if s.flaw is flaw]:
            yield Heading(title)
            yield Para(meaning)
            yield Items([_in_brief(statement, statements) for statement in flawed])
    yield Para("This page is written by ", Code("whyimitate verify --errata --output docs/errata.md"), ".")


def _in_brief(flawed: Statement, statements: Sequence[Statement]) -> list[Inline]:
    words = f"Claim: {flawed.statement} Finding: {_outcome(flawed, statements)}"
    return [f"{flawed.source}, {flawed.place} (", Code(flawed.id), f"). {words}"]


def _outcome(flawed: Statement, statements: Sequence[Statement]) -> str:
    """What is wrong, how far that reaches, and the repair."""
    is_surprise = flawed.status is not flawed.recorded
    sentences = [f"This run found it {flawed.status}: {flawed.method}." if is_surprise else "", flawed.remark]
    if repeats := [s.id for s in statements if s.repeats == flawed.id]:
        sentences.append(f"It recurs in {' and '.join(repeats)}.")
    if correction := corrections_of(statements).get(flawed.id):
        sentences.append(f"Corrected ({correction.status}): {correction.statement}")
    return " ".join(filter(None, sentences))
