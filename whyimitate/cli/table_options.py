"""The options that describe the user's tables, for every command that reads one."""

from __future__ import annotations

import click

from whyimitate.cli.options import combined

table_options = combined(
    click.option(
        "--columns",
        metavar="ROLE=NAME,...",
        help="Your tables' own columns, as in arm=version,payoff=converted.",
    ),
    click.option("--sheet", metavar="NAME", help="The sheet to read, in a workbook that has several."),
)
