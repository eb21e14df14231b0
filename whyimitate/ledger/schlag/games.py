"""Section 11: two populations, matched to play a game."""

from __future__ import annotations

from fractions import Fraction
from itertools import permutations
from random import Random

from numpy.random import default_rng

from counterexamples.candidates.small_cases import random_bandit
from counterexamples.round_claims import PROPORTIONAL
from symbolic.dynamics.games import Game, Payoffs, expected_shares, faced, replicator_step
from symbolic.dynamics.matching import displayed_switching, expected_payoffs, switching_by_matchings
from symbolic.dynamics.mean import path
from symbolic.language.reals import total
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import average_payoff, expected_improvement
from symbolic.model.one_round import gathered
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import refuted_if, sampled
from whyimitate.ledger.schlag.least_variance import LEAST_VARIANCE, THREE_SURE_ARMS, smaller_variance
from whyimitate.ledger.schlag.rules import ANY, IMPROVING
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Prose
from whyimitate.results.statement import Flaw, Status
from whyimitate.simulator.games import GameEngine
from whyimitate.simulator.runs import play

_PLAYERS = 10**8
_ROUNDS = 5
_CLOSE = 1e-3
"""Ten times a share's standard deviation in one round, at the least."""


def _random_side(random: Random) -> tuple[Payoffs, Population, Population]:
    """One population's payoffs and state, and its opponents' state."""
    size = random.randint(2, 4)
    own, opponents = (
        Population((count, size - count)) for count in (random.randint(0, size) for _ in range(2))
    )
    return tuple(random_bandit(random, 2).arms for _ in range(2)), own, opponents


def _ignoring_the_opponent(bandit: Bandit) -> Payoffs:
    return tuple((arm, arm) for arm in bandit)


def _faces_a_bandit(random: Random) -> bool:
    payoffs, _, opponents = _random_side(random)
    orders = list(permutations(opponents.individuals))
    law = gathered((x, p / len(orders)) for order in orders for x, p in payoffs[0][order[0]])
    return law == dict(faced(payoffs, opponents.shares)[0])


def _at_expected_payoffs(_: Run) -> Finding:
    bandit, opponents = Bandit(["1/2", "0:1/2, 1:1/2"]), Population((1, 1))
    payoffs = _ignoring_the_opponent(bandit)
    printed = displayed_switching(PROPORTIONAL, expected_payoffs(payoffs), opponents, 0, 1)[1]
    true = switching_by_matchings(PROPORTIONAL, payoffs, opponents, 0, 1)[1]
    words = (
        "Let the actions pay like these arms, whatever the opponent plays, under proportional imitation. The "
        f"means are equal, so the display has a player of 1 copy a player of 2 with chance {printed}. But "
        f"half the time she sees the payoff 1, and then copies with chance 1/2: the chance is {true}."
    )
    witness: dict[str, object] = {"rules": [PROPORTIONAL], "arms": bandit, "printed": printed, "true": true}
    return refuted_if(
        printed != true,
        f"{printed} as printed, {true} in fact",
        witness,
        [bandit_table(bandit), Prose(words)],
    )


def _at_realized_payoffs(random: Random) -> bool:
    payoffs, _, opponents = _random_side(random)
    meeting = random.choice(ANY), payoffs, opponents, random.randrange(2), random.randrange(2)
    return displayed_switching(*meeting) == switching_by_matchings(*meeting)


def _shares_add_up(random: Random) -> bool:
    (payoffs, own, opponents), rule = _random_side(random), random.choice(ANY)
    pairs = list(permutations(own.individuals, 2))
    share = total(switching_by_matchings(rule, payoffs, opponents, i, j)[0] for i, j in pairs) / len(pairs)
    return share == expected_shares(rule, payoffs, own, opponents)[0]


def _is_expected_improvement(rule: Rule, payoffs: Payoffs, own: Population, opponents: Population) -> bool:
    bandit = faced(payoffs, opponents.shares)
    gain = average_payoff(bandit, expected_shares(rule, payoffs, own, opponents)) - average_payoff(
        bandit, own.shares
    )
    return gain == expected_improvement(rule, bandit, own)


def _compatible_means_improving(random: Random) -> bool:
    payoffs, *states = _random_side(random)
    embedded = _ignoring_the_opponent(random_bandit(random, 2))
    return _is_expected_improvement(random.choice(IMPROVING), payoffs, *states) and _is_expected_improvement(
        random.choice(ANY), embedded, *states
    )


def _follows_the_replicator(random: Random) -> bool:
    game = Game.read(*([random_bandit(random, 2).arms for _ in range(2)] for _ in range(2)))
    sides = [Population((count, _PLAYERS - count)) for count in random.sample(range(_PLAYERS), 2)]
    engine = GameEngine(game, [PROPORTIONAL] * 2, sides)
    [final] = play(engine, default_rng(random.getrandbits(32)), _ROUNDS, 1).final
    *_, end = path(replicator_step(game, [Fraction(1)] * 2), [*sides[0].shares, *sides[1].shares], _ROUNDS)
    return bool(abs(final / _PLAYERS - end).max() < _CLOSE * _ROUNDS)


ENTRIES = (
    Entry(
        id="schlag.section11.bandit",
        place="Section 11",
        statement="In a given state each individual faces a bandit, which mixes the game's payoffs by the "
        "opponents' shares.",
        formula="P(i,x) = sum(j: q(j)*P_game(i,j,x))",
        check=sampled(100, "games", _faces_a_bandit),
        recorded=Status.TESTED,
        remark="That is each individual's own law. Two individuals have different opponents, so their "
        "payoffs are correlated.",
    ),
    Entry(
        id="schlag.section11.switching",
        place="Section 11, the display before 11.1",
        statement="The induced switching probabilities average the rule at the two players' "
        "expected payoffs.",
        formula="Fbar(j,r,i) = sum(u,v: n(u)*(n(v) - [u = v])/(N*(N - 1))*F(j,pi_1(j,u),r,pi_1(r,v),i))",
        check=_at_expected_payoffs,
        recorded=Status.REFUTED,
        flaw=Flaw.SLIP,
        remark="It is right for sure payoffs. The weights are right in any case, and an improving rule's net "
        "flow is the same either way, so (24) stands.",
    ),
    Entry(
        id="schlag.section11.switching.corrected",
        place="Section 11",
        statement="With the same weights, they average the rule at the realized payoffs.",
        formula="Fbar(j,r,i) = sum(u,v: n(u)*(n(v) - [u = v])/(N*(N - 1))"
        "*sum(x,y: F(j,x,r,y,i)*P_game(j,u,x)*P_game(r,v,y)))",
        check=sampled(100, "games", _at_realized_payoffs),
        recorded=Status.TESTED,
    ),
    Entry(
        id="schlag.eq22",
        place="Equation (22)",
        statement="Next round's expected shares are the mean of the (corrected) switching probabilities.",
        formula="next_p(i) = sum(c,d: Pr(c,d)*Fbar(s(c),s(d),i))/N",
        check=sampled(50, "games", _shares_add_up),
        recorded=Status.TESTED,
    ),
    Entry(
        id="schlag.section11.compatible",
        place="Section 11.1, after (23)",
        statement="The rules that satisfy (23) in every game are the improving rules.",
        formula="sum(i: pi_1(i,q)*next_p(i)) - pi_1(p,q) = EIP",
        check=sampled(100, "games", _compatible_means_improving),
        recorded=Status.TESTED,
        remark="The left side of (23) is an expected improvement: for an improving rule in any game, and for "
        "any rule in a game that ignores the opponent. This uses the corrected switching probabilities.",
    ),
    Entry(
        id="schlag.section11.optimal",
        place="Section 11.1",
        statement="In games too, the greatest gain with the least variance singles out "
        "proportional imitation.",
        formula="Var(proportional) <= Var(dominant)",
        check=lambda run: smaller_variance(THREE_SURE_ARMS, run),
        recorded=Status.REFUTED,
        flaw=Flaw.FALSE,
        remark="This is Theorem 2(iii) again, in a game whose payoffs ignore the opponent.",
    ),
    Entry(
        id="schlag.section11.optimal.corrected",
        place="Section 11.1",
        statement="With two actions, and samples drawn at random and independently, it has the least "
        "variance given the realized payoffs, however those are correlated.",
        check=LEAST_VARIANCE,
        recorded=Status.PROVED,
    ),
    Entry(
        id="schlag.eq24",
        place="Equation (24)",
        statement="Two large populations of proportional imitators follow the two-population replicator "
        "dynamic for a while.",
        formula="next_p(i) = p(i) + (pi_1(i,q) - pi_1(p,q))*p(i)/(omega_1 - alpha_1)",
        check=sampled(20, "simulated games", _follows_the_replicator),
        recorded=Status.TESTED,
        remark=f"Each game has {_PLAYERS:,} players a side, and is followed for {_ROUNDS} rounds.",
    ),
)
