"""Checking a proof file, and looking for countermodels to the claims that are not proved."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress

from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from symbolic.proofs import source
from symbolic.proofs.imports import used_files
from symbolic.proofs.outcome import Claim, Failure, Report
from symbolic.proofs.reader import read_statements
from whyimitate.files.text import read_text
from whyimitate.isolation import TimedOut, read_timeout, run_isolated, time_limit
from whyimitate.results.proofs import CheckedClaim, CheckedProof

DEFAULT_TIMEOUT = 60


def check_proof(
    text: str,
    file: str = "proof",
    *,
    timeout: object = DEFAULT_TIMEOUT,
    seed: int = 0,
    no_search: bool = False,
    read: Callable[[str], str] = read_text,
) -> CheckedProof:
    """Check each claim in the text, and look for a countermodel to each that is not proved.

    `read` gives the text of each file that it uses.
    """
    seconds, seed = read_timeout(timeout), read_whole(seed, "seed")
    deadline = Deadline.after(seconds)
    with time_limit(seconds):
        written = [claim for claim in read_statements(text, file) if isinstance(claim, source.Claim)]
        used = used_files(text, file, read)
    if not written:
        raise InputError(f"{file} has no claim", hint="State one as in: claim total: sum(i: p(i)) = 1")
    report = Report(file, tuple(map(_out_of_time, written)))
    with suppress(TimedOut):  # two jobs, so that a search that overruns loses no proof
        report = run_isolated(_checked, text, file, used, not no_search, seconds=deadline.remaining)
        if any(claim.question for claim in report.claims.values()):
            report = run_isolated(_examined, report, seed, seconds=deadline.remaining)
    statements = tuple(map(CheckedClaim.of, report.claims.values()))
    return CheckedProof(
        file=file, statements=statements, text=text, used_files=used, seed=seed, report=report
    )


def _checked(text: str, file: str, used: Mapping[str, str], searches: bool, deadline: Deadline) -> Report:
    from symbolic.proofs.automation import SearchOptions
    from symbolic.proofs.checker import check_text

    return check_text(text, file, deadline.share(0.7), used, SearchOptions(searches))


def _examined(report: Report, seed: int, deadline: Deadline) -> Report:
    from counterexamples.countermodels.examination import examine

    return examine(report, seed, deadline)


def _out_of_time(written: source.Claim) -> Claim:
    word = written.name
    return Claim(
        word.text, "undecided", written.statement, word.place, failure=Failure("the time ran out", word.place)
    )
