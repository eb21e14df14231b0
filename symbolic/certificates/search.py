"""Finding a proof of `a <= b`, `a < b`, `a == 0` or `not a == 0`, for terms in normal form.

The case distinctions are settled from the inside out, until a polynomial is left that has a certificate.
Where there are many, bounds on whole subterms are tried first. Nothing here need be trusted.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from symbolic.certificates.piecewise import (
    CASES,
    NoCertificate,
    condition_of,
    difference,
    is_plain_divisor,
    literal,
    negative,
    outermost,
    replaced,
)
from symbolic.certificates.products import Certificate, Inequality, degree, find_certificate
from symbolic.certificates.proof import Conclude, Monotone, Proof, Reciprocal, Settle, Split
from symbolic.conditions.bisection import encloser_on
from symbolic.conditions.outcome import Domain
from symbolic.conditions.points import grid, lies_in, violates
from symbolic.deadline import EFFORT_PER_NODE, Deadline
from symbolic.language.algebra import cancels
from symbolic.language.balls import to_fraction
from symbolic.language.exact import Point
from symbolic.language.terms import ONE, ZERO, Term, call, compare, conjuncts, name, subterms

MAX_SPLITS = 120
_FEW_CASES = 3
_LOW_DEGREE = 6
_MAX_HALVINGS = 5


@dataclass(frozen=True)
class _Known:
    """One branch of a proof."""

    truths: Mapping[Term, bool]
    """Of comparisons by `<` and `<=`."""
    signs: Mapping[Term, bool]
    """Whether each divisor met so far is positive."""
    points: tuple[Point, ...]
    """A few points on the branch, which show at once that it is not empty, or that a goal is false."""
    box: Mapping[str, tuple[Fraction, Fraction]]
    halvings: int = 0

    def given(self, comparison: Term, holds: bool) -> _Known:
        branch = Domain({}, comparison if holds else call("not", comparison))
        points = tuple(point for point in self.points if lies_in(branch, point))
        return replace(self, truths={**self.truths, comparison: holds}, points=points)

    def truth(self, condition: Term) -> bool | Term:
        """Its truth value, or else the comparison that has to be settled next."""
        match condition.op, condition.args:
            case "not", [inner]:
                return value if isinstance(value := self.truth(inner), Term) else not value
            case "==", [left, right]:
                apart = call("or", compare(left, "<", right), compare(right, "<", left))
                return self.truth(call("not", apart))
            case "and" | "or", parts:
                neutral = condition.op == "and"
                return next((value for value in map(self.truth, parts) if value is not neutral), neutral)
        return self.truths.get(condition, condition)

    @cached_property
    def facts(self) -> list[Inequality]:
        facts = []
        for comparison, holds in self.truths.items():
            lesser, greater = comparison.args if holds else reversed(comparison.args)
            facts.append(Inequality(difference(greater, lesser), strict=(comparison.op == "<") == holds))
        for divisor, positive in self.signs.items():
            reciprocal = call("div", 1, divisor)
            one = call("mul", divisor, reciprocal)
            facts += [
                Inequality(term if positive else negative(term), strict=True)
                for term in (divisor, reciprocal)
            ]
            facts += [Inequality(difference(one, ONE)), Inequality(difference(ONE, one))]
        return facts


def certify(goal: Term, assumed: Term, domain: Domain, deadline: Deadline) -> Proof:
    """`assumed` is the domain's condition in normal form. Raises `NoCertificate` if none is found."""
    points = tuple(point for point in grid(domain, goal.names) if lies_in(domain, point))
    truths = {part: True for part in _conjuncts(assumed) if part.op in ("<", "<=")}
    proof = _Search(assumed, deadline).prove(goal, _Known(truths, {}, points, domain.box))
    if proof is None:
        raise NoCertificate("none was found among the sums of products of its bounds and conditions")
    return proof


def _conjuncts(condition: Term) -> Iterator[Term]:
    for part in conjuncts(condition):
        yield from _conjuncts(part) if part.op == "and" else [part]


class _Search:
    def __init__(self, assumed: Term, deadline: Deadline) -> None:
        self._assumed, self._deadline = assumed, deadline
        self._splits = 0

    def prove(self, goal: Term, known: _Known) -> Proof | None:
        self._deadline.spend(EFFORT_PER_NODE * goal.size * (1 + len(known.points)))
        if self._deadline.passed:
            raise NoCertificate(self._deadline.reason)
        if any(violates(goal, Domain({}), point) for point in known.points):
            return None
        if isinstance(allowed := known.truth(self._assumed), Term):
            return self._split(goal, known, allowed)
        if not allowed:
            return Conclude()
        visible = [node for term in (goal, *known.truths) for node in outermost(term)]
        for divisor in reversed([node.args[1] for node in visible if node.op == "div"]):
            if not (is_plain_divisor(divisor) or divisor in known.signs or _cases(divisor)):
                return self._divide(goal, known, divisor)
        if goal.op == "==" and _is_zero(goal.args[0]):
            return Conclude()
        if goal.op in ("<", "<=") and _is_large(goal):
            splits = self._splits
            if proof := self._by_monotony(goal, known) or self._by_bounds(goal, known):
                return proof
            self._splits = splits
        if cases := _cases(goal):
            return self._settle(goal, known, cases[0])
        return self._conclude(goal, known) or self._subdivide(goal, known)

    def _settle(self, goal: Term, known: _Known, case: Term) -> Proof | None:
        truth = known.truth(condition_of(case))
        if isinstance(truth, Term):
            inner = _cases(truth)
            return self._settle(goal, known, inner[0]) if inner else self._split(goal, known, truth)
        rest = self.prove(replaced(goal, case, truth), known)
        return rest and Settle(case, truth, rest)

    def _split(self, goal: Term, known: _Known, comparison: Term) -> Proof | None:
        self._splits += 1
        if self._splits > MAX_SPLITS:
            raise NoCertificate(f"a proof would need more than the limit of {MAX_SPLITS} case distinctions")
        if_true = self._branch(goal, known.given(comparison, True))
        if_false = if_true and self._branch(goal, known.given(comparison, False))
        return if_true and if_false and Split(comparison, if_true, if_false)

    def _branch(self, goal: Term, known: _Known) -> Proof | None:
        if not known.points:
            absurd = find_certificate(Inequality(ZERO, strict=True), known.facts, self._deadline, spare=False)
            if absurd:
                return Conclude((absurd,))
        return self.prove(goal, known)

    def _divide(self, goal: Term, known: _Known, divisor: Term) -> Proof | None:
        for positive in (True, False):
            sign = compare(0, "<", divisor) if positive else compare(divisor, "<", 0)
            if proof := self._conclude(sign, known):
                rest = self.prove(goal, replace(known, signs={**known.signs, divisor: positive}))
                return rest and Reciprocal(divisor, positive, proof, rest)
        return self._split_by_sign(goal, known, divisor)

    def _split_by_sign(self, goal: Term, known: _Known, term: Term) -> Proof | None:
        comparison = known.truth(compare(term, "==", 0))
        if isinstance(comparison, Term):
            return self._split(goal, known, comparison)
        absurd = find_certificate(Inequality(ZERO, strict=True), known.facts + _squares(term), self._deadline)
        return Conclude((absurd,), squares=_bases(_squares(term))) if absurd else None

    def _conclude(
        self, goal: Term, known: _Known, bounds: tuple[tuple[Term, Proof], ...] = ()
    ) -> Conclude | None:
        if any(violates(goal, Domain({}), point) for point in known.points):
            return None
        if goal.op == "not":
            term = goal.args[0].args[0]
            above, below = compare(0, "<", term), compare(term, "<", 0)
            return self._conclude(above, known) or self._conclude(below, known)
        gap = difference(*reversed(goal.args))
        sides = (
            [Inequality(gap), Inequality(negative(gap))]
            if goal.op == "=="
            else [Inequality(gap, strict=goal.op == "<")]
        )
        facts = known.facts + [Inequality(difference(*reversed(bound.args))) for bound, _ in bounds]
        opaque = {side for bound, _ in bounds for side in bound.args if side.op == "pow" and side.names}
        for squares in ([], _squares(goal)):
            certificates: list[Certificate] = []
            for side in sides:
                if not (found := find_certificate(side, facts + squares, self._deadline, opaque)):
                    break
                certificates.append(found)
            else:
                return Conclude(tuple(certificates), bounds, _bases(squares))
        return None

    def _subdivide(self, goal: Term, known: _Known) -> Proof | None:
        """A polynomial that is positive on a box has a certificate on each of its small enough parts."""
        if goal.op == "not":
            return self._split_by_sign(goal, known, goal.args[0].args[0])
        names = sorted(goal.names & known.box.keys())
        if not names or known.halvings == _MAX_HALVINGS:
            return None
        key = names[known.halvings % len(names)]
        low, high = known.box[key]
        middle = (low + high) / 2
        comparison, halves = compare(name(key), "<=", literal(middle)), []
        for holds, part in ((True, (low, middle)), (False, (middle, high))):
            half = replace(
                known.given(comparison, holds), box={**known.box, key: part}, halvings=known.halvings + 1
            )
            if (proof := self._branch(goal, half)) is None:
                return None
            halves.append(proof)
        return Split(comparison, *halves)

    def _by_monotony(self, goal: Term, known: _Known) -> Proof | None:
        left, right = goal.args
        options: list[tuple[str, *tuple[Term, ...]]] = []
        if goal.op == "<=" and left.op in ("min", "max"):
            a, b = (compare(arg, "<=", right) for arg in left.args)
            options = [("max_le", a, b)] if left.op == "max" else [("min_le_right", b), ("min_le_left", a)]
        elif goal.op == "<=" and right.op in ("min", "max"):
            a, b = (compare(left, "<=", arg) for arg in right.args)
            options = [("le_min", a, b)] if right.op == "min" else [("le_max_right", b), ("le_max_left", a)]
        elif goal.op == "<=" and left == ZERO and right.op == "pow":
            options = [("pow_nonneg", compare(0, "<=", right.args[0]))]
        elif goal.op == "<=" and left.op == right.op == "pow" and left.args[1] == right.args[1]:
            options = [("pow_le", compare(0, "<=", left.args[0]), compare(left.args[0], "<=", right.args[0]))]
        for law, *premises in options:
            proofs = [proof for premise in premises if (proof := self.prove(premise, known))]
            if len(proofs) == len(premises):
                return Monotone(law, tuple(proofs))
        return None

    def _by_bounds(self, goal: Term, known: _Known) -> Proof | None:
        """Enclosures suggest bounds on the hard subterms, which are then proved like any other goal."""
        encloser, claims = encloser_on(known.box), []
        for part in dict.fromkeys(_hard_parts(goal)):
            bounds = encloser.bounds(part.args[0] if part.op == "pow" else part)
            if part in goal.args or bounds is None or not -(2**64) <= bounds.low <= bounds.high <= 2**64:
                return None
            low, high = (literal(to_fraction(end).limit_denominator(10**6)) for end in bounds)
            if part.op == "pow":
                low, high = ZERO, call("pow", high, part.args[1])
            claims += [compare(low, "<=", part), compare(part, "<=", high)]
        # The bounds are proved only once they are known to be enough.
        enough = claims and self._conclude(goal, known, tuple((claim, Conclude()) for claim in claims))
        if not enough:
            return None
        proved = [(claim, proof) for claim in claims if (proof := self.prove(claim, known))]
        return replace(enough, bounds=tuple(proved)) if len(proved) == len(claims) else None


def _cases(term: Term) -> list[Term]:
    return [node for node in outermost(term) if node.op in CASES]


def _is_large(goal: Term) -> bool:
    return sum(node.op in CASES for node in subterms(goal)) > _FEW_CASES or degree(goal) > _LOW_DEGREE


def _hard_parts(term: Term) -> Iterator[Term]:
    if term.op in CASES or (term.op == "pow" and degree(term) > _LOW_DEGREE // 2):
        yield term
    else:
        for arg in term.args:
            yield from _hard_parts(arg)


def _is_zero(term: Term) -> bool:
    """As a quotient of polynomials, whatever values its case distinctions take."""
    unknowns = {case: name(f"case {position}") for position, case in enumerate(_cases(term))}

    def hidden(node: Term) -> Term:
        return unknowns.get(node) or node.with_args(map(hidden, node.args))

    return cancels(hidden(term))


def _squares(term: Term) -> list[Inequality]:
    """The squares written in the term, and (y − x)². Unlike a product of bounds, they can be 0 inside."""
    bases = [
        node.args[0]
        for node in outermost(term)
        if node.op == "pow" or (node.op == "mul" and node.args[0] == node.args[1])
    ]
    bases.append(difference(name("y"), name("x")))
    return [Inequality(call("pow", base, 2)) for base in dict.fromkeys(bases) if base.names]


def _bases(squares: list[Inequality]) -> tuple[Term, ...]:
    return tuple(square.term.args[0] for square in squares)
