from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.options import FILE, idle_seed_option, timeout_option
from whyimitate.cli.output import prints
from whyimitate.isolation import start_worker

if TYPE_CHECKING:
    from whyimitate.results.result import Result


@click.command("recheck")
@click.argument("file", type=FILE)
@timeout_option
@idle_seed_option
@prints("csv", has_items=lambda _: True)
def command(file: Path, **options: Any) -> Result:
    """Confirm a saved result from the definitions, trusting none of its figures.

    FILE is what --output FILE.json or check --from wrote, or a counterexample of your own:

    \b
      {"rule": "1 if y > x else 0", "arms": ["1/4", "0:2/3, 1:1/3"], "counts": [1, 1]}
    """
    start_worker()
    return whyimitate.recheck(file, **options)
