"""Names for the long and the repeated parts of a derivation, so that no line of it is very long."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count

from symbolic.derive.steps import DEFINITION, KERNEL, Derivation, DerivationStep, applied, equation
from symbolic.language.terms import Term, name, subterms
from symbolic.language.text import to_text

LINE = 86
"""Characters."""
_WORTH_A_NAME = 14
_LETTERS = "ABCDKLQSTVWYZ"


def with_names(derivation: Derivation) -> Derivation:
    """Every name is defined by a step before its first use. The result itself stays explicit."""
    formulas = [derivation.result, *(step.formula for part in derivation.parts for step in part.steps)]
    letters = chain(_LETTERS, (f"A_{number}" for number in count(1)))
    names = _Names({str(node.label) for formula in formulas for node in subterms(formula)}, letters)
    parts = [replace(part, steps=names.in_steps(part.steps)) for part in derivation.parts]
    brief = names.shortened(derivation.brief or derivation.result, ())
    parts[-1] = replace(parts[-1], steps=(*parts[-1].steps, *names.taken()))
    return replace(derivation, parts=tuple(parts), brief=brief)


def abbreviated(formula: Term) -> tuple[Term, list[DerivationStep]]:
    """A rule's formula, and the definitions of its names, which no derivation uses."""
    names = _Names({str(node.label) for node in subterms(formula)}, (f"c_{number}" for number in count(1)))
    return names.shortened(formula, ()), names.taken()


def length(term: Term) -> int:
    return len(to_text(term, proof=True))


def _pieces(term: Term) -> tuple[Term, ...]:
    """The parts that may stand on lines of their own."""
    return term.args if term.op in ("add", "or") else (term,)


class _Names:
    def __init__(self, used: set[str], letters: Iterator[str]) -> None:
        self._unused = (letter for letter in letters if letter not in used)
        self._names: dict[Term, Term] = {}
        self._definitions: list[DerivationStep] = []

    def taken(self) -> list[DerivationStep]:
        definitions, self._definitions = self._definitions, []
        return definitions

    def in_steps(self, steps: tuple[DerivationStep, ...]) -> tuple[DerivationStep, ...]:
        done: list[DerivationStep] = []
        start, variables = 0, tuple[Term, ...]()
        for step in steps:
            if step.role != "continues":
                start, subject = len(done), step.formula.args[0] if step.role == "opens" else name("")
                variables = tuple(arg for arg in subject.args if subject.op == "apply" and arg.op == "name")
            formula = step.formula if step.evidence == KERNEL else self._formula(step, done, variables)
            definitions = self.taken()
            done[start:start] = definitions
            start += len(definitions)
            done.append(replace(step, formula=formula))
        return tuple(done)

    def _formula(self, step: DerivationStep, done: list[DerivationStep], variables: tuple[Term, ...]) -> Term:
        if step.role == "states":
            return self.shortened(step.formula, ())
        left = done[-1].formula.args[1] if step.role == "continues" else step.formula.args[0]
        right = self.shortened(step.formula.args[1], variables)
        if step.role == "names":
            self._names[right] = left
        return step.formula.with_args([left, right])

    def shortened(self, term: Term, variables: tuple[Term, ...]) -> Term:
        """A name for a part that has some of the `variables` is a function of them."""
        term = self._replaced(term)
        while part := _part_to_name(term):
            letter, used = next(self._unused), [v for v in variables if v.label in part.names]
            symbol = applied(letter, *used) if used else name(letter)
            value = self.shortened(part, variables)
            self._definitions.append(equation("an abbreviation", symbol, value, DEFINITION))
            self._names[value] = symbol
            term = self._replaced(_with(term, part, symbol))
        return term

    def _replaced(self, term: Term) -> Term:
        for part, symbol in self._names.items():
            term = _with(term, part, symbol)
        return term


def _binds(term: Term) -> bool:
    """A part of a sum or an expectation has no meaning outside it."""
    return term.op == "sum" or (term.op == "apply" and term.label == "E")


def _with(term: Term, part: Term, symbol: Term) -> Term:
    if term == part:
        return symbol
    return term if _binds(term) else term.with_args(_with(arg, part, symbol) for arg in term.args)


def _parts(term: Term) -> Iterator[Term]:
    """Each occurrence of each number-valued part."""
    for arg in () if _binds(term) else term.args:
        if arg.args and not arg.is_condition and arg.op != "neg":
            yield arg
        yield from _parts(arg)


def _part_to_name(term: Term) -> Term | None:
    """The part whose name saves most among those that recur, or else the longest of an overlong piece."""
    if length(term) <= LINE:
        return None
    sides = (term.args[0], *_pieces(term.args[1])) if term.op == "==" else _pieces(term)
    overlong = [piece for piece in sides if length(piece) > LINE]
    times = Counter(_parts(term))
    # To a reader, a*b*c has no part a*b.
    whole = [part for part in times if part.op not in ("mul", "sum") and length(part) >= _WORTH_A_NAME]
    least = _WORTH_A_NAME if overlong else 2 * _WORTH_A_NAME
    if repeated := [part for part in whole if times[part] > 1 and length(part) >= least]:
        return max(repeated, key=lambda part: (times[part] - 1) * length(part))
    inside = [part for piece in overlong for part in _parts(piece) if part in whole]
    if term.op == "==" and term.args[0] in overlong:
        return term.args[0]
    return max(inside, key=length, default=None)
