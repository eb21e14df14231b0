from collections.abc import Iterator
from fractions import Fraction

from symbolic.language.reals import total
from symbolic.language.terms import call
from symbolic.model.bandit import Bandit
from symbolic.model.one_round import next_states
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from symbolic.model.variance import variance
from whyimitate.api.check import check
from whyimitate.ledger.catalogue import ENTRIES, findings
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Formula, Heading
from whyimitate.render.sentences import formula, require, say, words
from whyimitate.render.theories import Sources
from whyimitate.results.statement import Status
from whyimitate.teaching.lessons.gittins import definition
from whyimitate.teaching.lessons.lesson import Lesson, verify_command
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.working import SECONDS, table, worked

_BANDIT = Bandit([0, "1/2", 1])
_PROPORTIONAL, _REVIEWING = Rule("proportional-imitation"), Rule("proportional-reviewing")


def _write(_: Sources) -> Iterator[Block]:
    yield say(
        "The main results of both sources stand. Some statements beside them do not, as they are printed. "
        "We worked from transcriptions, so a slip may not be the author's. Each case here shows one way of "
        "finding a fault."
    )
    yield from _small_cases()
    yield say(
        "With two arms, and samples drawn at random and independently, the variance is indeed least: see {}.",
        verify_command("schlag.theorem2.iii.corrected"),
    )

    yield Heading("Attack a step, not the theorem")
    yield say(
        "The paper's proof of Theorem 1 sets a sure payoff against a lottery with one prize above it and "
        "one below. It then extends (9) to the ends of the interval in one sentence. To test such a step, "
        "look for something that meets all that the proof has shown so far, and still breaks its "
        "conclusion."
    )
    yield say("What it has shown so far is equation (11). The rule below meets it, and fails on this bandit.")
    yield from _refutation("schlag.theorem1-proof.corner")
    yield say("The theorem survives. That is why our own proof of it has a last step, with two lotteries.")

    yield Heading("Compute the same thing twice")
    yield say(
        "The lecture notes define the index with sums that run up to and including the stopping time "
        "$tau$. The player then pays for one more period after seeing bad news. A dynamic programme, which "
        "knows nothing of indices, shows the cost of following that definition."
    )
    yield Formula(definition("t <= tau"), "(1)")
    yield from _refutation("valimaki.eq1")

    yield Heading("Put in numbers")
    yield say(
        "The notes print the retirement value of a box with an extra factor $1 + delta$. Almost any numbers "
        "expose it."
    )
    yield from _refutation("valimaki.pandora.retirement")

    yield Heading("What a machine can and cannot tell you")
    yield say(
        "One exact counterexample settles a claim. A thousand cases without one do not, so a search that "
        "finds nothing is reported as tested or bounded, and never as proved. Nor can a machine tell "
        "whether a formula says what its author meant. `whyimitate verify --errata` lists every fault that "
        "we found, with the errors first."
    )


def _small_cases() -> Iterator[Block]:
    rules = _PROPORTIONAL, _REVIEWING
    require(all(check(rule, timeout=SECONDS).dominance == "dominant" for rule in rules), "both are dominant")
    yield Heading("Try the smallest cases")
    yield say(
        "Theorem 2(iii) says that, among dominant rules, proportional imitation gives next round's average "
        "payoff the least variance. A machine does not weigh how plausible that is. It takes another "
        "dominant rule, such as {}, and goes through small populations on a simple bandit, with random "
        "sampling.",
        formula("f(x, y) = a", a=_REVIEWING.formula),
    )
    yield bandit_table(_BANDIT)
    yield say("These are the two variances, state by state.")
    rows = []
    for counts in ((1, 1, 0), (1, 0, 1), (2, 1, 0), (1, 2, 0), (1, 1, 1)):
        ours, rival = (variance(rule, _BANDIT, Population(counts)) for rule in rules)
        rows.append((", ".join(map(str, counts)), ours, rival, "no" if rival < ours else "yes"))
    require(rival < ours, "the last state refutes the claim")
    yield table(["players of each arm", "proportional", "the other rule", "claim holds"], rows)
    yield say(
        "The last row can be checked by hand. Payoffs are sure, so the three choose independently, and the "
        "variance $V$ of their average is the sum of their own variances, over $N^2$. Each is a mean "
        "square less a squared mean."
    )
    state = Population(counts)
    for rule, value, subject in zip(rules, (ours, rival), ("V_proportional", "V_other"), strict=True):
        law = next_states(rule, _BANDIT, state)
        own = []
        for individual in range(state.size):
            mean, square = (
                total(chance * _BANDIT.means[arms[individual]] ** power for arms, chance in law.items())
                for power in (1, 2)
            )
            own.append(formula("a - b^2", a=square, b=mean))
        of_average = call("add", *own) / formula("n^2", n=state.size)
        yield worked(subject, (of_average, "one term for each individual"), value)


def _refutation(key: str) -> Iterator[Block]:
    (finding,) = findings([ENTRIES[key]], SECONDS, seed=0)
    require(finding.status is Status.REFUTED, f"{key} is refuted")
    yield from finding.evidence


def _quiz() -> Iterator[Quiz]:
    yield choice(
        "A step in a published proof turns out to be false. What follows for the theorem?",
        {
            "It is false.": "Theorem 1 has a gap in its proof, and is true.",
            "It is unproved, until the gap is closed.": (
                "Only a counterexample to the theorem itself refutes it."
            ),
            "Nothing, if many examples agree with it.": (
                "Examples did agree with Theorem 2(iii), with two arms."
            ),
        },
        right=1,
        hint="Compare the first two cases of this lesson.",
    )
    gap = Fraction(1, 3)
    spread = variance(_PROPORTIONAL, Bandit([0, gap]), Population((1, 1)))
    coin = formula("d*(1 - d)*d^2/2^2", d=gap), "one coin, in an average of two"
    yield number(
        words(
            "Two proportional imitators play arms that pay 0 and {} for sure. What is the variance of their "
            "average payoff in the next round?",
            gap,
        ),
        spread,
        hint=(
            "Only one of them can move. A coin with the chance $q$ and the prize $d$ has the variance "
            "$q*(1 - q)*d^2$."
        ),
        solution=[worked("V", coin, spread)],
    )


LESSON = Lesson(
    name="errata",
    title="What the sources got wrong",
    summary="Four faults, and how a machine finds them.",
    needs=("best-rule", "pandora"),
    write=_write,
    takeaway=(
        "To test a claim, try its smallest cases, attack one step at a time, compute the same thing in two "
        "ways, and put in numbers. One exact counterexample settles the matter."
    ),
    try_it=(
        "Every statement of the two sources has a name. Here is a fifth fault. Which of the four ways would "
        "have found it?"
    ),
    code="""
        import whyimitate

        whyimitate.verify("schlag.remark5")
    """,
    quiz=_quiz,
    exercises=("faulty-step",),
)
