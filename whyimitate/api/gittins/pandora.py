"""`gittins_pandora`: the index of a box, derived from the indifference equation."""

from __future__ import annotations

from fractions import Fraction

from symbolic.errors import InputError
from symbolic.gittins.reading import read_chance, read_discount, read_entry
from symbolic.language.terms import as_term
from whyimitate.api.stopping import stoppable
from whyimitate.results.gittins.pandora import PandoraBox


@stoppable
def gittins_pandora(
    chance: object = "p",
    prize: object = "v",
    discount: object = "delta",
    *,
    rival_chance: object = None,
    timeout: float | None = None,
) -> PandoraBox:
    """The index of a box that holds `prize` with probability `chance`. Each argument may be a formula."""
    from symbolic.gittins.pandora import Box, box_formulas

    p, v, factor = read_chance(chance, "the chance"), read_entry(prize, "the prize"), read_discount(discount)
    if isinstance(v, Fraction) and v < 0:
        raise InputError(f"the prize must be at least 0, not {v}")
    q = None if rival_chance is None else read_chance(rival_chance, "the rival's chance")
    if q == 0:
        raise InputError("the rival's chance must be above 0")
    box = Box(as_term(p), as_term(v), as_term(factor), as_term(1 if q is None else q))
    formulas, limit = box_formulas(), box.limit()
    return PandoraBox(
        index=box.value_of(formulas.index),
        retirement_value=box.value_of(formulas.retirement_value),
        limit=None if isinstance(limit.value, str) else limit.value,
        limit_proviso=limit.proviso,
        why_no_limit=limit.value if isinstance(limit.value, str) else None,
        value_of_experimenting=box.value_of(formulas.value_of_experimenting),
        chance=p,
        prize=v,
        discount=factor,
        rival_chance=q,
        lead_over_rival=None if q is None else box.value_of(formulas.lead_over_rival),
    )
