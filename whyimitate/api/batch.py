"""`check_all`: many rules at once, on every core or on an executor of the caller's."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

from symbolic.cores import usable_cores
from symbolic.errors import InputError, InternalError
from symbolic.language.reading import read_term, read_whole
from symbolic.model.rule import Rule, RuleOptions
from whyimitate.api.check import DEFAULT_TIMEOUT, check
from whyimitate.files.layout import Layout
from whyimitate.files.rule_lists import read_rules
from whyimitate.isolation import read_timeout, stop_workers, time_limit
from whyimitate.results.batch import BatchResult, CheckedLine
from whyimitate.results.result import spares_inputs


@spares_inputs
def check_all(
    rules: str | os.PathLike[str] | Iterable[object],
    *,
    executor: Executor | None = None,
    on_result: Callable[[CheckedLine, int], None] | None = None,
    **options: Any,
) -> BatchResult:
    """Check a list of rules, or a file with one on each line. `options` are those of `check`, for each.

    A slow or bad rule costs only itself. `on_result` is called in order, with each line and their number.
    """
    layout = Layout(options.pop("columns", None), options.pop("sheet", None))
    with time_limit(read_timeout(options.get("timeout", DEFAULT_TIMEOUT))), layout:
        numbered = (
            read_rules(rules, layout)
            if isinstance(rules, str | os.PathLike)
            else list(enumerate(rules, start=1))
        )
        if options.get("graph") is not None:
            from whyimitate.files.networks import read_network

            direction = {key: options.pop(key) for key in ("directed", "undirected") if key in options}
            options["graph"] = read_network(options["graph"], layout=layout, **direction)
    # Threads are enough, since each hands its work to a process of its own.
    pool = executor or ThreadPoolExecutor(usable_cores())
    futures = [pool.submit(_check_line, line, rule, options) for line, rule in numbered]
    lines = []
    try:
        for (line, rule), future in zip(numbered, futures, strict=True):
            try:
                lines.append(future.result())
            except Exception as error:  # such as a worker that was killed
                cause = f"internal error: {error if isinstance(error, InternalError) else repr(error)}"
                lines.append(CheckedLine(line, _formula(rule), error=cause, is_our_fault=True))
            if on_result:
                on_result(lines[-1], len(futures))
    except BaseException as error:
        for future in futures:
            future.cancel()
        if isinstance(error, KeyboardInterrupt):
            stop_workers()
        raise
    finally:
        if executor is None:
            pool.shutdown()
    return BatchResult(tuple(lines))


def _formula(rule: object) -> str:
    return str(getattr(rule, "formula", rule))


def _check_line(line: int, rule: object, options: dict[str, Any]) -> CheckedLine:
    try:
        result = check(rule, **options)
    except InputError as error:
        return CheckedLine(line, _formula(rule), error=str(error))
    given = (rule.as_options() if isinstance(rule, Rule) else {}) | options
    reading = {key: _as_saved(key, given[key]) for key in given if key in RuleOptions.__annotations__}
    return CheckedLine(line, str(_as_typed(getattr(rule, "formula", rule))), result, options=reading)


def _as_saved(option: str, value: Any) -> object:
    """`Rule` also takes NumPy's and SymPy's types, but `recheck` must read the option back from JSON."""
    if value is None:
        return None
    match option:
        case "clip" | "general" | "reinforcement":
            return bool(value)
        case "actions" | "samples":
            return read_whole(value, option)
        case "where" | "mutation":
            return _as_typed(value)
        case "payoffs" if not isinstance(value, str):
            return list(map(_as_typed, value))
        case "set":
            return {name: _as_typed(number) for name, number in value.items()}
    return value


def _as_typed(value: object) -> object:
    return value if isinstance(value, str | int | float) else str(read_term(value, "it"))
