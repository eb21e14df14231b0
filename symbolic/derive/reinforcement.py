"""The expected motion of one learner's mixed action, which for Cross's rule is the replicator dynamic."""

from __future__ import annotations

from functools import partial

from symbolic.derive.algebra import Algebra, require_equal
from symbolic.derive.averages import averaged
from symbolic.derive.setting import I, J, SymbolicSetting
from symbolic.derive.steps import (
    CANCELLATION,
    DEFINITION,
    LINEARITY,
    Derivation,
    DerivationStep,
    Stage,
    applied,
    continued,
    equation,
    expectation,
    summed,
)
from symbolic.language.algebra import simplify
from symbolic.language.terms import Term, add, compare, name, rewrite, substitute, subterms
from symbolic.model.reinforcement import CHANCE
from symbolic.model.rule import X

_P = name(CHANCE)
_LONGEST = 50
"""Nodes. A longer motion is left in terms of the mean steps."""


def expected_motion(setting: SymbolicSetting) -> Derivation:
    algebra, ratio = Algebra(), (setting.rule.formula - _P) / (1 - _P)
    step = min(algebra.shortest(ratio), algebra.shortest(simplify(ratio)), key=lambda form: form.size)
    steps = _on_the_step(setting, step, algebra)
    own, motion = steps[-1].value, _from_the_definition(setting)
    growth = _growth(setting, own, algebra)
    is_replicator = all(node.op != "sum" and node.label != "E" for node in subterms(growth))
    if is_replicator or (setting.any_bandit and growth.size <= _LONGEST):
        motion = continued(motion, "substitute", setting.share(I) + growth, LINEARITY)
    if setting.has_any_number_of_arms:
        arm, brief = I, motion[-1].value
        values = {_mean_step(I): own, _mean_step(J): substitute(own, {"i": J})}
        result = rewrite(brief, lambda node: values.get(node, node))
        definitions = {str(setting.fresh("pi_bar")): summed("j", setting.share(J) * setting.mean(J))}
    else:
        arm, definitions = setting.numbers[0], _definitions(setting, step)
        result = brief = _written_out(setting, motion[-1].value, arm)
        motion.append(equation(f"on {setting.actions} arms", applied("next_p", arm), brief, DEFINITION))
    used = {word: value for word, value in definitions.items() if word in result.names}
    used |= setting.means if setting.arms and is_replicator else {}
    parts = Stage("The step", tuple(steps), setting.description), Stage("The next chances", tuple(motion))
    meaning = f"The learner's expected chance of arm {arm} in the next round is"
    return Derivation(parts, result, meaning, used, brief=compare(applied("next_p", arm), "==", brief))


def _on_the_step(setting: SymbolicSetting, step: Term, algebra: Algebra) -> list[DerivationStep]:
    def mean(term: Term) -> Term:
        return setting.mean(I) if term == X else expectation([I], term)

    share = setting.share(I)
    size = equation("the part of the way to 1 that the chance goes", applied("r", _P, X), step, DEFINITION)
    first = equation("the arm's mean step", _mean_step(I), mean(applied("r", share, X)), DEFINITION)
    value = algebra.shortest(averaged(substitute(step, {CHANCE: share}), X.names, mean, algebra))
    return [size, first, first.then("substitute", value, LINEARITY)]


def _growth(setting: SymbolicSetting, mean_step: Term, algebra: Algebra) -> Term:
    over_arms = partial(setting.over_arms, "j", setting.share(J))
    average = averaged(substitute(mean_step, {"i": J}), J.names, over_arms, algebra)
    return algebra.product_form(setting.share(I) * (mean_step - average))


def _mean_step(arm: Term) -> Term:
    return applied("R", arm)


def _from_the_definition(setting: SymbolicSetting) -> list[DerivationStep]:
    share, own, other = setting.share(I), _mean_step(I), setting.share(J) * _mean_step(J)
    cases = share + share * (1 - share) * own - share * (summed("j", other) - share * own)
    collected = share + share * (own - summed("j", other))
    require_equal(cases, collected)
    reason = ("it grows if she plays ", I, ", and shrinks if she plays another arm")
    opening = equation(reason, applied("next_p", I), cases, DEFINITION)
    return [opening, opening.then("collect", collected, CANCELLATION)]


def _written_out(setting: SymbolicSetting, term: Term, arm: Term) -> Term:
    """With that arm for i, and each sum as a list."""

    def listed(node: Term) -> Term:
        if node.op != "sum":
            return node
        return add(substitute(node.args[0], {"j": other}) for other in setting.numbers)

    def named(node: Term) -> Term:
        is_of_arm = node.op == "apply" and node.label in ("p", "pi", "R")
        return setting.of_arm(str(node.label), node.args[0]) if is_of_arm else node

    return rewrite(substitute(rewrite(term, listed), {"i": arm}), named)


def _definitions(setting: SymbolicSetting, step: Term) -> dict[str, Term]:
    definitions = {
        str(setting.fresh("pi_bar")): add(setting.share(a) * setting.mean(a) for a in setting.numbers)
    }
    for arm in setting.numbers:
        own = substitute(step, {CHANCE: setting.share(arm)})
        value = expectation([arm], own) if setting.any_bandit else setting.listed([arm], "x", own)
        definitions[str(setting.of_arm("R", arm))] = Algebra().tidied(value)
    return definitions
