"""Document blocks for checked claims: their calculations, what they rest on, and countermodels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from symbolic.errors import InputError
from symbolic.language.latex import Notation
from symbolic.language.terms import Term
from symbolic.proofs import outcome, source
from symbolic.proofs.outcome import Assumption, Claim, Definition, Failure, Report
from symbolic.structures.model import Model
from whyimitate.render.bandits import listed, symbols
from whyimitate.render.document import (
    Block,
    Calculation,
    CalculationLine,
    Code,
    Formula,
    Heading,
    Inline,
    Math,
    Para,
    Table,
    Verbatim,
    math,
)
from whyimitate.render.models import model_blocks, sizes_text

RELATIONS = {
    "==": Math("=", "="),
    "<=": Math("<=", r"\le"),
    "<": Math("<", "<"),
    ">=": Math(">=", r"\ge"),
    ">": Math(">", ">"),
}
_VERDICTS = {
    "false": "This step is false.",
    "lacks a fact": "This step may be true, but it does not follow from the facts that it cites. "
    "Cite another, or delete its citations to have them searched for.",
    "too large": "No countermodel to this step was found, so it may be true and only too large. Split it.",
}
_LONGEST_LEFTOVER = 300
"""Nodes."""


def summary(claim: Claim) -> str:
    """What the status rests on, in a few words."""
    match claim.status:
        case "proved" if claim.is_vacuous:
            return "vacuously: its condition never holds"
        case "proved" if single := _single_sorts(claim):
            return f"by the kernel, but the only model found has a single {' and a single '.join(single)}"
        case "proved":
            return "by the kernel, for all sizes"
        case "refuted":
            return "false in a concrete model"
        case "bounded":
            return f"no countermodel up to size {claim.size}"
        case "tested":
            return "not proved, and a search found no countermodel"
    return claim.failure.reason if claim.failure else ""


def report_blocks(report: Report) -> list[Block]:
    """The whole file in its own order, and then a table of its claims."""
    blocks: list[Block] = []
    for item in report.contents:
        match item:
            case source.Prose(text, is_heading):
                blocks.append(Heading(text) if is_heading else Para(text))
            case source.Variables(names, sort):
                blocks.append(Para("Let ", Code(_spelled(names)), " range over ", Code(sort.text), "."))
            case source.Symbols(heads, sort):
                typed = (f"{word.text}({_spelled(sorts)})" if sorts else word.text for word, sorts in heads)
                blocks.append(Para("Fix ", Code(", ".join(typed)), " in ", Code(sort.text), "."))
            case Definition():
                blocks.append(Para("Define ", _math(item.statement), "."))
            case Assumption():
                blocks.append(Para("Assume ", Code(item.name), ": ", *assumption_text(item), "."))
            case Claim():
                blocks += _section(item)
    return [*blocks, _statuses(report.claims.values())]


def update_blocks(claims: Sequence[Claim], checked: Sequence[str]) -> list[Block]:
    """After an edit: those that were checked again and are not proved, and then a table of all."""
    failed = (claim for claim in claims if claim.name in checked and claim.status != "proved")
    sections = [block for claim in failed for block in _section(claim)]
    names = _names(list(dict.fromkeys(checked)), "none")
    return [*sections, _statuses(claims), Para("Checked now: ", *names, ".")]


def _section(claim: Claim) -> list[Block]:
    return [Heading([Code(claim.name), f": {claim.status}"], 3), *claim_blocks(claim)]


def _statuses(claims: Iterable[Claim]) -> Table:
    return Table(["claim", "status", "how"], [[Code(c.name), c.status, summary(c)] for c in claims])


def claim_blocks(claim: Claim, notation: Notation | None = None) -> list[Block]:
    blocks: list[Block] = [Formula(_math(claim.statement, notation))]
    if claim.status == "refuted" and claim.model:
        blocks += [Para("The claim is false. Every assumption in scope holds in this model:")]
        blocks += model_blocks(claim.model)
        if not claim.is_written:
            return blocks
        blocks.append(Para("This is where its proof fails."))
    elif claim.is_found and claim.proof:
        blocks.append(Para("The prover found this proof."))
    blocks += _proof_blocks(claim.proof, notation)
    if claim.status == "proved":
        rests_on = _names([assumption.name for assumption in claim.assumptions], "no assumption")
        if claim.is_vacuous:
            blocks.append(Para("Its condition never holds, so this says nothing."))
        blocks.append(Para("Proved by ", *_names(claim.citations), ". It rests on ", *rests_on, "."))
        return [*blocks, *_model_remark(claim)]
    if claim.failure:
        blocks += _failure_blocks(claim.failure, claim.model)
    if claim.status == "refuted":
        return blocks
    if claim.status == "undecided" and claim.model:
        doubt = (
            'The claim is false in the model below. But "for every" ranges there over tables of these sizes '
            "only, so this is no refutation. A proof needs an assumption that excludes such a model:"
        )
        return [*blocks, Para(doubt), *model_blocks(claim.model)]
    remarks = {
        "bounded": f"Z3 rules out countermodels with sorts of size up to {claim.size}. That is no proof.",
        "tested": "A search of small models found no countermodel. The claim may well be false all the same.",
    }
    return [*blocks, Para(remarks.get(claim.status, "No countermodel was found either."))]


def _single_sorts(claim: Claim) -> list[str]:
    """Those that the search for a model of the assumptions could give only one member."""
    return [sort for sort, size in claim.model.sizes.items() if size == 1] if claim.model else []


def _model_remark(claim: Claim) -> list[Block]:
    if not (claim.assumptions and claim.model and claim.model.sizes):
        return []
    remark = f"Those hold together in a model where {sizes_text(claim.model.sizes)}."
    if single := _single_sorts(claim):
        remark += (
            f" No model with more than one {' or '.join(single)} was found."
            " The assumptions may allow no other, and then the claim says very little."
        )
    return [Para(remark)]


def _proof_blocks(proof: Sequence[outcome.ProofPart], notation: Notation | None) -> Iterator[Block]:
    for part in proof:
        match part:
            case outcome.CheckedCalculation():
                yield _calculation(part, notation)
                for number, step in enumerate(part.steps, 1):
                    if step.proof:
                        yield Para(f"The prover took step {number} in smaller ones.")
                        yield from _proof_blocks(step.proof, notation)
            case outcome.CheckedMove():
                yield _move_block(part, notation)
            case outcome.SideFact(statement, citations, (), remark):
                yield Para("We have ", _math(statement, notation), ", by ", *_reasons(citations, remark), ".")
            case outcome.SideFact(statement, citations, own):
                yield Para("We show ", _math(statement, notation), ".")
                yield from _proof_blocks(own, notation)
                yield Para("That shows it", *([", with ", *_names(citations)] if citations else []), ".")


def _move_block(move: outcome.CheckedMove, notation: Notation | None) -> Para:
    variables = symbols(move.variables)
    formula, reasons = _math(move.term, notation), _names(move.citations)
    match move.kind:
        case "fix":
            return Para("Fix ", *variables, ".")
        case "suppose":
            return Para("Suppose ", formula, ".")
        case "obtain":
            return Para("By ", *reasons, ", choose ", *variables, " with ", formula, ".")
        case "take":
            return Para("Take ", *variables, " to be ", formula, ".")
        case "induct":
            step = ". Now suppose that it holds at "
            return Para(
                "By induction on ", *variables, ". The base holds by ", *reasons, step, *variables, "."
            )
    return Para("By induction on the set ", *variables, ", assume the claim without any one of its members.")


def _calculation(calculation: outcome.CheckedCalculation, notation: Notation | None) -> Calculation:
    steps = [
        CalculationLine(
            RELATIONS[s.relation], _math(s.term, notation), _reasons(s.citations, s.remark), "kernel"
        )
        for s in calculation.steps
    ]
    return Calculation(_math(calculation.first, notation), steps)


def assumption_text(assumption: Assumption, notation: Notation | None = None) -> list[Inline]:
    text: list[Inline] = [_math(assumption.statement, notation)]
    if assumption.general:
        text += [", for every ", *symbols(assumption.general)]
    return [*text, " with ", *_names(assumption.premises)] if assumption.premises else text


def _spelled(words: Sequence[source.Word]) -> str:
    return ", ".join(word.text for word in words)


def _math(term: Term, notation: Notation | None = None) -> Math:
    return math(term, notation, proof=True)


def _names(names: Sequence[str], otherwise: str = "arithmetic") -> list[Inline]:
    return listed([Code(word)] for word in names) or [otherwise]


def _reasons(citations: Sequence[str], remark: str) -> list[Inline]:
    return [*_names(citations), f" ({remark})"] if remark else _names(citations)


def _failure_blocks(failure: Failure, shown: Model | None) -> list[Block]:
    """`shown` is a model that the reader has already seen."""
    blocks: list[Block] = [Verbatim(str(InputError(failure.reason, failure.place)))]
    if failure.leftover and failure.leftover.size <= _LONGEST_LEFTOVER:
        blocks += [Para("The left side less the right is"), Formula(_math(failure.leftover))]
    if step := failure.step:
        blocks += [Para(_VERDICTS[step.verdict])] if step.verdict else []
        if step.model and step.model != shown:
            blocks += [Para("Every assumption in scope holds in this model:"), *model_blocks(step.model)]
        blocks += [Para(remark) for remark in step.unused if step.verdict != "false"]
    return blocks
