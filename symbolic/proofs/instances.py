"""An `instance` puts formulas for symbols: one rule, or one family of bandits and states.

Each symbol S that changes, directly or through its definition, gets a copy S_NAME, which takes the
parameters of the instance first. A fact is carried over by the kernel's `specialise`.
"""

from __future__ import annotations

from symbolic.errors import InputError
from symbolic.kernel.rules import Hypothesis, Theorem, as_function, specialised
from symbolic.kernel.sorts import CONDITION
from symbolic.kernel.syntax import (
    Function,
    PastLimit,
    Rejected,
    fresh,
    replace_symbols,
    substitute,
    symbols_in,
)
from symbolic.language.terms import Term, name
from symbolic.proofs import source
from symbolic.proofs.outcome import Failure
from symbolic.proofs.scope import NotProved, Scope, unknown
from symbolic.proofs.steps import prove_step


def read_function(scope: Scope, equation: source.Equation) -> Function:
    """A formula to stand for a declared symbol."""
    word, free_symbols = equation.name, scope.symbols - scope.definitions.keys()
    if word.text not in free_symbols:
        raise unknown(
            "symbol", word, free_symbols, "Only a symbol without a definition can be given a formula."
        )
    signature = scope.kernel.symbols[word.text]
    function = Function(scope.labels(equation.parameters), scope.read(equation.body, signature.result))
    if not function.covers(signature):
        raise InputError(f"{word.text} takes ({', '.join(signature.arguments)})", word.place)
    return function


class Instance:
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
        self.replacements = [self._replace(equation) for equation in written.equations]
        for symbol in earlier:
            self._follow(symbol)

    def _replace(self, equation: source.Equation) -> Theorem:
        parameters, body = read_function(self._scope, equation)
        for word, label in zip(equation.parameters, parameters, strict=True):
            if label in self._parameters:
                raise InputError(f"{word.text} is already a parameter of this instance", word.place)
        return self._copy(equation.name, parameters, body)

    def _follow(self, symbol: str) -> None:
        """Copy a definition that mentions something replaced."""
        parameters, body = self._scope.function(symbol)
        if not symbols_in(body).isdisjoint(self._functions):
            own: list[str] = []
            for label in parameters:
                own.append(fresh(label, [*own, *self._parameters]))
            body = substitute(body, dict(zip(parameters, map(name, own), strict=True)))
            back = {str(apart.label): name(label) for label, apart in self._apart.items()}
            body = substitute(replace_symbols(body, self._functions), back)
            self._copy(source.Word(symbol, self._name.place), tuple(own), body)

    def _write_out(self, symbol: str, function: Function) -> None:
        """A definition made after the instance has no copy, so its body stands in."""
        if not symbols_in(function.body).isdisjoint(self._functions):
            self._functions[symbol] = function._replace(body=replace_symbols(function.body, self._functions))

    def _copy(self, symbol: source.Word, parameters: tuple[str, ...], body: Term) -> Theorem:
        title = f"{symbol.text}_{self._name.text}"
        definition = self._scope.define(source.Word(title, symbol.place), self._parameters + parameters, body)
        head = Term("apply", (*self._apart.values(), *map(name, parameters)), title)
        self._functions[symbol.text] = Function(parameters, head)
        return definition

    def specialise(self, theorem: Theorem) -> Theorem:
        kernel = self._scope.kernel
        definitions = {h.name: h.statement for h in theorem.hypotheses if h.is_definition}
        for symbol in kernel.symbols:
            if symbol in definitions and symbol not in self._functions:
                self._write_out(*as_function(definitions[symbol]))
        try:
            proofs = {
                hypothesis: self._proof(hypothesis)
                for hypothesis in sorted(theorem.hypotheses, key=lambda h: h.name)
                if hypothesis.name in self._reasons or not hypothesis.symbols.isdisjoint(self._functions)
            }
            result = kernel.specialise(theorem, self._functions, self._guard, proofs)
        except (Rejected, PastLimit) as error:
            raise NotProved(Failure(str(error), self._name.place)) from None
        # The parameters get their names back, and the fact's own variables make way.
        values = {str(apart.label): name(label) for label, apart in self._apart.items()}
        taken = {*theorem.statement.names, *self._parameters}
        for label in sorted(theorem.statement.names.intersection(self._parameters)):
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
            goal = specialised(hypothesis.statement, self._functions, self._guard)
            copy = scope.definitions.get(f"{title}_{self._name.text}")
            return scope.kernel.arithmetic(goal, unfold=[copy] if copy else [])
        if hypothesis.general:
            raise Rejected(f"{title} is general, and cannot be proved for new symbols")
        word, citations = self._reasons.get(title, (self._name, None))
        try:
            goal = replace_symbols(hypothesis.statement, self._functions)
            return prove_step(scope, self._guard, goal, citations, word.place).theorem
        except NotProved as error:
            reason = f"{title} is not shown for {self._name.text}: {error.failure.reason}"
            raise NotProved(Failure(reason, error.failure.place)) from None
