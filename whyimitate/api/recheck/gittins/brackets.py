"""A bracket round an index is right if it holds one that is computed now."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeAlias

from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from whyimitate.api.gittins.bernoulli import gittins_bernoulli, gittins_table
from whyimitate.api.gittins.normal import gittins_normal
from whyimitate.api.recheck.audit import Audit
from whyimitate.api.recheck.gittins.floats import ROUNDING, read_float
from whyimitate.results.gittins.normal import NormalIndex

_Bracket: TypeAlias = tuple[float, float]


def bernoulli(audit: Audit) -> None:
    """One bracket, or a table of them."""
    discount, prior, horizon = audit.need("discount"), audit.need("prior", list), audit.get("horizon")
    parts = audit.parts("brackets") if "brackets" in audit else [audit]
    states = [
        (read_whole(part.need("wins"), "wins"), read_whole(part.need("losses"), "losses")) for part in parts
    ]
    pulls = read_whole(audit.need("pulls"), "pulls") if "brackets" in audit else None
    if pulls is not None and not (
        len(set(states)) == len(parts) == (pulls + 1) * (pulls + 2) // 2 and max(map(sum, states)) == pulls
    ):
        raise InputError(f"the table does not have one bracket for each state up to {pulls} pulls")

    def compute(width: float) -> list[_Bracket]:
        if pulls is None:
            one = gittins_bernoulli(*states[0], discount, prior=prior, width=width, horizon=horizon)
            return [(one.lower, one.upper)]
        table = gittins_table(pulls, discount, prior=prior, width=width, horizon=horizon)
        return [(table[state].lower, table[state].upper) for state in states]

    _settle(audit, parts, [f"{wins} wins and {losses} losses" for wins, losses in states], compute, ROUNDING)


def normal(audit: Audit) -> None:
    arm = audit.need("mean"), audit.need("variance"), audit.need("noise"), audit.need("discount")
    rows = audit.parts("brackets") if "brackets" in audit else []

    @cache
    def compute(width: float) -> NormalIndex:
        return gittins_normal(*arm, width=width, pulls=len(rows) - 1 if rows else None)

    def bounds(width: float) -> list[_Bracket]:
        fresh = compute(width)
        return [(fresh.lower, fresh.upper), *((row.lower, row.upper) for row in fresh.brackets or ())]

    width = read_float(audit.need("width"), "the width")
    for row, fresh_row in zip(rows, compute(width).to_dict().get("brackets", ()), strict=True):
        row.compare(fresh_row, "pulls", "variance")
    names = ["this mean and variance", *(f"{pulls} more pulls" for pulls in range(len(rows)))]
    _settle(audit, [audit, *rows], names, bounds, ROUNDING * width)


def _settle(
    audit: Audit,
    parts: list[Audit],
    names: list[str],
    compute: Callable[[float], list[_Bracket]],
    slack: float,
) -> None:
    """`compute` gives a bracket of some width for each part. Machines may differ by `slack`."""
    audit.pass_over("depth")
    width = read_float(audit.need("width"), "the width")
    claims = {
        position: (read_float(part.need("lower"), "lower"), read_float(part.need("upper"), "upper"))
        for position, part in enumerate(parts)
    }
    for position, (low, high) in claims.items():
        if not 0 <= high - low <= width + slack:
            raise InputError(f"the bracket for {names[position]} is not one of width at most {width:g}")

    def compare(fresh: list[_Bracket]) -> None:
        for position, (low, high) in list(claims.items()):
            lower, upper = fresh[position]
            if upper < low or high < lower:
                audit.deny(f"{names[position]} give an index in {[lower, upper]}, not in {[low, high]}")
            elif not low - slack <= lower <= upper <= high + slack:
                continue
            del claims[position]

    compare(compute(width))
    for share in (1 / 10, 1 / 100):
        with suppress(InputError):  # finer than floats allow
            if claims:
                compare(compute(share * min(high - low for low, high in claims.values())))
    if claims:
        audit.doubt(f"the index for {names[min(claims)]} is too near an end of its bracket to tell")
    elif not audit.findings:
        audit.confirm("each saved bracket holds one that was computed again")
