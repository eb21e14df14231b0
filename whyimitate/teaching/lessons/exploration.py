from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import comb

from symbolic.gittins.arm import Chain, sequence_arm
from symbolic.gittins.programme import Problem, solve
from whyimitate.api.gittins.bernoulli import gittins_bernoulli
from whyimitate.render.document import Block, Heading
from whyimitate.render.sentences import displayed, formula, require, say
from whyimitate.render.theories import Sources
from whyimitate.teaching.explorables.gittins import exploring
from whyimitate.teaching.lessons.lesson import Lesson
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.working import exact, table, worked

_SURE, _DISCOUNT = Fraction(11, 20), Fraction(9, 10)
_SUCCESSION = "(w + 1)/(w + l + 2)"
_RECORDS = (0, 0), (1, 1), (4, 4), (20, 20), (1, 0), (0, 1), (6, 4)


def _write(_: Sources) -> Iterator[Block]:
    yield from _two_days()
    yield from _beliefs()
    yield from _indices()
    yield from _stopping_too_soon()


def _chance_of_record(wins: int, losses: int, above: Fraction = Fraction(0)) -> Fraction:
    """Of these outcomes in a given order, with θ above a bound: the integral of θ^wins (1 − θ)^losses."""
    powers = ((comb(losses, k) * (-1) ** k, wins + k + 1) for k in range(losses + 1))
    return sum((factor * (1 - above**power) / power for factor, power in powers), Fraction(0))


def _mean(wins: int, losses: int) -> Fraction:
    """By the rule of succession, checked against Bayes's rule."""
    mean = exact(formula(_SUCCESSION, w=wins, l=losses))
    require(mean == _chance_of_record(wins + 1, losses) / _chance_of_record(wins, losses), "Bayes's rule")
    return mean


@cache
def _index(wins: int, losses: int) -> float:
    """To three decimals."""
    bracket = gittins_bernoulli(wins, losses, _DISCOUNT)
    require(round(bracket.lower, 3) == round(bracket.upper, 3), "the digits of an index")
    return round(bracket.lower, 3)


def _trying_first(sure: Fraction) -> tuple[Block, Fraction]:
    """Two days, the first of them on the new arm, which is kept after a win."""
    new, won, lost = _mean(0, 0), _mean(1, 0), _mean(0, 1)
    no, yes = Fraction(0), Fraction(1)
    arm = Chain(("new", "won", "lost"), ((no, new, 1 - new), (no, yes, no), (no, no, yes)), (new, won, lost))
    best = solve(Problem((arm, sequence_arm([sure])), Fraction(1), horizon=2)).value
    plan = formula("a + a*b + (1 - a)*s", a=new, b=won, s=sure), "today, then tomorrow after a win or a loss"
    return worked("V", plan, best), best


def _two_days() -> Iterator[Block]:
    yield Heading("Two days and a new ground")
    yield say(
        "Your home ground pays {} a day. A new one pays 1 with some chance $theta$, and otherwise 0. You "
        "have no idea what $theta$ is: every value from 0 to 1 seems equally likely. So a day there is "
        "worth {}, which is less. You have two days. Should you ever go?",
        _SURE,
        _mean(0, 0),
    )
    yield say(
        "Staying at home earns {}. Now try the new ground first. A win is a sign that $theta$ is high, and "
        "raises the chance of another to {}, so you go back. A loss lowers it to {}, so you go home.",
        2 * _SURE,
        _mean(1, 0),
        _mean(0, 1),
    )
    steps, best = _trying_first(_SURE)
    require(_mean(0, 1) < _mean(0, 0) < _SURE < _mean(1, 0) and best > 2 * _SURE, "exploring pays")
    yield steps
    yield say(
        "That is more, by {}. You give up {} today, and expect {} extra tomorrow. This is exploration: you "
        "pay for news, and the news is worth something because you act on the good and walk away from the "
        "bad.",
        best - 2 * _SURE,
        _SURE - _mean(0, 0),
        best - _mean(0, 0) - _SURE,
    )
    yield say("The more days there are to use the news, the more it is worth.")
    yield exploring()


def _beliefs() -> Iterator[Block]:
    yield Heading("What you know is the state")
    yield say(
        "An arm that pays 1 or 0 is called a Bernoulli arm. After $w$ wins and $l$ losses, in any order, "
        "Bayes's rule gives the chance of a win as"
    )
    yield displayed(formula(_SUCCESSION))
    yield say(
        "It is as if you had seen one win and one loss before you began. This is Laplace's rule of "
        "succession. The ground itself never changes, but your record does, and only when you fish there. "
        "So the record is the state of an arm, in the sense of the lesson on the Gittins index, and each "
        "record has an index."
    )
    yield say(
        "Let the days now go on for ever, with {}. Any spell gives a lower bound on the index of the new "
        "ground. Take this one: stop after a first loss, and stay for ever after a first win.",
        formula("delta = a", a=_DISCOUNT),
    )
    later = _DISCOUNT / (1 - _DISCOUNT)
    yield say("All the later days together count {} times as much as today.", later)
    ratio = formula("(a + a*b*k)/(1 + a*k)", a=_mean(0, 0), b=_mean(1, 0), k=later)
    require(_SURE < exact(ratio) < _index(0, 0), "a simple spell beats the sure arm")
    yield worked("r", (ratio, "discounted reward over discounted time"), exact(ratio))
    yield say(
        "That already beats the home ground. The best spell is cleverer, since it also leaves after a good "
        "start that turns bad. It has no simple formula, so we compute it."
    )


def _indices() -> Iterator[Block]:
    yield Heading("The bonus for not knowing")
    index = {record: _index(*record) for record in _RECORDS}
    bonus = {record: index[record] - round(float(_mean(*record)), 3) for record in _RECORDS}
    rows = [
        (*record, f"{float(_mean(*record)):.3f}", f"{index[record]:.3f}", f"{bonus[record]:.3f}")
        for record in _RECORDS
    ]
    yield table(["wins", "losses", "mean", "index", "bonus"], rows)
    require(all(bonus[a] > bonus[b] > 0 for a, b in pairwise(_RECORDS[:4])), "the bonus shrinks")
    require(_mean(6, 4) > _mean(0, 0) and index[6, 4] < index[0, 0], "the untried arm goes first")
    yield say(
        "The index is the mean plus a bonus for what a play would teach you. The first four rows have the "
        "same mean, and the bonus shrinks as the record grows, because one more day then teaches little. "
        "Compare the first row with the last: a ground that you have never tried goes before one that has "
        "won six days of ten."
    )


def _stopping_too_soon() -> Iterator[Block]:
    yield Heading("The best plan may never learn the truth")
    require(_index(0, 1) < _SURE < _index(0, 0), "one loss ends the trial")
    unlucky = _chance_of_record(0, 1, above=_SURE)
    yield say(
        "Against the home ground's {}, you try the new one. If the first day is a loss, its index falls to "
        f"{_index(0, 1):.3f}, and you go home. There you learn nothing, so you stay for ever.",
        _SURE,
    )
    yield say(
        "Yet the new ground may be the better one. The chance that it is, and that the first day is a loss "
        f"all the same, is about {float(unlucky):.0%}. Leaving is no mistake: to make sure would cost more "
        "than it is worth to someone who discounts the future."
    )


def _quiz() -> Iterator[Quiz]:
    new, won = _mean(0, 0), _mean(1, 0)
    even = exact(ratio := formula("(a + a*b)/(1 + a)", a=new, b=won))
    require(_trying_first(even)[1] == 2 * even, "both plans earn the same")
    yield number(
        "You have two days again. What must the home ground pay, for trying the new one to gain exactly "
        "nothing?",
        even,
        hint="Call it $s$. Put it into the first calculation of this lesson, and set that equal to $2*s$.",
        solution=[
            say("Set {}.", formula("a + a*b + (1 - a)*s = 2*s", a=new, b=won)),
            worked("s", (ratio, "solve: this is reward over time, as in an index"), even),
        ],
        slips={new: "That is right for a single day, when news is of no use."},
    )
    require(_mean(1, 1) == _mean(20, 20) and _index(1, 1) > _index(20, 20), "the short record leads")
    yield choice(
        "One arm has won 1 of 2 plays, and another 20 of 40. Which should a patient player choose?",
        {
            "The first.": "The means are equal, and the first has more room to turn out well.",
            "The second.": "It is better known, but you care only for the expected sum of rewards.",
            "It makes no difference.": "It makes none today. What about tomorrow?",
        },
        right=0,
        hint="Which of them could surprise you?",
    )


LESSON = Lesson(
    name="exploration",
    title="Exploration and the Bernoulli arm",
    summary="Why it pays to try an arm that looks worse, and when to stop.",
    needs=("gittins",),
    write=_write,
    takeaway=(
        "When an arm's odds are unknown, your record of it is its state. Its index is its mean plus a bonus "
        "for what you may learn, and the bonus fades with experience. Even the best plan sometimes gives up "
        "the better arm for good."
    ),
    try_it=(
        "Here is the index of each short record. At which discount is a first loss no longer enough to send "
        "you home?"
    ),
    code="""
        import whyimitate

        whyimitate.gittins_table(pulls=5, discount=0.9, width=1e-4)
    """,
    quiz=_quiz,
)
