"""The command line. A module of commands is imported when one of them is called."""

from __future__ import annotations

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NoReturn, cast

import click

from whyimitate.installation import require_own_packages

_MODULES = {
    "checking": ("check", "counterexamples", "derive", "rules"),
    "dynamics": ("evaluate", "simulate", "dynamic", "game"),
    "proofs": ("verify", "recheck"),
    "gittins": ("gittins",),
    "teaching": ("lessons", "exercises", "mark"),
}
_COMMANDS = {command: module for module, commands in _MODULES.items() for command in commands}
_BAD_INPUT, _INTERNAL_ERROR, _INTERRUPTED, _PIPE_CLOSED = 2, 70, 130, 141
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return cast(click.Command, getattr(import_module(f"{__name__}.{_COMMANDS[cmd_name]}"), cmd_name))

    def main(self, *args: Any, **options: Any) -> Any:
        """On Windows, Click would take the formula s*y for a pattern of file names."""
        return super().main(*args, windows_expand_args=False, **options)

    def make_context(self, *args: Any, **options: Any) -> click.Context:
        try:
            require_own_packages()
        except ImportError as error:
            _leave(_BAD_INPUT, f"error: {error}")
        with _ending_on_failure():
            return super().make_context(*args, **options)

    def invoke(self, ctx: click.Context) -> None:
        with _ending_on_failure():
            super().invoke(ctx)


@contextmanager
def _ending_on_failure() -> Iterator[None]:
    """Every failure ends here, so that none can leave with 1, the status of a refutation."""
    from symbolic.errors import InputError, InternalError

    try:
        yield
    except click.exceptions.Exit:
        raise
    except click.ClickException as error:
        error.show(message := io.StringIO())
        _leave(_BAD_INPUT, message.getvalue().rstrip())
    except InputError as error:
        _leave(_BAD_INPUT, f"error: {error}")
    except KeyboardInterrupt:
        _leave(_INTERRUPTED, "\ninterrupted")
    except BrokenPipeError:
        _leave(_PIPE_CLOSED)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            _leave(_BAD_INPUT, f"error: cannot write the result: {error.strerror}")
        cause = error if isinstance(error, InternalError) else repr(error)
        _leave(_INTERNAL_ERROR, f"internal error: {cause}\nThere is no verdict. Please report this.")


def _leave(status: int, message: str = "") -> NoReturn:
    with suppress(OSError):
        click.echo(message, err=True, nl=bool(message))
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it ends, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    raise click.exceptions.Exit(status)


@click.group(cls=_Commands, context_settings={"max_content_width": 110})
@click.version_option(package_name="whyimitate")
def main() -> None:
    """Verify, refute and teach learning rules in bandits.

    \b
    Start with:  whyimitate check "1 if y > x else 0"
    Exit status: 0 holds or done, 1 refuted, 2 bad input, 3 undecided.
    """
    from symbolic.cores import free_memory_seldom  # only now is it known that no file of the user's hides it

    os.environ.pop("MPLBACKEND", None)  # we use none, and Matplotlib fails on one that is not installed
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # to start its threads takes longer than a whole check
    free_memory_seldom()
    atexit.register(gc.freeze)  # or Python walks every object once more as it ends
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that has no σ
