"""Theorems, and the seven rules that make them.

A theorem says: whatever the finite sorts and the symbols are, if every hypothesis holds for all values of
its variables, then so does the statement. Here 1/0 is some fixed unknown number. A claim is reported as
proved only once its denominators are shown not to be 0, so that number never matters.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import NoReturn
from weakref import WeakSet

from symbolic.deadline import Deadline
from symbolic.kernel.arithmetic import Arithmetic
from symbolic.kernel.syntax import (
    CONDITION,
    NAT,
    REAL,
    Function,
    Rejected,
    Symbol,
    guarded,
    implies,
    is_finite,
    replace_symbols,
    require_sort,
    sort_of,
    substitute,
    symbols_in,
    variable_sort,
)
from symbolic.language.terms import ONE, ZERO, Term, call, compare, name


@dataclass(frozen=True, eq=False, slots=True)
class Hypothesis:
    """An assumption or a definition.

    With `general` symbols it says: however they are chosen to meet the `premises`, the statement holds.
    """

    name: str
    statement: Term
    is_definition: bool = False
    general: frozenset[str] = frozenset()
    premises: tuple[Hypothesis, ...] = ()

    @property
    def symbols(self) -> frozenset[str]:
        """Those that it constrains."""
        return symbols_in(self.statement).union(*(p.symbols for p in self.premises)) - self.general


@dataclass(frozen=True, eq=False, init=False, slots=True, weakref_slot=True)
class Theorem:
    statement: Term
    hypotheses: frozenset[Hypothesis]
    rule: str
    premises: tuple[Theorem, ...]

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("only the rules of a Kernel make theorems")

    def __reduce_ex__(self, _: object) -> NoReturn:
        raise TypeError("a theorem cannot be copied or saved: check its proof again")


def as_function(equation: Term) -> tuple[str, Function]:
    """Read f(x, y) = body, where the body has no other variables."""
    if equation.op == "==" and (head := equation.args[0]).op == "apply":
        parameters = tuple(str(arg.label) for arg in head.args if arg.op == "name")
        function = Function(parameters, equation.args[1])
        if len(set(parameters)) == len(head.args) and not function.free:
            return str(head.label), function
    raise Rejected("a definition needs distinct variables on the left, and no others on the right", equation)


class Kernel:
    """One growing signature, and the theorems over it. A name never changes its meaning."""

    def __init__(self, deadline: Deadline) -> None:
        self._symbols: dict[str, Symbol] = {}
        self._definitions: dict[str, Hypothesis] = {}
        self._theorems: WeakSet[Theorem] = WeakSet()
        self._arithmetic = Arithmetic(self._symbols, deadline)
        self.symbols: Mapping[str, Symbol] = MappingProxyType(self._symbols)

    def declare(self, symbol: str, arguments: Sequence[str], result: str) -> None:
        if symbol in self._symbols:
            raise Rejected(f"{symbol} is already declared")
        if not all(is_finite(sort) or sort in (REAL, NAT) for sort in [*arguments, result]):
            raise Rejected(f"{symbol} must take and give numbers or members of finite sorts")
        self._symbols[symbol] = Symbol(tuple(arguments), result)

    def normal(self, term: Term) -> Term:
        return self._arithmetic.normaliser.normal(term)

    def certify(self, *theorems: Theorem) -> None:
        if not all(type(theorem) is Theorem and theorem in self._theorems for theorem in theorems):
            raise Rejected("this kernel did not make that theorem")

    def assume(
        self, title: str, statement: Term, general: Collection[str] = (), given: Sequence[Theorem] = ()
    ) -> Theorem:
        """With `general`: for every choice of those symbols that meets the hypotheses of `given`."""
        self.certify(*given)
        if not set(general) <= self._symbols.keys() - self._definitions.keys():
            raise Rejected("only a declared symbol that has no definition can be chosen freely")
        premises = dict.fromkeys(h for t in given for h in sorted(t.hypotheses, key=lambda h: h.name))
        if any(premise.general for premise in premises):
            raise Rejected("one general assumption cannot be a premise of another")
        # What is defined from a general symbol varies with it.
        used, varying = symbols_in(statement).union(*(p.symbols for p in premises)), set(general)
        for symbol, definition in reversed(self._definitions.items()):
            used |= definition.symbols if symbol in used else set()
        for symbol, definition in self._definitions.items():
            if symbol in used and not varying.isdisjoint(definition.symbols):
                varying.add(symbol)
                premises[definition] = None
        hypothesis = Hypothesis(title, statement, general=frozenset(varying), premises=tuple(premises))
        return self._theorem(statement, "assume", (), {hypothesis, *premises})

    def define(self, symbol: str, parameters: Sequence[str], body: Term) -> Theorem:
        """The body is checked before the symbol exists, so no definition is recursive."""
        result = sort_of(body, self._symbols)
        equation = compare(Term("apply", tuple(map(name, parameters)), symbol), "==", body)
        as_function(equation)
        self.declare(symbol, [*map(variable_sort, parameters)], result)
        self._definitions[symbol] = Hypothesis(symbol, equation, is_definition=True)
        return self._theorem(equation, "define", (), {self._definitions[symbol]})

    def instantiate(self, theorem: Theorem, values: Mapping[str, Term]) -> Theorem:
        for label, value in values.items():
            require_sort(value, variable_sort(label), self._symbols)
        return self._theorem(substitute(theorem.statement, values), "instantiate", [theorem])

    def sum_both_sides(self, theorem: Theorem, index: str) -> Theorem:
        """From guard -> a R b. A strict inequality survives, since no sort is empty."""
        guard, relation = guarded(theorem.statement)
        if relation.op not in ("==", "<=", "<", ">=", ">"):
            raise Rejected("only an equation or an inequality can be summed", relation)
        if index in guard.names:
            raise Rejected("the guard mentions the index of the sum", guard)
        summed = relation.with_args(Term("sum", (side,), index) for side in relation.args)
        return self._theorem(implies(guard, summed), "sum both sides", [theorem])

    def induct(self, statement: Term, variable: str, base: Theorem, step: Theorem) -> Theorem:
        if variable_sort(variable) != NAT:
            raise Rejected("induction is over a variable of the sort Nat")
        if (base.statement, step.statement) != induction_goals(statement, variable):
            raise Rejected("these are not the base and the step of the induction", statement)
        return self._theorem(statement, "induct", [base, step])

    def arithmetic(
        self, goal: Term, facts: Sequence[Theorem] = (), unfold: Sequence[Theorem] = ()
    ) -> Theorem:
        """The facts are taken at the goal's own variables. The equations in `unfold` are applied in turn."""
        self.certify(*facts, *unfold)
        require_sort(goal, CONDITION, self._symbols)
        terms = [goal, *(fact.statement for fact in facts)]
        for equation in unfold:
            symbol, function = as_function(equation.statement)
            self._require_total(symbol, function)
            terms = [replace_symbols(term, {symbol: function}) for term in terms]
        if not self._arithmetic.follows(terms[0], terms[1:]):
            raise Rejected("it does not follow by arithmetic", goal)
        return self._theorem(goal, "arithmetic", [*facts, *unfold])

    def specialise(
        self,
        theorem: Theorem,
        functions: Mapping[str, Function],
        guard: Term,
        proofs: Mapping[Hypothesis, Theorem],
    ) -> Theorem:
        """Put functions for symbols. Each hypothesis that this changes needs a proof, under the guard.

        The free variables of the functions and the guard pick one member of a family, and stay fixed.
        """
        for symbol, function in functions.items():
            self._require_total(symbol, function)
            require_sort(function.body, self._symbols[symbol].result, self._symbols)
        fixed = guard.names.union(*(function.free for function in functions.values()))
        for hypothesis in theorem.hypotheses:
            if hypothesis not in proofs:
                if not hypothesis.symbols.isdisjoint(functions):
                    raise Rejected(f"{hypothesis.name} has to be proved for the new symbols")
            elif hypothesis.general:
                raise Rejected(f"{hypothesis.name} is general, and cannot be proved for new symbols")
            elif not fixed.isdisjoint(hypothesis.statement.names):
                raise Rejected(f"a variable of {hypothesis.name} is also a parameter of the family")
            elif proofs[hypothesis].statement != specialised(hypothesis.statement, functions, guard):
                raise Rejected(f"that is not a proof of {hypothesis.name} for the new symbols")
        kept = theorem.hypotheses.difference(proofs).union(*(proof.hypotheses for proof in proofs.values()))
        statement = specialised(theorem.statement, functions, guard)
        return self._theorem(statement, "specialise", [theorem, *proofs.values()], kept)

    def _require_total(self, symbol: str, function: Function) -> None:
        if not function.covers(self._symbols[symbol]):
            raise Rejected(f"{symbol} needs a distinct variable of its own sort for each argument")

    def _theorem(
        self,
        statement: Term,
        rule: str,
        premises: Sequence[Theorem],
        rests_on: Iterable[Hypothesis] | None = None,
    ) -> Theorem:
        self.certify(*premises)
        require_sort(statement, CONDITION, self._symbols)
        inherited = (hypothesis for premise in premises for hypothesis in premise.hypotheses)
        theorem = object.__new__(Theorem)
        object.__setattr__(theorem, "statement", statement)
        object.__setattr__(theorem, "hypotheses", frozenset(inherited if rests_on is None else rests_on))
        object.__setattr__(theorem, "rule", rule)
        object.__setattr__(theorem, "premises", tuple(premises))
        self._theorems.add(theorem)
        return theorem


def induction_goals(statement: Term, variable: str) -> tuple[Term, Term]:
    following = substitute(statement, {variable: name(variable) + ONE})
    return substitute(statement, {variable: ZERO}), call("implies", statement, following)


def specialised(statement: Term, functions: Mapping[str, Function], guard: Term) -> Term:
    return implies(guard, replace_symbols(statement, functions))
