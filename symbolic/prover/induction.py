"""Induction over a Nat, and guesses at what stays true of a recursion."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic.kernel.sorts import NAT, NUMBERS, is_finite, variable_sort
from symbolic.kernel.syntax import substitute
from symbolic.language.terms import ZERO, Term, all_of, between, compare, name, subterms
from symbolic.prover.context import Context, Prove
from symbolic.prover.facts import Block, Fact
from symbolic.prover.logic import given
from symbolic.tactics.monomials import general

_MAX_SYMBOLS = 3


def by_induction(context: Context, goal: Term, prove: Prove) -> Fact | None:
    """Over a variable of which nothing is supposed, with the hypothesis at all values of the others."""
    free = sorted(goal.names - context.fixed)
    for label in free:
        if variable_sort(label) == NAT and (base := prove(context, substitute(goal, {label: ZERO}))):
            others = {other: name(general(other)) for other in free if other != label}
            hypothesis = given(context, substitute(goal, others))
            if step := prove(context.knowing([hypothesis]), substitute(goal, {label: name(label) + 1})):
                return Block(goal, "induct", name(label), step, base)
    return None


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
