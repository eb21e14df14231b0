from collections.abc import Iterator
from fractions import Fraction

from symbolic.gittins.arm import box_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.language.algebra import cancels
from whyimitate.render.document import Block, Heading
from whyimitate.render.sentences import formula, require, say, words
from whyimitate.render.theories import Sources
from whyimitate.teaching.exercises.gittins import BOX_INDEX, box_steps, box_table, value_of_order
from whyimitate.teaching.explorables.gittins import boxes
from whyimitate.teaching.lessons.lesson import Lesson
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.working import given, require_proof, worked

_DISCOUNT = Fraction(1, 2)
_BOXES = (Fraction(1, 4), Fraction(8)), (Fraction(2, 3), Fraction(3))


def _write(_: Sources) -> Iterator[Block]:
    values = [value_of_order(_BOXES, order, _DISCOUNT) for order in ((0, 1), (1, 0))]
    require(len({p * v for p, v in _BOXES}) == 1 and values[0] > values[1], "equal means, unequal worth")
    yield Heading("Two boxes with the same mean")
    yield say(
        "A box holds a prize $v$ with chance $p$, and is otherwise empty. In each period you play one box: "
        "you see what it holds, and are paid that. You may play a full box for ever. Take {} and these "
        "two boxes.",
        formula("delta = a", a=_DISCOUNT),
    )
    yield box_table(_BOXES)
    yield say(
        "Let $V_k$ be what you expect if you start with box $k$, keep a prize, and move on from an empty box."
    )
    for box, ((p, v), (q, w)) in enumerate((_BOXES, _BOXES[::-1]), start=1):
        total = formula("p*v/(1 - d) + (1 - p)*d*(q*w/(1 - d))", p=p, v=v, q=q, w=w, d=_DISCOUNT)
        yield worked(
            f"V_{box}", (total, "a prize now, or else the other box a period later"), values[box - 1]
        )
    yield say(
        "The long shot should go first. A success is enjoyed for ever, and a failure costs only one "
        "period, so spread is worth something. The index puts a number on that."
    )
    yield from _index()

    yield Heading("Back to the two boxes")
    yield say("The formula for $m$ ranks them without any comparison of plans.")
    yield from box_steps(_BOXES, _DISCOUNT)
    yield say("Box 1 has the higher index, as the direct calculation led us to expect.")
    yield boxes()


def _index() -> Iterator[Block]:
    yield Heading("The index of a box")
    yield say(
        "The best spell is plain: open the box, keep it for ever if it is full, and stop at once if it is "
        "empty. It earns $p*v/(1 - delta)$. It lasts one period for sure, and all the later ones with the "
        "chance $p$."
    )
    box, index = given("0 < p < 1 and 0 < delta < 1 and v > 0"), formula(BOX_INDEX)
    ratio = formula("(p*v/(1 - delta))/(1 + p*delta/(1 - delta))")
    yield worked("m", (ratio, "discounted reward over discounted time"), index, domain=box)
    require_proof(formula("p*v < m < v", m=index), box)
    require(cancels(formula(BOX_INDEX, delta=0) - formula("p*v")), "an impatient player")
    require(cancels(formula(BOX_INDEX, delta=1) - formula("v")), "a patient player")
    yield say(
        "The index lies between the mean $p*v$ and the prize $v$. At $delta = 0$ it is the mean, since what "
        "you learn is of no use. As $delta$ nears 1 it nears the prize, however unlikely that is: a patient "
        "player judges a box by the best that it could hold."
    )
    require_proof(formula("1 - delta + p*delta < 1 - delta + q*delta"), box.given(formula("p < q")))
    yield say(
        "The numerator is the mean, and the denominator grows with $p$. So of two boxes with the same mean, "
        "the longer shot always has the higher index."
    )


def _quiz() -> Iterator[Quiz]:
    chance, prize, discount = Fraction(1, 10), Fraction(19), Fraction(9, 10)
    yield number(
        words(
            "A box holds {} with the chance {}. With {}, what is its index?",
            prize,
            chance,
            formula("delta = a", a=discount),
        ),
        exact_indices(box_arm(chance, prize), discount)[0],
        hint="Divide the mean by $1 - delta + p*delta$.",
        solution=box_steps([(chance, prize)], discount),
        slips={chance * prize: "That is the mean. The index adds the worth of what you learn."},
    )
    (_, first), (chance, second) = _BOXES
    full = exact_indices(box_arm(chance, second), _DISCOUNT)[1]
    require(second == full < exact_indices(box_arm(*_BOXES[0]), _DISCOUNT)[0] < first, "the closed box leads")
    yield choice(
        "By mistake you opened box 2 of our example first, and found its prize. What now?",
        {
            "Stay with it for ever.": "Compare its prize, which is now its index, with the index of box 1.",
            "Open box 1.": "Its index is above the prize in hand. If it is empty, you can still go back.",
        },
        right=1,
        hint="A full box pays the same for ever, so its index is its prize.",
    )


LESSON = Lesson(
    name="pandora",
    title="Pandora's boxes",
    summary="An index in closed form, and the worth of a long shot.",
    needs=("gittins",),
    write=_write,
    takeaway=(
        f"A box that holds $v$ with the chance $p$ has the index ${BOX_INDEX}$. That is more than its mean, "
        "because a success can be kept and a failure dropped."
    ),
    try_it="Make the box a longer shot with the same mean. How high can its index get?",
    code="""
        import whyimitate

        whyimitate.gittins_pandora(chance="1/4", prize=8, discount="1/2")
    """,
    quiz=_quiz,
    exercises=("boxes",),
)
