"""Exercises on the Gittins index: compute one, beat the greedy policy, and order Pandora's boxes."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from symbolic.gittins import programme
from symbolic.gittins.arm import Chain, MarkovArm, box_arm, sequence_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.policies import greedy_policy, priority_policy
from symbolic.language.terms import Term, call
from whyimitate.render.document import Block, Calculation, Table
from whyimitate.render.sentences import displayed, formula, require, say, words
from whyimitate.teaching.exercises.exercise import WorkedProblem, fraction, is_small
from whyimitate.teaching.working import exact, table, worked

BOX_INDEX = "p*v/(1 - delta + p*delta)"

_DISCOUNTS = tuple(map(Fraction, ("1/2", "2/3", "3/4", "4/5")))
_PROGRAMME = "the dynamic programme of all the arms together, which knows nothing of indices"


def _discount(value: Fraction) -> Term:
    return formula("delta = a", a=value)


def mine(first: int, rich: int, found: Fraction, lasts: Fraction) -> MarkovArm:
    """An arm that may turn rich after one play, and is spent in the end."""
    no = Fraction(0)
    moves = ((no, found, 1 - found), (no, lasts, 1 - lasts), (no, no, Fraction(1)))
    return Chain(("new", "rich", "spent"), moves, (Fraction(first), Fraction(rich), no))


def arm_table(arm: MarkovArm) -> Table:
    rows = zip(arm.states, arm.rewards, arm.transitions, strict=True)
    header = ["state", "reward", *(f"to {state}" for state in arm.states)]
    return table(header, [(state, reward, *row) for state, reward, row in rows])


def mine_steps(arm: MarkovArm, discount: Fraction) -> list[Block]:
    """The index of a new mine, checked against the elimination of states."""
    indices = exact_indices(arm, discount)
    require(indices[1] == arm.rewards[1] > indices[0] > indices[2], "only a rich mine is worth keeping")
    numbers = {"d": discount, "p": arm.transitions[0][1], "q": arm.transitions[1][1]}
    stay = formula("1/(1 - d*q)", **numbers)
    ratio = formula("(a + d*p*b*t)/(1 + d*p*t)", a=arm.rewards[0], b=arm.rewards[1], t=exact(stay), **numbers)
    return [
        say(
            "Going on in the rich state can only raise the reward per period, and going on in the spent "
            "state can only lower it. So play once, and then for as long as the arm is rich. A rich spell "
            "has the expected discounted length $T$:"
        ),
        worked("T", (stay, "a geometric series"), exact(stay)),
        worked("m", (ratio, "discounted reward over discounted time"), indices[0]),
    ]


def index(random: Random) -> WorkedProblem | None:
    first, rich = sorted(random.sample(range(1, 10), 2))
    arm = mine(first, rich, fraction(random, (2, 3, 4)), fraction(random, (2, 3, 4)))
    discount = random.choice(_DISCOUNTS)
    answer = exact_indices(arm, discount)[0]
    if answer.denominator > 30:
        return None
    lump = answer / (1 - discount)
    problem = programme.Problem((arm,), discount, retirement=lump)
    best = programme.solve(problem)
    playing = programme.action_value(programme.move(problem, best.start, (0,)), discount, best.values)
    require(playing == lump, "indifference between playing and retiring")
    return WorkedProblem(
        question=[
            say("With {}, find the index of this arm in the state “new”.", _discount(discount)),
            arm_table(arm),
        ],
        answer=str(answer),
        solution=mine_steps(arm, discount),
        conclusion=words("The index is {}.", answer),
        confirmed_by=f"the retirement problem, in which playing on is worth just the lump sum {lump}",
        given={"transitions": arm.transitions, "rewards": arm.rewards, "discount": discount},
    )


def _stream(subject: str, rewards: Sequence[int], discount: Fraction, value: Fraction) -> Calculation:
    """The worth of these rewards in turn, the last of them for ever."""
    *first, last = (
        formula("d^t*r" if t > 1 else "d*r" if t else "r", d=discount, t=t, r=r)
        for t, r in enumerate(rewards)
    )
    tail = formula("a/(1 - d)", a=last, d=discount)
    total = call("add", *first, tail) if first else tail
    return worked(subject, (total, "discount each period's reward"), value)


def greedy_steps(
    sure: int, paid: Sequence[int], discount: Fraction
) -> tuple[list[Block], Fraction, Fraction]:
    """A sure arm against one that pays `paid` and then nothing: what greed earns, and the optimum."""
    problem = programme.Problem((sequence_arm([sure]), sequence_arm([*paid, 0])), discount)
    greedy_value = programme.solve(problem, greedy_policy(problem)).value
    best = programme.solve(problem).value
    steps: list[Block] = [
        say("Greed never starts arm 2, and earns"),
        _stream("V_greedy", [sure], discount, greedy_value),
        say("Playing arm 2 until it is spent, and arm 1 after that, earns"),
        _stream("V", [*paid, sure], discount, best),
    ]
    return steps, greedy_value, best


def greedy(random: Random) -> WorkedProblem | None:
    sure, discount = random.randint(2, 7), random.choice(_DISCOUNTS)
    paid = [*(random.randrange(sure) for _ in range(random.randint(1, 2))), random.randint(sure + 1, 15)]
    if exact_indices(sequence_arm([*paid, 0]), discount)[0] <= sure:
        return None
    solution, greedy_value, best = greedy_steps(sure, paid, discount)
    require(best > greedy_value, "the higher index earns more")
    return WorkedProblem(
        question=[
            say(
                f"Arm 1 always pays {sure}. Arm 2 pays {', then '.join(map(str, paid))}, and then 0 for "
                "ever. The greedy policy plays the arm that pays more now. With {}, show that it is not "
                "optimal: find what it earns, and what the best policy earns.",
                _discount(discount),
            )
        ],
        answer=f"{greedy_value} < {best}",
        solution=solution,
        conclusion=words("Greed earns {}, and the optimum is {}.", greedy_value, best),
        confirmed_by=_PROGRAMME,
        given={"sure": sure, "rewards": [*paid, 0], "discount": discount},
    )


def box_table(boxes: Sequence[tuple[Fraction, Fraction]]) -> Table:
    rows = [(str(number), p, v, p * v) for number, (p, v) in enumerate(boxes, start=1)]
    return table(["box", "chance $p$", "prize $v$", "mean"], rows)


def box_steps(boxes: Sequence[tuple[Fraction, Fraction]], discount: Fraction) -> list[Block]:
    """Each box's index by the closed form, checked against the elimination of states."""
    steps: list[Block] = []
    for number, (p, v) in enumerate(boxes, start=1):
        value = exact_indices(box_arm(p, v), discount)[0]
        lines = (formula(BOX_INDEX, p=p, v=v, delta=discount), "the index of a box"), value
        steps.append(worked(f"m_{number}", *lines))
    return steps


def value_of_order(
    boxes: Sequence[tuple[Fraction, Fraction]], order: Sequence[int], discount: Fraction
) -> Fraction:
    """Open in this order, and keep the first prize found."""
    problem = programme.Problem(tuple(box_arm(*box) for box in boxes), discount)
    ranks = [
        list(map(Fraction, (len(order) - order.index(box), len(order) + 1, 0))) for box in range(len(boxes))
    ]
    return programme.solve(problem, priority_policy(ranks)).value


def boxes(random: Random) -> WorkedProblem | None:
    drawn = [(fraction(random, (2, 3, 4, 5)), Fraction(random.randint(1, 12))) for _ in range(3)]
    discount = random.choice(_DISCOUNTS)
    indices = [exact(formula(BOX_INDEX, p=p, v=v, delta=discount)) for p, v in drawn]
    order = sorted(range(3), key=lambda box: -indices[box])
    by_mean = sorted(range(3), key=lambda box: -drawn[box][0] * drawn[box][1])
    has_ties = len(set(indices)) < 3 or len({p * v for p, v in drawn}) < 3
    if has_ties or order == by_mean or not is_small(*indices):
        return None
    best = programme.solve(programme.Problem(tuple(box_arm(*box) for box in drawn), discount)).value
    require(value_of_order(drawn, order, discount) == best, "the order of the indices is optimal")
    answer = ", ".join(str(box + 1) for box in order)
    return WorkedProblem(
        question=[
            say(
                "Each box holds its prize $v$ with chance $p$, or else nothing. In each period you play "
                "one box: you see what it holds, and are paid that. With {}, in which order should you "
                "open them?",
                _discount(discount),
            ),
            box_table(drawn),
        ],
        answer=answer,
        solution=[
            say("A closed box has the index"),
            displayed(formula(f"m = {BOX_INDEX}")),
            *box_steps(drawn, discount),
        ],
        conclusion=f"Open them in the order {answer}, and stay with the first prize that you find.",
        confirmed_by=_PROGRAMME,
        given={"chances": [p for p, _ in drawn], "prizes": [v for _, v in drawn], "discount": discount},
    )
