"""Checking a proof file, and looking for countermodels to the claims that are not proved."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from symbolic.proofs import source
from symbolic.proofs.imports import used_files
from symbolic.proofs.outcome import Claim, Failure, FoundProof, Report
from symbolic.proofs.reader import read_statements
from whyimitate.files.text import read_text
from whyimitate.isolation import TimedOut, out_of_time, read_timeout, run_isolated, time_limit
from whyimitate.results.proofs import CheckedClaim, CheckedProof

DEFAULT_TIMEOUT = 60


class _Job(NamedTuple):
    text: str
    file: str
    used: Mapping[str, str]
    claims: Sequence[str]
    searches: bool
    seed: int
    found_before: Mapping[str, Sequence[FoundProof]]


def check_proof(
    text: str,
    file: str = "proof",
    *,
    timeout: object = DEFAULT_TIMEOUT,
    seed: int = 0,
    no_search: bool = False,
    claims: Sequence[str] = (),
    read: Callable[[str], str] = read_text,
    found_before: Mapping[str, Sequence[FoundProof]] | None = None,
) -> CheckedProof:
    """Check the claims in the text, or those named, and look for a countermodel to each that is not proved.

    `read` gives the text of each file that it uses. `found_before` has proofs to try first, by claim.
    """
    seconds, seed = read_timeout(timeout), read_whole(seed, "seed")
    deadline = Deadline.after(seconds)
    with time_limit(seconds):
        used = used_files(text, file, read)
    job = _Job(text, file, used, claims, not no_search, seed, found_before or {})
    progress: list[Report | Claim] = []
    with suppress(TimedOut):  # what was settled by then stands
        run_isolated(_check, job, seconds=deadline.remaining, on_progress=progress.append)
    if not progress:
        raise out_of_time(seconds)
    report = _latest(progress, claims)
    statements = tuple(map(CheckedClaim.of, report.claims.values()))
    return CheckedProof(
        file=file, statements=statements, text=text, used_files=used, seed=seed, report=report
    )


def _latest(progress: Sequence[Report | Claim], wanted: Sequence[str]) -> Report:
    """The last report, with the last word on each of its wanted claims."""
    report = [item for item in progress if isinstance(item, Report)][-1]
    claims = {item.name: item for item in progress if isinstance(item, Claim)}
    kept = (i for i in report.contents if not (wanted and isinstance(i, Claim) and i.name not in wanted))
    return replace(report, contents=tuple(claims.get(i.name, i) if isinstance(i, Claim) else i for i in kept))


def _check(job: _Job, send: Callable[[Report | Claim], None], deadline: Deadline) -> None:
    """Proofs come first, then a glance at each claim that is left, and the long searches last."""
    from counterexamples.countermodels.examination import Examiner
    from symbolic.proofs.automation import SearchOptions
    from symbolic.proofs.checker import Theories
    from symbolic.proofs.selection import cited_by, claims_in, up_to

    statements: Sequence[source.Statement] = read_statements(job.text, job.file)
    if not claims_in(statements):
        raise InputError(f"{job.file} has no claim", hint="State one as in: claim total: sum(i: p(i)) = 1")
    statements = up_to(statements, job.claims) if job.claims else statements
    written, examiner = claims_in(statements), Examiner(job.seed, deadline)
    send(Report(job.file, tuple(map(_out_of_time, written.values()))))
    wanted, claims = job.claims or list(written), dict[str, Claim]()

    def note(claim: Claim) -> None:
        if claim.name in wanted and not (claim.name in claims and claims[claim.name].status == "refuted"):
            claims[claim.name] = examiner.glanced_at(claim)
            send(claims[claim.name])

    # A proof may lean on an earlier claim that it does not name. If it fails without them, all are checked.
    unnamed = frozenset(written.keys() - cited_by(wanted, job.text, job.file))
    for skipped in dict.fromkeys([unnamed, frozenset[str]()]):
        options = SearchOptions(job.searches, examiner.is_refuted, job.found_before)
        theories = Theories(deadline, job.used, options)
        send(theories.check(job.text, job.file, statements, skipped, note))
        if not any(map(_may_lack_a_claim, claims.values())):
            break
    for claim in claims.values():
        send(examiner.examined(claim))


def _may_lack_a_claim(claim: Claim) -> bool:
    step = claim.failure and claim.failure.step
    return claim.status == "undecided" and not (step and (step.is_cited or step.verdict == "false"))


def _out_of_time(written: source.Proposition) -> Claim:
    word = written.name
    return Claim(
        word.text, "undecided", written.statement, word.place, failure=Failure("the time ran out", word.place)
    )
