from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.graph_options import graph_options, placement_option
from whyimitate.cli.options import (
    TakesFormula,
    bandit_options,
    population_options,
    rule_options,
    seed_option,
    timeout_option,
)
from whyimitate.cli.output import prints_picture
from whyimitate.cli.process_options import compare_means_option, kept_for_csv, run_options, schedule_option
from whyimitate.cli.table_options import table_options

if TYPE_CHECKING:
    from whyimitate.results.result import Result


@click.command("simulate", cls=TakesFormula)
@click.argument("rule")
@bandit_options
@population_options
@click.option("--shares", hidden=True)  # so that the refusal says why
@graph_options
@placement_option
@run_options
@schedule_option
@compare_means_option
@table_options
@rule_options
@seed_option
@timeout_option
@prints_picture
def command(rule: str, **options: Any) -> Result:
    """Simulate a population that follows a rule.

    With --output, a .csv file gets the trajectories, and a .png or .svg file a plot of them.
    """
    return whyimitate.simulate(rule, **kept_for_csv(options))
