from collections.abc import Iterator

from symbolic.conditions.outcome import Domain
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Heading
from whyimitate.render.sentences import displayed, formula, require, say
from whyimitate.render.theories import Sources
from whyimitate.teaching.lessons.lesson import EXAMPLE, Lesson
from whyimitate.teaching.working import require_proof, worked


def _write(sources: Sources) -> Iterator[Block]:
    bandit = Bandit([EXAMPLE[1], 0])
    rule = Rule("proportional-imitation", mutation="1 if x + y == 0 else 0")
    loss = expected_improvement(rule, bandit, Population((2, 0)))
    require(loss < 0, "the experiment loses")
    yield Heading("An experiment that looks free")
    yield say(
        "You caught nothing today, and you meet someone who fished the same ground and caught nothing "
        "either. Could it hurt to try somewhere else? Take proportional imitation, and add that after two "
        "empty nets you toss a fair coin for tomorrow's arm. Now let everyone play arm 1 of this bandit:"
    )
    yield bandit_table(bandit)
    numbers = formula("q^2*(1/2)*(b - a)", q=bandit[0].outcomes[0][1], a=bandit.means[0], b=bandit.means[1])
    reason = "two empty nets, then the coin picks arm 2, then the change in expected payoff"
    yield worked("EIP", (numbers, reason), loss, known={"EIP": loss})
    yield say(
        "It hurts. On arm 1 an empty net is bad luck, and on arm 2 it is all there is. Two payoffs cannot "
        "tell you that you are not in this bandit."
    )

    yield Heading("A trap for every experiment")
    yield say(
        "The same trap can be set for any rule. Suppose that after getting $x$ from arm $i$ and seeing arm "
        "$j$ pay $y$, the rule sometimes picks a third arm $k$. Let arms $i$ and $j$ both pay $x$, $y$ or "
        "$omega$, with equal chances. Let every other arm pay $alpha$ for sure, and let nobody play those. "
        "Moves between $i$ and $j$ then change nothing, while each move to $k$ changes the expected payoff "
        "by"
    )
    gap = formula("alpha - (x + y + omega)/3 < 0")
    require_proof(gap, Domain({}, formula("alpha < omega and alpha <= x and alpha <= y")))
    yield displayed(gap)
    yield say(
        "The payoffs $x$ and $y$ do come up together, so that move happens, and nothing makes up for it. "
        "The kernel proves the conclusion for any number of arms and individuals: if a rule is improving, "
        "and $k$ is neither $i$ nor $j$, then at all payoffs"
    )
    yield sources.theorem("necessity", "lemma1_imitating")
    yield say(
        "This is the first half of Lemma 1: an improving rule only imitates. The safety has a price. An "
        "arm that nobody plays is never found, however good it is."
    )


LESSON = Lesson(
    "imitation",
    "Why only imitation is safe",
    "Every experiment loses in some bandit.",
    _write,
    ("experiment",),
)
