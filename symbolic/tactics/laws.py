"""The facts that a goal's operators bring with them, which need no citation.

A quantifier that is known gives its instances, and one that is wanted gives its witness. An argmax is at
least as good as any member. Functions that agree everywhere are equal. A root squares back, and exp and log
undo each other and lie on one side of their tangent at 0 or 1.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias

from symbolic.kernel.normal import standard_names
from symbolic.kernel.rules import Kernel, Theorem
from symbolic.kernel.sorts import NAT, REAL, base_sorts, split_sort, variable_sort
from symbolic.kernel.syntax import OVER_A_RANGE, applied, body_at, guarded, is_plain_power, meaning, sort_of
from symbolic.language.terms import QUANTIFIERS, ZERO, Term, call, compare, conjuncts, name, subterms
from symbolic.language.text import bound_variables
from symbolic.tactics.matching import Premise, free_parts
from symbolic.tactics.quantifiers import at_any, witness

Side: TypeAlias = Literal["known", "wanted"]

_OTHER: dict[Side, Side] = {"known": "wanted", "wanted": "known"}
_AXIOMS = {"sqrt": "sqrt_squared", "exp": "exp_bound", "log": "exp_log"}
_MAX_LAWS = 60
_MAX_FUNCTIONS = 5
_MAX_WITNESSED_SIZE = 20_000
"""A witness repeats its whole condition, so those of nested quantifiers grow fast."""


def prolific(statement: Term) -> list[Term]:
    """The parts of its guard that have instances without end: quantifiers over reals, or one in another."""
    return [part for part in conjuncts(guarded(statement)[0]) if part.op == "all" and _is_prolific(part)]


def _is_prolific(quantifier: Term) -> bool:
    labels, body = bound_variables(quantifier)
    is_nested = any(part.op in QUANTIFIERS for part in subterms(body))
    return is_nested or any(REAL in base_sorts(variable_sort(label)) for label in labels)


def _count(term: Term, label: str) -> int:
    if label not in term.names:
        return 0
    return 1 if term.op == "name" else sum(_count(arg, label) for arg in term.args)


class Laws:
    """`facts` grows as terms are noticed. `terms` gets the terms that those facts are about.

    With `is_sparing`, the guard's prolific quantifiers give no instances.
    """

    def __init__(
        self, kernel: Kernel, statement: Term, unfolded: Callable[[Term], Term], is_sparing: bool
    ) -> None:
        self._kernel, self._unfolded = kernel, unfolded
        self.facts: list[Premise] = []
        self.terms: list[Term] = []
        self._quantifiers: dict[Premise, Term] = {}
        self._functions: list[Term] = []
        self._ends: dict[Term, dict[Term, bool]] = {}
        self._seen: set[object] = set()
        self._given = set(conjuncts(guarded(statement)[0]))
        self._idle = set(prolific(statement) if is_sparing else ())
        self._add_term(statement, "wanted")

    def notice(self, fact: Premise, instance: Theorem) -> None:
        """An instance of a fact, or of one of these laws."""
        statement = self._unfolded(instance.statement)
        if (quantifier := self._quantifiers.get(fact)) is None:
            self._add_term(statement, "known")
        elif quantifier.op == "all":
            self._add_term(statement.args[1], "known")
        else:
            self._add_term(statement.args[0], "wanted")

    def _add_term(self, term: Term, side: Side) -> None:
        self.terms.append(term)
        self._condition(term, side)

    def _is_new(self, key: object) -> bool:
        is_new = key not in self._seen and len(self.facts) < _MAX_LAWS
        self._seen.add(key)
        return is_new

    def _add_law(self, law: Theorem, about: Term) -> Premise:
        self.facts.append(Premise(law, about.names))
        return self.facts[-1]

    def _condition(self, term: Term, side: Side) -> None:
        if term in self._idle or (side == "wanted" and term in self._given):
            return
        if term.op in ("and", "or", "not", "implies"):
            for position, arg in enumerate(term.args):
                is_negated = term.op in ("not", "implies") and position == 0
                self._condition(arg, _OTHER[side] if is_negated else side)
        elif term.op in QUANTIFIERS:
            self._quantifier(term, side)
        else:
            for part in free_parts(term, (*QUANTIFIERS, "choose")):
                if self._is_new(part):
                    self._operator(part)

    def _quantifier(self, term: Term, side: Side) -> None:
        if not self._is_new((standard_names(term), side)):
            return
        if (term.op == "all") == (side == "known"):
            law = at_any(self._kernel, term, len(bound_variables(term)[0]))
            self._quantifiers[self._add_law(law, term)] = term
        elif term.size * _count(term.args[0], str(term.label)) <= _MAX_WITNESSED_SIZE:
            self._add_law(self._kernel.laws(term)[1], term)
            self._seen.add(witness(term))
            self._add_term(body_at(term, witness(term)), side)

    def _operator(self, term: Term) -> None:
        kernel = self._kernel
        match term.op:
            case "all" | "some":  # inside a number, where it may count either way
                self._quantifier(term, "known")
                self._quantifier(term, "wanted")
            case "maximum" | "minimum" | "argmin":
                self._add_term(meaning(term), "known")
            case "argmax" | "choose":
                self._add_law(kernel.laws(term)[0], term)
                self._add_term(body_at(term, term), "known")
            case "sqrt" | "exp" | "log":
                law = kernel.instantiate(kernel.axioms[_AXIOMS[term.op]], {"u:Real": term.args[0]})
                self._add_law(law, term)
                self._add_term(law.statement, "known")
            case "at" if applied(term) != term:
                self._add_term(applied(term), "known")
            case op if op in OVER_A_RANGE or (op == "pow" and not is_plain_power(term)):
                self._range(term)
            case "apply":
                for arg, sort in zip(term.args, kernel.symbols[str(term.label)].arguments, strict=True):
                    if split_sort(sort):
                        self._function(arg, sort)
            case "==" | "!=" if split_sort(sort_of(term.args[0], kernel.symbols)):
                self._equal_if_they_agree(*term.args)
                if {arg.op for arg in term.args} & {"update", "function"}:
                    self._agree_if_equal(*term.args)

    def _range(self, term: Term) -> None:
        """The normal form takes the last term out of a range that ends at n + 1, and so hides its end."""
        (body, end), kernel = term.args, self._kernel
        last = kernel.normaliser.predecessor(end)
        ends = self._ends.setdefault(standard_names(term.with_args((body, ZERO))), {ZERO: True})
        is_hidden = bool(last) or end == ZERO
        for other in [other for other, hidden in ends.items() if (hidden or is_hidden) and other != end]:
            if kernel.normal(end - other).op != "number":
                self._add_law(self._same_end(term, other), compare(term, "==", other))
        ends[end] = is_hidden
        if last:
            self._add_term(term.with_args((body, last)), "known")
            if term.op != "pow":
                self._add_term(body_at(term, last), "known")

    def _same_end(self, term: Term, other: Term) -> Theorem:
        """If the end of the term is `other`, the term is that with the other end."""
        labels = [f"'{word}:{NAT}" for word in ("end", "other")]
        sides = (term.with_args((term.args[0], name(label))) for label in labels)
        law = self._kernel.arithmetic(call("implies", call("==", *map(name, labels)), call("==", *sides)))
        return self._kernel.instantiate(law, dict(zip(labels, (term.args[1], other), strict=True)))

    def _function(self, term: Term, sort: str) -> None:
        """Two functions that are arguments may be equal, if one of them is written out."""
        if term in self._functions or len(self._functions) >= _MAX_FUNCTIONS:
            return
        self._functions.append(term)
        for other in self._functions[:-1]:
            if {term.op, other.op} & {"update", "function"} and sort_of(other, self._kernel.symbols) == sort:
                self._equal_if_they_agree(other, term)

    def _agree_if_equal(self, left: Term, right: Term) -> None:
        """Arithmetic works out the values of a function that is written out, and so loses sight of it."""
        sort, equation = sort_of(left, self._kernel.symbols), compare(left, "==", right)
        functions = [name(f"'{word}:{sort}") for word in ("left", "right")]
        point = name(f"'point:{(split_sort(sort) or sort)[0]}")
        agree = call("==", *(call("at", function, point) for function in functions))
        law = self._kernel.arithmetic(call("implies", call("==", *functions), agree))
        values = {str(function.label): side for function, side in zip(functions, equation.args, strict=True)}
        self._add_law(self._kernel.instantiate(law, values), equation)

    def _equal_if_they_agree(self, left: Term, right: Term) -> None:
        (law,) = self._kernel.laws(equation := compare(left, "==", right))
        self._add_law(law, equation)
        self._quantifier(law.statement.args[0], "wanted")
