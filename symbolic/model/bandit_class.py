"""The classes of bandits within which a rule can be asked to be improving."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

from symbolic.errors import InputError
from symbolic.language.exact import value_at
from symbolic.language.reading import read_increasing, read_list
from symbolic.language.reals import Number, total
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.rule import Rule

MAX_SUPPORT = 30
DESCRIPTIONS = {
    "all": "every bandit",
    "deterministic": "bandits with sure payoffs",
    "ordered": "bandits whose arms are ordered by stochastic dominance",
    "common-noise": "bandits whose arms differ only by a shift (common noise)",
    "symmetric": "bandits whose arms are each symmetric about their mean",
}


@dataclass(frozen=True)
class BanditClass:
    name: str = "all"
    support: tuple[Number, ...] | None = None

    @classmethod
    def read(cls, bandits: object = "all", support: object = None) -> BanditClass:
        if not isinstance(bandits, str) or bandits not in DESCRIPTIONS:
            raise InputError(f"bandits must be one of {', '.join(DESCRIPTIONS)}, not {bandits!r}")
        if support is None:
            return cls(bandits)
        payoffs = read_increasing(read_list(support, "support"), "a payoff in support")
        if not 2 <= len(payoffs) <= MAX_SUPPORT:
            raise InputError(
                f"support must have from 2 to {MAX_SUPPORT} different payoffs, not {len(payoffs)}"
            )
        return cls(bandits, tuple(payoffs))

    @property
    def is_everything(self) -> bool:
        return self.name == "all" and self.support is None

    @property
    def description(self) -> str:
        listed = f" with payoffs in {{{', '.join(map(str, self.support))}}}" if self.support else ""
        return DESCRIPTIONS[self.name] + listed

    def require_within(self, rule: Rule) -> None:
        if self.support is None:
            return
        if rule.low.names or rule.high.names:
            raise InputError("--support needs a payoff interval whose ends are numbers")
        low, high = value_at(rule.low, {}), value_at(rule.high, {})
        if outside := [payoff for payoff in self.support if not low <= payoff <= high]:
            hint = "Set the interval with --payoffs LO..HI."
            raise InputError(f"the support has the payoff {outside[0]}, outside [{low}, {high}]", hint=hint)

    def contains(self, bandit: Bandit) -> bool:
        if self.support and any(payoff not in self.support for arm in bandit for payoff in arm.payoffs):
            return False
        match self.name:
            case "deterministic":
                return all(len(arm) == 1 for arm in bandit)
            case "ordered":
                return all(_dominates(a, b) or _dominates(b, a) for a, b in combinations(bandit, 2))
            case "common-noise":
                noises = [[(payoff - arm.mean, chance) for payoff, chance in arm] for arm in bandit]
                return all(noise == noises[0] for noise in noises)
            case "symmetric":
                return all(map(_is_symmetric, bandit))
        return True


def _is_symmetric(arm: Arm) -> bool:
    outcomes = list(arm)
    mirrored = zip(outcomes, reversed(outcomes), strict=True)
    return all(x + y == 2 * arm.mean and p == q for (x, p), (y, q) in mirrored)


def _dominates(better: Arm, worse: Arm) -> bool:
    def at_least(arm: Arm, level: Number) -> Number:
        return total(chance for payoff, chance in arm if payoff >= level)

    return all(at_least(better, level) >= at_least(worse, level) for level in worse.payoffs)
