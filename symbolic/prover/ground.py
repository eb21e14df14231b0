"""Real arithmetic on the goal as it stands. A sum is an unknown number, of which a few things are known."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.language.terms import Term
from symbolic.prover.context import Context, remembered
from symbolic.prover.facts import Fact
from symbolic.prover.instances import follows, relevant
from symbolic.prover.rewriting import value_of
from symbolic.prover.signs import signs_of_sums


def premises_for(
    context: Context, terms: Sequence[Term], reach: int, first: Sequence[Fact] = ()
) -> list[Fact]:
    """The relevant facts, and the sign and the simplified form of each sum in them."""
    premises = relevant(context, terms, reach, first)
    terms = [*terms, *(premise.statement for premise in premises)]
    values = [value for total in context.view.sums_in(terms) if (value := value_of(context, total))]
    return [*premises, *values, *signs_of_sums(context, [*terms, *(value.statement for value in values)])]


@remembered
def by_arithmetic(context: Context, goal: Term, reach: int) -> Fact | None:
    return follows(context, goal, premises_for(context, [goal], reach))
