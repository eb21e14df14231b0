"""Theorems, and the rules that make them.

A theorem says: whatever the finite sorts and the symbols are, if every hypothesis holds for all values of
its variables, then so does the statement. Here 1/0 is some fixed unknown number, and so are sqrt and log
outside their domains. A claim is reported as proved only once it is shown never to meet those.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import NoReturn
from weakref import WeakSet

from symbolic.deadline import Deadline
from symbolic.kernel import axioms
from symbolic.kernel.arithmetic import Arithmetic
from symbolic.kernel.equations import rewritten
from symbolic.kernel.sorts import CONDITION, NAT, REAL, Symbol, is_finite, is_sort, split_sort, variable_sort
from symbolic.kernel.syntax import (
    OVER_A_RANGE,
    Function,
    Rejected,
    Signature,
    guarded,
    implies,
    replace_sorts,
    replace_symbols,
    require_sort,
    sort_of,
    sorts_in,
    substitute,
    symbols_in,
)
from symbolic.language.terms import BINDERS, ONE, ZERO, Term, all_of, call, compare, conjuncts, name, subterms

_KEPT_RELATIONS = {
    "sum": ("==", "<=", ">=", "<", ">"),  # a strict inequality survives, since no sort is empty
    "sum_below": ("==", "<=", ">="),
    "prod": ("==",),
    "prod_below": ("==",),
}
_SAME_SORTS: Mapping[str, str] = MappingProxyType({})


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
    problem: str
    """If this step rested on Z3, the SMT-LIB text that it found unsatisfiable."""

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
        self._symbols = Signature(axioms.SYMBOLS)
        self._definitions: dict[str, Hypothesis] = {}
        self._theorems: WeakSet[Theorem] = WeakSet()
        self._arithmetic = Arithmetic(self._symbols, deadline)
        self.symbols: Mapping[str, Symbol] = MappingProxyType(self._symbols)
        self.normaliser = self._arithmetic.normaliser
        self.axioms = {title: self._theorem(axiom, "axiom", ()) for title, axiom in axioms.axioms().items()}

    def declare(self, symbol: str, arguments: Sequence[str], result: str) -> None:
        if symbol in self._symbols:
            raise Rejected(f"{symbol} is already declared")
        if not all(map(is_sort, [*arguments, result])):
            raise Rejected(f"{symbol} must take and give numbers, members of finite sorts or functions")
        self._symbols[symbol] = Symbol(tuple(arguments), result)

    def normal(self, term: Term) -> Term:
        return self.normaliser.normal(term)

    def unfolded(self, term: Term, equations: Sequence[Theorem]) -> Term:
        """The term as `arithmetic` sees it. A recursion goes back one round each time that it is listed."""
        for theorem in equations:
            for equation in reversed(conjuncts(theorem.statement)):
                term = rewritten(term, equation, self._symbols, self.normaliser)
        return term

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
        return self._definition(symbol, Symbol(tuple(map(variable_sort, parameters)), result), equation)

    def define_by_recursion(
        self, symbol: str, parameters: Sequence[str], variable: str, base: Term, step: Term
    ) -> Theorem:
        """f(0, x) = base and f(n + 1, x) = step, for the parameter n. The step has f at n alone."""
        head, n = Term("apply", tuple(map(name, parameters)), symbol), name(variable)
        as_function(compare(head, "==", base + step))
        if variable not in parameters or variable_sort(variable) != NAT or variable in base.names:
            raise Rejected("a recursion is on a variable of the sort Nat, which its value at 0 lacks", base)
        signature = Symbol(tuple(map(variable_sort, parameters)), sort_of(base, self._symbols))
        if signature.result == NAT and sort_of(step, {**self._symbols, symbol: signature}) != NAT:
            signature = signature._replace(result=REAL)
        require_sort(step, signature.result, {**self._symbols, symbol: signature})
        for part in subterms(step):
            is_recursive = part.op == "apply" and part.label == symbol
            if is_recursive and part.args[parameters.index(variable)] != n:
                raise Rejected(f"{symbol} at the next round may use {symbol} at this round only", part)
            if part.op in BINDERS and part.label == variable:
                raise Rejected("the variable of a recursion cannot be bound inside it", part)
        first, following = (substitute(head, {variable: value}) for value in (ZERO, n + ONE))
        equations = all_of([compare(first, "==", base), compare(following, "==", step)])
        return self._definition(symbol, signature, equations)

    def _definition(self, symbol: str, signature: Symbol, statement: Term) -> Theorem:
        self.declare(symbol, *signature)
        self._definitions[symbol] = Hypothesis(symbol, statement, is_definition=True)
        return self._theorem(statement, "define", (), {self._definitions[symbol]})

    def laws(self, term: Term) -> list[Theorem]:
        """Those of a quantifier, a choice, an argmax, or an equation between functions."""
        sort_of(term, self._symbols)
        return [self._theorem(law, "law", ()) for law in axioms.laws(term, self._symbols)]

    def instantiate(self, theorem: Theorem, values: Mapping[str, Term]) -> Theorem:
        for label, value in values.items():
            require_sort(value, variable_sort(label), self._symbols)
        return self._theorem(substitute(theorem.statement, values), "instantiate", [theorem])

    def sum_both_sides(self, theorem: Theorem, index: str, op: str = "sum") -> Theorem:
        """From guard -> a R b, or multiply them. Over a range, the guard's last part is index < end."""
        guard, relation = guarded(theorem.statement)
        if relation.op not in _KEPT_RELATIONS.get(op, ()):
            raise Rejected("this relation does not survive the sum or the product", relation)
        ends = []
        if op in OVER_A_RANGE:
            *others, in_range = conjuncts(guard) or [guard]
            if in_range.op != "<" or in_range.args[0] != name(index):
                raise Rejected("the guard must end with the range of the index", guard)
            guard, ends = all_of(others), [in_range.args[1]]
        if index in guard.names:
            raise Rejected("the guard mentions the index of the sum", guard)
        summed = relation.with_args(Term(op, (side, *ends), index) for side in relation.args)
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
        terms = [self.unfolded(term, unfold) for term in (goal, *(fact.statement for fact in facts))]
        if (problem := self._arithmetic.evidence(terms[0], terms[1:])) is None:
            raise Rejected("it does not follow by arithmetic", goal)
        return self._theorem(goal, "arithmetic", [*facts, *unfold], problem=problem)

    def specialise(
        self,
        theorem: Theorem,
        functions: Mapping[str, Function],
        guard: Term,
        proofs: Mapping[Hypothesis, Theorem],
        sorts: Mapping[str, str] = _SAME_SORTS,
    ) -> Theorem:
        """Put functions for symbols, and finite sorts for base sorts.

        Each hypothesis that this changes needs a proof, under the guard. The free variables of the functions
        and the guard pick one member of a family, and stay fixed.
        """
        self._require_fitting(theorem, functions, sorts)
        fixed = guard.names.union(*(function.free for function in functions.values()))
        for hypothesis in theorem.hypotheses:
            if hypothesis not in proofs:
                if self.changes(hypothesis, functions, sorts):
                    raise Rejected(f"{hypothesis.name} has to be proved for the new symbols")
            elif hypothesis.general:
                raise Rejected(f"{hypothesis.name} is general, and cannot be proved for new symbols")
            elif not fixed.isdisjoint(replace_sorts(hypothesis.statement, sorts).names):
                raise Rejected(f"a variable of {hypothesis.name} is also a parameter of the family")
            elif proofs[hypothesis].statement != specialised(hypothesis.statement, functions, guard, sorts):
                raise Rejected(f"that is not a proof of {hypothesis.name} for the new symbols")
        kept = theorem.hypotheses.difference(proofs).union(*(proof.hypotheses for proof in proofs.values()))
        statement = specialised(theorem.statement, functions, guard, sorts)
        return self._theorem(statement, "specialise", [theorem, *proofs.values()], kept)

    def changes(self, hypothesis: Hypothesis, symbols: Collection[str], sorts: Collection[str]) -> bool:
        """Whether it speaks of any of them."""
        statements = [hypothesis.statement, *(premise.statement for premise in hypothesis.premises)]
        has_sort = any(
            sort in sorts_in(statement, self._symbols) for sort in sorts for statement in statements
        )
        return has_sort or not hypothesis.symbols.isdisjoint(symbols)

    def _require_fitting(
        self, theorem: Theorem, functions: Mapping[str, Function], sorts: Mapping[str, str]
    ) -> None:
        if not all(is_finite(old) and is_finite(new) and not split_sort(old) for old, new in sorts.items()):
            raise Rejected("only a finite sort can be put for another")
        used = symbols_in(theorem.statement).union(*(h.symbols for h in theorem.hypotheses))
        for symbol in sorted(used.union(functions)):
            signature = self._symbols[symbol].resorted(sorts)
            if symbol in functions:
                if not functions[symbol].covers(signature):
                    raise Rejected(f"{symbol} needs a distinct variable of its own sort for each argument")
                require_sort(functions[symbol].body, signature.result, self._symbols)
            elif signature != self._symbols[symbol]:
                raise Rejected(f"{symbol} needs a formula at the new sorts")

    def _theorem(
        self,
        statement: Term,
        rule: str,
        premises: Sequence[Theorem],
        rests_on: Iterable[Hypothesis] | None = None,
        problem: str = "",
    ) -> Theorem:
        self.certify(*premises)
        require_sort(statement, CONDITION, self._symbols)
        inherited = (hypothesis for premise in premises for hypothesis in premise.hypotheses)
        theorem = object.__new__(Theorem)
        object.__setattr__(theorem, "statement", statement)
        object.__setattr__(theorem, "hypotheses", frozenset(inherited if rests_on is None else rests_on))
        object.__setattr__(theorem, "rule", rule)
        object.__setattr__(theorem, "premises", tuple(premises))
        object.__setattr__(theorem, "problem", problem)
        self._theorems.add(theorem)
        return theorem


def induction_goals(statement: Term, variable: str) -> tuple[Term, Term]:
    following = substitute(statement, {variable: name(variable) + ONE})
    return substitute(statement, {variable: ZERO}), call("implies", statement, following)


def specialised(
    statement: Term, functions: Mapping[str, Function], guard: Term, sorts: Mapping[str, str] = _SAME_SORTS
) -> Term:
    return implies(guard, replace_symbols(replace_sorts(statement, sorts), functions))
