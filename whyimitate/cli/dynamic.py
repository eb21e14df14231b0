from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.options import TAKES_FORMULA, bandit_options, prints_result, rule_options
from whyimitate.cli.process_options import rounds_option, shares_option

if TYPE_CHECKING:
    from whyimitate.render.result import Result


@click.command("dynamic", context_settings=TAKES_FORMULA)
@click.argument("rule")
@bandit_options
@shares_option
@rounds_option
@rule_options
@prints_result
def command(rule: str, **options: Any) -> Result:
    """Follow the mean dynamic of an infinite population.

    It starts from equal shares by default. For two arms, it gives the rest points and their stability.
    With --output, a .png or .svg file gets the phase line for two arms, or the simplex for three.
    """
    return whyimitate.dynamic(rule, **options)
