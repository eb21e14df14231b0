"""Figures on where imitation and reinforcement lead over many rounds."""

from __future__ import annotations

from fractions import Fraction
from random import Random

from symbolic.language.terms import TRUE, Term, all_of, call, compare, name, number, substitute
from symbolic.model.rule import Rule
from whyimitate.render.interactive.explorable import Explorable, Readout, Remark, Slider
from whyimitate.render.interactive.plot import Axis, Dots, Handle, Ink, Iteration, Mark, Plot, Polyline, sweep
from whyimitate.render.sentences import formula, words
from whyimitate.teaching.explorables.parts import (
    CHANCE,
    HALF,
    QUARTER,
    ROUND,
    SHARE,
    SURE,
    THIRD,
    UNIT,
    TwoArms,
    chance_slider,
    grown,
    guide,
    path,
    path_plot,
    sure_slider,
)

_ROUNDS, _LEARNING_ROUNDS = 60, 100
_P, _Q = name("p"), name("q")


def replicator() -> Explorable:
    start, lead = name("start"), formula("second - first")
    change = grown(lead) - SHARE
    first_change = substitute(change, {"share": start})
    changes = [
        Polyline([(0, 0), (1, 0)], Ink.FAINT, width=1),
        Polyline([(SHARE, change)], Ink.SECOND, along=sweep("share", 0, 1)),
        Handle([(start, first_change)], moves=["start"]),
    ]
    return Explorable(
        task="Start the better arm off with very few players, and then with none. When does it grow fastest?",
        controls=[
            Slider("first", words("mean of arm 1, $pi_1$"), QUARTER),
            Slider("second", words("mean of arm 2, $pi_2$"), THIRD),
            Slider("start", "share of arm 2 at first", HALF),
        ],
        plots=[
            path_plot(
                "A large population",
                "share of arm 2",
                _ROUNDS,
                [path(start, grown(lead), _ROUNDS, Ink.SECOND), Handle([(0, start)], moves=["start"])],
            ),
            Plot(
                "One round",
                Axis("share of arm 2", UNIT),
                Axis("change in that share", (-QUARTER, 0, QUARTER)),
                changes,
            ),
        ],
        remarks=[
            Remark(
                formula("start*(1 - start) = 0"),
                "Everyone plays the same arm, so there is nobody to learn from.",
            ),
            Remark(compare(lead, "==", 0), "The means are equal, so every share stays as it is."),
            Remark(
                compare(lead, ">", 0),
                "Arm 2 is better, and takes over. It grows fastest when half play it.",
                True,
            ),
            Remark(TRUE, "Arm 1 is better, and takes over. It grows fastest when half play it.", True),
        ],
        readouts=[
            Readout("lead of arm 2", lead),
            Readout("change in the first round", first_change),
            Readout("share of arm 2 after it", start + first_change),
        ],
        presets={
            "A rare good idea": {"second": Fraction(2, 5), "start": Fraction(1, 60)},
            "Nobody has tried it": {"second": 1, "start": 0},
        },
        in_print="A rare good idea",
        caption="The replicator dynamic, for two arms under proportional imitation. Only the means matter.",
    )


def two_by_two() -> Explorable:
    a, b, c, d = map(name, "abcd")
    lead = formula("(a - c)*share + (b - d)*(1 - share)")
    mixed, crosses = formula("(d - b)/(a - c + d - b)"), formula("(a - c)*(b - d) < 0")
    payoffs = [
        guide([(mixed, 0), (mixed, 4)], when=crosses),
        Polyline([(0, b), (1, a)], Ink.FIRST, "action 1"),
        Polyline([(0, d), (1, c)], Ink.SECOND, "action 2", dashed=True),
        Handle([(1, a)], Ink.FIRST, moves=["a"]),
        Handle([(0, b)], Ink.FIRST, moves=["b"]),
        Handle([(1, c)], Ink.SECOND, moves=["c"]),
        Handle([(0, d)], Ink.SECOND, moves=["d"]),
    ]
    paths = [
        guide([(0, mixed), (_ROUNDS, mixed)], "mixed equilibrium", when=crosses),
        *(
            path(Fraction(tenths, 10), grown(lead / 4), _ROUNDS, Ink.FIRST, width=1.5)
            for tenths in range(1, 10)
        ),
    ]
    return Explorable(
        task="Drag the four payoffs. Where the lines cross, both actions earn the same. When does play head "
        "for that point, and when away?",
        controls=[
            Slider("a", "action 1 against 1", 4, 0, 4, QUARTER),
            Slider("b", "action 1 against 2", 0, 0, 4, QUARTER),
            Slider("c", "action 2 against 1", 3, 0, 4, QUARTER),
            Slider("d", "action 2 against 2", 2, 0, 4, QUARTER),
        ],
        plots=[
            Plot(
                "What each action earns",
                Axis("share of action 1", UNIT),
                Axis("expected payoff", range(5)),
                payoffs,
            ),
            path_plot("Nine populations", "share of action 1", _ROUNDS, paths),
        ],
        remarks=[
            Remark(
                formula("a > c and b < d"),
                "Each action does best against itself. The mixed equilibrium is unstable, and the start "
                "decides.",
            ),
            Remark(
                formula("a < c and b > d"),
                "Each action does best when it is rare. The mixed equilibrium is stable.",
            ),
            Remark(
                formula("a = c and b = d"),
                "The two actions always earn the same, so every share is a rest point.",
            ),
            Remark(
                formula("a >= c and b >= d"), "Action 1 is dominant, and takes over from every mixed start."
            ),
            Remark(TRUE, "Action 2 is dominant, and takes over from every mixed start."),
        ],
        readouts=[Readout("share of action 1 in the mixed equilibrium", mixed, crosses)],
        presets={
            "Prisoner’s dilemma": {"a": 3, "b": 0, "c": 4, "d": 1},
            "Hawk and dove": {"a": 0, "b": 4, "c": 1, "d": 2},
            "Stag hunt": {},
        },
        caption="One population plays a symmetric game, with payoffs from 0 to 4, and everyone imitates in "
        "proportion.",
    )


def spiral() -> Explorable:
    following = {
        "round": ROUND + 1,
        "p": formula("p + slope*p*(1 - p)*(2*q - 1)"),
        "q": formula("q + slope*q*(1 - q)*(1 - 2*p)"),
    }
    start = {"p": name("keepers"), "q": name("kickers")}
    # Later, a share can come back from nearer to 1 than a float can tell.
    most, balance = 48, formula("p*(1 - p)*q*(1 - q)")
    play = Iteration({"round": 0, **start}, following, most)
    so_far, now = compare(ROUND, "<=", name("rounds")), compare(ROUND, "==", name("rounds"))
    first = substitute(balance, start)
    shares = [
        Dots([(HALF, HALF)], Ink.GOOD, "equilibrium"),
        Polyline([(_P, _Q)], Ink.FIRST, along=play, when=so_far, width=1.5),
        Dots([(_P, _Q)], Ink.FIRST, along=play, when=so_far, width=4),
        Dots([(_P, _Q)], Ink.SECOND, "the last round", along=play, when=now),
        Handle([(start["p"], start["q"])], moves=["keepers", "kickers"]),
    ]
    falling = [
        Polyline([(ROUND, 16 * balance)], Ink.FIRST, along=play, when=so_far),
        Dots([(ROUND, 16 * balance)], Ink.SECOND, along=play, when=now),
    ]
    return Explorable(
        task="Drag the start, and run the rounds on. Does more cautious imitation bring play any nearer to "
        "the equilibrium?",
        controls=[
            Slider("rounds", "rounds", 26, 0, most, 1),
            Slider("slope", words("slope of the rule, $sigma$"), 1, Fraction(1, 20), 1, Fraction(1, 20)),
            Slider("keepers", words("$p$ at first"), HALF),
            Slider("kickers", words("$q$ at first"), Fraction(3, 5)),
        ],
        plots=[
            Plot(
                "Penalty kicks",
                Axis(words("keepers on side 1, $p$"), UNIT),
                Axis(words("kickers on side 1, $q$"), UNIT),
                shares,
            ),
            Plot(
                "How near the equilibrium",
                Axis("round", (0, most // 2, most)),
                Axis("nearness", UNIT),
                falling,
            ),
        ],
        remarks=[
            Remark(compare(16 * first, "==", 1), "Play starts at the equilibrium, and stays there."),
            Remark(
                compare(first, "==", 0),
                "One population is all on one side, and imitation cannot bring the other side back.",
            ),
            Remark(TRUE, "The circles widen. A smaller slope slows that down, but never turns it round."),
        ],
        presets={
            "Cautious imitation": {"slope": HALF, "rounds": most, "kickers": Fraction(3, 4)},
            "At the equilibrium": {"kickers": HALF},
        },
        caption=words(
            "Each population chases the other round the equilibrium. Nearness is $16*p*(1 - p)*q*(1 - q)$, "
            "which no round raises."
        ),
    )


def best_of_many() -> Explorable:
    prize, rounds = Fraction(2, 3), 20
    arms = TwoArms(number(prize))
    # One ends on the sure arm if nobody in sight has the prize, unless they all have nothing.
    best = formula("1 - (1 - share*chance)^(samples + 1) + (share*(1 - chance))^(samples + 1)")
    average = SURE + SHARE * arms.lead
    sequential = grown(arms.lead * (1 - (1 - average) ** name("samples")) / average)
    gains = [(substitute(rule, {"share": HALF}) - HALF) * arms.lead for rule in (best, sequential)]
    paths = [
        path(HALF, best, rounds, Ink.BAD, "imitate the best"),
        path(HALF, sequential, rounds, Ink.GOOD, "sequential observation", dashed=True),
    ]
    return Explorable(
        task="Give everyone more samples. Which rule gets better? Then make the prize rare.",
        controls=[
            Slider("samples", "samples", 2, 1, 10, 1),
            Slider("sure", "payoff of arm 1", HALF, Fraction(1, 60), prize - Fraction(1, 60)),
            chance_slider(HALF),
        ],
        plots=[arms.payoffs_plot(), path_plot("A large population", "share of arm 2", rounds, paths)],
        remarks=[
            Remark(compare(arms.lead, "==", 0), "The means are equal, so neither arm is the better one."),
            Remark(
                compare(gains[0], "<", 0),
                "Imitating the best starts off towards the worse arm. Sequential observation does not.",
                False,
            ),
            Remark(
                compare(gains[0], "==", 0),
                "Imitating the best stands still. Sequential observation finds the better arm.",
            ),
            Remark(TRUE, "In this bandit, both rules start off towards the better arm.", True),
        ],
        readouts=[
            Readout("lead of arm 2", arms.lead),
            Readout("first gain of imitating the best", gains[0]),
            Readout("first gain of sequential observation", gains[1]),
        ],
        presets={"Ten samples, a rare prize": {"samples": 10, "chance": Fraction(1, 5)}},
        caption=words(
            "Arm 2 pays {} or nothing. The more one sees, the more surely one sees a winner, however rare "
            "winners are.",
            prize,
        ),
    )


def _learner(seed: int, after_sure: Term, after_prize: Term) -> Polyline:
    """One run. Its luck is Lehmer's generator, whose whole numbers are exact in floats too."""
    modulus = 2**31 - 1
    luck = name("luck") / modulus
    unless_prize = call("if", compare(luck, "<", _P), _P, after_sure)
    step = call("if", compare(luck, "<", _P * CHANCE), after_prize, unless_prize)
    following = {
        "round": ROUND + 1,
        "share": substitute(step, {"p": SHARE}),
        "luck": formula("48271*luck - m*floor(48271*luck/m)", m=modulus),
    }
    along = Iteration(
        {"round": 0, "share": _P, "luck": Random(seed).randrange(1, modulus)}, following, _LEARNING_ROUNDS
    )
    return Polyline([(ROUND, SHARE)], Ink.SECOND, "" if seed else "a simulated run", along=along, width=1.2)


def reinforcement() -> Explorable:
    arms, rule = TwoArms(), Rule("bush-mosteller", reinforcement=True).formula
    after_sure, after_prize = 1 - substitute(rule, {"p": 1 - _P, "x": SURE}), substitute(rule, {"x": 1})
    change = (1 - _P) * (after_sure - _P) + _P * CHANCE * (after_prize - _P)
    outcomes: list[Mark] = [
        Polyline([(after_sure, 0), (after_sure, 1 - _P)], Ink.FIRST, "she plays arm 1", width=5),
        Polyline([(_P, 0), (_P, _P * (1 - CHANCE))], Ink.FAINT, "arm 2 pays 0", width=5),
        Polyline([(after_prize, 0), (after_prize, _P * CHANCE)], Ink.SECOND, "arm 2 pays 1", width=5),
        guide([(_P + change, 0), (_P + change, 1)], "expectation", Ink.PLAIN),
        Handle([(_P, 0)], moves=["p"]),
    ]
    runs = [
        *(_learner(seed, after_sure, after_prize) for seed in range(6)),
        path(_P, grown(name("rate") * arms.lead), _LEARNING_ROUNDS, Ink.PLAIN, "the replicator", dashed=True),
    ]
    return Explorable(
        task="The expected step never points to the worse arm, and yet a learner may end there. Lower the "
        "learning rate, and see how closely the runs follow the replicator.",
        controls=[
            Slider("p", words("her chance of arm 2, $p$"), HALF),
            Slider("rate", "learning rate", 1, Fraction(1, 20), 1, Fraction(1, 20)),
            sure_slider(QUARTER),
            chance_slider(THIRD),
        ],
        plots=[
            arms.payoffs_plot(),
            Plot(
                "One step",
                Axis("tomorrow’s chance of arm 2", UNIT),
                Axis("chance of that step", UNIT),
                outcomes,
            ),
            path_plot("Six learners", "chance of arm 2", _LEARNING_ROUNDS, runs),
        ],
        remarks=[
            Remark(formula("p*(1 - p) = 0"), "She plays one arm only, and will never try the other."),
            Remark(compare(arms.lead, "==", 0), "The means are equal, and the steps cancel in expectation."),
            Remark(
                all_of([compare(arms.lead, ">", 0), compare(change, ">", 0)]),
                "Arm 2 is better, and its chance rises in expectation.",
                True,
            ),
            Remark(
                all_of([compare(arms.lead, "<", 0), compare(change, "<", 0)]),
                "Arm 1 is better, and its chance rises in expectation.",
                True,
            ),
        ],
        readouts=[
            Readout(words("expected change in $p$"), change),
            Readout(words("the rate times $p*(1 - p)*(pi_2 - pi_1)$"), formula("rate*p*(1 - p)") * arms.lead),
        ],
        presets={
            "Small steps": {"rate": Fraction(1, 10), "chance": Fraction(3, 5)},
            "A near tie": {"rate": Fraction(3, 10)},
        },
        in_print="Small steps",
        caption="One learner moves towards the arm that she played, in proportion to its payoff. At the "
        "rate 1 this is Cross’s rule. Her expected step is the replicator’s.",
    )
