from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.options import FILE, TakesFormula, rule_options, seed_option, timeout_option
from whyimitate.cli.output import prints_picture
from whyimitate.cli.process_options import kept_for_csv, run_options
from whyimitate.cli.table_options import table_options

if TYPE_CHECKING:
    from whyimitate.results.result import Result


@click.command("game", cls=TakesFormula)
@click.argument("rule")
@click.option(
    "--first", type=FILE, required=True, help="The first population's payoffs, a row for each of its actions."
)
@click.option(
    "--second", type=FILE, help="The second population's, laid out as the first's, unless --first has both."
)
@click.option("--counts", required=True, metavar="3,7", help="How many of the first play each action.")
@click.option("--second-counts", required=True, metavar="5,5", help="How many of the second do.")
@click.option("--second-rule", metavar="RULE", help="The second population's rule. [default: the first's]")
@click.option(
    "--second-payoffs", metavar="LO..HI", help="The second population's interval. [default: the first's]"
)
@run_options
@table_options
@rule_options
@seed_option
@timeout_option
@prints_picture
def command(rule: str, **options: Any) -> Result:
    """Simulate two populations that are matched to play a game.

    An entry of a payoff table is a number, a lottery such as "0:3/5, 1:2/5", or both populations' payoffs,
    such as "3, 0". Gambit's .nfg files are read too.
    """
    return whyimitate.game(rule, **kept_for_csv(options))
