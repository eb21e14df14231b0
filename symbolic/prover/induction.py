"""Induction over a Nat, with the hypothesis at all values of the other variables."""

from __future__ import annotations

from symbolic.kernel.sorts import NAT, variable_sort
from symbolic.kernel.syntax import substitute
from symbolic.language.terms import ZERO, Term, name
from symbolic.prover.context import Context, Prove
from symbolic.prover.facts import Block, Fact
from symbolic.prover.logic import given
from symbolic.tactics.monomials import general


def by_induction(context: Context, goal: Term, prove: Prove) -> Fact | None:
    """Over a variable of which nothing has been supposed."""
    free = sorted(goal.names - context.fixed)
    for label in free:
        if variable_sort(label) == NAT and (base := prove(context, substitute(goal, {label: ZERO}))):
            others = {other: name(general(other)) for other in free if other != label}
            hypothesis = given(context, substitute(goal, others))
            if step := prove(context.knowing([hypothesis]), substitute(goal, {label: name(label) + 1})):
                return Block(goal, "induct", name(label), step, base)
    return None
