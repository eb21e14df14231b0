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

_computes = combined(timeout_option, idle_seed_option, prints_result)
_draws = combined(timeout_option, idle_seed_option, prints_picture)
_discount_option = click.option("--discount", required=True, metavar="D", help="At least 0 and below 1.")
_job_discount_option = click.option(
    "--discount", required=True, metavar="D", help="At least 0 and below 1, or 1 for jobs that end."
)
_horizon_discount_option = click.option(
    "--discount",
    required=True,
    metavar="D",
    help="At least 0 and below 1, or 1 for Bernoulli arms with a horizon.",
)
_arithmetic_option = click.option(
    "--arithmetic", type=click.Choice(["exact", "float"]), help="[default: exact for small tables]"
)
_bracket_options = combined(
    _horizon_discount_option,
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
)


@click.group()
def gittins() -> None:
    """Gittins indices, and the policies that follow them."""


@gittins.command()
@click.argument("file", type=FILE)
@table_options
@_job_discount_option
@_arithmetic_option
@click.option("--steps", is_flag=True, help="Show the elimination, state by state.")
@where_option
@_computes
def chain(file: Path, **options: Any) -> Result:
    """The index of each state of a finite arm.

    FILE has the columns state, reward, and then one for each state. A duration column may say how many
    periods each play takes. The discount and the entries may have names in them, for closed forms.
    """
    return whyimitate.gittins_indices(file, **options)


@gittins.command()
@click.option("--wins", metavar="W", help="[default: 0]")
@click.option("--losses", metavar="L", help="[default: 0]")
@click.option("--horizon", metavar="T", help="Only T pulls are left, this one included.")
@_bracket_options
@_computes
def bernoulli(**options: Any) -> Result:
    """Bounds on the index of an arm that pays 1 or 0."""
    return whyimitate.gittins_bernoulli(**options)


@gittins.command()
@click.option("--pulls", metavar="N", help="Wins and losses sum to at most this. [default: 10]")
@click.option("--horizon", metavar="T", help="T pulls in all, of which each win or loss uses one up.")
@_bracket_options
@_draws
def table(**options: Any) -> Result:
    """A Bernoulli arm's index for all counts of wins and losses."""
    return whyimitate.gittins_table(**options)


@gittins.command()
@click.option("--mean", metavar="M", help="The mean of the belief. [default: 0]")
@click.option("--variance", metavar="V", help="The variance of the belief. [default: 1]")
@click.option("--noise", metavar="S2", help="The variance of one payoff. [default: 1]")
@_discount_option
@click.option("--width", metavar="W", help="The most that the bounds may differ. [default: usually 1e-4]")
@click.option("--pulls", metavar="N", help="Add a table for this many more pulls.")
@_draws
def normal(**options: Any) -> Result:
    """Bounds on the index of an arm with Normal payoffs."""
    return whyimitate.gittins_normal(**options)


@gittins.command()
@click.option("--box", "boxes", multiple=True, metavar="PRIZES", help='As in "0:1/2, 10:1/2". Repeat it.')
@click.option("--cost", "costs", multiple=True, metavar="C", help="Of opening a box. Give one for each.")
@click.option("--fallback", metavar="X", help="What is kept if no prize is better. [default: 0]")
@_computes
def search(**options: Any) -> Result:
    """Weitzman's reservation values, and the best way to search boxes."""
    return whyimitate.gittins_search(**options)


@gittins.command()
@click.argument("file", type=FILE)
@table_options
@_job_discount_option
@_computes
def branching(file: Path, **options: Any) -> Result:
    """The indices of arms that are replaced by their offspring.

    FILE has the columns state, reward, chance and offspring, with a row for each outcome of a state. The
    offspring are states, with spaces between, or none. A duration column may be added.
    """
    return whyimitate.gittins_branching(file, **options)


@gittins.command()
@click.argument("active", type=FILE)
@click.argument("passive", type=FILE)
@table_options
@_discount_option
@_arithmetic_option
@_computes
def restless(**options: Any) -> Result:
    """Whittle's indices of an arm that also moves while it rests.

    ACTIVE and PASSIVE are tables as for `chain`: how the arm pays and moves when it is played, and when it
    rests. If the arm is not indexable, a witness is given and the exit status is 1.
    """
    return whyimitate.gittins_restless(**options)


@gittins.command()
@click.option("--chance", metavar="P", help="That the box holds the prize. [default: p]")
@click.option("--prize", metavar="V", help="Paid in every period. [default: v]")
@click.option("--discount", metavar="D", help="[default: delta]")
@click.option("--rival-chance", metavar="Q", help="Compare with a box of the same mean and this chance.")
@_computes
def pandora(**options: Any) -> Result:
    """Derive the index of one of Pandora's boxes."""
    return whyimitate.gittins_pandora(**options)


@gittins.command()
@_arm_options
@_discount_option
@_draws
def whittle(**options: Any) -> Result:
    """The value V(s, M) with a lump sum M on offer.

    Each FILE is an arm, as for `chain`, and starts in its first state. For Whittle's index of a restless arm,
    see `gittins restless`.
    """
    return whyimitate.gittins_whittle(**options)


@gittins.command()
@_arm_options
@_horizon_discount_option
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

    Each FILE is an arm, as for `chain`, and starts in its first state. Finite arms are valued exactly.
    Bernoulli arms are simulated, or with a horizon valued exactly. Repeat an option for more arms.
    """
    return whyimitate.gittins_compare(**options)


@gittins.command()
@click.option("--discount", metavar="D", help="[default: 1/2]")
@click.option(
    "--under",
    multiple=True,
    type=click.Choice(["switching-cost", "two-plays", "finite-horizon", "restless"]),
    help="[default: all of them]",
)
@_computes
def failures(**options: Any) -> Result:
    """The smallest bandits on which the index theorem fails."""
    return whyimitate.gittins_failures(**options)
