"""The plainest spelling of a term that is proved to have the same values throughout a domain."""

from __future__ import annotations

import contextlib

from symbolic.conditions.outcome import Domain, Fails, Holds
from symbolic.conditions.pieces import piece_at
from symbolic.conditions.prove import prove
from symbolic.deadline import Deadline, Effort
from symbolic.language.addends import uncancelled
from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.reals import term_of, tidy
from symbolic.language.terms import ZERO, Term, compare, folded, rewrite


def plainest(term: Term, domain: Domain, deadline: Deadline) -> Term:
    """A constant, a formula without cases, or else the term itself, which must be defined throughout."""
    term, candidate = uncancelled(rewrite(term, _evaluated)), ZERO
    for attempt in range(4):
        outcome = prove(compare(term, "==", candidate), domain, deadline.within(Effort.BRIEF), defined=True)
        if isinstance(outcome, Holds):  # that took it for granted that the candidate is defined
            outcome = prove(compare(candidate, "==", candidate), domain, deadline.within(Effort.BRIEF))
        if not isinstance(outcome, Fails):
            return candidate if isinstance(outcome, Holds) else term
        point = {**dict.fromkeys(term.names, ZERO.value), **outcome.point}
        candidate = piece_at(term, point).term if attempt else term_of(tidy(value_at(term, point)))
    return term


def _evaluated(term: Term) -> Term:
    """Without the arithmetic that putting in α and ω leaves behind."""
    if not (term.names or term.is_condition):
        with contextlib.suppress(Undefined):  # in a branch that is not taken
            return term_of(tidy(value_at(term, {})))
    if term.op == "if" and not term.args[0].names:
        with contextlib.suppress(Undefined):
            return term.args[1 if holds_at(term.args[0], {}) else 2]
    return ZERO if term.op == "mul" and ZERO in term.args else folded(term)
