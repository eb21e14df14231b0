"""The commands that write teaching material, and mark the answers."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.options import FILE, idle_seed_option, seed_option, table_options, timeout_option
from whyimitate.cli.output import prints, prints_result

if TYPE_CHECKING:
    from whyimitate.results.result import Result


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--only", metavar="NAMES", help="The lessons to keep, as in gittins,pandora.")
@click.option("--handout", is_flag=True, help="Put the lessons on one page.")
@click.option("--format", metavar="html|md|tex|ipynb", help="[default: html]")
@click.option("--evidence", is_flag=True, help="Say beside each step what checked it.")
@click.option("--slides", metavar="pdf|png|svg", help="Also write each figure for a 16:9 slide.")
@seed_option
@timeout_option
@prints()
def lessons(folder: Path, **options: Any) -> Result:
    """Write a short course, checking every step of it.

    FOLDER gets an index, a page for each lesson, and the solutions to their exercises.
    """
    return whyimitate.lessons(folder, **options)


@click.command()
@click.argument("topic")
@click.option("--count", type=int, metavar="N", help="Exercises on a sheet. [default: one of each kind]")
@click.option("--variants", type=int, metavar="N", help="Sheets, each with its own numbers. [default: 1]")
@click.option("--folder", type=click.Path(path_type=Path), help="Write each sheet and its solutions here.")
@click.option("--format", metavar="html|md|tex|ipynb", help="Of the pages in --folder. [default: html]")
@seed_option
@timeout_option
@prints_result
def exercises(topic: str, **options: Any) -> Result:
    """Draw exercises with worked solutions.

    TOPIC is imitation, dynamics, gittins or all, or single kinds, as in classify,boxes.
    With --output sheet.tex, the solutions go to sheet-solutions.tex. A .json file is the key for mark.
    """
    return whyimitate.exercises(topic, **options)


@click.command()
@click.argument("answers", type=FILE)
@click.option("--key", type=FILE, required=True, help="What exercises wrote with --output KEY.json.")
@click.option(
    "--by-student", is_flag=True, help="Give a .csv file a row for each student, not for each answer."
)
@table_options
@idle_seed_option
@timeout_option
@prints_result
def mark(answers: Path, **options: Any) -> Result:
    """Mark a class's answers to exercises.

    ANSWERS is a table of student, variant, number and answer. --output marks.csv writes the sheet of marks.
    """
    return whyimitate.mark(answers, **options)
