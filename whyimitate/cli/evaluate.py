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
    where_option,
)
from whyimitate.cli.output import prints_result
from whyimitate.cli.process_options import compare_means_option, schedule_option, shares_option
from whyimitate.cli.table_options import table_options

if TYPE_CHECKING:
    from whyimitate.results.result import Result


@click.command("evaluate", cls=TakesFormula)
@click.argument("rule")
@bandit_options
@population_options
@shares_option
@graph_options
@placement_option
@click.option("--fixation", is_flag=True, help="Also give each arm's chance of taking over, and the time.")
@schedule_option
@compare_means_option
@table_options
@rule_options
@where_option
@seed_option
@timeout_option
@prints_result
def command(rule: str, **options: Any) -> Result:
    """Work out exactly what a rule does on your own bandit.

    With one parameter of RULE left free, find the values at which selection reverses.
    """
    return whyimitate.evaluate(rule, **options)
