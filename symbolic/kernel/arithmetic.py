"""Does a goal follow from premises in real arithmetic? Each binder is an unknown function of its free parts.

Members of sorts, and functions, are read as distinct real numbers. Only Z3's `unsat` is believed.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Literal

import z3

from symbolic.deadline import Deadline
from symbolic.kernel.normal import Normaliser, standard_names
from symbolic.kernel.solvers import Solvers
from symbolic.kernel.sorts import NAT, Symbol, variable_sort
from symbolic.kernel.syntax import ANALYTIC, PastLimit, applied, guarded, is_natural, is_plain_power, meaning
from symbolic.language.smt import numeral
from symbolic.language.terms import BINDERS, ONE, Term, call

EFFORT = 400_000
"""Z3's resource units for one attempt. Unlike a clock, they give the same answer on every run."""
MAX_SECONDS = 3
"""Processor time for one attempt, since the units do not count Z3's work on very long numbers."""
_FIRST_TRY = 1 / 8
"""The share of both limits for a solver that has been used before. It settles nearly all problems."""
MAX_DEGREE = 64
"""Far past this, Z3 runs out of memory before it looks at any limit."""

_OPERATORS = {
    "add": "+",
    "neg": "-",
    "mul": "*",
    "if": "ite",
    "==": "=",
    "!=": "distinct",
    "implies": "=>",
    **{op: op for op in ("<", "<=", ">=", ">", "not")},
    "and": "and true",
    "or": "or false",
}


class Arithmetic:
    def __init__(self, symbols: Mapping[str, Symbol], deadline: Deadline) -> None:
        self.normaliser = Normaliser(symbols, deadline)
        self._symbols = symbols
        self._deadline = deadline
        self._solvers = Solvers()
        self._unsatisfiable: set[str] = set()
        """Proofs pose the same small problems again and again, under other names."""

    def evidence(self, goal: Term, premises: Sequence[Term]) -> str | None:
        """If the goal follows: the SMT-LIB text that Z3 found unsatisfiable, or "" if none was needed."""
        if self._deadline.passed:
            raise PastLimit("the time ran out")
        if goal in premises or self._adds_up(goal, []) or self._adds_up(goal, premises):
            return ""
        if max(map(_degree, [goal, *premises])) > MAX_DEGREE:
            raise PastLimit(f"its degree is past the limit of {MAX_DEGREE}")
        problem = SmtProblem(self.normaliser, self._symbols, [*premises, call("not", goal)])
        if (script := problem.script("functions")) in self._unsatisfiable:
            return script
        with self._solvers.borrowed(script) as solver:
            answer = self._ask(solver, _FIRST_TRY)
            # Z3's luck depends on what it has seen, so a hard problem gets the same fresh start in any file.
            if answer == z3.unknown:
                (solver := Solvers().general()).from_string(script)
                answer = self._ask(solver)
            if answer == z3.sat and _is_whole(solver, script, problem.naturals):
                return None
        if answer == z3.unsat:
            self._unsatisfiable.add(script)
            return script
        script = problem.script("integers" if answer == z3.sat else "polynomials")
        solver = Solvers().general() if answer == z3.sat else Solvers().for_polynomials()
        facts = z3.parse_smt2_string(script, ctx=solver.ctx)
        if answer == z3.sat:  # Z3 rounds an inequality only once it sees that both sides are integers
            facts = [z3.simplify(fact, elim_to_real=True) for fact in facts]
        solver.add(*facts)
        return script if self._ask(solver) == z3.unsat else None

    def _adds_up(self, goal: Term, premises: Sequence[Term]) -> bool:
        """Whether the goal is the sum of the premises, side by side, so that no solver is needed."""
        guard, relation = guarded(goal)
        if relation.op not in ("==", "<=", ">="):
            return False
        gap = relation.args[0] - relation.args[1]
        for own_guard, part in map(guarded, premises):
            if own_guard != guard or part.op not in ("==", relation.op):
                return False
            gap -= part.args[0] - part.args[1]
        return not self.normaliser.polynomial(gap)

    def _ask(self, solver: z3.Solver, share: float = 1) -> z3.CheckSatResult:
        return self._solvers.ask(solver, int(share * EFFORT), share * MAX_SECONDS, self._deadline)


def _is_whole(solver: z3.Solver, script: str, naturals: Collection[str]) -> bool:
    """Whether its model in the reals is one in the integers too."""
    if not naturals:
        return True
    wholeness = f"(assert (and true {' '.join(f'(is_int {node})' for node in naturals)}))"
    are_whole = z3.parse_smt2_string(script + wholeness, ctx=solver.ctx)[-1]
    return bool(z3.is_true(solver.model().eval(are_whole, model_completion=True)))


class SmtProblem:
    """SMT-LIB text. Every name in it is made up here, so none of the user's text reaches Z3."""

    def __init__(self, normaliser: Normaliser, symbols: Mapping[str, Symbol], facts: Sequence[Term]) -> None:
        self._normaliser = normaliser
        self._symbols = symbols
        self._known: dict[Term, str] = {}
        self._functions: dict[tuple[object, int], str] = {}
        self._nodes: dict[str, tuple[str, str, bool]] = {}
        """By expression: its name, its sort, and whether it applies an unknown function."""
        self._facts: list[str] = []
        self.naturals: dict[str, None] = {}
        for fact in facts:
            self._facts.append(self._term(fact))

    def script(self, theory: Literal["polynomials", "functions", "integers"]) -> str:
        """Each says more than the one before: that functions respect equality, and that a Nat is whole."""
        lines = [f"(declare-fun {f} ({'Real ' * arity}) Real)" for (_, arity), f in self._functions.items()]
        for expression, (node, sort, unknown) in self._nodes.items():
            if unknown and theory == "polynomials":
                lines.append(f"(declare-const {node} Real)")
            elif node in self.naturals and theory == "integers":
                lines.append(f"(declare-const n{node} Int) (define-fun {node} () Real (to_real n{node}))")
                lines += [f"(assert (= {node} {expression}))"] if "(" in expression else []
            else:
                lines.append(f"(define-fun {node} () {sort} {expression})")
        return "\n".join([*lines, *(f"(assert {fact})" for fact in dict.fromkeys(self._facts))])

    def _node(self, expression: str, sort: str = "Real", unknown: bool = False) -> str:
        return self._nodes.setdefault(expression, (f"t{len(self._nodes)}", sort, unknown))[0]

    def _unknown(self, function: object, args: Sequence[Term], least: int | None = None) -> str:
        values = [self._term(arg) for arg in args]
        head = self._functions.setdefault((function, len(args)), f"f{len(self._functions)}")
        node = self._node(f"({head} {' '.join(values)})" if args else head, unknown=True)
        if least is not None:
            self._facts.append(f"(>= {node} {least}.0)")
            self.naturals[node] = None
        return node

    def _term(self, term: Term) -> str:
        if term not in self._known:
            self._known[term] = self._translate(term)
        return self._known[term]

    def _translate(self, term: Term) -> str:
        args, label = term.args, str(term.label)
        match term.op:
            case "number":
                return numeral(term.value)
            case "name":
                return self._unknown(term, (), 0 if variable_sort(label) == NAT else None)
            case "apply":
                least = 0 if self._symbols[label].result == NAT else None
                return self._unknown(("symbol", label), [*map(self._argument, args)], least)
            case "at" if applied(term) != term:
                return self._term(applied(term))
            case op if op in ("at", "update", *ANALYTIC):
                return self._unknown(op, [*map(self._argument, args)])
            case "pow" if is_plain_power(term):
                return self._node(f"(* 1.0 1.0 {' '.join([self._term(args[0])] * int(args[1].value))})")
            case "div" if args[1].op == "number" and args[1].value:
                return self._node(f"(* {self._term(args[0])} {numeral(1 / args[1].value)})")
            case "div":
                bottom = self._term(normal := self._normaliser.normal(args[1]))
                inverse = self._unknown(ONE, [normal])
                self._facts.append(f"(or (= {bottom} 0.0) (= (* {bottom} {inverse}) 1.0))")
                return self._node(f"(* {self._term(args[0])} {inverse})")
            case "all" | "some":
                return self._node(f"(< 0.0 {self._atom(standard_names(term))})", "Bool")
            case op if op in BINDERS or op == "pow":
                monomials = [
                    f"(* 1.0 {numeral(coefficient)} {' '.join(map(self._atom, monomial))})"
                    for monomial, coefficient in self._normaliser.polynomial(term).items()
                ]
                node = self._node(f"(+ 0.0 0.0 {' '.join(monomials)})")
                self._facts += [f"(>= {node} 0.0)"] if is_natural(term, self._symbols) else []
                return node
            case "abs" | "min" | "max" | "clip":
                return self._term(meaning(term))
        expression = f"({_OPERATORS[term.op]} {' '.join(map(self._term, args))})"
        return self._node(expression, "Bool" if term.is_condition else "Real")

    def _argument(self, term: Term) -> Term:
        """So that f(n + 1) and f(1 + n) are one unknown, even without congruence."""
        return self._normaliser.normal(term) if term.op in ("add", "mul", "neg", "div") else term

    def _atom(self, atom: Term) -> str:
        if atom.op not in BINDERS:
            return self._term(atom)
        shape, parts = _shape_and_parts(atom)
        if not is_natural(atom, self._symbols):
            return self._unknown(shape, parts)
        is_size = atom.op == "sum" and atom.args[0] == ONE
        return self._unknown(shape, parts, 1 if is_size else 0)  # no sort is empty


@lru_cache(maxsize=50_000)
def _degree(term: Term) -> int:
    # Of a quantifier or a choice, Z3 sees only the free parts.
    parts = _shape_and_parts(term)[1] if term.op in ("all", "some", "choose") else term.args
    inner = [*map(_degree, parts)]
    if is_plain_power(term):
        return inner[0] * max(1, int(term.args[1].value))
    return sum(inner) if term.op in ("mul", "div") else max([term.op != "number", *inner])


@lru_cache(maxsize=50_000)
def _shape_and_parts(binder: Term) -> tuple[Term, tuple[Term, ...]]:
    parts: list[Term] = []
    return _shape(binder, frozenset(), parts), tuple(parts)


def _shape(term: Term, bound: frozenset[str], parts: list[Term]) -> Term:
    """The binder with a hole for each largest part that has no bound variable. Those go to `parts`."""
    if bound and term.names.isdisjoint(bound) and not term.is_condition and term.op != "number":
        parts.append(term)
        return Term("hole")
    inside = bound | {str(term.label)} if term.op in BINDERS else bound
    return term.with_args(_shape(arg, inside, parts) for arg in term.args)
