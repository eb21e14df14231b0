"""Polynomials as a person would write them: in factors, with squares and positive parts showing."""

from __future__ import annotations

from fractions import Fraction
from itertools import groupby

from flint import fmpq, fmpq_mpoly_ctx

from symbolic.kernel.normal import Monomial, Polynomial, times
from symbolic.language.terms import Term, add, number, scaled

_MAX_MONOMIALS = 200


def is_square(factor: Term) -> bool:
    return factor.op == "pow" and factor.args[1].op == "number" and factor.args[1].value % 2 == 0


def factored(polynomial: Polynomial) -> list[Term]:
    """Terms whose product it is. If one of them is a number, that is the first."""
    atoms = list(dict.fromkeys(atom for monomial in polynomial for atom in monomial))
    if not atoms or len(polynomial) > _MAX_MONOMIALS:
        return [written_out(polynomial)]
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)))
    entries = {tuple(map(m.count, atoms)): fmpq(*value.as_integer_ratio()) for m, value in polynomial.items()}
    content, found = ring.from_dict(entries).factor()
    constant = _fraction(content)
    pieces = []
    for factor, power in sorted(found, key=lambda pair: (len(pair[0]), [-d for d in pair[0].degrees()])):
        piece = {
            tuple(
                atom for atom, degree in zip(atoms, degrees, strict=True) for _ in range(degree)
            ): _fraction(c)
            for degrees, c in factor.to_dict().items()
        }
        pieces.append((piece, int(power)))
    turnable = [position for position, (piece, power) in enumerate(pieces) if power % 2 and len(piece) > 1]
    if constant < 0 and turnable:
        piece, power = pieces[turnable[-1]]
        pieces[turnable[-1]], constant = (
            ({monomial: -value for monomial, value in piece.items()}, power),
            -constant,
        )
    return [number(constant)] * (constant != 1) + [written_out(piece) ** power for piece, power in pieces]


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def written_out(polynomial: Polynomial) -> Term:
    """What is added comes before what is taken away."""
    entries = sorted(polynomial.items(), key=lambda entry: entry[1] < 0)
    return add(scaled(value, _with_powers(monomial)) for monomial, value in entries)


def _with_powers(monomial: Monomial) -> Term:
    return times(atom ** len(list(copies)) for atom, copies in groupby(monomial))
