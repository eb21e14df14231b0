"""Figures on the Gittins index: retiring, ranking boxes, exploring, and exchanging two spells."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import ceil

from symbolic.gittins.arm import MarkovArm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.whittle import arm_value
from symbolic.language.terms import TRUE, ZERO, Term, all_of, call, compare, name, substitute
from whyimitate.render.interactive.explorable import Explorable, Readout, Remark, Slider
from whyimitate.render.interactive.plot import (
    Area,
    Axis,
    Dots,
    Handle,
    Ink,
    Mark,
    Note,
    Plot,
    Point,
    Polyline,
    only_if,
    sweep,
)
from whyimitate.render.sentences import formula, words
from whyimitate.teaching.exercises.gittins import BOX_INDEX
from whyimitate.teaching.explorables.parts import HALF, QUARTER, SURE, UNIT, box, guide
from whyimitate.teaching.working import exact

_TWENTIETH = Fraction(1, 20)
_MOST_PULLS = 10


def lump_sum(arm: MarkovArm, discount: Fraction) -> Explorable:
    """No reward may be negative. The slider stops at quarters, and should reach each price exactly."""
    lump, value = name("M"), arm_value(arm, discount)
    prices = [index / (1 - discount) for index in exact_indices(arm, discount)]
    tick = ceil(prices[0] / 2)
    most = tick * max(3, ceil(max(prices) / tick))
    sums = Axis(words("lump sum $M$"), range(0, most + 1, tick))
    worth = call("max", *(piece.intercept + piece.slope * lump for piece in value.pieces))
    edge = [(kink, value(kink)) for kink in (Fraction(0), *value.kinks)]
    lines = [[(0, p.intercept), (most, p.intercept + p.slope * most)] for p in value.pieces]
    plans: list[Mark] = [
        *(Polyline(line, Ink.FAINT, "" if n else "a plan", width=1) for n, line in enumerate(lines)),
        Area([(0, 0), *edge], Ink.GOOD, "what playing on adds"),
        Polyline([*edge, (most, value(Fraction(most)))], Ink.FIRST, "the best plan"),
        Handle([(lump, worth)], moves=["M"]),
    ]
    states: list[Mark] = [
        guide([(lump, 0), (lump, len(arm))], ink=Ink.PLAIN),
        Handle([(lump, 0)], moves=["M"]),
    ]
    for row, (state, price) in enumerate(zip(arm.states[::-1], prices[::-1], strict=True)):
        bottom, top = row + Fraction(1, 5), row + Fraction(11, 20)
        states.append(Area(box(0, most, bottom, top), Ink.FAINT, opacity=0.1))
        for relation, ink, decision in (
            ("<", Ink.GOOD, "play on"),
            ("==", Ink.PLAIN, "either"),
            (">", Ink.FAINT, "retire"),
        ):
            when = compare(lump, relation, price)
            states.append(Area(box(0, price, bottom, top), ink, opacity=0.5, when=when))
            states.append(Note([(most, top)], ink, f"{state}: {decision}", side=(-1, 1), when=when))
    return Explorable(
        task="Raise the lump sum until you would retire at once. What would that sum pay in each period?",
        controls=[Slider("M", words("lump sum $M$"), Fraction(round(prices[0] * 2), 4), 0, most, QUARTER)],
        plots=[
            Plot(
                f"The arm’s worth while it is {arm.states[0]}",
                sums,
                Axis("worth", sums.ticks),
                plans,
            ),
            Plot("The price of each state", sums, Axis("", (0, len(arm))), states),
        ],
        remarks=[
            Remark(compare(lump, "<", prices[0]), "Playing on is worth more than the lump sum."),
            Remark(
                compare(lump, "==", prices[0]),
                words(
                    "You are just willing to retire. The sum pays {} in each period, and that is the index.",
                    prices[0] * (1 - discount),
                ),
                True,
            ),
            Remark(TRUE, "You retire at once, and would have done so for less."),
        ],
        readouts=[
            Readout(words("worth, $V(s, M)$"), worth),
            Readout("what playing on adds", worth - lump),
            Readout(words("the sum per period, $(1 - delta)*M$"), (1 - discount) * lump),
        ],
        caption="Each plan for when to retire is a line. Their upper edge meets the diagonal at the price "
        "of the first state.",
    )


def boxes() -> Explorable:
    p, v, delta, t = map(name, ("p", "v", "delta", "t"))
    rival = {"p": Fraction(2, 3), "v": Fraction(3)}
    first, second = formula(BOX_INDEX), formula(BOX_INDEX, **rival)
    mean, chances = exact(substitute(p * v, rival)), sweep("t", Fraction(1, 100), 1, 99)
    plane = [
        Polyline([(t, mean / t)], Ink.FAINT, "mean of box 2", along=chances, width=1.5, dashed=True),
        Polyline([(t, second / formula(BOX_INDEX, p=t, v=1))], Ink.SECOND, "index of box 2", along=chances),
        Dots([(rival["p"], rival["v"])], Ink.SECOND),
        Note([(rival["p"], rival["v"])], Ink.SECOND, "box 2", side=(0, 1)),
        Note([(p, v)], Ink.FIRST, "box 1", side=(1, 1), when=compare(p, "<=", HALF)),
        Note([(p, v)], Ink.FIRST, "box 1", side=(-1, 1), when=compare(p, ">", HALF)),
        Handle([(p, v)], Ink.FIRST, moves=["p", "v"]),
    ]
    patience = [
        Polyline([(delta, 0), (delta, first)], Ink.FAINT, width=1),
        Polyline([(t, substitute(first, {"delta": t}))], Ink.FIRST, "box 1", along=sweep("t", 0, 1)),
        Polyline(
            [(t, substitute(second, {"delta": t}))], Ink.SECOND, "box 2", along=sweep("t", 0, 1), dashed=True
        ),
        Handle([(delta, 0)], moves=["delta"]),
    ]
    prizes = (0, 5, 10)
    return Explorable(
        task="Drag box 1 between the two curves, where it has the lower mean and still goes first. Then "
        "become more patient.",
        controls=[
            Slider("p", words("chance $p$ of box 1"), QUARTER, _TWENTIETH),
            Slider("v", words("prize $v$ of box 1"), 8, 0, 10, QUARTER),
            Slider("delta", words("discount $delta$"), HALF, 0, 1 - _TWENTIETH, _TWENTIETH),
        ],
        plots=[
            Plot("Each point is a box", Axis(words("chance $p$"), UNIT), Axis("prize", prizes), plane),
            Plot(
                "Patience favours the long shot",
                Axis(words("discount $delta$"), UNIT),
                Axis("index", prizes),
                patience,
            ),
        ],
        remarks=[
            Remark(compare(first, "==", second), "The indices are equal, so either box may go first."),
            Remark(
                all_of([compare(first, ">", second), compare(p * v, "<", mean)]),
                "Box 1 goes first, although its mean is lower.",
                True,
            ),
            Remark(
                all_of([compare(first, "<", second), compare(p * v, ">", mean)]),
                "Box 2 goes first, although its mean is lower.",
                True,
            ),
            Remark(compare(first, ">", second), "Box 1 has the higher index, and goes first."),
            Remark(TRUE, "Box 2 has the higher index, and goes first."),
        ],
        readouts=[
            Readout("mean of box 1", p * v),
            Readout("mean of box 2", ZERO + mean),
            Readout("index of box 1", first),
            Readout("index of box 2", second),
        ],
        presets={
            "A patient player": {"delta": Fraction(9, 10), "p": Fraction(1, 10)},
            "No thought for tomorrow": {"delta": 0},
        },
        caption="Above the solid curve, box 1 goes first. With no patience the index is the mean, and with "
        "full patience it is the prize.",
    )


def _pulls_left(successes: int, failures: int) -> Term:
    return name("pulls") - (successes + failures)


@cache
def _trying(successes: int, failures: int, sure: Term) -> Term:
    """What one expects from pulling the unknown arm now, and doing the best thereafter."""
    belief = Fraction(successes + 1, successes + failures + 2)
    won, lost = _best(successes + 1, failures, sure), _best(successes, failures + 1, sure)
    return belief * (1 + won) + (1 - belief) * lost


@cache
def _best(successes: int, failures: int, sure: Term) -> Term:
    if successes + failures == _MOST_PULLS:
        return ZERO
    left = _pulls_left(successes, failures)
    return call("if", compare(left, ">", 0), call("max", left * sure, _trying(successes, failures, sure)), 0)


def exploring() -> Explorable:
    pulls, t = name("pulls"), name("t")
    records: dict[str, list[Point]] = {"exploit": [], "explore": [], "give up": []}
    for won, played in combinations_with_replacement(range(_MOST_PULLS), 2):
        lost = played - won
        left, belief = _pulls_left(won, lost), Fraction(won + 1, played + 2)
        tries = compare(_trying(won, lost, SURE), ">", left * SURE)
        looks_worse = compare(belief, "<", SURE)
        for kind, holds in (
            ("exploit", call("not", looks_worse)),
            ("explore", all_of([looks_worse, tries])),
            ("give up", all_of([looks_worse, call("not", tries)])),
        ):
            records[kind].append(only_if(all_of([compare(left, ">", 0), holds]), (won, lost)))
    counts, trying = (0, 3, 6, 9), _trying(0, 0, SURE)
    decisions = [
        Dots(records["exploit"], Ink.SECOND, "pull it: it looks no worse"),
        Dots(records["explore"], Ink.GOOD, "pull it, to learn", width=15),
        Dots(records["give up"], Ink.FIRST, "take the sure arm", width=4),
    ]
    low, start, high = payoffs = Fraction(2, 5), Fraction(3, 5), Fraction(4, 5)
    first_pull = [
        Polyline([(low, low), (high, high)], Ink.FIRST, "keep to the sure arm", dashed=True),
        Polyline(
            [(t, _trying(0, 0, t) / pulls)],
            Ink.GOOD,
            "try the unknown arm first",
            along=sweep("t", low, high, 20),
        ),
        Handle([(SURE, trying / pulls)], moves=["sure"]),
    ]
    return Explorable(
        task="The unknown arm pays ½ on average. Raise the sure payoff until you would not even try it, and "
        "then allow fewer pulls.",
        controls=[
            Slider("sure", "payoff of the sure arm", start, low, high, Fraction(1, 100)),
            Slider("pulls", "pulls in all", _MOST_PULLS, 1, _MOST_PULLS, 1),
        ],
        plots=[
            Plot(
                "Is a first pull worth it?",
                Axis("payoff of the sure arm", payoffs),
                Axis("expected payoff per pull", payoffs),
                first_pull,
            ),
            Plot(
                "What to do after each record",
                Axis("successes of the unknown arm", counts),
                Axis("its failures", counts),
                decisions,
            ),
        ],
        remarks=[
            Remark(compare(SURE, "<=", HALF), "The unknown arm looks no worse, so trying it costs nothing."),
            Remark(
                compare(trying, ">", pulls * SURE),
                "The unknown arm looks worse, and is worth trying all the same.",
                True,
            ),
            Remark(TRUE, "What you could learn is not worth more than it costs. Keep to the sure arm."),
        ],
        readouts=[
            Readout("total from the sure arm", pulls * SURE),
            Readout("total if you try the other first", trying),
            Readout("gain from trying", trying - pulls * SURE),
        ],
        presets={
            "Two pulls": {"pulls": 2, "sure": Fraction(11, 20)},
            "One pull": {"pulls": 1, "sure": Fraction(11, 20)},
        },
        caption="The unknown arm pays 1 or 0, and at first every chance of success is equally likely. "
        "Nothing is discounted.",
    )


def exchange() -> Explorable:
    discount, ratios = Fraction(9, 10), (0, 5, 10)
    plots, totals = [], []
    inks = {"a": Ink.FIRST, "b": Ink.SECOND}
    for early, late in ("ab", "ba"):
        time = name(f"T_{early}")
        end = time + (1 - (1 - discount) * time) * name(f"T_{late}")
        marks: list[Mark] = []
        total = ZERO
        for spell, left, right in ((early, ZERO, time), (late, time, end)):
            ratio = name(f"m_{spell}")
            total += (right - left) * ratio
            marks.append(Area(box(left, right, 0, ratio), inks[spell], opacity=0.35))
            marks.append(Note([((left + right) / 2, 0)], Ink.PLAIN, words(f"${spell}$"), side=(0, 1)))
        ratio = name(f"m_{early}")
        marks.append(guide([(end, 0), (end, ratios[-1])], "both are over"))
        marks.append(Handle([(time, ratio)], inks[early], moves=[f"T_{early}", f"m_{early}"]))
        plots.append(
            Plot(
                words(f"Spell ${early}$ first"),
                Axis("discounted time", (0, 5, 10)),
                Axis("reward per period", ratios),
                marks,
            )
        )
        totals.append(total)
    gain = totals[0] - totals[1]
    return Explorable(
        task="Drag the corner of each spell. Its area is what it earns. Can a length ever make up for the "
        "lower ratio?",
        controls=[
            Slider("m_a", words("ratio $m_a$"), 8, 0, 10, QUARTER),
            Slider("T_a", words("time $T_a$"), 3, 1, 9, QUARTER),
            Slider("m_b", words("ratio $m_b$"), 4, 0, 10, QUARTER),
            Slider("T_b", words("time $T_b$"), 6, 1, 9, QUARTER),
        ],
        plots=plots,
        remarks=[
            Remark(compare(gain, ">", 0), words("Spell $a$ has the higher ratio, and belongs in front.")),
            Remark(compare(gain, "<", 0), words("Spell $b$ has the higher ratio, and belongs in front.")),
            Remark(TRUE, "The ratios are equal, so the order does not matter."),
        ],
        readouts=[
            Readout(words("total with $a$ first"), totals[0]),
            Readout(words("total with $b$ first"), totals[1]),
            Readout(
                words("$(1 - delta)*T_a*T_b*(m_a - m_b)$"), formula("(1 - d)*T_a*T_b*(m_a - m_b)", d=discount)
            ),
        ],
        presets={"A long spell, slightly worse": {"m_a": 6, "T_a": 1, "m_b": 5, "T_b": 9}},
        caption=words(
            "At the discount {}, waiting shrinks the later spell. Both orders end at the same time, so "
            "whatever time one spell gains by going first, the other loses.",
            discount,
        ),
    )
