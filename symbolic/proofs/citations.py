"""What the facts after a `by` give to the step that cites them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from symbolic.errors import InputError
from symbolic.kernel.sorts import NUMBERS, variable_sort
from symbolic.kernel.syntax import Function, Rejected, implies, symbols_in
from symbolic.language.terms import Term
from symbolic.proofs.scope import NamedLine, Scope, located, unknown
from symbolic.proofs.source import Citation
from symbolic.tactics.lemmas import Lemma, sorts_for
from symbolic.tactics.matching import Premise
from symbolic.tactics.quantifiers import stripped
from symbolic.tactics.step import StepProver

_PATIENCE = 30


def prover_citing(
    scope: Scope, citations: Sequence[Citation], statement: Term, local: Sequence[Premise]
) -> StepProver:
    """A definition that is cited without values is unfolded."""
    unfolded = {c.fact.text for c in citations if c.fact.text in scope.definitions and not c.values}
    kept = [citation for citation in citations if citation.values or citation.fact.text not in unfolded]
    given = [each for citation in kept for each in _given(scope, citation, statement)]
    return StepProver(
        scope.kernel,
        [*local, *(fact for fact in given if isinstance(fact, Premise))],
        [theorem for symbol, theorem in reversed(scope.definitions.items()) if symbol in unfolded],
        _PATIENCE,
        lemmas=[lemma for lemma in given if isinstance(lemma, Lemma)],
    )


def _given(scope: Scope, citation: Citation, statement: Term) -> Iterator[Premise | Lemma]:
    """The library's symbols stand for any formulas. So do those of a used file, if the step lacks them."""
    if citation.fact.text in scope.lines:
        yield _line_at(scope, citation, scope.lines[citation.fact.text])
        return
    kernel, theorem = scope.kernel, scope.fact(citation.fact)
    mentioned = symbols_in(theorem.statement).union(*(h.symbols for h in theorem.hypotheses))
    labels = {label: label for label in theorem.statement.names}
    values, functions = _assignments(scope, citation, labels, mentioned - scope.definitions.keys())
    own = symbols_in(theorem.statement) - scope.definitions.keys()
    own -= {scope.prefix + symbol for symbol in scope.symbols if scope.prefix}  # as in any other file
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
            yield Premise(kernel.instantiate(theorem, values), fixed)
    except Rejected as error:
        if not lemma.generic - functions.keys() or functions:
            place = (error.culprit and error.culprit.place) or citation.fact.place
            raise InputError(f"{citation.fact.text} does not fit: {error}", place) from None


def _line_at(scope: Scope, citation: Citation, line: NamedLine) -> Premise:
    """Values can be given to the variables of its leading `all`, and to those that the proof leaves free."""
    kernel = scope.kernel
    theorem = line.theorem or kernel.arithmetic(implies(line.guard, line.condition))
    theorem, bound = stripped(kernel, theorem, line.guard, line.condition)
    free = {label: label for label in line.condition.names - line.fixed}
    values, _ = _assignments(scope, citation, free | bound, ())
    with located(citation.fact.place):
        return Premise(
            kernel.instantiate(theorem, values), line.fixed.union(*(v.names for v in values.values()))
        )


def _assignments(
    scope: Scope, citation: Citation, variables: Mapping[str, str], mentioned: Iterable[str]
) -> tuple[dict[str, Term], dict[str, Function]]:
    """The values given for a fact's variables, and the formulas given for its symbols.

    `variables` leads from each label as it was written to the one in the theorem.
    """
    labels = {written.partition(":")[0]: label for written, label in variables.items()}
    symbols = {symbol.rpartition(".")[2]: symbol for symbol in mentioned}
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
