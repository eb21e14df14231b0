"""The expected motion of one learner's mixed action, which for Cross's rule is the replicator dynamic."""

from __future__ import annotations

from symbolic.derive.setting import SymbolicSetting
from symbolic.derive.steps import DEFINITION, Derivation, DerivationStep, Stage, applied, equation
from symbolic.errors import InternalError
from symbolic.language.algebra import cancels, simplify
from symbolic.language.terms import Term, add, name, substitute
from symbolic.model.reinforcement import CHANCE
from symbolic.model.rule import Rule, X

_P, _CANCELLATION = name(CHANCE), "cancellation"
_MEANING = "The learner's expected chance of arm 1 in the next round is"


def expected_motion(setting: SymbolicSetting) -> Derivation:
    rule, now, steps = setting.rule, setting.indexed(CHANCE), setting.indexed("R")
    step = simplify((rule.formula - _P) / (1 - _P))
    motion = _from_the_definitions(now, steps)
    named = equation(
        "the step: the part of the way to 1 that the chance goes", applied("r", _P, X), step, DEFINITION
    )
    general = Stage(f"From the definitions, on {setting.actions} arms", (named, *motion))
    if (slope := _slope(rule, step)) is None:
        values = [
            add(chance * substitute(step, {CHANCE: p, "x": payoff}) for payoff, chance in arm)
            for p, arm in zip(now, setting.lotteries, strict=True)
        ]
        definitions = dict(zip(map(str, steps), values, strict=True))
        own = [
            equation("the arm's mean step", name(key), value, DEFINITION)
            for key, value in definitions.items()
        ]
        result = motion[-1].formula.args[1]
        return Derivation((general, Stage("This rule", tuple(own))), result, _MEANING, definitions)

    means, average = setting.indexed("pi"), setting.fresh("pi_bar")
    definitions = {str(average): add(p * mean for p, mean in zip(now, means, strict=True))}
    for mean, arm in zip(means, setting.arms, strict=False):
        definitions[str(mean)] = simplify(add(chance * payoff for payoff, chance in arm))
    at_means = {str(key): substitute(step, {"x": mean}) for key, mean in zip(steps, means, strict=True)}
    substituted = substitute(motion[-1].formula.args[1], at_means)
    result = now[0] + slope * now[0] * (means[0] - average)
    _require_equal(substituted, substitute(result, {str(average): definitions[str(average)]}), now)
    reason = "the step is linear in the payoff, so its mean is its value at the arm's mean payoff"
    first = equation(reason, applied("next_p", 1), substituted, _CANCELLATION)
    own = [first, first.then("the chances sum to 1: the replicator", result, _CANCELLATION)]
    return Derivation((general, Stage("This rule", tuple(own))), result, _MEANING, definitions)


def _from_the_definitions(now: list[Term], steps: list[Term]) -> list[DerivationStep]:
    first, others = now[0], list(zip(now, steps, strict=True))[1:]
    cases = first * (first + (1 - first) * steps[0]) + add(p * first * (1 - step) for p, step in others)
    collected = first + first * (steps[0] - add(p * step for p, step in zip(now, steps, strict=True)))
    _require_equal(cases, collected, now)
    reason = (
        "she plays arm 1, or else its chance shrinks with the others'; ",
        steps[0],
        " is the mean of r on arm 1",
    )
    opening = equation(reason, applied("next_p", 1), cases, DEFINITION)
    return [opening, opening.then("the chances sum to 1", collected, _CANCELLATION)]


def _slope(rule: Rule, step: Term) -> Term | None:
    """None unless the step is a + bx, with constants a and b."""
    if CHANCE in step.names:
        return None
    worst, best = (substitute(step, {"x": end}) for end in (rule.low, rule.high))
    slope = (best - worst) / (rule.high - rule.low)
    return simplify(slope) if cancels(step - worst - slope * (X - rule.low)) else None


def _require_equal(left: Term, right: Term, chances: list[Term]) -> None:
    if not cancels(substitute(left - right, {str(chances[-1]): 1 - add(chances[:-1])})):
        raise InternalError(f"{left} was taken to be {right}")
