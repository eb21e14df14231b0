"""Expected improvement: from (2), (3) and (4) to (7), and on to a rule's closed form."""

from __future__ import annotations

import sympy

from symbolic.deadline import Deadline
from symbolic.derive.chains import Chains, Symbols, require_same
from symbolic.derive.setting import SymbolicSetting
from symbolic.derive.steps import DEFINITION, Derivation, DerivationStep, Stage, applied, equation
from symbolic.derive.switching import Flows
from symbolic.language.sympy_terms import Expression
from symbolic.language.terms import Term, add


def expected_improvement(setting: SymbolicSetting, deadline: Deadline) -> Derivation:
    flows = Flows(setting, deadline)
    algebra, size, eip = flows.algebra, setting.fresh("N"), setting.fresh("EIP")
    counts = [algebra.read(count) for count in setting.counts or setting.indexed("m")]
    everyone = sum(counts)
    shorthand = {} if setting.counts else {counts[-1]: algebra.read(size) - sum(counts[:-1])}

    def meeting(i: int, j: int) -> Expression:
        return counts[i] / everyone * (counts[j] - int(i == j)) / (everyone - 1)

    def written(parts: list[Expression]) -> Term:
        return add(algebra.factored(part, shorthand) for part in parts)

    shares = [count / everyone for count in counts]
    changes = [flows.next_share(k, meeting) - shares[k] for k in flows.arms]
    improvement = flows.by_pair(sum(change * mean for change, mean in zip(changes, flows.means, strict=True)))
    next_shares = [applied("next_p", arm + 1) for arm in flows.arms]
    means = [algebra.write(mean) for mean in flows.means]
    now = [written([share]) for share in shares]

    steps = flows.mean_steps()
    for following, share, change in zip(next_shares, now, changes, strict=True):
        reason = "add up who meets whom under random sampling, and who then moves"
        steps.append(equation(reason, following, share + written(flows.by_pair(change)), label="(4)"))
    gains = add(
        (following - share) * mean for following, share, mean in zip(next_shares, now, means, strict=True)
    )
    steps.append(equation("next round's expected payoff, less this round's", eip, gains, DEFINITION, "(3)"))
    reason = "substitute, and factor the terms of each pair of arms"
    steps.append(steps[-1].then(reason, written(improvement), label="(7)" if flows.is_imitating else ""))

    for_the_rule, values, rates = flows.for_the_rule()
    addends = [flows.with_means(part.xreplace(values)) for part in improvement]
    result = written(addends)
    if setting.arms:
        result = min(result, written([sum(addends)]), key=lambda term: term.size)
    for_the_rule.append(equation("substitute in the expected improvement, and factor", eip, result))
    definitions = {} if setting.arms else flows.definitions
    if not setting.counts:
        definitions[str(size)] = algebra.write(everyone)

    parts = [
        Stage(f"From the definitions, on {setting.actions} arms", tuple(steps)),
        Stage("This rule", tuple(for_the_rule)),
    ]
    if flows.is_imitating:
        chains = Chains("sufficiency" if rates else "improvement")
        symbols: Symbols = {
            **flows.proof_symbols(rates),
            "N": lambda: everyone,
            "meet": lambda i, j: everyone * meeting(i, j),
        }
        parts.insert(
            1, Stage("For every population, bandit and symmetric sampling procedure", _equation_7(chains))
        )
        require_same(parts[1].steps, sum(improvement), setting.actions, symbols)
        if rates:
            chain = (*chains.steps("eq10", "(10)"), *chains.steps("eq17", "(17)"))
            require_same(chain, sympy.Add(*improvement).xreplace(values), setting.actions, symbols)
            parts.append(Stage("For every rule that, like this one, satisfies (9)", chain))
    return Derivation(tuple(parts), result, "Under random sampling, the expected improvement is", definitions)


def _equation_7(chains: Chains) -> tuple[DerivationStep, ...]:
    return (
        chains.definition("entrant", "what an entrant expects next round"),
        chains.definition("meet", "how much the players of i sample the players of j"),
        chains.definition("gain", "what a player of i expects from sampling a player of j"),
        *chains.steps("mean_gain"),
        *chains.steps("eq7", "(7)"),
    )
