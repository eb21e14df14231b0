"""The results of `evaluate`, which are all worked out again from the saved rule, bandit and state."""

from __future__ import annotations

from typing import Any

from symbolic.language.reading import read_number
from symbolic.model.distributions import FROM_SCIPY
from symbolic.model.population import InfinitePopulation
from whyimitate.api.evaluate import evaluate
from whyimitate.api.recheck import witnesses
from whyimitate.api.recheck.audit import Audit
from whyimitate.api.recheck.inputs import as_network, saved_graph, saved_rule, saved_state, state_inputs

_LONG_RUN = ("fixation", "fixation_log10", "no_fixation", "fixation_time")
_ONE_ROUND = (
    "expected_improvement",
    "error",
    "variance",
    "switching",
    "next_shares",
    "next_chances",
    "favoured",
)


def evaluation(audit: Audit) -> None:
    audit.pass_over("arm_names", "readings")
    rule, arms, graph = saved_rule(audit), audit.need("arms", list), saved_graph(audit)
    if any(str(arm).startswith(FROM_SCIPY) for arm in arms):
        audit.doubt("a SciPy distribution is saved by its name alone, so no figure can be worked out again")
        return
    state = saved_state(audit, rule, len(arms), graph)
    where: dict[str, Any]
    if isinstance(state, InfinitePopulation):
        where = {"chances" if rule.reinforcement else "shares": state.shares}
    elif graph:
        where = {"graph": as_network(graph), "placement": audit.get("placement")}
    else:
        where = {"counts": state.counts, "sampling": state.sampling}
    fresh = evaluate(
        rule,
        arms,
        fixation=any(key in audit for key in _LONG_RUN),
        schedule=audit.get("schedule", str) or "together",
        compare_means="with_mean_payoffs" in audit,
        **where,
    )
    data = fresh.to_dict()
    audit.inputs.update(state_inputs(fresh.arms, state), schedule=fresh.schedule)
    audit.compare(data, *(key for key in ("counts", "sampling") if key in audit))
    audit.repeat(data, *_ONE_ROUND, *_LONG_RUN, "with_mean_payoffs", "thresholds", "stretches")
    if fresh.expected_improvement is not None:
        witnesses.simulation(audit, read_number(fresh.expected_improvement, "expected_improvement"))
