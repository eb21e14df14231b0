"""Rules that observe two others: our own conditions, and what Section 12 of Schlag (1998) says of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random

from counterexamples.candidates.small_cases import random_bandit
from counterexamples.decide import decide
from counterexamples.verdict import Verdict
from symbolic.conditions.outcome import Holds
from symbolic.conditions.prove import find_point
from symbolic.language.exact import Point
from symbolic.language.reals import Number, significant, term_of
from symbolic.language.terms import Term, add, all_of, compare, name
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import average_payoff, expected_improvement, next_shares
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule
from whyimitate.ledger.entry import Entry, Finding, Run, proved, undecided
from whyimitate.ledger.methods import ByKernel, in_random_cases
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Code, Items, Para
from whyimitate.results.statement import Omission, Status

_SEQUENTIAL = "sequential-proportional-observation"
_FAST_WHEN_POOR = (
    "max((x <= 1/2)*(y - z) + (z <= 1/2)*(y - x), 0)/2 if i == k else "
    "max((y <= 1/2)*(z - x) + (z <= 1/2)*(y - x), 0)/2 if j == k else 0"
)
"""Its rate s is 2 up to the payoff 1/2, and 0 above."""
_NEARLY_SURE = "0:1/100, 1:99/100"
_BANDITS = (
    ("1", _NEARLY_SURE),
    ("1/2:1/10, 1:9/10", _NEARLY_SURE),
    ("1/2:9/10, 1:1/10", _NEARLY_SURE),
    ("1/2:1/2, 1:1/2", "0:13/50, 1:37/50"),
)
_STATE = InfinitePopulation((Fraction(999, 1000), Fraction(1, 1000)))
_MOST_SAMPLES = 5
_OURS = "Our own derivation"

_Individual = tuple[int, Number]
"""An arm and a payoff."""


@dataclass(frozen=True)
class NoRuleMatches:
    """A dominant rule gains at least as much as each improving rival, in every bandit and state.

    Expected improvement is linear in the chances of copying, so on a few bandits that is a linear system.
    """

    rivals: Sequence[str]

    def __call__(self, run: Run) -> Finding:
        rivals, bandits = [Rule(formula, samples=2) for formula in self.rivals], [*map(Bandit, _BANDITS)]
        if any(decide(rule, run.deadline).verdict != Verdict.IMPROVING for rule in rivals):
            return undecided("a rival was not proved improving")
        targets = [max(expected_improvement(rule, b, _STATE) for rule in rivals) for b in bandits]
        demands = [compare(_improvement(b), ">=", term_of(t)) for b, t in zip(bandits, targets, strict=True)]
        outcome = find_point(all_of([*_are_chances(bandits), *demands]), run.deadline)
        if not isinstance(outcome, Holds):
            return undecided("no rule was shown unable to match the rivals on these bandits")
        method = f"{outcome.method}: no chances of copying match both rivals on {len(bandits)} bandits"
        return proved(method, *_argument(rivals, bandits, targets))


def _chance(*meeting: _Individual) -> Term:
    """The unknown chance that the first copies the second, on seeing the third too."""
    return name("f_" + "_".join(f"{arm}at{payoff}".replace("/", "over") for arm, payoff in meeting))


def _are_chances(bandits: Sequence[Bandit]) -> Iterator[Term]:
    everyone = dict.fromkeys((i, x) for bandit in bandits for i, arm in enumerate(bandit) for x, _ in arm)
    for own, first, second in product(everyone, repeat=3):
        yield compare(_chance(own, first, second), ">=", 0)
        yield compare(_chance(own, first, second) + _chance(own, second, first), "<=", 1)


def _improvement(bandit: Bandit) -> Term:
    """(3) for the unknown rule. The second sample is copied as often as the first."""
    cells = [((i, x), _STATE.shares[i] * chance) for i, arm in enumerate(bandit) for x, chance in arm]
    return add(
        term_of(2 * p * q * r * (bandit.means[first[0]] - bandit.means[own[0]])) * _chance(own, first, second)
        for (own, p), (first, q), (second, r) in product(cells, repeat=3)
    )


def _argument(
    rivals: Sequence[Rule], bandits: Sequence[Bandit], targets: Sequence[Number]
) -> Iterator[Block]:
    yield Para("These rivals are proved improving, for payoffs in [0, 1]:")
    yield Items([[Code(str(rule.formula))] for rule in rivals])
    yield Para(f"Let the shares be {', '.join(map(str, _STATE.shares))}.")
    for bandit, target in zip(bandits, targets, strict=True):
        yield bandit_table(bandit)
        yield Para(f"Here the better rival gains about {significant(target)}.")
    yield Para(
        "Every chance of copying in these bandits is left unknown. With the exact gains, no values of the "
        "chances reach all of them."
    )


def _speeds_up(run: Run) -> Finding:
    def one_round(random: Random) -> Point:
        bandit, samples = random_bandit(random, 2), random.randint(1, _MOST_SAMPLES)
        state = InfinitePopulation(Population((random.randint(1, 5), random.randint(1, 5))).shares)
        return {
            "n": Fraction(samples),
            "p_now": state.shares[0],
            "p_next": next_shares(Rule(_SEQUENTIAL, samples=samples), bandit, state)[0],
            "pi_arm": bandit.means[0],
            "pi_bar": average_payoff(bandit, state.shares),
        }

    return in_random_cases(run, one_round, 30, f"cases with up to {_MOST_SAMPLES} samples")


ENTRIES = (
    Entry(
        id="two-samples.sufficiency",
        place=_OURS,
        statement="In an infinite population, a rule that meets (A) and (B) with s ≥ 0 and t ≥ 0 is "
        "improving. Each pair of arms adds the square of the gap between their means, with a weight.",
        check=ByKernel("two_samples:mean_dynamic", "two_samples:improvement2", "two_samples:sufficient"),
        remark="The assumption two_against_one is (A), and three_apart is (B).",
    ),
    Entry(
        id="two-samples.necessity.linear",
        place=_OURS,
        statement="An improving rule that only copies, and only compares actions, meets (A) with s ≥ 0. With "
        "three actions or more it meets (B).",
        check=ByKernel(
            "two_samples_necessity:flows_are_linear", "two_samples_necessity:pair_rate_nonnegative"
        ),
        remark="The rate is s where j = k, and t otherwise. The theorems give each meeting of actions a "
        "rate of its own. A rule that only compares actions has the same rate for all of one kind, but that "
        "step is not the kernel's.",
    ),
    Entry(
        id="two-samples.necessity.sign",
        place=_OURS,
        statement="If such a rule is improving with n actions, then s + (n − 2)t ≥ 0 at every payoff.",
        check=ByKernel("two_samples_necessity:crowd_rate_nonnegative"),
        remark="So t ≥ 0 if it is improving for every n. That last step is not the kernel's, which speaks of "
        "one set of actions at a time. For a fixed n ≥ 3, t ≥ 0 is not claimed to be necessary.",
    ),
    Entry(
        id="two-samples.sequential",
        place=_OURS,
        statement="Sequential proportional observation is a rule, and gives the replicator dynamic at a "
        "higher speed. For payoffs in [0, 1] it is sped up by 2 − π̄.",
        check=ByKernel(
            "two_samples:sequential_is_a_rule",
            "two_samples:sequential_dynamic",
            "two_samples:sequential_improvement",
        ),
        remark="Growth rates are then a positive multiple of the replicator's: the dynamic is aggregate "
        "monotone, as Section 12 says of its optimal rule.",
    ),
    Entry(
        id="two-samples.sequential.more",
        place=_OURS,
        statement="With n samples, it is sped up by the sum of the first n powers of 1 − π̄, from the 0th on.",
        formula="pi_bar*(p_next - p_now) = (1 - (1 - pi_bar)^n)*p_now*(pi_arm - pi_bar)",
        check=_speeds_up,
        recorded=Status.TESTED,
    ),
    Entry(
        id="two-samples.no-dominant-rule",
        place="Schlag (1998), Section 12",
        statement="With two samples no rule is dominant: none gains at least as much as every improving "
        "rule, in every bandit and state.",
        formula="EIP2(rule) < EIP2(rival)",
        check=NoRuleMatches((_SEQUENTIAL, _FAST_WHEN_POOR)),
        remark="This is for an infinite population, payoffs in [0, 1], and rules that only copy. They may "
        "treat the actions differently. Further actions change nothing, since nobody need play them.",
    ),
    Entry(
        id="two-samples.beats-one-sample",
        place="Schlag (1998), Section 12",
        statement="Some rule with two samples gains at least as much as every improving rule with one. "
        "Sequential proportional observation does, and no rule that meets (A), with s(ω) as high as one "
        "sample allows, has a higher rate s anywhere.",
        check=ByKernel("two_samples:sequential_beats_one_sample", "two_samples:sequential_is_fastest"),
        remark="The right side is what a dominant rule gains from one sample, by (21).",
    ),
)

OUT_OF_SCOPE = (
    Omission(
        "Schlag (1998), Section 12",
        "which rule the cited paper on two samples selects, and why. We have not seen that paper",
    ),
)
