"""The commands that follow a population on the user's own bandit or game."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.options import (
    FILE,
    TakesFormula,
    bandit_options,
    combined,
    graph_options,
    idle_seed_option,
    placement_option,
    population_options,
    reinforcement_options,
    rule_options,
    seed_option,
    table_options,
    timeout_option,
    where_option,
)
from whyimitate.cli.output import prints_picture, prints_result

if TYPE_CHECKING:
    from whyimitate.results.result import Result


_schedule_option = click.option(
    "--schedule",
    type=click.Choice(["together", "one-at-a-time"]),
    help="Who revises in a round. [default: together]",
)
_shares_option = click.option(
    "--shares", metavar="1/4,3/4", help="Each arm's share of an infinite population."
)
_learner_options = combined(
    reinforcement_options,
    click.option("--chances", metavar="1/4,3/4", help="That learner's chance of playing each arm."),
)
_compare_means_option = click.option(
    "--compare-means", is_flag=True, help="Also show what happens if the rule sees mean payoffs."
)
_rounds_option = click.option("--rounds", metavar="T", help="[default: 100]")
_run_options = combined(
    _rounds_option,
    click.option("--runs", metavar="R", help="[default: 100]"),
    click.option("--trajectories", is_flag=True, help="Put every round's counts in the JSON."),
)


def _kept_for_csv(options: dict[str, Any]) -> dict[str, Any]:
    """A CSV file holds the trajectories. Asking for them now refuses too many before any round is played."""
    from whyimitate.render.output import format_of

    output = click.get_current_context().params["output"]
    return options | {"trajectories": True} if output and format_of(output) == "csv" else options


@click.command(cls=TakesFormula)
@click.argument("rule")
@bandit_options
@population_options
@_shares_option
@graph_options
@placement_option
@click.option("--fixation", is_flag=True, help="Also give each arm's chance of taking over, and the time.")
@_schedule_option
@_compare_means_option
@table_options
@rule_options
@_learner_options
@where_option
@seed_option
@timeout_option
@prints_result
def evaluate(rule: str, **options: Any) -> Result:
    """Work out what a rule does on your own bandit.

    With one parameter of RULE or of an arm left free, find the values at which selection reverses.
    """
    return whyimitate.evaluate(rule, **options)


@click.command(cls=TakesFormula)
@click.argument("rule")
@bandit_options
@population_options
@click.option("--shares", hidden=True)  # so that the refusal says why
@graph_options
@placement_option
@_run_options
@_schedule_option
@_compare_means_option
@table_options
@rule_options
@_learner_options
@seed_option
@timeout_option
@prints_picture
def simulate(rule: str, **options: Any) -> Result:
    """Simulate a population that follows a rule.

    With --output, a .csv file gets the trajectories, and a .png or .svg file a plot of them.
    """
    return whyimitate.simulate(rule, **_kept_for_csv(options))


@click.command(cls=TakesFormula)
@click.argument("rule")
@bandit_options
@_shares_option
@_rounds_option
@table_options
@rule_options
@timeout_option
@idle_seed_option
@prints_picture
def dynamic(rule: str, **options: Any) -> Result:
    """Follow the mean dynamic of an infinite population.

    It starts from equal shares by default. For two arms, it gives the rest points and their stability.
    With --output, a .png or .svg file gets the phase line for two arms, or the simplex for three.
    """
    return whyimitate.dynamic(rule, **options)


@click.command(cls=TakesFormula)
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
@_run_options
@table_options
@rule_options
@seed_option
@timeout_option
@prints_picture
def game(rule: str, **options: Any) -> Result:
    """Simulate two populations that are matched to play a game.

    An entry of a payoff table is a number, a lottery such as "0:3/5, 1:2/5", or both populations' payoffs,
    such as "3, 0". Gambit's .nfg files are read too.
    """
    return whyimitate.game(rule, **_kept_for_csv(options))
