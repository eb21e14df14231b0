"""Concrete models of assumptions, and of a claim's negation with them.

A table of values is no model of a symbol with real arguments. Such a symbol gets a closed form, and each
assumption about it is shown for all real values of its variables. Everything else is evaluated exactly.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice, product

from symbolic.conditions.solver import Model as Solution
from symbolic.conditions.solver import solve
from symbolic.deadline import Deadline
from symbolic.kernel.rules import Hypothesis
from symbolic.kernel.syntax import (
    NAT,
    REAL,
    Function,
    Symbol,
    fresh,
    guarded,
    is_finite,
    symbols_in,
    variable_sort,
)
from symbolic.language.exact import Point, Undefined, holds_at, value_at
from symbolic.language.reals import Number, Unsettled, term_of
from symbolic.language.smt import Encoding
from symbolic.language.terms import (
    COMPARISONS,
    FALSE,
    TRUE,
    Term,
    add,
    all_of,
    any_of,
    call,
    compare,
    name,
    number,
    rewrite,
)
from symbolic.proofs.grounding import Grounding, TooLarge, finite_sorts, folded
from symbolic.proofs.outcome import Model, Setting
from symbolic.proofs.scope import display

MAX_MODEL_SIZE = 6
_MAX_NATURAL = 12
_MAX_FORMS = 24
_MAX_REFINEMENTS = 8
_MAX_STATES = 256
_MAX_SIZES = 64


def find_model(setting: Setting, deadline: Deadline) -> Model | None:
    """Sorts of two members or more are tried first: a sort of one makes too much true."""
    space = ModelSpace(setting)
    orders = [*range(2, MAX_MODEL_SIZE + 1), 1]
    ranked = islice(product(orders, repeat=len(space.sorts)), MAX_MODEL_SIZE**4)
    uniform = [(size,) * len(space.sorts) for size in orders]
    by_cost = sorted({*ranked, *uniform}, key=lambda sizes: (sum(map(orders.index, sizes)), sizes))
    for chosen in dict.fromkeys([*by_cost[:_MAX_SIZES], *uniform]):
        sizes = dict(zip(space.sorts, chosen, strict=True))
        with suppress(TooLarge):
            if deadline.passed or space.rules_out(sizes, deadline.share(0.1)):
                continue
            for forms in space.forms:
                frame = Frame(space, sizes, forms)
                if (point := frame.search(deadline.share(0.3))) is not None:
                    return frame.model(point)
    return None


class ModelSpace:
    """The models of some assumptions, or with a `claim`, those in which it is false."""

    def __init__(self, setting: Setting, claim: Term | None = None) -> None:
        self.claim = claim
        terms = [h.statement for h in setting.assumptions] + ([claim] if claim else [])
        used = set().union(*map(symbols_in, terms))
        waiting = list(used)
        while waiting:
            symbol = waiting.pop()
            functions = (
                [setting.definitions[symbol]]
                if symbol in setting.definitions
                else setting.candidates.get(symbol, ())
            )
            terms += [function.body for function in functions]
            waiting += (new := {s for function in functions for s in symbols_in(function.body)} - used)
            used |= new
        self.sorts = finite_sorts(setting, used, terms)
        self.free = [s for s in setting.symbols if s in used and s not in setting.definitions]
        symbols = dict(setting.symbols)
        choices = {
            s: [*setting.candidates.get(s, ()), *_templates(s, symbols)]
            for s in self.free
            if not symbols[s].is_tabular
        }
        self.setting = replace(setting, symbols=symbols)
        picks = islice(product(*(range(len(options)) for options in choices.values())), _MAX_FORMS**2)
        self.forms = [
            {symbol: choices[symbol][n] for symbol, n in zip(choices, pick, strict=True)}
            for pick in sorted(picks, key=sum)[:_MAX_FORMS]
        ]
        """The closed forms to try, for all the symbols that need one."""

    def rules_out(self, sizes: Mapping[str, int], deadline: Deadline) -> bool:
        """Whether Z3 shows that there is none of these sizes, whatever the closed forms."""
        grounding = Grounding(self.setting, sizes, {})
        conditions = [call("not", _at_unknowns(grounding, self.claim))] if self.claim else []
        statements = [h.statement for h in self.setting.assumptions if not h.general]
        conditions += [case for s in statements if not _real_variables(s) for case in grounding.cases(s)]
        seen = {
            arg: None
            for unknown in grounding.unknowns.values()
            if unknown.symbol in self.setting.symbols
            for arg, sort in zip(
                unknown.arguments, self.setting.symbols[unknown.symbol].arguments, strict=True
            )
            if sort == REAL
        }
        for statement in filter(_real_variables, statements):
            labels = sorted(statement.names)
            ranges = [
                grounding.members(s) if is_finite(s := variable_sort(v)) else [*seen] if s == REAL else []
                for v in labels
            ]
            conditions += [
                grounding.ground(statement, dict(zip(labels, p, strict=True))) for p in product(*ranges)
            ]
        conditions += [_within_sort(grounding, label, exactly=False) for label in grounding.unknowns]
        encoding = Encoding()
        encoding.require(encoding.value(all_of(conditions)))
        return solve(encoding, deadline) == "unsat"


class Frame:
    """The models with given sizes and closed forms. What is left open is a finite list of unknowns."""

    def __init__(self, space: ModelSpace, sizes: Mapping[str, int], forms: Mapping[str, Function]) -> None:
        self._space = space
        self.grounding = grounding = Grounding(space.setting, sizes, forms)
        for symbol in space.free:
            arguments, result = space.setting.symbols[symbol]
            for members in product(*map(grounding.members, arguments)) if symbol not in forms else ():
                grounding.unknown(symbol, members, result)
        assumptions = space.setting.assumptions
        cases = [case for h in assumptions if not h.general for case in grounding.cases(h.statement)]
        self._general = [hypothesis for hypothesis in assumptions if hypothesis.general]
        self._general_cases = {h: [*grounding.cases(h.statement)] for h in self._general}
        self.denial = call("not", _at_unknowns(grounding, space.claim)) if space.claim else TRUE
        self._universal = [case for case in cases if case.names - grounding.unknowns.keys()]
        self.conditions = [case for case in cases if case.names <= grounding.unknowns.keys()]
        """Necessary for the assumptions. `meets_assumptions` adds to them what it learns."""
        self.conditions += [_within_sort(grounding, label, exactly=True) for label in grounding.unknowns]
        constants = [
            name(k)
            for k, u in grounding.unknowns.items()
            if not u.arguments and u.sort == REAL and u.symbol in space.free
        ]
        for case in self._universal:
            labels = sorted(case.names - grounding.unknowns.keys())
            if all(variable_sort(label) == REAL for label in labels):
                corners = islice(product(constants[:2], repeat=len(labels)), 4)
                self.conditions += [_at(case, dict(zip(labels, corner, strict=True))) for corner in corners]

    def search(self, deadline: Deadline, *extra: Term) -> Point | None:
        """A confirmed value for each unknown."""
        for _ in range(_MAX_REFINEMENTS):
            solution = _solve(all_of([*self.conditions, self.denial, *extra]), deadline)
            if not isinstance(solution, Solution):
                break
            point = dict.fromkeys(self.grounding.unknowns, Fraction(0)) | solution.point
            known = len(self.conditions)
            if self.meets_assumptions(point, deadline) and holds_exactly(self.denial, point):
                return point
            if len(self.conditions) == known:
                break
        return None

    def meets_assumptions(self, point: Point, deadline: Deadline) -> bool:
        if not holds_exactly(all_of(self.conditions), point):
            return False
        values = {label: term_of(value) for label, value in point.items()}
        if (claim := all_of(_at(case, values) for case in self._universal)) != TRUE:
            naturals = [compare(name(v), ">=", 0) for v in sorted(claim.names) if variable_sort(v) == NAT]
            solution = _solve(all_of(naturals), deadline, unless=claim)
            if isinstance(solution, Solution):
                labels = frozenset().union(*(case.names for case in self._universal)) - point.keys()
                where = {label: term_of(solution.point.get(label, Fraction(0))) for label in labels}
                self.conditions += [_at(case, where) for case in self._universal]
            if solution != "unsat":
                return False
        return all(self._holds_in_general(hypothesis, values, deadline) for hypothesis in self._general)

    def _holds_in_general(
        self, hypothesis: Hypothesis, values: Mapping[str, Term], deadline: Deadline
    ) -> bool:
        """For every table of its general symbols, with the other symbols as in this model."""
        grounding = self.grounding
        if not hypothesis.general.isdisjoint(grounding.forms):
            return False
        varying = {k: u for k, u in grounding.unknowns.items() if u.symbol in hypothesis.general}
        fixed = {label: value for label, value in values.items() if label not in varying}
        # A premise with real variables is left out, which only asks for more.
        premises = [
            p.statement
            for p in hypothesis.premises
            if not p.is_definition and not _real_variables(p.statement)
        ]
        given = _at(all_of(case for premise in premises for case in grounding.cases(premise)), fixed)
        claim = _at(all_of(self._general_cases[hypothesis]), fixed)
        finite = {label: grounding.members(u.sort) for label, u in varying.items() if is_finite(u.sort)}
        states = list(islice(product(*finite.values()), _MAX_STATES + 1))
        return len(states) <= _MAX_STATES and all(
            _solve(_at(given, state), deadline, unless=_at(claim, state)) == "unsat"
            for state in (dict(zip(finite, members, strict=True)) for members in states)
        )

    def model(self, point: Point) -> Model:
        grounding, claim = self.grounding, self._space.claim
        tables: dict[str, dict[tuple[int, ...], Number]] = {}
        for label, unknown in grounding.unknowns.items():
            tables.setdefault(unknown.symbol, {})[tuple(int(a.value) for a in unknown.arguments)] = point[
                label
            ]
        sides = None
        if claim and (relation := guarded(claim)[1]).op in COMPARISONS:
            left, right = (value_at(_at_unknowns(grounding, side), point) for side in relation.args)
            sides = left, right
        formulas = {
            symbol: display(
                compare(
                    Term("apply", tuple(map(name, parameters)), symbol), "==", _with_constants(body, tables)
                )
            )
            for symbol, (parameters, body) in grounding.forms.items()
        }
        symbols = grounding.setting.symbols
        wanted = set(self._space.free).union(*map(symbols_in, formulas.values()))
        shown = [symbol for symbol in tables if symbol in wanted]
        return Model(
            dict(grounding.sizes),
            {symbol: tables[symbol] for symbol in shown},
            {symbol: (*symbols[symbol].arguments, symbols[symbol].result) for symbol in shown},
            formulas,
            {label.partition(":")[0]: tables[label][()] for label in sorted(claim.names if claim else ())},
            sides,
        )


def holds_exactly(condition: Term, point: Point) -> bool:
    try:
        return holds_at(condition, point)
    except (Undefined, Unsettled):
        return False


def _solve(condition: Term, deadline: Deadline, unless: Term = FALSE) -> Solution | str:
    """A point at which the condition holds, and `unless` is false or undefined."""
    encoding = Encoding()
    encoding.require(encoding.holds(condition))
    encoding.require(f"(not {encoding.holds(unless)})")
    return solve(encoding, deadline)


def _at(term: Term, values: Mapping[str, Term]) -> Term:
    return rewrite(
        term, lambda part: values.get(str(part.label), part) if part.op == "name" else folded(part)
    )


def _at_unknowns(grounding: Grounding, term: Term) -> Term:
    return grounding.ground(term, {v: grounding.unknown(v, (), variable_sort(v)) for v in sorted(term.names)})


def _real_variables(statement: Term) -> bool:
    return not all(is_finite(variable_sort(label)) for label in statement.names)


def _within_sort(grounding: Grounding, label: str, *, exactly: bool) -> Term:
    """A natural number is one of the first few if the sort must be met exactly, else any number from 0 up."""
    sort = grounding.unknowns[label].sort
    if sort == REAL or (sort == NAT and not exactly):
        return TRUE if sort == REAL else compare(name(label), ">=", 0)
    members = map(number, range(_MAX_NATURAL + 1)) if sort == NAT else grounding.members(sort)
    return any_of(compare(name(label), "==", member) for member in members)


def _templates(symbol: str, symbols: dict[str, Symbol]) -> Iterator[Function]:
    """Constant, then linear, then with kinks and squares. The coefficients are new tables, added to `symbols`."""
    arguments, result = symbols[symbol]
    parameters: tuple[str, ...] = ()
    for sort in arguments:
        parameters += (fresh(f"{'i' if is_finite(sort) else 'u'}:{sort}", parameters),)
    indices = tuple(name(label) for label in parameters if is_finite(variable_sort(label)))
    reals = [name(label) for label in parameters if not is_finite(variable_sort(label))]
    linear: Sequence[Term] = [number(1), *reals]
    kinks = [call("max", v - u, 0) for u, v in combinations(reals, 2)]
    families = [linear[:1], linear, [*linear, *kinks, *(u**2 for u in reals)]]
    for features in families if result == REAL else families[:1]:
        parts = []
        for position, feature in enumerate(features):
            table = f"{symbol}'{position}"
            symbols[table] = Symbol(tuple(filter(is_finite, arguments)), result)
            parts.append(Term("apply", indices, table) * feature)
        yield Function(parameters, add(parts))


def _with_constants(body: Term, tables: Mapping[str, Mapping[tuple[int, ...], Number]]) -> Term:
    """A closed form with each coefficient written in, where it is the same throughout its table."""

    def step(part: Term) -> Term:
        if part.op != "apply":
            return folded(part) if part.op in ("add", "mul") else part
        values = set(tables.get(str(part.label), {(): Fraction(0)}).values())
        return term_of(values.pop()) if "'" in str(part.label) and len(values) == 1 else part

    return rewrite(body, step)
