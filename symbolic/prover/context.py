"""The facts at hand at one point of a proof, and the definitions that are written out there."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeAlias, TypeVar

from symbolic.kernel.equations import rewritten
from symbolic.kernel.normal import APPLICATIONS, Polynomial
from symbolic.kernel.sorts import NUMBERS, Symbol, variable_sort
from symbolic.kernel.syntax import (
    Function,
    fresh,
    is_plain_power,
    labels_in,
    replace_sorts,
    replace_symbols,
    symbols_in,
)
from symbolic.language.terms import BINDERS, Term, compare, conjuncts, name, subterms
from symbolic.prover.clauses import clauses
from symbolic.prover.facts import Cited, Fact, Given, Instantiation, cited
from symbolic.prover.naming import Names
from symbolic.tactics.monomials import SUMS, Comparison, comparison, general_variables, is_general

_MAX_UNFOLDINGS = 12
_LAWS = {
    "sqrt": ("sqrt_squared",),
    "exp": ("exp_bound", "exp_increasing", "exp_tangent"),
    "log": ("log_bounds", "log_increasing", "log_strictly_below"),
    "pow": (
        "power_nonnegative",
        "power_positive",
        "power_at_most_one",
        "power_decreasing",
        "power_monotone",
    ),
    "sum_below": ("geometric_sum",),
}
"""The lemmas of the library that are at hand wherever an operator is."""


class LemmaSource(Protocol):
    @property
    def symbols(self) -> Mapping[str, Symbol]: ...

    def statement(self, title: str) -> Term: ...


class View:
    """One choice of the definitions to write out. The others are facts like any other."""

    def __init__(self, names: Names, library: LemmaSource, definitions: Sequence[Cited]) -> None:
        self.algebra, self.names, self.library = names.algebra, names, library
        self.definitions = definitions
        equations = [part for definition in definitions for part in conjuncts(definition.statement)]
        self._equations = [(str(equation.args[0].label), equation) for equation in equations]
        self._laws: dict[str, list[Fact]] = {}
        self._unfolded: dict[Term, Term] = {}
        self._atoms: dict[Term, tuple[Term, ...]] = {}

    def lemma(self, title: str, **values: Term) -> Fact:
        """One of the library's about numbers, with values for its variables or for all."""
        fact = cited(self.library.statement(title), title, is_lemma=True)
        return fact.at({label: values[word] for label, word in fact.words.items() if values})

    def lemma_for(self, title: str, formulas: Mapping[str, Function]) -> Cited:
        """One of the library's about any functions, with these for them."""
        statement, sorts, functions = self.library.statement(title), dict[str, str](), {}
        for symbol in sorted(symbols_in(statement)):
            functions[symbol] = function = formulas[symbol.rpartition(".")[2]]
            own = self.library.symbols[symbol].arguments
            sorts |= dict(zip(own, map(variable_sort, function.parameters), strict=True))
        taken = frozenset[str]().union(*(function.free for function in formulas.values()))
        fact = cited(replace_sorts(statement, sorts), title, is_lemma=True, taken=taken)
        heads = (Term("apply", tuple(map(name, f.parameters)), symbol) for symbol, f in formulas.items())
        equations = tuple(
            compare(head, "==", f.body) for head, f in zip(heads, formulas.values(), strict=True)
        )
        statement = self.names.shortened(replace_symbols(fact.statement, functions))
        return replace(fact, statement=statement, formulas=equations)

    def unfolded(self, term: Term) -> Term:
        if term not in self._unfolded:
            current = term
            for _ in range(_MAX_UNFOLDINGS):
                before = current
                for symbol, equation in self._equations:
                    if symbol in symbols_in(current):
                        current = rewritten(current, equation, self.algebra.symbols, self.algebra.normaliser)
                if current == before:
                    break
            self._unfolded[term] = current
        return self._unfolded[term]

    def laws(self, term: Term) -> list[Fact]:
        """Those of the maxima, powers, roots, exponentials and logarithms in the term."""
        found = []
        for part in subterms(self.unfolded(term)):
            is_power = part.op == "prod_below" and part.label not in part.args[0].names
            if (op := "pow" if is_power else part.op) in _LAWS and not is_plain_power(part):
                if op not in self._laws:
                    self._laws[op] = [self.lemma(title) for title in _LAWS[op]]
                found += self._laws[op]
            elif op == "apply":
                found += self.names.laws(str(part.label))
        return list(dict.fromkeys(found))

    def atoms(self, term: Term) -> tuple[Term, ...]:
        """What arithmetic treats as unknown in the term, and in the arguments of those."""
        if term not in self._atoms:
            self._atoms[term] = tuple(dict.fromkeys(self._found(self.unfolded(term))))
        return self._atoms[term]

    def atoms_in(self, terms: Iterable[Term]) -> list[Term]:
        return list(dict.fromkeys(atom for term in terms for atom in self.atoms(term)))

    def sums_in(self, terms: Iterable[Term]) -> list[Term]:
        return [atom for atom in self.atoms_in(terms) if atom.op in SUMS]

    def _found(self, term: Term) -> Iterable[Term]:
        if term.op == "name":
            return [term] if variable_sort(term.label) in NUMBERS else []
        if term.op in ("all", "some"):
            return []
        if term.op not in (*APPLICATIONS, *BINDERS) and (term.op != "pow" or term.args[1].op == "number"):
            return [atom for arg in term.args for atom in self.atoms(arg)]
        found: list[Term] = []
        for atom in dict.fromkeys(atom for monomial in self.algebra.polynomial(term) for atom in monomial):
            found += [atom] if atom.op in (*APPLICATIONS, *BINDERS, "name") else []
            free = (arg for arg in atom.args if atom.op not in BINDERS or atom.label not in arg.names)
            found += [inner for arg in free for inner in self.atoms(arg)]
        return found


class Context:
    def __init__(self, view: View, parent: Context | None = None, added: Sequence[Fact] = ()) -> None:
        self.view, self.algebra, self.names, self.parent = view, view.algebra, view.names, parent
        self.facts: tuple[Fact, ...] = (*added, *(parent.facts if parent else ()))
        """The latest first."""
        self.memory: dict[Hashable, Any] = {}

    def knowing(self, facts: Iterable[Fact], about: Iterable[Term] = ()) -> Context:
        """With more facts, and with the laws of the maxima that they or the other terms bring in."""
        key = (tuple(facts), tuple(about))
        if key not in self.memory:
            added = [clause for fact in key[0] for clause in clauses(self.algebra, self.names, fact)]
            terms, known = [*key[1], *(fact.statement for fact in added)], set(self._laws)
            for term in terms:  # the list grows
                for law in self.view.laws(term):
                    if law not in known:
                        known.add(law)
                        added += clauses(self.algebra, self.names, law)
                        terms += [law.statement] * isinstance(law, Given)
            self.memory[key] = Context(self.view, self, added) if added else self
        context: Context = self.memory[key]
        return context

    def forgetting(self, fact: Fact) -> Context:
        """Without the fact of which this is an instance."""
        general = fact.source if isinstance(fact, Instantiation) else fact
        if general not in self.memory:
            self.memory[general] = Context(self.view, None, [f for f in self.facts if f is not general])
        context: Context = self.memory[general]
        return context

    @cached_property
    def _laws(self) -> frozenset[Fact]:
        return frozenset([*self.facts, *(premise for fact in self.facts for premise in fact.premises)])

    def polynomial(self, term: Term) -> Polynomial:
        return self.algebra.polynomial(self.view.unfolded(term))

    def members_of(self, *terms: Term) -> list[Term]:
        return list(
            dict.fromkeys(m for term in terms for m in self.algebra.members(self.view.unfolded(term)))
        )

    @cached_property
    def members(self) -> list[Term]:
        """The particular members that the facts speak of."""
        found = self.members_of(*(fact.statement for fact in self.facts))
        return [member for member in found if not general_variables(member)]

    @cached_property
    def fixed(self) -> frozenset[str]:
        """The variables of which something has been supposed."""
        local = (fact.statement for fact in self.facts if fact.is_local)
        return frozenset(label for statement in local for label in statement.names if not is_general(label))

    @cached_property
    def comparisons(self) -> list[tuple[Fact, Comparison]]:
        """The facts that compare two numbers, under no condition."""
        return [(fact, sides) for fact in self.facts if (sides := comparison(self.algebra, fact.statement))]

    @cached_property
    def stepped(self) -> list[str]:
        """The symbols of whose next round the facts speak, each after those that it needs."""
        return stepped_in(fact.statement for fact in (*self.view.definitions, *self.facts))

    def new_variable(self, label: str, *beside: Term) -> Term:
        """A fixed variable of which nothing is known."""
        taken = set().union(*map(labels_in, beside), *(fact.statement.names for fact in self.facts))
        return name(fresh(label.lstrip("?"), taken))


def stepped_in(terms: Iterable[Term]) -> list[str]:
    """The symbols that have an argument such as n + 1, the last first."""
    parts = [part for term in terms for part in subterms(term) if part.op == "apply"]
    return [*dict.fromkeys(str(p.label) for p in reversed(parts) if any(a.op == "add" for a in p.args))]


Prove: TypeAlias = Callable[[Context, Term], Fact | None]
"""What a method that reduces a goal to others calls for those."""

_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")


def remembered(
    function: Callable[Concatenate[Context, _Arguments], _Answer],
) -> Callable[Concatenate[Context, _Arguments], _Answer]:
    """Each question is worked out once in a context. One that comes up again meanwhile gets None."""

    @wraps(function)
    def recall(context: Context, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Answer:
        key = (function, *args, *kwargs.items())
        if key not in context.memory:
            context.memory[key] = None
            try:
                context.memory[key] = function(context, *args, **kwargs)
            except BaseException:
                del context.memory[key]
                raise
        answer: _Answer = context.memory[key]
        return answer

    return recall
