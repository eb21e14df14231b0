"""What the facts after a `by` give to the step that cites them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbolic.errors import InputError
from symbolic.kernel.rules import Theorem
from symbolic.kernel.sorts import NUMBERS, variable_sort
from symbolic.kernel.syntax import Function, Rejected, symbols_in
from symbolic.language.terms import Term
from symbolic.proofs.scope import Scope, unknown
from symbolic.proofs.source import Citation
from symbolic.tactics.lemmas import Lemma, sorts_for
from symbolic.tactics.matching import Fact
from symbolic.tactics.step import StepProver

_PATIENCE = 30


def prover_citing(
    scope: Scope, citations: Sequence[Citation], statement: Term, local: Sequence[Fact]
) -> StepProver:
    """A definition that is cited without values is unfolded."""
    unfolded = {c.fact.text for c in citations if c.fact.text in scope.definitions and not c.values}
    kept = [citation for citation in citations if citation.values or citation.fact.text not in unfolded]
    given = [each for citation in kept for each in _given(scope, citation, statement)]
    return StepProver(
        scope.kernel,
        [*local, *(fact for fact in given if isinstance(fact, Fact))],
        [theorem for symbol, theorem in reversed(scope.definitions.items()) if symbol in unfolded],
        _PATIENCE,
        lemmas=[lemma for lemma in given if isinstance(lemma, Lemma)],
    )


def _given(scope: Scope, citation: Citation, statement: Term) -> Iterator[Fact | Lemma]:
    """The library's symbols stand for any formulas. So do those of a used file, if the step lacks them."""
    kernel, theorem = scope.kernel, scope.fact(citation.fact)
    values, functions = _assignments(scope, citation, theorem)
    own = symbols_in(theorem.statement) - scope.definitions.keys()
    is_generic = scope.is_from_library(citation.fact)
    is_foreign = citation.fact.text in scope.imported and own.isdisjoint(scope.reached(statement))
    lemma = Lemma(theorem, own if is_generic or is_foreign else frozenset(), functions, values)
    if lemma.generic - functions.keys() and (is_generic or not functions):
        yield lemma
        if is_generic:
            return
    try:
        if functions or sorts_for(kernel, functions, values):
            yield lemma.at(kernel, functions)
        else:
            fixed = frozenset[str]().union(*(value.names for value in values.values()))
            yield Fact(kernel.instantiate(theorem, values), fixed)
    except Rejected as error:
        if not lemma.generic - functions.keys() or functions:
            place = (error.culprit and error.culprit.place) or citation.fact.place
            raise InputError(f"{citation.fact.text} does not fit: {error}", place) from None


def _assignments(
    scope: Scope, citation: Citation, theorem: Theorem
) -> tuple[dict[str, Term], dict[str, Function]]:
    """The values given for the theorem's variables, and the formulas given for its symbols."""
    labels = {label.partition(":")[0]: label for label in theorem.statement.names}
    mentioned = symbols_in(theorem.statement).union(*(h.symbols for h in theorem.hypotheses))
    symbols = {symbol.rpartition(".")[2]: symbol for symbol in mentioned - scope.definitions.keys()}
    values, functions = {}, {}
    for equation in citation.values:
        word, parameters = equation.name, scope.labels(equation.parameters)
        if word.text in labels and not parameters:
            sort = variable_sort(labels[word.text])
            values[labels[word.text]] = scope.read(equation.body, sort if sort in NUMBERS else None)
        elif word.text in symbols:
            functions[symbols[word.text]] = Function(parameters, scope.read(equation.body))
        else:
            hint = f"Those of {citation.fact.text} are: {', '.join(sorted([*labels, *symbols]))}."
            raise unknown("variable", word, [*labels, *symbols], hint)
    return values, functions
