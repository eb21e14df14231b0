"""A lemma in SMT-LIB, as a user would write it for a solver.

A finite sort is the integers from 0 up to an unknown size. A sum or a product is a recursive function of its
number of terms. A maximum is a bound that is attained, and sqrt, exp and log are functions with their laws.
"""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.deadline import Deadline
from symbolic.kernel.sorts import NAT, REAL, split_sort, variable_sort
from symbolic.kernel.syntax import is_plain_power, meaning, sort_of
from symbolic.language.smt import numeral
from symbolic.language.terms import ZERO, Term, compare, name
from symbolic.proofs.outcome import OpenClaim

_OPERATORS = {"add": "+", "neg": "-", "mul": "*", "div": "/", "if": "ite", "==": "=", "!=": "distinct"}
_OPERATORS |= {"implies": "=>", "and": "and true", "or": "or false"}
_LAWS = {
    "sqrt": "(=> (>= u 0.0) (and (>= (sqrt_ u) 0.0) (= (* (sqrt_ u) (sqrt_ u)) u)))",
    "exp": "(and (> (exp_ u) 0.0) (>= (exp_ u) (+ 1.0 u)) (= (exp_ (+ u v)) (* (exp_ u) (exp_ v))))",
    "log": "(=> (and (> u 0.0) (> v 0.0)) (and (<= (log_ u) (- u 1.0))"
    " (= (log_ (* u v)) (+ (log_ u) (log_ v)))))",
}


class Unsupported(Exception):
    """A sort of functions has no such encoding."""


def script(question: OpenClaim) -> str:
    """Unsatisfiable if the claim is true."""
    return _Script(question).text


def _smt_sort(sort: str) -> str:
    if split_sort(sort):
        raise Unsupported
    return "Real" if sort == REAL else "Int"


class _Script:
    def __init__(self, question: OpenClaim) -> None:
        setting = question.setting
        self._symbols, self._lines = setting.symbols, dict[str, None]()
        self._helpers: dict[Term, str] = {}
        statements = [hypothesis.statement for hypothesis in setting.assumptions]
        for symbol in [s for s in setting.symbols if s in setting.reached([question.statement, *statements])]:
            arguments, result = setting.symbols[symbol]
            self._declared(f"|{symbol}|", arguments, result)
            if definition := setting.definitions.get(symbol):
                statements.append(
                    compare(
                        Term("apply", tuple(map(name, definition.parameters)), symbol), "==", definition.body
                    )
                )
            elif recursion := setting.recursions.get(symbol):
                variables = [*map(name, recursion.step.parameters)]
                for value, body in (
                    (ZERO, recursion.base.body),
                    (variables[recursion.position] + 1, recursion.step.body),
                ):
                    args = [*variables[: recursion.position], value, *variables[recursion.position + 1 :]]
                    statements.append(compare(Term("apply", tuple(args), symbol), "==", body))
        assertions = [f"(assert {self._closed(statement)})" for statement in statements]
        assertions.append(f"(assert (not {self._closed(question.statement)}))")
        self.text = "\n".join([*self._lines, *assertions])

    def _add(self, line: str) -> None:
        self._lines[line] = None

    def _within(self, value: str, sort: str) -> str:
        if sort in (REAL, NAT):
            return "true" if sort == REAL else f"(>= {value} 0)"
        self._add(f"(declare-const |size {sort}| Int) (assert (>= |size {sort}| 1))")
        return f"(and (>= {value} 0) (< {value} |size {sort}|))"

    def _declared(self, head: str, arguments: Sequence[str], result: str) -> None:
        self._add(f"(declare-fun {head} ({' '.join(map(_smt_sort, arguments))}) {_smt_sort(result)})")
        labels = [f"x{position}:{sort}" for position, sort in enumerate(arguments)]
        if result != REAL:
            self._add(f"(assert {self._for_all(labels, self._within(_applied(head, labels), result))})")

    def _for_all(self, labels: Sequence[str], condition: str) -> str:
        ranges = " ".join(self._within(f"|{label}|", variable_sort(label)) for label in labels)
        return (
            f"(forall ({_declarations(labels)}) (=> (and true {ranges}) {condition}))"
            if labels
            else condition
        )

    def _closed(self, statement: Term) -> str:
        return self._for_all(sorted(statement.names), self._term(statement))

    def _as(self, term: Term, sort: str) -> str:
        """Numbers are written as reals, whatever their sort."""
        if sort != NAT:
            return self._term(term)
        if term.op in ("number", "name"):
            return str(term.label) if term.op == "number" else f"|{term.label}|"
        if term.op in ("add", "mul"):
            return f"({_OPERATORS[term.op]} {' '.join(self._as(arg, NAT) for arg in term.args)})"
        return f"(to_int {self._term(term)})"

    def _term(self, term: Term) -> str:
        op, args, label = term.op, term.args, str(term.label)
        match op:
            case "number":
                return numeral(term.value)
            case "name" | "apply":
                sorts = self._symbols[label].arguments if args else ()
                text = f"(|{label}| {' '.join(map(self._as, args, sorts))})" if args else f"|{label}|"
                return f"(to_real {text})" if sort_of(term, self._symbols) == NAT else text
            case "all":
                return self._for_all([label], self._term(args[0]))
            case "some":
                return f"(not {self._for_all([label], f'(not {self._term(args[0])})')})"
            case "pow" if is_plain_power(term):
                return f"(* 1.0 1.0 {' '.join([self._term(args[0])] * int(args[1].value))})"
            case "abs" | "min" | "max" | "clip" | "pow" | "maximum" | "minimum" | "argmin":
                return self._term(meaning(term))
            case "sum" | "prod" | "sum_below" | "prod_below":
                return self._recursive(term)
            case "argmax":
                return self._best(term)
            case "sqrt" | "exp" | "log":
                self._add(
                    f"(declare-fun {op}_ (Real) Real) (assert (forall ((u Real) (v Real)) {_LAWS[op]}))"
                )
                return f"({op}_ {self._term(args[0])})"
            case "at" | "update" | "function" | "choose":
                raise Unsupported
        return f"({_OPERATORS.get(op, op)} {' '.join(map(self._term, args))})"

    def _recursive(self, binder: Term) -> str:
        index, sort = f"|{binder.label}|", variable_sort(binder.label)
        others = sorted(binder.args[0].names - {binder.label})
        body, head = self._term(binder.args[0]), self._helper(binder)
        op, empty = ("+", "0.0") if binder.op.startswith("sum") else ("*", "1.0")
        step = f"(let (({index} (- count 1))) ({op} {_applied(head, others, '(- count 1)')} {body}))"
        self._add(
            f"(define-fun-rec {head} ({_declarations(others)} (count Int)) Real"
            f" (ite (<= count 0) {empty} {step}))"
        )
        self._within(index, sort)
        return _applied(head, others, self._as(binder.args[1], NAT) if binder.args[1:] else f"|size {sort}|")

    def _best(self, binder: Term) -> str:
        others, label, head = sorted(binder.names), str(binder.label), self._helper(binder)
        body, best = self._term(binder.args[0]), _applied(head, others)
        self._declared(head, [*map(variable_sort, others)], variable_sort(label))
        self._add(
            f"(assert {self._for_all([*others, label], f'(<= {body} (let ((|{label}| {best})) {body}))')})"
        )
        return best

    def _helper(self, binder: Term) -> str:
        return self._helpers.setdefault(binder, f"helper{len(self._helpers)}")


def _declarations(labels: Sequence[str]) -> str:
    return " ".join(f"(|{label}| {_smt_sort(variable_sort(label))})" for label in labels)


def _applied(head: str, labels: Sequence[str], *more: str) -> str:
    arguments = [*(f"|{label}|" for label in labels), *more]
    return f"({head} {' '.join(arguments)})" if arguments else head


def ask_z3(problem: str, deadline: Deadline) -> str:
    import z3

    solver = z3.Solver(ctx=z3.Context())  # a context keeps its recursive functions
    solver.set(timeout=int(1000 * deadline.remaining))
    solver.from_string(problem)
    return str(solver.check())


def ask_cvc5(problem: str, deadline: Deadline) -> str:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    for option, value in {"tlimit-per": str(int(1000 * deadline.remaining)), "quant-ind": "true"}.items():
        solver.setOption(option, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL)\n{problem}", "lemma")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return str(solver.checkSat())
