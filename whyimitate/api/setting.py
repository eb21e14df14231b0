"""What evaluate, simulate and dynamic share: a rule, the user's own bandit, and a population on it."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from symbolic.dynamics.continuous import is_integrable
from symbolic.errors import InputError
from symbolic.language.reading import read_constant
from symbolic.language.reals import Unsettled
from symbolic.model.panels import require_random
from symbolic.model.population import InfinitePopulation, MatrixSampling, Population
from symbolic.model.reinforcement import MixedAction
from symbolic.model.rule import Rule, RuleOptions
from symbolic.model.rule_reading import read_assignments
from whyimitate.files.bandits import NamedBandit, read_bandit
from whyimitate.files.layout import Layout
from whyimitate.results.setting import SCHEDULES, BanditSetting

if TYPE_CHECKING:
    from whyimitate.files.networks import Network

MAX_ROUNDS = 1_000_000
MAX_RUNS = 1_000_000


class SettingOptions(RuleOptions, total=False):
    """Keyword arguments beside those of `Rule`. A graph is a path, a NetworkX graph or a sampling matrix."""

    bandit: object
    shares: object
    chances: object
    sampling: object
    graph: object
    placement: object
    directed: bool
    undirected: bool
    columns: object
    sheet: str | None


def read_setting(
    rule: object, arms: object, counts: object, options: SettingOptions, seed: int, few_payoffs: bool = False
) -> BanditSetting:
    """`few_payoffs` says that the work to come is exact, so that a long table can be refused early."""
    rest = options.copy()
    with Layout(rest.pop("columns", None), rest.pop("sheet", None)) as layout:
        return _read_setting(rule, arms, counts, rest, seed, layout, few_payoffs)


def _read_setting(
    rule: object,
    arms: object,
    counts: object,
    rest: SettingOptions,
    seed: int,
    layout: Layout,
    few_payoffs: bool,
) -> BanditSetting:
    bandit, chances = rest.pop("bandit", None), rest.pop("chances", None)
    shares, sampling = rest.pop("shares", None), rest.pop("sampling", None)
    graph, placement = rest.pop("graph", None), rest.pop("placement", None)
    directed, undirected = rest.pop("directed", False), rest.pop("undirected", False)
    named = read_bandit(arms, bandit, layout, lambda: not few_payoffs and takes_many(rule, rest))
    parsed, named = with_values(rule, named, rest)
    parsed.require_actions(len(named.bandit))
    if parsed.reinforcement:
        if directed or undirected or any(v is not None for v in (counts, shares, sampling, graph, placement)):
            hint = "Give only --chances, as in 1/4,3/4: her chance of playing each arm."
            raise InputError("a reinforcement rule is for one learner, and has no population", hint=hint)
        size = len(named.bandit)
        start = MixedAction.read([Fraction(1, size)] * size if chances is None else chances, size)
        return setting_of(parsed, named, start)
    if chances is not None:
        raise InputError(
            "--chances is one learner's mixed action", hint="Add --reinforcement, or give --counts."
        )
    if graph is None and (placement is not None or directed or undirected):
        raise InputError("--placement, --directed and --undirected need a --graph")
    if sampling is not None and (graph is not None or shares is not None):
        raise InputError(f"--sampling does not go with --{'shares' if graph is None else 'graph'}")
    if counts is None and shares is None and placement is None:
        hint = "Give --counts, as in 3,7: how many individuals play each arm."
        raise InputError("the population's state is missing", hint=hint)
    ways = sum(given is not None for given in (counts, shares, placement))
    if ways > 1 or (graph is not None and shares is not None):
        raise InputError(
            "the population's state must be given in just one way",
            hint="Give --counts, or --placement on a --graph, or --shares for an infinite population.",
        )
    state: Population | InfinitePopulation
    network = None
    if graph is not None:
        network = _read_network(graph, directed=directed, undirected=undirected, layout=layout)
        network, state = _seated(network, named, counts, placement, seed, layout)
    elif shares is not None:
        state = InfinitePopulation.read(shares, len(named.bandit))
    else:
        state = Population.read(counts, len(named.bandit), "random" if sampling is None else sampling)
        network = _read_network(state.sampling) if isinstance(state.sampling, MatrixSampling) else None
    if network is None:
        parsed.require_no_degrees()
    if parsed.samples > 1:
        require_random(state, parsed.samples)
    return setting_of(parsed, named, state, network)


def takes_many(rule: object, options: RuleOptions) -> bool:
    """Whether the rule can be averaged in floats over any number of payoffs."""
    read = Rule.read(rule, **options)
    return is_integrable(read) and not read.parameters


def with_values(rule: object, named: NamedBandit, options: RuleOptions) -> tuple[Rule, NamedBandit]:
    """The rule, read, and the bandit. `set` gives values to the parameters of either."""
    values, free = read_assignments(options.get("set")), named.bandit.parameters
    of_arms = {key: read_constant(v, f"the value of {key}") for key, v in values.items() if key in free}
    if not of_arms:
        return Rule.read(rule, **options), named
    read = Rule.read(rule, **(options | {"set": {key: v for key, v in values.items() if key not in free}}))
    member = read.member({key: value for key, value in of_arms.items() if key in read.parameters})
    return member, replace(named, bandit=named.bandit.member(of_arms))


def _read_network(source: object, **options: Any) -> Network:
    from whyimitate.files.networks import read_network

    return read_network(source, **options)


def _seated(
    network: Network, named: NamedBandit, counts: object, placement: object, seed: int, layout: Layout
) -> tuple[Network, Population]:
    """By the placement, which may add nodes that have no edge, or else at random."""
    from whyimitate.files.placements import read_placement

    if placement is not None:
        network, seats = read_placement(placement, network, named.names, layout)
        return network, Population.placed(seats, len(named.bandit), network.sampling)
    counted = Population.read(counts, len(named.bandit))
    if counted.size != len(network.nodes):
        raise InputError(
            f"the counts sum to {counted.size:,}, but the graph has {len(network.nodes):,} nodes"
        )
    drawn = random.Random(seed).sample(counted.individuals, counted.size)
    reading = f"{network.reading} The players of each arm are placed at random, once, with seed {seed}."
    return replace(network, reading=reading), Population.placed(drawn, len(named.bandit), network.sampling)


def setting_of(
    rule: Rule, named: NamedBandit, state: Population | InfinitePopulation, network: Network | None = None
) -> BanditSetting:
    graph = placement = None
    if network and isinstance(state, Population):
        graph = network.chances
        placement = {node: arm + 1 for node, arm in zip(network.nodes, state.individuals, strict=True)}
    return BanditSetting(
        rule=rule,
        arms=named.bandit,
        arm_names=named.names,
        counts=state.counts if isinstance(state, Population) else None,
        shares=state.shares if type(state) is InfinitePopulation else None,
        chances=state.shares if isinstance(state, MixedAction) else None,
        sampling=state.sampling.name if isinstance(state, Population) else None,
        graph=graph,
        placement=placement,
        readings=tuple(filter(None, [named.reading, network.reading if network else ""])),
        state=state,
    )


def is_together(schedule: str) -> bool:
    if schedule not in SCHEDULES:
        raise InputError(f"schedule must be {' or '.join(SCHEDULES)}, not {schedule!r}")
    return schedule == "together"


@contextmanager
def settled() -> Iterator[None]:
    """These commands compute rather than judge, so they have no `undecided` to fall back on."""
    try:
        yield
    except Unsettled as error:
        hint = "Write the numbers as decimals or fractions, or make the parameters less extreme."
        raise InputError(f"this cannot be worked out exactly: {error}", hint=hint) from None
