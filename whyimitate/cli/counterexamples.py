from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.options import TakesFormula, rule_options, seed_option, timeout_option, where_option
from whyimitate.cli.output import prints_picture
from whyimitate.isolation import start_worker

if TYPE_CHECKING:
    from whyimitate.results.result import Result


@click.command("counterexamples", cls=TakesFormula)
@click.argument("rule")
@click.option("--count", type=int, metavar="N", help="How many different bandits. [default: 1]")
@click.option("--worst", is_flag=True, help="The most damaging bandit found, and a proved bound on the rest.")
@click.option("--engine", type=click.Choice(["z3", "hypothesis"]), help="[default: each in turn]")
@click.option("--arms", type=int, metavar="N", help="The number of arms. [default: 2, or --actions]")
@click.option("--support", metavar="0,1/2,1", help="The only payoffs that the arms may pay.")
@click.option("--gap", metavar="G", help="The least difference between the means of any two arms.")
@rule_options
@where_option
@seed_option
@timeout_option
@prints_picture
def command(**options: Any) -> Result:
    """Find bandits on which a rule does harm.

    RULE may be a family, whose parameters are then searched too.
    Exit status: 0 found, 1 proved that there is none, 3 none found.
    """
    start_worker()  # it gets ready while this process is still importing
    return whyimitate.counterexamples(**options)
