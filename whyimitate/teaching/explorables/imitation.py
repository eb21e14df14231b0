"""Figures on one round of imitation: who moves, what it gains, and which bandits mislead a rule."""

from __future__ import annotations

from fractions import Fraction

from symbolic.language.terms import TRUE, add, call, compare, name, substitute
from whyimitate.render.interactive.explorable import Choice, Explorable, Readout, Remark, Slider
from whyimitate.render.interactive.plot import (
    Area,
    Axis,
    Dots,
    Handle,
    Ink,
    Mark,
    Note,
    Plot,
    Polyline,
    sweep,
)
from whyimitate.render.sentences import formula, words
from whyimitate.teaching.explorables.parts import (
    CHANCE,
    HALF,
    IMITATE_IF_BETTER,
    PRIZE,
    PROPORTIONAL,
    QUARTER,
    SURE,
    THIRD,
    UNIT,
    TwoArms,
    box,
    chance_slider,
    grown,
    guide,
    path,
    path_plot,
    sure_slider,
)
from whyimitate.teaching.two_arms import at

_THREE_SLIDERS = sure_slider(QUARTER), Slider("prize", "arm 2’s prize", 1), chance_slider(THIRD)
_INSIDE = Fraction(1, 60)
_ROUNDS = 40


def flows() -> Explorable:
    arms = TwoArms(PRIZE)
    return Explorable(
        task="Drag a ring to change a payoff or a chance. Can you make more move to the worse arm?",
        controls=_THREE_SLIDERS,
        plots=[arms.payoffs_plot(), arms.flows_plot(PROPORTIONAL)],
        remarks=arms.remarks(PROPORTIONAL),
        readouts=[
            Readout(words("lead of arm 2, $pi_2 - pi_1$"), arms.lead),
            Readout(words("net switching, $Fbar(1,2,2) - Fbar(2,1,1)$"), arms.net(PROPORTIONAL)),
        ],
        presets={
            "Equal means": {"sure": THIRD},
            "A frequent small prize": {"sure": HALF, "prize": Fraction(3, 5), "chance": Fraction(3, 4)},
        },
        caption="Under proportional imitation, the two flows differ by exactly the difference of the means.",
    )


def one_round() -> Explorable:
    arms = TwoArms(PRIZE)
    moves = [(chance, at(PROPORTIONAL, SURE, y), at(PROPORTIONAL, y, SURE)) for y, chance in arms.risky]
    on_second = add(chance * joins * (1 - leaves) for chance, joins, leaves in moves)
    on_first = add(chance * (1 - joins) * leaves for chance, joins, leaves in moves)
    change = arms.lead / 2
    expected = (on_second - on_first) * change
    falls = call("if", compare(change, ">", 0), on_first, call("if", compare(change, "<", 0), on_second, 0))
    outcomes = [
        Polyline([(0, 0), (0, 1 - on_first - on_second)], Ink.FAINT, "one on each", width=5),
        Polyline([(-change, 0), (-change, on_first)], Ink.FIRST, "both on arm 1", width=5),
        Polyline([(change, 0), (change, on_second)], Ink.SECOND, "both on arm 2", width=5),
        Dots([(expected, 0)], Ink.PLAIN, "expectation"),
    ]
    return Explorable(
        task="Make a fall in the average as likely as you can. Does the black dot ever go below 0?",
        controls=_THREE_SLIDERS,
        plots=[
            arms.payoffs_plot(),
            Plot(
                "What one round can bring",
                Axis("change in the average payoff", (-HALF, 0, HALF)),
                Axis("chance", UNIT),
                outcomes,
            ),
        ],
        remarks=[
            Remark(compare(change, "==", 0), "The means are equal, so the average stays as it is."),
            Remark(
                compare(falls, "==", 0), "The average cannot fall here: the better arm never pays less.", True
            ),
            Remark(TRUE, "The average may fall, but a rise of the same size is more likely.", True),
        ],
        readouts=[
            Readout("chance of a fall", falls),
            Readout("size of a rise or a fall", call("abs", change)),
            Readout("expected improvement", expected),
        ],
        presets={
            "A likely fall": {"sure": HALF, "chance": Fraction(8, 15)},
            "A large gain": {"chance": Fraction(3, 4)},
        },
        in_print="A large gain",
        caption="Two proportional imitators start on different arms. Expected improvement is where the "
        "three stems balance.",
    )


def trap() -> Explorable:
    untried, worth = name("untried"), name("worth")
    gain = "(1 - chance)^2*(1/2)*(worth - chance)"
    here = formula(gain, worth=untried)
    marks = [
        Area(box(0, CHANCE, -QUARTER, HALF), Ink.BAD, "the experiment loses", opacity=0.12),
        Polyline([(0, 0), (1, 0)], Ink.FAINT, width=1),
        Polyline([(worth, formula(gain))], along=sweep("worth", 0, 1, 1)),
        Handle([(untried, here)], moves=["untried"]),
    ]
    return Explorable(
        task="Everyone plays arm 1, which pays 0 or 1. You choose what the untried arm pays. Nothing that "
        "the boats see depends on it.",
        controls=[
            Slider("untried", "payoff of the untried arm", 0),
            Slider("chance", "chance that arm 1 pays 1", THIRD, _INSIDE),
        ],
        plots=[
            Plot(
                "What the experiment is worth",
                Axis("payoff of the untried arm", UNIT),
                Axis("expected improvement", (-QUARTER, 0, QUARTER, HALF)),
                marks,
            )
        ],
        remarks=[
            Remark(
                compare(here, "<", 0),
                "The experiment loses. The boats cannot tell this bandit from those on the right.",
                False,
            ),
            Remark(
                compare(here, ">", 0),
                "The experiment gains. But the boats cannot tell this bandit from those on the left.",
                True,
            ),
            Remark(TRUE, "The experiment neither gains nor loses."),
        ],
        readouts=[
            Readout("chance of two empty nets", (1 - CHANCE) ** 2),
            Readout("expected improvement", here),
        ],
        presets={"A hidden treasure": {"untried": 1}},
        caption="After two empty nets, a boat tosses a coin for tomorrow’s arm. An improving rule must be "
        "safe along the whole line.",
    )


def triangles() -> Explorable:
    arms, which = TwoArms(), Choice("rule", "rule", ["Imitate if Better", "proportional imitation"])
    misled = compare(name("rule"), "==", 0)
    rule = call("if", misled, IMITATE_IF_BETTER, PROPORTIONAL)
    harm: list[Mark] = [
        Area([(0, 0), (HALF, HALF), (0, HALF)], Ink.BAD, "more leave the better arm", when=misled),
        Area([(1, 1), (HALF, HALF), (1, HALF)], Ink.BAD, when=misled),
    ]
    return Explorable(
        task="Drag the ring in and out of the triangles, and watch where the population goes. Then change "
        "the rule.",
        controls=[which, sure_slider(QUARTER, _INSIDE), chance_slider(THIRD)],
        plots=[
            bandits_plot(harm),
            arms.flows_plot(rule),
            path_plot(
                "A large population",
                "share of arm 2",
                _ROUNDS,
                [path(HALF, grown(arms.net(rule)), _ROUNDS, Ink.SECOND)],
            ),
        ],
        remarks=arms.remarks(rule),
        readouts=arms.readouts(rule),
        presets={
            "The other triangle": {"sure": Fraction(9, 10), "chance": Fraction(7, 10)},
            "A safe bandit": {"chance": Fraction(7, 10)},
        },
        caption="Arm 1 is sure, and arm 2 pays 0 or 1. Imitate if Better follows the arm that wins more "
        "often, whatever the means are.",
    )


def bandits_plot(harm: list[Mark]) -> Plot:
    """Each point is a bandit."""
    marks = [
        *harm,
        guide([(0, 0), (1, 1)], "equal means"),
        Note([(0, 1)], Ink.SECOND, "arm 2 is better", side=(1, -1)),
        Note([(1, 0)], Ink.FIRST, "arm 1 is better", side=(-1, 1)),
        Handle([(SURE, CHANCE)], moves=["sure", "chance"]),
    ]
    return Plot(
        "Each point is a bandit", Axis("payoff of arm 1", UNIT), Axis("chance of arm 2’s prize", UNIT), marks
    )


def bend() -> Explorable:
    # At a height of 1/2 this is proportional imitation, and towards 1 it becomes Imitate if Better.
    rule = formula("h*d/(h*d + (1 - h)*(1 - d))", h=name("height"), d=PROPORTIONAL)
    arms, t = TwoArms(), name("t")
    net, loss, win = arms.net(rule), -at(rule, 0, SURE), at(rule, SURE, 1)
    balanced = at(rule, 0, t) / (at(rule, 0, t) + at(rule, t, 1))
    crossing = loss / (loss - win) - SURE
    curve = [
        Polyline([(-1, 0), (1, 0)], Ink.FAINT, width=1),
        Polyline([(0, -1), (0, 1)], Ink.FAINT, width=1),
        Polyline([(t, at(rule, 0, t) - at(rule, t, 0))], Ink.PLAIN, "the rule", along=sweep("t", -1, 1, 160)),
        Polyline([(-SURE, loss), (1 - SURE, win)], Ink.SECOND, "chord between arm 2’s payoffs"),
        Dots([(-SURE, loss), (1 - SURE, win)], Ink.SECOND),
        Polyline([(0, 0), (crossing, 0)], Ink.BAD, "harmful leads", width=6, when=compare(crossing, "!=", 0)),
        guide([(arms.lead, 0), (arms.lead, net)], ink=Ink.SECOND),
        Handle([(arms.lead, net)], Ink.SECOND, moves=["chance"]),
        Handle([(HALF, name("height"))], moves=["height"]),
    ]
    harm = Area(
        [(t, balanced)], Ink.BAD, "more leave the better arm", along=sweep("t", 0, 1, 120), opacity=0.25
    )
    signs = (-1, 0, 1)
    straight = compare(name("height"), "==", HALF)
    return Explorable(
        task="Drag the black ring off the line, to bend net switching. However slight the bend, harmful "
        "bandits appear in the second plot. Put its ring among them.",
        controls=[
            Slider("height", "net switching at a gap of ½", HALF, Fraction(1, 20), Fraction(19, 20)),
            sure_slider(QUARTER, _INSIDE),
            chance_slider(THIRD),
        ],
        plots=[
            Plot(
                "Net switching",
                Axis(words("gap in payoffs, $y - x$"), signs),
                Axis("net switching to arm 2", signs),
                curve,
            ),
            bandits_plot([harm]),
        ],
        remarks=[
            Remark(
                straight,
                "The chord lies on the line, so net switching equals arm 2’s lead. No bandit is harmful.",
                True,
            ),
            *arms.remarks(rule),
        ],
        readouts=arms.readouts(rule),
        presets={
            "Large gaps count too little": {"height": Fraction(17, 20)},
            "Large gaps count too much": {"height": Fraction(1, 5), "chance": Fraction(1, 6)},
        },
        in_print="Large gaps count too little",
        caption="Arm 2 pays 0 or 1. Averaging over the two puts net switching on the chord, above the lead "
        "of arm 2’s mean. Unless the chord passes through the origin, some lead has the wrong sign.",
    )


def family() -> Explorable:
    s, b, t = name("s"), name("b"), name("t")
    arms, rule = TwoArms(), s * PROPORTIONAL + b
    is_a_rule = compare(s + b, "<=", 1)
    copying = [
        Area([(0, b), (1, at(rule, 0, 1)), (1, b)], Ink.GOOD, "net switching"),
        Area(box(-1, 1, 0, b), Ink.FAINT, "moves that cancel"),
        Polyline([(-1, 1), (1, 1)], Ink.BAD, width=1, dashed=True),
        Polyline([(t, at(rule, 0, t))], along=sweep("t", -1, 1, 2)),
        Handle([(-HALF, b)], moves=["b"]),
        Handle([(HALF, at(rule, 0, HALF))], Ink.GOOD, moves=["s"]),
    ]
    members = [
        Area([(0, 0), (1, 0), (0, 1)], Ink.GOOD, "improving rules"),
        Dots([(1, 0)], Ink.GOOD, "proportional imitation"),
        Handle([(s, b)], moves=["s", "b"]),
    ]
    example = {"sure": QUARTER, "chance": THIRD}
    gain = substitute(arms.improvement(rule), example)
    switches = substitute(arms.joining(rule) + arms.leaving(rule), example)
    return Explorable(
        task=words("Find the rule that gains most. What does $b$ buy you, and what does it cost?"),
        controls=[
            Slider("s", words("slope $s$"), HALF, step=Fraction(1, 20)),
            Slider("b", words("floor $b$"), QUARTER, step=Fraction(1, 20)),
        ],
        plots=[
            Plot(
                "The rule",
                Axis(words("gap in payoffs, $y - x$"), (-1, 0, 1)),
                Axis("chance of copying", (0, HALF, 1, 3 * HALF)),
                copying,
            ),
            Plot("The family", Axis(words("slope $s$"), UNIT), Axis(words("floor $b$"), UNIT), members),
        ],
        remarks=[
            Remark(
                call("not", is_a_rule),
                "This is no rule: at the largest gap, the chance of copying is above 1.",
                False,
            ),
            Remark(
                compare(s, "==", 1),
                "This is proportional imitation. It is the steepest, and no move is wasted.",
                True,
            ),
            Remark(
                compare(s + b, "==", 1), words("There is no room for a steeper slope, unless you lower $b$.")
            ),
            Remark(TRUE, "The rule is improving, but there is room for a steeper one."),
        ],
        readouts=[
            Readout("expected improvement", gain, is_a_rule),
            Readout("expected switches", switches, is_a_rule),
        ],
        presets={"Always switch": {"s": 0, "b": 1}, "Proportional imitation": {"s": 1, "b": 0}},
        caption=words(
            "The rules $f(x, y) = s*max(y - x, 0) + b$. The numbers are for the fishing grounds, with one "
            "boat on each."
        ),
    )
