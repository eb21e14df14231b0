"""A branching arm's table: a row for each outcome of each state, with its chance and its offspring."""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction

from symbolic.gittins.branching_arm import (
    BadRow,
    BranchingRow,
    branching_arm,
    check_branching_size,
    read_offspring,
)
from symbolic.language.reading import read_fraction
from whyimitate.files.layout import Layout
from whyimitate.files.markov import DURATION_HEADINGS, REWARD_HEADINGS, STATE_HEADINGS, duration_in
from whyimitate.files.rows import Row
from whyimitate.files.table import Body, read_table
from whyimitate.files.text import FilePath

_HEADINGS = {
    "state": STATE_HEADINGS,
    "reward": REWARD_HEADINGS,
    "chance": {"chances", "probability", "prob", "p"},
    "offspring": {"offsprings", "children", "successors", "next"},
}


def read_branching(path: FilePath, layout: Layout) -> tuple[list[BranchingRow], tuple[str, ...]]:
    """The rows, and the states whose rounded chances were rescaled."""
    table = read_table(path, layout)
    if (body := table.under_header(_HEADINGS, {"duration": DURATION_HEADINGS})) is None:
        hint = "Start with the line state,reward,chance,offspring, or name your own columns with --columns."
        raise table.error(table.first_row(), "no row names the columns of a branching arm", hint=hint)
    rows_of: dict[str, list[Row]] = defaultdict(list)
    for count, row in enumerate(body, start=1):
        rows_of[table.entry(row, body.columns["state"], "the state's name")].append(row)
        check_branching_size(len(rows_of), count)
    read, rescaled = {}, []
    for state, own in rows_of.items():
        cells = [(row, body.columns["chance"]) for row in own]
        chances, was_rounded = table.probabilities(cells, f"state {state}")
        if was_rounded:
            rescaled.append(state)
        for row, chance in zip(own, chances, strict=True):
            paying = _filled(body, row, own[0], "reward")
            read[row.line] = BranchingRow(
                state,
                table.fraction(paying, body.columns["reward"], f"the reward of state {state}"),
                read_fraction(chance, f"a chance of state {state}"),
                read_offspring(row.cell(body.columns["offspring"]), rows_of),
                _duration(body, row, own[0], state),
            )
    rows = [read[row.line] for row in body.rows]
    try:
        branching_arm(rows)
    except BadRow as fault:
        raise table.error(
            body.rows[fault.position], fault.cause, body.columns[fault.role], fault.hint
        ) from None
    return rows, tuple(rescaled)


def _filled(body: Body, row: Row, first: Row, role: str) -> Row:
    """What belongs to the state need be written only on its first row."""
    return row if row.cell(body.columns[role]) else first


def _duration(body: Body, row: Row, first: Row, state: str) -> Fraction:
    if "duration" not in body.columns:
        return Fraction(1)
    return duration_in(body, _filled(body, row, first, "duration"), state)
