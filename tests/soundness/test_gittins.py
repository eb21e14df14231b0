"""The theories of the Gittins notes, held against exact computation on concrete arms.

Brute force cannot evaluate a symbol that is defined by `choose`, so `symbolic.gittins` supplies those. The
kernel has shown that each one's equation has a single solution, and the supplied values must satisfy it.
"""

import random
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction as F
from functools import cache
from itertools import product

import pytest

from symbolic.gittins.arm import Chain, box_arm, numbered
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.interchange import Interchange
from symbolic.gittins.policies import index_policy
from symbolic.gittins.programme import Problem, solve
from symbolic.gittins.stopping import spell
from symbolic.gittins.whittle import arm_value
from symbolic.kernel.syntax import guarded
from symbolic.language.terms import conjuncts
from tests.gittins.samples import random_arm
from tests.soundness.conftest import theories_built_on
from tests.soundness.oracle import Table, Unsettled, evaluate
from tests.soundness.random_terms import random_member
from tests.soundness.test_in_models import from_equations
from tests.soundness.test_library import is_possible
from tests.soundness.test_mutants import flipped
from tests.soundness.test_shipped import scope_of
from whyimitate.ledger import valimaki
from whyimitate.ledger.methods import ByKernel

pytestmark = pytest.mark.xdist_group("theories")

ARMS = {"discount", "P_nonnegative", "P_total"}
POLICIES = {"act_nonnegative", "act_total"}
MODEL = {
    "gittins": POLICIES,
    "stopping": {"go_chance"},
    "boxes": {"luck_chance", "prize_nonnegative", "box_pays", "box_opens", "box_stays"} | POLICIES,
}
CITED = {
    tuple(theorem.split(":"))
    for entry in valimaki.ENTRIES
    if isinstance(entry.check, ByKernel)
    for theorem in entry.check.theorems
    if not theorem.startswith("posterior")
}
EQUATIONS = {
    "arms": ["eq2", "indifferent", "slope_equation"],
    "retirement": ["bellman"],
    "spells": ["earns_equation", "lasts_equation", "ends_equation"],
}


def bandit(seed):
    rng = random.Random(seed)
    return Problem((random_arm(rng, 3), random_arm(rng, 3)), rng.choice([F(1, 2), F(2, 3), F(9, 10)]))


def started(arm, state):
    """The same arm with that state, counted from 1, as its first."""
    order = sorted(range(len(arm)), key=lambda other: other != state - 1)
    moves = tuple(tuple(arm.transitions[s][t] for t in order) for s in order)
    return Chain(numbered(len(arm)), moves, tuple(arm.rewards[s] for s in order))


def from_states(problem, z):
    return replace(problem, arms=tuple(started(arm, z(k)) for k, arm in enumerate(problem.arms, 1)))


def joint(*states):
    return Table(enumerate(states, 1))


class World:
    """A theory's symbols, on one bandit."""

    def __init__(self, theory, problem, **given):
        self.scope = scope_of(theories_built_on("arms"), theory)
        self.sizes = {"Arm": len(problem.arms), "State": 3, "Policy": 2}
        self.symbols = {}
        for symbol, definition in self.scope.definitions.items():
            self.symbols[symbol] = from_equations(conjuncts(definition.statement), self.sizes, self.symbols)
        self.symbols |= {symbol: cache(value) for symbol, value in (computed(problem) | given).items()}

    def __getattr__(self, symbol):
        return self.symbols[symbol]

    def sides(self, title, **point):
        """Whether brute force finds nothing against the claim's condition, and against its conclusion."""
        statement = self.scope.claims[title].statement
        values = {label: point[label.split(":")[0]] for label in statement.names}
        return tuple(is_possible(part, (self.sizes, self.symbols, values)) for part in guarded(statement))

    def conclusions(self, statement, rng, points=12):
        """At those of some random points that meet its condition, as far as brute force settles it."""
        for _ in range(points):
            point = {v: random_member(rng, v.split(":")[1], self.sizes) for v in sorted(statement.names)}
            point |= {v: Table((x, F(rng.randint(0, 1))) for x in (1, 2, 3)) for v in point if v[0] in "ST"}
            guard, conclusion = guarded(statement)
            with suppress(Unsettled):
                if evaluate(guard, self.sizes, self.symbols, point):
                    yield evaluate(conclusion, self.sizes, self.symbols, point)


def computed(problem):
    arms, delta = dict(enumerate(problem.arms, 1)), problem.discount

    @cache
    def played(k, inside, x):
        return spell(arms[k], delta, x - 1, [y - 1 for y, flag in inside if flag == 1])

    return {
        "delta": lambda: delta,
        "r": lambda k, x: arms[k].rewards[x - 1],
        "P": lambda k, x, y: arms[k].transitions[x - 1][y - 1],
        "M": lambda k, x: exact_indices(arms[k], delta)[x - 1] / (1 - delta),
        "U": lambda k, x, u: solve(Problem((started(arms[k], x),), delta, retirement=u)).value,
        "V": lambda z, u: solve(replace(from_states(problem, z), retirement=u)).value,
        "slope": lambda k, x, u: arm_value(started(arms[k], x), delta).slope(u),
        "earns": lambda k, S, x: played(k, S, x).reward if S(x) == 1 else 0,
        "lasts": lambda k, S, x: played(k, S, x).time if S(x) == 1 else 0,
        "ends": lambda k, S, x, o: played(k, S, x).exits.get(o - 1, 0) if S(x) == 1 else F(x == o),
    }


def test_the_notes_rest_only_on_their_model():
    reports = theories_built_on("arms").reports
    assert len(CITED) > 40
    for theory, title in CITED:
        assumed = {assumption.name for assumption in reports[theory].claims[title].assumptions}
        assert assumed <= ARMS | MODEL.get(theory, set()), title


@pytest.mark.parametrize("theory", EQUATIONS)
def test_the_computed_values_solve_the_defining_equations_and_other_values_do_not(theory):
    rng = random.Random(1)
    for seed in range(4):
        problem = bandit(seed)
        world = World(theory, problem)
        for title in EQUATIONS[theory]:
            assert set(world.conclusions(world.scope.claims[title].statement, rng)) == {True}, title
    hasty = World(theory, problem, delta=lambda: F(1, 5))
    for title in EQUATIONS[theory]:
        assert not all(hasty.conclusions(hasty.scope.claims[title].statement, rng, 40)), title


@pytest.mark.parametrize(
    ("theory", "titles"),
    [
        (
            "whittle",
            "abandoned plays_highest retires tangent V_convex V_linear slopes_increasing slope_range",
        ),
        ("gittins", "one_play never_retires"),
        ("spells", "reward_is rate_at_most stops_no_higher retiring_at_best best_rate"),
        (
            "interchange",
            "independent_spells interchange lower_first_loses differences values_rise values_near",
        ),
    ],
)
def test_the_theorems_hold_on_concrete_arms_where_most_of_their_opposites_fail(theory, titles):
    rng, worlds, opposites = random.Random(2), [World(theory, bandit(seed)) for seed in range(3)], []
    for title in titles.split():
        statement = worlds[0].scope.claims[title].statement
        assert {truth for w in worlds for truth in w.conclusions(statement, rng, 30)} == {True}, title
        if opposite := flipped(statement):
            opposites.append(all(truth for w in worlds for truth in w.conclusions(opposite, rng, 30)))
    assert opposites.count(False) >= len(opposites) / 2


@pytest.mark.parametrize("seed", range(4))
def test_a_policys_value_is_what_it_earns(seed):
    """Policy 1 follows the index, and policy 2 takes the arms in turn, for which it needs its memory."""
    problem = bandit(seed)
    indices = [exact_indices(arm, problem.discount) for arm in problem.arms]

    def act(p, h, z, k):
        by_index = max((1, 2), key=lambda j: indices[j - 1][z(j) - 1])
        return F(k == (by_index if p == 1 else 1 + h % 2))

    world, z = World("gittins", problem, act=act, learn=lambda p, h, *_: h + 1), joint(1, 1)
    assert world.optimum(z) == solve(problem).value
    for n in range(1, 6):
        limited = replace(problem, horizon=n)
        assert world.value(n, 1, 0, z) == solve(limited, lambda at: index_policy(problem)(at)[:1]).value
        in_turn = solve(limited, lambda at, n=n: [((n - at.periods_left) % 2,)])
        assert world.value(n, 2, 0, z) == in_turn.value
        assert world.mean_lag(n, 1, 0, z) == 0
    assert any(world.mean_lag(t, 2, 0, z) > 0 for t in range(3))


@pytest.mark.parametrize("seed", range(4))
def test_the_first_passage_has_the_rate_of_the_index(seed):
    problem = replace(bandit(seed), discount=F(1, 2))
    indices = exact_indices(problem.arms[0], problem.discount)
    for x, index in enumerate(indices, 1):
        rule = {"go": lambda _, y, first=index: F(indices[y - 1] >= first), "note": lambda *_: 0}
        world = World("stopping", problem, **rule)
        assert world.m(1, x) == index
        assert 0 <= index - world.paid(40, 0, 1, x) / world.time(40, 0, 1, x) < F(1, 10**9)


@pytest.mark.parametrize("seed", range(4))
def test_the_sequence_of_policies_is_the_one_that_is_played_out(seed):
    problem = bandit(seed)
    world = World("interchange", problem)
    for k, n in product((1, 2), range(4)):
        assert world.deviating(n, k, joint(1, 1)) == Interchange(problem, k - 1).value(n)


def test_a_riemann_sum_meets_the_conditions_of_the_integral():
    problem, pieces = replace(bandit(0), discount=F(1, 2)), 64
    world = World("whittle", problem, cut=lambda t: -8 + t * F(16, pieces))
    point = {"z": joint(1, 2), "u": F(-8), "L": F(4), "n": F(pieces)}
    assert world.sides("integral", mesh=F(16, pieces), **point) == (True, True)
    assert world.sides("integral", mesh=F(0), **point) == (False, False)


def test_of_all_orders_only_that_of_the_indices_meets_pandoras_conditions_and_attains_the_optimum():
    boxes = {1: (F(1, 2), F(2)), 2: (F(4, 5), F(1)), 3: (F(1, 5), F(6))}
    problem = Problem(tuple(box_arm(*box) for box in boxes.values()), F(2, 3))
    constants = {"shut": lambda: 1, "full": lambda: 2, "empty": lambda: 3}
    given = constants | {"luck": lambda k: boxes[k][0], "prize": lambda k: boxes[k][1]}
    for order in [(3, 1, 2), (1, 3, 2), (3, 2, 1), (2, 1, 3)]:
        world = World(
            "boxes", problem, turn=order.index, box=lambda t, order=order: order[int(t) % 3], **given
        )
        assert world.sides("order", n=F(3)) == (order == (3, 1, 2),) * 2
    rng = random.Random(3)
    for title, assumption in world.scope.assumptions.items():
        assert title.startswith("act") or all(world.conclusions(assumption.statement, rng)), title


@pytest.mark.parametrize("order", [(3, 1, 2), (1, 3, 2)])
def test_pandoras_plan_earns_the_optimum_only_in_the_order_of_the_indices(order):
    problem = Problem((box_arm(F(1, 2), F(2)), box_arm(F(4, 5), F(1)), box_arm(F(1, 5), F(6))), F(2, 3))

    def act(p, h, z, k):
        return F(k == next(j for j in order if world.in_plan(z, j)))

    constants = {"shut": lambda: 1, "full": lambda: 2, "empty": lambda: 3}
    world = World("boxes", problem, turn=order.index, act=act, learn=lambda *_: 0, **constants)
    gap = solve(problem).value - world.value(25, 1, 0, joint(1, 1, 1))
    assert (0 <= gap < F(1, 1000)) == (order == (3, 1, 2))
