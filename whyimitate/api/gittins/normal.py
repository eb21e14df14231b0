"""`gittins_normal`: a bracket round the index of an arm with Normal payoffs."""

from __future__ import annotations

from fractions import Fraction

from symbolic.errors import InputError
from symbolic.gittins.reading import read_numeric, read_numeric_discount
from symbolic.language.reading import read_whole
from whyimitate.api.stopping import stoppable
from whyimitate.results.gittins.normal import NormalBracket, NormalIndex


@stoppable
def gittins_normal(
    mean: object = 0,
    variance: object = 1,
    noise: object = 1,
    discount: object = None,
    *,
    width: object = None,
    pulls: object = None,
    timeout: float | None = None,
) -> NormalIndex:
    """A bracket round the flow index of an arm whose payoffs are Normal, with the variance `noise`.

    Their true mean is unknown, and the belief about it is Normal with this `mean` and `variance`. The bracket
    is at most `width` wide, by default 1e-4 at usual scales. `pulls` adds a table for that many more pulls.
    """
    from symbolic.gittins.normal import MAX_SCALE, NormalArm

    arm = NormalArm(
        read_numeric(mean, "the mean"),
        _read_positive(variance, "the variance"),
        _read_positive(noise, "the noise"),
    )
    factor, ahead = read_numeric_discount(discount), None if pulls is None else read_whole(pulls, "pulls")
    most = arm.usual_width()
    if width is not None:
        most = float(min(_read_positive(width, "the width"), Fraction(MAX_SCALE)))
    found = arm.brackets(factor, most, ahead or 0)
    brackets = tuple(
        NormalBracket(count, arm.variance_after(count), lower, upper)
        for count, (lower, upper) in enumerate(zip(found.lower.tolist(), found.upper.tolist(), strict=True))
    )
    return NormalIndex(
        lower=brackets[0].lower,
        upper=brackets[0].upper,
        mean=arm.mean,
        variance=arm.variance,
        noise=arm.noise,
        discount=factor,
        width=most,
        depth=found.depth,
        brackets=None if ahead is None else brackets,
    )


def _read_positive(value: object, what: str) -> Fraction:
    number = read_numeric(value, what)
    if number <= 0:
        raise InputError(f"{what} must be above 0, not {value}")
    return number
