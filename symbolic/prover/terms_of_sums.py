"""Going from a sum to one of its terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbolic.kernel.normal import times
from symbolic.kernel.syntax import Function, labels_in, substitute
from symbolic.language.terms import Term, call, compare, name
from symbolic.prover.context import Context
from symbolic.prover.facts import Fact, Inference, InferenceChain
from symbolic.prover.rewriting import totals, value_of
from symbolic.prover.signs import nonnegative_product
from symbolic.tactics.matching import Values
from symbolic.tactics.monomials import Index, general, summed


def one_term(
    context: Context,
    indices: Sequence[Index],
    summand: Term,
    signs: Sequence[Fact],
    point: Values | None = None,
) -> Fact:
    """That the term at the point, or any term, is at most the sum. The `signs` show that none is negative."""
    if point is None:
        taken, point = set(labels_in(summed(indices, summand))), {}
        for index in indices:
            taken.add(label := general(index.label, taken))
            point[index.label] = name(label)
    term, whole = substitute(summand, point), summed(indices, summand)
    if len(indices) == 1:
        lemma = context.view.lemma_for("one_term", {"f": Function((indices[0].label,), summand)})
        instance = lemma.at(dict(zip(lemma.words, point.values(), strict=False)))
        return Inference(compare(term, "<=", whole), (instance, *signs))
    chosen = times(call("if", compare(name(label), "==", value), 1, 0) for label, value in point.items())
    alone = summed(indices, chosen * summand)
    links = (
        Inference(compare(term, "==", alone)),
        Inference(compare(alone, "<=", whole), tuple(signs), "one term of the sum"),
    )
    return InferenceChain(compare(term, "<=", whole), links)


def term_of(context: Context, total: Term) -> Fact | None:
    """The same for a sum of a product whose factors are not negative."""
    indices, factors = context.algebra.opened((total,))
    signs = nonnegative_product(context, factors)
    if not factors or signs is None or any(index.end for index in indices):
        return None
    return one_term(context, indices, times(factors), signs)


def bounds_on_weights(context: Context) -> Iterator[Fact]:
    """A chance is at most 1."""
    for (total,), _ in totals(context):
        if (term := term_of(context, total)) and (value := value_of(context, total)):
            yield Inference(compare(term.statement.args[0], "<=", value.statement.args[1]), (term, value))
