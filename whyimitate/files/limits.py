"""The limit on a game, which its readers apply before they read any payoff."""

from __future__ import annotations

from symbolic.errors import InputError
from symbolic.model.cached import MAX_CHOICES


def require_small_game(rows: int, columns: int) -> None:
    """Each population's actions are its arms, and every cell holds at least one payoff."""
    if (rows * columns) ** 2 * max(rows, columns) > MAX_CHOICES:
        raise InputError(
            f"{rows:,} × {columns:,} actions are past the limit of {MAX_CHOICES:,} for payoffs² × actions"
        )
