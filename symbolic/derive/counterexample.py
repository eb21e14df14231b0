"""Section 7's bandit, a sure payoff against a lottery on the ends: for which chances a rule violates (6)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import sympy

from symbolic.conditions.theorem1 import net_switching, payoff_domain
from symbolic.deadline import Deadline
from symbolic.derive.algebra import Algebra
from symbolic.derive.cases import CaseProver
from symbolic.derive.chains import Chains, Symbols, require_same
from symbolic.derive.flows import Flows, net_flow
from symbolic.derive.naming import length
from symbolic.derive.setting import SymbolicSetting
from symbolic.derive.steps import (
    DEFINITION,
    SYMPY,
    Derivation,
    DerivationStep,
    Stage,
    conjoined,
    equation,
)
from symbolic.derive.switching import net_steps, net_symbol
from symbolic.errors import InputError
from symbolic.language.sympy_terms import Expression
from symbolic.language.terms import (
    COMPARISONS,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    as_term,
    call,
    compare,
    name,
    number,
    opposite,
    substitute,
)
from symbolic.model.catalogue import BUILT_IN
from symbolic.model.rule import X, Y

_SETTLED = f"{SYMPY}, Z3"
_NET = net_flow(ONE, number(2))
_LONGEST_BOUND = 32
"""Characters. A longer bound gets a name, and for a longer condition a simpler one is sought."""


@dataclass(frozen=True)
class _Interval:
    """The chances λ above each of `lower` and below each of `upper`."""

    reason: str
    lower: Sequence[Term]
    upper: Sequence[Term]
    guards: tuple[Term, ...] = ()


def counterexample(setting: SymbolicSetting, deadline: Deadline) -> Derivation:
    rule = setting.rule
    if setting.any_bandit:
        return _on_any_two_arms(setting, deadline)
    if setting.actions > 2 and (rule.general or rule.mutation != ZERO):
        raise InputError(f"Section 7's bandit has 2 arms, but this rule can choose among {setting.actions}")
    return _SureAgainstLottery(setting, deadline).derivation()


def _on_any_two_arms(setting: SymbolicSetting, deadline: Deadline) -> Derivation:
    flows, (first, second, *_) = Flows(setting, deadline, is_finite=True), setting.numbers
    if not flows.is_imitating:
        raise InputError("condition (6) on any bandit is for a rule that only copies")
    value = flows.valued(_NET) * (setting.mean(second) - setting.mean(first))
    brief = compare(flows.algebra.product_form(value), "<", 0)
    stage = flows.opening_stage()
    meaning = "On arms 1 and 2 the rule violates (6), and so is not improving, exactly when"
    return Derivation((stage,), flows.explicit(brief), meaning, assuming=setting.rule.where, brief=brief)


class _SureAgainstLottery:
    def __init__(self, setting: SymbolicSetting, deadline: Deadline) -> None:
        self._rule = rule = setting.rule
        self._algebra, self._chance = Algebra(), setting.fresh("lambda")
        self._inside = all_of([compare(rule.low, "<", X), compare(X, "<", rule.high)])
        self._prover = CaseProver(payoff_domain(rule, "x"), deadline).given(self._inside)
        self._square, self._fresh = CaseProver(payoff_domain(rule), deadline), setting.fresh
        self._means = setting.mean(ONE), setting.mean(number(2))
        self._lottery = self._chance * rule.low + (1 - self._chance) * rule.high
        self._fair = self._root(self._algebra.read(self._lottery - X))

    def derivation(self) -> Derivation:
        rule, chance, (sure, risky) = self._rule, self._chance, self._means
        symbol = partial(net_symbol, rule, "12", X)
        switching = net_steps(symbol(Y), net_switching(rule, 0, 1), self._algebra, self._square)
        nets = [substitute(switching[-1].value, {"y": end}) for end in (rule.low, rule.high)]
        mean = chance * symbol(rule.low) + (1 - chance) * symbol(rule.high)
        net = chance * nets[0] + (1 - chance) * nets[1]
        opening = (
            equation(("arm 1 pays ", X, " for sure"), sure, X, DEFINITION),
            equation(
                ("arm 2 pays ", rule.low, " with chance ", chance, ", or else ", rule.high),
                risky,
                self._algebra.tidied(self._lottery),
                DEFINITION,
            ),
            DerivationStep("arm 2 is the better exactly when", compare(chance, "<", self._fair)),
            *switching,
            equation("the net flow to arm 2 is its mean", _NET, mean, DEFINITION, "(2)"),
        )
        parts, failures = [Stage("The bandit", opening)], []
        for typed, piece in self._prover.cases(call("add", *nets)):
            conditions = [_variable_first(self._algebra.shortest(guard)) for guard in typed]
            guards = tuple(self._prover.needed(conditions))
            steps, found = self._case(len(parts), guards, *piece.args)
            if guards:
                parts.append(Stage(f"Case {len(parts)}", steps, ("Let ", all_of(guards), ".")))
            else:
                parts.append(Stage("The chances that mislead the rule", steps))
            failures += found
        copies_if_better = rule.formula == BUILT_IN["imitate-if-better"].on(rule.low, rule.high)
        if copies_if_better and rule.mutation == ZERO and not rule.general:
            parts.append(self._proved(self._prover.resolved(net)))
        result = any_of(failures)
        meaning = "On this bandit the rule violates (6), and so is not improving, exactly when"
        if result == FALSE:
            meaning = (
                "This bandit never makes the rule violate (6), though another may. The condition for it is"
            )
        proper = all_of([compare(0, "<", chance), compare(chance, "<", 1)])
        return Derivation(tuple(parts), result, meaning, assuming=conjoined(self._inside, proper, rule.where))

    def _proved(self, net: Term) -> Stage:
        """A shipped proof covers Imitate if Better, on a state with one individual on the lottery."""
        chains = Chains("example")
        letters = {"u": X, "EIP_better_lone_lottery": name("EIP")}
        steps = (
            chains.statement("example_improvement", "with one individual on the lottery", letters),
            chains.statement("example_loses", "so the rule does harm", letters),
            chains.statement("example_exists", "and there are such chances", letters),
        )
        same = {"lambda": self._chance, "x": X, "alpha": self._rule.low, "omega": self._rule.high}
        symbols: Symbols = {word: partial(as_term, term) for word, term in same.items()}
        require_same(steps[0], net * (self._lottery - X), 2, symbols)
        return Stage("For every population and symmetric sampling procedure", steps)

    def _root(self, affine: Expression) -> Term:
        [root] = sympy.solve(affine, self._algebra.read(self._chance), simplify=False, check=False)
        return self._algebra.factored(root)

    def _case(
        self, case: int, guards: tuple[Term, ...], at_low: Term, at_high: Term
    ) -> tuple[tuple[DerivationStep, ...], list[Term]]:
        prover, algebra, chance = self._prover.given(*guards), self._algebra, self._chance
        at_low, at_high = algebra.shortest(at_low), algebra.shortest(at_high)
        net = algebra.shortest(chance * at_low + (1 - chance) * at_high)
        steps, failures = [equation("substitute", _NET, net, _SETTLED)], []
        intervals = list(self._intervals(prover, at_low, at_high))
        if length(turn := intervals[0].lower[0]) > _LONGEST_BOUND:
            letter = self._fresh(f"lambda_star_{case}" if guards else "lambda_star")
            steps.append(DerivationStep("where that is 0", compare(letter, "==", turn), role="names"))
        for interval in intervals:
            here = prover.given(*interval.guards)
            lower, upper = _binding(interval.lower, ">=", here), _binding(interval.upper, "<=", here)
            ends = [(bottom, top) for bottom in lower for top in upper]
            room = all_of(self._below(bottom, top, here) for bottom, top in ends)
            if here.given(room).is_empty:
                continue
            between = all_of(
                [compare(_extreme("max", lower), "<", chance), compare(chance, "<", _extreme("min", upper))]
            )
            steps.append(
                DerivationStep(
                    f"{interval.reason} exactly when", conjoined(*interval.guards, between), _SETTLED
                )
            )
            if room != TRUE:
                steps.append(DerivationStep("that interval is not empty exactly when", room, _SETTLED))
            failures.append(conjoined(*guards, *interval.guards, between))
        return tuple(steps), failures

    def _intervals(self, prover: CaseProver, at_low: Term, at_high: Term) -> Iterator[_Interval]:
        """Net switching is affine in λ, so it falls, rises or stays level. Where has it the wrong sign?"""
        algebra, fair = self._algebra, self._fair
        flees, flocks = "the net flow is away from the better arm 2", "the net flow is toward the worse arm 2"
        fall = algebra.read(at_high - at_low)
        falls, rises = (self._positive(algebra.write(slope), prover) for slope in (fall, -fall))
        if any_of([falls, rises]) != FALSE:
            turn = self._root(algebra.read(at_high) - algebra.read(self._chance) * fall)
            yield _Interval(flees, [turn, ZERO], [fair], _guards(falls))
            yield _Interval(flocks, [fair], [turn, ONE], _guards(falls))
            yield _Interval(flees, [ZERO], [fair, turn], _guards(rises))
            yield _Interval(flocks, [fair, turn], [ONE], _guards(rises))
        level = prover.settled(compare(at_high, "==", at_low))
        yield _Interval(flees, [ZERO], [fair], _guards(level, self._positive(-at_high, prover)))
        yield _Interval(flocks, [fair], [ONE], _guards(level, self._positive(at_high, prover)))

    def _below(self, bottom: Term, top: Term, prover: CaseProver) -> Term:
        """That one bound is below the other: solved, unless that would hide what is compared."""
        solved = self._positive(top - bottom, prover)
        return solved if length(solved) <= _LONGEST_BOUND else compare(bottom, "<", top)

    def _positive(self, term: Term, prover: CaseProver) -> Term:
        """That the term is positive: without the factors of known sign, and solved for x if linear."""
        algebra = self._algebra
        factored = sympy.factor(algebra.read(term))
        rest = sympy.Integer(1)
        for factor in sympy.Mul.make_args(factored):
            base, power = factor.as_base_exp()
            written = algebra.write(base)
            if prover.shows(compare(written, "<", 0)):
                rest *= (-1) ** abs(power)
            elif not prover.shows(compare(written, ">", 0)):
                rest *= base ** abs(power)
        condition, x = compare(algebra.factored(rest), ">", 0), algebra.read(X)
        addends = sympy.Add.make_args(rest)
        if losses := sum(-addend for addend in addends if addend.could_extract_minus_sign()):
            condition = compare(algebra.write(sum(addends) + losses), ">", algebra.write(losses))
        slope = sympy.expand(rest.diff(x))
        if algebra.is_rational_in(rest, X.names) and slope.is_Rational and slope:
            [root] = sympy.solve(rest, x)
            condition = compare(X, ">" if slope > 0 else "<", algebra.factored(root))
        condition = prover.settled(_variable_first(condition))
        if length(condition) > _LONGEST_BOUND:
            for word, relation in product(sorted(condition.names - X.names), "><"):
                sign = compare(name(word), relation, 0)
                holding, failing = prover.given(sign), prover.given(opposite(sign))
                if holding.shows(condition) and failing.shows(opposite(condition)):
                    return sign
        return condition


def _variable_first(condition: Term) -> Term:
    """k < 0, not 0 > k."""
    if condition.op in COMPARISONS and condition.args[0].op == "number":
        mirrored = condition.op.translate(str.maketrans("<>", "><"))
        return compare(condition.args[1], mirrored, condition.args[0])
    return condition


def _guards(*conditions: Term) -> tuple[Term, ...]:
    return tuple(condition for condition in conditions if condition != TRUE)


def _binding(bounds: Sequence[Term], beats: str, prover: CaseProver) -> Sequence[Term]:
    """The one bound that makes the others needless, if there is one."""
    for bound in bounds:
        if all(other is bound or prover.shows(compare(bound, beats, other)) for other in bounds):
            return [bound]
    return bounds


def _extreme(op: str, bounds: Sequence[Term]) -> Term:
    return bounds[0] if len(bounds) == 1 else call(op, *bounds)
