from collections.abc import Iterator
from fractions import Fraction

from symbolic.model.improvement import average_payoff
from symbolic.model.one_round import next_counts
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Foldout, Heading
from whyimitate.render.sentences import require, say, weighted
from whyimitate.render.theories import Sources
from whyimitate.teaching.explorables.imitation import one_round
from whyimitate.teaching.lessons.lesson import EXAMPLE, Lesson
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.two_arms import facts, improvement_steps
from whyimitate.teaching.working import table, worked


def _write(sources: Sources) -> Iterator[Block]:
    rule, pair = Rule("proportional-imitation"), Population((1, 1))
    now, known = average_payoff(EXAMPLE, pair.shares), facts(rule, EXAMPLE)
    outcomes = [
        (counts[1], chance, average_payoff(EXAMPLE, Population(counts).shares) - now)
        for counts, chance in sorted(next_counts(rule, EXAMPLE, pair).items(), reverse=True)
    ]
    yield Heading("One round, with two individuals")
    yield say("Put one individual on each arm, and let both use proportional imitation.")
    yield bandit_table(EXAMPLE)
    yield say("Their average expected payoff is {}. Here is all that the next round can bring.", now)
    yield table(["on arm 2", "chance", "change in the average"], outcomes)
    require(
        min(row[2] for row in outcomes) < 0 < known["EIP"], "the average may fall, and is expected to rise"
    )
    yield say(
        "The average can fall, since the better arm may have a bad day. So we ask less of a rule: that the "
        "average does not fall in expectation. Its expected change is called expected improvement."
    )
    change = weighted(row[1:] for row in outcomes)
    yield worked("EIP", (change, "chance times change"), known["EIP"], known=known)
    yield one_round()

    yield Heading("The definition")
    yield say("Pick an individual at random. Her expected payoff in the next round is")
    yield sources.definition("model", "entrant")
    yield say(
        "Had she kept her arm, she would expect the present average. Expected improvement is the difference:"
    )
    yield sources.definition("model", "EIP", "(3)")
    yield say(
        "A rule is improving if this is never negative, whatever the bandit and whoever plays what. That is "
        "a strong demand, and it suits someone who knows nothing of the bandit that she is in."
    )

    yield Heading("Pair by pair")
    yield say(
        "Individuals matter only through their arms. Let $meet(i,j)$ be the expected number of players of "
        "$i$ who sample a player of $j$, and $gain(i,j)$ what one of them expects to gain:"
    )
    yield sources.definition("model", "meet")
    yield sources.definition("model", "gain")
    yield say(
        "Expected improvement is then the gain of all these meetings, shared among the $N$ individuals."
    )
    yield Foldout("The sums in full", [sources.proof("model", "mean_gain")])
    yield say(
        "Now let the rule be imitating: it keeps its arm or takes the sampled one. A move from $i$ to $j$ "
        "gains $pi(j) - pi(i)$, and a move back loses just that. Both kinds of meeting are equally frequent, "
        "because sampling is symmetric. So we can set each move against its opposite."
    )
    yield sources.proof("improvement", "eq7", "(7)")
    yield say(
        "The difference $Fbar(i,j,j) - Fbar(j,i,i)$ is the net switching from $i$ to $j$. An imitating "
        "rule is improving if net switching never runs towards the worse arm. Conversely, in an improving "
        "rule it never does. That is the condition of Lemma 1:"
    )
    sources.require("lemma1", "lemma1_if")
    yield sources.theorem("necessity", "lemma1_condition", "(6)")

    yield Heading("Back to the example")
    yield say(
        "Let $m_i$ individuals play arm $i$. Under random sampling $meet(1,2) = m_1*m_2/(N - 1)$, and a "
        "single line does the work of the table above."
    )
    yield improvement_steps(rule, EXAMPLE, pair.counts)


def _quiz() -> Iterator[Quiz]:
    rule, counts = Rule("proportional-imitation"), (2, 2)
    gain = facts(rule, EXAMPLE, counts)["EIP"]
    yield number(
        "Now two boats fish each ground, and all use proportional imitation. What is expected improvement?",
        gain,
        hint=(
            "Net switching and the means are as before. Only the first factor of the last calculation "
            "changes."
        ),
        solution=[improvement_steps(rule, EXAMPLE, counts)],
        slips={gain * Fraction(3, 4): "Nobody samples herself, so divide by $N*(N - 1)$ and not by $N^2$."},
    )
    require(facts(Rule("1"), EXAMPLE, (1, 3))["EIP"] == 0, "always copying gains nothing")
    yield choice(
        "A rule always copies the sampled arm, whatever the payoffs were. What is its expected improvement?",
        {
            "It is positive if most play the better arm.": "Count the moves each way. Which are more?",
            "It is negative if most play the worse arm.": "Count the moves each way. Which are more?",
            "It is always 0.": (
                "Net switching is $1 - 1$, so every term of (7) is 0. The rule is safe but useless."
            ),
        },
        right=2,
        hint="Find $Fbar(i,j,j)$ and $Fbar(j,i,i)$, and put them into (7).",
    )


LESSON = Lesson(
    name="improvement",
    title="Expected improvement",
    summary="What a rule should achieve, and how that reduces to pairs of arms.",
    needs=("model",),
    write=_write,
    takeaway=(
        "Expected improvement, $EIP$, is the expected change in the average payoff. A rule is improving if "
        "that is never negative, in any bandit. Net switching between two arms is the chance of moving one "
        "way, less that of moving back. For a rule that only imitates, each pair of arms adds its net "
        "switching, times the gap between its means, times the number of meetings $meet(i,j)$. So net "
        "switching must never run towards the worse arm."
    ),
    try_it="Ten boats are shared between the grounds. Which split learns the most in one round, and why?",
    code="""
        import whyimitate

        grounds = ["1/4", "0:2/3, 1:1/3"]
        gains = {}
        for m in (1, 3, 5, 7, 9):
            day = whyimitate.evaluate("max(y - x, 0)", grounds, counts=[m, 10 - m])
            gains[m] = str(day.expected_improvement)
        gains
    """,
    quiz=_quiz,
    exercises=("improvement", "faulty-step"),
)
