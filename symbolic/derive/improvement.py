"""Expected improvement: from (3) to (7), and on to a rule's closed form."""

from __future__ import annotations

from itertools import combinations

from symbolic.deadline import Deadline
from symbolic.derive.algebra import require_equal
from symbolic.derive.chains import Chains, Symbols, require_same
from symbolic.derive.flows import Flows, copying, net_flow, straying
from symbolic.derive.setting import I, J, SymbolicSetting
from symbolic.derive.steps import (
    CANCELLATION,
    DEFINITION,
    Derivation,
    DerivationStep,
    Stage,
    applied,
    continued,
    equation,
    sentence,
)
from symbolic.language.terms import Term, add, compare, name, rewrite


def expected_improvement(setting: SymbolicSetting, deadline: Deadline, *, in_full: bool) -> Derivation:
    """`in_full` adds the whole of the paper's proof of (7)."""
    flows, eip, size = Flows(setting, deadline, is_finite=True), setting.fresh("EIP"), setting.fresh("N")
    steps = _from_the_definition(flows)
    by_pair = [part for i, j in combinations(setting.numbers, 2) for part in _pair(flows, i, j, setting.size)]
    if setting.has_any_number_of_arms:
        brief = add(flows.algebra.summed("ij", flows.valued(part) / 2) for part in _pair(flows, I, J, size))
    else:
        brief = _substituted(flows, by_pair)
        steps = continued(steps, f"on {setting.actions} arms", add(by_pair), DEFINITION)
    steps = continued(steps, "substitute", brief, CANCELLATION)
    population = sentence(
        "Of {} individuals, {} play arm {}. Each samples at random.", size, setting.count(I), I
    )
    parts = [flows.opening_stage(), Stage("Expected improvement", tuple(steps), population)]
    if setting.has_any_number_of_arms:
        listed = _substituted(flows, by_pair)
        parts.append(
            flows.stage("With two arms", equation("the sum has one pair", eip, listed, CANCELLATION))
        )
    if flows.is_imitating and setting.rule.samples == 1:
        parts.append(_proved(flows, add(by_pair), in_full))
    definitions = {} if setting.arms else setting.means
    if not (setting.counts or setting.has_any_number_of_arms):
        definitions[str(size)] = add(map(setting.count, setting.numbers))
    result = setting.with_means(flows.explicit(brief))
    meaning = "Under random sampling, the expected improvement is"
    return Derivation(tuple(parts), result, meaning, definitions, brief=compare(eip, "==", brief))


def _pair(flows: Flows, i: Term, j: Term, size: Term) -> list[Term]:
    """What the moves between two arms gain, both ways together."""
    setting = flows.setting
    first, second, gap = setting.count(i), setting.count(j), setting.mean(j) - setting.mean(i)
    copied = first * second * net_flow(i, j) * gap / (size * (size - 1))
    strayed = (first * straying(i, j) - second * straying(j, i)) * gap / size
    return [copied] if flows.is_imitating else [copied, strayed]


def _from_the_definition(flows: Flows) -> list[DerivationStep]:
    setting, size = flows.setting, flows.setting.fresh("N")

    def one_way(i: Term, j: Term) -> list[Term]:
        gap = setting.mean(j) - setting.mean(i)
        copied = setting.count(i) * setting.count(j) * copying(i, j) * gap / (size * (size - 1))
        return [copied] if flows.is_imitating else [copied, setting.count(i) * straying(i, j) * gap / size]

    both_ways, net = _pair(flows, I, J, size), {net_flow(I, J): copying(I, J) - copying(J, I)}
    require_equal(add([*one_way(I, J), *one_way(J, I)]), rewrite(add(both_ways), lambda t: net.get(t, t)))
    moves = add(flows.algebra.summed("ij", part) for part in one_way(I, J))
    paired = add(flows.algebra.summed("ij", part / 2) for part in both_ways)
    first = equation("the gain from each move", setting.fresh("EIP"), moves, DEFINITION, "(3)")
    label = "(7)" if flows.is_imitating and setting.rule.samples == 1 else ""
    return [first, first.then("pair each move with its reverse", paired, CANCELLATION, label)]


def _substituted(flows: Flows, parts: list[Term]) -> Term:
    values = [flows.setting.with_means(flows.valued(part)) for part in parts]
    forms = [add(map(flows.algebra.product_form, values))]
    if flows.setting.arms:
        forms.append(flows.algebra.product_form(add(values)))
    return min(forms, key=lambda form: form.size)


def _proved(flows: Flows, result: Term, in_full: bool) -> Stage:
    """The kernel's general theorems, which under random sampling must give the result."""
    setting, rates = flows.setting, flows.rates()
    chains = Chains("sufficiency" if rates else "improvement")
    counts = [setting.count(arm) for arm in setting.numbers]
    symbols: Symbols = {
        **flows.proof_symbols(rates),
        "N": lambda: setting.size,
        "meet": lambda i, j: counts[i] * (counts[j] - int(i == j)) / (setting.size - 1),
    }
    opening = sentence("In expectation, {} players of {} sample players of {}.", applied("meet", I, J), I, J)
    steps = [chains.conclusion("eq7", "for every rule that only copies", "(7)")]
    if in_full:
        c, d = name("c"), name("d")
        words = "Individual {} plays {}, and samples {} with the chance {}."
        opening, steps = sentence(words, c, applied("s", c), d, applied("Pr", c, d)), _equation_7(chains)
    require_same(steps[-1], result, setting.actions, symbols)
    if rates:
        linear = sentence("net switching is linear, with the slope {}", applied("sigma", I, J))
        steps.append(chains.conclusion("eq10", linear, "(10)"))
        steps.append(chains.conclusion("eq17", "so no term is negative", "(17)"))
        require_same(steps[-1], flows.at_rates(result, rates), setting.actions, symbols)
    return Stage("Under any symmetric sampling procedure", tuple(steps), opening)


def _equation_7(chains: Chains) -> list[DerivationStep]:
    return [
        chains.definition("entrant", "what an entrant expects next round"),
        chains.definition("meet", sentence("how many players of {} sample players of {}", I, J)),
        chains.definition("gain", sentence("what a player of {} expects from sampling one of {}", I, J)),
        *chains.steps("mean_gain"),
        *chains.steps("eq7", "(7)")[1:],
    ]
