"""The commands that check statements, proofs and saved results."""

from __future__ import annotations

import sys
import time
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

import whyimitate
from symbolic.errors import InputError
from whyimitate.cli.options import FILE, idle_seed_option, seed_option, timeout_option
from whyimitate.cli.output import echo_progress, prints, progress_bar
from whyimitate.isolation import start_worker

if TYPE_CHECKING:
    from whyimitate.results.result import Result
    from whyimitate.results.statement import Statement

_SECONDS_BETWEEN_LOOKS = 0.2


@click.command()
@click.argument("targets", nargs=-1, metavar="[ID or FILE]...")
@click.option(
    "--errata", is_flag=True, help="Show the statements that fail as printed, with their corrections."
)
@click.option("--claim", multiple=True, metavar="NAME", help="Check only this claim of the file.")
@click.option("--watch", is_flag=True, help="Check again what has changed, each time that the file is saved.")
@click.option("--no-search", is_flag=True, help="Check the written proofs only, and look for no others.")
@timeout_option
@seed_option
@prints("csv", "lean", "smt2", "proof", has_items=lambda _: True)
def verify(targets: tuple[str, ...] = (), watch: bool = False, **options: Any) -> Result:
    """Check the sources' statements, or the claims in your own .proof files.

    An ID such as schlag.theorem2 runs that branch of the ledger and shows its evidence. With nothing named,
    the whole ledger is run, and the exit status is 0 if every outcome is the recorded one.
    """
    start_worker()
    if watch:
        _watch(targets, **options)
    done = count(1)
    with progress_bar("Checking the proofs") as advance:

        def show(statement: Statement, total: int) -> None:
            advance(total=total, description=f"{statement.id:50}")
            if not (targets or sys.stderr.isatty()):
                echo_progress(f"[{next(done)}/{total}] {statement.id}: {statement.status}", err=True)

        return whyimitate.verify(*targets, on_result=show, **options)


def _watch(targets: tuple[str, ...], claim: tuple[str, ...] = (), **options: Any) -> NoReturn:
    from whyimitate.api.watch import Watcher
    from whyimitate.render.text import to_text

    given = click.get_current_context().params
    if len(targets) != 1 or not Path(targets[0]).is_file() or given["errata"]:
        raise InputError("--watch follows one proof file", hint="Name exactly one.")
    if given["as_json"] or given["output"]:
        raise InputError("--watch only prints", hint="Leave out --json and --output.")
    watcher, last_error = Watcher(targets[0], claim, **options), ""
    while True:
        try:
            if document := watcher.update():
                click.echo(f"{to_text(document)}\n\nWaiting for a change. Press Ctrl-C to stop.\n")
                last_error = ""
        except (InputError, TimeoutError) as error:
            if str(error) != last_error:
                click.echo(f"error: {error}\n", err=True)
            last_error = str(error)
        time.sleep(_SECONDS_BETWEEN_LOOKS)


@click.command()
@click.argument("file", type=FILE)
@timeout_option
@idle_seed_option
@prints("csv", has_items=lambda _: True)
def recheck(file: Path, **options: Any) -> Result:
    """Confirm a saved result from the definitions, trusting none of its figures.

    FILE is what --output FILE.json or check --from wrote, or a counterexample of your own:

    \b
      {"rule": "1 if y > x else 0", "arms": ["1/4", "0:2/3, 1:1/3"], "counts": [1, 1]}
    """
    start_worker()
    return whyimitate.recheck(file, **options)
