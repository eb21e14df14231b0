from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.graph_options import graph_options
from whyimitate.cli.options import FILE, TakesFormula, rule_options, seed_option, timeout_option, where_option
from whyimitate.cli.output import Printed, check_output, echo_progress, prints
from whyimitate.cli.table_options import table_options
from whyimitate.isolation import start_worker

if TYPE_CHECKING:
    from whyimitate.results.batch import CheckedLine
    from whyimitate.results.result import Result


@click.command("check", cls=TakesFormula)
@click.argument("rule", required=False)
@click.option("--from", "source", type=FILE, help="Check a rule on each line, and print JSON Lines.")
@table_options
@rule_options
@where_option
@click.option(
    "--bandits",
    type=click.Choice(["all", "deterministic", "ordered", "common-noise"]),
    help="The class of bandits. [default: all]",
)
@click.option("--support", metavar="0,1", help="Allow these payoffs only.")
@graph_options
@timeout_option
@seed_option
@prints("csv", "png", "svg", "lean", "smt2", has_items=lambda options: "source" in options)
def command(rule: str | None = None, source: Path | None = None, **options: Any) -> Result | Printed:
    """Prove a rule improving, or find a bandit on which it does harm.

    RULE is the probability of copying, in x (own payoff) and y (sampled payoff), or a built-in name.
    With free parameters, the answer is the region in which it is improving.
    """
    if (rule is None) == (source is None):
        raise click.UsageError('Give one rule, as in "max(y - x, 0)", or a file of them with --from.')
    if source:
        check_output(["csv"])
    start_worker()  # it gets ready while this process is still importing
    return _check_file(source, options) if source else whyimitate.check(rule, **options)


def _check_file(source: Path, options: dict[str, Any]) -> Printed:
    from rich.console import Console
    from rich.progress import Progress

    # Where the lines themselves scroll past, they are the progress.
    hidden = sys.stdout.isatty() or not sys.stderr.isatty()
    with Progress(console=Console(stderr=True), transient=True, disable=hidden, redirect_stdout=False) as bar:
        task = bar.add_task("Checking")

        def show(line: CheckedLine, total: int) -> None:
            echo_progress(line.to_json())
            bar.update(task, total=total, advance=1)

        return Printed(whyimitate.check_all(source, on_result=show, **options))
