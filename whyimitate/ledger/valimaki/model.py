"""Sections 1 and 2: the model."""

from __future__ import annotations

import math
from collections import defaultdict
from fractions import Fraction
from itertools import product
from random import Random

from counterexamples.gittins.samples import random_distribution
from symbolic.gittins.programme import Position, Problem, move
from whyimitate.ledger.entry import Entry
from whyimitate.ledger.methods import sampled
from whyimitate.ledger.valimaki.checks import on_bandits
from whyimitate.render.document import Math, Prose
from whyimitate.results.statement import Status

_LONGEST_HISTORY = 4


def _posteriors_are_markov(random: Random) -> bool:
    prior, laws = random_distribution(random, 3), [random_distribution(random, 2) for _ in range(3)]
    weights = {
        history: [p * math.prod(law[x] for x in history) for p, law in zip(prior, laws, strict=True)]
        for length in range(_LONGEST_HISTORY + 2)
        for history in product(range(2), repeat=length)
    }
    posterior = {h: tuple(w / sum(ws) for w in ws) for h, ws in weights.items() if any(ws)}
    # The law of the next outcome and posterior, given a whole history, by the posterior of that history.
    futures: dict[tuple[Fraction, ...], set[frozenset[object]]] = defaultdict(set)
    for history in (h for h in posterior if len(h) <= _LONGEST_HISTORY):
        longer = (h for h in ((*history, 0), (*history, 1)) if h in posterior)
        future = frozenset((posterior[h], h[-1], sum(weights[h]) / sum(weights[history])) for h in longer)
        futures[posterior[history]].add(future)
    return all(len(different) == 1 for different in futures.values())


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


ENTRIES = (
    Entry(
        id="valimaki.markov",
        place="Section 1",
        statement="The posterior on an arm's parameter is a Markov process.",
        formula=Math(
            "Pr(μ_(t+1) | x_0..x_t) = Pr(μ_(t+1) | μ_t)",
            r"\Pr(\mu_{t+1} \mid x_0, \dots, x_t) = \Pr(\mu_{t+1} \mid \mu_t)",
        ),
        check=sampled(
            40,
            "models",
            _posteriors_are_markov,
            Prose(
                f"Histories of up to {_LONGEST_HISTORY} outcomes that give the same posterior give the same "
                "law to the next one."
            ),
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.independence",
        place="Section 2.2",
        statement="If an arm moves only when it is played, and by its own state, the arms are independent.",
        formula=Math("Pr(s) = product over k of Pr(s_k)", r"\Pr(s) = \prod_k \Pr(s^k)"),
        check=on_bandits(_arms_stay_independent, "After five pulls in turn, the joint law is a product."),
        recorded=Status.TESTED,
        remark="For a given number of pulls of each arm. A policy that reacts can tie the arms' "
        "states together.",
    ),
)
