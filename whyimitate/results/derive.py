"""A derivation, step by step."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from symbolic.derive.steps import Derivation, DerivationStep, Stage, expression_of
from symbolic.language.terms import TRUE, compare, name
from symbolic.language.text import to_text
from symbolic.model.rule import Rule
from whyimitate.render import document as page
from whyimitate.render.bandits import listed, rule_blocks
from whyimitate.render.citations import in_words
from whyimitate.render.sentences import shown
from whyimitate.results.result import FORMAT, ExitStatus, Result, plain_data

if TYPE_CHECKING:
    from symbolic.language.sympy_terms import Expression


@dataclass(frozen=True, kw_only=True)
class DeriveResult(Result):
    """`result` and each step's `expression` are SymPy's. In the JSON they are formulas, as text."""

    kind = "derive"

    topic: str
    rule: Rule | None
    derivation: Derivation | None
    """None if the time ran out."""

    @property
    def steps(self) -> tuple[DerivationStep, ...]:
        return tuple(step for part in self._parts for step in part.steps)

    @property
    def result(self) -> Expression | None:
        return expression_of(self.derivation.result) if self.derivation else None

    @property
    def definitions(self) -> Mapping[Expression, Expression]:
        """The abbreviations in the result, ready for `result.subs`."""
        items = self.derivation.definitions.items() if self.derivation else ()
        return {expression_of(name(word)): expression_of(value) for word, value in items}

    @property
    def _parts(self) -> Sequence[Stage]:
        return self.derivation.parts if self.derivation else ()

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.HOLDS if self.derivation and self.derivation.solved else ExitStatus.UNDECIDED

    def to_dict(self) -> dict[str, Any]:
        derivation = self.derivation
        data = {
            "topic": self.topic,
            "rule": self.rule,
            "steps": [_step_data(part, step) for part in self._parts for step in part.steps],
            "result": derivation and derivation.result,
            "definitions": derivation.definitions if derivation else {},
            "assuming": derivation.assuming if derivation else TRUE,
            "solved": bool(derivation and derivation.solved),
        }
        return {"format": FORMAT, "kind": self.kind, **plain_data(data)}

    def document(self) -> page.Document:
        blocks = rule_blocks(self.rule) if self.rule else []
        for part in self._parts:
            blocks += [page.Heading(part.title), *step_blocks(part.steps)]
        return page.Document(f"Derivation: {self.topic.replace('-', ' ')}", [*blocks, *self._conclusion()])

    def _conclusion(self) -> Iterator[page.Block]:
        if (derivation := self.derivation) is None:
            yield page.Prose("Undecided: the time ran out. Allow more with --timeout.")
            return
        yield page.Heading("Result")
        if derivation.assuming != TRUE:
            yield page.Prose("Take ", page.math(derivation.assuming), ".")
        yield page.Prose(derivation.meaning)
        yield page.Formula(page.math(derivation.result))
        if derivation.definitions:
            equations = (compare(name(word), "==", value) for word, value in derivation.definitions.items())
            yield page.Prose("where ", *listed([page.math(term, proof=True)] for term in equations), ".")


def _step_data(part: Stage, step: DerivationStep) -> dict[str, str]:
    formula = to_text(step.formula, proof=True)
    return {
        "part": part.title,
        "formula": formula,
        "reason": step.reason,
        "evidence": step.evidence,
        "label": step.label,
    }


def step_blocks(steps: Sequence[DerivationStep]) -> Iterator[page.Block]:
    """Equations as calculations, and any other condition after its reason."""
    runs: list[list[DerivationStep]] = []
    for step in steps:
        runs.append([*runs.pop(), step] if step.role == "continues" else [step])
    for run in runs:
        if run[0].role == "opens":
            yield page.Calculation(shown(run[0].formula.args[0]), [_line(step) for step in run])
        else:
            first, *rest = _reason(run[0])
            yield page.Prose(first[:1].upper() + first[1:] if isinstance(first, str) else first, *rest, ":")
            yield page.Formula(shown(run[0].formula), run[0].label, run[0].evidence)


def _line(step: DerivationStep) -> page.CalculationLine:
    reason = _reason(step)
    if step.label:
        is_cited = step.citations is not None
        reason = [*reason, f", which gives {step.label}"] if is_cited else [f"{step.label} ", *reason]
    return page.CalculationLine(page.Math("=", "="), shown(step.formula.args[1]), reason, step.evidence)


def _reason(step: DerivationStep) -> list[page.Inline]:
    if step.citations is not None:
        return in_words(step.citations)
    parts = [step.wording] if isinstance(step.wording, str) else step.wording
    return [part if isinstance(part, str) else shown(part) for part in parts]
