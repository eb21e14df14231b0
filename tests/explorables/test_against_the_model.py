"""The figures' terms are set against the library's exact mathematics, which shares no formula with them."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise

import pytest

from symbolic.dynamics.games import Game, faced
from symbolic.errors import InternalError
from symbolic.gittins.arm import box_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.programme import Problem, solve
from symbolic.language.exact import holds_at, value_at
from symbolic.language.parser import parse
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import average_payoff, expected_improvement, next_shares, switching
from symbolic.model.one_round import next_counts
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.reinforcement import MixedAction
from symbolic.model.rule import Rule
from tests.explorables.figures import FIGURES, HALF, MINE, settings
from whyimitate.render.interactive.plot import Note
from whyimitate.render.interactive.question import Blank, Question
from whyimitate.render.interactive.still import coordinates
from whyimitate.render.text import plain
from whyimitate.teaching.explorables.questions import break_rule

PAIR = Population((1, 1))
PROPORTIONAL, IF_BETTER = Rule("proportional-imitation"), Rule("imitate-if-better")


class View:
    """What a figure shows at one setting. The controls' values are its attributes."""

    def __init__(self, figure, setting):
        vars(self).update(setting, figure=figure, setting=setting)
        self.readouts = [value_at(r.value, setting) for r in figure.readouts if holds_at(r.when, setting)]
        remark = next(remark for remark in figure.remarks if holds_at(remark.when, setting))
        self.remark, self.good = plain(remark.text), remark.good

    def points(self, plot, mark):
        marks = self.figure.plots[plot].marks
        labels = [plain(each.label) for each in marks]
        return coordinates(marks[labels.index(mark) if isinstance(mark, str) else mark], self.setting)

    def heights(self, plot, mark):
        return [height for _, height in self.points(plot, mark)]


def views(name, drawn=20):
    return [View(FIGURES[name], setting) for setting in settings(FIGURES[name], drawn)]


def two_arms(sure, chance, prize=1):
    return Bandit([sure, [(0, 1 - chance), (prize, chance)]])


def flows(rule, bandit):
    return switching(rule, bandit, 0, 1)[1], switching(rule, bandit, 1, 0)[0]


def shares(rule, bandit, second, rounds):
    path = [second]
    for _ in range(rounds):
        path.append(next_shares(rule, bandit, InfinitePopulation((1 - path[-1], path[-1])))[1])
    return pytest.approx(list(map(float, path)), abs=1e-9)


def check_verdict(view, rule, bandit):
    forth, back = flows(rule, bandit)
    gain = expected_improvement(rule, bandit, PAIR)
    assert view.readouts == [*bandit.means, forth - back, gain]
    assert (view.good is False) == (gain < 0)
    if view.remark.startswith("Arm"):
        assert view.remark.startswith("Arm 2") == (bandit.means[1] > bandit.means[0])


def is_inside(polygon, x, y):
    edges = pairwise([*polygon, *polygon[:1]])
    return (
        sum((b > y) != (d > y) and x < a + (y - b) * (c - a) / (d - b) for (a, b), (c, d) in edges) % 2 == 1
    )


def test_flows():
    for view in views("flows"):
        bandit = two_arms(view.sure, view.chance, view.prize)
        forth, back = flows(PROPORTIONAL, bandit)
        notes = [mark.value for mark in view.figure.plots[1].marks if isinstance(mark, Note) and mark.value]
        assert [value_at(note, view.setting) for note in notes] == [forth, back]
        assert view.readouts == [bandit.means[1] - bandit.means[0], forth - back]


def test_one_round():
    for view in views("one_round"):
        bandit = two_arms(view.sure, view.chance, view.prize)
        law, falls = next_counts(PROPORTIONAL, bandit, PAIR), 0
        for counts, stem in (((2, 0), "both on arm 1"), ((1, 1), "one on each"), ((0, 2), "both on arm 2")):
            change = average_payoff(bandit, Population(counts).shares) - average_payoff(bandit, PAIR.shares)
            assert view.points(1, stem)[1] == (float(change), float(law.get(counts, 0)))
            falls += law.get(counts, 0) * (change < 0)
        assert view.readouts[::2] == [falls, expected_improvement(PROPORTIONAL, bandit, PAIR)]


def test_trap():
    rule = Rule("proportional-imitation", mutation="1 if x + y == 0 else 0")
    for view in views("trap"):
        gain = expected_improvement(rule, two_arms(view.untried, view.chance), Population((0, 2)))
        assert (view.readouts[1], view.good is False) == (gain, gain < 0)


def test_triangles():
    for view in views("triangles", 40):
        rule, bandit = [IF_BETTER, PROPORTIONAL][int(view.rule)], two_arms(view.sure, view.chance)
        check_verdict(view, rule, bandit)
        assert view.heights(2, 0)[:4] == shares(rule, bandit, HALF, 3)
        if view.chance not in (HALF, view.sure):
            is_shaded = any(is_inside(view.points(0, n), view.sure, view.chance) for n in (0, 1))
            assert is_shaded == (view.good is False)


def test_bend():
    for view in views("bend", 8):
        rule = Rule("h*(y - x)/(h*(y - x) + (1 - h)*(1 - y + x)) if y > x else 0", set={"h": view.height})
        check_verdict(view, rule, two_arms(view.sure, view.chance))
        for sure, chance in view.points(1, "more leave the better arm")[10:-10:25]:
            forth, back = flows(rule, two_arms(Fraction(sure), Fraction(chance)))
            assert float(forth) == pytest.approx(float(back))
        for lead, _ in view.points(0, "harmful leads")[1:]:
            forth, back = flows(rule, two_arms(view.sure, view.sure + Fraction(lead)))
            assert float(forth) == pytest.approx(float(back))


def test_family():
    bandit = two_arms(Fraction(1, 4), Fraction(1, 3))
    for view in views("family"):
        assert (view.good is False) == (view.s + view.b > 1) == (not view.readouts)
        if view.readouts:
            rule = Rule("s*max(y - x, 0) + b", set={"s": view.s, "b": view.b})
            assert view.readouts == [expected_improvement(rule, bandit, PAIR), sum(flows(rule, bandit))]


def test_replicator():
    for view in views("replicator", 10):
        bandit = two_arms(view.first, view.second)
        assert view.heights(0, 0)[:4] == shares(PROPORTIONAL, bandit, view.start, 3)
        assert [view.start, view.readouts[2]] == shares(PROPORTIONAL, bandit, view.start, 1)


def test_two_by_two():
    rule = Rule("proportional-imitation", payoffs="0..4")

    def change_in(table, share):
        state = share, 1 - share
        bandit = faced(Game.read(table, table).sides[0], state)
        return next_shares(rule, bandit, InfinitePopulation(state))[0] - share

    for view in views("two_by_two", 12):
        change = partial(change_in, [[view.a, view.b], [view.c, view.d]])
        assert view.heights(1, 3)[1] == pytest.approx(0.3 + change(Fraction(3, 10)))
        assert all(change(mixed) == 0 for mixed in view.readouts)
        rare, common = change(Fraction(1, 1000)), change(Fraction(999, 1000))
        says = {
            "is stable": rare > 0 > common,
            "is unstable": rare < 0 < common,
            "rest point": rare == common == 0,
        }
        says |= {"1 is dominant": min(rare, common) > 0, "2 is dominant": max(rare, common) < 0}
        assert {words: words in view.remark for words in says} == says


def test_spiral():
    keepers, kickers = Game.read([[1, 0], [0, 1]], [[0, 1], [1, 0]]).sides
    for view in views("spiral", 6):
        rule = Rule("s*max(y - x, 0)", set={"s": view.slope})
        p, q = (view.keepers, 1 - view.keepers), (view.kickers, 1 - view.kickers)
        path = view.points(0, 1)
        assert len(path) == view.rounds + 1
        for point in path[:4]:
            assert point == pytest.approx((p[0], q[0]))
            p, q = (
                next_shares(rule, faced(payoffs, others), InfinitePopulation(own))
                for payoffs, own, others in ((keepers, p, q), (kickers, q, p))
            )
        assert all(later <= earlier + 1e-9 for earlier, later in pairwise(view.heights(1, 0)))


def test_best_of_many():
    for view in views("best_of_many", 10):
        if view.samples <= 4:
            bandit, state = two_arms(view.sure, view.chance, Fraction(2, 3)), InfinitePopulation((HALF, HALF))
            for place, name in enumerate(["imitate-the-best", "sequential-proportional-observation"]):
                rule = Rule(name, samples=int(view.samples))
                assert view.readouts[place + 1] == expected_improvement(rule, bandit, state)
                assert view.heights(1, place)[:3] == shares(rule, bandit, HALF, 2)
        assert (view.good is False) == (view.readouts[1] < 0 <= view.readouts[2])


def test_reinforcement():
    for view in views("reinforcement"):
        rule = Rule("bush-mosteller", reinforcement=True, set={"rate": view.rate})
        following = next_shares(rule, two_arms(view.sure, view.chance), MixedAction((1 - view.p, view.p)))[1]
        assert view.readouts == [following - view.p] * 2
        assert sum(math.prod(view.points(1, stem)[1]) for stem in range(3)) == pytest.approx(following)


def test_a_simulated_learner_takes_each_step_as_often_as_she_should():
    figure = FIGURES["reinforcement"]
    view, rate = View(figure, figure.setting("Small steps")), 0.1
    steps = [step for run in range(6) for step in pairwise(view.heights(2, run))]
    for following, chance in [
        (lambda p: p + rate * (1 - p), lambda p: p * view.chance),
        (lambda p: p - rate * p * view.sure, lambda p: 1 - p),
    ]:
        taken = sum(math.isclose(later, following(p), abs_tol=1e-9) for p, later in steps)
        deviation = math.sqrt(sum(chance(p) * (1 - chance(p)) for p, _ in steps))
        assert abs(taken - sum(chance(p) for p, _ in steps)) < 3 * deviation


def test_lump_sum():
    figure = FIGURES["lump_sum"]
    found = [View(figure, {"M": lump}) for lump in figure.controls[0].values]
    for view in found:
        worth = solve(Problem((MINE,), HALF, retirement=view.M)).value
        assert view.readouts[0] == worth
        assert (
            view.remark.startswith("Playing on") == bool(view.points(1, "new: play on")) == (worth > view.M)
        )
    assert [view.readouts[2] for view in found if view.good] == [exact_indices(MINE, HALF)[0]]


def test_boxes():
    for view in views("boxes"):
        first, second = (
            exact_indices(box_arm(*box), view.delta)[0]
            for box in ((view.p, view.v), (Fraction(2, 3), Fraction(3)))
        )
        assert view.readouts[2:] == [first, second]
        assert view.remark.startswith("Box 1") == (first > second)
        level = box_arm(*map(Fraction, view.points(0, "index of box 2")[30]))
        assert exact_indices(level, view.delta)[0] == pytest.approx(second)


def test_exploring():
    @cache
    def options(won, lost, left, sure):
        """Unlike the figure, this lets one come back to the unknown arm."""
        if not left:
            return 0, 0
        belief = Fraction(won + 1, won + lost + 2)
        wins, loses, waits = (
            max(options(won + w, lost + f, left - 1, sure)) for w, f in ((1, 0), (0, 1), (0, 0))
        )
        return belief * (1 + wins) + (1 - belief) * loses, sure + waits

    for view in views("exploring", 3):
        pulls = int(view.pulls)
        assert max(view.readouts[:2]) == max(options(0, 0, pulls, view.sure))
        records = [[(int(won), int(lost)) for won, lost in view.points(1, kind)] for kind in range(3)]
        assert sorted(r for kind in records for r in kind) == [
            (w, f) for w in range(pulls) for f in range(pulls - w)
        ]
        for best, kind in zip((0, 0, 1), records, strict=True):
            for won, lost in kind:
                worth = options(won, lost, pulls - won - lost, view.sure)
                assert worth[best] == max(worth)


def test_exchange():
    discount, figure = Fraction(9, 10), FIGURES["exchange"]
    for a, b in ((1, 5), (4, 2), (7, 7)):
        times = {"T_a": sum(discount**t for t in range(a)), "T_b": sum(discount**t for t in range(b))}
        view = View(figure, {"m_a": Fraction(3), "m_b": Fraction(8), **times})
        totals = [
            sum(r * discount**t for t, r in enumerate(paid))
            for paid in ([3] * a + [8] * b, [8] * b + [3] * a)
        ]
        assert view.readouts == [*totals, totals[0] - totals[1]]


@pytest.mark.parametrize(
    "rule", [IF_BETTER, Rule("(y - 2)^2", payoffs="2..3"), Rule("threshold", set={"t": "1/4"})]
)
def test_a_counterexample_is_marked_on_the_rule_that_was_set(rule):
    question, (low, high) = break_rule(rule), rule.interval
    found = set()
    for sure in (low + Fraction(n, 5) for n in range(6)):
        for chance in (Fraction(n, 20) for n in range(21)):
            harms = expected_improvement(rule, Bandit([sure, [(low, 1 - chance), (high, chance)]]), PAIR) < 0
            assert (
                holds_at(question.right, {"sure": sure, "chance": chance, "low": low, "high": high}) == harms
            )
            found.add(harms)
    assert found == {True, False}


def test_what_cannot_work_is_refused_as_it_is_declared():
    with pytest.raises(InternalError, match="break the rule"):
        break_rule(PROPORTIONAL)
    with pytest.raises(InternalError, match="no rounding"):
        Question("", [Blank("a", "a")], parse("exp(a) > 2", "condition"), {"a": Fraction(1)})
    with pytest.raises(InternalError, match="can take its value"):
        replace(FIGURES["flows"], presets={"off the slider": {"sure": Fraction(1, 7)}})
