"""The theorems that say which rules are improving. `decide.py` can decide with any of them."""

from __future__ import annotations

from counterexamples.criteria.classes import CLASS_CRITERIA
from counterexamples.criteria.criterion import Criterion
from counterexamples.criteria.degrees import EdgeByEdge
from counterexamples.criteria.graphs import EqualAttention, NeverDownhill, UnequalAttention
from counterexamples.criteria.reinforcement import Reinforcement
from counterexamples.criteria.theorem1 import Theorem1
from counterexamples.criteria.two_samples import TwoSamples
from counterexamples.scope import CheckScope
from symbolic.errors import InputError
from symbolic.model.rule import Rule

CRITERIA: tuple[type[Criterion], ...] = (
    Reinforcement,
    TwoSamples,
    EdgeByEdge,
    NeverDownhill,
    UnequalAttention,
    EqualAttention,
    *CLASS_CRITERIA,
    Theorem1,
)
"""In the order in which they are tried. The first that applies must be sufficient."""


def criteria_for(rule: Rule, scope: CheckScope) -> list[Criterion]:
    """Those that apply. A family's region is that of the first."""
    kind = rule.samples, rule.degrees, rule.reinforcement
    every = (c(rule, scope) for c in CRITERIA if (c.samples, c.sees_degrees, c.reinforces) == kind)
    if criteria := [criterion for criterion in every if criterion.applies]:
        return criteria
    rule.require_no_degrees()
    if rule.reinforcement:
        hint = "Leave out --bandits, --support and --graph. evaluate takes your own bandit."
        raise InputError("a reinforcement rule is decided for one learner over all bandits", hint=hint)
    if rule.samples == 2:
        raise InputError("--samples 2 is decided over all bandits and an infinite population only")
    hint = "For more, counterexamples searches for harm, and evaluate and simulate take your own bandit."
    raise InputError(f"check decides rules that observe one or two others, not {rule.samples}", hint=hint)
