"""Document blocks for a concrete model: its tables, its formulas, and where a claim fails in it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction

from symbolic.errors import InputError
from symbolic.kernel.sorts import NAT
from symbolic.language.reals import Number
from symbolic.language.terms import name
from symbolic.model.bandit import Bandit
from symbolic.structures import model as models
from symbolic.structures.model import Key, Model, entry_label, member_text
from whyimitate.render.bandits import bandit_table, listed
from whyimitate.render.document import (
    Block,
    Code,
    Formula,
    Inline,
    Para,
    Table,
    Text,
    counted,
    math,
    quantity,
)


def sizes_text(sizes: Mapping[str, int]) -> str:
    return ", ".join(f"{sort} has {counted(size, 'member')}" for sort, size in sizes.items())


def model_blocks(model: Model) -> list[Block]:
    tables = dict(model.tables)
    blocks: list[Block] = [Para(f"{sizes_text(model.sizes)}.")] if model.sizes else []
    blocks += _usual_tables(model, tables)
    blocks += _table_blocks(tables, model)
    if lasting := [s for s in tables if NAT in model.sorts[s][:-1] and s not in model.formulas]:
        codes = listed([Code(symbol)] for symbol in lasting)
        blocks.append(Para("At all later times, the last value of ", *codes, " stays as it is."))
    blocks += [Formula(math(formula, proof=True)) for formula in model.formulas.values()]
    if variables := [entry for item in model.variables.items() for entry in _entries(*item)]:
        blocks.append(Para("Take ", *listed(variables), "."))
    if model.computed:
        blocks += [Para("It follows that:"), *_table_blocks(model.computed, model)]
    if model.has_ties:
        blocks.append(Para("Where several members are best, the first is taken."))
    if model.sides:
        left, right = map(quantity, model.sides)
        blocks.append(Para("The left side is ", left, " and the right side is ", right, "."))
    return blocks


def _usual_tables(model: Model, tables: dict[str, models.Table]) -> Iterator[Block]:
    """The bandit, the state and the sampling, where the model has the usual symbols. They leave `tables`."""
    if bandit := _bandit(model):
        yield bandit_table(bandit)
        if {symbol for symbol, sorts in model.sorts.items() if "Outcome" in sorts} == {"P", "val"}:
            del tables["P"], tables["val"]  # nothing else needs the outcomes' numbers
    usual = {"s": ("Agent", "Action"), "Pr": ("Agent", "Agent", "Real")}
    if all(symbol in tables and model.sorts[symbol] == sorts for symbol, sorts in usual.items()):
        state, sampling = tables.pop("s"), tables.pop("Pr")
        rows: list[list[Text]] = [
            [str(c), math(state[c,]), *(math(sampling[c, d]) for (d,) in state)] for (c,) in state
        ]
        yield Table(["agent", "plays", *(f"samples {d}" for (d,) in state)], rows)


def _bandit(model: Model) -> Bandit | None:
    usual = {"P": ("Action", "Outcome", "Real"), "val": ("Outcome", "Real")}
    if not all(symbol in model.tables and model.sorts[symbol] == sorts for symbol, sorts in usual.items()):
        return None
    chances, payoffs = model.tables["P"], model.tables["val"]
    arms = map(Fraction, range(1, model.sizes["Action"] + 1))
    try:
        return Bandit([[(payoff, chances[i, x]) for (x,), payoff in payoffs.items()] for i in arms])
    except InputError:  # one arm only, or the file does not assume that P is a distribution
        return None


def _table_blocks(tables: Mapping[str, models.Table], model: Model) -> Iterator[Block]:
    """Single values go in a sentence. Symbols of one argument share a table, and each other has its own."""
    if single := [e for symbol, t in tables.items() if len(t) == 1 for e in _entries(symbol, t)]:
        yield Para(*listed(single), ".")
    by_sort: dict[str, dict[str, models.Table]] = {}
    for symbol, table in tables.items():
        if len(table) > 1 and len(model.sorts[symbol]) == 2:
            by_sort.setdefault(model.sorts[symbol][0], {})[symbol] = table
    for sort, columns in by_sort.items():
        keys = dict.fromkeys(key for table in columns.values() for key in table)
        rows = [[member_text(key[0]), *(_cell(table, key) for table in columns.values())] for key in keys]
        yield Table([sort, *map(Code, columns)], rows)
    for symbol, table in tables.items():
        if len(table) > 1 and len(model.sorts[symbol]) > 2:
            yield _matrix(symbol, table, model.sorts[symbol][-2])


def _matrix(symbol: str, table: models.Table, last_sort: str) -> Table:
    """A row is headed as in P(1, 2, ·), and has a column for each value of the last argument."""
    lasts = dict.fromkeys(key[-1] for key in table)
    rows: list[list[Text]] = [
        [Code(f"{entry_label(symbol, row)[:-1]}, ·)"), *(_cell(table, (*row, last)) for last in lasts)]
        for row in dict.fromkeys(key[:-1] for key in table)
    ]
    return Table([last_sort, *map(member_text, lasts)], rows)


def _cell(table: models.Table, key: Key) -> Text:
    return _value(table[key]) if key in table else ""


def _value(value: Number) -> Inline:
    return math(value) if isinstance(value, Fraction) and value.denominator <= 1000 else quantity(value)


def _entries(symbol: str, table: models.Table) -> Iterator[list[Inline]]:
    for key, value in table.items():
        yield [Code(entry_label(symbol, key)) if key else math(name(symbol)), " = ", _value(value)]
