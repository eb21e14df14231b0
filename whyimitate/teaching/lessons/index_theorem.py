from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, permutations
from typing import TYPE_CHECKING

from symbolic.gittins.arm import sequence_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.programme import Problem, solve
from whyimitate.api.gittins.failures import gittins_failures
from whyimitate.render.document import Block, Figure, Heading
from whyimitate.render.sentences import formula, require, say, words
from whyimitate.render.theories import Sources
from whyimitate.results.gittins.failures import failure_blocks
from whyimitate.teaching.explorables.gittins import exchange
from whyimitate.teaching.lessons.gittins import MINE
from whyimitate.teaching.lessons.lesson import Lesson, verify_command
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.working import table, worked

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DISCOUNT = Fraction(1, 2)
_REWARDS = {"A": list(map(Fraction, (1, 7))), "B": list(map(Fraction, (4, 0, 6)))}
_BY_INDEX, _OTHER_ORDERS = "BAABB", ("BABBA", "AABBB", "BBBAA")


def _indices(rewards: Sequence[Fraction]) -> list[Fraction]:
    return list(exact_indices(sequence_arm([*rewards, 0]), _DISCOUNT)[:-1])


def _rents(rewards: Sequence[Fraction]) -> list[Fraction]:
    return list(accumulate(_indices(rewards), min))


def _total(order: str, amounts: Mapping[str, Sequence[Fraction]]) -> Fraction:
    left = {arm: iter(paid) for arm, paid in amounts.items()}
    return sum((_DISCOUNT**t * next(left[arm]) for t, arm in enumerate(order)), Fraction(0))


def _rows(rewards: Sequence[Fraction]) -> Iterator[tuple[Fraction, Fraction, Fraction]]:
    return zip(rewards, _indices(rewards), _rents(rewards), strict=True)


def _write(_: Sources) -> Iterator[Block]:
    yield from _falling_arms()
    yield from _rent()
    yield from _proof()
    yield from _exchange()
    yield Heading("Where it stops working")
    yield say(
        "Both proofs need a waiting arm to stay as it is, and to cost nothing to take up again. A cost of "
        "switching is enough to break the theorem."
    )
    (failure,) = gittins_failures(_DISCOUNT, under=["switching-cost"]).failures
    yield from failure_blocks(failure, _DISCOUNT)


def _falling_arms() -> Iterator[Block]:
    yield Heading("When greed is right")
    yield say(
        "Suppose that no arm ever pays more than it did before. Say one pays 5 and then 2, and another 4 "
        "and then 3. You can take these in the order 5, 4, 3, 2, and no order is better. For if a reward "
        "$b$ came just before a larger one $a$, exchanging the two would gain"
    )
    yield worked(
        "Delta",
        (formula("(a + delta*b) - (b + delta*a)"), "the larger is discounted less"),
        formula("(1 - delta)*(a - b)"),
    )
    yield say(
        "So with falling arms, greed is optimal. The trouble comes from arms that hide a large reward "
        "behind a small one. The idea of the proof, which is Richard Weber's, is to replace every arm by a "
        "falling one."
    )


def _rent() -> Iterator[Block]:
    yield Heading("A fair rent")
    hidden, (first, _) = _REWARDS["A"], _rents(_REWARDS["A"])
    require(first * (1 + _DISCOUNT) == hidden[0] + _DISCOUNT * hidden[1], "the rent is fair")
    yield say(
        "Let {}. Arm A pays {}, then {}, and then nothing. Its owner charges you a rent for each play. What "
        "is the most that she can ask? At a rent of {} you lose {} today and gain {} tomorrow, and so just "
        "break even. That rent is the arm's index: the best reward per period that any spell can give.",
        formula("delta = a", a=_DISCOUNT),
        *hidden,
        first,
        first - hidden[0],
        hidden[1] - first,
    )
    yield say(
        "She never raises the rent. But whenever the index falls below it, so that you would walk away, she "
        "lowers it to the index. So the rent is the lowest index so far. Here are arm A and a second arm, B."
    )
    plays = [(f"{arm}{n}", *row) for arm, paid in _REWARDS.items() for n, row in enumerate(_rows(paid), 1)]
    yield table(["arm and play", "reward", "index", "rent"], plays)
    yield _rent_picture()
    yield say(
        "A spell starts when the index equals the rent, and goes on while the index is above the rent. It "
        "is the very spell whose ratio gave the index. So you pay first and are repaid later, and by its "
        "end you have broken even. If you leave in the middle, the repayment is put off, and you lose. Now "
        "compare some orders of play."
    )
    rents = {arm: _rents(paid) for arm, paid in _REWARDS.items()}
    orders = {"".join(order) for order in permutations(_BY_INDEX)}
    earned, owed = ({order: _total(order, amounts) for order in orders} for amounts in (_REWARDS, rents))
    best, (broken, *whole) = earned[_BY_INDEX], _OTHER_ORDERS
    require(all(earned[order] <= owed[order] <= best for order in orders), "no order beats the rents")
    require(earned[broken] < owed[broken], "a broken spell loses")
    require(all(earned[order] == owed[order] < best for order in whole), "whole spells break even")
    rows = [
        [order, f"{float(earned[order]):g}", f"{float(owed[order]):g}"]
        for order in (_BY_INDEX, *_OTHER_ORDERS)
    ]
    yield table(["order", "discounted reward", "discounted rent"], rows)
    yield say(
        "The second order breaks off a spell, and earns less than its rent. The last two break even, but pay "
        "a high rent after a lower one. The first follows the index, and makes neither mistake."
    )


def _rent_picture() -> Figure:
    def draw(axes: Axes) -> None:
        plays: dict[int, str] = {}
        for arm, paid in _REWARDS.items():
            start = max(plays, default=0) + 2
            places = range(start, start + len(paid))
            plays |= {place: f"{arm}{play}" for play, place in enumerate(places, start=1)}
            bars = axes.bar(places, list(map(float, paid)), 0.6, color="#CFE3F0", edgecolor="#0072B2")
            edges = [place - 0.5 for place in (*places, places.stop)]
            rent = axes.stairs(list(map(float, _rents(paid))), edges, baseline=None, color="#D55E00", lw=3)
        axes.set_xticks(list(plays), list(plays.values()))
        axes.set(xlabel="arm and play", ylabel="amount")
        axes.legend(
            [bars, rent],
            ["reward", "rent"],
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=2,
            frameon=False,
        )

    return Figure("The rent spreads each hidden reward over the plays that lead to it. It never rises.", draw)


def _proof() -> Iterator[Block]:
    yield Heading("The proof")
    yield say("Now take any arms, with random rewards and moves, and charge each its lowest index so far.")
    yield Heading("Step 1. No policy earns more than it pays in rent", 3)
    yield say(
        "A spell's rent is the index at its start, and so no way of stopping it makes a profit in "
        "expectation. Nor does a pause help. It discounts the rest of the spell by a further factor, which "
        "is worth the same as stopping for good with some chance."
    )
    yield Heading("Step 2. No policy pays more rent than the index policy", 3)
    yield say(
        "An arm waits while it is not played. So the rents of its first, second and later plays depend on "
        "its own luck alone, and a policy chooses only how to interleave the arms. Those rents never rise. "
        "Whatever the luck, then, the total is largest if you always play the arm with the highest rent."
    )
    yield say(
        "The index policy does just that. It leaves an arm only when that arm's index is at its lowest so "
        "far, so each waiting arm has its index for its rent. And in the middle of a spell, the arm in play "
        "still has the highest rent, and an index that is higher yet."
    )
    yield Heading("Step 3. The index policy earns all of its rent", 3)
    yield say(
        "It never breaks off a spell, so it breaks even on each. Now chain the three steps. In expectation, "
        "any policy's reward is at most its rent, which is at most the index policy's rent, which is the "
        "index policy's reward. So the index policy is optimal."
    )
    arms = (
        MINE,
        *(sequence_arm([*paid, 0]) for paid in _REWARDS.values()),
    )
    # Each of these arms visits its states in order, so the lowest index so far is a function of the state.
    rented = tuple(
        replace(arm, rewards=tuple(accumulate(exact_indices(arm, _DISCOUNT), min))) for arm in arms
    )
    best = solve(Problem(arms, _DISCOUNT)).value
    require(best == solve(Problem(rented, _DISCOUNT)).value, "the most reward is the most rent")
    yield say(
        "As a test with luck in it, add the mine of the lesson on the Gittins index to A and B. A dynamic "
        "programme finds the most reward that any policy can expect, and the most rent. Both are {}.",
        best,
    )


def _exchange() -> Iterator[Block]:
    yield Heading("A second proof, by exchange")
    yield say(
        "Whole spells can also be exchanged directly. Take a spell on arm $a$, with the expected discounted "
        "time $T_a$ and the reward per period $m_a$, and likewise a spell on arm $b$. The spell on $a$ "
        "discounts all that follows by $1 - (1 - delta)*T_a$, in expectation. The arms are independent, and "
        "after both spells the world is the same in either order. So putting $a$ first gains"
    )
    first, second = (
        "m_{0}*T_{0} + (1 - (1 - delta)*T_{0})*m_{1}*T_{1}".format(*arms) for arms in ("ab", "ba")
    )
    yield worked(
        "Delta",
        (formula(f"({first}) - ({second})"), "one order less the other"),
        (formula("(1 - delta)*T_a*T_b*(m_a - m_b)"), "multiply out, and factor"),
    )
    yield exchange()
    yield say(
        "The spell with the higher ratio belongs in front, and Välimäki's notes repeat this exchange until "
        "the index policy is left. The proof by rents is given here in words. The exchange, and the theorem "
        "itself, have been checked by machine for any number of arms with finitely many states: see {} and "
        "{}.",
        verify_command("valimaki.proof.interchange"),
        verify_command("valimaki.theorem21"),
    )


def _quiz() -> Iterator[Quiz]:
    paid = list(map(Fraction, (6, 1, 10)))
    indices, rents = _indices(paid), _rents(paid)
    yield number(
        words(
            "An arm pays 6, then 1, then 10, and then nothing. With {}, what is the rent of its third play?",
            formula("delta = a", a=_DISCOUNT),
        ),
        rents[2],
        hint="Find the index before each play. The rent is the lowest so far.",
        solution=[table(["reward", "index", "rent"], _rows(paid))],
        slips={indices[2]: "That is the index there. But the rent never rises."},
    )
    yield choice(
        "Suppose that an arm's state could change while it waits. What goes wrong in step 2?",
        {
            "Rents could rise.": "The lowest index so far can never rise, whatever moves the arm.",
            "An arm's rents would depend on when it is played.": (
                "A policy would then do more than interleave fixed lists, and greed need not collect the "
                "most."
            ),
            "Nothing.": "Think of an arm whose reward is lost unless you take it today.",
        },
        right=1,
        hint="Which sentence of step 2 uses that an arm waits?",
    )


LESSON = Lesson(
    name="index-theorem",
    title="Why the index theorem is true",
    summary="A fair rent turns every arm into one on which greed is right.",
    needs=("gittins",),
    write=_write,
    takeaway=(
        "Charge each arm its lowest index so far. No policy earns more than this rent. The index policy pays "
        "the most rent, and earns all of it. So it is optimal."
    ),
    try_it=(
        "This drops one of the theorem's assumptions at a time, and finds a small bandit on which the index "
        "policy then fails. Which step of the proof breaks in each?"
    ),
    code="""
        import whyimitate

        whyimitate.gittins_failures(discount="1/2")
    """,
    quiz=_quiz,
)
