from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from symbolic.conditions.outcome import Domain
from symbolic.dynamics.games import Game, mean_game_step, replicator_step
from symbolic.dynamics.mean import last_shares
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Heading
from whyimitate.render.sentences import formula, require, say
from whyimitate.render.theories import Sources
from whyimitate.teaching.exercises.dynamics import against, game_table, replicator_steps
from whyimitate.teaching.explorables.dynamics import spiral
from whyimitate.teaching.lessons.lesson import Lesson
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.working import require_proof, worked

_RULE = Rule("proportional-imitation")
_KEEPERS, _KICKERS = [[1, 0], [0, 1]], [[0, 1], [1, 0]]
_START = Fraction(1, 2), Fraction(3, 5)
_ROUNDS = 26


def _write(_: Sources) -> Iterator[Block]:
    keepers, kickers = _START
    yield Heading("Penalty kicks")
    yield say(
        "In each round every goalkeeper faces a kicker drawn at random. Both choose a side, 1 or 2. The "
        "keeper is paid 1 if they choose the same, and the kicker is paid 1 if not. This is a keeper's "
        "table:"
    )
    yield game_table(_KEEPERS)
    yield say(
        "Keepers imitate keepers, and kickers imitate kickers. Suppose that {} of the kickers choose "
        "side 1. For one round, a keeper then faces an ordinary bandit:",
        kickers,
    )
    yield bandit_table(against(_KEEPERS, kickers))
    yield say(
        "An improving rule is safe in every bandit, so it is safe in this one. If {} of a large "
        "population of keepers choose side 1, and all use proportional imitation:",
        keepers,
    )
    yield from replicator_steps(against(_KEEPERS, kickers), keepers)[0]

    yield Heading("Two replicators")
    yield say(
        "Let $p$ and $q$ be the shares of keepers and of kickers on side 1. Each population follows (21) "
        "in the bandit that the other makes for it, so the changes in a round are"
    )
    changes = []
    for subject, own, first, second, short in (
        ("Delta_p", "p", "q", "1 - q", "p*(1 - p)*(2*q - 1)"),
        ("Delta_q", "q", "1 - p", "p", "q*(1 - q)*(1 - 2*p)"),
    ):
        growth = formula("s*(a - (s*a + (1 - s)*b))", s=formula(own), a=formula(first), b=formula(second))
        changes.append(formula(short))
        reason = "the share times its lead over the average"
        yield worked(subject, (growth, reason), changes[-1], label="(24)")

    yield Heading("Better replies need not settle")
    balance = "p*(1 - p)*q*(1 - q)"
    yield say(
        "Keepers move to the side that most kickers choose, and kickers flee the side that most keepers "
        "guard. So play goes round in circles. In the only Nash equilibrium both mix evenly. Do the circles "
        f"close in on it? The product $H = {balance}$ is largest there, so it measures how near we are. "
        "Write $u = 2*p - 1$ and $v = 2*q - 1$. After a round,"
    )
    later = formula(balance, p=formula("p") + changes[0], q=formula("q") + changes[1])
    factors = "(1 - u*v - p*(1 - p)*v^2)", "(1 + u*v - q*(1 - q)*u^2)"
    known = {"u": formula("2*p - 1"), "v": formula("2*q - 1"), "H": formula(balance), "H_next": later}
    yield worked(
        "H_next", (formula("*".join(["H", *factors])), "put in the new shares, and factor"), known=known
    )
    shares = Domain(dict.fromkeys("pq", (Fraction(0), Fraction(1))))
    for factor, bound in zip(factors, ("1 - u*v", "1 + u*v"), strict=True):
        require_proof(formula(f"0 <= {factor} <= {bound}", **known), shares)
    yield say(
        "Neither of the last two factors is negative, and they are at most $1 - u*v$ and $1 + u*v$, whose "
        "product is at most 1. So no round raises $H$, and play that starts away from the equilibrium "
        "never gets there. Each side improves against yesterday's opponents, who have meanwhile moved."
    )
    table, start = Game.read(_KEEPERS, _KICKERS), [share for first in _START for share in (first, 1 - first)]
    by_imitation = last_shares(mean_game_step(table, [_RULE] * 2), start, _ROUNDS)
    by_24 = last_shares(replicator_step(table, [Fraction(1)] * 2), start, _ROUNDS)
    require(np.allclose(by_imitation, by_24), "imitation in the game follows equation (24)")
    yield spiral()


def _quiz() -> Iterator[Quiz]:
    steps, following = replicator_steps(against(_KEEPERS, Fraction(1, 4)), Fraction(1, 3))
    yield number(
        "A third of the keepers and a quarter of the kickers choose side 1. Under proportional imitation, "
        "what share of the keepers will choose it in the next round?",
        following,
        hint="A keeper's expected payoff on a side is the share of kickers who choose it.",
        solution=steps,
    )
    yield choice(
        "Both populations use an improving rule. Must each one's average payoff rise from round to round?",
        {
            "Yes, in expectation.": "Here the two averages add up to 1, so they cannot both rise.",
            "No, because the bandit changes.": (
                "The promise holds only against opponents who stay as they were."
            ),
            "No, because of luck in sampling.": (
                "In an infinite population luck averages out, and it still fails."
            ),
        },
        right=1,
        hint="What do the keepers' and the kickers' averages add up to?",
    )


LESSON = Lesson(
    name="games",
    title="Games between two populations",
    summary="Each population is the other's bandit, and play need not settle.",
    needs=("stability",),
    write=_write,
    takeaway=(
        "When two populations play a game, each follows the replicator dynamic in the bandit that the other "
        "makes for it. In penalty kicks they circle the equilibrium, and drift away from it."
    ),
    try_it="Run the penalty kicks. Then pay the kickers for matching too, and see where play goes.",
    code="""
        import whyimitate

        keepers, kickers = [[1, 0], [0, 1]], [[0, 1], [1, 0]]
        counts = [500, 500], [600, 400]
        whyimitate.game("max(y - x, 0)", keepers, kickers, *counts, rounds=30)
    """,
    quiz=_quiz,
    exercises=("game",),
)
