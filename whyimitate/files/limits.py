"""The limit on a bandit or a game. A reader applies it as it goes, to refuse a large file at once."""

from __future__ import annotations

from symbolic.errors import InputError

MAX_CHOICES = 500_000
"""Payoffs × payoffs × arms, over the whole bandit: the values of the rule that are computed exactly."""


def require_few_payoffs(payoffs: int, arms: int, limit: int = MAX_CHOICES) -> None:
    if payoffs**2 * arms > limit:
        raise InputError(
            f"{payoffs:,} payoffs on {arms} arms are past the limit of {limit:,} for payoffs² × arms",
            hint="Round the payoffs, so that fewer are distinct.",
        )


def require_small_game(rows: int, columns: int) -> None:
    """Each population's actions are its arms, and every cell holds at least one payoff."""
    if (rows * columns) ** 2 * max(rows, columns) > MAX_CHOICES:
        raise InputError(
            f"{rows:,} × {columns:,} actions are past the limit of {MAX_CHOICES:,} for payoffs² × actions"
        )
