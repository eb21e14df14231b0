"""Whether a claim is defined and true throughout a domain: cheap methods first, then with ever more effort.

Only a sound method gives `Holds`, and it is named. Only exact evaluation at a point gives `Fails`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import chain, islice

from symbolic.conditions.bisection import bisect, encloser_on
from symbolic.conditions.boundaries import boundary_points
from symbolic.conditions.outcome import Domain, Fails, Holds, Outcome, Undecided
from symbolic.conditions.pieces import given_order, piece_at
from symbolic.conditions.points import grid, lies_in, rounded, violates
from symbolic.conditions.refinement import Refinement
from symbolic.conditions.singularities import by_mean_values
from symbolic.deadline import Deadline, Effort
from symbolic.language.addends import uncancelled
from symbolic.language.algebra import cancels, with_single_angles
from symbolic.language.balls import rounded_outward
from symbolic.language.exact import Point, Undefined
from symbolic.language.operators import TRANSCENDENTAL
from symbolic.language.reals import Unsettled
from symbolic.language.smt import Encoding
from symbolic.language.terms import FALSE, NAMED_ROOTS, ZERO, Term, call, compare, conjuncts, name, subterms

_FIRST_POINTS = 10
_PROBED_NODES = 2_000
_EFFORT_PER_ROOT = 30_000
_NEAR = Fraction(1, 10**20)
_ALWAYS_HARD = TRANSCENDENTAL | {"floor", "sqrt"}
_CURVED = TRANSCENDENTAL | {"pow", "sqrt", *NAMED_ROOTS}


def prove(claim: Term, domain: Domain, deadline: Deadline, *, defined: bool = False) -> Outcome:
    """`defined` says that the claim is known to be defined on the domain, so it may be simplified."""
    outcomes = []
    for part in conjuncts(claim):
        outcome = _prove_part(part, domain, deadline, defined)
        if isinstance(outcome, Fails):
            point = {**dict.fromkeys(claim.names, Fraction(0)), **outcome.point}
            return Fails(rounded(point, partial(violates, claim, domain)))
        outcomes.append(outcome)
    methods = [outcome.method for outcome in outcomes if isinstance(outcome, Holds)]
    return next((o for o in outcomes if isinstance(o, Undecided)), Holds(joined_methods(methods)))


def find_point(condition: Term, deadline: Deadline) -> Point | Holds | Undecided:
    """A point where the condition holds, or the proof that there is none."""
    outcome = prove(FALSE, Domain({}, condition), deadline)
    return outcome.point if isinstance(outcome, Fails) else outcome


def joined_methods(methods: list[str]) -> str:
    return ", ".join(dict.fromkeys(part for method in methods for part in method.split(", "))) or "evaluation"


def _prove_part(claim: Term, domain: Domain, deadline: Deadline, defined: bool) -> Outcome:
    if defined and claim.op == "==":
        rest = uncancelled(given_order(claim.args[0] - claim.args[1], domain.where))
        if rest == ZERO or (rest.size <= _PROBED_NODES and cancels(rest)):
            return Holds("cancellation")
        claim = compare(rest, "==", 0)
    if encloser_on(domain.box).truth(claim):
        return Holds("enclosures")
    points = islice(grid(domain, claim.names), max(4, 4 * _PROBED_NODES // claim.size))
    outcome = _probe(claim, domain, islice(points, _FIRST_POINTS))
    if isinstance(outcome, Fails):
        return outcome
    return _with_growing_effort(claim, domain, deadline, defined, points)


def _probe(claim: Term, domain: Domain, points: Iterable[Point]) -> Fails | Undecided:
    failing = (Fails(point) for point in points if violates(claim, domain, point))
    return next(failing, Undecided("it holds at the points tried"))


def _with_growing_effort(
    claim: Term, domain: Domain, deadline: Deadline, defined: bool, points: Iterator[Point]
) -> Outcome:
    search = _Search(claim, domain, defined)

    def rest_of_grid(_: Deadline) -> Outcome:
        return _probe(claim, domain, points)

    methods: list[Callable[[Deadline], Outcome]]
    hard = {node.op for node in subterms(claim) if _is_hard(node)}
    if not hard or (outline := _outline(claim, domain)) is None:  # then Z3 is quicker than the grid
        methods = [search.run, rest_of_grid]
    elif hard == {"sqrt"}:  # which Z3 has exactly
        methods = [search.run, partial(_prove_outline, *outline), rest_of_grid]
    else:
        methods = [partial(_prove_outline, *outline), rest_of_grid, search.run]
    methods.append(partial(bisect, claim, domain))
    if not defined and (smooth := by_mean_values(claim, domain)):
        methods.insert(0, partial(_prove_stronger, "mean values", *smooth))
    if claim.op != "==" and (expanded := with_single_angles(claim)) != claim:
        methods.append(partial(_prove_stronger, "cancellation", expanded, domain))
    if _has_transcendental_equation(claim):
        methods.insert(0, partial(_probe_boundaries, claim, domain))
    reason, effort = "no method applies", int(Effort.GLANCE)
    while methods and not deadline.passed:
        for method in list(methods):
            turn = deadline.within(effort) if len(methods) > 1 else deadline
            outcome = method(turn)
            if not isinstance(outcome, Undecided):
                return outcome
            if not turn.passed:  # it gave up, so more effort would not help
                methods.remove(method)
                reason = outcome.reason if method == search.run else reason
        effort *= 4
    return Undecided(deadline.reason if deadline.passed else reason)


def _probe_boundaries(claim: Term, domain: Domain, deadline: Deadline) -> Outcome:
    starts = list(grid(domain, claim.names))[::-1][:_FIRST_POINTS]  # the corners are mostly exceptions
    for point in (point for start in starts for point in boundary_points(claim, start)):
        if deadline.passed:
            break
        deadline.spend(_EFFORT_PER_ROOT)
        if violates(claim, domain, point):
            return Fails(point)
    return Undecided("it holds at the points tried")


def _prove_stronger(method: str, claim: Term, domain: Domain, deadline: Deadline) -> Outcome:
    outcome = prove(claim, domain, deadline)
    if isinstance(outcome, Holds):
        return Holds(joined_methods([method, outcome.method]))
    return Undecided("a stronger claim was not proved")


def _outline(claim: Term, domain: Domain) -> tuple[Term, Domain] | None:
    """The claim with each hard subterm replaced by a new name that ranges over its enclosure."""
    encloser, box = encloser_on(domain.box), dict(domain.box)
    outlines: dict[Term, Term] = {}
    for node in subterms(claim):
        bounds = encloser.bounds(node) if _is_hard(node) else None
        if bounds and max(abs(float(bounds.low)), abs(float(bounds.high))) < 2**64:
            outlines[node] = name(f"part {len(box)}")
            box[f"part {len(box)}"] = rounded_outward(*bounds, 64)
        else:
            outlines[node] = node.with_args(outlines[arg] for arg in node.args)
    outline = outlines[claim]
    kept = {key: ends for key, ends in box.items() if key in outline.names or key in domain.box}
    return None if outline == claim else (outline, Domain(kept, domain.where))


def _is_hard(term: Term) -> bool:
    if term.op == "pow":
        return not (term.args[1].op == "number" and term.args[1].value in (2, 3))
    return term.op in _ALWAYS_HARD or (term.op in ("min", "max") and term.size > 30)


def _prove_outline(outline: Term, domain: Domain, deadline: Deadline) -> Outcome:
    failed = isinstance(_probe(outline, domain, islice(grid(domain, outline.names), _FIRST_POINTS)), Fails)
    if not failed and isinstance(_Search(outline, domain, False).run(deadline), Holds):
        return Holds("enclosures, Z3")
    return Undecided("the enclosures are too coarse")


class _Search:
    """Ask Z3 for a violation. Each false model teaches it a fact, which later runs keep."""

    def __init__(self, claim: Term, domain: Domain, defined: bool) -> None:
        self._claim, self._domain = claim, domain
        self._is_identity = defined and claim.op == "=="
        linear = all(_is_linear(node) for term in (claim, domain.where) for node in subterms(term))
        self._cancelled: set[Term] = set()
        self._encoding = encoding = Encoding()
        encoding.require(encoding.holds(domain.condition))
        encoding.require(f"(not {encoding.value(claim) if defined else encoding.holds(claim)})")
        self._refinement = Refinement(
            encoding, linear=linear, chords=any(_is_singular(n, domain) for n in subterms(claim))
        )

    def run(self, deadline: Deadline) -> Outcome:
        refinement = self._refinement
        point: Point = {}
        for point in refinement.points(deadline):
            if violates(self._claim, self._domain, point):
                return Fails(point)
            if refinement.rounds == 4 and (found := self._violation_near(point, last_chance=False)):
                return found
            self._rule_out_piece(point)
        if refinement.ending == "unsat":
            used = {"Z3": True, "enclosures": refinement.rounds, "cancellation": self._cancelled}
            return Holds(", ".join(method for method, was_used in used.items() if was_used))
        if refinement.ending == "unknown":
            return Undecided("Z3 gave up")
        unsettled = Undecided("it turns on an equality of transcendental numbers that could not be settled")
        return self._violation_near(point, last_chance=True) or unsettled

    def _violation_near(self, point: Point, *, last_chance: bool) -> Fails | None:
        """Z3's models may be closing in on a point that they cannot reach."""
        simple = rounded(point, lambda near: all(abs(near[key] - point[key]) < _NEAR for key in near))
        candidates: Iterable[Point] = [simple]
        if last_chance or _has_transcendental_equation(self._claim):
            candidates = chain(candidates, boundary_points(self._claim, simple))
        outcome = _probe(self._claim, self._domain, candidates)
        return outcome if isinstance(outcome, Fails) else None

    def _rule_out_piece(self, point: Point) -> None:
        """For an identity: if it cancels on the smooth piece round the point, no model need lie there."""
        if not (self._is_identity and lies_in(self._domain, point)):
            return
        try:
            piece = piece_at(self._claim.args[0], point)
        except (Undefined, Unsettled):
            return
        # A model with a wrong value for exp can come back to a piece that is already ruled out.
        if piece.term != ZERO or piece.guard in self._cancelled:
            return
        self._cancelled.add(piece.guard)
        self._encoding.require(self._encoding.value(call("not", piece.guard)))


def _is_linear(node: Term) -> bool:
    """Of one operation, piece by piece."""
    if node.op == "mul":
        return any(arg.op == "number" for arg in node.args)
    if node.op == "div":
        return node.args[1].op == "number"
    return node.op not in _CURVED


def _is_singular(node: Term, domain: Domain) -> bool:
    """Whether it is a transcendental quotient whose divisor may be 0."""
    if node.op != "div" or not node.names <= domain.box.keys() or not _is_transcendental(node):
        return False
    return not encloser_on(domain.box).truth(compare(node.args[1], "!=", 0))


def _has_transcendental_equation(claim: Term) -> bool:
    inner = (node for side in claim.args for node in subterms(side))
    return any(node.op in ("==", "!=") and _is_transcendental(node) for node in inner)


def _is_transcendental(term: Term) -> bool:
    return any(node.op in TRANSCENDENTAL or node.op == "pow" for node in subterms(term))
