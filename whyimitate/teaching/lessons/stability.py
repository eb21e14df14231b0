from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import sqrt
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from symbolic.conditions.outcome import Domain
from symbolic.deadline import Deadline
from symbolic.dynamics.games import Game, mean_game_step
from symbolic.dynamics.mean import path
from symbolic.language.terms import Term, add, substitute
from symbolic.model.improvement import next_shares
from symbolic.model.population import InfinitePopulation
from symbolic.model.rule import Rule
from symbolic.proofs.checker import check_text
from whyimitate.render.document import Block, Figure, Heading, Items, Table
from whyimitate.render.sentences import formula, require, say
from whyimitate.render.theories import Sources
from whyimitate.teaching.exercises.dynamics import against
from whyimitate.teaching.explorables.dynamics import two_by_two
from whyimitate.teaching.lessons.lesson import Lesson
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.working import SECONDS, exact, given, require_proof, table, worked

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_Payoffs: TypeAlias = Sequence[Sequence[int]]

_RULE = Rule("proportional-imitation", payoffs=(0, 4))
_STAG_HUNT, _DILEMMA, _HAWK_DOVE = [[4, 0], [3, 2]], [[3, 0], [4, 1]], [[0, 4], [1, 2]]
_GAMES = {"stag hunt": _STAG_HUNT, "prisoner's dilemma": _DILEMMA, "hawk and dove": _HAWK_DOVE}
_ROCK_PAPER_SCISSORS = [[2, 0, 4], [4, 2, 0], [0, 4, 2]]
_FACTS = """
index i, j: Action
symbol p(Action), u(Action), mean: Real
assume shares: p(i) >= 0 and sum(j: p(j)) = 1
assume average: mean = sum(j: p(j)*u(j))

claim nash_is_at_rest: all(j: u(j) <= mean) -> p(i)*(u(i) - mean) = 0
  have sum(j: p(j)*(mean - u(j))) = 0    by shares, average
  have p(i)*(mean - u(i)) <= sum(j: p(j)*(mean - u(j)))    by one_term(f(j) := p(j)*(mean - u(j))), shares
  hence by shares

claim inside_is_nash: p(i) > 0 and p(i)*(u(i) - mean) = 0 -> u(i) = mean    by arithmetic
"""


def _write(_: Sources) -> Iterator[Block]:
    yield from _stag_hunt()
    yield from _three_games()
    yield from _in_general()
    yield from _rock_paper_scissors()


def _table(actions: Sequence[str], payoffs: _Payoffs) -> Table:
    header = ["payoff of", *(f"against {other}" for other in actions)]
    return table(header, [[own, *row] for own, row in zip(actions, payoffs, strict=True)])


def _lead(payoffs: _Payoffs) -> Term:
    """Of action 1 over action 2, when the share p plays action 1."""
    (a, b), (c, d) = payoffs
    return formula("(a*p + b*(1 - p)) - (c*p + d*(1 - p))", a=a, b=b, c=c, d=d)


def _change(payoffs: _Payoffs) -> Term:
    return formula("p*(1 - p)*lead/4", lead=_lead(payoffs))


def _at(term: Term, share: Fraction) -> Fraction:
    return exact(substitute(term, {"p": share}))


def _step(payoffs: _Payoffs, share: Fraction) -> Fraction:
    """The change in a round, checked against the rule itself."""
    following = next_shares(_RULE, against(payoffs, share), InfinitePopulation((share, 1 - share)))[0]
    change = _at(_change(payoffs), share)
    require(following - share == change, "imitation follows the replicator")
    return change


def _rest_points(payoffs: _Payoffs) -> list[Fraction]:
    low, high = (_at(_lead(payoffs), Fraction(end)) for end in (0, 1))
    points = [Fraction(0), *([low / (low - high)] if low * high < 0 else []), Fraction(1)]
    require(not any(_step(payoffs, point) for point in points), "nothing moves at a rest point")
    return points


def _is_nash(payoffs: _Payoffs, share: Fraction) -> bool:
    first, second = against(payoffs, share).means
    return bool(max(first, second) == share * first + (1 - share) * second)


def _is_stable(payoffs: _Payoffs, point: Fraction) -> bool:
    """The change keeps its sign between rest points, so one share on each side tells."""
    near = [share for share in (point - Fraction(1, 100), point + Fraction(1, 100)) if 0 < share < 1]
    return all(_step(payoffs, share) * (point - share) > 0 for share in near)


def _stag_hunt() -> Iterator[Block]:
    yield Heading("A stag hunt")
    yield say(
        "So far an arm paid the same however many played it. Now the villagers hunt in pairs, drawn at "
        "random each day. A stag is the best catch, but it takes two. A hare can be caught alone."
    )
    yield _table(["stag", "hare"], _STAG_HUNT)
    yield say(
        "Let the share $p$ of a very large village hunt stag. For one day each action is then an ordinary "
        "arm, whose mean depends on $p$. The stag's lead is"
    )
    yield worked("pi_1 - pi_2", (_lead(_STAG_HUNT), "stag less hare"), formula("3*p - 2"))
    yield say(
        "All use proportional imitation, and payoffs lie between 0 and 4. By (21), a round changes $p$ by"
    )
    yield worked(
        "Delta_p",
        (formula("p*(1 - p)*(3*p - 2)/4"), "meetings of stag and hare, times net switching"),
        known={"Delta_p": _change(_STAG_HUNT)},
    )
    few, many, (_, tipping, _) = Fraction(1, 3), Fraction(5, 6), _rest_points(_STAG_HUNT)
    require(_step(_STAG_HUNT, few) < 0 < _step(_STAG_HUNT, many), "the village tips")
    yield say(
        "At {} the change is {}, and stag hunting dies out. At {} it is {}, and stag hunting takes over. The "
        "village tips at {}. Where it ends depends on where it starts.",
        formula("p = a", a=few),
        _step(_STAG_HUNT, few),
        formula("p = a", a=many),
        _step(_STAG_HUNT, many),
        tipping,
    )

    yield Heading("Three questions to ask of a state")
    yield Items(
        [
            "Does it stay put? A rest point is a state that a round leaves as it is.",
            "Would anyone want to move? In a Nash equilibrium no action, played or not, earns more than the "
            "population's average.",
            "Does it survive a shock? We call a rest point stable if all paths that start near it stay near "
            "it, and tend to it. (Many books say asymptotically stable.)",
        ]
    )


def _three_games() -> Iterator[Block]:
    yield say(
        "The three answers can differ. Take two more games. In the prisoner's dilemma, defecting pays more "
        "whatever the other does. In hawk and dove, it pays to do what the other does not."
    )
    yield _table(["cooperate", "defect"], _DILEMMA)
    yield _table(["hawk", "dove"], _HAWK_DOVE)
    yield say("In each game, $p$ is the share of the first action. Draw its change, and follow the arrows.")
    yield _phase_lines()
    rows = []
    for title, payoffs in _GAMES.items():
        later = formula("p") + _change(payoffs)
        require_proof(
            formula("a <= b", a=later, b=substitute(later, {"p": formula("q")})), given("0 <= p <= q <= 1")
        )
        for point in _rest_points(payoffs):
            answers = _is_nash(payoffs, point), _is_stable(payoffs, point)
            rows.append((title, point, *("yes" if answer else "no" for answer in answers)))
    yield table(["game", "rest point $p$", "Nash", "stable"], rows)
    yield say("In these games a round never jumps over a rest point, so the arrows tell the whole story.")
    require(_is_stable(_DILEMMA, Fraction(0)) and _DILEMMA[1][1] < _DILEMMA[0][0], "all end up worse off")
    yield say(
        "Look at the dilemma. A village of cooperators is at rest, but only because there is no defector to "
        "copy. Add a few, and all end up with {} in place of {}. The rule is improving in every fixed "
        "bandit. Here each move spoils the bandit for the others.",
        _DILEMMA[1][1],
        _DILEMMA[0][0],
    )
    yield two_by_two()


def _phase_lines() -> Figure:
    def draw(axes: Axes) -> None:
        canvas = axes.figure.figure
        axes.remove()
        shares = [Fraction(step, 60) for step in range(61)]
        for panel, (title, payoffs) in zip(canvas.subplots(3, sharex=True), _GAMES.items(), strict=True):
            panel.plot(list(map(float, shares)), [float(_at(_change(payoffs), p)) for p in shares], "#0072B2")
            panel.axhline(0, color="0.4", lw=0.8)
            points = _rest_points(payoffs)
            for point in points:
                fill = "black" if _is_stable(payoffs, point) else "white"
                panel.plot(float(point), 0, "o", color="black", mfc=fill, ms=8)
            for middle in ((left + right) / 2 for left, right in pairwise(points)):
                panel.plot(float(middle), 0, ">" if _step(payoffs, middle) > 0 else "<", color="black")
            panel.set(ylabel=r"$\Delta p$", ylim=(-0.09, 0.09), yticks=[0])
            panel.set_title(title, loc="left", fontsize="medium", pad=2)
            panel.spines[["top", "right"]].set_visible(False)
        panel.set_xlabel("share $p$ of the first action")

    return Figure("The change in a round. Full dots are stable rest points, and hollow ones unstable.", draw)


def _in_general() -> Iterator[Block]:
    report = check_text(_FACTS, "rest points", Deadline.after(SECONDS))
    require(all(claim.status == "proved" for claim in report.claims.values()), "equilibria and rest points")
    yield Heading("What holds in every game")
    yield say("By (21), a state is at rest exactly if every action that is played earns the average. So:")
    yield Items(
        [
            "Every Nash equilibrium is a rest point. No action earns more than the average, so none that is "
            "played can earn less.",
            "A rest point at which all actions are played is a Nash equilibrium. Other rest points need not "
            "be, since imitators cannot find an action that nobody plays.",
            "Every stable rest point is a Nash equilibrium. Otherwise some action beats the average there, "
            "and by some margin in all states nearby. Give it a few players, and their number grows by a "
            "steady factor for as long as the state stays near. So the state cannot stay near.",
        ]
    )
    yield say(
        "Stable rest points are thus among the equilibria, and equilibria are among the rest points. The "
        "table shows that each of these sets can be smaller than the next."
    )


def _rock_paper_scissors() -> Iterator[Block]:
    yield Heading("A game with nothing stable")
    yield say("In rock, paper, scissors, pay 4 for a win, 2 for a tie and 0 for a loss.")
    yield _table(["rock", "paper", "scissors"], _ROCK_PAPER_SCISSORS)
    shares = [formula("a"), formula("b"), formula("1 - a - b")]
    means = [add(pay * p for pay, p in zip(row, shares, strict=True)) for row in _ROCK_PAPER_SCISSORS]
    average = add(p * mean for p, mean in zip(shares, means, strict=True))
    require_proof(formula("mean = 2", mean=average))
    u, v, w = (1 + (mean - average) / 4 for mean in means)
    require_proof(formula("u + v + w = 3", u=u, v=v, w=w))
    require_proof(
        formula("u*v*(3 - u - v) < 1"), given("u > 0 and v > 0 and u + v < 3 and (u != 1 or v != 1)")
    )
    require_proof(
        formula("a = 1/3 and b = 1/3"), Domain({}, formula("u <= 1 and v <= 1 and w <= 1", u=u, v=v, w=w))
    )
    yield say(
        "The only equilibrium has a third on each action. One player's gain is the other's loss, so the "
        "average payoff is always 2. The three actions' means always add up to 6. A round multiplies each "
        "share by $1 + (pi_i - 2)/4$, so these three factors add up to 3. Positive numbers with that sum "
        "have a product below 1, unless each is 1. So, away from the equilibrium and the edges, the product "
        "of the shares falls in every round. It is largest at the equilibrium, so play never gets there."
    )
    yield _triangle()


def _triangle() -> Figure:
    def draw(axes: Axes) -> None:
        game = Game.read(_ROCK_PAPER_SCISSORS, np.transpose(_ROCK_PAPER_SCISSORS).tolist())
        start = [Fraction(2, 5), Fraction(3, 10), Fraction(3, 10)]
        # Two populations that start alike stay alike, and so move as one does.
        shares = np.array(list(path(mean_game_step(game, [_RULE] * 2), start * 2, 70)))[:, :3]
        corners = np.array([[0, 0], [1, 0], [0.5, sqrt(3) / 2]])
        axes.fill(*corners.T, fill=False, edgecolor="0.4")
        axes.plot(*(shares @ corners).T, marker=".", label="a dot for each round")
        axes.plot(*shares[0] @ corners, "o", color="black", mfc="white", label="start")
        axes.plot(*corners.mean(axis=0), "+", color="black", label="equilibrium")
        for (x, y), action in zip(corners, ("all rock", "all paper", "all scissors"), strict=True):
            axes.text(x, y + (0.04 if y else -0.05), action, ha="center", va="center")
        axes.set(aspect=1, ylim=(-0.1, 0.95))
        axes.set_axis_off()
        axes.legend(loc="upper left", bbox_to_anchor=(0.75, 0.9), frameon=False)

    return Figure("Paper follows rock, scissors follow paper, and each swing is wider than the last.", draw)


def _quiz() -> Iterator[Quiz]:
    fiercer = [[0, 4], [2, 3]]
    _, mixed, _ = _rest_points(fiercer)
    require(_is_stable(fiercer, mixed), "the mixture is stable")
    yield number(
        "In hawk and dove, give a dove 2 against a hawk and 3 against a dove. What share of hawks is stable?",
        mixed,
        hint="At a rest point with both kinds, the two earn the same.",
        solution=[
            worked("pi_1 - pi_2", (_lead(fiercer), "hawk less dove"), formula("1 - 3*p")),
            say("Set that to 0."),
        ],
        slips={1 - mixed: "That is the share of doves."},
    )
    require(_is_nash(_STAG_HUNT, Fraction(0)) and _is_stable(_STAG_HUNT, Fraction(0)), "hare hunting lasts")
    yield choice(
        "Everyone hunts hare, although all would gain if all hunted stag. What kind of state is that?",
        {
            "A rest point, but no equilibrium.": "What would a lone stag hunter earn?",
            "An equilibrium, but not stable.": "A few stag hunters would seldom meet each other.",
            "A stable equilibrium.": (
                "A few stag hunters mostly go home with nothing, and are soon converted."
            ),
        },
        right=2,
        hint="Find the stag's lead when $p$ is small.",
    )


LESSON = Lesson(
    name="stability",
    title="Rest points, Nash equilibria and stability",
    summary="Where imitation ends up in the stag hunt, the prisoner's dilemma and other games.",
    needs=("replicator",),
    write=_write,
    takeaway=(
        "At a rest point every action in use earns the average. In a Nash equilibrium, besides, no action "
        "earns more. Under the replicator dynamic every stable rest point is an equilibrium. But an "
        "equilibrium may be unstable, and a stable one may be bad for everyone."
    ),
    try_it="Follow the stag hunt from either side of its tipping point. Then put in another game.",
    code="""
        import numpy as np

        game = np.array([[4, 0], [3, 2]])
        shares = np.array([0.7, 0.3])
        path = []
        for day in range(40):
            path.append(shares[0])
            means = game @ shares
            shares += shares * (means - shares @ means) / 4  # equation (21)
        np.round(path, 2)
    """,
    quiz=_quiz,
)
