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

    def mean(term: Term) -> Term:
        return setting.mean(I) if term == X else expectation([I], term)

    own = algebra.shortest(averaged(substitute(step, {CHANCE: setting.share(I)}), X.names, mean, algebra))
    size = equation("the part of the way to 1 that the chance goes", applied("r", _P, X), step, DEFINITION)
    first = equation(
        ("the mean step on arm ", I), _mean_step(I), mean(applied("r", setting.share(I), X)), DEFINITION
    )
    steps = [size, first, first.then("substitute", own, LINEARITY)]
    motion = _from_the_definition(setting)

    over_arms = partial(setting.over_arms, "j", setting.share(J))
    advantage = own - averaged(substitute(own, {"i": J}), J.names, over_arms, algebra)
    growth = algebra.product_form(setting.share(I) * advantage)
    is_replicator = all(node.op != "sum" and node.label != "E" for node in subterms(growth))
    if is_replicator or (setting.any_bandit and growth.size <= _LONGEST):
        motion.append(motion[-1].then("substitute", setting.share(I) + growth, LINEARITY))
    general = motion[-1].formula.args[1]
    if setting.has_any_number_of_arms:
        subject, brief = applied("next_p", I), general
        result = rewrite(
            general, lambda n: substitute(own, {"i": n.args[0]}) if n.label == "R" and n.args else n
        )
        definitions = {str(setting.fresh("pi_bar")): summed("j", setting.share(J) * setting.mean(J))}
    else:
        subject, brief = applied("next_p", 1), _written_out(setting, general, setting.numbers[0])
        result, definitions = brief, _definitions(setting, step)
        motion.append(equation(f"on {setting.actions} arms", subject, brief, DEFINITION))
    used = {word: value for word, value in definitions.items() if word in result.names}
    used |= {word: setting.means[word] for word in setting.means if setting.arms and is_replicator}
    parts = Stage("The step", tuple(steps), setting.description), Stage("The next chances", tuple(motion))
    meaning = "The learner's expected chance of an arm in the next round is"
    return Derivation(parts, result, meaning, used, brief=compare(subject, "==", brief))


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
        return (
            add(substitute(node.args[0], {"j": other}) for other in setting.numbers)
            if node.op == "sum"
            else node
        )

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
