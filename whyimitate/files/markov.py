"""A transition table: a row for each state, with its name, its reward and its chance of each next state."""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symbolic.gittins.arm import Entry, numbered
from symbolic.gittins.elimination import check_exact_size
from symbolic.gittins.reading import read_duration, read_reward, read_row
from symbolic.gittins.tables import GivenTable
from whyimitate.files.layout import Layout
from whyimitate.files.numerals import is_numeral
from whyimitate.files.rows import Row, heading
from whyimitate.files.table import Body, TableFile, counts_up, is_index_heading, read_table
from whyimitate.files.text import FilePath

REWARD_HEADINGS = {"rewards", "payoff", "payoffs"}
STATE_HEADINGS = {"states", "from", "fromto", "name"}
DURATION_HEADINGS = {"durations"}
_COLUMNS = "The columns are state, reward, and then one for each state."
_DESTINATION = re.compile(r"(?:p|to|pto|state|tostate)?(.+)")


def read_transitions(
    path: FilePath, floats_above: float = math.inf, layout: Layout | None = None
) -> GivenTable:
    """Exactly, except that a table of more states than `floats_above` may have floats, not yet rescaled."""
    table = read_table(path, layout or Layout())
    body = _body(table)
    states = _states(table, body)
    if "duration" in body.columns and body.header.cell(body.columns["duration"]) in states:
        body = replace(body, columns={role: n for role, n in body.columns.items() if role != "duration"})
    if len(states) <= floats_above:
        check_exact_size(len(states))
    columns = _destinations(table, body, states)
    transitions: list[Sequence[Entry | float]] = []
    rewards, rescaled = [], []
    for state, row in zip(states, body.rows, strict=True):
        rewards.append(_reward(table, row, body.columns["reward"], state))
        if len(states) > floats_above and (floats := _plain_floats(row, columns)):
            transitions.append(floats)
        else:
            chances, was_rounded = _chances(table, row, columns, state, states)
            transitions.append(chances)
            if was_rounded:
                rescaled.append(state)
    durations = None
    if "duration" in body.columns:
        durations = tuple(duration_in(body, row, state) for state, row in zip(states, body.rows, strict=True))
    return GivenTable(states, transitions, rewards, durations, tuple(rescaled))


def duration_in(body: Body, row: Row, state: str) -> Fraction:
    column = body.columns["duration"]
    written = body.table.fraction(row, column, f"the duration of state {state}")
    with body.table.at(row, column):
        return read_duration(state, written)


def _body(table: TableFile) -> Body:
    optional = {"state": STATE_HEADINGS, "duration": DURATION_HEADINGS}
    if body := table.under_header({"reward": REWARD_HEADINGS}, optional):
        if "state" not in body.columns and is_index_heading(body.header.cell(0)):
            return replace(body, columns={**body.columns, "state": 0})
        return body
    rows = table.untitled()
    first, columns = rows[0], {"state": 0, "reward": 1}
    if len(first.cells) == len(rows) + 1 and counts_up(first.cells):
        return table.below(first, columns)
    if len(first.cells) != len(rows) + 2:
        hint = f"{_COLUMNS} Name your own as in --columns state=stage,reward=profit."
        raise table.error(first, "no row names a column as the reward", hint=hint)
    return table.headerless(columns | table.numbered(columns), len(first.cells))


def _states(table: TableFile, body: Body) -> tuple[str, ...]:
    if "state" not in body.columns:
        named = tuple(body.header.cells[column] for column in _other_columns(body))
        return named if len(set(named)) == len(body.rows) else numbered(len(body.rows))
    states: dict[str, None] = {}
    for row in body.rows:
        if (state := table.entry(row, body.columns["state"], "the state's name")) in states:
            raise table.error(row, f"the state {state} has a second row", body.columns["state"])
        states[state] = None
    return tuple(states)


def _other_columns(body: Body) -> list[int]:
    return [column for column in range(body.width) if column not in body.columns.values()]


def _destinations(table: TableFile, body: Body, states: tuple[str, ...]) -> list[int]:
    """The column of each state: by its name if the header has the states' names, and otherwise in order."""
    columns = _other_columns(body)
    if len(columns) > len(states):
        columns = [
            column for column in columns if body.header.cell(column) in states or _holds_chances(body, column)
        ]
    if len(columns) != len(states):
        cause = f"the table is not square: its chances are {len(states)} by {len(columns)} (rows by columns)"
        raise table.error(body.header, cause, hint=_COLUMNS)
    titles = [body.header.cell(column) for column in columns]
    for spelling in (str, heading, _bare):
        column_of = dict(zip(map(spelling, titles), columns, strict=True))
        wanted = list(map(spelling, states))
        if len(column_of) == len(states) and column_of.keys() == set(wanted):
            return [column_of[state] for state in wanted]
    # `wanted` is now the barest spelling. Titles that only number the columns say nothing of the order.
    bare = list(map(_bare, titles))
    if not (counts_up(bare) or (body.header.cells and counts_up(body.header.cells))):
        for column, title, state, own in zip(columns, bare, states, wanted, strict=True):
            if title and title != own and title in wanted:
                hint = "Give the columns the same names as the rows."
                raise table.error(
                    body.header, f"this column stands where state {state}'s would", column, hint
                )
    return columns


def _holds_chances(body: Body, column: int) -> bool:
    """An index stands to the left of the states and the rewards, and a column of remarks has no numbers."""
    return column > min(body.columns.values()) and any(is_numeral(row.cell(column)) for row in body.rows)


def _bare(title: str) -> str:
    """`to B`, `p_B` and `P(B)` all name the state B."""
    found = _DESTINATION.fullmatch(re.sub(r"[\W_]", "", title.casefold()))
    return found[1] if found else ""


def _reward(table: TableFile, row: Row, column: int, state: str) -> Entry:
    if is_numeral(row.cell(column)):
        return table.fraction(row, column, f"the reward of state {state}")
    if row.cell(column).startswith("(") and is_numeral(row.cell(column).strip("()")):
        cause = f"the reward of state {state} is in brackets, which may or may not mean a loss"
        raise table.error(row, cause, column, "Write a minus sign, or leave out the brackets.")
    with table.at(row, column):
        return read_reward(state, row.cell(column))


def _plain_floats(row: Row, columns: Sequence[int]) -> list[float] | None:
    """A quick way through a large table, for the rows that raise no question."""
    import numpy as np

    from symbolic.gittins.float_arm import is_nearly_distribution

    with contextlib.suppress(ValueError, IndexError), np.errstate(all="ignore"):
        chances = [float(row.cells[column]) for column in columns]
        if is_nearly_distribution(np.array(chances)):
            return chances
    return None


def _chances(
    table: TableFile, row: Row, columns: Sequence[int], state: str, states: Sequence[str]
) -> tuple[Sequence[Entry], bool]:
    cells: Sequence[object]
    was_rounded = False
    if all(is_numeral(row.cell(column)) for column in columns):
        cells, was_rounded = table.probabilities([(row, column) for column in columns], f"state {state}")
    else:
        cells = [
            table.fraction(row, column, "a probability") if is_numeral(row.cell(column)) else row.cell(column)
            for column in columns
        ]
    with table.at(row):
        return read_row(state, cells, states)[0], was_rounded
