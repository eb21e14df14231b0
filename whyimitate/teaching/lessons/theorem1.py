from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from counterexamples.witness import confirm
from symbolic.model.bandit import Bandit
from symbolic.model.rule import Rule, X, Y
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Figure, Formula, Heading
from whyimitate.render.sentences import formula, require, say, shown, words
from whyimitate.render.theories import Sources
from whyimitate.teaching.explorables.imitation import bend
from whyimitate.teaching.explorables.questions import break_rule
from whyimitate.teaching.lessons.lesson import Lesson, verify_command
from whyimitate.teaching.lessons.quiz import Quiz, number
from whyimitate.teaching.two_arms import NET, facts, net_at, net_switching_steps
from whyimitate.teaching.working import given, require_proof, worked

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SQUARE, _SURE = Rule("y^2"), Fraction(1, 2)


def _write(sources: Sources) -> Iterator[Block]:
    yield from _statement(sources)
    yield from _sufficiency(sources)
    yield from _a_bend_is_punished()
    yield from _necessity()


def _statement(sources: Sources) -> Iterator[Block]:
    yield Heading("What the good rule has")
    yield say(
        "Two individuals on different arms meet, and were paid $x$ and $y$. Let $g(x, y)$ be the chance "
        "that the first copies the second, less the chance that the second copies the first. Under "
        "proportional imitation the kinks cancel:"
    )
    yield net_switching_steps(Rule("proportional-imitation"), Y - X)
    yield say(
        "The average of a straight line is the line at the average. So however the payoffs are spread, net "
        "switching follows the difference of the means. Imitate if Better has a step in place of the line."
    )

    yield Heading("The theorem")
    yield say(
        "Theorem 1 says that nothing but a line will do. A rule is improving exactly if it is imitating "
        "and, for any two different arms, there is a $sigma(i,j) >= 0$ such that at all payoffs"
    )
    yield sources.theorem("necessity", "theorem1_linear", "(9)")
    sources.require("necessity", "lemma1_imitating", "theorem1_nonnegative")
    yield say("If the rule treats all arms alike, that reads $g(x, y) = sigma*(y - x)$.")


def _sufficiency(sources: Sources) -> Iterator[Block]:
    yield Heading("A line is enough")
    yield say("Average (9) over the payoffs of two different arms. The payoffs turn into their means.")
    yield sources.proof("linear", "eq10", "(10)")
    yield say("Put that into (7), and the gap between the means appears twice.")
    yield sources.proof("sufficiency", "eq17", "(17)")
    sources.require("sufficiency", "theorem1_if")
    yield say("Every term is a square, with a weight that is not negative. So the rule is improving.")


def _chord(rule: Rule, sure: Fraction) -> tuple[Block, Fraction]:
    """Net switching from a sure arm to one that pays 0 or 1, and the chance of 1 at which it is 0."""
    low, high = (net_at(rule, sure, prize) for prize in (0, 1))
    crossing = low / (low - high)
    known = facts(rule, Bandit([sure, {0: 1 - crossing, 1: crossing}]))
    require(known["Fbar(1,2,2)"] == known["Fbar(2,1,1)"], "the flows balance where the chord crosses")
    steps = worked(
        NET,
        (formula("(1 - q)*g(x, 0) + q*g(x, 1)", x=sure), "average over what arm 2 pays"),
        (formula("(1 - q)*a + q*b", a=low, b=high), "put in the rule"),
        formula("q - c" if high - low == 1 else "s*(q - c)", s=high - low, c=crossing),
        known={f"g({sure}, 0)": low, f"g({sure}, 1)": high},
    )
    return steps, crossing


def _a_bend_is_punished() -> Iterator[Block]:
    yield Heading("Why a bend is punished")
    yield say(
        "Now for the hard half: why will nothing else do? Try the rule $f(x, y) = y^2$. It looks sensible, "
        "since the better paid are copied more. But $g(x, y) = y^2 - x^2$ is bent. Let arm 1 pay {} for "
        "sure. Let arm 2 pay 1 with the chance $q$ and otherwise 0, so that its mean is $q$.",
        _SURE,
    )
    steps, crossing = _chord(_SQUARE, _SURE)
    middle = (crossing + _SURE) / 2
    require(crossing < _SURE and confirm(_SQUARE, Bandit([_SURE, {0: 1 - middle, 1: middle}])), "it loses")
    yield steps
    yield say(
        "People move to arm 2 as soon as $q$ passes {}, but arm 2 is the worse arm until $q$ reaches {}. "
        "The picture shows why.",
        crossing,
        _SURE,
    )
    yield _chord_picture(crossing)
    yield say(
        "Arm 2 never pays its mean, so the rule never looks at the curve there. It sees only the two ends, "
        "and averaging them gives a point on the chord. A curve that bends upwards lies below its chords, so "
        "the rule overrates a gamble. One that bends downwards underrates it. Either way the chord crosses 0 "
        "in the wrong place, and some bandit falls into the gap."
    )
    yield bend()


def _chord_picture(crossing: Fraction) -> Figure:
    def draw(axes: Axes) -> None:
        payoffs = [Fraction(step, 40) for step in range(41)]
        curve = [float(net_at(_SQUARE, _SURE, y)) for y in payoffs]
        axes.plot(list(map(float, payoffs)), curve, label=f"the curve $g({_SURE}, y)$")
        axes.plot([0, 1], [curve[0], curve[-1]], marker="o", label="its chord")
        gap = float(crossing), float(_SURE)
        axes.axvspan(*gap, facecolor="0.93", edgecolor="0.7", hatch="///", lw=0, label="harmful bandits")
        axes.axhline(0, color="0.4", lw=0.8)
        for place, note, start in zip(
            gap, ("the flow turns", "the means tie"), ((0.02, 0.2), (0.6, -0.17)), strict=True
        ):
            axes.annotate(note, (place, 0), start, arrowprops={"arrowstyle": "->"})
        axes.set(xlabel="payoff $y$ of arm 2, or its mean $q$", ylabel="net switching to arm 2")
        axes.set_xticks([0, *gap, 1], ["0", str(crossing), str(_SURE), "1"])
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)

    caption = (
        "Net switching to a gamble lies on the chord. In the hatched band arm 2 is worse, and yet it gains."
    )
    return Figure(caption, draw)


def _necessity() -> Iterator[Block]:
    yield Heading("Only a line will do")
    yield say(
        "That picture is nearly the whole proof. Take any improving rule. To keep the letters few, let it "
        "treat all arms alike, and let payoffs lie between 0 and 1."
    )
    yield Heading("Step 1. Equal means allow no net switching", 3)
    yield say(
        "Suppose that two arms have the same mean, above 0, and that net switching favours one of them. Make "
        "that arm pay 0 slightly more often. Net switching hardly changes, so it still favours that arm, "
        "which is now the worse one. That breaks condition (6)."
    )

    yield Heading("Step 2. Seen from a sure payoff, the curve is a line", 3)
    yield say(
        "Let arm 1 pay $x$ for sure. Pick any $u < x < z$, and let arm 2 pay one of those two, with the "
        "chances that give it the mean $x$. By step 1, the chord from $u$ to $z$ is 0 at $x$:"
    )
    chord, slopes = "(z - x)/(z - u)*{0} + (x - u)/(z - u)*{1} = 0", "{0}/(u - x) = {1}/(z - x)"
    require_proof(formula(chord.format("u", "z").replace("= 0", "= x")), given("u < x < z"))
    require_proof(formula(slopes.format("a", "b")), given(f"u < x < z and {chord.format('a', 'b')}"))
    yield Formula(shown(formula(chord.format("g(x, u)", "g(x, z)"))))
    yield say("Rearranged, this says that the slope from $x$ to $u$ equals the slope from $x$ to $z$:")
    yield Formula(shown(formula(slopes.format("g(x, u)", "g(x, z)"))), "(11)", "solver")
    yield say(
        "Hold $u$ still and move $z$, and then hold $z$ still and move $u$. The slope never changes. Call it "
        "$r(x)$. Then $g(x, y) = r(x)*(y - x)$ for every $y$, whenever $0 < x < 1$."
    )

    yield Heading("Step 3. All those lines have the same slope", 3)
    require_proof(formula("a = b"), given("x != y and a*(y - x) = -(b*(x - y))"))
    yield say(
        "By its definition, $g(x, y) = -g(y, x)$. Put the two lines into that: "
        "$r(x)*(y - x) = r(y)*(y - x)$. So $r(x) = r(y)$, and there is a single slope, $sigma$. It is not "
        "negative, or else the worse of two sure arms would be favoured."
    )

    yield Heading("Step 4. The corner", 3)
    yield from _corner()


def _corner() -> Iterator[Block]:
    first, second = bandit = Bandit(["0:1/2, 1/2:1/2", "0:3/4, 1:1/4"])
    require(first.mean == second.mean, "the two gambles tie")
    cases = [(x, y, p * q) for x, p in first for y, q in second]
    average = formula(" + ".join(f"({chance})*g({x}, {y})" for x, y, chance in cases))
    on_the_line = {f"g({x}, {y})": formula(f"sigma*({y} - {x})") for x, y, _ in cases if y - x != 1}
    yield say(
        "We now know $g$ if either payoff lies strictly between 0 and 1, and it is 0 if they are equal. "
        "That leaves $g(0, 1)$ and its mirror image. No tie with a sure arm brings those two payoffs "
        "together, but a tie between two gambles can. These two will do."
    )
    yield bandit_table(bandit)
    yield worked(
        NET,
        (average, "average over the four pairs of payoffs"),
        (formula("(g(0, 1) - sigma)/8"), "the other three pairs are on the line"),
        known={**on_the_line, "g(0, 1)": formula("c")},
    )
    yield say(
        "By step 1 this is 0, so $g(0, 1) = sigma$, and the corner is on the line too. That ends the proof. "
        "With a slope for each pair of arms, and any interval of payoffs, it has been checked by machine: "
        "see {}.",
        verify_command("schlag.theorem1"),
    )


def _quiz() -> Iterator[Quiz]:
    steps, crossing = _chord(_SQUARE, sure := Fraction(2, 3))
    yield number(
        words("Keep $f(x, y) = y^2$, and let the sure arm pay {}. At which $q$ does the flow turn?", sure),
        crossing,
        hint="Find where the chord from $y = 0$ to $y = 1$ crosses 0.",
        solution=[steps],
        slips={sure: "That is where the means tie. A bent rule turns somewhere else."},
    )
    rule = Rule("1 - x^2")
    steps, crossing = _chord(rule, _SURE)
    yield Quiz(
        break_rule(rule, words("Find a bandit in which the rule $f(x, y) = 1 - x^2$ favours the worse arm.")),
        "Work out $g(x, y)$ first. Have you seen it before?",
        [
            say(
                "Again $g(x, y) = y^2 - x^2$. Set a sure {} against a prize of 1 with the chance $q$.", _SURE
            ),
            steps,
            say("Any $q$ strictly between {} and {} will do.", crossing, _SURE),
        ],
    )


LESSON = Lesson(
    name="theorem1",
    title="Theorem 1: all the improving rules",
    summary="Net switching must be proportional to the difference in payoffs.",
    needs=("imitation", "imitate-if-better"),
    write=_write,
    takeaway=(
        "Theorem 1: a rule is improving exactly if it only imitates, and net switching $f(x, y) - f(y, x)$ "
        "is $sigma*(y - x)$ for some $sigma >= 0$. The slope may differ between pairs of arms, and is then "
        "$sigma(i,j)$. Any bend is a taste for risk or against it, and some bandit exploits that taste."
    ),
    try_it="This rule looks bent, but its net switching is not. Check it, and then check a rule of your own.",
    code="""
        import whyimitate

        whyimitate.check("y*(1 - x)")
    """,
    quiz=_quiz,
    exercises=("classify", "classify", "parameters"),
)
