from __future__ import annotations

from typing import TYPE_CHECKING

import click

import whyimitate
from whyimitate.cli.output import prints

if TYPE_CHECKING:
    from whyimitate.results.result import Result


@click.command("rules")
@prints()
def command() -> Result:
    """List the built-in rules."""
    return whyimitate.rules()
