"""The mean dynamic of an infinite population: from (18) to (20) and (21), or to a rule's own."""

from __future__ import annotations

import sympy

from symbolic.deadline import Deadline
from symbolic.derive.chains import Chains, require_same
from symbolic.derive.setting import SymbolicSetting
from symbolic.derive.steps import DEFINITION, Derivation, Stage, applied, equation
from symbolic.derive.switching import Flows
from symbolic.language.sympy_terms import Expression
from symbolic.language.terms import Term, add


def replicator(setting: SymbolicSetting, deadline: Deadline) -> Derivation:
    flows = Flows(setting, deadline)
    algebra, now, average = flows.algebra, setting.indexed("p"), setting.fresh("pi_bar")
    shares, means = [algebra.read(share) for share in now], [algebra.write(mean) for mean in flows.means]
    whole = sum(shares)  # this is 1, and keeps every term quadratic in the shares
    earnings = sum(share * mean for share, mean in zip(shares, flows.means, strict=True))
    changes = [
        flows.next_share(k, lambda i, j: shares[i] * shares[j]) - shares[k] * whole for k in flows.arms
    ]
    moves = [flows.by_pair(change) for change in changes]
    following = [applied("next_p", arm + 1) for arm in flows.arms]

    def written(parts: list[Expression]) -> Term:
        return add(algebra.factored(part, {shares[-1]: 1 - sum(shares[:-1])}) for part in parts)

    steps = flows.mean_steps()
    for k in flows.arms:
        reason = "add up who meets whom and who then moves; the shares sum to 1"
        steps.append(equation(reason, following[k], now[k] + written(moves[k]), label="(18)"))

    for_the_rule, values, rates = flows.for_the_rule()
    definitions = {} if setting.arms else flows.definitions
    results: list[Term] = []
    for k in flows.arms:
        addends = [flows.with_means(move.xreplace(values)) for move in moves[k]]
        for_the_rule.append(equation("substitute", following[k], now[k] + written(addends)))
        advantage = shares[k] * (flows.means[k] * whole - earnings)
        speed = sympy.cancel(changes[k].xreplace(values) / advantage)
        if speed != 0 and not speed.has(*shares, *flows.means):
            definitions[str(average)] = algebra.write(flows.with_means(earnings))
            mean = algebra.write(flows.with_means(flows.means[k]))
            growth = algebra.factored(speed * shares[k] * algebra.atom(mean - average))
            for_the_rule.append(
                for_the_rule[-1].then("one rate serves every pair: the replicator", now[k] + growth)
            )
        results.append(for_the_rule[-1].formula.args[1])
    if str(average) in definitions:
        value = add(share * mean for share, mean in zip(now, means, strict=True))
        steps.insert(setting.actions, equation("the average expected payoff", average, value, DEFINITION))

    parts = [
        Stage(f"From the definitions, on {setting.actions} arms", tuple(steps)),
        Stage("This rule", tuple(for_the_rule)),
    ]
    if rates:
        chains, span = Chains("replicator"), algebra.read(setting.rule.high - setting.rule.low)
        claims = [("eq20", "(20)", "satisfies (9)")]
        if all(sympy.cancel(rate * span) == 1 for rate in rates.values()):
            claims.append(("eq21", "(21)", "is dominant"))
        simplex = [*shares[:-1], 1 - sum(shares[:-1])]
        proposed = (shares[0] + changes[0]).xreplace(values).xreplace({shares[-1]: simplex[-1]})
        for claim, label, condition in claims:
            chain = chains.steps(claim, label)
            require_same(
                chain, proposed, setting.actions, flows.proof_symbols(rates) | {"p": lambda i: simplex[i]}
            )
            parts.append(
                Stage(f"For every bandit, and every rule that, like this one, {condition}", tuple(chain))
            )
    return Derivation(
        tuple(parts), results[0], "In an infinite population, next round's share of arm 1 is", definitions
    )
