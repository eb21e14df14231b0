"""The theories of the random process define what the exact model computes, and assume only what they say."""

import math
from collections import Counter
from fractions import Fraction as F
from functools import cache
from itertools import permutations, product

import pytest

from symbolic.dynamics.games import Game, expected_shares, faced, replicator_step
from symbolic.dynamics.matching import switching_by_matchings
from symbolic.dynamics.mean import last_shares, step_of
from symbolic.model.bandit import Bandit
from symbolic.model.one_round import JointSampling, next_states
from symbolic.model.population import Population, RandomSampling
from symbolic.model.rule import Rule
from symbolic.model.variance import variance
from tests.soundness.oracle import Table, evaluate, members
from tests.soundness.test_shipped import CONDITIONS, MODEL, scope_of

PROPORTIONAL, REVIEWING = Rule("proportional-imitation"), Rule("1 - x")
MUTATING = Rule("y^2", mutation="1/10")
PAYOFFS = F(1, 5), F(3, 4)
HIGH = F(1, 3), F(4, 7)
"""By action, the chance of the second payoff."""
HIGH_IN_GAME = (F(1, 3), F(4, 5)), (F(1, 2), F(1, 7))
HIGH_OF_SECOND = (F(1, 4), F(2, 3)), (F(1), F(1, 5))
"""By the second population's own action, and then its opponent's."""


def lottery(high):
    return [(PAYOFFS[0], 1 - high), (PAYOFFS[1], high)]


BANDIT = Bandit(map(lottery, HIGH))
GAME = Game.read(
    [[lottery(high) for high in row] for row in HIGH_IN_GAME],
    [[lottery(high) for high in row] for row in zip(*HIGH_OF_SECOND, strict=True)],
)

PROCESS = {"procedure_nonnegative", "procedure_samples"}
AT_RANDOM = PROCESS | {"independent", "random_sampling", "symmetric"}
PATH = {"initial_nonnegative", "initial_total"}
LOTTERIES = {"P_game_nonnegative", "P_game_total"}
SECOND = {"interval2", "bounded2", "P_game2_nonnegative", "P_game2_total"}


@pytest.mark.parametrize(
    ("theory", "title", "allowed"),
    [
        ("remark2", "prospect_rises", PROCESS | CONDITIONS),
        ("fluctuation", "share_variance", PROCESS | {"independent", "symmetric"}),
        ("theorem3", "theorem3", AT_RANDOM | PATH | {"same_start"}),
        ("long_run", "dies_out", PATH | {"imitating", "linear", "positive_slopes"}),
        ("two_actions", "dies_only_if", PATH | {"imitating"}),
        ("remark6", "remark6", AT_RANDOM | PATH | {"same_start", "imitating", "linear", "positive_slopes"}),
        ("least_variance", "least_payoff_variance", AT_RANDOM | CONDITIONS | {"largest", "only_two"}),
        ("game", "eq22", PROCESS | LOTTERIES),
        ("game_gain", "weakly_compatible", PROCESS | LOTTERIES | CONDITIONS),
        ("compatible", "compatible_is_improving", PROCESS | {"symmetric", "four_outcomes"}),
        ("two_populations", "eq24", AT_RANDOM | LOTTERIES | SECOND | CONDITIONS | {"largest"}),
    ],
)
def test_no_assumption_stands_in_for_a_step(library, theory, title, allowed):
    assert {a.name for a in library.reports[theory].claims[title].assumptions} <= MODEL | allowed


def table(state):
    return Table((c, arm + 1) for c, arm in enumerate(state, start=1))


def states(size):
    return list(product((0, 1), repeat=size))


def at_random(size):
    draws = [draw for draw in product(range(size), repeat=size) if all(map(int.__ne__, draw, range(size)))]
    return dict.fromkeys(draws, F(1, len(draws)))


def meanings(library, theory, rule, state, draws=None, opponents=None):
    """Each symbol of the theory as a function, in a world where all that its claims assume is checked."""
    scope, size = scope_of(library, theory), len(state)
    sizes, draws = {"Agent": size, "Action": 2, "Counteraction": 2, "Outcome": 2}, draws or at_random(size)
    symbols = {
        **dict.fromkeys(["alpha", "alpha2"], lambda: F(0)),
        **dict.fromkeys(["omega", "omega2", "sigma"], lambda *_: F(1)),
        **dict.fromkeys(["val", "val2"], lambda x: PAYOFFS[x - 1]),
        "P": lambda i, x: lottery(HIGH[i - 1])[x - 1][1],
        "P_game": lambda i, a, x: lottery(HIGH_IN_GAME[i - 1][a - 1])[x - 1][1],
        "P_game2": lambda a, i, x: lottery(HIGH_OF_SECOND[a - 1][i - 1])[x - 1][1],
        "F": cache(lambda i, u, j, v, k: rule.choice(i - 1, u, j - 1, v, 2)[k - 1]),
        "s": lambda c: state[c - 1] + 1,
        "s2": lambda c: opponents[c - 1] + 1,
        "procedure": lambda f: draws.get(tuple(d - 1 for _, d in f), 0),
        "Pr": lambda c, d: sum(chance for draw, chance in draws.items() if draw[c - 1] == d - 1),
        "initial": lambda i: F(state.count(i - 1), size),
        "first_action": lambda: 1,
        "second_action": lambda: 2,
    }

    def defined(function):
        parameters, body = function
        return cache(lambda *args: evaluate(body, sizes, symbols, dict(zip(parameters, args, strict=True))))

    def recursive(base, step):
        return lambda t, *args: step(t - 1, *args) if t else base(*args)

    for symbol in scope.definitions:
        if recursion := scope.recursions.get(symbol):
            symbols[symbol] = recursive(defined(recursion.base), defined(recursion.step))
        else:
            symbols[symbol] = defined(scope.function(symbol))
    for title in {a.name for claim in library.reports[theory].claims.values() for a in claim.assumptions}:
        statement = scope.assumptions[title].statement
        labels = sorted(statement.names)
        for point in product(*(members(label.split(":")[1], sizes) for label in labels)):
            assert evaluate(statement, sizes, symbols, dict(zip(labels, point, strict=True))), title
    return symbols


@pytest.mark.parametrize(
    "sampling", [RandomSampling(), JointSampling.rotation(3)], ids=["random", "rotation"]
)
def test_the_law_after_two_rounds(library, sampling):
    law = {(0, 0, 1): F(1)}
    for _ in range(2):
        before, law = law, Counter()
        for state, chance in before.items():
            for new, then in next_states(MUTATING, BANDIT, Population.placed(state, 2, sampling)).items():
                law[new] += chance * then
    symbols = meanings(library, "process", MUTATING, (0, 0, 1), getattr(sampling, "draws", None))
    assert {state: symbols["state_law"](2, table(state)) for state in states(3)} == law


def test_the_path_and_the_bound_of_theorem_3(library):
    symbols = meanings(library, "theorem3", MUTATING, (0, 0, 1))
    expected = last_shares(step_of(MUTATING, BANDIT), [F(2, 3), F(1, 3)], 3)
    assert [symbols["path"](3, i) for i in (1, 2)] == pytest.approx(expected)
    assert symbols["N0"](F(1, 10), F(1, 20), 3) == F(5 * 2**2 * 7**2 * 20 * 10**2, 16)


def test_the_payoff_that_an_entrant_expects(library):
    law = next_states(PROPORTIONAL, BANDIT, Population((2, 1)))
    expected = sum(chance * BANDIT[arm].mean / 3 for state, chance in law.items() for arm in state)
    assert meanings(library, "remark2", PROPORTIONAL, (0, 0, 1))["prospect"](1) == expected


def test_the_leaders_are_the_best_actions(library):
    symbols = meanings(library, "remark6", PROPORTIONAL, (0, 0, 1))
    assert symbols["lead"](0) == symbols["best_share"](table((0, 0, 1))) == F(1, 3)
    assert symbols["least_rate"]() == BANDIT[1].mean - BANDIT[0].mean


def test_the_variances_of_theorem_2(library):
    symbols, state = meanings(library, "least_variance", REVIEWING, (0, 0, 1)), table((0, 0, 1))
    ours, theirs = (variance(rule, BANDIT, Population((2, 1))) for rule in (PROPORTIONAL, REVIEWING))
    assert ours == symbols["payoff_variance_pir"](state) < symbols["payoff_variance"](state) == theirs


def test_one_round_of_a_game(library):
    symbols, payoffs = meanings(library, "game", MUTATING, (0, 0, 1)), GAME.sides[0]
    own, opponents, z, r = Population((2, 1)), Population((1, 2)), table((0, 0, 1)), table((0, 1, 1))
    assert symbols["matchings"]() == math.factorial(3)
    assert [symbols["pi_faced"](r, i) for i in (1, 2)] == [a.mean for a in faced(payoffs, opponents.shares)]
    switching = switching_by_matchings(MUTATING, payoffs, opponents, 0, 1)
    assert [symbols["Fbar_game"](r, 1, 2, i) for i in (1, 2)] == switching
    shares = expected_shares(MUTATING, payoffs, own, opponents)
    assert [symbols["next_in_game"](z, r, i) for i in (1, 2)] == shares


def test_two_populations_share_one_matching(library):
    """Given the matching, each agent of a side plays one arm of a bandit, and copies the other's action."""
    state = opponents = (0, 1)
    law = Counter()
    for order in permutations(range(2)):
        met = [opponents[e] for e in order], [state[order.index(e)] for e in range(2)]
        first, second = (
            next_states(PROPORTIONAL, Bandit([side[0][a], side[1][b]]), Population((1, 1)))
            for side, (a, b) in zip(GAME.sides, met, strict=True)
        )
        for (z, p), (r, q) in product(first.items(), second.items()):
            law[z, r] += p * q / 2
    symbols = meanings(library, "two_populations", PROPORTIONAL, state, opponents=opponents)
    assert (
        Counter({key: symbols["law_both"](1, *map(table, key)) for key in product(states(2), repeat=2)})
        == law
    )


def test_the_path_of_equation_24(library):
    symbols = meanings(library, "two_populations", PROPORTIONAL, (0, 0, 1), opponents=(0, 1, 1))
    expected = last_shares(replicator_step(GAME, [F(1)] * 2), [F(2, 3), F(1, 3), F(1, 3), F(2, 3)], 3)
    assert [symbols[side](3, i) for side in ("path1", "path2") for i in (1, 2)] == pytest.approx(expected)
