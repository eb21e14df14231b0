"""`whyimitate gittins` and its subcommands."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.options import (
    FILE,
    combined,
    idle_seed_option,
    seed_option,
    table_options,
    timeout_option,
    where_option,
)
from whyimitate.cli.output import prints_picture, prints_result

if TYPE_CHECKING:
    from whyimitate.results.result import Result

_discount_option = click.option("--discount", required=True, metavar="D", help="At least 0 and below 1.")
_bracket_options = combined(
    _discount_option,
    click.option("--prior", metavar="A,B", help="The Beta prior. [default: 1,1]"),
    click.option("--width", metavar="W", help="The most that the bounds may differ. [default: 1e-6]"),
)
_arm_options = combined(
    click.argument("arms", metavar="[FILE]...", nargs=-1, type=FILE),
    table_options,
    click.option(
        "--sequence",
        "sequences",
        multiple=True,
        metavar="2,0",
        help="An arm that pays these, the last for ever.",
    ),
    click.option("--box", "boxes", multiple=True, metavar="P,V", help="A box that holds V with chance P."),
    _discount_option,
)


@click.group()
def gittins() -> None:
    """Gittins indices, and the policies that follow them."""


@gittins.command()
@click.argument("file", type=FILE)
@table_options
@_discount_option
@click.option("--arithmetic", type=click.Choice(["exact", "float"]), help="[default: exact for small tables]")
@click.option("--steps", is_flag=True, help="Show the elimination, state by state.")
@where_option
@timeout_option
@idle_seed_option
@prints_result
def chain(file: Path, **options: Any) -> Result:
    """The index of each state of a finite arm.

    FILE has the columns state, reward, and then one for each state. The discount and the entries may have
    names in them, for closed forms.
    """
    return whyimitate.gittins_indices(file, **options)


@gittins.command()
@click.option("--wins", metavar="W", help="[default: 0]")
@click.option("--losses", metavar="L", help="[default: 0]")
@_bracket_options
@timeout_option
@idle_seed_option
@prints_result
def bernoulli(**options: Any) -> Result:
    """Bounds on the index of an arm that pays 1 or 0."""
    return whyimitate.gittins_bernoulli(**options)


@gittins.command()
@click.option("--pulls", metavar="N", help="Wins and losses sum to at most this. [default: 10]")
@_bracket_options
@timeout_option
@idle_seed_option
@prints_picture
def table(**options: Any) -> Result:
    """A Bernoulli arm's index for all counts of wins and losses."""
    return whyimitate.gittins_table(**options)


@gittins.command()
@click.option("--chance", metavar="P", help="That the box holds the prize. [default: p]")
@click.option("--prize", metavar="V", help="Paid in every period. [default: v]")
@click.option("--discount", metavar="D", help="[default: delta]")
@click.option("--rival-chance", metavar="Q", help="Compare with a box of the same mean and this chance.")
@timeout_option
@idle_seed_option
@prints_result
def pandora(**options: Any) -> Result:
    """Derive the index of one of Pandora's boxes."""
    return whyimitate.gittins_pandora(**options)


@gittins.command()
@_arm_options
@timeout_option
@idle_seed_option
@prints_picture
def whittle(**options: Any) -> Result:
    """The value V(s, M) with a lump sum M on offer.

    Each FILE is an arm, as for `chain`, and starts in its first state.
    """
    return whyimitate.gittins_whittle(**options)


@gittins.command()
@_arm_options
@click.option("--switching-cost", metavar="C", help="Paid on each change of arm.")
@click.option("--plays", metavar="N", help="How many arms are played at once. [default: 1]")
@click.option("--horizon", metavar="T", help="Play ends after this many periods.")
@click.option("--prior", "priors", multiple=True, metavar="A,B", help="A Bernoulli arm with this Beta prior.")
@click.option("--rounds", metavar="T", help="For Bernoulli arms. [default: from the discount]")
@click.option("--runs", metavar="R", help="For Bernoulli arms. [default: 10000]")
@seed_option
@timeout_option
@prints_result
def compare(**options: Any) -> Result:
    """The index policy beside the optimum and other policies.

    Each FILE is an arm, as for `chain`, and starts in its first state. Finite arms are valued exactly, and
    Bernoulli arms by simulation. Repeat an option for more arms.
    """
    return whyimitate.gittins_compare(**options)


@gittins.command()
@click.option("--discount", metavar="D", help="[default: 1/2]")
@click.option(
    "--under",
    multiple=True,
    type=click.Choice(["switching-cost", "two-plays", "finite-horizon"]),
    help="[default: all three]",
)
@timeout_option
@idle_seed_option
@prints_result
def failures(**options: Any) -> Result:
    """The smallest bandits on which the index theorem fails."""
    return whyimitate.gittins_failures(**options)
