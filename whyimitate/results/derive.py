"""A derivation, step by step."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from symbolic.derive.abstract import functions_in
from symbolic.derive.naming import LINE, abbreviated, length
from symbolic.derive.steps import KERNEL, Derivation, DerivationStep, Stage, expression_of
from symbolic.language.algebra import cancels
from symbolic.language.terms import TRUE, Term, compare, name, substitute, subterms
from symbolic.language.text import to_text
from symbolic.model.rule import Rule, X, Y
from whyimitate.render import document as page
from whyimitate.render.bandits import rule_blocks, symbols
from whyimitate.render.citations import in_words
from whyimitate.render.derivations import displayed, equal_to, in_print, shown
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
        blocks = [*_rule_blocks(self.rule), *_on_functions(self.rule)] if self.rule else []
        for part in self._parts:
            opening = [page.Para(*in_print(part.opening))] if part.opening else []
            blocks += [page.Heading(part.title), *opening, *step_blocks(part.steps)]
        return page.Document(f"Derivation: {self.topic.replace('-', ' ')}", [*blocks, *self._conclusion()])

    def _conclusion(self) -> Iterator[page.Block]:
        if (derivation := self.derivation) is None:
            yield page.Para("Undecided: the time ran out. Allow more with --timeout.")
            return
        yield page.Heading("Result")
        assuming = ("Take ", derivation.assuming, ". ") if derivation.assuming != TRUE else ()
        yield page.Para(*in_print((*assuming, derivation.meaning)))
        brief = derivation.brief or derivation.result
        is_for_where = self.topic == "linearity" and length(brief) <= LINE  # so it keeps its ==
        yield page.Formula(page.math(brief)) if is_for_where else displayed(brief)
        yield from _where(_needed(derivation))


def _rule_blocks(rule: Rule) -> list[page.Block]:
    lead, formula, *rest = rule_blocks(rule)
    if len(str(rule.formula)) <= LINE:
        return [lead, formula, *rest]
    short, definitions = abbreviated(rule.formula)
    return [lead, displayed(short), *_where([step.formula for step in definitions]), *rest]


def _where(definitions: Sequence[Term]) -> list[page.Block]:
    return [page.Para("where"), *map(displayed, definitions)] if definitions else []


def _on_functions(rule: Rule) -> list[page.Block]:
    if not (functions := functions_in(rule.formula)):
        return []
    words = symbols(functions)
    words += [" may be any functions" if functions[1:] else " may be any function"]
    words += [" for which the formula is a probability."]
    if not rule.reinforcement and cancels(rule.formula + substitute(rule.formula, {"x": Y, "y": X})):
        words += [" This one changes sign when the payoffs are exchanged, so it is one only if it is 0. "]
        words += ["For its positive part, write ", page.Code(f"max({rule.formula}, 0)"), "."]
    return [page.Para(*words)]


def _needed(derivation: Derivation) -> list[Term]:
    """The definitions of the symbols in the result, and of those in them, so that it can stand alone."""
    values = {name(word): value for word, value in derivation.definitions.items()}
    for run in _runs([step for part in derivation.parts for step in part.steps if step.evidence != KERNEL]):
        if run[0].role != "states":
            values[run[0].formula.args[0]] = run[-1].formula.args[1]
    brief = derivation.brief or derivation.result
    is_definition = brief.op == "==" and brief.args[0] in values
    found, waiting = {}, [brief.args[1] if is_definition else brief]
    for term in waiting:
        for node in subterms(term):
            for symbol, value in values.items():
                is_function = symbol.op == node.op == "apply" and {X, Y} & set(symbol.args)
                if symbol not in found and (symbol == node or (is_function and symbol.label == node.label)):
                    found[symbol] = compare(symbol, "==", value)
                    waiting.append(value)
    return [found[symbol] for symbol in sorted(found, key=str)]


def _step_data(part: Stage, step: DerivationStep) -> dict[str, str]:
    return {
        "part": part.title,
        "formula": to_text(step.formula, proof=True),
        "reason": step.reason,
        "evidence": step.evidence,
        "label": step.label,
    }


def _runs(steps: Sequence[DerivationStep]) -> list[list[DerivationStep]]:
    """Each calculation, and each step that stands alone."""
    runs: list[list[DerivationStep]] = []
    for step in steps:
        runs.append([*runs.pop(), step] if step.role == "continues" else [step])
    return runs


def step_blocks(steps: Sequence[DerivationStep]) -> Iterator[page.Block]:
    """Equations as calculations, and any other condition after its reason."""
    for run in _runs(steps):
        if run[0].role == "states":
            first, *rest = _reason(run[0])
            yield page.Para(first[:1].upper() + first[1:] if isinstance(first, str) else first, *rest, ":")
            yield displayed(run[0].formula, run[0].label, run[0].evidence)
        else:
            lines = [line for s in run for line in equal_to(s.formula.args[1], _cited(s), s.evidence)]
            yield page.Calculation(shown(run[0].formula.args[0]), lines)


def _cited(step: DerivationStep) -> list[page.Inline]:
    return [*_reason(step), f", {step.label}"] if step.label else _reason(step)


def _reason(step: DerivationStep) -> list[page.Inline]:
    return in_print(step.wording) if step.citations is None else in_words(step.citations, shown)
