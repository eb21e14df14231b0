"""The mean dynamic (18) of an infinite population."""

from __future__ import annotations

from fractions import Fraction
from typing import Unpack

import numpy as np

from symbolic.dynamics.mean import mean_step, path, rest_points, switching_table
from symbolic.model.cached import CachedRule
from symbolic.model.population import InfinitePopulation
from symbolic.model.rule import Rule, RuleOptions
from whyimitate.api.setting import MAX_ROUNDS, read_limited, setting_of, settled
from whyimitate.api.stopping import stoppable
from whyimitate.files.bandits import read_bandit
from whyimitate.files.layout import Layout
from whyimitate.results.dynamic import Dynamic
from whyimitate.results.experiment import MAX_KEPT


@stoppable
@settled()
def dynamic(
    rule: object,
    arms: object = None,
    shares: object = None,
    *,
    bandit: object = None,
    columns: object = None,
    sheet: str | None = None,
    rounds: int = 100,
    timeout: float | None = None,
    **options: Unpack[RuleOptions],
) -> Dynamic:
    """The path from `shares` (equal by default), and for two arms the rest points with their stability."""
    with Layout(columns, sheet) as layout:
        named = read_bandit(arms, bandit, layout)
    size = len(named.bandit)
    start = [Fraction(1, size)] * size if shares is None else shares
    setting = setting_of(Rule.read(rule, **options), named, InfinitePopulation.read(start, size))
    setting.rule.require_imitation()
    rounds = read_limited(rounds, "rounds", 0, min(MAX_ROUNDS, MAX_KEPT // size))
    table = switching_table(CachedRule(setting.rule, setting.arms), setting.arms)
    return Dynamic(
        **vars(setting),
        switching=table,
        path=np.array(list(path(mean_step(table), setting.state.shares, rounds))),
        rest_points=rest_points(table) if size == 2 else None,
    )
