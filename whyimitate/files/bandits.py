"""A user's bandit: arms as typed, a table of probabilities, or a table of observed payoffs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from os import PathLike

from symbolic.errors import InputError
from symbolic.model.bandit import Arm, Bandit
from whyimitate.files.numerals import is_numeral
from whyimitate.files.table import Body, Row, Table, read_table

ARM_HEADINGS = {"arms", "action", "strategy", "option", "choice"}
PAYOFF_HEADINGS = {"payoffs", "reward", "rewards", "outcome", "value"}
PROBABILITY_HEADINGS = {"probabilities", "prob", "probs", "proba", "pr", "p", "chance"}
_COUNT_HEADINGS = {"counts", "n", "frequency", "freq", "times", "weight"}


@dataclass(frozen=True)
class NamedBandit:
    bandit: Bandit
    names: tuple[str, ...]
    """What the user calls each arm: "1", "2", ... unless a file says otherwise."""
    reading: str = ""
    """How a file was read, in a sentence or two."""


def read_bandit(arms: object = None, bandit: object = None) -> NamedBandit:
    """From whichever of the two was given: a `Bandit`, a list of arms, or the path of a table."""
    if (arms is None) == (bandit is None):
        cause = "there is no bandit" if arms is None else "the bandit is given twice"
        raise InputError(cause, hint="Give --arm once for each arm, or else --bandit FILE.")
    source = bandit if arms is None else arms
    if isinstance(source, str | PathLike) and (source is bandit or not isinstance(source, str)):
        return _from_table(read_table(source))
    if not isinstance(source, Iterable):
        raise InputError(f"a bandit is a list of arms, not {source!r}")
    typed = Bandit(source)
    return NamedBandit(typed, tuple(str(arm + 1) for arm in range(len(typed))))


def grouped(table: Table, rows: Sequence[Row], column: int, what: str) -> dict[str, list[Row]]:
    """Rows by their name in a column: in numerical order if the names are numbers, else as they come."""
    groups: dict[str, list[Row]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for row in rows:
        name = table.entry(row, column, what)
        if (other := spellings.setdefault(name.casefold(), name)) != name:
            raise table.error(row, f"{what} {name!r} is also spelled {other!r}", column, "Keep one spelling.")
        groups[name].append(row)
    if not all(map(is_numeral, groups)):
        return dict(groups)
    numbered: dict[Fraction, list[Row]] = defaultdict(list)
    for members in groups.values():
        numbered[table.fraction(members[0], column, what)] += members
    return {str(number): numbered[number] for number in sorted(numbered)}


def _from_table(table: Table) -> NamedBandit:
    body = _body(table)
    groups = grouped(table, body.rows, body.columns["arm"], "the arm")
    if len(groups) < 2:
        raise table.error(body.rows[0], "a bandit needs at least 2 arms, but the table has 1")
    arms, rescaled = [], []
    for name, rows in groups.items():
        payoffs = [table.number(row, body.columns["payoff"], "the payoff") for row in rows]
        if "probability" in body.columns:
            cells = [(row, body.columns["probability"]) for row in rows]
            chances, was_rounded = table.probabilities(cells, f"arm {name}")
            arms.append(Arm(zip(payoffs, chances, strict=True)))
            rescaled += [name] * was_rounded
        else:
            arms.append(Arm({payoff: Fraction(n, len(rows)) for payoff, n in Counter(payoffs).items()}))
    kind = "probabilities" if "probability" in body.columns else "observations, each equally likely"
    sentences = [f"The bandit was read from {len(body.rows):,} rows of {kind}."]
    if list(groups) != [str(arm + 1) for arm in range(len(groups))]:
        sentences.append(f"In order, its arms are {', '.join(groups)}.")
    if rescaled:
        sentences.append(f"Rounded probabilities were rescaled to sum to 1 for arm {', '.join(rescaled)}.")
    return NamedBandit(Bandit(arms), tuple(groups), " ".join([*sentences, *body.unused()]))


def _body(table: Table) -> Body:
    hint = "The header is arm, payoff, probability, or for raw observations arm, payoff."
    body = table.under_header(
        {"arm": ARM_HEADINGS, "payoff": PAYOFF_HEADINGS},
        {"probability": PROBABILITY_HEADINGS, "count": _COUNT_HEADINGS},
    )
    if body and "count" in body.columns and "probability" not in body.columns:
        column = body.columns["count"]
        raise table.error(body.header, "this column may weight the rows, or may not", column, hint)
    if body:
        return body
    rows = table.untitled().rows
    if not is_numeral(rows[0].cell(1)) or len(rows[0].cells) > 3:
        raise table.error(rows[0], "no row names the columns arm and payoff", hint=hint)
    return table.headerless(rows, ("arm", "payoff", "probability")[: len(rows[0].cells)])
