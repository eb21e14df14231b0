"""The command line. Each command is the `command` of the module with its name."""

from __future__ import annotations

import io
import sys
from importlib import import_module
from typing import cast

import click

from symbolic.errors import InputError, InternalError

_COMMANDS = (
    "check",
    "counterexamples",
    "evaluate",
    "simulate",
    "dynamic",
    "game",
    "derive",
    "verify",
    "gittins",
    "lessons",
    "exercises",
    "recheck",
    "rules",
)
_BAD_INPUT, _INTERNAL_ERROR, _INTERRUPTED = 2, 70, 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return cast(click.Command, import_module(f"{__name__}.{cmd_name}").command)

    def invoke(self, ctx: click.Context) -> None:
        """Every failure ends here, so that none can leave with 1, the status of a refutation."""
        try:
            super().invoke(ctx)
        except InputError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(_BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("\ninterrupted", err=True)
            ctx.exit(_INTERRUPTED)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            cause = error if isinstance(error, InternalError) else repr(error)
            click.echo(f"internal error: {cause}\nThere is no verdict. Please report this.", err=True)
            ctx.exit(_INTERNAL_ERROR)


@click.group(cls=_Commands, context_settings={"max_content_width": 110})
@click.version_option(package_name="whyimitate")
def main() -> None:
    """Verify, refute and teach learning rules in bandits.

    \b
    Start with:  whyimitate check "1 if y > x else 0"
    Exit status: 0 holds or done, 1 refuted, 2 bad input, 3 undecided.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that has no σ
