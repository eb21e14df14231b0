"""A formula means something only where its denominators, roots and logarithms are defined."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from symbolic.errors import Place
from symbolic.kernel.rules import Theorem
from symbolic.kernel.syntax import OVER_A_RANGE, Rejected, body_at, fresh, implies, substitute, symbols_in
from symbolic.language.terms import BINDERS, TRUE, Term, all_of, call, compare, name
from symbolic.language.text import to_text
from symbolic.proofs.outcome import Failure
from symbolic.proofs.scope import NotProved, Scope, display
from symbolic.proofs.steps import prove_step
from symbolic.tactics.matching import Premise
from symbolic.tactics.step import StepProver

LemmaSearch: TypeAlias = Callable[[Term, Place], Theorem | None]
"""The last resort for an obligation."""


class _Domain(NamedTuple):
    position: int
    relations: tuple[str, ...]
    """To 0. The first is needed, and any other implies it: only an inequality can be proved inside a sum."""
    complaint: str


_DOMAINS = {
    "div": _Domain(1, ("!=", ">"), "the denominator {} {} 0"),
    "sqrt": _Domain(0, (">=",), "under sqrt, {} {} negative"),
    "log": _Domain(0, (">",), "under log, {} {} 0 or less"),
}


class _Obligation(NamedTuple):
    context: Term
    """What is known where the operator stands."""
    argument: Term
    domain: _Domain

    @property
    def goal(self) -> Term:
        return compare(self.argument, self.domain.relations[0], 0)


class Domains:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._always_defined: dict[str, bool] = {}
        self._proofs: dict[Term, Theorem] = {}

    def prove(
        self, term: Term, place: Place, search: LemmaSearch, guard: Term = TRUE, local: Sequence[Premise] = ()
    ) -> list[Theorem]:
        """A theorem for each obligation outside recursions, or `NotProved`."""
        return [self._prove(found, place, search, local) for found in dict.fromkeys(self._found(term, guard))]

    def prove_recursions(
        self, term: Term, place: Place, search: LemmaSearch, local: Sequence[Premise]
    ) -> list[Theorem]:
        """The same for the recursions that the term mentions, in every round."""
        return [self._prove(found, place, search, local) for found in self._in_recursions(term)]

    def awaits_recursions(self, term: Term) -> bool:
        return not all(map(self._known, self._in_recursions(term)))

    def _in_recursions(self, term: Term) -> Iterator[_Obligation]:
        for symbol in sorted(self._scope.reached(term) & self._scope.recursions.keys()):
            _, base, step = self._scope.recursions[symbol]
            yield from self._found(base.body, TRUE)
            yield from self._found(step.body, TRUE)

    def _known(self, obligation: _Obligation) -> Theorem | None:
        return self._proofs.get(obligation.goal) or self._proofs.get(
            implies(obligation.context, obligation.goal)
        )

    def _prove(
        self, obligation: _Obligation, place: Place, search: LemmaSearch, local: Sequence[Premise]
    ) -> Theorem:
        if known := self._known(obligation):
            return known
        context, argument, domain = obligation
        if argument.names and not symbols_in(argument):  # no search is needed for u < v -> v - u != 0
            with suppress(Rejected):
                theorem = self._scope.kernel.arithmetic(implies(context, obligation.goal))
                return self._proofs.setdefault(theorem.statement, theorem)
        for guard in dict.fromkeys([context if argument.names else TRUE, context]):
            for relation in domain.relations:
                with suppress(NotProved):
                    lemma = prove_step(self._scope, guard, compare(argument, relation, 0), None, place, local)
                    theorem = self._scope.kernel.arithmetic(implies(guard, obligation.goal), [lemma.theorem])
                    return self._proofs.setdefault(theorem.statement, theorem)
        for relation in reversed(domain.relations) if argument.op != "number" else ():
            if found := search(implies(context, compare(argument, relation, 0)), place):
                with suppress(NotProved):
                    theorem = prove_step(
                        self._scope, context, obligation.goal, (), place, [Premise(found)]
                    ).theorem
                    return self._proofs.setdefault(theorem.statement, theorem)
        verb = "is" if argument.op == "number" else "may be"
        raise NotProved(Failure(domain.complaint.format(to_text(display(argument), proof=True), verb), place))

    def _found(self, term: Term, context: Term) -> Iterator[_Obligation]:
        """Conditions are read from left to right."""
        args = term.args
        parts: list[tuple[Term, list[Term]]]
        match term.op:
            case op if op in BINDERS:
                variable = name(fresh(str(term.label), context.names | term.names))
                in_range = [compare(variable, "<", args[1])] if op in OVER_A_RANGE else []
                parts = [*((end, []) for end in args[1:]), (body_at(term, variable), in_range)]
            case "if":
                parts = [(args[0], []), (args[1], [args[0]]), (args[2], [call("not", args[0])])]
            case "and" | "implies":
                parts = [(arg, list(args[:n])) for n, arg in enumerate(args)]
            case "or":
                parts = [(arg, [call("not", earlier) for earlier in args[:n]]) for n, arg in enumerate(args)]
            case _:
                parts = [(arg, []) for arg in args]
        if term.op == "apply" and not self._is_always_defined(str(term.label)):
            parameters, body = self._scope.function(str(term.label))
            parts.append((substitute(body, dict(zip(parameters, args, strict=True))), []))
        for part, known in parts:
            yield from self._found(part, all_of([context, *known]))
        if domain := _DOMAINS.get(term.op):
            argument = args[domain.position]
            if argument.op != "number" or argument.value == 0 or (argument.value < 0 and term.op != "div"):
                yield _Obligation(context, argument, domain)

    def _is_always_defined(self, symbol: str) -> bool:
        """Whatever the arguments, and with no assumption. A recursion is looked at apart."""
        scope = self._scope
        if symbol in scope.abbreviations and symbol not in self._always_defined:
            self._always_defined[symbol] = False
            with suppress(Rejected):
                for obligation in dict.fromkeys(self._found(scope.function(symbol).body, TRUE)):
                    unfold = scope.definitions_under(obligation.argument)
                    StepProver(scope.kernel, [], unfold).prove(obligation.context, obligation.goal)
                self._always_defined[symbol] = True
        return self._always_defined.get(symbol, True)
