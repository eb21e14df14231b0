"""An `instance` puts formulas for symbols: one rule, one family of bandits, or a lemma at other sorts.

Each symbol S that changes, directly or through its definition, gets a copy S_NAME, which takes the
parameters of the instance first. A fact is carried over by the kernel's `specialise`.
"""

from __future__ import annotations

from collections.abc import Mapping

from symbolic.errors import InputError
from symbolic.kernel.rules import Hypothesis, Theorem, specialised
from symbolic.kernel.sorts import CONDITION
from symbolic.kernel.syntax import (
    Function,
    PastLimit,
    Rejected,
    fresh,
    labels_in,
    replace_sorts,
    replace_symbols,
    require_sort,
    substitute,
)
from symbolic.language.terms import TRUE, Term, name
from symbolic.proofs import source
from symbolic.proofs.outcome import Failure
from symbolic.proofs.scope import NotProved, Scope, located, unknown
from symbolic.proofs.steps import prove_step
from symbolic.structures.setting import Recursion
from symbolic.tactics.lemmas import sorts_for, written_out


def read_function(scope: Scope, equation: source.Equation) -> Function:
    """A formula to stand for a declared symbol."""
    word, free_symbols = equation.name, scope.symbols - scope.definitions.keys()
    if word.text not in free_symbols:
        raise unknown(
            "symbol", word, free_symbols, "Only a symbol without a definition can be given a formula."
        )
    return Function(scope.labels(equation.parameters), scope.read(equation.body))


def require_fit(
    scope: Scope, equation: source.Equation, function: Function, sorts: Mapping[str, str]
) -> None:
    word = equation.name
    signature = scope.kernel.symbols[word.text].resorted(sorts)
    if not function.covers(signature):
        raise InputError(f"{word.text} takes ({', '.join(signature.arguments)})", word.place)
    with located(equation.body.place):
        require_sort(function.body, signature.result, scope.kernel.symbols)


class TheoryInstance:
    def __init__(self, scope: Scope, written: source.Instance) -> None:
        self._scope = scope
        self._name = written.name
        self._parameters = scope.labels(written.parameters)
        # No assumption can have variables with these labels, as the kernel demands.
        self._apart = {label: name(f"'{label}") for label in self._parameters}
        guard = scope.read(written.guard, CONDITION)
        if stray := guard.names - set(self._parameters):
            raise InputError(
                f"{min(stray).partition(':')[0]} is not a parameter of this instance", written.guard.place
            )
        self._guard = substitute(guard, self._apart)
        self._reasons = {word.text: (word, citations) for word, citations in written.reasons}
        for word, _ in written.reasons:
            if word.text not in scope.assumptions:
                raise unknown("assumption", word, scope.assumptions)
        self._functions: dict[str, Function] = {}
        self._proofs: dict[Hypothesis, Theorem] = {}
        self._pending: set[Hypothesis] = set()
        earlier = list(scope.definitions)
        self._sorts: dict[str, str] = {}
        self._given: dict[str, Function] = {}
        self.replacements = [self._replace(equation) for equation in written.equations]
        for symbol in earlier:
            self._follow(symbol)

    def _replace(self, equation: source.Equation) -> Theorem:
        function = self._given[equation.name.text] = read_function(self._scope, equation)
        with located(equation.name.place):
            self._sorts = sorts_for(self._scope.kernel, self._given, {})
        require_fit(self._scope, equation, function, self._sorts)
        for word, label in zip(equation.parameters, function.parameters, strict=True):
            if label in self._parameters:
                raise InputError(f"{word.text} is already a parameter of this instance", word.place)
        title = self._title(equation.name.text, function.parameters)
        word = source.Word(title, equation.name.place)
        return self._scope.define(word, self._parameters + function.parameters, function.body)

    def _title(self, symbol: str, parameters: tuple[str, ...]) -> str:
        """That of the symbol's copy, which stands for it from now on."""
        title = f"{symbol}_{self._name.text}"
        head = Term("apply", (*self._apart.values(), *map(name, parameters)), title)
        self._functions[symbol] = Function(parameters, head)
        return title

    def _follow(self, symbol: str) -> None:
        """Copy a definition that mentions something replaced, if all its symbols have the new sorts."""
        scope, kernel = self._scope, self._scope.kernel
        (definition,) = scope.definitions[symbol].hypotheses
        kept = definition.symbols - self._functions.keys() - {symbol}
        if not kernel.changes(definition, self._functions, self._sorts):
            return
        if any(kernel.symbols[other].resorted(self._sorts) != kernel.symbols[other] for other in kept):
            return
        recursion = scope.recursions.get(symbol)
        parameters, body = recursion.step if recursion else scope.function(symbol)
        # One term holds the parameters and the bodies, so that they all get the same new labels.
        whole = Term("list", (body, recursion.base.body if recursion else TRUE, *map(name, parameters)))
        whole = replace_sorts(whole, self._sorts)
        own: tuple[str, ...] = ()
        for parameter in whole.args[2:]:
            label = str(parameter.label)
            own += (fresh(label, [*own, *self._parameters, *labels_in(whole) - {label}]),)
        whole = substitute(
            whole, {str(old.label): name(new) for old, new in zip(whole.args[2:], own, strict=True)}
        )
        word = source.Word(self._title(symbol, own), self._name.place)
        back = {str(apart.label): name(label) for label, apart in self._apart.items()}
        body, base, *_ = substitute(replace_symbols(whole, self._functions), back).args
        parameters = self._parameters + own
        if recursion:
            position = len(self._parameters) + recursion.position
            first = Function(parameters[:position] + parameters[position + 1 :], base)
            scope.define_by_recursion(word, Recursion(position, first, Function(parameters, body)))
        else:
            scope.define(word, parameters, body)

    def specialise(self, theorem: Theorem) -> Theorem:
        kernel = self._scope.kernel
        try:
            # A definition made after the instance has no copy, so its body stands in.
            self._functions = written_out(kernel, theorem, self._functions, self._sorts)
            proofs = {
                hypothesis: self._proof(hypothesis)
                for hypothesis in sorted(theorem.hypotheses, key=lambda h: h.name)
                if hypothesis.name in self._reasons
                or kernel.changes(hypothesis, self._functions, self._sorts)
            }
            result = kernel.specialise(theorem, self._functions, self._guard, proofs, self._sorts)
        except (Rejected, PastLimit) as error:
            raise NotProved(Failure(str(error), self._name.place)) from None
        # The parameters get their names back, and the fact's own variables make way.
        values = {str(apart.label): name(label) for label, apart in self._apart.items()}
        taken = {*result.statement.names, *self._parameters}
        for label in sorted(result.statement.names.intersection(self._parameters)):
            values[label] = name(new := fresh(label, taken))
            taken.add(new)
        return kernel.instantiate(result, values)

    def _proof(self, hypothesis: Hypothesis) -> Theorem:
        if hypothesis in self._pending:
            raise Rejected(f"the proof of {hypothesis.name} for this instance rests on itself")
        if hypothesis not in self._proofs:
            self._pending.add(hypothesis)
            try:
                self._proofs[hypothesis] = self._prove(hypothesis)
            finally:
                self._pending.remove(hypothesis)
        return self._proofs[hypothesis]

    def _prove(self, hypothesis: Hypothesis) -> Theorem:
        scope, title = self._scope, hypothesis.name
        if hypothesis.is_definition:
            goal = specialised(hypothesis.statement, self._functions, self._guard, self._sorts)
            copy = scope.definitions.get(f"{title}_{self._name.text}")
            return scope.kernel.arithmetic(goal, unfold=[copy] if copy else [])
        if hypothesis.general:
            raise Rejected(f"{title} is general, and cannot be proved for new symbols")
        word, citations = self._reasons.get(title, (self._name, None))
        try:
            goal = specialised(hypothesis.statement, self._functions, TRUE, self._sorts)
            return prove_step(scope, self._guard, goal, citations, word.place).theorem
        except NotProved as error:
            reason = f"{title} is not shown for {self._name.text}: {error.failure.reason}"
            raise NotProved(Failure(reason, error.failure.place)) from None
