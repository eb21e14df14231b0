"""The signs of the denominators, and of what stands under a root or a logarithm."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbolic.kernel.syntax import substitute
from symbolic.language.terms import Term, compare
from symbolic.prover.context import Context, Prove, remembered
from symbolic.prover.facts import Fact
from symbolic.prover.signs import sign
from symbolic.tactics.monomials import general_variables, opened_parts

_DOMAINS = {"div": (1, ">"), "log": (0, ">"), "sqrt": (0, ">=")}
_MAX_ARGUMENTS = 6


def with_domains(context: Context, terms: Sequence[Term], prove: Prove) -> Context:
    """Inner ones first, since an outer one may need them."""
    for argument, relation in list(dict.fromkeys(_arguments(context, terms)))[:_MAX_ARGUMENTS]:
        if not sign(context, argument, relation) and (
            shown := in_general(context, compare(argument, relation, 0), prove)
        ):
            context = context.knowing([shown])
    return context


def _arguments(context: Context, terms: Sequence[Term]) -> Iterator[tuple[Term, str]]:
    for term in terms:
        for part in opened_parts(context.view.unfolded(term)):
            if part.op in _DOMAINS:
                position, relation = _DOMAINS[part.op]
                if part.args[position].op != "number":
                    yield part.args[position], relation


def in_general(context: Context, goal: Term, prove: Prove) -> Fact | None:
    """A goal with general variables, proved at fixed ones of which nothing is known."""
    fixed: dict[str, Term] = {}
    for label in general_variables(goal):
        fixed[label] = context.new_variable(label, goal, *fixed.values())
    shown = prove(context, substitute(goal, fixed))
    return shown and _generalised(context, shown, tuple(str(variable.label) for variable in fixed.values()))


@remembered
def _generalised(context: Context, fact: Fact, labels: tuple[str, ...]) -> Fact:
    return fact.for_all(labels)
