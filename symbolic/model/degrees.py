"""Rules that mention the degrees of the two who meet on a graph."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations, product
from typing import Protocol, TypeAlias

from symbolic.errors import InputError
from symbolic.language.reals import Number, total
from symbolic.language.terms import Term, name, subterms
from symbolic.model.population import InfinitePopulation, MatrixSampling, Population

DEGREE_NAMES = ("own_degree", "other_degree")

Degrees: TypeAlias = tuple[int, int]
"""How many others an individual can sample, and how many the one whom she samples can."""

_WORD_FOR_A_DEGREE = re.compile(r"(?i)degree|(?<![a-z])deg(?![a-z]{2})|neighbou?rs|nbrs")
_PLAINLY_TWO_AGENTS = (("i", "j"), ("own", "other"), ("self", "other"), ("me", "other"))
_PERHAPS_TWO_AGENTS = (("x", "y"), ("a", "b"), ("u", "v"), ("1", "2"))
"""These mark degrees only in a ratio, a minimum or a maximum of the two."""


class OnDegrees(Protocol):
    def choice(
        self, own: int, x: Number, other: int, y: Number, actions: int, degrees: Degrees | None = None
    ) -> Sequence[Number]: ...


def sees_degrees(rule: object) -> bool:
    return bool(getattr(rule, "degrees", False))


def needs_a_graph() -> InputError:
    hint = "Add --graph FILE, which check, evaluate and simulate take."
    return InputError("the rule mentions degrees, so it needs a graph", hint=hint)


def graph_of(state: Population | InfinitePopulation) -> MatrixSampling:
    if not (isinstance(state, Population) and isinstance(state.sampling, MatrixSampling)):
        raise needs_a_graph()
    if not any(state.sampling.rows):
        raise InputError("the rule mentions degrees, but the graph has no edge")
    return state.sampling


def degree_pairs(graph: MatrixSampling) -> list[Degrees]:
    """Those that can meet."""
    return sorted({(len(row), len(graph.rows[other])) for row in graph.rows for other in row})


def meetings_by_degrees(state: Population) -> Mapping[tuple[int, int], Mapping[Degrees, Fraction]]:
    """`Population.meetings`, each split by the degrees of the two."""
    rows, arms = graph_of(state).rows, state.individuals
    weights: dict[tuple[int, int], dict[Degrees, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    for individual, row in enumerate(rows):
        for other, chance in row.items():
            weights[arms[individual], arms[other]][len(row), len(rows[other])] += chance
    return {pair: {key: w / len(rows) for key, w in split.items()} for pair, split in weights.items()}


@dataclass(frozen=True)
class AveragedOverDegrees:
    """What a player of one arm does on average, when she samples a player of another."""

    rule: OnDegrees
    weights: Mapping[tuple[int, int], Mapping[Degrees, Fraction]]

    @classmethod
    def in_state(cls, rule: OnDegrees, state: Population | InfinitePopulation) -> AveragedOverDegrees:
        """It knows only the meetings that can take place there."""
        graph_of(state)
        assert isinstance(state, Population)
        return cls(rule, meetings_by_degrees(state))

    @classmethod
    def placed_at_random(cls, rule: OnDegrees, state: Population) -> AveragedOverDegrees:
        """As if an individual's arm said nothing of her degree."""
        arms = range(len(state.counts))
        (everyone,) = meetings_by_degrees(Population((state.size,), state.sampling)).values()
        return cls(rule, {(i, j): everyone for i in arms for j in arms})

    def choice(self, own: int, x: Number, other: int, y: Number, actions: int) -> Sequence[Number]:
        weights = self.weights[own, other]
        laws = [(w, self.rule.choice(own, x, other, y, actions, degrees)) for degrees, w in weights.items()]
        whole = sum(weights.values())
        return [total(weight * law[k] for weight, law in laws) / whole for k in range(actions)]


def read_degree_names(names: object) -> Sequence[object]:
    listed = names.split(",") if isinstance(names, str) else names
    if not isinstance(listed, list | tuple) or len(listed) != 2:
        hint = "Give the formula's names for the own degree and the sampled one's, as in --degrees k_i,k_j."
        raise InputError(f"degrees must be two names, not {names!r}", hint=hint)
    return listed


def refuse_undeclared_degrees(formula: Term) -> None:
    """A degree must not pass as a constant, with a verdict that is about some other rule."""
    compared = [node.args for node in subterms(formula) if node.op in ("div", "min", "max")]
    pairs = [
        pair
        for pair in permutations(sorted(formula.names - {"x", "y"}), 2)
        if _are_degrees(pair, _PLAINLY_TWO_AGENTS)
        or (_are_degrees(pair, _PERHAPS_TWO_AGENTS) and any({*map(name, pair)} <= {*a} for a in compared))
    ]
    if named := pairs[0] if pairs else sorted(filter(_WORD_FOR_A_DEGREE.search, formula.names)):
        declared = ",".join(named) if pairs else "OWN,OTHER"
        raise InputError(
            f"the formula seems to mention degrees ({', '.join(named)}), which would be read as constants",
            hint=f"Name the own degree and the sampled one's with --degrees {declared}, and give a --graph. "
            "If a name is a constant, change it, or give it a value with --set.",
        )


def _are_degrees(pair: Sequence[str], agents: Sequence[tuple[str, str]]) -> bool:
    """As k_i and k_j are, or own_deg and other_deg."""
    stems, forms = ("k", "d", "deg", "degree"), ("{stem}{whose}", "{stem}_{whose}", "{whose}_{stem}")
    return [*map(str.lower, pair)] in (
        [form.format(stem=stem, whose=whose) for whose in two]
        for form, stem, two in product(forms, stems, agents)
    )
