from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from symbolic.conditions.outcome import Domain
from symbolic.dynamics.games import Game, mean_game_step, replicator_step
from symbolic.dynamics.mean import path
from symbolic.model.rule import Rule
from whyimitate.api.game import game
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Figure, Heading
from whyimitate.render.sentences import formula, require, say
from whyimitate.render.theories import Sources
from whyimitate.teaching.exercises.dynamics import against, game_table, replicator_steps
from whyimitate.teaching.lessons.lesson import Lesson
from whyimitate.teaching.working import require_proof, worked

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RULE = Rule("proportional-imitation")
_KEEPERS, _KICKERS = [[1, 0], [0, 1]], [[0, 1], [1, 0]]
_START = Fraction(1, 2), Fraction(3, 5)
_ROUNDS, _SIZE = 26, 2_000


def _write(sources: Sources) -> Iterator[Block]:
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
        "in the bandit that the other makes for it, which is the paper's equation (24). The changes in a "
        "round are"
    )
    changes = []
    for subject, own, first, second, short in (
        ("Delta_p", "p", "q", "1 - q", "p*(1 - p)*(2*q - 1)"),
        ("Delta_q", "q", "1 - p", "p", "q*(1 - q)*(1 - 2*p)"),
    ):
        growth = formula("s*(a - (s*a + (1 - s)*b))", s=formula(own), a=formula(first), b=formula(second))
        changes.append(formula(short))
        yield worked(subject, (growth, "the share times its lead over the average"), (changes[-1], "factor"))

    yield Heading("Better replies need not settle")
    balance = "p*(1 - p)*q*(1 - q)"
    yield say(
        "Each side improves against yesterday's opponents, who have meanwhile moved. The product "
        f"$H = {balance}$ is largest at the equilibrium, where both mix evenly. Write $u = 2*p - 1$ and "
        "$v = 2*q - 1$. After a round,"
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
        "never gets there."
    )
    yield _spiral(sources.seed)


def _spiral(seed: int) -> Figure:
    table, start = Game.read(_KEEPERS, _KICKERS), [share for first in _START for share in (first, 1 - first)]
    mean, by_24 = (
        np.array(list(path(step, start, _ROUNDS)))
        for step in (mean_game_step(table, [_RULE] * 2), replicator_step(table, [Fraction(1)] * 2))
    )
    require(np.allclose(mean, by_24), "imitation in the game follows equation (24)")

    def draw(axes: Axes) -> None:
        counts = [int(share * _SIZE) for share in start]
        play = game(
            _RULE,
            _KEEPERS,
            _KICKERS,
            counts[:2],
            counts[2:],
            rounds=_ROUNDS,
            runs=1,
            seed=seed,
            trajectories=True,
        )
        run = [
            side.trajectories[0, :, 0] / _SIZE
            for side in (play.first, play.second)
            if side.trajectories is not None
        ]
        axes.plot(mean[:, 0], mean[:, 2], marker=".", label="equation (24)")
        axes.plot(*run, lw=1, label=f"a run with $N$ = {_SIZE:,}")
        axes.plot(mean[0, 0], mean[0, 2], "o", color="black", mfc="white", label="start")
        axes.plot(0.5, 0.5, "+", color="black", label="equilibrium")
        axes.set(
            xlabel="keepers on side 1, $p$",
            ylabel="kickers on side 1, $q$",
            xlim=(0, 1),
            ylim=(0, 1),
            aspect=1,
        )
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)

    return Figure("Both populations chase each other round the equilibrium, in widening circles.", draw)


LESSON = Lesson("games", "Games", "Two populations, each of which is the other's bandit.", _write, ("game",))
