"""`check`: is this a rule, and can it ever make a population worse off?"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Unpack

from counterexamples.check import Examination, examine
from counterexamples.decision import Verdict, undecided
from counterexamples.networks import Graph
from counterexamples.scope import Scope
from symbolic.conditions.classes import BanditClass
from symbolic.errors import InputError
from symbolic.language.algebra import simplify
from symbolic.language.exact import value_at
from symbolic.language.reading import read_whole
from symbolic.language.reals import Number, Unsettled, tidy
from symbolic.language.terms import Term
from symbolic.model.rule import Rule, RuleOptions
from whyimitate.files.layout import Layout
from whyimitate.isolation import TimedOut, read_timeout, run_isolated
from whyimitate.results.check import CheckResult

if TYPE_CHECKING:
    from whyimitate.files.networks import Network
    from whyimitate.simulator.crosscheck import CrossCheck

DEFAULT_TIMEOUT = 20


def check(
    rule: object,
    *,
    bandits: str = "all",
    support: object = None,
    graph: object = None,
    directed: bool = False,
    undirected: bool = False,
    columns: object = None,
    sheet: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    **options: Unpack[RuleOptions],
) -> CheckResult:
    """Decide whether a rule, or which members of a family, can never lower the expected average payoff.

    `bandits` and `support` narrow the class of bandits. `graph` is a file's path, a NetworkX graph
    or a sampling matrix. The other options are those of `Rule`.
    """
    read, seconds, seed = Rule.read(rule, **options), read_timeout(timeout), read_whole(seed, "seed")
    bandit_class = BanditClass.read(bandits, support)
    bandit_class.require_within(read)
    if read.samples > 2:
        hint = "For more, counterexamples searches for harm, and evaluate and simulate take your own bandit."
        raise InputError(f"check decides rules that observe one or two others, not {read.samples}", hint=hint)
    if read.samples > 1 and (graph is not None or not bandit_class.is_everything):
        raise InputError("--samples 2 is decided over all bandits and an infinite population only")
    with Layout(columns, sheet) as layout:
        network = _network(graph, directed, undirected, layout)
    scope = Scope(bandit_class, Graph(network.nodes, network.sampling) if network else None)
    try:
        examination = run_isolated(examine, read, scope, seconds=seconds)
    except TimedOut:
        examination = Examination(undecided("time ran out"))
    decision, forms = examination.decision, examination.closed_forms
    sigma = {f"{i + 1},{j + 1}": _value(rate) for (i, j), rate in (decision.sigma or {}).items()}
    return CheckResult(
        rule=read,
        verdict=decision.verdict,
        method=decision.method,
        reason=decision.fault.cause
        if decision.verdict is Verdict.NOT_A_RULE and decision.fault
        else decision.reason,
        sigma=sigma["1,2"] if sigma and not (read.uses_actions and read.actions) else sigma or None,
        dominance=_dominance(read, scope, decision.sigma) if decision.sigma else None,
        rates={"s": forms.s} | ({"t": forms.t} if forms.t else {}) if forms else None,
        expected_improvement=forms.expected_improvement if forms else None,
        mean_dynamic=forms.mean_dynamic if forms else None,
        region=decision.region,
        necessary=decision.necessary,
        member=decision.member,
        counterexample=decision.counterexample,
        point=decision.point,
        still_holds=examination.still_holds,
        nearby=examination.nearby,
        theorems=_theorems(read, scope) if decision.discharged else None,
        obligations=decision.discharged or None,
        simulation=_simulated(examination, seed),
        bandits=bandit_class.name,
        support=bandit_class.support,
        graph=_rows_by_name(network) if network else None,
        scope=scope,
        examination=examination,
        network=network,
    )


def _theorems(rule: Rule, scope: Scope) -> tuple[str, ...] | None:
    """The ledger's entries that carry a rule's pointwise conditions to every bandit and population."""
    if rule.samples > 1:
        return ("two-samples.sufficiency",)
    if scope.graph and scope.graph.one_way_edge:
        return None  # they assume symmetric sampling, so the method names another argument
    general = ("schlag.lemma1", "schlag.eq7")
    return (
        ("schlag.theorem1", *general, "schlag.eq10", "schlag.eq17")
        if scope.bandits.is_everything
        else general
    )


def _network(graph: object, directed: bool, undirected: bool, layout: Layout) -> Network | None:
    if graph is None:
        if directed or undirected:
            raise InputError("--directed and --undirected say how to read a graph, but there is no --graph")
        return None
    from whyimitate.files.networks import read_network

    network = read_network(graph, directed=directed, undirected=undirected, layout=layout)
    if not any(network.sampling.rows):
        raise InputError("nobody in this graph has anyone to sample")
    return network


def _rows_by_name(network: Network) -> dict[str, dict[str, Number]]:
    nodes, rows = network.nodes, network.sampling.rows
    return {
        node: {nodes[d]: chance for d, chance in row.items()} for node, row in zip(nodes, rows, strict=True)
    }


def _value(term: Term) -> Number | Term:
    return term if term.names else tidy(value_at(term, {}))


def _dominance(rule: Rule, scope: Scope, sigma: Mapping[tuple[int, int], Term]) -> str | None:
    """Corollary 1 and Proposition 1. For a family it is said only if it is the same for all members."""
    fractions = [_value(simplify(rate * (rule.high - rule.low))) for rate in sigma.values()]
    if any(isinstance(fraction, Term) for fraction in fractions):
        return None
    try:
        if all(fraction == 1 for fraction in fractions):
            return "dominant" if scope.ranks_by_sigma(rule) else None
        return "neither" if any(fractions) else "degenerate"
    except Unsettled:
        return None


def _simulated(examination: Examination, seed: int) -> CrossCheck | None:
    from whyimitate.simulator.crosscheck import cross_check

    if (trial := examination.trial) is None:
        return None
    return cross_check(trial.rule, trial.bandit, trial.population, trial.expected_improvement, seed)
