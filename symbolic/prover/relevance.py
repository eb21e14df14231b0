"""Which facts of a large theory a goal is likely to need, by the method of Meng and Paulson.

A fact ranks high if it shares rare symbols with the goal and brings in few others. Its own symbols then count
too, though for less.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from math import log

from symbolic.kernel.syntax import symbols_in
from symbolic.language.terms import Term

_DECAY = 0.6
_COST_OF_A_STRANGER, _COST_OF_A_FACT = 1.2, 0.05
_RECENCY = 0.5
"""The bonus of the latest fact, since a lemma is mostly stated just before its use."""


def ranked(present: Set[str], facts: Mapping[str, Term]) -> Iterator[str]:
    """The titles of those linked to the `present` symbols. A definition has its symbol's title."""
    waiting = {title: symbols_in(statement) for title, statement in facts.items()}
    counts = Counter(symbol for symbols in waiting.values() for symbol in symbols)
    rarity = {symbol: 1 / log(1 + count) for symbol, count in counts.items()}
    bonus = {title: 1 + _RECENCY / (1 + age / 4) for age, title in enumerate(reversed(waiting))}
    interest = dict.fromkeys(present, 1.0)

    def score(title: str) -> float:
        symbols = sorted(waiting[title])
        if title in symbols:
            return interest.get(title, 0)
        shared = sum(rarity[symbol] * interest.get(symbol, 0) for symbol in symbols)
        strange = sum(rarity[symbol] for symbol in symbols if symbol not in interest)
        return bonus[title] * shared / (shared + _COST_OF_A_STRANGER * strange + _COST_OF_A_FACT)

    while waiting and (value := score(best := max(waiting, key=score))):
        yield best
        for symbol in waiting.pop(best):
            interest[symbol] = max(interest.get(symbol, 0), _DECAY * min(value, 1))
