from collections.abc import Iterator
from fractions import Fraction

from symbolic.gittins.arm import sequence_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.policies import bellman_violation, index_policy
from symbolic.gittins.programme import Problem
from symbolic.gittins.whittle import arm_value
from whyimitate.api.gittins.failures import gittins_failures
from whyimitate.render.document import Block, Formula, Heading, Math, Table
from whyimitate.render.gittins import value_picture
from whyimitate.render.sentences import formula, require, say, shown
from whyimitate.render.theories import Sources
from whyimitate.results.gittins.failures import failure_blocks
from whyimitate.results.gittins.whittle import pieces_table
from whyimitate.teaching.exercises.gittins import arm_table, greedy_steps, mine, mine_steps
from whyimitate.teaching.lessons.lesson import Lesson
from whyimitate.teaching.working import worked

_DISCOUNT, _SURE, _PAID = Fraction(1, 2), 2, (1, 7)
_MINE = mine(2, 6, Fraction(1, 2), Fraction(1, 2))
_DEFINITION = Math(
    "m(s) = sup over tau >= 1 of E[sum of delta^t*X_t for t < tau] / E[sum of delta^t for t < tau]",
    r"m(s) = \sup_{\tau \ge 1} \frac{E \sum_{t < \tau} \delta^{t} X_t}{E \sum_{t < \tau} \delta^{t}}",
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
        f"Let {{}}. Arm 1 always pays {_SURE}. Arm 2 pays {_PAID[0]}, then {_PAID[1]}, and then nothing.",
        formula("delta = a", a=_DISCOUNT),
    )
    steps, greedy, best = greedy_steps(_SURE, _PAID, _DISCOUNT)
    yield from steps
    yield say(
        "The first reward undersells arm 2. A fairer measure is its reward per period, over a whole spell."
    )
    rows = []
    for length in range(1, len(_PAID) + 2):
        reward = sum((_DISCOUNT**t * paid for t, paid in enumerate(_PAID[:length])), Fraction(0))
        time = sum((_DISCOUNT**t for t in range(length)), Fraction(0))
        rows.append((Fraction(length), reward, time, reward / time))
    index = exact_indices(sequence_arm([*_PAID, 0]), _DISCOUNT)[0]
    require(
        best > greedy and index == max(row[-1] for row in rows) > _SURE, "the best spell beats the sure arm"
    )
    yield Table(
        ["periods", "discounted reward", "discounted time", "ratio"], [list(map(shown, r)) for r in rows]
    )
    yield say("The best ratio is {}, which beats arm 1. It is called the Gittins index of arm 2.", index)


def _index() -> Iterator[Block]:
    yield Heading("The index")
    yield say(
        "In general an arm in state $s$ pays random rewards $X_t$, and the number $tau$ of periods for "
        "which it is played may depend on the states seen on the way. The index is defined as the best "
        "ratio:"
    )
    yield Formula(_DEFINITION)
    yield say("Here is a mine that may strike a rich vein, at the same discount.")
    yield arm_table(_MINE)
    yield from mine_steps(_MINE, _DISCOUNT)

    yield Heading("The index as a price")
    value, index = arm_value(_MINE, _DISCOUNT), exact_indices(_MINE, _DISCOUNT)[0]
    yield say(
        "Suppose that you may at any time give up the mine for a lump sum $M$. Let $V(s, M)$ be its worth "
        "with that option. Each plan for when to retire gives a straight line in $M$, and $V$ is the "
        "highest of them:"
    )
    yield pieces_table(value)
    yield value_picture({"a new mine": value})
    yield say(
        "At the last kink you are just willing to retire at once. That sum is the index, paid for ever."
    )
    lines = (
        (formula("m/(1 - delta)"), "the index in every period"),
        (formula("m/(1 - d)", m=index, d=_DISCOUNT), "put in the numbers"),
        value.kinks[-1],
    )
    yield worked("M", *lines, known={"M": value.kinks[-1], "m": index, "delta": _DISCOUNT})


def _theorem() -> Iterator[Block]:
    yield Heading("Why the highest index goes first")
    yield say(
        "Take a spell on arm $a$, with the expected discounted time $T_a$ and the ratio $m_a$, and "
        "likewise a spell on arm $b$. A spell on $a$ discounts all that follows by $1 - (1 - delta)*T_a$, "
        "in expectation. The arms are independent, and after both spells the world is the same in either "
        "order. So putting $a$ first gains"
    )
    first, second = (
        "m_{0}*T_{0} + (1 - (1 - delta)*T_{0})*m_{1}*T_{1}".format(*arms) for arms in ("ab", "ba")
    )
    yield worked(
        "Delta",
        (formula(f"({first}) - ({second})"), "one order less the other"),
        (formula("(1 - delta)*T_a*T_b*(m_a - m_b)"), "multiply out, and factor"),
    )
    problem = Problem((_MINE, sequence_arm([_SURE]), sequence_arm([*_PAID, 0])), _DISCOUNT)
    require(bellman_violation(problem, index_policy(problem)) is None, "the index policy is optimal")
    yield say(
        "The spell with the higher ratio belongs in front. Repeating this exchange is the idea behind the "
        "theorem of Gittins and Jones: it is optimal always to play an arm of the highest index. We do not "
        "prove the theorem here. For the three arms of this lesson together, the policy's value was "
        "checked exactly against Bellman's equation in every joint state."
    )

    yield Heading("Where it stops working")
    yield say(
        "The exchange needs a waiting arm to stay as it is. A cost of switching is enough to break that."
    )
    (failure,) = gittins_failures(_DISCOUNT, under=["switching-cost"]).failures
    yield from failure_blocks(failure, _DISCOUNT)


LESSON = Lesson(
    "gittins",
    "The Gittins index",
    "One number for each arm tells a patient player what to do.",
    _write,
    ("greedy", "index"),
)
