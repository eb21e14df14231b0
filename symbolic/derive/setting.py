"""A bandit and a state whose payoffs, chances and counts are formulas."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product

from symbolic.derive.steps import DEFINITION, DerivationStep, applied, equation, sentence, summed
from symbolic.errors import InputError
from symbolic.language.algebra import cancels
from symbolic.language.reading import read_list, read_term, read_whole
from symbolic.language.terms import (
    ZERO,
    Term,
    add,
    all_of,
    between,
    compare,
    fresh_name,
    name,
    number,
    substitute,
)
from symbolic.model.bandit import outcome_pairs
from symbolic.model.rule import Rule, X, Y

I, J, K = map(name, "ijk")  # noqa: E741

MAX_ARMS = 6
MAX_PAYOFFS = 6
"""For each arm."""


@dataclass(frozen=True)
class SymbolicSetting:
    rule: Rule
    arms: tuple[tuple[tuple[Term, Term], ...], ...]
    """(payoff, probability) for each arm. Empty if none were given."""
    counts: tuple[Term, ...]
    """Empty if the counts are to be arbitrary."""
    any_bandit: bool = False
    """Then the arms have any distributions, and expectations stay as they are."""

    @classmethod
    def read(
        cls, rule: Rule, arms: object = None, counts: object = None, any_bandit: bool = False
    ) -> SymbolicSetting:
        if any_bandit and arms is not None:
            raise InputError("--any-bandit cannot go with --arm, which gives one bandit")
        if isinstance(arms, str):
            raise InputError(f"a bandit is a list of arms, not {arms!r}")
        typed = enumerate([] if arms is None else read_list(arms, "a bandit"), start=1)
        entries = [] if counts is None else read_list(counts, "counts")
        setting = cls(
            rule,
            tuple(_arm(arm, position, rule) for position, arm in typed),
            tuple(_count(entry, rule) for entry in entries),
            any_bandit,
        )
        if not 2 <= setting.actions <= MAX_ARMS:
            raise InputError(
                f"a derivation takes from 2 to the limit of {MAX_ARMS} arms, not {setting.actions}"
            )
        if len(entries) not in (0, setting.actions):
            raise InputError(f"counts has {len(entries)} entries, but the bandit has {setting.actions} arms")
        if entries and not (size := add(setting.counts)).names and size.value <= rule.samples:
            raise InputError(f"a population needs at least {rule.samples + 1} individuals, not {size}")
        rule.require_actions(setting.actions)
        return setting

    @property
    def actions(self) -> int:
        return len(self.arms) or self.rule.actions or len(self.counts) or 2

    @property
    def has_any_number_of_arms(self) -> bool:
        return self.any_bandit and not (self.rule.actions or self.counts)

    @property
    def numbers(self) -> list[Term]:
        """Those of the arms. Of any number of arms, two are written out as an example."""
        return [number(arm + 1) for arm in range(self.actions)]

    def fresh(self, word: str) -> Term:
        """A name of ours, changed if the user has taken it."""
        terms = [*self.counts, *(term for arm in self.arms for outcome in arm for term in outcome)]
        taken = {*self.rule.parameters, *(word for term in terms for word in term.names)}
        return fresh_name(word, taken)

    def of_arm(self, stem: str, arm: Term) -> Term:
        return self.fresh(f"{stem}_{arm}") if arm.op == "number" else applied(stem, arm)

    def mean(self, arm: Term) -> Term:
        return self.of_arm("pi", arm)

    def share(self, arm: Term) -> Term:
        return self.of_arm("p", arm)

    def count(self, arm: Term) -> Term:
        return (
            self.counts[int(arm.value) - 1] if self.counts and arm.op == "number" else self.of_arm("m", arm)
        )

    @property
    def size(self) -> Term:
        return add(self.counts) if self.counts else self.fresh("N")

    def on_the_simplex(self, term: Term) -> Term:
        """With the last share, and the last count, as what the others leave."""
        *shares, last = map(self.share, self.numbers)
        values = {str(last): 1 - add(shares)}
        if not self.counts:
            *counts, last = map(self.count, self.numbers)
            values[str(last)] = self.size - add(counts)
        return substitute(term, values)

    def over_arms(self, index: str, weight: Term, term: Term) -> Term:
        """The weighted sum of a term over any number of arms."""
        arm = name(index)
        is_average = (weight, term) == (self.share(arm), self.mean(arm))
        return self.fresh("pi_bar") if is_average else summed(index, weight * term)

    def listed(self, arms: Sequence[Term], payoffs: Sequence[str], term: Term) -> Term:
        """The mean of a term when those payoffs come from those arms, outcome by outcome."""
        addends = []
        for outcomes in product(*(self.lotteries[int(arm.value) - 1] for arm in arms)):
            values, chances = zip(*outcomes, strict=True)
            value = substitute(term, dict(zip(payoffs, values, strict=True)))
            addends.append(ZERO if value == ZERO else reduce(Term.__mul__, chances) * value)
        return add(addends)

    @property
    def means(self) -> dict[str, Term]:
        """The value of each arm's mean, unless the arms are arbitrary."""
        arms = [] if self.any_bandit else self.numbers
        return {str(self.mean(arm)): self.listed([arm], "x", X) for arm in arms}

    def mean_steps(self) -> list[DerivationStep]:
        return [
            equation(f"the mean payoff of arm {arm}", name(word), value, DEFINITION)
            for arm, (word, value) in enumerate(self.means.items(), start=1)
        ]

    def with_means(self, term: Term) -> Term:
        """On arms that the user gave, the means are written out."""
        return substitute(term, self.means) if self.arms else term

    @property
    def description(self) -> tuple[str | Term, ...]:
        """The arms and the notation for their means, in words."""
        words: tuple[str | Term, ...] = ()
        if self.any_bandit:
            words = sentence("Arm {} has any distribution of payoffs, with the mean {}. ", I, self.mean(I))
        elif not self.arms:
            symbols = (name(f"{stem}_i") for stem in ("u", "lambda", "v"))
            words = sentence("Arm {} pays {} with chance {}, and otherwise {}. ", I, *symbols)
        if self.rule.reinforcement:
            return (*words, "The subscript of an expectation is the arm that pays.")
        drawn = (
            "The payoffs in an expectation are drawn independently, from the arms in its subscript: {} first"
        )
        if self.rule.samples == 1:
            return words + sentence(drawn + ", then {}.", X, Y)
        return words + sentence(drawn + ", then {}, then {}.", X, Y, name("z"))

    @property
    def lotteries(self) -> Sequence[Sequence[tuple[Term, Term]]]:
        """The arms. By default arm i pays u_i with chance λ_i, and otherwise v_i."""
        names = ([self.of_arm(stem, arm) for stem in ("u", "v", "lambda")] for arm in self.numbers)
        return self.arms or [[(u, chance), (v, 1 - chance)] for u, v, chance in names]

    @property
    def is_a_bandit(self) -> Term:
        return all_of(
            all_of([between(self.rule.low, payoff, self.rule.high), compare(chance, ">=", 0)])
            for arm in self.lotteries
            for payoff, chance in arm
        )


def _formula(value: object, what: str, rule: Rule) -> Term:
    term = substitute(read_term(value, what), rule.fixed)
    if term.is_condition:
        raise InputError(f"{what} must be a number or a formula, not the condition {term}")
    return term


def _count(value: object, rule: Rule) -> Term:
    term = _formula(value, "a count", rule)
    return term if term.names else read_term(read_whole(term, "a count"), "a count")


def _arm(distribution: object, position: int, rule: Rule) -> tuple[tuple[Term, Term], ...]:
    pairs = outcome_pairs(distribution)
    outcomes = tuple((_formula(x, "a payoff", rule), _formula(p, "a probability", rule)) for x, p in pairs)
    if len(outcomes) > MAX_PAYOFFS:
        raise InputError(f"arm {position} has {len(outcomes)} payoffs, past the limit of {MAX_PAYOFFS}")
    whole = add(chance for _, chance in outcomes)
    if not cancels(whole - 1):
        raise InputError(f"arm {position}: the probabilities sum to {whole}, not 1")
    return outcomes
