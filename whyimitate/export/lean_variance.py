"""The refutation of Theorem 2(iii) in Lean: two dominant rules, and their variances in one state."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from symbolic.deadline import Deadline
from symbolic.language.reals import Number
from symbolic.model.bandit import Bandit
from symbolic.model.population import PairSampling, Population, read_sampling
from symbolic.model.rule import Rule
from whyimitate.export.lean_improving import improving
from whyimitate.export.lean_rule import LeanRule
from whyimitate.export.lean_terms import spell
from whyimitate.export.lean_witnesses import COMPUTE, exact, instance


@dataclass(frozen=True)
class Contest:
    """The second rule has the smaller variance."""

    rules: tuple[Rule, Rule]
    bandit: Bandit
    population: Population
    variances: tuple[Number, Number]


def contests(witness: Mapping[str, Any]) -> Iterator[Contest]:
    """Those in a witness of the ledger. Lean's `variance` is for individuals who sample independently."""
    for case in (witness, *witness.get("others", ())):
        if "variances" not in case or case["variances"][1] >= case["variances"][0]:
            continue
        sampling, bandit = read_sampling(case["sampling"]), case["arms"]
        population = Population(case["counts"], sampling)
        if "placement" in case:
            population = Population.placed((arm - 1 for arm in case["placement"]), len(bandit), sampling)
        if not isinstance(sampling, PairSampling):
            yield Contest(tuple(case["rules"]), bandit, population, tuple(case["variances"]))


def dominant(rule: Rule, deadline: Deadline) -> list[str]:
    """The rule's definition and the theorem `dominant`."""
    lean, rate = LeanRule(rule), 1 / (rule.high - rule.low)
    return [
        *improving(rule, {(0, 1): rate}, {}, deadline),
        "theorem dominant (S : Fin N → Fin N → K) (hS : IsSampling S) :",
        f"    Dominant {lean.interval} S (rule (K := K) n) :=",
        f"  dominant_of_linear (σ := {spell(lean.normal(rate))}) (by clear hS; arithmetic) hS",
        "    (improving S hS).1 imitating_imitate (by clear hS; arithmetic)",
        "    fun _ _ apart => linear_imitate apart conditions",
        "",
    ]


def smaller_variance(contest: Contest, names: Mapping[Rule, str]) -> list[str]:
    """The theorems `variances` and `not_least_variance`. `names` gives the namespace of each rule."""
    arms, interval = len(contest.bandit), LeanRule(contest.rules[0]).interval
    first, second = (f"({names[rule]}.rule {arms})" for rule in contest.rules)
    larger, smaller = map(exact, contest.variances)
    return [
        *instance(contest.bandit, contest.population),
        f"theorem admissible : IsBandit {interval} bandit ∧ IsSampling sampling := {COMPUTE}",
        "",
        f"theorem variances : variance sampling {first} bandit state = {larger} ∧",
        f"    variance sampling {second} bandit state = {smaller} := {COMPUTE}",
        "",
        f"theorem not_least_variance : ¬∀ G, Dominant {interval} sampling G → ∀ b s, IsBandit {interval} b →",
        f"    variance sampling {first} b s ≤ variance sampling G b s := fun least => by",
        f"  have dominant := {names[contest.rules[1]]}.dominant (n := {arms}) sampling admissible.2",
        f"  have := least {second} dominant bandit state admissible.1",
        "  rw [variances.1, variances.2] at this",
        f"  exact absurd this ({COMPUTE})",
        "",
    ]
