"""The mean dynamic (18) of an infinite population."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from typing import Unpack

from symbolic.dynamics.continuous import IntegratedRule, in_floats
from symbolic.dynamics.mean import mean_step, path, rest_points, switching_table
from symbolic.language.reading import read_whole
from symbolic.model.cached import CachedRule, has_few_payoffs
from symbolic.model.population import InfinitePopulation
from symbolic.model.rule import RuleOptions
from whyimitate.api.setting import MAX_ROUNDS, setting_of, settled, takes_many, with_values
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
        read, named = with_values(
            rule, read_bandit(arms, bandit, layout, partial(takes_many, rule, options)), options
        )
    size = len(named.bandit)
    start = [Fraction(1, size)] * size if shares is None else shares
    setting = setting_of(read, named, InfinitePopulation.read(start, size))
    setting.rule.require_imitation()
    rounds = read_whole(rounds, "rounds", 0, min(MAX_ROUNDS, MAX_KEPT // size))
    integrated = None if has_few_payoffs(setting.arms) else IntegratedRule(read, setting.arms)
    table = (
        integrated.switching if integrated else switching_table(CachedRule(read, setting.arms), setting.arms)
    )
    resting = rest_points(table) if size == 2 else None
    return Dynamic(
        **vars(setting),
        switching=in_floats(table) if integrated else table,
        path=path(mean_step(table), setting.state.shares, rounds),
        rest_points=tuple(point.in_floats() for point in resting) if integrated and resting else resting,
        error=integrated.error if integrated else None,
    )
