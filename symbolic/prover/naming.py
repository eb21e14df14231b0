"""Short names for maxima, choices and products, so that the methods see only symbols and facts about them.

max(a: Q(s,a)) becomes a new symbol M(s), with the facts Q(s,a) <= M(s) and M(s) = Q(s,A(s)), where A(s)
stands for the argmax. The names are replaced again when a proof is written.
"""

from __future__ import annotations

from collections.abc import Iterator

from symbolic.kernel.normal import standard_names
from symbolic.kernel.sorts import NAT, Symbol, variable_sort
from symbolic.kernel.syntax import Function, body_at, replace_symbols, sort_of, substitute, symbols_in
from symbolic.language.terms import BINDERS, Term, compare, name, rewrite
from symbolic.prover.factoring import written_out
from symbolic.prover.facts import Fact, Given
from symbolic.tactics.monomials import SumAlgebra, general

_NAMED = ("maximum", "minimum", "argmax", "argmin", "choose", "prod")
_BEST = {"maximum": "argmax", "minimum": "argmin"}


class Names:
    def __init__(self, symbols: dict[str, Symbol], algebra: SumAlgebra) -> None:
        self._symbols, self.algebra = symbols, algebra
        self._by_shape: dict[Term, str] = {}
        self._laws: dict[str, list[Fact]] = {}
        self.meanings: dict[str, Function] = {}

    def shortened(self, term: Term) -> Term:
        return rewrite(term, lambda part: self._named(part) if part.op in _NAMED else part)

    def restored(self, term: Term) -> Term:
        while not symbols_in(term).isdisjoint(self.meanings):
            term = replace_symbols(term, self.meanings)
        return term

    def binder(self, term: Term) -> Term | None:
        """What the term stands for, if it is one of these names."""
        if term.op != "apply" or term.label not in self.meanings:
            return None
        parameters, body = self.meanings[str(term.label)]
        return substitute(body, dict(zip(parameters, term.args, strict=True)))

    def laws(self, symbol: str) -> list[Fact]:
        if symbol in self.meanings and symbol not in self._laws:
            self._laws[symbol] = list(self._laws_of(symbol))
        return self._laws.get(symbol, [])

    def _laws_of(self, symbol: str) -> Iterator[Fact]:
        parameters, binder = self.meanings[symbol]
        head = Term("apply", tuple(map(name, parameters)), symbol)
        if binder.op in _BEST:
            anywhere = body_at(binder, name(general(str(binder.label), parameters)))
            best = self._named(Term(_BEST[binder.op], binder.args, binder.label))
            yield Given(compare(anywhere, "<=" if binder.op == "maximum" else ">=", head))
            yield Given(compare(head, "==", body_at(binder, best)))
        elif binder.op in _BEST.values():
            extreme = "maximum" if binder.op == "argmax" else "minimum"
            yield from self.laws(str(self._named(Term(extreme, binder.args, binder.label)).label))

    def _named(self, binder: Term) -> Term:
        if binder.op == "prod":  # the library's lemmas may order its factors differently
            binder = binder.with_args([written_out(self.algebra.normaliser.polynomial(binder.args[0]))])
        arguments: dict[Term, str] = {}
        body = self._with_parameters(binder, frozenset(), arguments)
        if (shape := standard_names(body)) not in self._by_shape:
            symbol = self._by_shape[shape] = f"{binder.op}.{len(self._by_shape)}"
            sorts = tuple(map(variable_sort, arguments.values()))
            self._symbols[symbol] = Symbol(sorts, sort_of(body, self._symbols))
            self.meanings[symbol] = Function(tuple(arguments.values()), body)
        return Term("apply", tuple(arguments), self._by_shape[shape])

    def _with_parameters(
        self, term: Term, bound: frozenset[str], arguments: dict[Term, str], sort: str = ""
    ) -> Term:
        """Whole arguments of symbols become parameters, so that V(0,s) and V(n,s) give the same name."""
        if (sort or term.op == "name") and bound.isdisjoint(term.names):
            sort = sort or variable_sort(term.label)
            return name(arguments.setdefault(term, f"?_{len(arguments)}:{sort}"))
        inside = bound | {str(term.label)} if term.op in BINDERS else bound
        sorts = self._symbols[str(term.label)].arguments if term.op == "apply" else ("",) * len(term.args)
        if term.op in ("sum_below", "prod_below"):
            sorts = ("", NAT)
        return term.with_args(
            self._with_parameters(arg, inside, arguments, own)
            for arg, own in zip(term.args, sorts, strict=True)
        )
