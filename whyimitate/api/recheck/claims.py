"""The saved claims of proof files. Each file is checked again, and each countermodel is tested as saved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbolic.errors import InputError
from symbolic.language.parser import parse
from symbolic.language.reading import read_number, read_whole
from symbolic.language.text import to_text
from symbolic.proofs.outcome import Claim, FoundProof
from whyimitate.api.proofs import check_proof
from whyimitate.api.recheck.audit import Audit
from whyimitate.results.proofs import CheckedClaim
from whyimitate.results.result import plain_data

_FINDINGS = ("assumptions", "countermodel", "size")


def checked_again(audit: Audit, saved: Sequence[Audit], seed: int) -> Iterator[Claim]:
    used, no_search = audit.get("used_files", dict) or {}, bool(audit.get("no_search", bool))
    claims = [str(title) for title in audit.get("claims", list) or ()]
    found_before: dict[str, list[FoundProof]] = {}
    for part in saved:
        found_before.setdefault(part.need("id", str), []).extend(_found_proofs(part))

    def saved_text(path: str) -> str:
        if path not in used:
            raise InputError(f"the saved result lacks the text of {path}")
        return str(used[path])

    for file, text in (audit.get("files", dict) or {}).items():
        checked = check_proof(
            str(text),
            file,
            timeout=audit.timeout,
            seed=seed,
            no_search=no_search,
            claims=claims,
            read=saved_text,
            found_before=found_before,
        )
        yield from checked.report.claims.values()


def _found_proofs(claim: Audit) -> Iterator[FoundProof]:
    for found in claim.parts("found_proofs") if "found_proofs" in claim else ():
        variables = {word: str(sort) for word, sort in found.need("variables", dict).items()}
        yield FoundProof(tuple(map(str, found.need("lines", list))), variables)


def recheck_claim(part: Audit, claim: Claim) -> None:
    """A later release may settle what an earlier one could only try, or find another countermodel."""
    part.pass_over("method", "location", "citations", "failure", "samples", "model_sizes")
    fresh, status, before = plain_data(CheckedClaim.of(claim)), part.need("status", str), len(part.findings)
    saved, now = part.get("statement", str), fresh["statement"]
    # The first release wrote `A <-> B` out as two implications.
    if saved and "<->" in now and to_text(parse(saved, "proof"), proof=True) == now:
        fresh["statement"] = saved
    part.compare(fresh, "id", "statement")
    finding = f"{claim.name} is {status} again: {fresh['method']}"
    if status == "refuted" and claim.question:
        finding = f"{claim.name} is false in the saved model, in which every assumption holds"
        if not _is_countermodel(part.part("countermodel"), claim):
            part.deny(f"the saved model is not shown to be a countermodel to {claim.name}")
    elif status in ("bounded", "tested", "undecided") and claim.status != "undecided":
        size = read_whole(part.need("size"), "size") if status == "bounded" else 0
        if claim.status != "proved" and size > _size_cleared(claim):
            part.deny(f"countermodels to {claim.name} were not ruled out again up to size {size}")
        elif claim.status != status:
            finding = f"{claim.name} was only {status}, and is now {claim.status}: {fresh['method']}"
    elif claim.status == "undecided" != status:
        part.pass_over(*_FINDINGS)
        part.doubt(f"{claim.name} was not settled again: {fresh['method']}")
    else:
        part.compare(fresh, "status", *_FINDINGS)
    if len(part.findings) == before:
        part.confirm(finding)


def _size_cleared(claim: Claim) -> int:
    """Up to which no countermodel is known. Of a claim that is refuted, that is all that can be said."""
    if claim.status == "refuted" and claim.model:
        return max(claim.model.sizes.values(), default=1) - 1
    return claim.size or 0


def _is_countermodel(saved: Audit, claim: Claim) -> bool:
    from counterexamples.countermodels.saved import is_countermodel

    assert claim.question
    sizes = {sort: read_whole(size, "a size") for sort, size in saved.need("sizes", dict).items()}
    point = {label: read_number(value, label) for label, value in saved.need("values", dict).items()}
    formulas = [str(formula) for formula in saved.get("formulas", list) or ()]
    return is_countermodel(claim.question, sizes, point, formulas, saved.deadline)
