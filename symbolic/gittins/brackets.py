"""Bounds on indices that no finite computation gives exactly, and the limits that all of them share."""

from __future__ import annotations

from dataclasses import dataclass

from symbolic.errors import InputError
from symbolic.gittins.float_arm import Floats

MAX_PULLS = 2_000
MAX_DEPTH = 150_000
EASIER = "Ask for a wider bracket, or take a discount further from 1."


@dataclass(frozen=True)
class Brackets:
    """Each index lies between its entries in `lower` and `upper`."""

    lower: Floats
    upper: Floats
    depth: int
    """How many pulls ahead the deepest sweep looked."""


def too_deep() -> InputError:
    return InputError(f"this needs a look-ahead past the limit of {MAX_DEPTH:,} pulls", hint=EASIER)


def check_pulls(pulls: int) -> None:
    if pulls > MAX_PULLS:
        raise InputError(f"{pulls:,} pulls are past the limit of {MAX_PULLS:,} for a table")
