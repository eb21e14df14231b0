"""`check_all`: many rules at once, on every core or on an executor of the caller's."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, ClassVar

from counterexamples.decision import Verdict
from symbolic.errors import InputError
from symbolic.model.rule import Rule, RuleOptions
from whyimitate.api.check import EXIT_STATUS, CheckResult, check
from whyimitate.files.rule_lists import read_rules
from whyimitate.isolation import stop_workers
from whyimitate.render.document import Code, Document, Table
from whyimitate.render.result import FORMAT, ExitStatus, Result


@dataclass(frozen=True)
class CheckedLine:
    """One rule of a batch. It has a `result`, or else the `error` that kept it from being read."""

    line: int
    formula: str
    result: CheckResult | None = None
    error: str | None = None
    options: Mapping[str, object] | None = None
    """Those of `Rule` that were given, under which the formula is the result's rule."""

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict if self.result else Verdict.ERROR

    def to_json(self) -> str:
        unread = {"format": FORMAT, "kind": CheckResult.kind, "verdict": self.verdict, "error": self.error}
        typed = {
            "line": self.line,
            "formula": self.formula,
            **({"options": self.options} if self.options else {}),
        }
        return json.dumps({**(self.result.to_dict() if self.result else unread), **typed}, default=str)


@dataclass(frozen=True)
class BatchResult(Result):
    kind: ClassVar[str] = "check-all"

    lines: tuple[CheckedLine, ...]

    def __iter__(self) -> Iterator[CheckedLine]:
        return iter(self.lines)

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.over(EXIT_STATUS[line.verdict] for line in self)

    def to_json(self) -> str:
        """JSON Lines: an object for each rule, in order."""
        return "\n".join(line.to_json() for line in self)

    def document(self) -> Document:
        rows = [[str(line.line), Code(line.formula), line.verdict.value, _remark(line)] for line in self]
        return Document("Which rules are improving?", [Table(["line", "rule", "verdict", "remark"], rows)])


def _remark(line: CheckedLine) -> str:
    result = line.result
    if result is None:
        return str(line.error).partition("\n")[0]
    if result.verdict is Verdict.DEPENDS and result.region is not None:
        return f"improving when {result.region}"
    return result.reason or result.dominance or ""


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
    numbered = read_rules(rules) if isinstance(rules, str | os.PathLike) else list(enumerate(rules, start=1))
    if options.get("graph") is not None:
        from whyimitate.files.networks import read_network

        direction = {key: options.pop(key) for key in ("directed", "undirected") if key in options}
        options["graph"] = read_network(options["graph"], **direction)
    # Threads are enough, since each hands its work to a process of its own.
    pool = executor or ThreadPoolExecutor(os.cpu_count())
    futures = [pool.submit(_check_line, line, rule, options) for line, rule in numbered]
    lines = []
    try:
        for future in futures:
            lines.append(future.result())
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


def _check_line(line: int, rule: object, options: dict[str, Any]) -> CheckedLine:
    formula = str(getattr(rule, "formula", rule))
    given = rule.as_options() if isinstance(rule, Rule) else {}
    reading = {key: value for key, value in (given | options).items() if key in RuleOptions.__annotations__}
    try:
        return CheckedLine(line, formula, check(rule, **options), options=reading)
    except InputError as error:
        return CheckedLine(line, formula, error=str(error))
