"""A user's bandit: arms as typed, a table of probabilities, or a table of observed payoffs."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import itemgetter
from os import PathLike

from symbolic.errors import InputError
from symbolic.language.reals import Number
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.cached import are_few, require_few_payoffs
from whyimitate.files.layout import Layout
from whyimitate.files.numerals import is_numeral, is_value, read_numeral
from whyimitate.files.rows import Row
from whyimitate.files.table import Body, TableFile, is_index_heading, read_table

ARM_HEADINGS = {"arms", "action", "strategy", "option", "choice"}
PAYOFF_HEADINGS = {"payoffs", "reward", "rewards", "outcome", "value"}
PROBABILITY_HEADINGS = {"probabilities", "prob", "probs", "proba", "pr", "p", "chance"}
_COUNT_HEADINGS = {"counts", "n", "frequency", "freq", "times", "weight"}
_ROLES = ("arm", "payoff", "probability")
_NAME = r"[^\W\d][\w -]*"
_NAMED_ARM = re.compile(rf"\s*({_NAME})=(?!=)(.*)", re.DOTALL)


@dataclass(frozen=True)
class NamedBandit:
    bandit: Bandit
    names: tuple[str, ...]
    """What the user calls each arm: "1", "2", ... unless she names them."""
    reading: str = ""
    """How a file was read, in a sentence or two."""


def read_bandit(
    arms: object = None,
    bandit: object = None,
    layout: Layout | None = None,
    takes_many: Callable[[], bool] = lambda: False,
) -> NamedBandit:
    """From whichever of the two was given: a `Bandit`, a list or dictionary of arms, or a table's path.

    `takes_many` is asked if a table has too many payoffs for exact work. If it says no, reading stops there.
    """
    if (arms is None) == (bandit is None):
        cause = "there is no bandit" if arms is None else "the bandit is given twice"
        raise InputError(cause, hint="Give --arm once for each arm, or else --bandit FILE.")
    source = bandit if arms is None else arms
    if isinstance(source, PathLike) or (isinstance(source, str) and arms is None):
        return _from_table(read_table(source, layout or Layout()), takes_many)
    if not isinstance(source, Iterable):
        raise InputError(f"a bandit is a list of arms, not {source!r}")
    names, listed = _names_apart(source)
    typed = Bandit(listed)
    if names and len({name.casefold() for name in names}) < len(typed):
        raise InputError("if one arm has a name, each needs a name of its own")
    return NamedBandit(typed, tuple(names or (str(arm + 1) for arm in range(len(typed)))))


def _names_apart(arms: Iterable[object]) -> tuple[list[str], Iterable[object]]:
    """From `{"safe": 0.3}`, or `["safe=0.3"]`. A dictionary of payoffs is one arm, and has no names."""
    if isinstance(arms, Mapping) and all(re.fullmatch(_NAME, str(name)) for name in arms):
        return [*map(str, arms)], [*arms.values()]
    if not isinstance(arms, list | tuple):
        return [], arms
    matches = [_NAMED_ARM.fullmatch(arm) if isinstance(arm, str) else None for arm in arms]
    listed = [found[2] if found else arm for arm, found in zip(arms, matches, strict=True)]
    return [found[1].strip() for found in matches if found], listed


def _from_table(table: TableFile, takes_many: Callable[[], bool]) -> NamedBandit:
    body = _body(table)
    firsts, repeats = _tally(body, takes_many)
    groups = _by_arm(table, firsts, body.columns["arm"])
    if len(groups) < 2:
        raise table.error(firsts[0], "a bandit needs at least 2 arms, but the table has 1")
    arms, rescaled = [], []
    for name, rows in groups.items():
        if "probability" not in body.columns:
            arms.append(_observed_arm(body, rows, repeats, name))
            continue
        listed = [row for row in rows for _ in range(repeats[row.line])]
        payoffs = [table.number(row, body.columns["payoff"], "the payoff") for row in listed]
        cells = [(row, body.columns["probability"]) for row in listed]
        chances, was_rounded = table.probabilities(cells, f"arm {name}")
        arms.append(Arm(zip(payoffs, chances, strict=True)))
        if was_rounded:
            rescaled.append(name)
    if "probability" in body.columns:
        kind = "probabilities"
    else:
        kind = "counts" if "count" in body.columns else "observations, each equally likely"
    sentences = [f"The bandit was read from {repeats.total():,} rows of {kind}."]
    if list(groups) != [str(arm + 1) for arm in range(len(groups))]:
        sentences.append(f"In order, its arms are {', '.join(groups)}.")
    if rescaled:
        sentences.append(f"Rounded probabilities were rescaled to sum to 1 for arm {', '.join(rescaled)}.")
    return NamedBandit(Bandit(arms), tuple(groups), " ".join([*sentences, *body.unused()]))


def _body(table: TableFile) -> Body:
    body = table.under_header(
        {"arm": ARM_HEADINGS, "payoff": PAYOFF_HEADINGS},
        {"probability": PROBABILITY_HEADINGS, "count": _COUNT_HEADINGS},
    )
    if body is None:
        return _without_names(table)
    if "count" in body.columns and "probability" not in body.columns and "count" not in table.layout.columns:
        column = body.columns["count"]
        hint = f"Add --columns count={body.header.cell(column)} if it does, or else --columns count=none."
        raise table.error(body.header, "this column may weight the rows, or may not", column, hint)
    return body


def _without_names(table: TableFile) -> Body:
    """The columns are those that the user numbers, or else the arm, the payoff and any probability."""
    first = table.first_row()
    width, columns = len(first.cells), table.numbered([*_ROLES, "count"])
    if first.cells == ("0", "1") and not columns and not is_numeral(table.rows.top[-1].cells[0]):
        hint = "If it is a header, change it to arm, payoff. If not, add --columns arm=1,payoff=2."
        raise table.error(first, "this row could be pandas' header or an observation", hint=hint)
    if not columns and width <= len(_ROLES) and not is_index_heading(first.cells[0]):
        columns = {role: column for column, role in enumerate(_ROLES[:width])}
    if not ("arm" in columns and "payoff" in columns and is_value(first.cell(columns["payoff"]))):
        hint = "Say which they are, as in --columns arm=version,payoff=converted."
        raise table.error(first, "no row names the columns arm and payoff", hint=hint)
    return table.headerless(columns, width)


def _tally(body: Body, takes_many: Callable[[], bool]) -> tuple[list[Row], Counter[int]]:
    """The first of each kind of row, and by its line how often it comes."""
    columns = list(body.columns.values())
    pick, padding = itemgetter(*columns), ("",) * (max(columns) + 1)
    firsts: dict[tuple[str, ...], Row] = {}
    repeats: Counter[int] = Counter()
    outcomes: set[tuple[object, Number]] = set()
    arms: set[object] = set()
    rows = iter(body)
    for row in rows:
        first = firsts.setdefault(pick(row.cells + padding), row)
        repeats[first.line] += 1
        if first is row and (outcome := _outcome(body, row)):
            outcomes.add(outcome)
            arms.add(outcome[0])
            if not are_few(len(outcomes), max(len(arms), 2)) and takes_many():
                break
            require_few_payoffs(len(outcomes), max(len(arms), 2))
    repeats.update(firsts.setdefault(pick(row.cells + padding), row).line for row in rows)
    return list(firsts.values()), repeats


def _outcome(body: Body, row: Row) -> tuple[object, Number] | None:
    """The row's arm and payoff, unless it has no chance. Only to be counted, so any decimal mark does."""

    def value(role: str) -> Number:
        return read_numeral(row.cell(body.columns[role]), f"the {role}").value

    weight = "probability" if "probability" in body.columns else "count"
    if _has_number(body, row, weight) and value(weight) == 0:
        return None
    arm = value("arm") if _has_number(body, row, "arm") else row.cell(body.columns["arm"])
    with body.table.at(row, body.columns["payoff"]):
        return arm, value("payoff")


def _has_number(body: Body, row: Row, role: str) -> bool:
    return role in body.columns and is_numeral(row.cell(body.columns[role]))


def _by_arm(table: TableFile, rows: Collection[Row], column: int) -> dict[str, list[Row]]:
    """In numerical order if the arms' names are numbers, and otherwise as they come."""
    groups: dict[str, list[Row]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for row in rows:
        name = table.entry(row, column, "the arm")
        other = spellings.setdefault(name.casefold(), name)
        if other != name:
            raise table.error(
                row, f"the arm {name!r} is also spelled {other!r}", column, "Keep one spelling."
            )
        groups[name].append(row)
    if not all(map(is_numeral, groups)):
        return dict(groups)
    numbered: dict[Fraction, list[Row]] = defaultdict(list)
    for members in groups.values():
        numbered[table.fraction(members[0], column, "the arm")] += members
    return {str(number): numbered[number] for number in sorted(numbered)}


def _observed_arm(body: Body, rows: Sequence[Row], repeats: Mapping[int, int], name: str) -> Arm:
    table, payoffs, counts = body.table, [], []
    for row in rows:
        count = table.fraction(row, body.columns["count"], "the count") if "count" in body.columns else 1
        if count < 0:
            raise table.error(row, "a count cannot be negative", body.columns["count"])
        payoffs.append(table.number(row, body.columns["payoff"], "the payoff"))
        counts.append(count * repeats[row.line])
    if not any(counts):
        raise table.error(min(rows), f"every count of arm {name} is 0")
    return Arm.observed(payoffs, counts)
