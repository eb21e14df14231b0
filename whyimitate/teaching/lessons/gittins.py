from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbolic.gittins.arm import sequence_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.policies import bellman_violation, index_policy
from symbolic.gittins.programme import Problem
from symbolic.gittins.whittle import arm_value
from whyimitate.render.document import Block, Formula, Heading, Math, Table
from whyimitate.render.sentences import formula, require, say, shown, words
from whyimitate.render.theories import Sources
from whyimitate.results.gittins.whittle import pieces_table
from whyimitate.teaching.exercises.gittins import arm_table, greedy_steps, mine, mine_steps
from whyimitate.teaching.explorables.gittins import lump_sum
from whyimitate.teaching.lessons.lesson import Lesson
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.working import evaluated, table

_DISCOUNT, _SURE, _PAID = Fraction(1, 2), 2, (1, 7)
MINE = mine(2, 10, Fraction(1, 2), Fraction(1, 2))


def definition(periods: str) -> Math:
    """Of the index, with sums over these periods."""
    over = shown(formula(periods))
    total = rf"E \sum_{{{over.latex}}} \delta^{{t}}"
    return Math(
        f"m(s) = sup over tau of E[sum of delta^t*X_t for {over.plain}] / E[sum of delta^t for {over.plain}]",
        rf"m(s) = \sup_{{\tau}} \frac{{{total} X_t}}{{{total}}}",
    )


def _write(_: Sources) -> Iterator[Block]:
    yield from _greed()
    yield from _index()
    yield from _theorem()


def _greed() -> Iterator[Block]:
    yield Heading("Greed is not enough")
    yield say(
        "You are alone, and you know the odds. In each period you play one arm. It pays, and "
        "moves to a new state; the others wait. A reward $t$ periods ahead counts $delta^t$ times as much "
        "as one today."
    )
    yield say(
        f"Let {{}}. Arm 1 always pays {_SURE}. Arm 2 pays {_PAID[0]}, then {_PAID[1]}, and then nothing. A "
        "greedy player takes whichever arm pays more now.",
        formula("delta = a", a=_DISCOUNT),
    )
    steps, greedy, best = greedy_steps(_SURE, _PAID, _DISCOUNT)
    yield from steps
    yield say(
        "The first reward undersells arm 2. A fairer measure is its reward per period, over a whole spell."
    )
    spells, index = _spells(_PAID)
    require(
        best > greedy and index == exact_indices(sequence_arm([*_PAID, 0]), _DISCOUNT)[0] > _SURE,
        "the best spell beats the sure arm",
    )
    yield spells
    yield say("The best ratio is {}, which beats arm 1. It is called the Gittins index of arm 2.", index)


def _spells(paid: Sequence[int]) -> tuple[Table, Fraction]:
    """Each spell of an arm that pays these and then nothing, and the best of their ratios."""
    rows = []
    for length in range(1, len(paid) + 2):
        reward = sum((_DISCOUNT**t * amount for t, amount in enumerate(paid[:length])), Fraction(0))
        time = sum((_DISCOUNT**t for t in range(length)), Fraction(0))
        rows.append((Fraction(length), reward, time, reward / time))
    header = ["periods", "discounted reward", "discounted time", "ratio"]
    return table(header, rows), max(row[-1] for row in rows)


def _index() -> Iterator[Block]:
    yield Heading("The index")
    yield say(
        "In general an arm in state $s$ pays random rewards $X_t$, from $t = 0$ on. A spell lasts "
        "$tau >= 1$ periods, and you may decide when to end it in the light of what you see. With $E$ for "
        "expectation, the index is the best ratio that any such plan gives:"
    )
    yield Formula(definition("t < tau"))
    yield say("Here is a mine that may strike a rich vein, at the same discount.")
    yield arm_table(MINE)
    yield from mine_steps(MINE, _DISCOUNT)

    yield Heading("The index as a price")
    value, index = arm_value(MINE, _DISCOUNT), exact_indices(MINE, _DISCOUNT)[0]
    yield say(
        "Suppose that you may at any time give up the mine for a lump sum $M$. Let $V(s, M)$ be its worth "
        "with that option. Each plan for when to retire gives a straight line in $M$, and $V$ is the "
        "highest of them:"
    )
    yield pieces_table(value)
    require(value.kinks == [0, index / (1 - _DISCOUNT)], "three plans are ever best")
    yield say("The three plans are never to retire, to retire when the mine is spent, and to retire at once.")
    yield lump_sum(MINE, _DISCOUNT)
    yield say(
        "At the last kink you are just willing to retire at once. That sum is the index, paid for ever."
    )
    known = {"M": value.kinks[-1], "m": index, "delta": _DISCOUNT}
    yield evaluated("M", "m/(1 - delta)", "the index in every period", known)


def _theorem() -> Iterator[Block]:
    yield Heading("The index theorem")
    problem = Problem((sequence_arm([_SURE]), sequence_arm([*_PAID, 0]), MINE), _DISCOUNT)
    require(bellman_violation(problem, index_policy(problem)) is None, "the index policy is optimal")
    sure, patient, new = (exact_indices(arm, _DISCOUNT)[0] for arm in problem.arms)
    require(new > patient > sure, "the order of the three arms")
    yield say(
        "Now offer all three arms together. The mine has the index {}, arm 2 has {}, and the sure arm has "
        "{}. So start with the mine, and work it while it is rich. Then play arm 2 twice, and then the sure "
        "arm for ever. No plan does better, as a dynamic programme over all three arms together confirms.",
        new,
        patient,
        sure,
    )
    yield say(
        "Gittins and Jones proved that this always works: it is optimal to play an arm of the highest index. "
        "That is remarkable, because an arm's index takes no notice of its rivals. Ten arms with ten states "
        "each have $10^10$ joint states, and the theorem replaces them by a hundred numbers."
    )


def _quiz() -> Iterator[Quiz]:
    paid = [2, 8, 1]
    index = exact_indices(sequence_arm([*paid, 0]), _DISCOUNT)[0]
    spells, best = _spells(paid)
    require(best == index, "the best spell gives the index")
    yield number(
        words(
            "An arm pays 2, then 8, then 1, and then nothing. With {}, what is its index?",
            formula("delta = a", a=_DISCOUNT),
        ),
        index,
        hint="For each length of spell, divide the discounted reward by the discounted time.",
        solution=[spells],
        slips={Fraction(5): "Discount the second period, both in the reward and in the time."},
    )
    yield choice(
        "Can an arm's index be lower than the expected reward of its next play?",
        {
            "Yes, if later rewards are poor.": "Nobody makes you go on to the later rewards.",
            "No.": (
                "To stop after one play is one of the spells, and the index is the best ratio of them all."
            ),
        },
        right=1,
        hint="What is the ratio of the shortest spell?",
    )


LESSON = Lesson(
    name="gittins",
    title="The Gittins index",
    summary="One number for each arm tells a patient player what to do.",
    write=_write,
    takeaway=(
        "One arm is played in each period, the others wait, and rewards are discounted by $delta$. An arm's "
        "Gittins index $m$ is the best ratio of expected discounted reward to expected discounted time, over "
        "all ways of choosing when to stop. You would just give the arm up for the lump sum $m/(1 - delta)$. "
        "It is optimal always to play an arm of the highest index."
    ),
    try_it="These are the mine's indices. Raise the discount towards 1. Which of them moves, and why?",
    code="""
        import whyimitate

        # The states are new, rich and spent.
        moves = [[0, "1/2", "1/2"], [0, "1/2", "1/2"], [0, 0, 1]]
        whyimitate.gittins_indices(moves, rewards=[2, 10, 0], discount="1/2")
    """,
    quiz=_quiz,
    exercises=("greedy", "index"),
)
