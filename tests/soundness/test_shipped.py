"""The shipped theories are proved, rest on what they should, and speak of the paper's model."""

import random
from fractions import Fraction
from functools import cache

import pytest

from symbolic.errors import Place
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement, next_shares
from symbolic.model.population import MatrixSampling, Population
from symbolic.model.rule import Rule
from symbolic.proofs.source import Word
from tests.soundness.oracle import evaluate

MODEL = {
    *("interval", "bounded", "P_nonnegative", "P_total", "F_nonnegative", "F_total"),
    *("population", "Pr_nonnegative", "Pr_total", "Pr_self"),
}
CONDITIONS = {"symmetric", "imitating", "linear", "sigma_nonnegative"}
IMPROVING = {"symmetric", "improving", "four_outcomes"}


def test_every_claim_is_proved_and_says_something(libraries):
    reports = [report for library in libraries for report in library.reports.values()]
    claims = [claim for report in reports for claim in report.claims.values()]
    assert [claim.name for claim in claims if claim.status != "proved" or claim.is_vacuous] == []
    assert all(min(claim.model.sizes.values(), default=2) >= 2 for claim in claims)


@pytest.mark.parametrize(
    ("theory", "title", "allowed"),
    [
        ("model", "eq5", set()),
        ("improvement", "eq7", {"symmetric", "imitating"}),
        ("linear", "eq10", {"linear"}),
        ("lemma1", "lemma1_if", {"symmetric", "imitating", "condition6"}),
        ("sufficiency", "theorem1_if", CONDITIONS),
        ("necessity", "lemma1_imitating", IMPROVING),
        ("necessity", "lemma1_condition", IMPROVING),
        ("necessity", "theorem1_linear", IMPROVING),
        ("necessity", "theorem1_nonnegative", IMPROVING),
        ("necessity", "theorem1_symmetric", IMPROVING),
        ("necessity", "theorem1_bounded", IMPROVING),
        ("necessity", "eq17_of_improving", IMPROVING),
        ("replicator", "eq19", set()),
        ("replicator", "eq20", {"imitating", "linear", "q_total"}),
        ("corollary1", "corollary1_if", CONDITIONS | {"flat"}),
        ("corollary1", "corollary1_only_if", CONDITIONS | {"degenerate", "four_outcomes"}),
        ("corollary2", "corollary2_only_if", {"linear"}),
        ("corollary2", "corollary2_if_bounds", {"parametrised"}),
        (
            "proposition1",
            "proposition1_if",
            CONDITIONS | {"maximal", "G_nonnegative", "G_total", "G_imitating", "G_linear"},
        ),
        ("proposition1", "proposition1_only_if", CONDITIONS | {"dominates", "four_outcomes"}),
        ("theorem2", "theorem2_least", CONDITIONS | {"maximal"}),
        ("theorem2", "theorem2_unique", CONDITIONS | {"maximal", "switches_least", "four_outcomes"}),
        ("remark4", "remark4_unique", CONDITIONS | {"maximal", "blind"}),
        ("rules", "proportional_improving", {"symmetric"}),
        ("example", "example_loses", {"symmetric", "four_outcomes"}),
        ("noise", "noise_improves", {"symmetric", "Q_nonnegative", "noisy", "shifted"}),
    ],
)
def test_no_direction_rests_on_its_own_conclusion(library, theory, title, allowed):
    assert {
        assumption.name for assumption in library.reports[theory].claims[title].assumptions
    } <= MODEL | allowed


def test_improving_means_for_every_bandit_and_state(library):
    assumptions = library.reports["necessity"].claims["theorem1_linear"].assumptions
    (improving,) = (assumption for assumption in assumptions if assumption.name == "improving")
    assert (str(improving.statement), improving.general) == ("EIP >= 0", ("P", "s", "val"))
    assert set(improving.premises) == {"bounded", "P_nonnegative", "P_total"}


def random_instance(rng, scope, rule):
    """A bandit and a population for the exact model, and the same as symbols for the oracle."""
    sizes = {"Agent": rng.randint(2, 4), "Action": rng.randint(2, 3), "Outcome": 4}
    agents, actions = sizes["Agent"], sizes["Action"]
    payoffs = [Fraction(rng.randint(0, 6), 6) for _ in range(4)]
    chances = [
        [Fraction(w, sum(row)) for w in row]
        for row in ([rng.randint(1, 4) for _ in payoffs] for _ in range(actions))
    ]
    state = [rng.randrange(actions) for _ in range(agents)]
    ring = [
        [Fraction(((c - d) % agents == 1) + ((d - c) % agents == 1), 2) for d in range(agents)]
        for c in range(agents)
    ]
    symbols = {
        "alpha": lambda: Fraction(0),
        "omega": lambda: Fraction(1),
        "val": lambda x: payoffs[x - 1],
        "P": lambda i, x: chances[i - 1][x - 1],
        "F": lambda i, u, j, v, k: rule.choice(i - 1, u, j - 1, v, actions)[k - 1],
        "sigma": lambda i, j: Fraction(1, 2),
        "s": lambda c: state[c - 1] + 1,
        "Pr": lambda c, d: ring[c - 1][d - 1],
        **{f"o{n}": lambda n=n: n + 1 for n in range(4)},
    }

    def defined(parameters, body):
        return cache(lambda *args: evaluate(body, sizes, symbols, dict(zip(parameters, args, strict=True))))

    symbols |= {symbol: defined(*scope.function(symbol)) for symbol in scope.definitions}
    bandit = Bandit([list(zip(payoffs, row, strict=True)) for row in chances])
    return bandit, Population.placed(state, actions, MatrixSampling.read(ring)), sizes, symbols


def scope_of(library, theory):
    return library.theory(Word(theory, Place(theory, 0, 0)))


@pytest.mark.parametrize(
    "rule", [Rule("1 if y > x else 0"), Rule("y^2", mutation="1/10")], ids=["better", "odd"]
)
def test_the_definitions_are_those_of_the_exact_model(library, rule):
    rng = random.Random(1)
    for _ in range(5):
        bandit, population, _, symbols = random_instance(rng, scope_of(library, "model"), rule)
        assert symbols["EIP"]() == expected_improvement(rule, bandit, population)
        assert tuple(symbols["next_p"](i + 1) for i in range(len(bandit))) == next_shares(
            rule, bandit, population
        )


def test_the_theorems_hold_by_brute_force_for_an_improving_rule(library):
    rng, scope = random.Random(2), scope_of(library, "necessity")
    for _ in range(2):
        *_, sizes, symbols = random_instance(rng, scope, Rule("(y + x*y)/2"))
        for title, theorem in scope.claims.items():
            labels = sorted(theorem.statement.names)
            ranges = [
                range(1, sizes[sort] + 1) if (sort := v.split(":")[1]) in sizes else None for v in labels
            ]
            for _ in range(4):
                point = [rng.choice(r) if r else Fraction(rng.randint(0, 4), 4) for r in ranges]
                assert evaluate(theorem.statement, sizes, symbols, dict(zip(labels, point, strict=True))), (
                    title
                )
