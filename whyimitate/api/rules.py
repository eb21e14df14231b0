"""`rules`: the built-in rules."""

from __future__ import annotations

from symbolic.language.terms import name
from symbolic.model.catalogue import BUILT_IN, PANEL_BUILT_IN, REINFORCEMENT_BUILT_IN
from whyimitate.results.rules import Listing, RulesResult


def rules() -> RulesResult:
    """The rules that a name can stand for, wherever a formula is taken."""
    ends = name("alpha"), name("omega")
    single = [Listing(key, rule.description, rule.formula, 1) for key, rule in BUILT_IN.items()]
    several = [
        Listing(key, rule.description, str(rule.on(*ends, 2)), 2) for key, rule in PANEL_BUILT_IN.items()
    ]
    alone = [Listing(key, rule.description, rule.formula, 0) for key, rule in REINFORCEMENT_BUILT_IN.items()]
    return RulesResult((*single, *several), tuple(alone))
