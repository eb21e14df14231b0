"""`gittins_bernoulli` and `gittins_table`: brackets round the indices of an arm with a Beta posterior."""

from __future__ import annotations

from fractions import Fraction

from symbolic.errors import InputError
from symbolic.gittins.reading import read_numeric_discount
from symbolic.language.reading import read_fraction, read_whole
from whyimitate.api.gittins.arms import read_pair
from whyimitate.api.stopping import stoppable
from whyimitate.results.gittins.bernoulli import BernoulliIndex, BernoulliTable, Bracket

DEFAULT_PULLS = 10


@stoppable
def gittins_bernoulli(
    wins: object = 0,
    losses: object = 0,
    discount: object = None,
    *,
    prior: object = (1, 1),
    width: object = 1e-6,
    horizon: object = None,
    timeout: float | None = None,
) -> BernoulliIndex:
    """A bracket round the flow index of an arm that pays 1 or 0, after these outcomes from a Beta prior.

    With a `horizon`, only that many pulls are left, and the discount may be 1.
    """
    from symbolic.gittins.bernoulli import brackets

    won, lost = read_whole(wins, "wins"), read_whole(losses, "losses")
    (a, b), most = read_prior(prior), _read_width(width)
    factor, left = read_discount_and_horizon(discount, horizon)
    found = brackets(a + won, b + lost, factor, most, horizon=left)
    return BernoulliIndex(
        lower=found.lower.item(),
        upper=found.upper.item(),
        wins=won,
        losses=lost,
        prior=(a, b),
        discount=factor,
        width=most,
        depth=found.depth,
        horizon=left,
    )


@stoppable
def gittins_table(
    pulls: object = None,
    discount: object = None,
    *,
    prior: object = (1, 1),
    width: object = 1e-6,
    horizon: object = None,
    timeout: float | None = None,
) -> BernoulliTable:
    """The same for every count of wins and losses that sums to at most `pulls`, by default 10.

    A `horizon` is counted from the prior, so each win or loss uses up one of its pulls.
    """
    from symbolic.gittins.bernoulli import brackets

    (a, b), most = read_prior(prior), _read_width(width)
    factor, left = read_discount_and_horizon(discount, horizon)
    usual = min(DEFAULT_PULLS, left - 1) if left else DEFAULT_PULLS
    size = read_whole(usual if pulls is None else pulls, "pulls")
    found = brackets(a, b, factor, most, size, left)
    lower, upper = found.lower.tolist(), found.upper.tolist()
    return BernoulliTable(
        brackets=tuple(
            Bracket(wins, total - wins, lower[total][wins], upper[total][wins])
            for total in range(size + 1)
            for wins in range(total + 1)
        ),
        pulls=size,
        prior=(a, b),
        discount=factor,
        width=most,
        depth=found.depth,
        horizon=left,
    )


def read_prior(prior: object) -> tuple[Fraction, Fraction]:
    a, b = read_pair(prior, "a Beta prior", ("a", "b"))
    if min(a, b) <= 0:
        raise InputError(f"a Beta prior's parameters must be above 0, not {a} and {b}")
    return a, b


def _read_width(width: object) -> float:
    value = read_fraction(width, "the width")
    if not 0 < value <= 1:
        raise InputError(f"the width must be above 0 and at most 1, not {width}")
    return float(value)


def read_discount_and_horizon(discount: object, horizon: object) -> tuple[Fraction, int | None]:
    periods = None if horizon is None else read_whole(horizon, "the horizon", 1)
    factor = read_numeric_discount(discount, may_be_one=True)
    if factor == 1 and periods is None:
        hint = "A discount of 1 needs a finite --horizon."
        raise InputError(f"the discount must be at least 0 and below 1, not {discount}", hint=hint)
    return factor, periods
