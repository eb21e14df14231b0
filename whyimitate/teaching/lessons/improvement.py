from collections.abc import Iterator

from symbolic.model.improvement import average_payoff
from symbolic.model.one_round import next_counts
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Heading, Table
from whyimitate.render.sentences import say, shown, weighted
from whyimitate.render.theories import Sources
from whyimitate.teaching.lessons.lesson import EXAMPLE, Lesson
from whyimitate.teaching.two_arms import facts, improvement_steps
from whyimitate.teaching.working import worked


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
    yield Table(["on arm 2", "chance", "change in the average"], [list(map(shown, row)) for row in outcomes])
    yield say("The average can fall. What we ask of a rule is that it does not fall in expectation:")
    change = weighted(row[1:] for row in outcomes)
    yield worked("EIP", (change, "chance times change"), known["EIP"], known=known)

    yield Heading("The definition")
    yield say("Pick an individual at random. Her expected payoff in the next round is")
    yield sources.definition("model", "entrant")
    yield say(
        "Had she kept her arm, she would expect the present average. Expected improvement is the difference:"
    )
    yield sources.definition("model", "EIP", "(3)")
    yield say("A rule is improving if this is never negative, whatever the bandit and whoever plays what.")

    yield Heading("Pair by pair")
    yield say(
        "Individuals matter only through their arms. Let $meet(i,j)$ be the expected number of players of "
        "$i$ who sample a player of $j$, and $gain(i,j)$ what one of them expects to gain:"
    )
    yield sources.definition("model", "meet")
    yield sources.definition("model", "gain")
    yield sources.proof("model", "mean_gain")
    yield say(
        "Now let the rule be imitating: it keeps its arm or takes the sampled one. Write the sum twice, "
        "once with $i$ and $j$ exchanged, and take the mean of the two. That gives equation (7)."
    )
    yield sources.proof("improvement", "eq7")
    yield say(
        "The difference $Fbar(i,j,j) - Fbar(j,i,i)$ is the net switching from $i$ to $j$. An imitating "
        "rule is improving if net switching never runs towards the worse arm. Conversely, in an improving "
        "rule it never does. That is the condition of Lemma 1:"
    )
    sources.require("lemma1", "lemma1_if")
    yield sources.theorem("necessity", "lemma1_condition", "(6)")

    yield Heading("Back to the example")
    yield say(
        "Under random sampling, with $m_i$ players of arm $i$, a single line now does the work of the "
        "table above."
    )
    yield improvement_steps(rule, EXAMPLE, pair.counts)


LESSON = Lesson(
    "improvement",
    "Expected improvement",
    "What a rule should achieve, and how that reduces to pairs of arms.",
    _write,
    ("improvement", "faulty-step"),
)
