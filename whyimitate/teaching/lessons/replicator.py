from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from symbolic.dynamics.fixation import fixation
from symbolic.model.improvement import next_shares
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule
from whyimitate.api.dynamic import dynamic
from whyimitate.api.simulate import simulate
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Figure, Heading
from whyimitate.render.sentences import formula, require, say
from whyimitate.render.theories import Sources
from whyimitate.teaching.exercises.dynamics import replicator_steps, takeover_steps
from whyimitate.teaching.explorables.dynamics import replicator
from whyimitate.teaching.lessons.lesson import EXAMPLE, Lesson
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.two_arms import facts
from whyimitate.teaching.working import rational, table, worked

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
        "The share $p_1*p_2$ of the village are on arm 1 and sample someone on arm 2, and as many do the "
        "reverse. Net switching between them is the gap between the means. So the share of arm 2 grows by"
    )
    half, known = Fraction(1, 2), facts(_RULE, EXAMPLE)
    growth = next_shares(_RULE, EXAMPLE, InfinitePopulation((half, half)))[1] - half
    known |= {"p_1": half, "p_2": half, "Delta_p": rational(growth)}
    yield worked(
        "Delta_p",
        (formula("p_1*p_2*(pi_2 - pi_1)"), "meetings, times net switching"),
        formula("p_1*p_2*(pi_2 - pi_1)", **known),
        growth,
        known=known,
    )
    yield say(
        "Growth is slow while arm 2 is rare, since few hear of it. It is slow again near the end, since few "
        "are left to convert. In between it is fastest, and so the share traces an S."
    )
    yield replicator()

    yield Heading("From imitation to the replicator")
    yield say(
        "In an infinite population, the share $q(j)*q(k)$ of all individuals play $j$ and sample a player "
        "of $k$. So next round's share of arm $i$ is"
    )
    yield sources.definition("replicator", "next_q", "(18)")
    yield say("Under an improving rule only net switching is left, and by (10) we know what it is.")
    yield sources.proof("replicator", "eq20", "(20)")
    yield say(
        "Under a dominant rule all the slopes are equal, so the sum holds the population's average payoff."
    )
    yield sources.proof("replicator", "eq21", "(21)")
    yield say(
        "In words: an arm grows by its share times its lead over the average, which we call $pi_bar$. "
        "Biologists know this as the replicator dynamic, in which a type multiplies by its fitness. Here it "
        "comes from individuals who know nothing but two payoffs."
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
    yield table(["$N$", "chance that the worse arm takes over"], rows)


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


def _quiz() -> Iterator[Quiz]:
    steps, following = replicator_steps(EXAMPLE, Fraction(3, 4))
    yield number(
        "In a very large village of proportional imitators, three quarters fish the sure ground. What share "
        "will fish it tomorrow?",
        following,
        hint="Find the average payoff first, and then use (21).",
        solution=steps,
        slips={1 - following: "That is the share of the other ground."},
    )
    yield choice(
        "Proportional imitation is improving. How can the worse arm take over a small village?",
        {
            "Improvement is only in expectation.": (
                "A run of bad luck can empty the better arm, and then nobody is left to be copied."
            ),
            "The rule is improving only in large populations.": (
                "Theorem 1 holds for every size, even for two."
            ),
            "It cannot, given time.": "Time does not help once everyone plays the same arm.",
        },
        right=0,
        hint="What can happen in a single round with two individuals? What happens after that?",
    )


LESSON = Lesson(
    name="replicator",
    title="The replicator dynamic and finite populations",
    summary="What a large population of imitators does, and what a small one may do.",
    needs=("best-rule",),
    write=_write,
    takeaway=(
        "A very large population of proportional imitators follows the replicator dynamic: the share $q(i)$ "
        "of an arm grows by that share times the arm's lead over the average payoff, $pi_bar$. A small "
        "population can lose the better arm by bad luck, and then never finds it again."
    ),
    try_it=(
        "One boat in twenty has found the better ground. How often does the discovery spread? Try two boats."
    ),
    code="""
        import whyimitate

        grounds = ["1/4", "0:2/3, 1:1/3"]
        rule = "max(y - x, 0)"
        whyimitate.simulate(rule, grounds, counts=[19, 1], rounds=200, runs=200)
    """,
    quiz=_quiz,
    exercises=("replicator", "takeover"),
)
