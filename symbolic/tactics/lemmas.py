"""A lemma at other sorts and with formulas for its symbols, given or found by matching it with a goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias

from symbolic.kernel.rules import Hypothesis, Kernel, Theorem, as_function, specialised
from symbolic.kernel.sorts import NUMBERS, resort, split_sort, variable_sort
from symbolic.kernel.syntax import (
    ANALYTIC,
    Function,
    Rejected,
    fresh,
    replace_sorts,
    replace_symbols,
    sort_of,
    substitute,
)
from symbolic.language.terms import BINDERS, QUANTIFIERS, Term, all_of, name
from symbolic.tactics.matching import Premise, free_parts, parts_of
from symbolic.tactics.quantifiers import at_any, quantified

Functions: TypeAlias = dict[str, Function]

_MAX_MATCHES = 8
_SHAPES = BINDERS.keys() - QUANTIFIERS


@dataclass(frozen=True)
class Lemma:
    """The `generic` symbols of the theorem are to be replaced, by `functions` as far as those go."""

    theorem: Theorem
    generic: frozenset[str]
    functions: Mapping[str, Function] = field(default_factory=dict)
    values: Mapping[str, Term] = field(default_factory=dict)
    """For some of its variables."""

    def at(self, kernel: Kernel, functions: Mapping[str, Function]) -> Premise:
        """Each assumption that the functions change becomes a condition in front of the statement."""
        sorts = sorts_for(kernel, functions, self.values)
        # The functions' own variables and the lemma's must not be taken for each other.
        apart = {label: f"'{label}" for function in functions.values() for label in function.free}
        hidden = {label: f"''{n}{label}" for n, label in enumerate(sorted(self.theorem.statement.names))}
        theorem = _specialised(
            kernel,
            kernel.instantiate(self.theorem, _as_names(hidden)),
            {symbol: _renamed(function, apart) for symbol, function in functions.items()},
            sorts,
        )
        fixed = frozenset(apart).union(*(value.names for value in self.values.values()))
        values, taken = {new: name(old) for old, new in apart.items()}, set(fixed)
        for label, stand_in in hidden.items():
            taken.add(own := fresh(_resorted(label, sorts), taken))
            values[_resorted(stand_in, sorts)] = self.values.get(label, name(own))
        return Premise(kernel.instantiate(theorem, values), fixed)

    def matches(self, kernel: Kernel, terms: Iterable[Term]) -> list[Functions]:
        """Ways to give every generic symbol a formula, so that the lemma's sums are among the terms'."""
        parts = (part for term in terms for part in free_parts(term, ["choose"]))
        targets = dict.fromkeys(part for part in parts if part.op in _SHAPES)
        partial: list[Functions] = []
        for pattern in dict.fromkeys(
            p for p, _ in parts_of(self.theorem.statement, _SHAPES) if p.op in _SHAPES
        ):
            for target in targets:
                found: Functions = {}
                if self._match(pattern, target, {}, found) and found and found not in partial:
                    partial.append(found)
        partial.sort(key=len, reverse=True)
        complete = islice(self._completed(kernel, dict(self.functions), partial), _MAX_MATCHES**2)
        return list({frozenset(found.items()): found for found in complete}.values())[:_MAX_MATCHES]

    def _match(self, pattern: Term, target: Term, indices: Mapping[str, str], found: Functions) -> bool:
        """`indices` has the target's name for each bound variable of the pattern."""
        if pattern.op == "apply" and pattern.label in self.generic:
            return self._match_symbol(pattern, target, indices, found)
        if pattern.op == "name":
            own = indices.get(str(pattern.label))
            return target == name(own) if own else target.names.isdisjoint(indices.values())
        if pattern.op != target.op or len(pattern.args) != len(target.args):
            return False
        if pattern.op in BINDERS:
            indices = {**indices, str(pattern.label): str(target.label)}
        elif pattern.label != target.label:
            return False
        return all(self._match(p, t, indices, found) for p, t in zip(pattern.args, target.args, strict=True))

    def _match_symbol(
        self, pattern: Term, target: Term, indices: Mapping[str, str], found: Functions
    ) -> bool:
        """f(i, j) at bound variables fits anything. g(...) at one other argument fits one like it."""
        if all(arg.op == "name" and arg.label in indices for arg in pattern.args):
            function = Function(tuple(indices[str(arg.label)] for arg in pattern.args), target)
            found.setdefault(str(pattern.label), function)
            return function.free.isdisjoint(indices.values())
        varying = [n for n, arg in enumerate(target.args) if not arg.names.isdisjoint(indices.values())]
        if len(pattern.args) != 1 or len(varying) != 1 or target.op not in ("apply", "pow", "abs", *ANALYTIC):
            return False
        parameter, args = fresh("u:Real", target.names), list(target.args)
        inner, args[varying[0]] = args[varying[0]], name(parameter)
        found.setdefault(str(pattern.label), Function((parameter,), target.with_args(args)))
        return self._match(pattern.args[0], inner, indices, found)

    def _completed(
        self, kernel: Kernel, functions: Functions, partial: list[Functions]
    ) -> Iterator[Functions]:
        if not (missing := self.generic - functions.keys()):
            yield functions
            return
        for more in (found for found in partial if min(missing) in found):
            if all(_agree(kernel, functions.get(symbol, f), f) for symbol, f in more.items()):
                yield from self._completed(kernel, more | functions, partial)

    def facts(self, kernel: Kernel, terms: Iterable[Term]) -> Iterator[Premise]:
        for functions in self.matches(kernel, terms):
            with suppress(Rejected):
                yield self.at(kernel, functions)


def _agree(kernel: Kernel, first: Function, second: Function) -> bool:
    if [*map(variable_sort, first.parameters)] != [*map(variable_sort, second.parameters)]:
        return False
    points = [name(f"'{n}{label}") for n, label in enumerate(first.parameters)]
    left, right = (substitute(f.body, dict(zip(f.parameters, points, strict=True))) for f in (first, second))
    return kernel.normal(left) == kernel.normal(right)


def _as_names(labels: Mapping[str, str]) -> dict[str, Term]:
    return {old: name(new) for old, new in labels.items()}


def _renamed(function: Function, labels: Mapping[str, str]) -> Function:
    own = {old: new for old, new in labels.items() if old not in function.parameters}
    return function._replace(body=substitute(function.body, _as_names(own)))


def _resorted(label: str, sorts: Mapping[str, str]) -> str:
    stem, _, sort = label.partition(":")
    return f"{stem}:{resort(sort, sorts)}"


def sorts_for(
    kernel: Kernel, functions: Mapping[str, Function], values: Mapping[str, Term]
) -> dict[str, str]:
    """The sorts that must stand for those of the symbols and variables, for these formulas to fit them."""
    pairs = [(variable_sort(label), sort_of(value, kernel.symbols)) for label, value in values.items()]
    for symbol, (parameters, body) in functions.items():
        arguments, result = kernel.symbols[symbol]
        pairs += [*zip(arguments, map(variable_sort, parameters), strict=False)]
        pairs.append((result, sort_of(body, kernel.symbols)))
    sorts: dict[str, str] = {}
    while pairs:
        old, new = pairs.pop()
        if parts := split_sort(old):
            pairs += zip(parts, split_sort(new) or (), strict=False)
        elif old not in NUMBERS and sorts.setdefault(old, new) != new:
            raise Rejected(f"the sort {old} would have to be both {sorts[old]} and {new}")
    return {old: new for old, new in sorts.items() if old != new}


def written_out(
    kernel: Kernel, theorem: Theorem, functions: Functions, sorts: Mapping[str, str]
) -> Functions:
    """The functions, and one for each definition under the theorem that they or the sorts change."""
    functions = dict(functions)
    definitions = {h.name: h for h in theorem.hypotheses if h.is_definition}
    for symbol in [symbol for symbol in kernel.symbols if symbol in definitions and symbol not in functions]:
        if kernel.changes(definitions[symbol], functions, sorts):
            if definitions[symbol].statement.op == "and":
                raise Rejected(f"{symbol} is recursive, so it needs an instance that comes after it")
            parameters, body = as_function(replace_sorts(definitions[symbol].statement, sorts))[1]
            functions[symbol] = Function(parameters, replace_symbols(body, functions))
    return functions


def _specialised(kernel: Kernel, theorem: Theorem, functions: Functions, sorts: Mapping[str, str]) -> Theorem:
    functions = written_out(kernel, theorem, functions, sorts)
    changed = [
        h for h in sorted(theorem.hypotheses, key=lambda h: h.name) if kernel.changes(h, functions, sorts)
    ]
    conditions: dict[Hypothesis, tuple[Term, int]] = {}
    for hypothesis in changed:
        if not hypothesis.is_definition:
            moved = replace_sorts(hypothesis.statement, sorts)
            condition = quantified("all", sorted(moved.names), replace_symbols(moved, functions))
            conditions[hypothesis] = condition, len(moved.names)
    guard = all_of(condition for condition, _ in conditions.values())
    proofs = {}
    for hypothesis in changed:
        condition, depth = conditions.get(hypothesis, (guard, 0))
        laws = [at_any(kernel, condition, depth)] if depth else []
        proofs[hypothesis] = kernel.arithmetic(
            specialised(hypothesis.statement, functions, guard, sorts), laws
        )
    return kernel.specialise(theorem, functions, guard, proofs, sorts)
