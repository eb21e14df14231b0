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
    equation,
)
from symbolic.language.terms import Term, add, compare, rewrite


def expected_improvement(
    setting: SymbolicSetting, deadline: Deadline, *, in_full: bool = False
) -> Derivation:
    """`in_full` adds the whole of the paper's proof of (7)."""
    flows = Flows(setting, deadline, is_finite=True)
    eip, size, algebra = setting.fresh("EIP"), setting.fresh("N"), flows.algebra
    steps = _from_the_definition(flows)
    by_pair = [part for i, j in combinations(setting.numbers, 2) for part in _pair(flows, i, j, setting.size)]
    if setting.has_any_number_of_arms:
        brief = add(algebra.summed("ij", flows.valued(part) / 2) for part in _pair(flows, I, J, size))
        steps += (
            [] if brief == steps[-1].formula.args[1] else [steps[-1].then("substitute", brief, CANCELLATION)]
        )
        parts = [flows.stage("The flow between two arms", opening=True), _stage(flows, steps)]
        written = _substituted(flows, by_pair)
        parts.append(flows.stage("With two arms", equation("the same sum", eip, written, CANCELLATION)))
    else:
        brief = written = _substituted(flows, by_pair)
        steps.append(steps[-1].then(f"on {setting.actions} arms", add(by_pair), DEFINITION))
        steps += [] if brief == add(by_pair) else [steps[-1].then("substitute", brief, CANCELLATION)]
        parts = [flows.stage("The flow between two arms", opening=True), _stage(flows, steps)]
    if flows.is_imitating and setting.rule.samples == 1:
        parts.append(_proved(flows, flows.explicit(written), in_full))
    definitions = {} if setting.arms else setting.means
    if not (setting.counts or setting.has_any_number_of_arms):
        definitions[str(size)] = add(map(setting.count, setting.numbers))
    meaning = "Under random sampling, the expected improvement is"
    return Derivation(
        tuple(parts), flows.explicit(brief), meaning, definitions, brief=compare(eip, "==", brief)
    )


def _stage(flows: Flows, steps: list[DerivationStep]) -> Stage:
    setting = flows.setting
    population = ("Of ", setting.fresh("N"), " individuals, ", setting.count(I), " play arm ", I, ". ")
    return Stage("Expected improvement", tuple(steps), (*population, *flows.meaning))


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
    first = equation(
        "each move gains the difference of the means", setting.fresh("EIP"), moves, DEFINITION, "(3)"
    )
    paired = add(flows.algebra.summed("ij", part / 2) for part in both_ways)
    label = "(7)" if flows.is_imitating and setting.rule.samples == 1 else ""
    return [first, first.then("pair each move with its reverse", paired, CANCELLATION, label)]


def _substituted(flows: Flows, parts: list[Term]) -> Term:
    algebra, setting = flows.algebra, flows.setting
    values = [setting.with_means(flows.valued(part)) for part in parts]
    forms = [add(algebra.factored(algebra.read(value)) for value in values)]
    if setting.arms:
        forms.append(algebra.factored(algebra.read(add(values))))
    shortest = min(forms, key=lambda form: form.size)
    require_equal(add(values), shortest)
    return shortest


def _proved(flows: Flows, result: Term, in_full: bool) -> Stage:
    """The kernel's theorems for every sampling procedure, which must give the result under random sampling."""
    setting, read, rates = flows.setting, flows.algebra.read, flows.rates()
    chains, counts = (
        Chains("sufficiency" if rates else "improvement"),
        list(map(setting.count, setting.numbers)),
    )
    symbols: Symbols = {
        **flows.proof_symbols(rates),
        "N": lambda: read(setting.size),
        "meet": lambda i, j: read(counts[i] * (counts[j] - int(i == j)) / (setting.size - 1)),
    }
    steps = [chains.conclusion("eq7", "for every rule that only copies", "(7)")]
    if in_full:
        steps = [
            chains.definition("entrant", "what an entrant expects next round"),
            chains.definition("meet", ("how many players of ", I, " sample players of ", J)),
            chains.definition("gain", ("what a player of ", I, " expects from sampling one of ", J)),
            *chains.steps("mean_gain"),
            *chains.steps("eq7", "(7)"),
        ]
    require_same(steps, read(result), setting.actions, symbols)
    meetings: tuple[str | Term, ...] = ("Let ", applied("meet", I, J), " players of ", I)
    meetings += (" sample players of ", J, ", in expectation.")
    if rates:
        steps += [
            chains.conclusion(
                "eq10", ("net switching is linear, with the slope ", applied("sigma", I, J)), "(10)"
            ),
            chains.conclusion("eq17", "so no term is negative", "(17)"),
        ]
        require_same(steps, read(result), setting.actions, symbols)
    if in_full:
        c, d = (Term("name", label=letter) for letter in "cd")
        meetings = ("Individual ", c, " plays ", applied("s", c), ", and samples ", d, " with the chance ")
        meetings += (applied("Pr", c, d), ".")
    return Stage("Under any symmetric sampling procedure", tuple(steps), meetings)
