"""The reading of a finite arm's parts from whatever a caller passes."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, cast

from symbolic.errors import InputError
from symbolic.gittins.arm import Chain, Entry, numbered, over_common_denominator
from symbolic.language.limits import check_exponents
from symbolic.language.operators import requirement
from symbolic.language.reading import read_fraction, read_list, read_term
from symbolic.language.terms import Term, add, as_term, subterms
from symbolic.model.rounding import is_float_noise, rounding_allowance

MAX_DURATION = 10**6
"""And the least is its inverse."""

_DECIMAL = re.compile(r"\+?([0-9]{0,50}\.[0-9]{1,50}|[0-9]{1,50}(?=[eE]))([eE][-+]?[0-9]{1,3})?")
_MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "?", "-"})
_INFINITE = frozenset({"inf", "+inf", "-inf", "infinity", "-infinity"})


def read_entry(value: object, what: str) -> Entry:
    """A fraction, a percentage or a formula with names."""
    if type(value) is Fraction:
        return value
    if value is None or isinstance(value, str | float):
        text = str(value).strip()
        if text.lower() in _MISSING:
            raise InputError(f"{what} is missing")
        if text.lower() in _INFINITE:
            raise InputError(f"{what} must be finite, not {text}")
        if decimal := _decimal(text):
            return decimal[0]
        if text.endswith("%"):
            return read_fraction(_term(text[:-1], what), what) / 100
    term = _term(value, what)
    if not term.names:
        return read_fraction(term, what)
    _require_rational(term, what)
    return term


def read_numeric(value: object, what: str) -> Fraction:
    """An entry that may not have names."""
    return read_fraction(read_entry(value, what), what)


def read_chance(value: object, what: str) -> Entry:
    if isinstance(chance := read_entry(value, what), Fraction) and not 0 <= chance <= 1:
        raise InputError(f"{what} must be between 0 and 1, not {chance}")
    return chance


def _term(value: object, what: str) -> Term:
    try:
        return read_term(value, what)
    except InputError as error:
        cause = error.cause if error.cause.startswith(what) else f"{what}: {error.cause}"
        raise InputError(cause, error.place, error.hint) from None


def read_discount(value: object, *, may_be_one: bool = False) -> Entry:
    discount = read_entry(value, "the discount")
    if isinstance(discount, Term) or 0 <= discount.numerator < discount.denominator:
        return discount
    if may_be_one and discount == 1:
        return discount
    most = "at most 1" if may_be_one else "below 1"
    raise InputError(f"the discount must be at least 0 and {most}, not {value}")


def read_numeric_discount(value: object, *, may_be_one: bool = False) -> Fraction:
    return read_fraction(read_discount(value, may_be_one=may_be_one), "the discount")


def read_durations(states: Sequence[str], durations: object) -> tuple[Fraction, ...] | None:
    if durations is None:
        return None
    given = _items(durations, "the durations")
    if len(given) != len(states):
        raise InputError(f"there are {len(states)} states, but {len(given)} durations")
    return tuple(map(read_duration, states, given))


def read_duration(state: str, value: object) -> Fraction:
    what = f"the duration of state {state}"
    duration = read_numeric(value, what)
    if not Fraction(1, MAX_DURATION) <= duration <= MAX_DURATION:
        hint = "" if duration else "For a state in which the job is over, any duration will do, such as 1."
        cause = f"{what} must be from {1 / MAX_DURATION:g} to {MAX_DURATION:,}, not {value}"
        raise InputError(cause, hint=hint)
    return duration


def read_shape(
    transitions: Any, rewards: Any, states: object = None
) -> tuple[tuple[str, ...], Sequence[Sequence[object]], Sequence[object]]:
    """The names, rows and rewards of a square table. The entries are not yet read, and arrays stay arrays."""
    if (
        _is_array(transitions)
        and _is_array(rewards)
        and transitions.shape == (rewards.size, rewards.size)
        and rewards.ndim == 1
    ):
        return read_states(states, rewards.size), transitions, rewards
    rows, paid = _items(transitions, "the transitions"), _items(rewards, "the rewards")
    if getattr(rows, "ndim", 0) != 2:
        rows = [_items(row, "a row of the transitions") for row in rows]
    if getattr(paid, "ndim", 0) != 1:  # perhaps a column
        paid = [r[0] if _is_single(r) else r for r in paid]
    names = read_states(states, len(rows))
    for name, row in zip(names, rows[:1] if hasattr(rows, "ndim") else rows, strict=False):
        if len(row) != len(rows):
            raise InputError(
                f"the transitions are not square: there are {len(rows)} rows, "
                f"but the row of state {name} has {len(row)} entries"
            )
    if len(paid) != len(rows):
        raise InputError(f"there are {len(rows)} states, but {len(paid)} rewards")
    return names, rows, paid


def _is_array(value: object) -> bool:
    return type(value).__name__ == "ndarray"  # NumPy is not imported for the sake of this test


def _items(value: Any, what: str) -> Sequence[Any]:
    if _is_array(value) and value.ndim:
        return cast(Sequence[Any], value)
    if isinstance(value, Mapping | Set):
        raise InputError(f"{what} must be a list in the order of the states, not a {type(value).__name__}")
    for method in ("to_numpy", "toarray", "tolist"):  # a data frame, a sparse matrix, any other matrix
        if hasattr(value, method):
            return _items(getattr(value, method)(), what)
    return read_list(value, what)


def _is_single(value: object) -> bool:
    return len(value) == 1 if isinstance(value, list) else getattr(value, "shape", ()) == (1,)


def read_states(states: object, size: int) -> tuple[str, ...]:
    if not size:
        raise InputError("an arm needs at least one state")
    if states is None:
        return numbered(size)
    names = tuple(map(str, read_list(states, "the states")))
    if len(names) != size:
        raise InputError(f"there are {size} states, but {len(names)} names")
    if len(set(names)) < size:
        raise InputError(f"two states are named {next(n for n in names if names.count(n) > 1)}")
    return names


def read_chain(
    states: tuple[str, ...], rows: Sequence[Sequence[object]], rewards: Sequence[object]
) -> tuple[Chain[Entry], tuple[str, ...]]:
    """The arm, and the states whose rows were rescaled."""
    read = [read_row(state, row, states) for state, row in zip(states, rows, strict=True)]
    paid = tuple(map(read_reward, states, rewards))
    rescaled = tuple(state for state, (_, changed) in zip(states, read, strict=True) if changed)
    return Chain(states, tuple(row for row, _ in read), paid), rescaled


def read_reward(state: str, value: object) -> Entry:
    return read_entry(value, f"the reward of state {state}")


def read_row(state: str, cells: Sequence[object], states: Sequence[str]) -> tuple[tuple[Entry, ...], bool]:
    """The chances of leaving a state, and whether its decimals had to be rescaled to sum to 1."""
    row = tuple(
        cell if type(cell) is Fraction else read_entry(cell, f"the chance from state {state} to state {to}")
        for to, cell in zip(states, cells, strict=True)
    )
    chances = [entry for entry in row if isinstance(entry, Fraction)]
    for to, cell, entry in zip(states, cells, row, strict=True):
        if isinstance(entry, Fraction) and entry.numerator < 0:
            if not is_float_noise(entry):
                raise InputError(f"the chance from state {state} to state {to} is negative: {cell}")
            cleaned = [0 if is_float_noise(read) else given for given, read in zip(cells, row, strict=True)]
            return read_row(state, cleaned, states)[0], True
    if len(chances) < len(row):
        from symbolic.language.algebra import simplify

        if (formula := simplify(add(map(as_term, row)))) != as_term(1):
            hint = "A row with names must sum to 1 whatever they are, as p, 1-p does."
            raise InputError(f"the row of state {state} sums to {formula}, not 1", hint=hint)
        return row, False
    numerators, denominator = over_common_denominator(chances)
    if sum(numerators) == denominator:
        return row, False
    return rescaled_row(state, chances, cells), True


@lru_cache(maxsize=1024)
def _decimal(text: str) -> tuple[Fraction, int] | None:
    """If the text is an unsigned decimal or percentage: its value, and its last digit's power of 10."""
    digits = text.removesuffix("%").rstrip()
    if not _DECIMAL.fullmatch(digits):
        return None
    written = Decimal(digits)
    top, bottom = written.as_integer_ratio()
    shift = 0 if digits == text else 2
    return Fraction(top, bottom * 10**shift), int(written.as_tuple().exponent) - shift


def rescaled_row(state: str, row: list[Fraction], cells: Sequence[object]) -> tuple[Fraction, ...]:
    whole = sum(row, Fraction(0))
    places = [
        Fraction(10) ** decimal[1]
        for cell in cells
        if (decimal := _decimal(str(cell).strip())) and decimal[0]
    ]
    if abs(whole - 1) > rounding_allowance(places):
        shown = Decimal(whole.numerator) / whole.denominator if places else whole
        hint = "For percentages, write 25% rather than 25." if abs(whole - 100) < 1 else ""
        raise InputError(f"the row of state {state} sums to {shown}, not 1", hint=hint)
    return tuple(chance / whole for chance in row)


def _require_rational(formula: Term, what: str) -> None:
    """Closed forms are found for quotients of polynomials, with no division by a plain 0."""
    from symbolic.language.algebra import cancels

    check_exponents(formula)
    for node in subterms(formula):
        whole_power = node.op == "pow" and node.args[1].op == "number" and node.args[1].value.denominator == 1
        if not (whole_power or node.op in ("number", "name", "add", "neg", "mul", "div")):
            raise InputError(
                f"{what} may join names only by + - * / and whole powers", node.place or formula.place
            )
        if (nonzero := requirement(node)) and cancels(nonzero.args[0]):
            raise InputError(f"{what} divides by 0", node.place or formula.place)
