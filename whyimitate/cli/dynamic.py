from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.options import (
    TakesFormula,
    bandit_options,
    idle_seed_option,
    rule_options,
    timeout_option,
)
from whyimitate.cli.output import prints_picture
from whyimitate.cli.process_options import rounds_option, shares_option
from whyimitate.cli.table_options import table_options

if TYPE_CHECKING:
    from whyimitate.results.result import Result


@click.command("dynamic", cls=TakesFormula)
@click.argument("rule")
@bandit_options
@shares_option
@rounds_option
@table_options
@rule_options
@timeout_option
@idle_seed_option
@prints_picture
def command(rule: str, **options: Any) -> Result:
    """Follow the mean dynamic of an infinite population.

    It starts from equal shares by default. For two arms, it gives the rest points and their stability.
    With --output, a .png or .svg file gets the phase line for two arms, or the simplex for three.
    """
    return whyimitate.dynamic(rule, **options)
