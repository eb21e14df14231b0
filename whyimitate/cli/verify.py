from __future__ import annotations

import sys
from itertools import count
from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.options import seed_option, timeout_option
from whyimitate.cli.output import echo_progress, prints
from whyimitate.isolation import start_worker

if TYPE_CHECKING:
    from whyimitate.results.result import Result
    from whyimitate.results.statement import Statement


@click.command("verify")
@click.argument("targets", nargs=-1, metavar="[ID or FILE]...")
@click.option(
    "--errata", is_flag=True, help="Show the statements that fail as printed, with their corrections."
)
@timeout_option
@seed_option
@prints("csv", "lean", has_items=lambda _: True)
def command(targets: tuple[str, ...] = (), **options: Any) -> Result:
    """Check the sources' statements, or the claims in your own .proof files.

    An ID such as schlag.theorem2 runs that branch of the ledger and shows its evidence. With nothing named,
    the whole ledger is run, and the exit status is 0 if every outcome is the recorded one.
    """
    start_worker()
    if sys.stderr.isatty():
        return _with_a_bar(targets, options)
    done = count(1)

    def log(statement: Statement, total: int) -> None:
        echo_progress(f"[{next(done)}/{total}] {statement.id}: {statement.status}", err=True)

    return whyimitate.verify(*targets, on_result=None if targets else log, **options)


def _with_a_bar(targets: tuple[str, ...], options: dict[str, Any]) -> Result:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Checking the proofs", total=None)

        def advance(statement: Statement, total: int) -> None:
            bar.update(task, total=total, advance=1, description=f"{statement.id:50}")

        return whyimitate.verify(*targets, on_result=advance, **options)
