"""Every step of some proofs that rested on Z3, as SMT-LIB for a second solver."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.errors import InputError
from symbolic.proofs.outcome import Report

_HEADER = """\
; Each problem below is a step that the kernel accepted because Z3 found it unsatisfiable. Those of the
; lemmas and theories that a claim uses come with it. Every other step followed from the kernel's rules.
; A second solver should answer unsat {count} times, and never sat.
"""


def steps_to_smtlib(reports: Sequence[Report]) -> str:
    if not any(claim.status == "proved" for report in reports for claim in report.claims.values()):
        raise InputError("there is no SMT-LIB file to write, since no claim of a proof file is proved")
    problems = [
        f"\n; {title}, step {number}\n(set-logic ALL)\n{problem}\n(check-sat)\n(reset)\n"
        for report in reports
        for title, steps in report.solver_steps.items()
        for number, problem in enumerate(steps, 1)
    ]
    return _HEADER.format(count=len(problems)) + "".join(problems)
