"""`check`: is this a rule, and can it ever make a population worse off?"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Unpack

from counterexamples.advice import Advice
from counterexamples.check import Analysis, Example, analyse
from counterexamples.scope import CheckScope, Graph
from counterexamples.verdict import OUT_OF_TIME, Decision, Verdict
from symbolic.deadline import TIME_RAN_OUT, Deadline
from symbolic.errors import InputError
from symbolic.language.exact import value_at
from symbolic.language.reading import read_whole
from symbolic.language.reals import Number, tidy
from symbolic.language.terms import Term, name, subterms
from symbolic.model.bandit_class import BanditClass
from symbolic.model.reinforcement import BY_OUTCOME
from symbolic.model.rule import Rule, RuleOptions
from whyimitate.files.layout import Layout
from whyimitate.isolation import TimedOut, read_timeout, run_isolated, time_limit
from whyimitate.results.check import CheckResult
from whyimitate.results.result import spares_inputs

if TYPE_CHECKING:
    from whyimitate.files.networks import Network
    from whyimitate.simulator.crosscheck import CrossCheck

DEFAULT_TIMEOUT = 20


@spares_inputs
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
    seconds, seed = read_timeout(timeout), read_whole(seed, "seed")
    deadline, read = Deadline.after(seconds), Rule.read(rule, **options)
    bandit_class = BanditClass.read(bandits, support)
    bandit_class.require_within(read)
    if support is None:
        _refuse_two_valued_payoffs(read)
    network, scope = None, CheckScope(bandit_class)
    reached = [Analysis(OUT_OF_TIME)]
    with suppress(TimeoutError, TimedOut):
        with time_limit(seconds), Layout(columns, sheet) as layout:
            network = _network(graph, directed, undirected, layout)
        scope = CheckScope(bandit_class, Graph(network.nodes, network.sampling) if network else None)
        whole = run_isolated(analyse, read, scope, seconds=deadline.remaining, on_progress=reached.append)
        reached.append(whole)
    analysis = reached[-1]
    decision, forms, advice = analysis.decision, analysis.closed_forms, analysis.advice
    sigma = {f"{i + 1},{j + 1}": _value(rate) for (i, j), rate in (decision.sigma or {}).items()}
    return CheckResult(
        rule=read,
        verdict=decision.verdict,
        method=decision.method,
        reason=_reason(read, decision, advice, deadline),
        sigma=sigma["1,2"] if sigma and not (read.uses_actions and read.actions) else sigma or None,
        dominance=analysis.dominance,
        rates={"s": forms.s} | ({"t": forms.t} if forms.t else {}) if forms else None,
        expected_improvement=forms.expected_improvement if forms else None,
        mean_dynamic=forms.mean_dynamic if forms else None,
        region=decision.region,
        necessary=decision.necessary,
        member=decision.member,
        counterexample=decision.counterexample,
        worst_found=analysis.worst_found,
        bound=advice.bound,
        point=decision.point,
        still_holds=advice.still_holds,
        nearby=None if read.parameters else advice.nearby,
        theorems=decision.criterion.ledger_ids if decision.criterion else None,
        obligations=decision.discharged or None,
        simulation=_simulated(analysis.example, seed) if analysis.example else None,
        bandits=bandit_class.name,
        support=bandit_class.support,
        graph=network.chances if network else None,
        scope=scope,
        analysis=analysis,
        advice=advice,
        network=network,
    )


def _refuse_two_valued_payoffs(rule: Rule) -> None:
    """A rule that asks `x == 1` was probably written for payoffs that are never in between."""
    payoffs, ends = {name("x"), name("y")}, {rule.low, rule.high}
    uses = [node for node in subterms(rule.formula) if payoffs.intersection(node.args)]
    tests = [node for node in uses if node.op in ("==", "!=") and ends.intersection(node.args)]
    is_by_outcome = rule.reinforcement and rule.formula.op == "if" and rule.formula.args[0] in tests
    if tests and (is_by_outcome or tests == uses):
        two_valued = f"add --support {rule.low},{rule.high}"
        if rule.reinforcement:
            two_valued = f"scale them to 0 and 1, and write {BY_OUTCOME}"
        raise InputError(
            f"the rule asks whether {tests[0]}, but payoffs range over all of {rule.low}..{rule.high}",
            tests[0].place,
            f"If they take only those two values, {two_valued}. "
            f"Otherwise test with an inequality, such as x >= {rule.high} or x <= {rule.low}.",
        )


def _reason(rule: Rule, decision: Decision, advice: Advice, deadline: Deadline) -> str | None:
    if decision.verdict is Verdict.NOT_A_RULE and decision.fault:
        return decision.fault.cause
    reasons = [decision.reason] if decision.reason else []
    if advice.left_open and not rule.parameters:
        cause = f": {TIME_RAN_OUT}" if deadline.timed_out else ""
        reasons.append(f"it was not settled whether it is improving {', or '.join(advice.left_open)}{cause}")
    return "; ".join(reasons) or None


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


def _value(term: Term) -> Number | Term:
    return term if term.names else tidy(value_at(term, {}))


def _simulated(example: Example, seed: int) -> CrossCheck | None:
    from whyimitate.simulator.crosscheck import cross_check

    return cross_check(
        example.rule,
        example.bandit,
        example.population,
        example.expected_improvement,
        seed,
        until_visible=True,
    )
