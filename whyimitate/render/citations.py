"""The facts that the shipped proofs cite, as reasons that a reader can follow."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from symbolic.language.terms import Term
from whyimitate.render.bandits import listed
from whyimitate.render.document import Code, Inline, Math
from whyimitate.render.sentences import formula, shown

_FACTS = {
    "arithmetic": "rearrange",
    "average": "the definition of the average payoff",
    "bounded": "payoffs lie in the interval",
    "EIP": "the definition (3)",
    "EIP2": "the definition of $EIP2$",
    "entrant": "write out $entrant$",
    "eq7": "equation (7)",
    "eq10": "equation (10)",
    "eq17": "equation (17)",
    "eq17_rival": "equation (17) for the rival",
    "eq20": "equation (20)",
    "condition6": "condition (6)",
    "F_total": "the rule's chances add up to 1",
    "Fbar": "the definition (2)",
    "Fbar_flows": "an imitator keeps her arm or takes the sampled one",
    "gain_as_difference": "the definition of $gain(i,j)$",
    "gain_imitating": "an imitator can only move to the sampled arm",
    "largest": "every $sigma(i,j)$ is $1/(omega - alpha)$",
    "linear": "condition (9)",
    "maximal": "every $sigma(i,j)$ is $1/(omega - alpha)$",
    "mean_dynamic": "each pair of arms trades at the rate $W(i,j)$",
    "mean_gain": "the mean gain over all meetings",
    "meet": "group the individuals by their arms",
    "meet_nonnegative": "no $meet(i,j)$ is negative",
    "meet_symmetric": "sampling is symmetric, so $meet(i,j) = meet(j,i)$",
    "next_q": "the definition (18)",
    "noisy_switching": "one copies when the other's mean and shock add up to more",
    "p": "count the players of each arm",
    "P_total": "each arm's probabilities add up to 1",
    "pi": "the definition of $pi(i)$",
    "pi_bar": "the definition of $pi_bar$",
    "Pr_total": "everyone samples someone",
    "Q_nonnegative": "for each pair of shocks, the difference has the sign of $pi(j) - pi(i)$ or is 0",
    "q_total": "the shares add up to 1",
    "sigma_bounded_rival": "no $sigma_rival(i,j)$ is larger",
    "sigma_nonnegative": "no $sigma(i,j)$ is negative",
    "W_symmetric": "$W(i,j) = W(j,i)$",
}
_SIDE_CONDITIONS = ("N", "interval")
"""They show only that a denominator is positive."""


def _worded(reason: str, show: Callable[[Term], Math]) -> list[Inline]:
    return [show(formula(text)) if position % 2 else text for position, text in enumerate(reason.split("$"))]


def in_words(citations: Sequence[str], show: Callable[[Term], Math] = shown) -> list[Inline]:
    facts = [fact for fact in citations if fact not in _SIDE_CONDITIONS] or ["arithmetic"]
    return listed((_worded(_FACTS[fact], show) if fact in _FACTS else [Code(fact)] for fact in facts), "; ")
