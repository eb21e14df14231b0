"""Concrete models of assumptions, and of a claim's negation with them.

A table of values is no model of a symbol with real arguments. Such a symbol gets a closed form: one of the
file's candidates, or a template with unknown coefficients.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice, product

from symbolic.conditions.solver import solve
from symbolic.deadline import Deadline
from symbolic.kernel.sorts import REAL, Symbol, is_finite, variable_sort
from symbolic.kernel.syntax import Function, PastLimit, fresh, symbols_in
from symbolic.language.smt import Encoding
from symbolic.language.terms import ONE, ZERO, Term, add, all_of, call, name, subterms
from symbolic.structures.frames import EFFORT, Frame
from symbolic.structures.grounding import Grounding, has_real_variables
from symbolic.structures.model import Model
from symbolic.structures.setting import Setting, is_tabular

MAX_MODEL_SIZE = 6
_MAX_FORMS = 24
_MAX_SIZES = 64
_MAX_FRAMES = 60


def find_model(setting: Setting, deadline: Deadline) -> Model | None:
    """Sorts of two members or more are tried first: a sort of one makes too much true."""
    space = ModelSpace(setting)
    orders = [*range(2, MAX_MODEL_SIZE + 1), 1]
    uniform = [(size,) * len(space.sorts) for size in orders]
    mixed = islice(product(orders, repeat=len(space.sorts)), MAX_MODEL_SIZE**4)
    by_cost = sorted(mixed, key=lambda sizes: sum(map(orders.index, sizes)))
    frames_left = _MAX_FRAMES
    for chosen in dict.fromkeys([*by_cost[:_MAX_SIZES], *uniform]):
        sizes = dict(zip(space.sorts, chosen, strict=True))
        with suppress(PastLimit, RecursionError):
            if deadline.passed or not frames_left or space.rules_out(sizes, deadline):
                continue
            for forms in space.forms[:frames_left]:
                frames_left -= 1
                frame = space.frame(sizes, forms)
                if (point := frame.search(deadline)) is not None:
                    return frame.model(point)
    return None


class ModelSpace:
    """The models of some assumptions, or with a `claim`, those in which it is false."""

    def __init__(self, setting: Setting, claim: Term | None = None) -> None:
        self._claim = claim
        hypotheses = (h for assumption in setting.assumptions for h in (assumption, *assumption.premises))
        terms = [h.statement for h in hypotheses if not h.is_definition] + ([claim] if claim else [])
        used: set[str] = set()
        for term in terms:  # the list grows on the way
            for symbol in symbols_in(term) - used:
                used.add(symbol)
                definition = setting.definitions.get(symbol)
                terms += [
                    f.body for f in ([definition] if definition else setting.candidates.get(symbol, ()))
                ]
        symbols = dict(setting.symbols)
        sorts = {sort for symbol in used for sort in (*symbols[symbol].arguments, symbols[symbol].result)}
        sorts |= {variable_sort(p.label) for term in terms for p in subterms(term) if p.op in ("name", "sum")}
        self.sorts = sorted(filter(is_finite, sorts))
        self._free = [symbol for symbol in symbols if symbol in used and symbol not in setting.definitions]
        choices = {
            symbol: [*setting.candidates.get(symbol, ()), *_templates(symbol, symbols)]
            for symbol in self._free
            if not is_tabular(symbols[symbol])
        }
        self._setting = replace(setting, symbols=symbols)
        picks = islice(product(*(range(len(options)) for options in choices.values())), _MAX_FORMS**2)
        self.forms = [
            {symbol: choices[symbol][n] for symbol, n in zip(choices, pick, strict=True)}
            for pick in sorted(picks, key=sum)[:_MAX_FORMS]
        ]
        """The closed forms to try, for all the symbols that need one."""

    def frame(self, sizes: Mapping[str, int], forms: Mapping[str, Function], *, denied: bool = True) -> Frame:
        """Without `denied`, the claim plays no part."""
        return Frame(Grounding(self._setting, sizes, forms), self._free, self._claim if denied else None)

    def rules_out(self, sizes: Mapping[str, int], deadline: Deadline) -> bool:
        """Whether Z3 shows that there is none of these sizes, whatever the closed forms."""
        grounding = Grounding(self._setting, sizes, {})
        conditions = [call("not", grounding.at_unknowns(self._claim))] if self._claim else []
        statements = [h.statement for h in self._setting.assumptions if not h.general]
        conditions += [case for s in statements if not has_real_variables(s) for case in grounding.cases(s)]
        points = grounding.real_arguments or grounding.constants[:2] or [ZERO, ONE]
        for statement in filter(has_real_variables, statements):
            conditions += grounding.cases(statement, points)
        encoding = Encoding()
        encoding.require(encoding.value(all_of([*conditions, *grounding.ranges(exact=False)])))
        return solve(encoding, deadline, effort=EFFORT) == "unsat"


def _templates(symbol: str, symbols: dict[str, Symbol]) -> Iterator[Function]:
    """Constant, linear, and then with kinks and squares. The coefficients are new tables in `symbols`."""
    arguments, result = symbols[symbol]
    parameters: tuple[str, ...] = ()
    for sort in arguments:
        parameters += (fresh(f"{'i' if is_finite(sort) else 'u'}:{sort}", parameters),)
    indices = tuple(name(label) for label in parameters if is_finite(variable_sort(label)))
    reals = [name(label) for label in parameters if not is_finite(variable_sort(label))]
    kinks = [call("max", v - u, 0) for u, v in combinations(reals, 2)]
    features = [ONE, *reals, *kinks, *(u**2 for u in reals)] if result == REAL else [ONE]
    parts = []
    for position, feature in enumerate(features):
        table = f"{symbol}_{position}"
        while table in symbols:
            table += "a"
        symbols[table] = Symbol(tuple(filter(is_finite, arguments)), result)
        parts.append(Term("apply", indices, table) * feature)
        if len(parts) in (1, 1 + len(reals), len(features)):
            yield Function(parameters, add(parts))
