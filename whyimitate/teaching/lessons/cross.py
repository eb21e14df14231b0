from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import prod

from symbolic.language.reals import Number
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import next_shares
from symbolic.model.population import InfinitePopulation
from symbolic.model.reinforcement import MixedAction, next_chances
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Heading
from whyimitate.render.sentences import displayed, formula, require, say, weighted, words
from whyimitate.render.theories import Sources
from whyimitate.teaching.explorables.dynamics import reinforcement
from whyimitate.teaching.lessons.lesson import EXAMPLE, Lesson, verify_command
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.working import given, rational, require_proof, table, worked

_CROSS = Rule("cross")
_EVEN = Fraction(1, 2), Fraction(1, 2)


def _write(_: Sources) -> Iterator[Block]:
    yield from _alone()
    yield from _replicator()
    yield from _luck()
    yield from _other_rules()


def _one_day(rule: Rule, bandit: Bandit) -> tuple[list[Block], Number]:
    """All that can happen to an even mixture, and the expected new chance of arm 2."""
    half = _EVEN[0]
    rows = [(1, x, half * chance, 1 - rule.new_chance(half, x)) for x, chance in bandit[0]]
    rows += [(2, x, half * chance, rule.new_chance(half, x)) for x, chance in bandit[1]]
    expected = next_chances(rule, bandit, MixedAction(_EVEN))[1]
    average = weighted(row[2:] for row in rows), "the expected new chance of arm 2"
    return [
        say("Here is all that one day can bring."),
        table(["she plays", "it pays", "chance", "new chance of arm 2"], rows),
        worked("next_p(2)", average, expected),
    ], expected


def _alone() -> Iterator[Block]:
    yield Heading("A skipper with no neighbours")
    yield say(
        "One skipper fishes alone, and has nobody to copy. All she keeps is a habit: a chance of sailing to "
        "each ground. A good catch strengthens the habit that led to it. If she chose her ground with the "
        "chance $p$ and caught $x$, between 0 and 1, its new chance is"
    )
    yield displayed(_CROSS.formula)
    yield say(
        "So it goes the part $x$ of the way to 1, and the other chances shrink in proportion. This is "
        "Cross's rule. Let her start with even chances on the two grounds."
    )
    yield bandit_table(EXAMPLE)
    steps, expected = _one_day(_CROSS, EXAMPLE)
    yield from steps
    village = next_shares(Rule("proportional-imitation"), EXAMPLE, InfinitePopulation(_EVEN))[1]
    require(expected == village > _EVEN[1], "she moves as the village does")
    yield say(
        "She never compares the two grounds, and yet she drifts to the better one. What is more, {} is "
        "exactly tomorrow's share of arm 2 in a very large village of proportional imitators.",
        village,
    )


def _replicator() -> Iterator[Block]:
    three, chances = Bandit([*EXAMPLE, "0:1/2, 1:1/2"]), (Fraction(1, 2), Fraction(1, 3), Fraction(1, 6))
    village = next_shares(Rule("y"), three, InfinitePopulation(chances))
    require(
        list(next_chances(_CROSS, three, MixedAction(chances))) == list(village), "the village in her head"
    )
    yield Heading("The replicator again")
    yield say(
        "That is no coincidence. Let arm $i$ have the chance $p_i$, and let $pi_bar$ be her expected payoff. "
        "If she plays it, its chance rises by $(1 - p_i)*x$. If she plays another, its chance falls by "
        "$p_i*x$. The other arms bring in $pi_bar - p_i*pi_i$ of her expected payoff, so on average"
    )
    yield worked(
        "Delta_p",
        (
            formula("(1 - p_i)*p_i*pi_i - p_i*(pi_bar - p_i*pi_i)"),
            "the expected rise, less the expected fall",
        ),
        formula("p_i*(pi_i - pi_bar)"),
    )
    yield say(
        "This is the replicator dynamic (21), as Börgers and Sarin pointed out. Think of her habit as a "
        "village in her head. Each day one villager goes fishing, and every other copies that one with a "
        "chance equal to the catch. That is the improving rule $f(x, y) = y$."
    )


def _luck() -> Iterator[Block]:
    yield Heading("Her luck does not average out")
    shrink, days = 1 - rational(EXAMPLE.means[0]), 30
    require(_CROSS.new_chance(_EVEN[0], EXAMPLE.means[0]) == 1 - _EVEN[1] * shrink, "a sure catch")
    # The days after those can take away no more than the sum of their chances of arm 2.
    never = prod(1 - _EVEN[1] * shrink**day for day in range(days)) - _EVEN[1] * shrink**days / (1 - shrink)
    yield say(
        "A real village hears of many catches in a day, and the one in her head hears of one. Each trip to "
        "the sure ground multiplies her chance of arm 2 by {}, so the habit feeds on itself. With a chance "
        f"of over {int(100 * never)}%, she never tries the better ground at all.",
        shrink,
    )
    yield say(
        "The remedy is to learn slowly. Move only the part $lambda*x$ of the way, with a small $lambda$. "
        "The expected step points the same way as before, and each stretch of her path now averages over "
        "more catches."
    )
    yield reinforcement()


def _other_rules() -> Iterator[Block]:
    yield Heading("Only a line will do, again")
    rule, bandit = Rule("roth-erev", set={"total": 1}), Bandit(["1/2", "0:2/5, 1:3/5"])
    require_proof(formula("h = p + (1 - p)*x/(1 + x)", h=rule.formula), given("0 <= x <= 1"))
    yield say(
        "Other rules take other steps. Roth and Erev add the catch to a score for the ground, and choose in "
        "proportion to the scores. If those add up to 1, the step is the part $x/(1 + x)$ of the way. That "
        "bends downwards, so it underrates a gamble."
    )
    yield bandit_table(bandit)
    steps, expected = _one_day(rule, bandit)
    require(bandit.means[1] > bandit.means[0] and expected < _EVEN[1], "the better arm loses")
    yield from steps
    yield say(
        "The better arm loses ground. As with imitation, a bend is always punished in some bandit. With "
        "three or more arms, her expected payoff is safe in every bandit exactly if the step is $a + b*x$, "
        "for constants $a$ and $b >= 0$. For the proof, run {}.",
        verify_command("extensions.reinforcement"),
    )


def _quiz() -> Iterator[Quiz]:
    chances, catch = (Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)), Fraction(1, 4)
    later = (1 - _CROSS.new_chance(chances[0], catch)) * chances[1] / (1 - chances[0])
    shrunk = formula("(1 - x)*p", x=catch, p=chances[1]), "each arm that she did not play loses the part $x$"
    yield number(
        words(
            "Her chances of three arms are {}, {} and {}. She plays the first, and gets {}. What is the new "
            "chance of the second?",
            *chances,
            catch,
        ),
        later,
        hint="The second and the third shrink by the same factor.",
        solution=[worked("next_p(2)", shrunk, later)],
        slips={chances[1]: "The first arm's chance has risen, so the others must fall."},
    )
    require_proof(formula("h > p", h=_CROSS.formula), given("p < 1 and x > 0"))
    yield choice(
        "She plays the worse of two arms, and gets a small catch. What happens to that arm's chance?",
        {
            "It falls.": "She does not know that it is the worse arm.",
            "It rises.": "Every catch reinforces. The better arm wins only because it is reinforced more.",
        },
        right=1,
        hint="Can $(1 - p)*x$ be negative?",
    )


LESSON = Lesson(
    name="cross",
    title="Learning alone: Cross's rule",
    summary="One learner who reinforces what pays moves, on average, like a whole population.",
    needs=("replicator",),
    write=_write,
    takeaway=(
        "Under Cross's rule the chance of the action just played goes the part $x$ of the way to 1. In "
        "expectation that is the replicator dynamic. But one learner can lock in on a worse arm. Small "
        "steps make that less likely."
    ),
    try_it="This is Cross's rule. Put `x^2` for `x`, and see which way the learner then errs.",
    code="""
        import whyimitate

        whyimitate.check("p + (1 - p)*x", reinforcement=True)
    """,
    quiz=_quiz,
)
