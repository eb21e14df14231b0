"""Writing a polynomial as a sum of products of known non-negative factors, by exact linear programming."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from symbolic.certificates.piecewise import CASES, NoCertificate, is_plain_divisor
from symbolic.deadline import Deadline
from symbolic.language.balls import to_fraction
from symbolic.language.smt import Encoding, numeral
from symbolic.language.terms import Term, call, name

MAX_PRODUCTS = 1_500
_MAX_DEGREE = 12
_SPARE_DEGREES = 2


class Inequality(NamedTuple):
    """The term is at least 0, or above it."""

    term: Term
    strict: bool = False


@dataclass(frozen=True)
class Certificate:
    """What linear arithmetic needs, beside the facts themselves, to reach the goal."""

    factors: tuple[Term, ...]
    rows: tuple[tuple[int, tuple[int, ...]], ...]
    """A weight and a power for each factor. The sum of these products is not negative."""
    positive: tuple[tuple[Term, Term], ...]
    """Pairs of positive factors."""


class Polynomials:
    """Terms as polynomials in their names, case distinctions, reciprocals and `opaque` subterms."""

    def __init__(self, terms: Sequence[Term], opaque: Collection[Term] = ()) -> None:
        self._opaque = opaque
        self._unknowns = list(dict.fromkeys(unknown for term in terms for unknown in self.unknowns(term)))
        self.ring = fmpq_mpoly_ctx.get(("a", len(self._unknowns) or 1), "deglex")

    def unknowns(self, term: Term) -> Iterator[Term]:
        if term.op == "name" or term.op in CASES or term in self._opaque:
            yield term
        elif term.op == "div" and not is_plain_divisor(term.args[1]):
            yield from self.unknowns(term.args[0])
            yield call("div", 1, term.args[1])
        else:
            for arg in term.args:
                yield from self.unknowns(arg)

    def of(self, term: Term) -> fmpq_mpoly:
        if term in self._unknowns:
            return self.ring.gen(self._unknowns.index(term))
        if term.op == "number":
            return self.ring.constant(int(term.value))
        first, last = self.of(term.args[0]), term.args[-1]
        match term.op:
            case "neg":
                return -first
            case "add":
                return first + self.of(last)
            case "mul":
                return first * self.of(last)
            case "pow":
                return first ** int(last.value)
            case "div":
                return first / self.of(last) if is_plain_divisor(last) else first * self.of(1 / last)
        raise NoCertificate(f"{term} is not a polynomial")


def degree(term: Term, opaque: Collection[Term] = ()) -> int:
    """An upper bound, found without expanding anything."""
    if term.op == "name" or term.op in CASES or term in opaque:
        return 1
    inner = [degree(arg, opaque) for arg in term.args]
    match term.op:
        case "pow":
            return inner[0] * int(term.args[1].value)
        case "div":
            return inner[0] + (not is_plain_divisor(term.args[1]))
    return sum(inner) if term.op == "mul" else max(inner, default=0)


def find_certificate(
    goal: Inequality,
    facts: Sequence[Inequality],
    deadline: Deadline,
    opaque: Collection[Term] = (),
    spare: bool = True,
) -> Certificate | None:
    """With `spare`, products of a higher degree than the goal and the facts are tried too."""
    if degree(goal.term, opaque) > _MAX_DEGREE:
        return None
    facts = [fact for fact in facts if degree(fact.term, opaque) <= _MAX_DEGREE]
    polynomials = Polynomials([goal.term, *(fact.term for fact in facts)], opaque)
    target = polynomials.of(goal.term)
    factors = {str(polynomials.of(fact.term)): fact for fact in sorted(facts, key=lambda fact: fact.strict)}
    known = [(fact, polynomials.of(fact.term)) for fact in factors.values()]
    least = max(1, int(target.total_degree()))
    most = max([least, *(int(polynomial.total_degree()) for _, polynomial in known)])
    for limit in range(least, most + 1 + (_SPARE_DEGREES if spare else 0)):
        products = _products([polynomial for _, polynomial in known], limit, polynomials.ring)
        if len(products) > MAX_PRODUCTS:
            break
        strict = {p for p in products if goal.strict and len(p) <= 2 and all(known[k][0].strict for k in p)}
        if (weights := _weights(target, products, strict, deadline)) is not None:
            return _certificate(weights, strict, [fact.term for fact, _ in known])
    return None


def _products(
    factors: Sequence[fmpq_mpoly], limit: int, ring: fmpq_mpoly_ctx
) -> dict[tuple[int, ...], fmpq_mpoly]:
    """Every factor, and the products up to that degree (or one too many), by their factors' positions."""
    products: dict[tuple[int, ...], fmpq_mpoly] = {(): ring.constant(1)}
    products |= {(k,): factor for k, factor in enumerate(factors)}
    degrees = [int(factor.total_degree()) for factor in factors]
    growing: list[tuple[int, ...]] = [(k,) for k, size in enumerate(degrees) if size > 0]
    for chosen in growing:
        for k in range(chosen[-1], len(factors)):
            if 0 < degrees[k] <= limit - sum(degrees[c] for c in chosen) and len(products) <= MAX_PRODUCTS:
                products[*chosen, k] = products[chosen] * factors[k]
                growing.append((*chosen, k))
    return products


def _weights(
    target: fmpq_mpoly,
    products: dict[tuple[int, ...], fmpq_mpoly],
    strict: Collection[tuple[int, ...]],
    deadline: Deadline,
) -> dict[tuple[int, ...], Fraction] | None:
    """Weights under which the products sum to the target. If some are `strict`, one of those has weight."""
    from symbolic.conditions.solver import solve

    encoding = Encoding()
    symbols = {chosen: encoding.value(name("w" + "x".join(map(str, chosen)))) for chosen in products}
    sums: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for symbol, polynomial in [*((symbols[chosen], p) for chosen, p in products.items()), ("1.0", -target)]:
        encoding.require(f"(>= {symbol} 0.0)")
        for monomial, coefficient in polynomial.terms():
            sums[monomial].append(f"(* {numeral(to_fraction(coefficient))} {symbol})")
    for addends in sums.values():
        encoding.require(f"(= 0.0 (+ 0.0 {' '.join(addends)}))")
    if strict:
        encoding.require(f"(< 0.0 (+ 0.0 {' '.join(symbols[chosen] for chosen in sorted(strict))}))")
    model = solve(encoding, deadline)
    if isinstance(model, str):
        return None
    weights = {chosen: weight for chosen, symbol in symbols.items() if (weight := model.near(symbol))}
    rest = sum((products[chosen] * w.numerator / w.denominator for chosen, w in weights.items()), -target)
    return weights if rest.is_zero() else None


def _certificate(
    weights: dict[tuple[int, ...], Fraction], strict: Collection[tuple[int, ...]], terms: Sequence[Term]
) -> Certificate:
    nonlinear = {chosen: weight for chosen, weight in weights.items() if len(chosen) > 1}
    pairs = tuple((terms[chosen[0]], terms[chosen[1]]) for chosen in nonlinear if chosen in strict)
    nonlinear = {chosen: weight for chosen, weight in nonlinear.items() if chosen not in strict}
    used = sorted({k for chosen in nonlinear for k in chosen})
    scale = math.lcm(*(weight.denominator for weight in nonlinear.values()))
    rows = [(int(w * scale), tuple(Counter(chosen)[k] for k in used)) for chosen, w in nonlinear.items()]
    return Certificate(tuple(terms[k] for k in used), tuple(rows), pairs)
