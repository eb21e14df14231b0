from collections.abc import Iterator

from symbolic.language.reals import Number
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Formula, Heading
from whyimitate.render.sentences import formula, require, say, shown
from whyimitate.render.theories import Sources
from whyimitate.teaching.explorables.imitation import trap
from whyimitate.teaching.lessons.lesson import EXAMPLE, Lesson
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.working import given, rational, require_proof, worked


def _experiment(bandit: Bandit) -> tuple[Block, Number]:
    """Everyone plays arm 1, and tosses a coin after two empty nets."""
    rule = Rule("proportional-imitation", mutation="1 if x + y == 0 else 0")
    gain = expected_improvement(rule, bandit, Population((2, 0)))
    numbers = formula("q^2*(1/2)*(b - a)", q=bandit[0].outcomes[0][1], a=bandit.means[0], b=bandit.means[1])
    reason = "two empty nets, then the coin picks arm 2, then the change in expected payoff"
    return worked("EIP", (numbers, reason), gain), gain


def _write(sources: Sources) -> Iterator[Block]:
    bandit = Bandit([EXAMPLE[1], 0])
    steps, loss = _experiment(bandit)
    require(loss < 0, "the experiment loses")
    yield Heading("An experiment that looks free")
    yield say(
        "You caught nothing today, and you meet someone who fished the same ground and caught nothing "
        "either. Could it hurt to try somewhere else? Take proportional imitation, and add that after two "
        "empty nets you toss a fair coin for tomorrow's arm. Now let everyone play arm 1 of this bandit:"
    )
    yield bandit_table(bandit)
    yield steps
    yield say(
        "It hurts. On arm 1 an empty net is bad luck, and on arm 2 it is all there is. Two payoffs cannot "
        "tell you that you are not in this bandit."
    )
    yield trap()

    yield Heading("A trap for every experiment")
    yield say(
        "The same trap can be set for any rule. Suppose that after getting $x$ from arm $i$ and seeing arm "
        "$j$ pay $y$, the rule sometimes picks a third arm $k$. Let arms $i$ and $j$ both pay $x$, $y$ or "
        "$omega$, with equal chances. Let every other arm pay $alpha$ for sure, and let nobody play those. "
        "Moves between $i$ and $j$ then change nothing, while each move to $k$ changes the expected payoff "
        "by"
    )
    falls = formula("alpha - (x + y + omega)/3 < 0")
    require_proof(falls, given("alpha < omega and alpha <= x and alpha <= y"))
    yield Formula(shown(falls), evidence="solver")
    yield say(
        "The payoffs $x$ and $y$ do come up together, so that move happens, and nothing makes up for it. "
        "So, for any number of arms and individuals: if a rule is improving, "
        "and $k$ is neither $i$ nor $j$, then at all payoffs"
    )
    yield sources.theorem("necessity", "lemma1_imitating")
    yield say(
        "This is the first half of Lemma 1: an improving rule only imitates. The safety has a price. An "
        "arm that nobody plays is never found, however good it is."
    )


def _quiz() -> Iterator[Quiz]:
    steps, gain = _experiment(Bandit([EXAMPLE[1], 1]))
    yield number(
        "Keep the coin, and let the untried arm pay 1 for sure. What is expected improvement now?",
        gain,
        hint="The experiment happens just as often as before. Only what it gains is different.",
        solution=[steps],
        slips={2 * rational(gain): "Half of the time the coin picks arm 1 again."},
    )
    yield choice(
        "Does Lemma 1 say that experiments are a bad idea?",
        {
            "Yes: they lose in every bandit.": "In the bandit of the last question they gain.",
            "Only rare experiments are safe.": (
                "A rare experiment loses less in its trap, but it still loses."
            ),
            "No: only that each one loses in some bandit.": (
                "Someone who knows that such bandits are unlikely, or who cares about later rounds, may well "
                "want to experiment."
            ),
        },
        right=2,
        hint="Over which bandits, and over how many rounds, must an improving rule be safe?",
    )


LESSON = Lesson(
    name="imitation",
    title="Why only imitation is safe",
    summary="Every experiment loses in some bandit.",
    needs=("improvement",),
    write=_write,
    takeaway=(
        "An improving rule never picks an arm that it has not just seen, because an unseen arm may be the "
        "worst of all. With the condition on net switching, this is Lemma 1."
    ),
    try_it="This rule experiments once in a thousand rounds. Read the trap that is found for it.",
    code="""
        import whyimitate

        whyimitate.check("max(y - x, 0)", mutation="1/1000")
    """,
    quiz=_quiz,
    exercises=("experiment",),
)
