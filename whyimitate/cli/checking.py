"""The commands that ask about a rule in every bandit."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.options import (
    FILE,
    TakesFormula,
    graph_options,
    idle_seed_option,
    reinforcement_options,
    rule_options,
    seed_option,
    table_options,
    timeout_option,
    where_option,
)
from whyimitate.cli.output import Printed, check_output, echo_progress, prints, prints_picture, progress_bar
from whyimitate.isolation import start_worker

if TYPE_CHECKING:
    from whyimitate.results.batch import CheckedLine
    from whyimitate.results.result import Result


@click.command(cls=TakesFormula)
@click.argument("rule", required=False)
@click.option("--from", "source", type=FILE, help="Check a rule on each line, and print JSON Lines.")
@table_options
@rule_options
@reinforcement_options
@where_option
@click.option(
    "--bandits",
    type=click.Choice(["all", "deterministic", "ordered", "common-noise", "symmetric"]),
    help="The class of bandits. [default: all]",
)
@click.option("--support", metavar="0,1", help="Allow these payoffs only.")
@graph_options
@timeout_option
@seed_option
@prints("csv", "png", "svg", "pdf", "lean", "smt2", has_items=lambda options: "source" in options)
def check(rule: str | None = None, source: Path | None = None, **options: Any) -> Result | Printed:
    """Prove a rule improving, or find a bandit on which it does harm.

    RULE is the probability of copying, in x (own payoff) and y (sampled payoff), or a built-in name.
    With free parameters, the answer is the region in which it is improving.
    """
    if (rule is None) == (source is None):
        raise click.UsageError('Give one rule, as in "max(y - x, 0)", or a file of them with --from.')
    if source:
        check_output(["csv"])
    elif options.get("samples", 1) > 1:
        check_output(["csv", "png", "svg", "pdf", "smt2"])
    start_worker()  # it gets ready while this process is still importing
    return _check_file(source, options) if source else whyimitate.check(rule, **options)


def _check_file(source: Path, options: dict[str, Any]) -> Printed:
    # Where the lines themselves scroll past, they are the progress.
    with progress_bar("Checking", hidden=sys.stdout.isatty()) as advance:

        def show(line: CheckedLine, total: int) -> None:
            echo_progress(line.to_json())
            advance(total=total)

        return Printed(whyimitate.check_all(source, on_result=show, **options))


@click.command(cls=TakesFormula)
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
def counterexamples(**options: Any) -> Result:
    """Find bandits on which a rule does harm.

    RULE may be a family, whose parameters are then searched too.
    Exit status: 0 found, 1 proved that there is none, 3 none found.
    """
    start_worker()  # it gets ready while this process is still importing
    return whyimitate.counterexamples(**options)


@click.command(cls=TakesFormula)
@click.argument(
    "topic", type=click.Choice(["expected-improvement", "linearity", "counterexample", "replicator"])
)
@click.argument("rule", required=False)
@rule_options
@reinforcement_options
@where_option
@click.option(
    "--arm", "arms", multiple=True, metavar="ARM", help='An arm in formulas, as in "0:1-q, 1:q". Repeat it.'
)
@click.option("--counts", metavar="m,n", help="How many individuals play each arm, in formulas.")
@click.option("--any-bandit", is_flag=True, help="In expectations: any distributions, any number of arms.")
@timeout_option
@idle_seed_option
@prints()
def derive(topic: str, rule: str | None = None, **options: Any) -> Result:
    """Derive a formula from the definitions, step by step.

    \b
    expected-improvement  from (2) and (3) to (7), (17) and the rule's closed form
    linearity             condition (9); for a family, the conditions on its coefficients
    counterexample        the chances for which Section 7's bandit misleads the rule
    replicator            from (18) to (20) and (21), or to the rule's mean dynamic

    Without RULE it is the paper's derivation, with payoffs in alpha..omega.
    RULE may have unspecified functions, as in "max(f(y) - f(x), 0)".
    """
    start_worker()
    return whyimitate.derive(topic, rule, **options)


@click.command()
@prints()
def rules() -> Result:
    """List the built-in rules."""
    return whyimitate.rules()
