"""The options that describe a process over many rounds."""

from __future__ import annotations

from typing import Any

import click

from whyimitate.cli.options import combined

schedule_option = click.option(
    "--schedule",
    type=click.Choice(["together", "one-at-a-time"]),
    help="Who revises in a round. [default: together]",
)
shares_option = click.option(
    "--shares", metavar="1/4,3/4", help="Each arm's share of an infinite population."
)
compare_means_option = click.option(
    "--compare-means", is_flag=True, help="Also show what happens if the rule sees mean payoffs."
)
rounds_option = click.option("--rounds", metavar="T", help="[default: 100]")
run_options = combined(
    rounds_option,
    click.option("--runs", metavar="R", help="[default: 100]"),
    click.option("--trajectories", is_flag=True, help="Put every round's counts in the JSON."),
)


def kept_for_csv(options: dict[str, Any]) -> dict[str, Any]:
    """A CSV file holds the trajectories. Asking for them now refuses too many before any round is played."""
    from whyimitate.render.output import format_of

    output = click.get_current_context().params["output"]
    return options | {"trajectories": True} if output and format_of(output) == "csv" else options
