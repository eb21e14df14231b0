"""The models with given sizes and closed forms, and the test that a point is one of them.

Each assumption with real variables is shown for all their values. Everything else is evaluated exactly.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from symbolic.conditions.solver import Answer, solve
from symbolic.conditions.solver import Model as Solution
from symbolic.deadline import Deadline
from symbolic.kernel.rules import Hypothesis
from symbolic.kernel.sorts import NAT, REAL, is_finite, variable_sort
from symbolic.kernel.syntax import Function, PastLimit, guarded, require_short, symbols_in
from symbolic.language.exact import Point, Undefined, holds_at, value_at
from symbolic.language.reals import Number, Unsettled, term_of
from symbolic.language.smt import Encoding
from symbolic.language.terms import COMPARISONS, FALSE, TRUE, Term, all_of, call, compare, name, rewrite
from symbolic.structures.grounding import Grounding, at, folded, has_real_variables
from symbolic.structures.model import Model
from symbolic.structures.setting import Setting

EFFORT = 1_000_000
"""Z3's resource units for one question."""
_MAX_REFINEMENTS = 8
_MAX_STATES = 256


def _solve(condition: Term, deadline: Deadline, unless: Term = FALSE) -> Answer:
    """A point at which the condition holds, and `unless` is false or undefined."""
    encoding = Encoding()
    encoding.require(encoding.holds(condition))
    encoding.require(f"(not {encoding.holds(unless)})")
    return solve(encoding, deadline, effort=EFFORT)


def holds_exactly(condition: Term, point: Point) -> bool:
    try:
        return holds_at(condition, point)
    except (Undefined, Unsettled):
        return False


class Frame:
    """What is left open is a list of unknowns: the tables of `free`, and the variables of the claim."""

    def __init__(self, grounding: Grounding, free: Sequence[str], claim: Term | None) -> None:
        self.grounding, self._free, self._claim = grounding, free, claim
        setting: Setting = grounding.setting
        for symbol in free:
            arguments, result = setting.symbols[symbol]
            if symbol not in grounding.forms:
                for members in product(*map(grounding.members, arguments)):
                    grounding.unknown(symbol, members, result)
        cases = [case for h in setting.assumptions if not h.general for case in grounding.cases(h.statement)]
        self._general = {h: all_of(grounding.cases(h.statement)) for h in setting.assumptions if h.general}
        self.denial = call("not", grounding.at_unknowns(claim)) if claim else TRUE
        unknowns = grounding.unknowns.keys()
        self._universal = [case for case in cases if case.names - unknowns]
        self.conditions = [*(case for case in cases if case.names <= unknowns), *grounding.ranges(exact=True)]
        """Necessary for the assumptions. `meets_assumptions` adds to them what it learns."""
        for case in self._universal:
            labels = sorted(case.names - unknowns)
            if all(variable_sort(label) == REAL for label in labels):
                corners = islice(product(grounding.constants[:2], repeat=len(labels)), 4)
                self.conditions += [at(case, dict(zip(labels, corner, strict=True))) for corner in corners]

    def search(self, deadline: Deadline, fixed: Mapping[str, Term] | None = None) -> Point | None:
        """A confirmed value for each unknown, with those that are `fixed` as given."""
        extra = [compare(name(label), "==", value) for label, value in (fixed or {}).items()]
        for _ in range(_MAX_REFINEMENTS):
            known = len(self.conditions)
            solution = _solve(all_of([*self.conditions, self.denial, *extra]), deadline)
            if not isinstance(solution, Solution):
                break
            point = dict.fromkeys(self.grounding.unknowns, Fraction(0)) | solution.point
            if self.meets_assumptions(point, deadline) and holds_exactly(self.denial, point):
                return point
            if len(self.conditions) == known:
                break
        return None

    def meets_assumptions(self, point: Point, deadline: Deadline) -> bool:
        if not holds_exactly(all_of(self.conditions), point):
            return False
        values = {label: term_of(value) for label, value in point.items()}
        if (claim := all_of(at(case, values) for case in self._universal)) != TRUE:
            naturals = [compare(name(v), ">=", 0) for v in sorted(claim.names) if variable_sort(v) == NAT]
            solution = _solve(all_of(naturals), deadline, unless=claim)
            if isinstance(solution, Solution):
                labels = frozenset[str]().union(*(case.names for case in self._universal)) - point.keys()
                where = {label: term_of(solution.point.get(label, Fraction(0))) for label in labels}
                self.conditions += [at(case, where) for case in self._universal]
            if solution != "unsat":
                return False
        return all(self._holds_in_general(hypothesis, values, deadline) for hypothesis in self._general)

    def _holds_in_general(
        self, hypothesis: Hypothesis, values: Mapping[str, Term], deadline: Deadline
    ) -> bool:
        """For every table of its general symbols, with the other symbols as in this model."""
        grounding = self.grounding
        # A closed form that mentioned a general symbol would vary with it.
        in_forms = set(grounding.forms).union(*(symbols_in(form.body) for form in grounding.forms.values()))
        if not hypothesis.general.isdisjoint(in_forms):
            return False
        varying = {label: u for label, u in grounding.unknowns.items() if u.symbol in hypothesis.general}
        fixed = {label: value for label, value in values.items() if label not in varying}
        # A premise with real variables is left out, which only asks for more.
        premises = [p.statement for p in hypothesis.premises if not p.is_definition]
        cases = (
            case
            for premise in premises
            if not has_real_variables(premise)
            for case in grounding.cases(premise)
        )
        given, claim = at(all_of(cases), fixed), at(self._general[hypothesis], fixed)
        finite = {label: grounding.members(u.sort) for label, u in varying.items() if is_finite(u.sort)}
        states = [
            dict(zip(finite, s, strict=True)) for s in islice(product(*finite.values()), _MAX_STATES + 1)
        ]
        return len(states) <= _MAX_STATES and all(
            _solve(at(given, state), deadline, unless=at(claim, state)) == "unsat" for state in states
        )

    def model(self, point: Point) -> Model:
        grounding, claim = self.grounding, self._claim
        symbols = grounding.setting.symbols
        tables: dict[str, dict[tuple[int, ...], Number]] = {}
        for label, (symbol, arguments, _) in grounding.unknowns.items():
            tables.setdefault(symbol, {})[tuple(int(member.value) for member in arguments)] = point[label]
        sides = None
        if claim and (relation := guarded(claim)[1]).op in COMPARISONS:
            left, right = (value_at(grounding.at_unknowns(side), point) for side in relation.args)
            with suppress(PastLimit):
                require_short(*(side for side in (left, right) if isinstance(side, Fraction)))
                sides = left, right
        formulas = {symbol: self._formula(symbol, form, tables) for symbol, form in grounding.forms.items()}
        wanted = set(self._free).union(*map(symbols_in, formulas.values()))
        shown = [symbol for symbol in tables if symbol in wanted]
        return Model(
            dict(grounding.sizes),
            {symbol: tables[symbol] for symbol in shown},
            {symbol: (*symbols[symbol].arguments, symbols[symbol].result) for symbol in shown},
            formulas,
            {label.partition(":")[0]: tables[label][()] for label in sorted(claim.names if claim else ())},
            sides,
        )

    def _formula(
        self, symbol: str, form: Function, tables: Mapping[str, Mapping[tuple[int, ...], Number]]
    ) -> Term:
        """With each coefficient of a template written in, where it is the same throughout its table."""

        def step(part: Term) -> Term:
            if part.op == "apply" and part.label not in self._free:
                values = set(tables.get(str(part.label), {(): Fraction(0)}).values())
                return term_of(values.pop()) if len(values) == 1 else part
            return folded(part) if part.op in ("add", "mul") and not symbols_in(part) else part

        head = Term("apply", tuple(map(name, form.parameters)), symbol)
        return compare(head, "==", rewrite(form.body, step))
