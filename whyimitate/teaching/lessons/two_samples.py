from collections.abc import Iterator
from fractions import Fraction

from counterexamples.witness import confirm
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import average_payoff, expected_improvement
from symbolic.model.population import InfinitePopulation
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Heading, Table
from whyimitate.render.sentences import displayed, formula, require, say, words
from whyimitate.render.theories import Sources
from whyimitate.teaching.exercises.two_samples import IMITATE_THE_BEST, best_of_three_steps
from whyimitate.teaching.explorables.dynamics import best_of_many
from whyimitate.teaching.lessons.lesson import Lesson, verify_command
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.working import evaluated, exact, require_proof, table, worked

_HALF = Fraction(1, 2)
_BANDIT = Bandit([_HALF, "0:1/2, 2/3:1/2"])
_STATE = InfinitePopulation((_HALF, _HALF))
_SEQUENTIAL = "sequential-proportional-observation"
_COMPARED = (
    ("imitate the best of two", IMITATE_THE_BEST),
    ("imitate the best of five", Rule("imitate-the-best", samples=5)),
    ("proportional imitation of one", Rule("proportional-imitation")),
    ("sequential observation of two", Rule(_SEQUENTIAL, samples=2)),
    ("sequential observation of five", Rule(_SEQUENTIAL, samples=5)),
)


def _write(_: Sources) -> Iterator[Block]:
    yield Heading("Imitate the best")
    yield say(
        "Imitate if Better failed with one sample. Perhaps it only needs more to go on: look at two others, "
        "and copy the better paid if she beat you. Let the population be infinite, with half on each arm."
    )
    yield bandit_table(_BANDIT)
    steps, following = best_of_three_steps(_BANDIT, _HALF)
    yield from steps
    yield _loss(following)
    yield say(
        "The better arm shrinks. Taking the best of several payoffs rewards the arm with the highest top, "
        "and takes no account of how much it loses on a bad day. It selects for risk."
    )
    yield best_of_many()

    yield Heading("What to do instead")
    yield say(
        "Take the two samples in random order. Copy the first with a chance equal to her payoff, and if "
        "you do not, treat the second likewise. This is sequential proportional observation. A sample who "
        "got $y$ is copied with the chance $y*(1 - z/2)$, where $z$ is the other's payoff."
    )
    yield say(
        "That is a straight line in $y$ and a straight line in $z$, so only the arms' means matter. Shares "
        "follow the replicator dynamic, sped up by the factor $2 - pi_bar$: the first look is always used, "
        "and the second with the chance $1 - pi_bar$. On our bandit:"
    )
    yield _gain()
    yield _comparison()
    yield say("Here more samples make the wrong rule worse, and the right rule better.")

    yield Heading("What makes a rule safe")
    yield say(
        "As with one sample, only net flows matter, and they must be straight lines. Let three individuals "
        "meet, on the arms $i$, $j$ and $k$, who got $u$, $v$ and $w$. Write $H(i,u,j,v,k,w)$ for the net "
        "flow to the first: the expected number who copy her, less the chance that she leaves. In an "
        "improving rule, if her arm differs from the other two,"
    )
    copied = "{}*(1 - {}/2)".format
    flow = f"{copied('u', 'w')} + {copied('u', 'v')} - {copied('v', 'w')} - {copied('w', 'v')}"
    require_proof(formula(f"2*({flow}) = (2 - w)*(u - v) + (2 - v)*(u - w)"))
    yield displayed(formula("2*H(i,u,j,v,k,w) = r(w)*(u - v) + r(v)*(u - w)"))
    yield say(
        "So each gap between two payoffs counts at a rate $r$, which is set by the third payoff. There is "
        "one such rate for meetings of two arms, and one for meetings of three. If they are never negative, "
        "the rule is improving. For sequential observation, $r(x) = 2 - x$."
    )
    yield say(
        "These results are not in Schlag's paper, whose Section 12 only points to the question. For the "
        "proofs, run {} and {}. Unlike with one sample, no rule is best in every bandit and state: see "
        "{}.",
        *(verify_command(f"two-samples.{part}") for part in ("necessity", "sufficiency", "no-dominant-rule")),
    )


def _loss(following: Fraction) -> Block:
    found = confirm(IMITATE_THE_BEST, _BANDIT, _STATE)
    require(found, "imitating the best loses")
    assert found
    first, second = _BANDIT.means
    known = {"p_1": _HALF, "pi_1": first, "pi_2": second, "EIP2": found.expected_improvement}
    return worked(
        "EIP2",
        (formula("(next_p(1) - p_1)*(pi_1 - pi_2)"), "what arm 1 gains in share, times its lead"),
        (formula("(a - p_1)*(pi_1 - pi_2)", a=following, **known), "put in the numbers"),
        found.expected_improvement,
        known={**known, "next_p(1)": following},
    )


def _gain() -> Block:
    gain = expected_improvement(Rule(_SEQUENTIAL, samples=2), _BANDIT, _STATE)
    first, second = _BANDIT.means
    mean = average_payoff(_BANDIT, _STATE.shares)
    known = {"p_1": _HALF, "p_2": _HALF, "pi_1": first, "pi_2": second, "pi_bar": mean, "EIP2": gain}
    closed_form = "(2 - pi_bar)*p_1*p_2*(pi_1 - pi_2)^2"
    return evaluated("EIP2", closed_form, "the speed, times the variance of two means", known)


def _comparison() -> Table:
    gains = [(label, expected_improvement(rule, _BANDIT, _STATE)) for label, rule in _COMPARED]
    best_of_two, best_of_five, *sound = (float(gain) for _, gain in gains)
    require(best_of_five < best_of_two < 0 < sound[0] < sound[1] < sound[2], "the order of the gains")
    rows = [[label, f"{float(gain):+.4f}".replace("-", "−")] for label, gain in gains]
    return table(["rule", "$EIP2$, rounded"], rows)


def _quiz() -> Iterator[Quiz]:
    y, z = Fraction(1, 2), Fraction(2, 3)
    chance = exact(formula("y*(1 - z/2)", y=y, z=z))
    orders = formula("(1/2)*y + (1/2)*(1 - z)*y", y=y, z=z), "she is looked at first, or else second"
    yield number(
        words(
            "Under sequential observation you sample two, who got {} and {}. How likely is the first of "
            "them to be copied?",
            y,
            z,
        ),
        chance,
        hint=(
            "You look at her first or second, with equal chances. If second, you must have passed the other "
            "by."
        ),
        solution=[worked("f", orders, chance)],
        slips={y: "That is so if you look at her first. But the order is random."},
    )
    yield choice(
        "Everyone imitates the best of a huge sample. Which arm takes over a large population?",
        {
            "The one with the highest mean.": "The rule looks at the top of the sample, not at its average.",
            "The one that wins most meetings of two.": "That is so for two arms and a single sample.",
            "The one with the highest possible payoff.": "In a huge sample, someone has been that lucky.",
        },
        right=2,
        hint="Who is the best paid of a million?",
    )


LESSON = Lesson(
    name="two-samples",
    title="Why imitating the best fails",
    summary="More samples do not repair Imitate if Better, but the right rule learns faster from them.",
    needs=("imitate-if-better", "replicator"),
    write=_write,
    takeaway=(
        "Imitating the best of several selects for risk. Sequential observation is a straight line in each "
        "payoff. So it stays safe with a second sample, and learns faster from it."
    ),
    try_it="Raise the number of samples, and watch expected improvement. Then try the other rule.",
    code="""
        import whyimitate

        rule = "imitate-the-best"  # or "sequential-proportional-observation"
        arms = ["1/2", "0:1/2, 2/3:1/2"]
        whyimitate.evaluate(rule, arms, shares="1/2,1/2", samples=2)
    """,
    quiz=_quiz,
    exercises=("best-of-two",),
)
