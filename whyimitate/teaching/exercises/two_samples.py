"""An exercise on imitating the best of two samples."""

from __future__ import annotations

from fractions import Fraction
from random import Random

from symbolic.model.bandit import Bandit
from symbolic.model.improvement import next_shares
from symbolic.model.population import InfinitePopulation
from symbolic.model.rule import Rule
from whyimitate.render.document import Block
from whyimitate.render.sentences import say
from whyimitate.teaching.exercises.dynamics import next_share_problem
from whyimitate.teaching.exercises.exercise import WorkedProblem, fraction, sure_and_risky
from whyimitate.teaching.working import evaluated, rational

IMITATE_THE_BEST = Rule("imitate-the-best", samples=2)
_NEXT_SHARE = "(1 - p_2*c)^3 - (p_2*(1 - c))^3"


def best_of_three_steps(bandit: Bandit, share: Fraction) -> tuple[list[Block], Fraction]:
    """The next share of arm 1, whose sure payoff lies between the two payoffs of arm 2."""
    following = rational(next_shares(IMITATE_THE_BEST, bandit, InfinitePopulation((share, 1 - share)))[0])
    known = {"p_2": 1 - share, "c": bandit[1].outcomes[-1][1], "next_p(1)": following}
    argument = say(
        "An individual sees three payoffs, her own included, and ends on the arm of the highest. Let $c$ be "
        "the chance that arm 2 pays its higher payoff. She ends on arm 1 if none of the three has that "
        "payoff, unless all three have the lower one."
    )
    return [argument, evaluated("next_p(1)", _NEXT_SHARE, "the three are independent", known)], following


def imitate_the_best(random: Random) -> WorkedProblem | None:
    bandit, share = sure_and_risky(random), fraction(random, (2, 3, 4))
    question = (
        "In an infinite population, the share {} plays arm 1. Each individual samples two others, and copies "
        "the better paid of them if that beats her own payoff. Find the share of arm 1 in the next round."
    )
    how = "averaging the rule itself over all meetings of three, and all their payoffs"
    return next_share_problem(
        question, IMITATE_THE_BEST, bandit, share, *best_of_three_steps(bandit, share), how
    )
