"""From a command's result to the terminal, a file and an exit status, so that no finished work is lost."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import click

if TYPE_CHECKING:
    from whyimitate.results.result import Result

Command: TypeAlias = Callable[..., "Result | Printed"]

_FAILURE = "whyimitate.failure to print"

_slide_option = click.option("--slide", is_flag=True, help="Draw the picture in --output for a 16:9 slide.")


class Printed(NamedTuple):
    """A result that the command printed piece by piece as it went."""

    result: Result


def prints(
    *formats: str, has_items: Callable[[dict[str, Any]], bool] = lambda _: False
) -> Callable[[Command], Callable[..., None]]:
    """Add `--json` and `--output`. The command gets the options that were given, and returns a result.

    `formats` are those that its results can take, beside the ones that all can. Where the options make it go
    through many items, it applies `--timeout` to each by itself.
    """

    def decorate(function: Command) -> Callable[..., None]:
        @click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
        @click.option(
            "--output",
            type=click.Path(readable=False, path_type=Path),
            help="Also write the result, in the format that the ending names.",
        )
        @functools.wraps(function)
        def command(as_json: bool, output: Path | None, slide: bool = False, **options: Any) -> None:
            check_output(formats)
            given = _given(options)
            raise click.exceptions.Exit(_run(function, given, as_json, output, slide, has_items(given)))

        return _slide_option(command) if "png" in formats else command

    return decorate


prints_result = prints("csv")
prints_picture = prints("csv", "png", "svg", "pdf")


def _given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user gave, so that each default is stated once, in the Python function."""
    return {
        key: value for key, value in options.items() if not (value is None or value is False or value == ())
    }


def check_output(formats: Sequence[str]) -> None:
    """Refuse an `--output` that is one of the inputs, cannot be written, or is in none of these formats."""
    options = dict(click.get_current_context().params)
    output = options.pop("output")
    if options.get("slide") and not (output and output.suffix.lower() in (".pdf", ".png", ".svg")):
        raise click.UsageError("--slide needs an --output that ends in .pdf, .png or .svg.")
    if output is None:
        return
    from whyimitate.render.output import PAGE_FORMATS, check_destination, check_no_input, files_among

    check_no_input(output, files_among(options.values()))
    check_destination(output, ("json", "txt", *PAGE_FORMATS, *formats), options.get("folder"))


def _run(
    function: Command,
    options: dict[str, Any],
    as_json: bool,
    output: Path | None,
    slide: bool,
    has_items: bool,
) -> int:
    text = None
    try:
        answer = function(**options) if has_items else None
        with _time_limit(options.get("timeout")):
            answer = function(**options) if answer is None else answer
            result = answer.result if isinstance(answer, Printed) else answer
            text = "" if isinstance(answer, Printed) else _text(result, as_json)
            if output and slide:
                result.save_slide(output)
            elif output:
                result.save(output)
        status = result.exit_status
    except TimeoutError as error:
        from whyimitate.results.unfinished import Unfinished

        unfinished = Unfinished(reason=str(error))
        status, text = unfinished.exit_status, _text(unfinished, as_json) if text is None else text
        if output:
            click.echo(f"error: time ran out, so {output} was not written", err=True)
    finally:
        if text:  # even if it could not be saved
            click.echo(text)
    if failure := click.get_current_context().meta.get(_FAILURE):
        raise failure
    return int(status)


def _time_limit(timeout: float | None) -> AbstractContextManager[None]:
    if timeout is None:
        return nullcontext()
    from whyimitate.isolation import read_timeout, time_limit

    return time_limit(read_timeout(timeout))


def _text(result: Result, as_json: bool) -> str:
    return result.to_json() if as_json else str(result)


def echo_progress(line: str, *, err: bool = False) -> None:
    """Print while the work goes on. If that fails, the work is still finished for `--output`."""
    context = click.get_current_context()
    try:
        click.echo(line, err=err)
    except OSError as error:
        if not context.params["output"]:
            raise
        context.meta[_FAILURE] = error


@contextmanager
def progress_bar(title: str, hidden: bool = False) -> Iterator[Callable[..., None]]:
    """Gives a function to call after each item, with the `total`. Only a terminal shows the bar."""
    if hidden or not sys.stderr.isatty():
        yield lambda **_: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield functools.partial(bar.update, bar.add_task(title, total=None), advance=1)
