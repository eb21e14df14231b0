from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.options import seed_option, timeout_option
from whyimitate.cli.output import prints

if TYPE_CHECKING:
    from whyimitate.results.result import Result


@click.command("lessons")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--only", metavar="NAMES", help="The lessons to keep, as in gittins,pandora.")
@click.option("--handout", is_flag=True, help="Put the lessons on one page.")
@click.option("--format", metavar="html|md|tex|ipynb", help="[default: html]")
@seed_option
@timeout_option
@prints()
def command(folder: Path, **options: Any) -> Result:
    """Write a short course, checking every step of it.

    FOLDER gets an index, a page for each lesson, and the solutions to their exercises.
    """
    return whyimitate.lessons(folder, **options)
