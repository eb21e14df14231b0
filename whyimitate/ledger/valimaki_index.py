"""The model, the index, the index theorem, and where it fails."""

from __future__ import annotations

import math
from collections import defaultdict
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random

from counterexamples.scheduling import Departure, smallest_failure
from counterexamples.scheduling_samples import random_distribution
from symbolic.gittins.arm import box_arm, sequence_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.policies import bellman_violation, index_policy, priority_policy
from symbolic.gittins.programme import Position, Problem, move, solve
from symbolic.gittins.stopping import all_spells, one_period_longer, spell
from whyimitate.api.gittins.failures import failure_blocks
from whyimitate.ledger.entry import Entry, Finding, Flaw, Run, Status, proved, refuted, tested, undecided
from whyimitate.ledger.valimaki_checks import HALF, contrast, sampled, sequences
from whyimitate.render.document import Math, Prose

_MODELS = 40


def _posteriors_are_markov(run: Run) -> Finding:
    random = Random(run.seed)
    for _ in range(_MODELS):
        prior, laws = random_distribution(random, 3), [random_distribution(random, 2) for _ in range(3)]
        # The law of the next outcome and posterior, given a whole history, by the posterior of that history.
        futures: dict[tuple[Fraction, ...], set[frozenset[object]]] = defaultdict(set)
        weights = {
            history: [p * math.prod(law[x] for x in history) for p, law in zip(prior, laws, strict=True)]
            for length in range(6)
            for history in product(range(2), repeat=length)
        }
        posterior = {h: tuple(w / sum(ws) for w in ws) for h, ws in weights.items() if any(ws)}
        for history in (h for h in posterior if len(h) < 5):
            longer = (h for h in ((*history, 0), (*history, 1)) if h in posterior)
            future = frozenset((posterior[h], h[-1], sum(weights[h]) / sum(weights[history])) for h in longer)
            futures[posterior[history]].add(future)
        if any(len(different) > 1 for different in futures.values()):
            return refuted("a generated model", {"prior": prior, "laws": laws})
    how = "Histories of up to 4 outcomes that give the same posterior give the same law to the next one."
    return tested(_MODELS, "models", run.seed, Prose(how))


def _arms_stay_independent(problem: Problem) -> bool:
    law = {Position((0,) * len(problem.arms)): Fraction(1)}
    for period in range(5):
        before, law = law, defaultdict(Fraction)
        for position, chance in before.items():
            for after, step in move(problem, position, (period % len(problem.arms),)).successors:
                law[after] += chance * step
    marginals: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    for position, chance in law.items():
        for arm_and_state in enumerate(position.states):
            marginals[arm_and_state] += chance
    return all(
        chance == math.prod(marginals[pair] for pair in enumerate(at.states)) for at, chance in law.items()
    )


def _printed_index_misleads(_: Run) -> Finding:
    problem = Problem((box_arm(HALF, Fraction(1)), sequence_arm([Fraction(3, 5)])), HALF)
    printed = [[one_period_longer(arm, HALF, state) for state in range(len(arm))] for arm in problem.arms]
    values = {
        "value of following (1) as printed": solve(problem, priority_policy(printed)).value,
        "optimum": solve(problem).value,
        "the box's index by (1) as printed": printed[0][0],
        "the box's index": exact_indices(problem.arms[0], HALF)[0],
    }
    return contrast(problem, "A box holds 1 with chance 1/2, and the other arm pays 3/5 for ever.", values)


def _index_is_best_rate(problem: Problem) -> bool:
    arm = problem.arms[0]
    return all(
        index == max(found.rate for found in all_spells(arm, problem.discount, state))
        for state, index in enumerate(exact_indices(arm, problem.discount))
    )


def _first_passage_attains(problem: Problem) -> bool:
    arm = problem.arms[0]
    indices = exact_indices(arm, problem.discount)
    playing = [state for state, index in enumerate(indices) if index >= indices[0]]
    best = max(found.rate for found in all_spells(arm, problem.discount, 0))
    return spell(arm, problem.discount, 0, playing).rate == best


def _is_certified(problem: Problem) -> bool:
    return bellman_violation(problem, index_policy(problem)) is None


def _no_discount_no_necessity(_: Run) -> Finding:
    problem = sequences((1, 1), (0,), discount=Fraction(0))
    careless = solve(problem, lambda position: [(position.states[0],)])  # arm 1, and then arm 2
    later = Position((1, 0))
    indices = [
        exact_indices(arm, problem.discount)[s] for arm, s in zip(problem.arms, later.states, strict=True)
    ]
    if careless.value != solve(problem).value:
        return undecided("the recorded policy is not optimal")
    values = {
        "index of the arm played second": indices[careless.actions[later][0]],
        "highest index then": max(indices),
        "value of this policy, and the optimum": careless.value,
    }
    return contrast(
        problem, "The arms pay 1 and 0 for ever. Play the first once, and then the second.", values
    )


def _fails(departure: Departure, _: Run) -> Finding:
    if (failure := smallest_failure(departure, HALF)) is None:
        return undecided("the search found no such bandit")
    return proved(
        f"an exact witness: {failure.index_policy} < {failure.optimum}", *failure_blocks(failure, HALF)
    )


def _index_formula(plain_end: str, latex_end: str) -> Math:
    return Math(
        f"m(s) = sup over τ of E sum(t = 0..{plain_end}: δ^t X(s_t)) / E sum(t = 0..{plain_end}: δ^t)",
        rf"m(s) = \sup_\tau \frac{{\mathbb{{E}} \sum_{{t=0}}^{{{latex_end}}} \delta^t X(s_t)}}"
        rf"{{\mathbb{{E}} \sum_{{t=0}}^{{{latex_end}}} \delta^t}}",
    )


_CERTIFICATE = (
    "On each bandit the index policy's value is found exactly, and it satisfies Bellman's equation in every "
    "joint state, with equality for just the arms of highest index. That proves the statement for that "
    "bandit, and for no other."
)
_PLAYS_HIGHEST = Math(
    "a_t = k -> m_k(s_k) >= m_j(s_j) for all j", r"a_t = k \Rightarrow m^k(s^k) \ge m^j(s^j)"
)
_FALLS_SHORT = Math("V(index policy) < V, in some bandit", r"V_{\text{index}}(s) < V(s)")

ENTRIES = (
    Entry(
        id="valimaki.markov",
        place="Section 1",
        statement="The posterior on an arm's parameter is a Markov process.",
        formula=Math(
            "Pr(μ_(t+1) | x_0..x_t) = Pr(μ_(t+1) | μ_t)",
            r"\Pr(\mu_{t+1} \mid x_0, \dots, x_t) = \Pr(\mu_{t+1} \mid \mu_t)",
        ),
        check=_posteriors_are_markov,
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.independence",
        place="Section 2.2",
        statement="If an arm moves only when it is played, and by its own state, the arms are independent.",
        formula=Math("Pr(s) = product over k of Pr(s_k)", r"\Pr(s) = \prod_k \Pr(s^k)"),
        check=sampled(_arms_stay_independent, "After five pulls in turn, the joint law is a product."),
        recorded=Status.TESTED,
        remark="For a given number of pulls of each arm. A policy that reacts can tie the arms' "
        "states together.",
    ),
    Entry(
        id="valimaki.eq1",
        place="Equation (1)",
        statement="The index that guides optimal play has sums that run up to the stopping time itself.",
        formula=_index_formula("τ", r"\tau"),
        check=_printed_index_misleads,
        recorded=Status.REFUTED,
        flaw=Flaw.FALSE,
        remark="With τ a stopping time of the states, bad news is acted on one period late.",
    ),
    Entry(
        id="valimaki.eq1.corrected",
        place="Equation (1)",
        statement="The sums stop one period before a stopping time τ ≥ 1.",
        formula=_index_formula("τ - 1", r"\tau - 1"),
        check=sampled(
            _index_is_best_rate, "The best rate over all stopping sets is the index by elimination."
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.attained",
        place="After equation (1)",
        statement="The supremum is attained, by stopping when the index first falls below its first value.",
        formula=Math("τ* = min{t >= 1: m(s_t) < m(s_0)}", r"\tau^* = \min\{t \ge 1 : m(s_t) < m(s_0)\}"),
        check=sampled(_first_passage_attains, "No stopping set has a better rate than this one."),
        recorded=Status.TESTED,
        remark="The stopping time may be infinite.",
    ),
    Entry(
        id="valimaki.theorem21",
        place="Theorem 2.1",
        statement="It is optimal always to play an arm of highest index.",
        formula=Math("V(index policy) = V", r"V_{\text{index}}(s) = V(s)"),
        check=sampled(_is_certified, _CERTIFICATE, count=200),
        recorded=Status.TESTED,
        remark="With the corrected index. Each bandit has an exact certificate; the theorem as a "
        "whole has none.",
    ),
    Entry(
        id="valimaki.theorem21.necessity",
        place="Theorem 2.1",
        statement="For any discount in [0, 1), an optimal policy plays only arms of highest index.",
        formula=_PLAYS_HIGHEST,
        check=_no_discount_no_necessity,
        recorded=Status.REFUTED,
        flaw=Flaw.SIDE_CONDITION,
        remark="The printed proof shows only that the index policy is optimal.",
    ),
    Entry(
        id="valimaki.theorem21.necessity.corrected",
        place="Theorem 2.1",
        statement="For a positive discount, an optimal policy plays an arm of highest index in each "
        "state it reaches.",
        formula=_PLAYS_HIGHEST,
        check=sampled(_is_certified, _CERTIFICATE),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.fails.switching",
        place="Sections 2.2 and 3",
        statement="With a cost of switching arms, the index policy can be strictly worse than the best.",
        formula=_FALLS_SHORT,
        check=partial(_fails, Departure.SWITCHING_COST),
        recorded=Status.PROVED,
    ),
    Entry(
        id="valimaki.fails.plays",
        place="Sections 2.2 and 3",
        statement="With two plays at once, the two highest indices can be strictly worse than the best.",
        formula=_FALLS_SHORT,
        check=partial(_fails, Departure.TWO_PLAYS),
        recorded=Status.PROVED,
    ),
    Entry(
        id="valimaki.fails.horizon",
        place="Section 2.1",
        statement="With a finite horizon, the index policy can be strictly worse than the best.",
        formula=_FALLS_SHORT,
        check=partial(_fails, Departure.FINITE_HORIZON),
        recorded=Status.PROVED,
        remark="The source assumes an infinite horizon. This shows that it has to.",
    ),
)
