"""The inputs that a result saves beside its figures, read back as strictly as when they were typed."""

from __future__ import annotations

from typing import Any

from counterexamples.scope import Graph
from symbolic.errors import InputError
from symbolic.language.reading import read_fraction, read_whole
from symbolic.model.bandit import Bandit
from symbolic.model.bandit_class import BanditClass
from symbolic.model.population import NAMED_SAMPLING, InfinitePopulation, MatrixSampling, Population
from symbolic.model.reinforcement import MixedAction
from symbolic.model.rule import Rule
from whyimitate.api.recheck.audit import Audit
from whyimitate.files.networks import Network
from whyimitate.results.result import plain_data

_RULE_OPTIONS = {
    "payoffs": object,
    "own": str,
    "other": str,
    "set": dict,
    "where": str,
    "clip": bool,
    "actions": int,
    "mutation": object,
    "general": bool,
    "samples": int,
    "degrees": object,
    "reinforcement": bool,
    "chance": str,
}


def saved_rule(audit: Audit) -> Rule:
    """An object with `formula` and the options of `Rule`, or a formula with the options beside it."""
    if isinstance(audit.need("rule"), dict):
        saved = audit.part("rule")
        rule = Rule(saved.need("formula"), **rule_options(saved))
    else:
        rule = Rule(audit.need("rule"), **rule_options(audit))
    audit.inputs.update(rule.as_options())
    return rule


def rule_options(audit: Audit) -> dict[str, Any]:
    return {key: audit.get(key, kind) for key, kind in _RULE_OPTIONS.items() if key in audit}


def saved_class(audit: Audit) -> BanditClass:
    bandits = BanditClass.read(audit.get("bandits", str) or "all", audit.get("support"))
    if not bandits.is_everything:
        audit.inputs["bandits"] = bandits.description
    return bandits


def saved_graph(audit: Audit) -> Graph | None:
    """For each node, the chance that she samples each other node."""
    if (saved := audit.get("graph", dict)) is None:
        return None
    positions, rows = {node: position for position, node in enumerate(saved)}, []
    for node, row in saved.items():
        if not isinstance(row, dict) or node in row or not row.keys() <= positions.keys():
            raise InputError(f"in the graph, node {node} must sample other nodes of the graph")
        rows.append({positions[other]: read_fraction(p, "a chance in the graph") for other, p in row.items()})
        if row and (sum(rows[-1].values()) != 1 or min(rows[-1].values()) <= 0):
            raise InputError(f"in the graph, the chances of node {node} must be positive and sum to 1")
    if not any(rows):
        raise InputError("nobody in the graph has anyone to sample")
    audit.inputs["graph"] = f"{len(rows)} nodes"
    return Graph(tuple(saved), MatrixSampling(tuple(rows)))


def saved_state(audit: Audit, rule: Rule, arms: int, graph: Graph | None) -> Population | InfinitePopulation:
    """With no state given, one individual plays each arm."""
    if rule.reinforcement:
        return MixedAction.read(audit.need("chances"), arms)
    if graph:
        placement = audit.need("placement", dict)
        if placement.keys() != set(graph.nodes):
            raise InputError("the placement must give an arm to each node of the graph, and to nobody else")
        seats = [read_whole(placement[node], f"the arm of node {node}", least=1) - 1 for node in graph.nodes]
        if max(seats) >= arms:
            raise InputError(f"the placement uses arm {max(seats) + 1}, but the bandit has {arms} arms")
        return Population.placed(seats, arms, graph.sampling)
    if "shares" in audit:
        return InfinitePopulation.read(audit.get("shares"), arms)
    if (sampling := audit.get("sampling", str) or "random") not in NAMED_SAMPLING:
        raise InputError(f"sampling must be one of {', '.join(NAMED_SAMPLING)}, not {sampling!r}")
    return Population.read(audit.get("counts") if "counts" in audit else [1] * arms, arms, sampling)


def state_inputs(bandit: Bandit, state: Population | InfinitePopulation) -> dict[str, object]:
    arms = [", ".join(f"{x}:{p}" for x, p in arm) if arm.is_finite else plain_data(arm) for arm in bandit]
    if isinstance(state, InfinitePopulation):
        return {"arms": arms, "chances" if isinstance(state, MixedAction) else "shares": state.shares}
    return {"arms": arms, "counts": state.counts, "sampling": state.sampling.name}


def as_network(graph: Graph) -> Network:
    """As the public functions take a graph that has been read already."""
    return Network(tuple(graph.nodes), graph.sampling, directed=True, reading="")
