"""The mean dynamic of an infinite population: from (18) to (20) and (21), or to a rule's own."""

from __future__ import annotations

from functools import partial

import sympy

from symbolic.deadline import Deadline
from symbolic.derive.algebra import require_equal
from symbolic.derive.averages import averaged
from symbolic.derive.chains import Chains, require_same
from symbolic.derive.flows import Flows, copying, net_flow, straying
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
    summed,
)
from symbolic.language.algebra import cancels
from symbolic.language.terms import Term, add, substitute


def replicator(setting: SymbolicSetting, deadline: Deadline) -> Derivation:
    flows = Flows(setting, deadline, is_finite=False)
    steps, definitions = _from_the_definition(flows), {} if setting.arms else setting.means
    average = setting.fresh("pi_bar")
    opening = ("The share ", setting.share(I), " plays arm ", I, ". ", *flows.meaning)
    if setting.has_any_number_of_arms:
        steps += _on_any_arms(flows, steps[-1])
        parts = [
            flows.stage("The flow between two arms", opening=True),
            Stage("The next shares", tuple(steps), opening),
        ]
        arms = [_on_listed_arms(flows, setting.numbers[0])]
        parts.append(flows.stage("With two arms", *arms[0]))
        last, mean, whose = steps[-1], summed("j", setting.share(J) * setting.mean(J)), "an arm"
    else:
        arms = [_on_listed_arms(flows, arm) for arm in setting.numbers]
        steps += [step for calculation in arms for step in calculation]
        parts = [
            flows.stage("The flow between two arms", opening=True),
            Stage("The next shares", tuple(steps), opening),
        ]
        last, mean, whose = arms[0][-1], _average(setting), "arm 1"
    subject, brief = applied("next_p", I if setting.has_any_number_of_arms else 1), last.formula.args[1]
    result = flows.explicit(brief)
    if str(average) in result.names:
        definitions[str(average)] = mean
    if proved := _proved(flows, flows.explicit(arms[0][-1].formula.args[1])):
        parts.append(proved)
    meaning = f"In an infinite population, next round's share of {whose} is"
    return Derivation(
        tuple(parts), result, meaning, definitions, brief=last.formula.with_args([subject, brief])
    )


def _average(setting: SymbolicSetting) -> Term:
    return setting.with_means(add(setting.share(arm) * setting.mean(arm) for arm in setting.numbers))


def _on_the_simplex(setting: SymbolicSetting, term: Term) -> Term:
    *others, last = map(setting.share, setting.numbers)
    explicit = substitute(term, {str(setting.fresh("pi_bar")): _average(setting)})
    return substitute(explicit, {str(last): 1 - add(others)})


def _strayed(flows: Flows, i: Term, j: Term) -> Term:
    return flows.setting.share(j) * straying(j, i) - flows.setting.share(i) * straying(i, j)


def _from_the_definition(flows: Flows) -> list[DerivationStep]:
    own, other = flows.setting.share(I), flows.setting.share(J)
    strays = [] if flows.is_imitating else [summed("j", _strayed(flows, I, J))]
    moves = add([own, own * summed("j", other * (copying(J, I) - copying(I, J))), *strays])
    first = equation("those who come, less those who go", applied("next_p", I), moves, DEFINITION, "(18)")
    netted = add([own, -(own * summed("j", other * net_flow(I, J))), *strays])
    return [first, first.then("the net flows", netted, DEFINITION)]


def _on_any_arms(flows: Flows, general: DerivationStep) -> list[DerivationStep]:
    setting, algebra, share = flows.setting, flows.algebra, flows.setting.share(I)
    mean = partial(setting.over_arms, "j", setting.share(J))
    inflow = averaged(-flows.valued(net_flow(I, J)), J.names, mean, algebra)
    addends = [share, algebra.factored(algebra.read(share * inflow))]
    require_equal(addends[-1], share * inflow)
    if not flows.is_imitating:
        # The chance of straying is the same for every target, so summing it over them multiplies it by n.
        leaving = flows.explicit(flows.valued(straying(I, J)))
        arriving = averaged(substitute(leaving, {"i": J}), J.names, mean, algebra)
        addends.append(algebra.shortest(arriving - setting.fresh("n") * share * leaving))
    if add(addends) == general.formula.args[1]:
        return []
    return [general.then("substitute; the shares sum to 1", add(addends), LINEARITY)]


def _on_listed_arms(flows: Flows, arm: Term) -> list[DerivationStep]:
    setting, algebra, share = flows.setting, flows.algebra, flows.setting.share(arm)
    moves = []
    for other in setting.numbers:
        if other != arm:
            meetings = setting.share(min(arm, other, key=str)) * setting.share(max(arm, other, key=str))
            moves.append(
                -(meetings * net_flow(arm, other))
                if arm.value < other.value
                else meetings * net_flow(other, arm)
            )
            moves += [] if flows.is_imitating else [_strayed(flows, arm, other)]
    steps = [equation(f"on {setting.actions} arms", applied("next_p", arm), add([share, *moves]), DEFINITION)]
    values = [setting.with_means(flows.valued(move)) for move in moves]
    change = add(algebra.factored(algebra.read(value)) for value in values)
    require_equal(add(values), change)
    if add(values) != add(moves):
        steps.append(steps[-1].then("substitute", share + change, CANCELLATION))
    advantage = share * (setting.with_means(setting.mean(arm)) - setting.fresh("pi_bar"))
    if not cancels(_on_the_simplex(setting, advantage)):
        speed = algebra.factored(sympy.cancel(algebra.read(_on_the_simplex(setting, change / advantage))))
        varying = {*setting.indexed("p"), *setting.indexed("pi")}
        is_constant = algebra.is_arithmetic(algebra.read(speed)) and speed.names.isdisjoint(map(str, varying))
        if is_constant and speed.names <= set(setting.rule.parameters) and not cancels(speed):
            growth = algebra.factored(algebra.read(speed * share) * algebra.atom(advantage.args[1]))
            require_equal(_on_the_simplex(setting, change), _on_the_simplex(setting, growth))
            steps.append(steps[-1].then("the shares sum to 1: the replicator", share + growth, CANCELLATION))
    return steps


def _proved(flows: Flows, result: Term) -> Stage | None:
    """The kernel's theorems for an improving rule, which must give the result."""
    if not (rates := flows.rates()):
        return None
    setting, read, chains = flows.setting, flows.algebra.read, Chains("replicator")
    linear = ("net switching is linear, with the slope ", applied("sigma", I, J))
    steps = [chains.conclusion("eq20", linear, "(20)")]
    if all(cancels(rate * (setting.rule.high - setting.rule.low) - 1) for rate in rates.values()):
        steps.append(chains.conclusion("eq21", "and that slope is the largest possible", "(21)"))
    shares = [read(_on_the_simplex(setting, setting.share(arm))) for arm in setting.numbers]
    symbols = flows.proof_symbols(rates) | {"p": shares.__getitem__}
    for step in steps:
        require_same([step], read(_on_the_simplex(setting, result)), setting.actions, symbols)
    ends = ("Payoffs lie between ", Term("name", label="alpha"), " and ", Term("name", label="omega"), ".")
    return Stage("For every bandit, and every rule like this one", tuple(steps), ends if steps[1:] else "")
