"""One round on continuous arms or very many payoffs. The rule is averaged in floats, and the rest follows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_UP, Context
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import cast

import numpy as np

from symbolic.dynamics.drawn import (
    chances_at,
    copying_and_mutation,
    is_no_chance,
    signs_within,
    simulated_values,
)
from symbolic.dynamics.mean import Switching, switching_table
from symbolic.dynamics.pair_sums import MOST_PAIRS, sum_over_pairs
from symbolic.dynamics.quadrature import Integral, Sampled, atoms_of, mean_of, mean_of_pair
from symbolic.errors import InputError
from symbolic.language.floats import Floats
from symbolic.language.reals import Number, Unsettled
from symbolic.language.terms import Term, substitute, subterms
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.cached import require_few_payoffs
from symbolic.model.degrees import DEGREE_NAMES, AveragedOverDegrees, Degrees, degree_pairs, graph_of
from symbolic.model.improvement import next_shares
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.reinforcement import CHANCE, MixedAction, expected_chances
from symbolic.model.rule import NotARule, Rule

TOLERANCE = 1e-9
_MOST_PROBES, _MOST_LANDMARKS = 200, 20
_MOST_DEGREE_RULES = 2_000
_NEAR_AN_END = 1e-9
_ROUND_NUMBERS = np.array(
    [0, 0.5, *(side * step * 10.0**n for n in range(13) for step in (1, 2, 5) for side in (1, -1))]
)


def is_integrable(rule: Rule) -> bool:
    return not (rule.samples > 1 or rule.degrees or rule.general)


def require_integrable(rule: Rule) -> None:
    others = {"samples": rule.samples > 1, "general": rule.general}
    if given := [option for option, is_given in others.items() if is_given]:
        hint = 'Give each arm as a list of payoffs, as in "0:3/5, 1:2/5".'
        raise InputError(f"a rule with --{given[0]} does not take continuous arms", hint=hint)


def require_rule_on(rule: Rule, bandit: Bandit) -> None:
    """Far out in a tail, no draw and no node would show that the formula is no probability."""
    if bandit.is_finite and not is_integrable(rule):
        require_few_payoffs(sum(map(len, bandit)), len(bandit))
    require_integrable(rule)
    rule.require_single()
    rule.require_actions(len(bandit))
    bandit.require_within(*rule.interval)
    try:
        _probe_arms(rule, bandit)
    except NotARule as fault:
        if not bandit.is_bounded:
            repair = 'Give that case a value, with "if".' if fault.undefined else fault.hint
            fault.hint = f"An arm is unbounded, so the rule must be a probability that far out. {repair}"
        raise


def _probe_arms(rule: Rule, bandit: Bandit) -> None:
    landmarks = _landmarks(rule)
    probes = [_probes(arm, landmarks) for arm in bandit]
    if rule.reinforcement:
        for xs in probes:
            _probe(rule, rule.formula, {CHANCE: np.array([[0.5], [0.25], [0.75]]), "x": xs})
        return
    for i, j in product(range(len(bandit)), repeat=2):
        point = {"x": probes[i][:, None], "y": probes[j], "i": np.array(i + 1.0), "j": np.array(j + 1.0)}
        for term in (rule.mutation,) if i == j else (rule.mutation, rule.formula):
            _probe(rule, term, point)


def _landmarks(rule: Rule) -> Floats:
    """Round numbers, those that the rule mentions, and one between each two of the latter."""
    written = {abs(node.value) for node in subterms(rule.formula + rule.mutation) if node.op == "number"}
    sizes = np.array(sorted(size for size in written if size < 10**300)[-_MOST_LANDMARKS:], dtype=float)
    sizes = np.concatenate([sizes, (sizes[1:] + sizes[:-1]) / 2])
    return np.unique(np.concatenate([_ROUND_NUMBERS, sizes, -sizes]))


def _probes(arm: Arm, landmarks: Floats) -> Floats:
    """Payoffs that the arm can pay, however seldom."""
    low, high = arm.ends
    above, below = -np.inf if low is None else float(low), np.inf if high is None else float(high)
    if atoms := atoms_of(arm):
        payoffs = atoms[0]
        listed = payoffs[np.unique(np.linspace(0, len(payoffs) - 1, _MOST_PROBES).round().astype(int))]
        far = payoffs[0] + landmarks.round()  # an endless list goes on in whole steps
        is_cut_off = (far < payoffs[0]) | (far > payoffs[-1])
        return np.concatenate([listed, far[is_cut_off & (above <= far) & (far <= below)]])
    step = _NEAR_AN_END * min(below - above, 1)
    probes = np.append(landmarks, [above + step, below - step])
    return probes[(above < probes) & (probes < below)]


def _probe(rule: Rule, term: Term, point: Mapping[str, Floats]) -> None:
    """Of the points at which floats find a fault of either kind, the plainest is looked at again."""
    values = simulated_values(term, point)
    spread = {key: np.broadcast_to(array, values.shape) for key, array in point.items()}
    size = sum(map(np.abs, spread.values()), np.zeros(values.shape))
    for faults in (is_no_chance(values) & np.isfinite(values), ~np.isfinite(values)):
        if faults.any():
            plainest = size[faults].argmin()
            with suppress(Unsettled):
                chances_at(rule, term, {key: array[faults][[plainest]] for key, array in spread.items()})


class IntegratedRule:
    """A rule with each choice averaged over the payoffs, as in (2). It then needs only the `sure` arms."""

    def __init__(self, rule: Rule, bandit: Bandit, tolerance: float = TOLERANCE) -> None:
        require_rule_on(rule, bandit)
        self.sure, arms = Bandit(bandit.means), range(len(bandit))

        def integral(i: int, j: int, part: int) -> Integral:
            """Of copying (part 0), or of mutating (1)."""
            terms = [substitute(t, {"i": i + 1, "j": j + 1}) for t in (rule.formula, rule.mutation)[part:]]

            def chance(x: Floats, y: Floats) -> Floats:
                return copying_and_mutation(rule, np.array(i), x, np.array(j), y)[part]

            def with_signs(x: Floats, y: Floats) -> Sampled:
                return Sampled(chance(x, y), signs_within(terms, {"x": x, "y": y}))

            if (mine := atoms_of(bandit[i])) and (hers := atoms_of(bandit[j])):
                return sum_over_pairs(chance, mine, hers, MOST_PAIRS // (len(arms) * (len(arms) - 1)))
            return mean_of_pair(with_signs, bandit[i], bandit[j], tolerance)

        copying = {(i, j): integral(i, j, 0) for i, j in permutations(arms, 2)}
        noise = {} if rule.only_copies else {(i, j): integral(i, j, 1) for i, j in product(arms, arms)}
        for i, j in combinations(arms, 2):  # so that noise in the last digits favours neither arm
            forth, back = copying[i, j], copying[j, i]
            if (gap := abs(forth.value - back.value)) <= forth.error + back.error:
                error = max(forth.error, back.error) + gap / 2
                copying[i, j] = copying[j, i] = Integral((forth.value + back.value) / 2, error)
        errors = (max((error for _, error in part.values()), default=0.0) for part in (copying, noise))
        self.error = _rounded_up(sum(errors))
        """Of any one chance of switching."""
        self._copying, self._noise = (
            {pair: Fraction(min(max(value, 0), 1)) for pair, (value, _) in part.items()}
            for part in (copying, noise)
        )

    @property
    def switching(self) -> Switching:
        return switching_table(self, self.sure)

    def choice(self, own: int, x: Number, other: int, y: Number, actions: int) -> Sequence[Number]:
        law = [self._noise.get((own, other), Fraction(0)) / actions] * actions
        law[other] += self._copying.get((own, other), 0)
        law[own] += 1 - sum(law)
        return law


class IntegratedOnDegrees:
    """An `IntegratedRule` for each pair of degrees that meet. Pairs that give the same rule share one."""

    degrees = True

    def __init__(self, rule: Rule, bandit: Bandit, state: Population, tolerance: float = TOLERANCE) -> None:
        if bandit.is_finite:
            require_few_payoffs(sum(map(len, bandit)), len(bandit))
        pairs = degree_pairs(graph_of(state))
        self._effects = dict(zip(pairs, _effects_of_degrees(rule.formula, pairs), strict=True))
        examples = {effect: pair for pair, effect in self._effects.items()}
        if len(examples) > _MOST_DEGREE_RULES:
            cause = f"the degrees on this graph give {len(examples):,} different rules to integrate"
            hint = 'Give each arm as a list of payoffs, as in "0:3/5, 1:2/5".'
            raise InputError(f"{cause}, past the limit of {_MOST_DEGREE_RULES:,}", hint=hint)
        self._rules: dict[bytes, IntegratedRule] = {}
        for effect, (own, other) in examples.items():
            try:
                self._rules[effect] = IntegratedRule(rule.at_degrees(own, other), bandit, tolerance)
            except NotARule as fault:
                cause = f"with the degrees {own} and {other}, {fault.cause}"
                raise InputError(cause, hint=fault.hint) from None
        self.sure, self._state = Bandit(bandit.means), state
        self.error = max((integrated.error for integrated in self._rules.values()), default=0.0)

    @property
    def switching(self) -> Switching:
        """If the players are placed at random."""
        return switching_table(AveragedOverDegrees.placed_at_random(self, self._state), self.sure)

    def choice(
        self, own: int, x: Number, other: int, y: Number, actions: int, degrees: Degrees | None = None
    ) -> Sequence[Number]:
        assert degrees
        return self._rules[self._effects[degrees]].choice(own, x, other, y, actions)


def _effects_of_degrees(formula: Term, pairs: Sequence[Degrees]) -> list[bytes]:
    """For each pair, the values of the largest parts that mention only the degrees."""
    mixed = [node for node in subterms(formula) if node.names.difference(DEGREE_NAMES)]
    parts = {formula, *(arg for node in mixed for arg in node.args)}.difference(mixed)
    point = dict(zip(DEGREE_NAMES, np.reshape(pairs, (-1, 2)).T.astype(float), strict=True))
    values = np.reshape([simulated_values(part, point) for part in parts], (len(parts), len(pairs)))
    return [column.tobytes() for column in values.T]


def integrated_in(
    state: Population | InfinitePopulation, rule: Rule, bandit: Bandit, tolerance: float = TOLERANCE
) -> IntegratedRule | IntegratedOnDegrees:
    if rule.degrees:
        return IntegratedOnDegrees(rule, bandit, cast(Population, state), tolerance)
    return IntegratedRule(rule, bandit, tolerance)


@dataclass(frozen=True)
class IntegratedRound:
    """Like `ExpectedRound`, in floats."""

    shares: tuple[float, ...]
    improvement: float
    switching: Switching | None
    favoured: int | None
    chance_error: float
    spread: float
    """Of the arms' means."""

    @classmethod
    def of(
        cls, rule: Rule, bandit: Bandit, state: Population | InfinitePopulation, tolerance: float = TOLERANCE
    ) -> IntegratedRound:
        table = None
        if isinstance(state, MixedAction):
            after, error = _learned(rule, bandit, state, tolerance)
        else:
            integrated = integrated_in(state, rule, bandit, tolerance)
            after, error = next_shares(integrated, integrated.sure, state), integrated.error
            table = None if rule.degrees else in_floats(integrated.switching)
        gains = np.array([then - now for now, then in zip(state.shares, after, strict=True)], dtype=float)
        leads = np.array([mean - bandit.means[0] for mean in bandit.means], dtype=float)
        runner_up, most = np.sort(gains)[-2:]
        favoured = int(gains.argmax()) + 1 if most - runner_up > 2 * error else None
        return cls(
            tuple(map(float, after)), float(gains @ leads), table, favoured, error, float(np.ptp(leads))
        )

    @property
    def error(self) -> float:
        """It covers every figure."""
        return _rounded_up(self.chance_error * max(1, self.spread))

    @property
    def sign(self) -> int | None:
        """Of the expected improvement, if the error leaves no doubt of it."""
        is_clear = abs(self.improvement) > self.chance_error * self.spread or not self.spread
        return int(np.sign(self.improvement)) if is_clear else None


def _rounded_up(error: float) -> float:
    """To one digit, which another machine's rounding will not change."""
    return float(Context(prec=1, rounding=ROUND_UP).create_decimal(str(error)))


def in_floats(table: Switching) -> Switching:
    return cast(Switching, np.array(table, dtype=float).tolist())


def _learned(
    rule: Rule, bandit: Bandit, state: MixedAction, tolerance: float
) -> tuple[Sequence[Number], float]:
    require_rule_on(rule, bandit)

    def integral(arm: Arm, p: Fraction) -> Integral:
        def chance(x: Floats) -> Sampled:
            point = {CHANCE: np.array(float(p)), "x": x}
            return Sampled(chances_at(rule, rule.formula, point), signs_within([rule.formula], point))

        return mean_of(chance, arm, tolerance)

    new = {played: integral(bandit[played], p) for played, p in enumerate(state.shares) if p}
    after = expected_chances(state, {played: Fraction(value) for played, (value, _) in new.items()})
    return after, max(error for _, error in new.values())
