"""What several figures share: a sure arm against a risky one, and the plots that show them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symbolic.language.terms import (
    ONE,
    TRUE,
    ZERO,
    Operand,
    Term,
    add,
    all_of,
    compare,
    name,
)
from symbolic.model.rule import Rule
from whyimitate.render.document import Text
from whyimitate.render.interactive.explorable import Readout, Remark, Slider
from whyimitate.render.interactive.plot import (
    Area,
    Axis,
    Handle,
    Ink,
    Iteration,
    Mark,
    Note,
    Plot,
    Point,
    Polyline,
)
from whyimitate.render.sentences import words
from whyimitate.teaching.two_arms import at

HALF, THIRD, QUARTER = Fraction(1, 2), Fraction(1, 3), Fraction(1, 4)
UNIT = (0, HALF, 1)
UNSEEN = Axis("", (0, 1))
SURE, CHANCE, PRIZE = name("sure"), name("chance"), name("prize")
ROUND, SHARE = name("round"), name("share")

IMITATE_IF_BETTER, PROPORTIONAL = Rule("imitate-if-better").formula, Rule("proportional-imitation").formula
"""Each rule is its chance of copying, a term in x and y."""


@dataclass(frozen=True)
class TwoArms:
    """Arm 1 pays `SURE`. Arm 2 pays `high` with the chance `CHANCE`, and otherwise `low`."""

    high: Term = ONE
    low: Term = ZERO

    @property
    def risky(self) -> list[tuple[Term, Term]]:
        return [(self.low, 1 - CHANCE), (self.high, CHANCE)]

    @property
    def mean(self) -> Term:
        return add(payoff * chance for payoff, chance in self.risky)

    @property
    def lead(self) -> Term:
        """Of arm 2's mean over arm 1's."""
        return self.mean - SURE

    def joining(self, rule: Term) -> Term:
        """Equation (2), from arm 1 to arm 2."""
        return add(chance * at(rule, SURE, payoff) for payoff, chance in self.risky)

    def leaving(self, rule: Term) -> Term:
        return add(chance * at(rule, payoff, SURE) for payoff, chance in self.risky)

    def net(self, rule: Term) -> Term:
        return self.joining(rule) - self.leaving(rule)

    def improvement(self, rule: Term) -> Term:
        """Equation (7), with one individual on each arm."""
        return self.net(rule) * self.lead / 2

    def readouts(self, rule: Term) -> list[Readout]:
        return [
            Readout(words("mean of arm 1, $pi_1$"), SURE),
            Readout(words("mean of arm 2, $pi_2$"), self.mean),
            Readout("net switching to arm 2", self.net(rule)),
            Readout("expected improvement", self.improvement(rule)),
        ]

    def remarks(self, rule: Term) -> list[Remark]:
        first, second = compare(self.lead, "<", 0), compare(self.lead, ">", 0)
        gain = self.net(rule) * self.lead
        gains, loses = compare(gain, ">", 0), compare(gain, "<", 0)
        return [
            Remark(compare(self.lead, "==", 0), "The means are equal, so no move gains or loses anything."),
            Remark(all_of([second, gains]), "Arm 2 is better, and more move to it.", True),
            Remark(all_of([second, loses]), "Arm 2 is better, yet more move away from it.", False),
            Remark(all_of([first, gains]), "Arm 1 is better, and more move to it.", True),
            Remark(all_of([first, loses]), "Arm 1 is better, yet more move away from it.", False),
            Remark(TRUE, "One arm is better, but the two flows cancel."),
        ]

    def payoffs_plot(self) -> Plot:
        """Each payoff is a stem as high as its chance."""
        marks: list[Mark] = [
            Polyline([(SURE, 0), (SURE, 1)], Ink.FIRST, "arm 1", width=5),
            Polyline([(self.low, 0), (self.low, 1 - CHANCE)], Ink.SECOND, "arm 2", width=5),
            Polyline([(self.high, 0), (self.high, CHANCE)], Ink.SECOND, width=5),
            guide([(self.mean, 0), (self.mean, 1)], "mean of arm 2", Ink.SECOND),
            Handle([(SURE, 1)], Ink.FIRST, moves=["sure"]),
            Handle([(self.high, CHANCE)], Ink.SECOND, moves=["chance", *self.high.names]),
        ]
        return Plot("What the arms pay", Axis("payoff", UNIT), Axis("chance", UNIT), marks)

    def flows_plot(self, rule: Term) -> Plot:
        """Each arrow is as thick as the chance of that move."""
        left, right, upper, lower = map(Fraction, ("0.2", "0.8", "0.71", "0.29"))
        marks: list[Mark] = [
            Area(box(0, left, 0, 1), Ink.FIRST, opacity=0.15),
            Area(box(right, 1, 0, 1), Ink.SECOND, opacity=0.15),
            Note([(left / 2, HALF)], Ink.FIRST, "arm 1"),
            Note([(1 - left / 2, HALF)], Ink.SECOND, "arm 2"),
        ]
        for chance, tail, tip, height, side, ink, label in (
            (self.joining(rule), left, right, upper, 1, Ink.SECOND, "$Fbar(1,2,2)$"),
            (self.leaving(rule), right, left, lower, -1, Ink.FIRST, "$Fbar(2,1,1)$"),
        ):
            reach = chance / 6
            outline = _arrow(tail, tip, height, reach)
            marks.append(Area(outline, ink, opacity=0.85, when=compare(chance, ">", 0)))
            marks.append(
                Note([(HALF, height + side * reach)], ink, words(label), side=(0, side), value=chance)
            )
        return Plot("Who moves, when two meet", UNSEEN, UNSEEN, marks)


def sure_slider(start: Fraction, margin: Fraction = Fraction(0)) -> Slider:
    return Slider("sure", "payoff of arm 1", start, margin, 1 - margin)


def chance_slider(start: Fraction) -> Slider:
    return Slider("chance", "chance of arm 2’s prize", start)


def guide(points: Sequence[Point], label: Text = "", ink: Ink = Ink.FAINT, when: Term = TRUE) -> Polyline:
    """A thin dashed line, to read the other marks against."""
    return Polyline(points, ink, label, width=1.5, dashed=True, when=when)


def box(left: Operand, right: Operand, bottom: Operand, top: Operand) -> list[Point]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def _arrow(tail: Fraction, tip: Fraction, height: Fraction, reach: Term) -> list[Point]:
    neck, barb = tip + (tail - tip) / 5, reach + Fraction(1, 25)
    side = [(tail, reach), (neck, reach), (neck, barb)]
    return [*((x, height + y) for x, y in side), (tip, height), *((x, height - y) for x, y in side[::-1])]


def path(
    start: Operand,
    following: Term,
    rounds: int,
    ink: Ink,
    label: Text = "",
    *,
    width: float = 2.5,
    dashed: bool = False,
) -> Polyline:
    """`SHARE` round by round, where `following` is its next value."""
    along = Iteration({"round": 0, "share": start}, {"round": ROUND + 1, "share": following}, rounds)
    return Polyline([(ROUND, SHARE)], ink, label, along=along, width=width, dashed=dashed)


def path_plot(title: str, share: str, rounds: int, marks: Sequence[Mark]) -> Plot:
    return Plot(title, Axis("round", (0, rounds // 2, rounds)), Axis(share, UNIT), marks)


def grown(net: Term) -> Term:
    """Equation (18) for two arms: the next `SHARE` of the arm to which net switching is `net`."""
    return SHARE + SHARE * (1 - SHARE) * net
