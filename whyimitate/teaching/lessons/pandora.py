from collections.abc import Iterator
from fractions import Fraction

from symbolic.gittins.arm import box_arm
from symbolic.gittins.whittle import arm_value
from whyimitate.render.document import Block, Heading
from whyimitate.render.gittins import value_picture
from whyimitate.render.sentences import formula, require, say
from whyimitate.render.theories import Sources
from whyimitate.results.gittins.pandora import derivation
from whyimitate.teaching.exercises.gittins import box_steps, box_table, value_of_order
from whyimitate.teaching.lessons.lesson import Lesson
from whyimitate.teaching.working import worked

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
    for number, ((p, v), (q, w)) in enumerate((_BOXES, _BOXES[::-1]), start=1):
        total = formula("p*v/(1 - d) + (1 - p)*d*(q*w/(1 - d))", p=p, v=v, q=q, w=w, d=_DISCOUNT)
        lines = (total, "a prize now, or else the other box a period later"), values[number - 1]
        yield worked(f"V_{number}", *lines, known={f"V_{number}": values[number - 1]})
    yield say(
        "The long shot should go first. A success is enjoyed for ever, and a failure costs only one "
        "period, so spread is worth something. The index puts a number on that."
    )
    yield from derivation()

    yield Heading("Back to the two boxes")
    yield say("The formula for $m$ ranks them without any comparison of plans.")
    yield from box_steps(_BOXES, _DISCOUNT)
    yield say("Box 1 has the higher index, as the direct calculation led us to expect.")
    yield value_picture(
        {f"box {n}": arm_value(box_arm(*box), _DISCOUNT) for n, box in enumerate(_BOXES, start=1)}
    )


LESSON = Lesson(
    "pandora", "Pandora's boxes", "An index in closed form, and the worth of a long shot.", _write, ("boxes",)
)
