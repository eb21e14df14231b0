"""A witness laid out so that it can be followed by hand, and as data."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from counterexamples.candidates.small_cases import Case
from symbolic.language.reals import Number
from symbolic.model.one_round import Situation, change_given, expectation, situations
from symbolic.model.population import MatrixSampling, Population
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table, listed
from whyimitate.render.document import Block, Code, Inline, Para, Table, Text

_SAMPLING = {
    "random": "Each samples one of the others at random.",
    "pairs": "They meet in random pairs.",
    "circle": "They sit on a circle, and each samples a neighbour at random.",
}


def case_data(case: Case, rules: Sequence[Rule]) -> dict[str, object]:
    population, sampling = case.population, case.population.sampling
    data: dict[str, object] = {"rules": list(rules), "arms": case.bandit, "counts": population.counts}
    if list(population.individuals) != sorted(population.individuals):
        data["placement"] = [arm + 1 for arm in population.individuals]
    if isinstance(sampling, MatrixSampling):
        return {
            **data,
            "sampling": [[row.get(d, 0) for d in range(population.size)] for row in sampling.rows],
        }
    return {**data, "sampling": sampling.name}


def case_blocks(case: Case, rules: Sequence[Rule]) -> list[Block]:
    named = listed(([Code(str(rule.formula))] for rule in rules), " and ")
    opening = "The chance of copying is " if len(rules) == 1 else "The two rules copy with the chances "
    return [bandit_table(case.bandit), Para(_state(case.population), " ", opening, *named, ".")]


def _state(population: Population) -> str:
    seats = ", ".join(str(arm + 1) for arm in population.individuals)
    sentence = f"The {population.size} individuals play the arms {seats}."
    if population.size == 2:
        return f"{sentence} They sample each other."
    sampling = population.sampling
    if isinstance(sampling, MatrixSampling):
        return sentence
    return f"{sentence} {_SAMPLING[sampling.name]}"


def round_blocks(
    case: Case, rules: Sequence[Rule], columns: Mapping[str, Callable[[Situation], Number]]
) -> list[Block]:
    """A row for each rule and each draw of the payoffs, with further columns that are computed from it."""
    seats = case.population.individuals
    rows: list[list[Text]] = [
        [
            Code(str(rule.formula)),
            ", ".join(map(str, situation.payoffs)),
            str(situation.chance),
            *(_moves(choices, own) for choices, own in zip(situation.choices, seats, strict=True)),
            *(str(value(situation)) for value in columns.values()),
        ]
        for rule in rules
        for situation in situations(rule, case.bandit, case.population)
    ]
    header = ["rule", "payoffs", "chance", *(f"no. {c + 1} moves" for c in range(len(seats))), *columns]
    first = 0 if len(rules) > 1 else 1  # a single rule needs no column
    return [
        Para("Given the payoffs, they move to other arms independently, with these chances:"),
        Table(header[first:], [row[first:] for row in rows]),
    ]


def mean_change(case: Case, situation: Situation) -> Number:
    """A column for `round_blocks`: of the average expected payoff."""
    return expectation(change_given(situation, case.bandit, case.population), lambda change: change)


def _moves(choices: Mapping[int, Number], own: int) -> str:
    return (
        ", ".join(f"to {arm + 1}: {chance}" for arm, chance in sorted(choices.items()) if arm != own)
        or "never"
    )


def two_values(what: str, rules: Sequence[Rule], values: Sequence[Number]) -> Para:
    parts: list[list[Inline]] = [
        [f"{value} under ", Code(str(rule.formula))] for rule, value in zip(rules, values, strict=True)
    ]
    return Para(f"{what} is ", *listed(parts, ", and "), ".")
