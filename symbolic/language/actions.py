"""The two actions in pasted code, known by being spelled like the payoffs, as `nb.move` is like `nb.pay`."""

from __future__ import annotations

import re
from collections.abc import Mapping

OWN_ACTION, NEXT_ACTION, OTHER_ACTION = "the own action", "the next action", "the sampled action"

_ACTION = re.compile(r"strat(?:s|egy|egies)?|(?:action|behaviou?r|move|choice|trait)s?")
_UNTELLING = frozenset({"of", "my"})
_LATER = frozenset({"new", "next", "after", "revision"})


def whose_action(spelling: str, declared: Mapping[str, str]) -> str | None:
    """None if it is no action, or if the names of the payoffs do not tell whose it is."""
    spellings = {ours: typed for typed, ours in declared.items() if typed != ours}
    if "y" not in spellings or spelling in declared:
        return None
    own, other, words = _words(spellings.get("x", "x")), _words(spellings["y"]), _words(spelling)
    for action, payoff, marks in (OTHER_ACTION, other, other - own), (OWN_ACTION, own, own - other):
        rest = words - payoff - _LATER
        is_marked = marks <= words if marks else not words & (own ^ other)
        if is_marked and own != other and len(rest) == 1 and _ACTION.fullmatch(rest.pop()):
            return NEXT_ACTION if action == OWN_ACTION and (words - own) & _LATER else action
    return None


def _words(spelling: str) -> set[str]:
    return {
        word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_]|\+", spelling)
    } - _UNTELLING
