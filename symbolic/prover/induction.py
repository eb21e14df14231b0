"""Induction over a Nat, and guesses at what stays true of a recursion."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symbolic.kernel.normal import times
from symbolic.kernel.sorts import NAT, NUMBERS, is_finite, variable_sort
from symbolic.kernel.syntax import substitute
from symbolic.language.terms import ZERO, Term, all_of, between, compare, name, rewrite, subterms
from symbolic.prover.context import Context, Prove
from symbolic.prover.factoring import written_out
from symbolic.prover.facts import Block, Fact
from symbolic.prover.instances import with_relevant
from symbolic.prover.logic import given
from symbolic.tactics.monomials import comparison, conditions_and_conclusion, general, general_variables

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


def by_potential(context: Context, goal: Term, prove: Prove) -> Fact | None:
    """Show by induction that the gap never falls, once a potential is added to it or taken from it."""
    if not (sides := comparison(context.algebra, conditions_and_conclusion(goal)[1])):
        return None
    for label in (label for label in sorted(sides.gap.names - context.fixed) if variable_sort(label) == NAT):
        for potential in islice(_potentials(context, sides.gap, label), _MAX_SYMBOLS):
            for total in (sides.gap - potential, sides.gap + potential):
                kept = by_induction(context, compare(total, ">=", substitute(total, {label: ZERO})), prove)
                if kept and (shown := prove(context.knowing([kept]), goal)):
                    return shown
    return None


def _potentials(context: Context, gap: Term, label: str) -> Iterator[Term]:
    """What the gap says of round 0, said of this round. Then what else moves, and bears on the next gap."""
    now, stepped = name(label), context.stepped

    def moved(part: Term) -> Term:
        is_stepped = part.op == "apply" and part.label in stepped
        return part.with_args(now if a == ZERO else a for a in part.args) if is_stepped else part

    start = {m: value for m, value in context.polynomial(gap).items() if label not in times(m).names}
    if label in (later := rewrite(written_out(start), moved)).names:
        yield later
    following = substitute(gap, {label: now + 1})
    for atom in sorted(context.view.atoms_in(with_relevant(context, following)), key=lambda atom: atom.size):
        is_new = atom not in context.view.atoms(gap) and not general_variables(atom)
        is_moved = any(part.label in stepped and now in part.args for part in subterms(atom))
        if is_new and is_moved and context.algebra.sort(atom) in NUMBERS:
            yield atom


def with_invariants(context: Context, terms: list[Term], prove: Prove) -> Context:
    """Signs, bounds by 1, and totals of 1."""
    for head in list(_recursive(context, terms))[:_MAX_SYMBOLS]:
        for guesses in _guesses(context, head):
            if shown := next(filter(None, (by_induction(context, guess, prove) for guess in guesses)), None):
                context = context.knowing([shown.for_all(tuple(sorted(shown.statement.names)))])
    return context


def _recursive(context: Context, terms: list[Term]) -> Iterator[Term]:
    """The numbers whose next round is given, at new variables."""
    for symbol in context.stepped:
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
