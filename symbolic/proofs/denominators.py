"""A formula means something only where its denominators are not 0. This finds them, and proves that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symbolic.errors import Place
from symbolic.kernel.rules import Theorem
from symbolic.kernel.syntax import Rejected, fresh, implies, substitute
from symbolic.language.terms import TRUE, ZERO, Term, all_of, call, compare, name
from symbolic.language.text import to_text
from symbolic.proofs.outcome import Failure
from symbolic.proofs.scope import NotProved, Scope, display
from symbolic.proofs.steps import prove_step
from symbolic.proofs.tactics import Fact, Prover


class Denominators:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._always_defined: dict[str, bool] = {}
        self._proofs: dict[Term, Theorem] = {}

    def prove(
        self, term: Term, place: Place, guard: Term = TRUE, local: Sequence[Fact] = ()
    ) -> list[Theorem]:
        """A theorem for each denominator, or `NotProved`."""
        return [self._nonzero(*found, place, local) for found in dict.fromkeys(self._found(term, guard))]

    def _nonzero(self, context: Term, bottom: Term, place: Place, local: Sequence[Fact]) -> Theorem:
        goal = compare(bottom, "!=", 0)
        for guard in (TRUE, context):
            if known := self._proofs.get(implies(guard, goal)):
                return known
        for guard in dict.fromkeys([context if bottom.names else TRUE, context]):
            for relation in ("!=", ">"):  # only an inequality can be proved inside a sum
                with suppress(NotProved):
                    lemma = prove_step(
                        self._scope, guard, compare(bottom, relation, 0), None, place, local
                    ).theorem
                    theorem = self._scope.kernel.arithmetic(implies(guard, goal), [lemma])
                    return self._proofs.setdefault(theorem.statement, theorem)
        verb = "is" if bottom == ZERO else "may be"
        raise NotProved(Failure(f"the denominator {to_text(display(bottom), proof=True)} {verb} 0", place))

    def _found(self, term: Term, context: Term) -> Iterator[tuple[Term, Term]]:
        """Each denominator, with what is known where it stands. Conditions are read from left to right."""
        args = term.args
        parts: list[tuple[Term, list[Term]]]
        match term.op:
            case "sum":
                index = fresh(str(term.label), context.names | term.names)
                parts = [(substitute(args[0], {str(term.label): name(index)}), [])]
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
        if term.op == "div" and not (args[1].op == "number" and args[1].value):
            yield context, args[1]

    def _is_always_defined(self, symbol: str) -> bool:
        """Whatever the arguments, and with no assumption."""
        scope = self._scope
        if symbol in scope.definitions and symbol not in self._always_defined:
            self._always_defined[symbol] = False
            with suppress(Rejected):
                for context, bottom in dict.fromkeys(self._found(scope.function(symbol).body, TRUE)):
                    reached = scope.reached(bottom)
                    unfold = [theorem for s, theorem in reversed(scope.definitions.items()) if s in reached]
                    Prover(scope.kernel, [], unfold).prove(context, compare(bottom, "!=", 0))
                self._always_defined[symbol] = True
        return self._always_defined.get(symbol, True)
