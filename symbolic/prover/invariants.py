"""Guessing what stays true of a recursion, and proving the guesses by induction."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic.kernel.sorts import NAT, NUMBERS, is_finite
from symbolic.language.terms import Term, all_of, between, compare, subterms
from symbolic.prover.context import Context, Prove
from symbolic.prover.induction import by_induction

_MAX_SYMBOLS = 3


def with_invariants(context: Context, terms: list[Term], prove: Prove) -> Context:
    """Signs, bounds by 1, and totals of 1."""
    for head in list(_recursive(context, terms))[:_MAX_SYMBOLS]:
        for guesses in _guesses(context, head):
            if shown := next(filter(None, (by_induction(context, guess, prove) for guess in guesses)), None):
                context = context.knowing([shown.for_all(tuple(sorted(shown.statement.names)))])
    return context


def _recursive(context: Context, terms: list[Term]) -> Iterator[Term]:
    """The symbols whose next round is given, each after those that it needs, at new variables."""
    equations = [
        part for fact in (*context.view.definitions, *context.facts) for part in subterms(fact.statement)
    ]
    stepped = [p for p in equations if p.op == "apply" and any(arg.op == "add" for arg in p.args)]
    for symbol in dict.fromkeys(str(part.label) for part in reversed(stepped)):
        arguments, result = context.algebra.symbols[symbol]
        if result in NUMBERS and arguments.count(NAT) == 1 and symbol not in context.names.meanings:
            variables: list[Term] = []
            for sort in arguments:
                variables.append(context.new_variable(f"a:{sort}", *terms, *variables))
            yield Term("apply", tuple(variables), symbol)


def _guesses(context: Context, head: Term) -> Iterator[list[Term]]:
    """In groups, of which the strongest guess that holds is kept."""
    positive, nonnegative = compare(head, ">", 0), compare(head, ">=", 0)
    members = [arg for arg in head.args if is_finite(context.algebra.sort(arg))]
    if not members:
        yield [all_of([positive, compare(head, "<", 1)]), positive, between(0, head, 1), nonnegative]
        return
    total = compare(Term("sum", (head,), members[-1].label), "==", 1)
    yield [total, all_of([positive, total]), all_of([nonnegative, total])]
    yield [positive, between(0, head, 1), nonnegative]
