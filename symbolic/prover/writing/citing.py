"""What follows the `by` of a step: the facts that stand for its reasons, and its definitions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from symbolic.kernel.normal import standard_names
from symbolic.kernel.sorts import REAL, variable_sort
from symbolic.kernel.syntax import substitute, symbols_in
from symbolic.language.terms import BINDERS, Term, call, conjuncts, subterms
from symbolic.prover.context import View
from symbolic.prover.facts import Cited, Fact, Inference, Instantiation, Part, Routine


def reasons_for(fact: Fact, keeps_routine: bool) -> list[Fact]:
    """Each is cited, given or stated on a line, or is an instance of one that is."""
    uses = fact.uses if isinstance(fact, Inference) else (fact,)
    return [reason for use in uses for reason in _standing_for(use, keeps_routine)]


def _standing_for(fact: Fact, keeps_routine: bool) -> Iterator[Fact]:
    if isinstance(fact, Instantiation):
        for reason in _standing_for(fact.source, keeps_routine):
            values = reason.values if isinstance(reason, Instantiation) else {}
            composed = {label: substitute(value, fact.values) for label, value in values.items()}
            yield source_of(reason).at({**fact.values, **composed})
    elif isinstance(fact, Inference) and len(fact.uses) == 1 and _says(fact.uses[0]) == _says(fact):
        yield from _standing_for(fact.uses[0], keeps_routine)
    elif isinstance(fact, Routine) and not (keeps_routine and _is_worth_a_line(fact)):
        yield from reasons_for(fact, keeps_routine)
    else:
        yield fact


def _says(fact: Fact) -> Term:
    """The same for a <= b as for b >= a, and whatever the bound variables are called."""
    statement = standard_names(fact.statement)
    is_turned = statement.op in ("<", "<=")
    return call(statement.op.replace("<", ">"), *reversed(statement.args)) if is_turned else statement


def _is_worth_a_line(routine: Routine) -> bool:
    is_about_numbers = not routine.statement.names and not symbols_in(routine.statement)
    return not (isinstance(routine, Part) or is_about_numbers)


def source_of(fact: Fact) -> Fact:
    return fact.source if isinstance(fact, Instantiation) else fact


def is_hard_to_guess(fact: Cited) -> bool:
    """Whether the checker would not find the values of its variables by matching one symbol."""
    reals = {label for label in fact.variables if variable_sort(label) == REAL}
    is_pinned = any(part.op == "apply" and reals <= part.names for part in subterms(fact.statement))
    return fact.is_lemma or (bool(reals) and not is_pinned)


def definitions_under(view: View, terms: Iterable[Term]) -> list[str]:
    """Those that the search had written out, and that these terms reach."""
    parts = [part for term in terms for part in subterms(term)]
    reached: list[Cited] = []
    while more := [fact for fact in view.definitions if fact not in reached and _applies(fact, parts)]:
        reached += more
        parts += [part for fact in more for part in subterms(view.names.restored(fact.statement))]
    return [definition.title for definition in reached]


def _applies(definition: Cited, parts: Sequence[Term]) -> bool:
    """A recursion needs some round such as 0 or n + 1. Cited in vain, it can stall the checker."""
    head = conjuncts(definition.statement)[0].args[0]
    if not any(part.op == "apply" and part.label == head.label for part in parts):
        return False
    is_recursion = any(arg.op != "name" for arg in head.args)
    rounds = (p.args[1:] if p.op in BINDERS else p.args for p in parts if p.op in ("apply", *BINDERS))
    return not is_recursion or any(arg.op != "name" for args in rounds for arg in args)
