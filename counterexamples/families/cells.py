"""A formula as cells, on each of which it is one polynomial in two payoffs and the parameters."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symbolic.language.enclosure import SIGNS_OF
from symbolic.language.operators import split
from symbolic.language.terms import FALSE, ONE, TRUE, Term, add, compare, name, scaled

_MAX_SPLITS = 3_000
_MAX_DEGREE = 12
_MAX_MONOMIALS = 200


class NoCells(Exception):
    """The formula is not piecewise polynomial, or has too many pieces."""


class Bound(NamedTuple):
    """The polynomial is positive, or if the bound is not strict it may be 0 too."""

    polynomial: fmpq_mpoly
    strict: bool

    @property
    def condition(self) -> Term:
        if self.polynomial.is_constant():
            value = self.polynomial.leading_coefficient()
            return TRUE if value > 0 or (value == 0 and not self.strict) else FALSE
        return compare(term_of_polynomial(self.polynomial), ">" if self.strict else ">=", 0)

    def plus(self, other: Bound) -> Bound:
        return Bound(self.polynomial + other.polynomial, self.strict or other.strict)

    def contradicts(self, other: Bound) -> bool:
        """False means only "not plainly"."""
        total = self.plus(other)
        return total.polynomial.is_constant() and total.condition == FALSE


Cell: TypeAlias = tuple[Bound, ...]
"""Each bound has a leading coefficient of 1 or −1, so that parallel bounds add up to a constant."""


def _spelled(word: str) -> str:
    """FLINT's variables have names in ASCII."""
    return word.encode().hex()


def term_of_polynomial(polynomial: fmpq_mpoly) -> Term:
    names = [name(bytes.fromhex(word).decode()) for word in polynomial.context().names()]
    return add(
        scaled(
            Fraction(str(coefficient)),
            math.prod((base ** int(n) for base, n in zip(names, powers, strict=True) if n), start=ONE),
        )
        for powers, coefficient in polynomial.terms()
    )


def coefficients(polynomial: fmpq_mpoly) -> dict[tuple[int, int], fmpq_mpoly]:
    """For each pair of powers of the payoffs, a polynomial in the parameters."""
    context = polynomial.context()
    found: dict[tuple[int, int], dict[tuple[int, ...], fmpq]] = {}
    for (i, j, *rest), coefficient in polynomial.terms():
        found.setdefault((int(i), int(j)), {})[0, 0, *rest] = coefficient
    return {powers: context.from_dict(monomials) for powers, monomials in found.items()}


def degree(polynomial: fmpq_mpoly) -> int:
    """In the payoffs."""
    return max((int(i + j) for i, j, *_ in polynomial.monoms()), default=0)


class Splitter:
    """The cells that it yields cover the one that it is given. Some of them may be empty."""

    def __init__(self, payoffs: Sequence[str], parameters: Iterable[str]) -> None:
        self._context = fmpq_mpoly_ctx.get(tuple(map(_spelled, (*payoffs, *parameters))), "lex")
        self._exponents = [self._context.constant(n) for n in range(1, _MAX_DEGREE + 1)]
        self._splits = 0

    def where(self, condition: Term, truth: bool = True, cell: Cell = ()) -> Iterator[Cell]:
        """The parts of the cell in which the condition has that truth value."""
        if condition.op == "not":
            yield from self.where(condition.args[0], not truth, cell)
        elif condition.op in ("and", "or"):
            goes_on, undecided = condition.op == "and", [cell]
            for part in condition.args:
                if truth != goes_on:
                    yield from (inner for outer in undecided for inner in self.where(part, truth, outer))
                undecided = [inner for outer in undecided for inner in self.where(part, goes_on, outer)]
            yield from undecided if truth == goes_on else ()
        elif condition.op in SIGNS_OF:
            signs = {sign for sign in (-1, 0, 1) if (sign in SIGNS_OF[condition.op]) == truth}
            for piece, difference in self.pieces(condition.args[0] - condition.args[1], cell):
                yield from self._with_signs(piece, difference, signs)
        else:
            raise NoCells

    def _with_signs(self, cell: Cell, polynomial: fmpq_mpoly, signs: set[int]) -> Iterator[Cell]:
        self._splits += 1
        if self._splits > _MAX_SPLITS:
            raise NoCells
        unit = polynomial / (abs(polynomial.leading_coefficient()) or 1)
        sides = [[Bound(sign * unit, 0 not in signs)] for sign in sorted(signs - {0})]
        for bounds in sides or [[Bound(unit, False), Bound(-unit, False)]]:
            if not any(new.contradicts(old) for new in bounds for old in (new, *cell)):
                yield (*cell, *(new for new in bounds if new not in cell and not unit.is_constant()))

    def pieces(self, term: Term, cell: Cell) -> Iterator[tuple[Cell, fmpq_mpoly]]:
        if cases := split(term):
            for truth, branch in ((True, cases[1]), (False, cases[2])):
                for part in self.where(cases[0], truth, cell):
                    yield from self.pieces(branch, part)
            return
        partial: list[tuple[Cell, list[fmpq_mpoly]]] = [(cell, [])]
        for arg in term.args:
            partial = [(part, [*done, p]) for outer, done in partial for part, p in self.pieces(arg, outer)]
        yield from ((part, self._applied(term, args)) for part, args in partial)

    def _applied(self, term: Term, args: list[fmpq_mpoly]) -> fmpq_mpoly:
        match term.op, args:
            case "number", _:
                return self._context.constant(fmpq(*term.value.as_integer_ratio()))
            case "name", _:
                return self._context.gen(self._context.variable_to_index(_spelled(str(term.label))))
            case "add", [first, *rest]:
                return sum(rest, first)
            case "neg", [inner]:
                return -inner
            case "mul", [left, right]:
                return _small(left * right)
            case "div", [top, bottom] if bottom.is_constant() and not bottom.is_zero():
                return top / bottom
            case "pow", [base, exponent] if exponent in self._exponents:
                power = base
                for _ in range(int(exponent.leading_coefficient()) - 1):
                    power = _small(power * base)
                return power
        raise NoCells


def _small(polynomial: fmpq_mpoly) -> fmpq_mpoly:
    if len(polynomial) > _MAX_MONOMIALS or polynomial.total_degree() > _MAX_DEGREE:
        raise NoCells
    return polynomial
