"""The result of a check, told as an argument."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from counterexamples.advice import NetSwitchingAt
from counterexamples.check import Example
from counterexamples.criteria.criterion import Criterion
from counterexamples.verdict import Verdict
from counterexamples.witness import present_arms
from symbolic.language.reals import Number, show, tidy
from symbolic.language.terms import FALSE, ZERO, Term
from symbolic.model.bandit_class import DESCRIPTIONS
from whyimitate.render.bandits import (
    SIGMA,
    assignments,
    bandit_table,
    counterexample_blocks,
    listed,
    rule_blocks,
)
from whyimitate.render.document import (
    Block,
    Code,
    Document,
    Formula,
    Inline,
    Items,
    Math,
    Para,
    Table,
    Verbatim,
    decimal,
    math,
    quantity,
)
from whyimitate.render.pictures import net_switching_picture, region_picture, worse_arm_picture
from whyimitate.results.check_findings import CheckFindings

if TYPE_CHECKING:
    from whyimitate.files.networks import Network

_LINE = Math("σ(y − x)", r"\sigma\,(y - x)")
_NET = Math("f(x, y) − f(y, x)", "f(x, y) - f(y, x)")
_STEP = Math("(h − p)/(1 − p)", "(h - p)/(1 - p)")
_ABOUT = Math("≈", r"\approx")
_DOMINANCE = {
    "dominant": " It is dominant: no improving rule gains more in any bandit or state (Proposition 1).",
    "degenerate": " It is degenerate: it never gains either (Corollary 1).",
    "neither": " It is neither degenerate nor dominant.",
}
_TWO_SAMPLES = {
    "p": "p_{#1}",
    "pi": r"\pi_{#1}",
    "S": "S_{#1}",
    "T": "T_{#1}",
    "variance": r"\mathrm{Var}(\pi)",
}
_ASYMMETRY = (
    "Why: Theorem 1 needs symmetric sampling, and here some sample others more often than they are "
    "sampled by them. Whoever is watched more spreads her action further, good or bad."
)
_LONGEST_LINE = 100
_LONGEST_REGION = 1_000
"""Nodes. A longer condition is left to the JSON."""


def report(result: CheckFindings) -> Document:
    blocks = rule_blocks(result.rule)
    if "z" in result.rule.parameters and not result.rule.reinforcement:
        blocks.append(
            Para("Here z is a parameter. For a second sampled payoff, add ", Code("--samples 2"), ".")
        )
    if "e" in result.rule.parameters:
        blocks.append(
            Para("Here e is a parameter. For the exponential function, write ", Code("exp(...)"), ".")
        )
    if result.network:
        blocks.append(Para(result.network.reading))
    if result.verdict is Verdict.NOT_A_RULE:
        blocks += [Para("Not a rule."), *_fault(result)]
    elif result.rule.parameters:
        blocks += _family(result)
    elif result.verdict is Verdict.IMPROVING:
        blocks += _improving(result)
        if result.rule.samples == 1 and not (result.rule.degrees or result.rule.reinforcement):
            blocks.append(net_switching_picture(result.rule))
    elif result.verdict is Verdict.NOT_IMPROVING:
        blocks += _not_improving(result)
    else:
        blocks += _undecided(result)
    is_settled = result.verdict in (Verdict.IMPROVING, Verdict.NOT_IMPROVING) or result.region is not None
    if is_settled and result.reason:
        blocks.append(Para(f"Left undecided: {result.reason}."))
    return Document(f"Is the rule improving? {result.verdict.replace('_', ' ').capitalize()}", blocks)


def _criterion(result: CheckFindings) -> Criterion:
    """For a rule, or a region, that is proved improving."""
    assert result.analysis.decision.criterion
    return result.analysis.decision.criterion


def _scope(result: CheckFindings) -> str:
    return result.scope.bandits.description


def _within(result: CheckFindings) -> str:
    everything = result.scope.bandits.is_everything
    return "" if everything else f" among {_scope(result).replace('every bandit', 'bandits')}"


def _fault(result: CheckFindings) -> Iterator[Block]:
    if fault := result.analysis.decision.fault:
        yield Verbatim(str(fault).replace("the rule", "The formula", 1))


def _improving(result: CheckFindings) -> Iterator[Block]:
    sampling = _criterion(result).states
    if result.network:
        symmetric = result.network.sampling.is_symmetric
        sampling = f"in any state of this graph, on which sampling is {'' if symmetric else 'not '}symmetric"
    yield Para(f"Improving. It never lowers the expected average payoff: on {_scope(result)}, {sampling}.")
    yield from _rate(result)
    yield from _proof(result)
    if (example := result.analysis.example) and result.simulation:
        yield Para("As a check, on this sample bandit:")
        yield bandit_table(example.bandit)
        yield Para(
            "Expected improvement is ", quantity(example.expected_improvement), f". {result.simulation}"
        )


def _rate(result: CheckFindings) -> Iterator[Block]:
    remark = _DOMINANCE.get(result.dominance or "", "")
    if result.rates and result.expected_improvement and result.mean_dynamic:
        yield Para("Its rates are ", *assignments(result.rates), ". Expected improvement is")
        yield Formula(math(result.expected_improvement, _TWO_SAMPLES, proof=True))
        yield Para("and in one round the share of arm ", Math("i", "i"), " grows by")
        yield Formula(math(result.mean_dynamic, _TWO_SAMPLES, proof=True))
        key = "S(i) and T(i) are the means of s and t under arm i."
        if "variance" in result.expected_improvement.names:
            key = "pi_bar and variance are their mean and variance over the population."
        yield Para(f"Here p(i) are the arms' shares and pi(i) their means; {key}")
    elif isinstance(result.sigma, Mapping):
        yield Para("Net switching between two actions is ", _LINE, f".{remark}")
        yield Table(["actions", SIGMA], [[pair, math(rate)] for pair, rate in result.sigma.items()])
    elif result.sigma is not None:
        rate = math(result.sigma) if isinstance(result.sigma, Term) else quantity(result.sigma)
        yield Para("Net switching ", _NET, " is ", _LINE, " with ", SIGMA, " = ", rate, f".{remark}")


def _proof(result: CheckFindings) -> Iterator[Block]:
    methods: dict[str, dict[str, None]] = {}
    for entry in result.obligations or ():
        methods.setdefault(entry.kind, {}).update(dict.fromkeys(entry.method.split(", ")))
    if methods:
        wording = _criterion(result).wording
        yield Table(["condition", "proved by"], [[wording(k), ", ".join(m)] for k, m in methods.items()])
    if result.theorems:
        command = Code(f"whyimitate verify {' '.join(result.theorems[:2])}")
        yield Para("The kernel's theorems carry these to every bandit and state; see ", command, ".")


def _witness(result: CheckFindings) -> Iterator[Block]:
    assert result.counterexample
    yield from counterexample_blocks(result.rule, result.counterexample)
    if result.simulation:
        yield Para(str(result.simulation))
    if worst := result.worst_found:
        size: list[Inline] = [
            "How large the harm can be: the worst bandit found loses about ",
            decimal(-worst.expected_improvement, 2),
            " in a round.",
        ]
        if result.bound is not None:
            size += [" It is proved that none loses more than ", decimal(-result.bound, 2), "."]
        yield Para(*size)


def _not_improving(result: CheckFindings) -> Iterator[Block]:
    found, example = result.counterexample, result.analysis.example
    assert found
    assert example
    arms = present_arms(found)
    between_two = len(arms) == 2 and not result.network and not example.reaches_unplayed_arm
    harm = "favours the worse arm" if between_two else "lowers the average payoff"
    yield Para(f"Not improving{_within(result)}. In this bandit it {harm}:")
    yield from _witness(result)
    yield from _why(result, example)
    yield from _what_remains(result)
    if between_two and found.counts:
        pair = (arms[0], arms[1])
        yield net_switching_picture(result.rule, pair)
        yield worse_arm_picture(result.rule, found.arms, pair)


def _why(result: CheckFindings, example: Example) -> Iterator[Block]:
    if result.rule.reinforcement:
        where = "at p and at 1 − p" if result.rule.actions == 2 else "at every p"
        yield Para(
            "Why: with h the new chance, the step ", _STEP,
            f" must be a + bx, with b ≥ 0 and the same a and b {where}. That is so for ", Code("cross"), ".",
        )  # fmt: skip
        if len(example.bandit) > 2 and not result.rule.actions:
            yield Para("If there are only two actions, add ", Code("--actions 2"), ", which asks less.")
    elif result.advice.holds_if_symmetric:
        yield Para(_ASYMMETRY)
    elif result.advice.readings and not example.reaches_unplayed_arm:
        yield Para(
            "Why: net switching must be ", _LINE, " for one ", SIGMA, " ≥ 0 (Theorem 1). It is ",
            *listed(map(_reading, result.advice.readings), "; and "), ".",
        )  # fmt: skip
    elif example.strays:
        yield Para(
            "Why: an improving rule never takes up an action that it has neither played nor seen, since that "
            "action may be the worst (Lemma 1)."
        )
    elif result.rule.degrees:
        fault: list[Inline] = ["is not ", _LINE, " for any ", SIGMA, " ≥ 0."]
        fault = fault if result.bandits == "all" else ["runs the wrong way."]
        yield Para("Why: on some edge, net switching weighted by the chances of sampling ", *fault)
    elif result.network and not result.network.sampling.is_symmetric and result.bandits == "all":
        yield Para(_ASYMMETRY, " To judge the rule apart from that, leave out ", Code("--graph"), ".")


def _reading(reading: NetSwitchingAt) -> list[Inline]:
    x, y, net = reading
    rate: list[Inline] = [", which takes ", SIGMA, *_is(tidy(net / (y - x)))] if x != y else []
    level: list[Inline] = ["about ", decimal(net)] if show(net).is_long else [quantity(net)]
    return [*level, " at ", *assignments({"x": x, "y": y}), *rate]


def _is(value: Number) -> list[Inline]:
    shown = show(value)
    is_short = shown.exact and not shown.is_long
    return [" = ", quantity(value)] if is_short else [" ", _ABOUT, " ", decimal(value)]


def _what_remains(result: CheckFindings) -> Iterator[Block]:
    advice, within = result.advice, _within(result)
    if advice.family_classes:
        yield from _classes("every member that is a rule", advice.family_classes)
        return
    within += " for that member" if result.rule.parameters else ""
    if advice.holds_without_mutation:
        yield Para(f"Still holds{within}: without the mutation, the rule is improving.")
        return
    if advice.holds_if_symmetric and result.network:
        yield from _on_a_graph(result, result.network, within)
    elif advice.classes:
        yield from _classes("that member" if result.rule.parameters else "it", advice.classes)
    if result.nearby is not None:
        proviso = " under symmetric sampling" if result.network else ""
        yield Para(f"A nearby rule that is improving{proviso}: ", math(result.nearby))
        if result.network and not result.network.sampling.is_symmetric:
            yield Para(
                "Sampling on this graph is not symmetric, so check that rule on it for a further repair."
            )


def _on_a_graph(result: CheckFindings, network: Network, within: str) -> Iterator[Block]:
    """For a rule that is improving under symmetric sampling."""
    holds = "the expected average, weighted by degree, never falls"
    if network.directed:
        holds = "the rule is improving under symmetric sampling"
    yield Para(f"Still holds{within}: {holds}.")
    noise = "" if result.rule.mutation == ZERO else ", mutation included,"
    repair = f"Repair: multiply the chance of copying someone{noise} by "
    if network.directed or any(len(set(row.values())) > 1 for row in network.sampling.rows):
        yield Para(repair, Code("min(1, chance that she samples you / chance that you sample her)"), ".")
    else:
        option = Code("--degrees own_degree,other_degree")
        yield Para(repair, Code("min(1, own_degree/other_degree)"), ", and check it with ", option, ".")


def _classes(subject: str, classes: tuple[str, ...]) -> Iterator[Block]:
    *others, last = (DESCRIPTIONS[key] for key in classes)
    places = f"{', on '.join(others)}, and on {last}" if others else last
    skew = " So symmetric noise is safe, whatever its size on each arm. It is skew that misleads the rule."
    yield Para(f"Still holds: {subject} is improving on {places}.{skew if 'symmetric' in classes else ''}")


def _undecided(result: CheckFindings) -> Iterator[Block]:
    timed_out = result.analysis.decision.timed_out
    hint: list[Inline] = [" A longer ", Code("--timeout"), " may help."] if timed_out else []
    yield Para(f"Undecided: {result.reason}.", *hint)


def _family(result: CheckFindings) -> Iterator[Block]:
    if result.verdict is Verdict.IMPROVING:
        yield Para("Every member that the conditions allow is a rule.")
        yield from _improving(result)
        return
    if result.region == FALSE:
        yield Para(f"Not improving{_within(result)}, whatever the values of the parameters.")
    elif result.region is not None:
        sampling = "on this graph" if result.network else _criterion(result).sampling
        yield Para(
            f"It depends. The formula is a rule, and improving on {_scope(result)} {sampling}, exactly when"
        )
        yield from _condition(result.region)
        yield from _rate(result)
        yield from _proof(result)
    else:
        yield from _partly_settled(result)
    if result.counterexample and result.counterexample.parameters:
        yield Para(
            "The member with ", *assignments(result.counterexample.parameters), " does harm in this bandit:"
        )
        yield from _witness(result)
        yield from _what_remains(result)
    elif result.point:
        values = {key: value for key, value in result.point.items() if key in result.rule.parameters}
        yield Para("The member with ", *assignments(values), " is not a rule.")
        yield from _fault(result)
    if result.region not in (None, FALSE) and (figure := region_picture(result.rule, result.region)):
        yield figure


def _partly_settled(result: CheckFindings) -> Iterator[Block]:
    if result.verdict is Verdict.DEPENDS and result.member:
        yield Para("It depends: the member with ", *assignments(result.member), " is improving.")
        yield Para(f"The exact region was not found: {result.reason}.")
    else:
        yield from _undecided(result)
    if result.necessary is not None:
        yield Para("Every improving member meets this condition:")
        yield from _condition(result.necessary)


def _condition(condition: Term) -> Iterator[Block]:
    if condition.size > _LONGEST_REGION:
        yield Para("a condition too long to print, which ", Code("--json"), " gives in full.")
    elif condition.size > _LONGEST_LINE and condition.op in ("and", "or"):
        yield Para("all of these hold:" if condition.op == "and" else "one of these holds:")
        yield Items([math(part) for part in condition.args])
    else:
        yield Formula(math(condition))
