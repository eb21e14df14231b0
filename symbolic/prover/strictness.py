"""A sum of non-negative terms is positive if one of them is. Weights that add up to 1 have a positive one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product

from symbolic.kernel.normal import times
from symbolic.kernel.syntax import Function, substitute
from symbolic.language.terms import Term, any_of, call, compare
from symbolic.prover.context import Context, remembered
from symbolic.prover.facts import Fact, Inference, Routine
from symbolic.prover.ground import by_arithmetic
from symbolic.prover.instances import follows, relevant, stand_ins
from symbolic.prover.multiples import Multiple
from symbolic.prover.rewriting import concluded, totals
from symbolic.prover.signs import evident
from symbolic.prover.terms_of_sums import one_term
from symbolic.tactics.matching import Values
from symbolic.tactics.monomials import summed
from symbolic.tactics.quantifiers import quantified

_MAX_POINTS = 12
_MAX_MEMBERS = 10


def strictly(context: Context, goal: Term, gap: Term, parts: Sequence[Multiple]) -> Fact | None:
    """That the gap is above 0, where the parts show that it is not below."""
    others = concluded(context, goal, gap, parts).uses
    inequalities = [part for part in parts if not part.is_equation and not any(i.end for i in part.indices)]
    for part in inequalities:
        if everywhere := evident(context, compare(part.summand, ">", 0)):
            whole = Inference(compare(summed(part.indices, part.summand), ">", 0), (everywhere,), part.remark)
            return Inference(goal, (whole, *others[: parts.index(part)], *others[parts.index(part) + 1 :]))
    context, members = with_witnesses(context, tuple(context.members_of(gap)))
    terms = [(part, point) for part in inequalities for point in _points(context, part, members)]
    for chosen, reach in [*(([term], 0) for term in terms), (terms, 0), (terms, 1)]:
        wanted = any_of(compare(substitute(part.summand, point), ">", 0) for part, point in chosen)
        if chosen and (positive := by_arithmetic(context, wanted, reach)):
            bounds = [
                one_term(context, part.indices, part.summand, part.uses, point)
                for part, point in chosen
                if point
            ]
            reached = [parts.index(part) for part, point in chosen if point][: len(chosen) == 1]
            return Inference(
                goal, (positive, *bounds, *(u for n, u in enumerate(others) if n not in reached))
            )
    return None


def _points(context: Context, part: Multiple, members: Sequence[Term]) -> Iterator[Values]:
    labels = [index.label for index in part.indices]
    at_hand = list(dict.fromkeys([*context.members_of(part.gap), *members]))
    for point in islice(product(*(stand_ins(context, label, at_hand) for label in labels)), _MAX_POINTS):
        yield dict(zip(labels, point, strict=True))


@remembered
def with_witnesses(context: Context, members: tuple[Term, ...]) -> tuple[Context, list[Term]]:
    """Names for a positive term of each positive sum. They are returned with the other members at hand."""
    existences = list(_positive_terms(context))
    known, found = list(dict.fromkeys([*members, *context.members])), {}
    for _ in range(2):
        for existence in existences:
            choices = ([m for m in known if context.algebra.fits(m, label)] for label in existence.variables)
            for choice in islice(product(*choices), 3):
                if (existence, choice) not in found and len(known) < _MAX_MEMBERS:
                    found[existence, choice] = existence.at(
                        dict(zip(existence.variables, choice, strict=True))
                    )
        richer = context.knowing(found.values())
        known = list(dict.fromkeys([*known, *richer.members]))
    return richer, known


def _positive_terms(context: Context) -> Iterator[Fact]:
    for fact, sides in context.comparisons:
        if fact.statement.size > 60:
            continue
        is_total = any(rule.fact is fact for rule in totals(context))
        if is_total or (sides.relation == ">" and not fact.variables):
            for total in (atom for atom in context.view.atoms(fact.statement) if atom.op == "sum"):
                indices, factors = context.algebra.opened((total,))
                positive = factors and follows(
                    context, compare(total, ">", 0), [fact, *relevant(context, [total], 0)], Routine
                )
                if positive and not any(index.end for index in indices):
                    labels, term = [index.label for index in indices], times(factors)
                    none = quantified("all", labels, compare(term, "<=", 0))
                    otherwise: Fact = Inference(
                        call("implies", none, compare(summed(indices, term), "<=", 0))
                    )
                    if len(labels) == 1:
                        otherwise = context.view.lemma_for(
                            "positive_term", {"f": Function((labels[0],), term)}
                        )
                    yield Inference(quantified("some", labels, compare(term, ">", 0)), (otherwise, positive))
