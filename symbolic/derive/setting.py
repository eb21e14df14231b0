"""A bandit and a state whose payoffs, chances and counts are formulas."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from symbolic.errors import InputError
from symbolic.language.algebra import cancels
from symbolic.language.reading import read_list, read_term, read_whole
from symbolic.language.terms import Term, add, all_of, between, compare, fresh_name, substitute
from symbolic.model.bandit import outcome_pairs as outcome_pairs
from symbolic.model.rule import Rule

MAX_ARMS = 6
MAX_PAYOFFS = 6
"""For each arm."""


@dataclass(frozen=True)
class SymbolicSetting:
    rule: Rule
    arms: tuple[tuple[tuple[Term, Term], ...], ...]
    """(payoff, probability) for each arm. Empty if the arms are to be arbitrary."""
    counts: tuple[Term, ...]
    """Empty if the counts are to be arbitrary."""

    @classmethod
    def read(cls, rule: Rule, arms: object = None, counts: object = None) -> SymbolicSetting:
        if isinstance(arms, str):
            raise InputError(f"a bandit is a list of arms, not {arms!r}")
        typed = enumerate([] if arms is None else read_list(arms, "a bandit"), start=1)
        entries = [] if counts is None else read_list(counts, "counts")
        setting = cls(
            rule,
            tuple(_arm(arm, position, rule) for position, arm in typed),
            tuple(_count(entry, rule) for entry in entries),
        )
        if not 2 <= setting.actions <= MAX_ARMS:
            raise InputError(
                f"a derivation takes from 2 to the limit of {MAX_ARMS} arms, not {setting.actions}"
            )
        if len(entries) not in (0, setting.actions):
            raise InputError(f"counts has {len(entries)} entries, but the bandit has {setting.actions} arms")
        if entries and not (size := add(setting.counts)).names and size.value < 2:
            raise InputError(f"a population needs at least 2 individuals, not {size}")
        rule.require_actions(setting.actions)
        return setting

    @property
    def actions(self) -> int:
        return len(self.arms) or self.rule.actions or len(self.counts) or 2

    def fresh(self, word: str) -> Term:
        """A name of ours, changed if the user has taken it."""
        terms = [*self.counts, *(term for arm in self.arms for outcome in arm for term in outcome)]
        taken = {*self.rule.parameters, *(word for term in terms for word in term.names)}
        return fresh_name(word, taken)

    def indexed(self, stem: str) -> list[Term]:
        return [self.fresh(f"{stem}_{arm + 1}") for arm in range(self.actions)]

    @property
    def lotteries(self) -> Sequence[Sequence[tuple[Term, Term]]]:
        """The arms. By default arm i pays u_i with chance λ_i, and otherwise v_i."""
        names = zip(self.indexed("u"), self.indexed("v"), self.indexed("lambda"), strict=True)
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
    pairs: Iterable[tuple[object, object]] = outcome_pairs(distribution)
    outcomes = tuple((_formula(x, "a payoff", rule), _formula(p, "a probability", rule)) for x, p in pairs)
    if len(outcomes) > MAX_PAYOFFS:
        raise InputError(f"arm {position} has {len(outcomes)} payoffs, past the limit of {MAX_PAYOFFS}")
    whole = add(chance for _, chance in outcomes)
    if not cancels(whole - 1):
        raise InputError(f"arm {position}: the probabilities sum to {whole}, not 1")
    return outcomes
