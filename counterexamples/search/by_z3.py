"""The Z3 engine: payoffs, probabilities and parameters are the unknowns of one inequality, (3) < 0."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, pairwise, product
from typing import Generic, Literal, TypeAlias, TypeVar

from counterexamples.candidates.lotteries import lottery
from counterexamples.candidates.numbers import nearly
from counterexamples.search.members import Members, ParameterValues
from counterexamples.search.space import ArmAssignment, SearchPoint, SearchSpace
from symbolic.conditions.outcome import Holds
from symbolic.conditions.prove import find_point
from symbolic.conditions.refinement import Refinement
from symbolic.deadline import Deadline, Effort
from symbolic.errors import InputError
from symbolic.language.addends import uncancelled
from symbolic.language.algebra import simplify
from symbolic.language.exact import Point, Undefined, value_at
from symbolic.language.reals import Unsettled, term_of, tidy
from symbolic.language.smt import Encoding
from symbolic.language.terms import (
    ONE,
    ZERO,
    Term,
    add,
    all_of,
    any_of,
    between,
    call,
    compare,
    name,
    number,
    substitute,
)

T = TypeVar("T")
NoModel: TypeAlias = Literal["unsat", "unknown"]
Unknowns: TypeAlias = tuple[Term, Term, Term]
"""A lottery as terms: two payoffs, and the chance of the second."""

_MAX_SIMPLIFIED_NODES = 300


def search(space: SearchSpace, deadline: Deadline) -> SearchPoint | NoModel:
    """A confirmed candidate, or "unsat", which proves that there is none."""
    by_assignment = {assignment: list(_questions(space, assignment)) for assignment in space.assignments}
    waiting = [
        (assignment, question) for assignment, questions in by_assignment.items() for question in questions
    ]
    effort = int(Effort.GLANCE)
    while waiting and not deadline.passed:
        asked, waiting = waiting, []
        for assignment, question in asked:
            if assignment not in by_assignment:
                continue
            allowance = deadline.within(effort)
            answer = question.ask(allowance)
            if not isinstance(answer, str):
                return answer
            if answer == "unsat" and question is by_assignment[assignment][-1]:
                del by_assignment[assignment]
            elif answer == "unknown" and allowance.passed:
                waiting.append((assignment, question))
        effort *= 4
    return "unknown" if by_assignment else "unsat"


def some_rule(members: Members, deadline: Deadline) -> ParameterValues | None:
    """Parameter values that give a rule; None if Z3 cannot tell. A family with no rule in it is bad input."""

    def rule_at(point: Point) -> ParameterValues | None:
        values = _values(members, point)
        return values if members.is_rule(values, deadline) else None

    answer = _Question(members, members.allowed, rule_at).ask(deadline)
    if answer == "unsat":
        if isinstance(find_point(members.allowed, deadline), Holds):
            raise InputError(f"no values of {', '.join(members.family.parameters)} meet the conditions")
        hint = "A rule is defined, and lies in [0, 1], at all payoffs. Try --clip, or another --where."
        raise InputError("no member of the family is a rule", hint=hint)
    return None if isinstance(answer, str) else answer


class _Question(Generic[T]):
    """Is there a point that meets the condition, with parameters that give a rule?

    A model that `accept` turns down teaches Z3 a fact about exp or floor, or about which members are rules.
    """

    def __init__(self, members: Members, condition: Term, accept: Callable[[Point], T | None]) -> None:
        self._members, self._accept = members, accept
        self._encoding = Encoding()
        self._encoding.require(self._encoding.holds(condition))
        self._refinement = Refinement(self._encoding)
        self._taught = 0

    def ask(self, deadline: Deadline) -> T | NoModel:
        self._teach()
        for point in self._refinement.points(deadline):
            with suppress(Undefined, Unsettled):
                accepted = self._accept(point)
                if accepted is not None:
                    return accepted
            self._teach()
        return "unsat" if self._refinement.ending == "unsat" else "unknown"

    def _teach(self) -> None:
        """Pass on what has been learnt since about which members are rules."""
        if self._members.family.parameters:
            for condition in self._members.necessary[self._taught :]:
                self._encoding.require(self._encoding.holds(condition))
            self._taught = len(self._members.necessary)


def _questions(space: SearchSpace, assignment: ArmAssignment) -> Iterator[_Question[SearchPoint]]:
    """Slices of the space, which Z3 settles sooner, and last the whole of it."""
    arrivals = {action: _shortest(change) for action, change in space.arrivals(assignment).items()}
    first, second = ((name(f"low {arm}"), name(f"high {arm}"), name(f"chance {arm}")) for arm in "12")
    slices = []
    if not space.constraints.support:
        inner = (space.low + (space.high - space.low) * Fraction(share) for share in ("1/3", "3/4"))
        slices = [((payoff, payoff, ZERO), (space.low, space.high, second[2])) for payoff in inner]
    for one, other in [*slices, ((first[0], first[0], ZERO), second)]:
        yield _question(space, assignment, arrivals, one, other)
    whole = _question(space, assignment, arrivals, first, second)
    if assignment.together:
        # Two draws from one arm are not linear in it, so two payoffs prove nothing. Nobody leaving does.
        leaves = any_of(compare(change, "!=", 0) for change in arrivals.values())
        yield whole
        whole = _Question(space.members, all_of([_on_offer(space, map(name, "xy")), leaves]), lambda _: None)
    yield whole


def _question(
    space: SearchSpace, assignment: ArmAssignment, arrivals: dict[int, Term], *pair: Unknowns
) -> _Question[SearchPoint]:
    def confirmed(point: Point) -> SearchPoint | None:
        first, second = (lottery(*(tidy(value_at(part, point)) for part in arm)) for arm in pair)
        candidate = SearchPoint(_values(space.members, point), assignment, (first, second))
        return candidate if space.confirm(candidate) else None

    placed = {assignment.first: pair[0], assignment.second: pair[1]}
    spare = {a: name(f"mean {a}") for a in range(space.constraints.arms) if a not in placed}
    means = spare | {a: add(payoff * p for payoff, p in _outcomes(arm)) for a, arm in placed.items()}
    draws = list(product(*(_outcomes(placed[action]) for action in assignment.played)))
    factors = [
        (
            means[action] - means[assignment.first],
            add(p * q * _at(change, x, y) for (x, p), (y, q) in draws),
        )
        for action, change in arrivals.items()
    ]
    conditions = [
        _on_offer(space, (payoff for arm in pair for payoff in arm[:2])),
        *(all_of([compare(low, "<=", high), between(0, chance, 1)]) for low, high, chance in pair),
        *(between(space.low, mean, space.high) for mean in spare.values()),
        *_gaps(space, [means[action] for action in placed], list(spare.values())),
        _is_negative(factors),
    ]
    return _Question(space.members, all_of(conditions), confirmed)


def _at(change: Term, x: Term, y: Term) -> Term:
    """In a slice of fixed payoffs, which proves nothing, a fraction close to the value serves Z3 better."""
    there = substitute(change, {"x": x, "y": y})
    if there.names or x.names or y.names:
        return there
    try:
        return number(nearly(value_at(there, {})))
    except (Undefined, Unsettled):
        return there


def _outcomes(arm: Unknowns) -> list[tuple[Term, Term]]:
    low, high, chance = arm
    return [(low, ONE)] if chance == ZERO else [(low, 1 - chance), (high, chance)]


def _on_offer(space: SearchSpace, payoffs: Iterator[Term]) -> Term:
    support = [term_of(payoff) for payoff in space.constraints.support or ()]
    offered = (
        any_of(compare(payoff, "==", s) for s in support)
        if support
        else between(space.low, payoff, space.high)
        for payoff in payoffs
    )
    return all_of([space.members.allowed, *offered])


def _gaps(space: SearchSpace, placed: list[Term], spare: list[Term]) -> Iterator[Term]:
    if gap := space.constraints.gap:
        apart = [*combinations(placed, 2), *product(placed, spare)]
        if space.rule.uses_actions:
            apart += combinations(spare, 2)
        yield from (compare(call("abs", a - b), ">=", gap) for a, b in apart)
        if not space.rule.uses_actions:  # then the spare arms may as well be in order
            yield from (compare(b - a, ">=", gap) for a, b in pairwise(spare))


def _is_negative(products: list[tuple[Term, Term]]) -> Term:
    """A lone product is negative when its factors differ in sign, which halves the degree."""
    if len(products) != 1:
        return compare(add(a * b for a, b in products), "<", 0)
    a, b = products[0]
    return any_of(all_of([compare(u, "<", 0), compare(v, ">", 0)]) for u, v in ((a, b), (b, a)))


def _shortest(term: Term) -> Term:
    """The same wherever it is defined, and for a rule that is everywhere."""
    rest = uncancelled(term)
    return (
        min(rest, simplify(rest), key=lambda form: form.size) if rest.size < _MAX_SIMPLIFIED_NODES else rest
    )


def _values(members: Members, point: Point) -> ParameterValues:
    return tuple(point.get(key, Fraction(0)) for key in members.family.parameters)
