"""The sign of a sum as it was written, before its summand is multiplied out."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic.kernel.syntax import body_at
from symbolic.language.terms import Term, compare, subterms
from symbolic.prover.context import Context, remembered
from symbolic.prover.factoring import is_square
from symbolic.prover.instances import follows, relevant
from symbolic.prover.multiples import Multiple
from symbolic.prover.signs import evident, in_range
from symbolic.tactics.monomials import SUMS, Index, general, parts_of


def nonnegative_sums(context: Context, term: Term) -> Iterator[Multiple]:
    """Those in the term, in front of any other binder, whose summand is evidently not negative."""
    for part, bound in parts_of(context.view.unfolded(term)):
        if part.op in SUMS and not bound and (found := _nonnegative(context, part)):
            yield found


@remembered
def _nonnegative(context: Context, total: Term) -> Multiple | None:
    if len(context.polynomial(total)) < 2:
        return None
    indices: list[Index] = []
    while total.op in SUMS:
        indices.append(
            Index(general(str(total.label), {*total.names, *(i.label for i in indices)}), *total.args[1:])
        )
        total = body_at(total, indices[-1].variable)
    goal = compare(total, ">=", 0)
    ranges = in_range(indices)
    shown = (
        follows(context, goal, [*ranges, *relevant(context, [goal], 0)]) if ranges else evident(context, goal)
    )
    remark = "a sum of squares" if any(map(is_square, subterms(total))) else ""
    return Multiple(tuple(indices), total, uses=shown.premises, remark=remark) if shown else None
