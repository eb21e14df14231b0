"""One learner with a mixed action, who sees only her own payoff (Cross 1973; Börgers and Sarin 1997).

Her rule gives the new chance of the action that she played. The other actions keep their ratios.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

from symbolic.errors import InputError
from symbolic.language.exact import Point, Undefined, value_at
from symbolic.language.reals import Number, Unsettled, total
from symbolic.language.terms import Term
from symbolic.model.bandit import Bandit
from symbolic.model.population import InfinitePopulation, read_distribution

CHANCE = "p"
BY_OUTCOME = "payoff*(new chance after a success) + (1 - payoff)*(new chance after a failure)"

_WORD_FOR_A_CHANCE = re.compile(r"(?i)[pq](_?[a-z0-9]|_\w+)?|\w*(prob|chance|propensity|policy)\w*")
_HALF, _ANY_VALUE = Fraction(1, 2), Fraction(1, 3)


class Learner(Protocol):
    def new_chance(self, p: Number, x: Number) -> Number: ...


@dataclass(frozen=True)
class MixedAction(InfinitePopulation):
    """Her chances are the `shares`: she earns on average what a population with those shares does."""

    @classmethod
    def read(cls, shares: object, arms: int) -> MixedAction:
        return cls(read_distribution(shares, "chance", arms))


def _reinforced(chances: Sequence[Fraction], played: int, new: Number) -> list[Number]:
    """If the other actions had no chance at all, they share equally what the played one loses."""
    rest = 1 - chances[played]
    parts = [chance / rest if rest else Fraction(1, len(chances) - 1) for chance in chances]
    return [new if action == played else (1 - new) * part for action, part in enumerate(parts)]


def next_chances(rule: Learner, bandit: Bandit, state: MixedAction) -> tuple[Number, ...]:
    """The expected mixed action after one round."""
    in_play = [(played, p) for played, p in enumerate(state.shares) if p]
    new = {played: total(q * rule.new_chance(p, x) for x, q in bandit[played]) for played, p in in_play}
    return expected_chances(state, new)


def expected_chances(state: MixedAction, new: Mapping[int, Number]) -> tuple[Number, ...]:
    """From each action's mean new chance, when it is played."""
    chances = state.shares
    after = [(chances[played], _reinforced(chances, played, chance)) for played, chance in new.items()]
    return tuple(total(p * mixed[action] for p, mixed in after) for action in range(len(chances)))


def is_running_average(formula: Term) -> bool:
    """Whether, at a few points, it moves p the same part of the way to the payoff, as Q-learning does."""
    values = dict.fromkeys(formula.names, _ANY_VALUE)
    points = [(Fraction(p, 7), Fraction(x, 5)) for p in (1, 4, 6) for x in (1, 2, 4)]
    with suppress(Undefined, Unsettled):
        first, *rest = ((value_at(formula, {**values, CHANCE: p, "x": x}) - p) / (x - p) for p, x in points)
        return first > 0 and all(rate == first for rate in rest)
    return False


def needs_imitation() -> InputError:
    hint = "check, evaluate, simulate and derive replicator take a reinforcement rule."
    return InputError("this needs a rule of imitation, not of reinforcement", hint=hint)


def refuse_undeclared_chance(formula: Term, low: Term, high: Term) -> None:
    """A learner's new chance must not pass as a chance of copying, with a verdict on some other rule."""
    if "x" not in formula.names or "y" in formula.names:
        return
    values: dict[str, Number] = dict.fromkeys(formula.names | low.names | high.names, _ANY_VALUE)
    values |= dict.fromkeys(low.names, Fraction(0)) | dict.fromkeys(high.names, Fraction(1))
    names = formula.names - low.names - high.names - {"x", "i", "j", "k"}
    for word in sorted(names, key=lambda word: (not _WORD_FOR_A_CHANCE.fullmatch(word), word)):
        with suppress(Undefined, Unsettled):
            if _reinforces(formula, word, values, value_at(low, values), value_at(high, values)):
                option = "--reinforcement" if word == CHANCE else f"--reinforcement --chance {word}"
                raise InputError(
                    f"the formula looks like a reinforcement rule: a good payoff raises the chance {word}",
                    hint=f"Add {option}. If it is a chance of copying, and {word} a constant, "
                    "give that a value with --set, or add + 0*y to the formula.",
                )


def _reinforces(formula: Term, word: str, values: Point, low: Number, high: Number) -> bool:
    """Under a name that does not suggest a chance, it must also stay at 1 and move by steps."""

    def at(chance: Fraction, payoff: Number) -> Number:
        return value_at(formula, {**values, word: chance, "x": payoff})

    worst, best = at(_HALF, low), at(_HALF, high)
    if not worst < best:
        return False
    if _WORD_FOR_A_CHANCE.fullmatch(word):
        return best > _HALF or (best == _HALF and worst > 0)
    is_step = any(_HALF < value < 1 for value in (best, at(_HALF, (low + high) / 2)))
    return is_step and 0 < worst <= _HALF and at(Fraction(1), high) == 1
