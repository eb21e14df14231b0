"""Narrower classes of bandits, and what makes an imitating rule improving within each.

With g for net switching: on sure payoffs, g >= 0 for y > x; on arms ordered by first-order stochastic
dominance, g rises in y; under common additive noise (Section 7) it is enough that
g(u, v + d) + g(v, u + d) >= 0 for d > 0; and on a finite support, (9) must hold on that support.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

from symbolic.conditions.outcome import Domain
from symbolic.conditions.theorem1 import Obligation, action_counts, action_pairs, net_switching, payoff_domain
from symbolic.errors import InputError
from symbolic.language.exact import value_at
from symbolic.language.reading import read_increasing, read_list
from symbolic.language.reals import Number, term_of, total
from symbolic.language.terms import Term, all_of, any_of, compare, name
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.rule import Rule, X, Y

HIGHER = name("x'")
"""A third payoff, under a name that no user can type."""
MAX_SUPPORT = 30
DESCRIPTIONS = {
    "all": "every bandit",
    "deterministic": "bandits with sure payoffs",
    "ordered": "bandits whose arms are ordered by stochastic dominance",
    "common-noise": "bandits whose arms differ only by a shift (common noise)",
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
        return True

    def is_characterised(self, rule: Rule) -> bool:
        """Whether the obligations are necessary, as well as sufficient."""
        return self.name in ("all", "deterministic") or (self.name == "ordered" and not rule.uses_actions)

    def obligations(self, rule: Rule) -> list[Obligation]:
        """For an imitating rule. The class must not be everything: that is Theorem 1."""
        pairs = action_pairs(rule)
        pairs += [(other, own) for own, other in pairs if rule.uses_actions]
        return [
            Obligation("order", claim, domain, own, other, action_counts(rule)[0])
            for own, other in pairs
            for claim, domain in self._claims(rule, own, other)
        ]

    def _claims(self, rule: Rule, own: int, other: int) -> Iterator[tuple[Term, Domain]]:
        def g(x: Term, y: Term) -> Term:
            return net_switching(rule, own, other, x, y)

        two, three = (self._domain(rule, names) for names in ("xy", ("x", "y", str(HIGHER.label))))
        match self.name:
            case "deterministic":
                yield compare(g(X, Y), ">=", 0), two.given(compare(X, "<", Y))
            case "ordered":
                yield compare(g(X, Y), "<=", g(X, HIGHER)), three.given(compare(Y, "<", HIGHER))
                if rule.uses_actions:
                    yield compare(g(X, Y) + g(Y, X), "==", 0), two
            case "common-noise":
                shifted = Y + HIGHER - X
                room = all_of([compare(X, "<", HIGHER), compare(shifted, "<=", rule.high)])
                yield compare(g(X, shifted) + g(Y, HIGHER), ">=", 0), three.given(room)
            case _:
                support = [term_of(payoff) for payoff in self.support or ()]
                rate = g(support[0], support[-1]) / (support[-1] - support[0])
                pairs = product(support, support) if rule.uses_actions else combinations(support, 2)
                yield compare(rate, ">=", 0), payoff_domain(rule, ())
                yield from (
                    (compare(g(x, y), "==", rate * (y - x)), payoff_domain(rule, ())) for x, y in pairs
                )

    def _domain(self, rule: Rule, payoffs: str | tuple[str, ...]) -> Domain:
        domain = payoff_domain(rule, payoffs)
        if self.support is None:
            return domain
        choices = (any_of(compare(name(word), "==", term_of(s)) for s in self.support) for word in payoffs)
        return domain.given(*choices)


def _dominates(better: Arm, worse: Arm) -> bool:
    def at_least(arm: Arm, level: Number) -> Number:
        return total(chance for payoff, chance in arm if payoff >= level)

    return all(at_least(better, level) >= at_least(worse, level) for level in worse.payoffs)
