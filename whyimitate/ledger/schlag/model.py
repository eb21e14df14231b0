"""Sections 2 to 5: the model, and the two views of a good rule."""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from random import Random

from counterexamples.candidates.small_cases import random_case
from counterexamples.round_claims import PROPORTIONAL
from symbolic.language.terms import substitute
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement, next_shares
from symbolic.model.one_round import JointSampling, change_in_average, expectation, next_counts
from symbolic.model.population import CircleSampling, MatrixSampling, RandomSampling
from symbolic.model.rule import Rule, X, Y
from whyimitate.ledger.entry import Entry, Finding, Run, bounded, undecided
from whyimitate.ledger.methods import ByKernel, by_arithmetic, refuted_if, sampled
from whyimitate.ledger.schlag.rules import ANY
from whyimitate.render.document import Prose
from whyimitate.results.statement import Flaw, Status

_LARGEST_PAIRING = 6
_LARGEST_CIRCLE = 30


def _procedures(_: Run) -> Finding:
    for size in range(2, _LARGEST_PAIRING + 1):
        everyone = range(size)
        draws = product(*([d for d in everyone if d != c] for c in everyone))
        mutual = [JointSampling.of({f: Fraction(1)}) for f in draws if all(f[f[c]] == c for c in everyone)]
        named = [
            MatrixSampling([s.row(c, size) for c in everyone]) for s in (RandomSampling(), CircleSampling())
        ]
        if bool(mutual) != (size % 2 == 0) or not all(
            sampling.is_symmetric for sampling in (*mutual, *named)
        ):
            return undecided(f"fails at N = {size}")
    return bounded(f"N ≤ {_LARGEST_PAIRING}")


def _neighbours(individual: int, reach: int, size: int) -> set[int]:
    return {(individual + step) % size for step in range(-reach, reach + 1) if step}


def _widest_circle(_: Run) -> Finding:
    size, reach = 4, 2
    found = len(_neighbours(0, reach, size))
    words = (
        f"With N = {size} and m = {reach} there are {found} neighbours: the one opposite is on both sides."
    )
    witness: dict[str, object] = {"size": size, "reach": reach, "neighbours": found}
    return refuted_if(found != 2 * reach, f"{found} neighbours, not {2 * reach}", witness, [Prose(words)])


def _narrower_circles(_: Run) -> Finding:
    for size in range(3, _LARGEST_CIRCLE + 1):
        for reach in range(1, (size - 1) // 2 + 1):
            rows = [dict.fromkeys(_neighbours(c, reach, size), Fraction(1, 2 * reach)) for c in range(size)]
            if not (MatrixSampling(rows).is_symmetric and all(len(row) == 2 * reach for row in rows)):
                return undecided(f"fails at N = {size}, m = {reach}")
    return bounded(f"N ≤ {_LARGEST_CIRCLE}")


def _utility_improves(random: Random) -> bool:
    case, power = random_case(random, [PROPORTIONAL]), random.randint(2, 4)
    on_utilities = Rule(substitute(case.rule.formula, {"x": 1 - (1 - X) ** power, "y": 1 - (1 - Y) ** power}))
    utilities = Bandit([(1 - (1 - x) ** power, p) for x, p in arm] for arm in case.bandit)
    moves = zip(next_shares(on_utilities, case.bandit, case.population), case.population.shares, strict=True)
    return sum((new - old) * mean for (new, old), mean in zip(moves, utilities.means, strict=True)) >= 0


def _improvement_is_the_mean(random: Random) -> bool:
    case = random_case(random, ANY)
    instance = case.rule, case.bandit, case.population
    return expectation(change_in_average(*instance), lambda change: change) == expected_improvement(*instance)


def _shares_are_the_mean(random: Random) -> bool:
    case = random_case(random, ANY)
    instance, arm = (case.rule, case.bandit, case.population), random.randrange(len(case.bandit))
    players = expectation(next_counts(*instance), lambda counts: counts[arm])
    return players == next_shares(*instance)[arm] * case.population.size


ENTRIES = (
    Entry(
        id="schlag.footnote6",
        place="Footnote 6",
        statement="Applied to utilities, the rule improves expected utility.",
        formula="sum(i: next_p(i)*utility(i)) >= sum(i: p(i)*utility(i))",
        check=sampled(100, "cases", _utility_improves),
        recorded=Status.TESTED,
    ),
    Entry(
        id="schlag.section3.procedures",
        place="Section 3",
        statement="Random sampling, sampling a neighbour on a circle and sampling each other are symmetric.",
        formula="Pr(c,d) = Pr(d,c)",
        check=_procedures,
        recorded=Status.BOUNDED,
        remark="Individuals can all sample each other only if N is even.",
    ),
    Entry(
        id="schlag.section3.circle",
        place="Section 3",
        statement="On a circle each individual has 2m nearest neighbours to sample, for any m up to N/2.",
        formula="m <= N/2 -> neighbours = 2*m",
        check=_widest_circle,
        recorded=Status.REFUTED,
        flaw=Flaw.SLIP,
        remark="Only the count at the end point m = N/2 is affected. The procedure is symmetric even there, "
        "which is all that the paper needs.",
    ),
    Entry(
        id="schlag.section3.circle.corrected",
        place="Section 3",
        statement="That holds for m up to (N − 1)/2, and sampling among those neighbours is symmetric.",
        formula="m <= (N - 1)/2 -> neighbours = 2*m and Pr(c,d) = Pr(d,c)",
        check=_narrower_circles,
        recorded=Status.BOUNDED,
    ),
    Entry(
        id="schlag.section4.proportional",
        place="Section 4",
        statement="Proportional imitation gives a probability, at every switching rate up to 1/(ω − α).",
        formula="alpha <= x <= omega and alpha <= y <= omega and alpha < omega and 0 < sigma <= 1/(omega - "
        "alpha) -> 0 <= sigma*max(y - x, 0) <= 1",
        check=by_arithmetic,
        recorded=Status.PROVED,
    ),
    Entry(
        id="schlag.eq3",
        place="Equation (3), and the display before it",
        statement="The entrant's expected gain is the mean change in the average, over the law of the round.",
        formula="EIP = sum(c,d: Pr(c,d)*sum(r: Fbar(s(c),s(d),r)*pi(r)))/N - average",
        check=sampled(100, "cases", _improvement_is_the_mean),
        recorded=Status.TESTED,
        remark="The proofs take this as the definition. The check compares it with the enumerated round.",
    ),
    Entry(
        id="schlag.eq4",
        place="Equation (4)",
        statement="Next round's expected share of an action is the mean of the switching probabilities.",
        formula="next_p(i) = sum(c,d: Pr(c,d)*Fbar(s(c),s(d),i))/N",
        check=sampled(100, "cases", _shares_are_the_mean),
        recorded=Status.TESTED,
        remark="The proofs take this as the definition. The check compares it with the enumerated round.",
    ),
    Entry(
        id="schlag.eq5",
        place="Equation (5)",
        statement="The planner and the entrant expect the same payoff.",
        check=ByKernel("model:eq5"),
        recorded=Status.PROVED,
    ),
    Entry(
        id="schlag.remark1",
        place="Remark 1",
        statement="A rule is improving exactly when it is payoff increasing in every bandit.",
        check=ByKernel("model:remark1"),
        recorded=Status.PROVED,
    ),
    Entry(
        id="schlag.remark2",
        place="Remark 2",
        statement="Under an improving rule, the payoff expected before entry does not fall from "
        "round to round.",
        check=ByKernel("consequences:remark2"),
        recorded=Status.PROVED,
        remark="It is shown for any law of the state t, and so for the law in any round.",
    ),
)
