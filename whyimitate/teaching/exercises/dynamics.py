"""Exercises on populations: a round of the replicator dynamic, a round of a game, and a takeover."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from symbolic.model.bandit import Bandit
from symbolic.model.improvement import next_shares
from symbolic.model.one_round import next_counts
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Table
from whyimitate.render.sentences import formula, say, weighted, words
from whyimitate.teaching.exercises.exercise import WorkedProblem, fraction, is_small, sure_and_risky
from whyimitate.teaching.two_arms import facts, mean_steps, switching_steps
from whyimitate.teaching.working import evaluated, rational, table, worked

_DEFINITION = "equation (18), which averages the rule itself over all meetings and payoffs"
_PROPORTIONAL = "$f(x, y) = max(y - x, 0)$"


def replicator_steps(bandit: Bandit, share: Fraction, payoff_range: int = 1) -> tuple[list[Block], Fraction]:
    """Arm 1's next share under proportional imitation, by (21), checked against (18)."""
    rule = Rule("proportional-imitation", payoffs=(0, payoff_range))
    state = InfinitePopulation((share, 1 - share))
    following = rational(next_shares(rule, bandit, state)[0])
    average = weighted(zip(state.shares, bandit.means, strict=True))
    mean = share * bandit.means[0] + (1 - share) * bandit.means[1]
    known = {"p_1": share, "pi_1": bandit.means[0], "pi_bar": mean, "next_p(1)": following}
    growth = "p_1 + p_1*(pi_1 - pi_bar)" + ("" if payoff_range == 1 else f"/{payoff_range}")
    averaging = worked("pi_bar", (average, "share times expected payoff"), mean)
    return [averaging, evaluated("next_p(1)", growth, "the replicator dynamic (21)", known)], following


def replicator(random: Random) -> WorkedProblem | None:
    bandit, share = sure_and_risky(random), fraction(random, (2, 3, 4, 5))
    question = (
        f"An infinite population uses {_PROPORTIONAL}, and the share {{}} of it plays arm 1. "
        "Find that share in the next round."
    )
    rule = Rule("proportional-imitation")
    return next_share_problem(question, rule, bandit, share, *replicator_steps(bandit, share), _DEFINITION)


def next_share_problem(
    question: str,
    rule: Rule,
    bandit: Bandit,
    share: Fraction,
    solution: list[Block],
    following: Fraction,
    confirmed_by: str,
) -> WorkedProblem | None:
    if following == share or not is_small(following):
        return None
    return WorkedProblem(
        question=[say(question, share), bandit_table(bandit)],
        answer=str(following),
        solution=solution,
        conclusion=words("The next share of arm 1 is {}.", following),
        confirmed_by=confirmed_by,
        given={"rule": rule, "arms": bandit, "shares": (share, 1 - share)},
    )


def game_table(payoffs: Sequence[Sequence[int]]) -> Table:
    return table(
        ["payoff of", "against 1", "against 2"], [["action 1", *payoffs[0]], ["action 2", *payoffs[1]]]
    )


def against(payoffs: Sequence[Sequence[int]], share: Fraction) -> Bandit:
    """The bandit that a game is, when that share of the opponents play their action 1."""
    return Bandit([[(row[0], share), (row[1], 1 - share)] for row in payoffs])


def game(random: Random) -> WorkedProblem | None:
    top = random.choice((3, 4, 5))
    payoffs = [random.sample(range(top + 1), 2) for _ in range(2)]
    own, theirs = fraction(random, (2, 3, 4)), fraction(random, (2, 3, 4, 5))
    bandit = against(payoffs, theirs)
    steps, following = replicator_steps(bandit, own, top)
    if following == own or not is_small(following):
        return None
    rule = Rule("proportional-imitation", payoffs=(0, top))
    return WorkedProblem(
        question=[
            say(
                f"Members of one infinite population are matched at random with members of another, and get "
                f"these payoffs, which lie between 0 and {top}. They copy each other with probability {{}}. "
                "The share {} of them play action 1, and so do {} of their opponents. Find their share on "
                "action 1 in the next round.",
                rule.formula,
                own,
                theirs,
            ),
            game_table(payoffs),
        ],
        answer=str(following),
        solution=[
            say("In this round each action is an arm, whose payoff depends on the opponent."),
            *mean_steps(bandit),
            *steps,
        ],
        conclusion=words("The next share of action 1 is {}.", following),
        confirmed_by=_DEFINITION,
        given={"rule": rule, "arms": bandit, "shares": (own, 1 - own)},
    )


def takeover_steps(bandit: Bandit) -> tuple[list[Block], Fraction]:
    """The chance that arm 1 takes over a population of two, checked against the exact law of a round."""
    rule = Rule("proportional-imitation")
    law = next_counts(rule, bandit, Population((1, 1)))
    chance = rational(law.get((2, 0), Fraction(0)) / (1 - law.get((1, 1), Fraction(0))))
    known = facts(rule, bandit)
    numbers = {"a": known["Fbar(1,2,2)"], "b": known["Fbar(2,1,1)"]}
    lines = (
        (formula("Fbar(2,1,1)/(Fbar(1,2,2) + Fbar(2,1,1))"), "the first switch settles it"),
        (formula("b/(a + b)", **numbers), "put in the numbers"),
        chance,
    )
    return [
        *switching_steps(rule, bandit),
        say("Only the one who was paid less can switch, so the two never swap. Call the chance $w$."),
        worked("w", *lines, known={**known, "w": chance}),
    ], chance


def takeover(random: Random) -> WorkedProblem:
    bandit = sure_and_risky(random)
    solution, chance = takeover_steps(bandit)
    return WorkedProblem(
        question=[
            say(
                f"Two individuals start on different arms, use {_PROPORTIONAL}, and sample each other in "
                "every round. What is the chance that both end up on arm 1?"
            ),
            bandit_table(bandit),
        ],
        answer=str(chance),
        solution=solution,
        conclusion=words("Both end up on arm 1 with probability {}.", chance),
        confirmed_by="the exact law of a round, as a Markov chain",
        given={"rule": Rule("proportional-imitation"), "arms": bandit, "counts": (1, 1)},
    )
