from collections.abc import Iterator
from fractions import Fraction

from counterexamples.witness import confirm
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import average_payoff, expected_improvement
from symbolic.model.population import InfinitePopulation
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Heading, Table, Text
from whyimitate.render.sentences import displayed, formula, require, say, words
from whyimitate.render.theories import Sources
from whyimitate.teaching.exercises.two_samples import IMITATE_THE_BEST, best_of_three_steps
from whyimitate.teaching.lessons.lesson import Lesson
from whyimitate.teaching.working import worked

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


def _write(sources: Sources) -> Iterator[Block]:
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

    yield Heading("What makes a rule safe")
    yield say(
        "Write $f(i,u,j,v,k,w)$ for the chance that someone who got $u$ from arm $i$ copies a sample who "
        "got $v$ from $j$, when the other sample got $w$ from $k$. As with one sample, only net flows "
        "matter. When three individuals meet, the net flow to the first is"
    )
    yield sources.definition("two_samples", "H")
    yield say("It has to be linear in each gap between payoffs, at a rate set by the third payoff:")
    yield displayed(formula("2*H(i,u,j,v,k,w) = r(w)*(u - v) + r(v)*(u - w)"))
    sources.require("two_samples_necessity", "flows_are_linear")
    sources.require("two_samples", "mean_dynamic", "sufficient")
    yield say(
        "Here $i$ differs from $j$ and $k$. The rate $r$ is called $s$ where $j = k$, and $t$ where all "
        "three arms differ. Let $S(i)$ and $T(i)$ be their means under arm $i$. Two arms then trade "
        "players at the rate $W(i,j)$: the mean over the population of $S(k)$ for the players of those two "
        "arms, and of $T(k)$ for everyone else. That gives expected improvement."
    )
    yield sources.proof("two_samples", "improvement2")
    yield say(
        "So the rule is improving if neither rate is ever negative. These conditions are derived here, and "
        "are not in the paper, whose Section 12 only points to the question."
    )

    yield Heading("What to do instead")
    yield say(
        "Take the two samples in random order. Copy the first with a chance equal to her payoff, and if "
        "you do not, treat the second likewise. This is sequential proportional observation. A sample who "
        "got $y$ is copied with the chance $y*(1 - z/2)$, where $z$ is the other's payoff."
    )
    sources.require("two_samples", "sequential_weight", "sequential_dynamic", "sequential_improvement")
    yield say(
        "Both rates are $2 - x$ at the payoff $x$, so every $W(i,j)$ is $2 - pi_bar$. Shares follow the "
        "replicator dynamic, sped up by that factor, and expected improvement is that factor times the "
        "variance of the arms' means over the population. On our bandit:"
    )
    yield _gain()
    yield _comparison()
    yield say(
        "Unlike with one sample, no rule is best in every bandit and state. "
        "`whyimitate verify two-samples.no-dominant-rule` gives the argument."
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
    return worked(
        "EIP2",
        (formula(closed_form), "the speed, times the variance of two means"),
        (formula(closed_form, **known), "put in the numbers"),
        gain,
        known=known,
    )


def _comparison() -> Table:
    gains = [(label, expected_improvement(rule, _BANDIT, _STATE)) for label, rule in _COMPARED]
    rows: list[list[Text]] = [[label, f"{float(gain):+.4f}".replace("-", "−")] for label, gain in gains]
    return Table(["rule", words("$EIP2$, rounded")], rows)


LESSON = Lesson(
    "two-samples",
    "Why imitating the best fails",
    "More samples do not repair Imitate if Better, but the right rule learns faster from them.",
    _write,
    ("best-of-two",),
)
