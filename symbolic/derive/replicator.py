"""The mean dynamic of an infinite population: from (18) to (20) and (21), or to a rule's own."""

from __future__ import annotations

from functools import partial

from symbolic.deadline import Deadline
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
    continued,
    equation,
    sentence,
    summed,
)
from symbolic.language.algebra import cancels, simplify
from symbolic.language.terms import ZERO, Term, add, compare, name, substitute


def replicator(setting: SymbolicSetting, deadline: Deadline) -> Derivation:
    flows, average = Flows(setting, deadline, is_finite=False), str(setting.fresh("pi_bar"))
    steps, definitions = _from_the_definition(flows), {} if setting.arms else setting.means
    if setting.has_any_number_of_arms:
        steps = continued(steps, "substitute; the shares sum to 1", _on_any_arms(flows), LINEARITY)
        opening, first = flows.opening_stage(), _on_listed_arms(flows, setting.numbers[0])
        arm, brief, examples = I, steps[-1].value, [flows.stage("With two arms", *first)]
    else:
        first, *others = (_on_listed_arms(flows, arm) for arm in setting.numbers)
        steps += [step for calculation in (first, *others) for step in calculation]
        opening, arm, brief, examples = flows.opening_stage(), setting.numbers[0], first[-1].value, []
    result = setting.with_means(flows.explicit(brief))
    words = sentence("The share {} plays arm {}.", setting.share(I), I)
    if any(average in step.formula.names for step in (*opening.steps, *steps, *first)):
        mean_payoff = summed("j", setting.share(J) * setting.mean(J))
        definitions[average] = mean_payoff if setting.has_any_number_of_arms else _average(setting)
        words += sentence(" The average payoff is {}.", compare(name(average), "==", mean_payoff))
    parts = (
        opening,
        Stage("The next shares", tuple(steps), words),
        *examples,
        *_proved(flows, first[0].value),
    )
    meaning = f"In an infinite population, next round's share of arm {arm} is"
    return Derivation(parts, result, meaning, definitions, brief=compare(applied("next_p", arm), "==", brief))


def _average(setting: SymbolicSetting) -> Term:
    return setting.with_means(add(setting.share(arm) * setting.mean(arm) for arm in setting.numbers))


def _in_free_shares(setting: SymbolicSetting, term: Term) -> Term:
    """With the average payoff and the last share written out."""
    return setting.on_the_simplex(substitute(term, {str(setting.fresh("pi_bar")): _average(setting)}))


def _strayed(flows: Flows, i: Term, j: Term) -> Term:
    return flows.setting.share(j) * straying(j, i) - flows.setting.share(i) * straying(i, j)


def _from_the_definition(flows: Flows) -> list[DerivationStep]:
    own, other = flows.setting.share(I), flows.setting.share(J)
    strays = [] if flows.is_imitating else [summed("j", _strayed(flows, I, J))]
    moves = add([own, own * summed("j", other * (copying(J, I) - copying(I, J))), *strays])
    first = equation("those who come, less those who go", applied("next_p", I), moves, DEFINITION, "(18)")
    netted = add([own, -(own * summed("j", other * net_flow(I, J))), *strays])
    return [first, first.then("the net flows", netted, DEFINITION)]


def _on_any_arms(flows: Flows) -> Term:
    setting, algebra, share = flows.setting, flows.algebra, flows.setting.share(I)

    def over_others(term: Term) -> Term:
        return averaged(term, J.names, partial(setting.over_arms, "j", setting.share(J)), algebra)

    addends = [share, algebra.product_form(-(share * over_others(flows.valued(net_flow(I, J)))))]
    if not flows.is_imitating:
        # She strays to each of the n arms with the same chance.
        leaving = flows.explicit(straying(I, J))
        arriving = over_others(substitute(leaving, {"i": J}))
        addends.append(algebra.shortest(arriving - setting.fresh("n") * share * leaving))
    return add(addends)


def _on_listed_arms(flows: Flows, arm: Term) -> list[DerivationStep]:
    setting, share, moves = flows.setting, flows.setting.share(arm), []
    for other in setting.numbers:
        if other != arm:
            lower, higher = (arm, other) if arm.value < other.value else (other, arm)
            upward = setting.share(lower) * setting.share(higher) * net_flow(lower, higher)
            moves.append(upward if arm == higher else -upward)
            moves += [] if flows.is_imitating else [_strayed(flows, arm, other)]
    steps = [equation(f"on {setting.actions} arms", applied("next_p", arm), add([share, *moves]), DEFINITION)]
    values = [setting.with_means(flows.valued(move)) for move in moves]
    if values == moves:
        return steps
    change = add(map(flows.algebra.product_form, values))
    steps = continued(steps, "substitute", share + change, CANCELLATION)
    if growth := _as_replicator(flows, arm, change):
        steps = continued(steps, "the shares sum to 1: the replicator", share + growth, CANCELLATION)
    return steps


def _as_replicator(flows: Flows, arm: Term, change: Term) -> Term | None:
    """The change as a constant times the share times its advantage, if it is that."""
    setting, algebra, share = flows.setting, flows.algebra, flows.setting.share(arm)
    advantage = setting.with_means(setting.mean(arm)) - setting.fresh("pi_bar")
    if cancels(_in_free_shares(setting, advantage)):
        return None
    speed = simplify(_in_free_shares(setting, change / (share * advantage)))
    is_constant = speed.names <= set(setting.rule.parameters) and algebra.is_arithmetic(algebra.read(speed))
    if speed == ZERO or not is_constant:
        return None
    return algebra.factored(algebra.read(speed * share) * algebra.atom(advantage))


def _proved(flows: Flows, following: Term) -> list[Stage]:
    """The kernel's theorems for an improving rule, which must give arm 1 that share."""
    if not (rates := flows.rates()):
        return []
    setting, chains = flows.setting, Chains("replicator")
    linear = sentence("net switching is linear, with the slope {}", applied("sigma", I, J))
    steps = [chains.conclusion("eq20", linear, "(20)")]
    if all(cancels(rate * (setting.rule.high - setting.rule.low) - 1) for rate in rates.values()):
        largest = sentence("with the largest slope, for payoffs from {} to {}", name("alpha"), name("omega"))
        steps.append(chains.conclusion("eq21", largest, "(21)"))
    shares = [setting.on_the_simplex(setting.share(arm)) for arm in setting.numbers]
    symbols = flows.proof_symbols(rates) | {"p": shares.__getitem__}
    result = setting.on_the_simplex(flows.at_rates(following, rates))
    for step in steps:
        require_same(step, result, setting.actions, symbols)
    return [Stage("For every bandit, and every rule like this one", tuple(steps))]
