from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from symbolic.dynamics.fixation import fixation
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate.api.dynamic import dynamic
from whyimitate.api.simulate import simulate
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Figure, Heading, Table
from whyimitate.render.sentences import require, say, words
from whyimitate.render.theories import Sources
from whyimitate.teaching.exercises.dynamics import replicator_steps, takeover_steps
from whyimitate.teaching.lessons.lesson import EXAMPLE, Lesson

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RULE = Rule("proportional-imitation")
_ROUNDS, _RUNS = 60, 4
_SIMULATED_SIZES = (20, 400, 20_000)
_EXACT_SIZES = (2, 4, 8, 12)


def _write(sources: Sources) -> Iterator[Block]:
    yield Heading("A very large village")
    yield say(
        "Let the population be so large that luck averages out. Everyone uses proportional imitation, and "
        "half play each arm."
    )
    yield bandit_table(EXAMPLE)
    yield say(
        "We shall see that an arm's share grows by that share times its lead over the average. For "
        "arm 1 that gives:"
    )
    yield from replicator_steps(EXAMPLE, Fraction(1, 2))[0]

    yield Heading("From imitation to the replicator")
    yield say(
        "In an infinite population, the share $q(j)*q(k)$ of all individuals play $j$ and sample a player "
        "of $k$. So next round's share of arm $i$ is"
    )
    yield sources.definition("replicator", "next_q", "(18)")
    yield say("For an improving rule only net switching is left, and we know it. This is equation (20).")
    yield sources.proof("replicator", "eq20")
    yield say("For a dominant rule all the slopes are equal, and we reach equation (21).")
    yield sources.proof("replicator", "eq21")
    yield say(
        "Biologists know this as the replicator dynamic, in which a type multiplies by its fitness. Here "
        "it comes from individuals who know nothing but two payoffs."
    )

    yield Heading("Finite populations")
    yield say(
        "Theorem 3 says that, over a fixed number of rounds, a large population probably stays near this "
        "path. It needs the individuals to draw their samples independently. The picture is a simulation, "
        "and no proof."
    )
    yield _closing_in(sources.seed)
    yield say(
        "In the long run a finite population is different. Sooner or later all play one arm, and imitators "
        "can never leave it. It may be the worse arm. With two individuals, the chance that arm 1 takes "
        "over can be found by hand."
    )
    steps, of_two = takeover_steps(EXAMPLE)
    yield from steps
    ends = [fixation(_RULE, EXAMPLE, Population((size // 2, size // 2))) for size in _EXACT_SIZES]
    chances = [end.chances[0] for end in ends]
    require(not any(end.never for end in ends), "one arm takes over")
    require(chances[0] == of_two, "the chance of a takeover")
    require(all(float(a) > float(b) > 0 for a, b in pairwise(chances)), "it falls with the size")
    yield say(
        "For more individuals, half on each arm, it comes from solving the Markov chain. It is rounded here."
    )
    rows = [[str(size), f"{float(chance):.3f}"] for size, chance in zip(_EXACT_SIZES, chances, strict=True)]
    yield Table([words("$N$"), "chance that the worse arm takes over"], rows)


def _closing_in(seed: int) -> Figure:
    def draw(axes: Axes) -> None:
        mean = dynamic(_RULE, EXAMPLE, rounds=_ROUNDS).path[:, 1]
        axes.plot(mean, color="0.75", ls="-", lw=7, label="replicator", zorder=0)
        styles = (":", "#D55E00"), ("--", "#0072B2"), ("-", "black")
        for size, (dash, colour) in zip(_SIMULATED_SIZES, styles, strict=True):
            counts = (size // 2, size // 2)
            runs = simulate(_RULE, EXAMPLE, counts, rounds=_ROUNDS, runs=_RUNS, seed=seed, trajectories=True)
            assert runs.trajectories is not None
            lines = axes.plot(runs.trajectories[:, :, 1].T / size, ls=dash, color=colour, lw=1)
            lines[0].set_label(f"$N$ = {size:,}")
        axes.set(xlabel="round", ylabel="share of the better arm", ylim=(-0.02, 1.02))
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, frameon=False)

    return Figure(f"{_RUNS} runs for each size of population. They close in on the replicator dynamic.", draw)


LESSON = Lesson(
    "replicator",
    "The replicator dynamic and finite populations",
    "What a large population of imitators does, and what a small one may do.",
    _write,
    ("replicator", "takeover"),
)
