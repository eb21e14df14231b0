"""`derive`: the paper's formulas, and any rule's own, computed from the definitions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

from symbolic.deadline import Deadline
from symbolic.derive.setting import Setting
from symbolic.derive.steps import Derivation, Part, Step, expression_of
from symbolic.errors import InputError
from symbolic.language.terms import TRUE, compare, name
from symbolic.language.text import to_text
from symbolic.model.rule import Rule, RuleOptions
from whyimitate.isolation import TimedOut, read_timeout, run_isolated
from whyimitate.render import document as page
from whyimitate.render.bandits import listed, rule_blocks
from whyimitate.render.citations import in_words
from whyimitate.render.result import FORMAT, ExitStatus, Result, plain_data
from whyimitate.render.sentences import shown

if TYPE_CHECKING:
    from symbolic.language.sympy_terms import Expression

DEFAULT_TIMEOUT = 60
PAPERS_RULES = {
    "expected-improvement": "proportional-imitation",
    "linearity": None,
    "counterexample": "imitate-if-better",
    "replicator": "proportional-imitation",
}
"""The topics, each with the rule that it takes by default. For linearity that is an unknown one."""
_TOPICS_TAKING = {"arms": ("expected-improvement", "replicator"), "counts": ("expected-improvement",)}


@dataclass(frozen=True, kw_only=True)
class DeriveResult(Result):
    """`result` and each step's `expression` are SymPy's. In the JSON they are formulas, as text."""

    kind: ClassVar[str] = "derive"

    topic: str
    rule: Rule | None
    derivation: Derivation | None
    """None if the time ran out."""

    @property
    def steps(self) -> tuple[Step, ...]:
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
    def _parts(self) -> Sequence[Part]:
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


def _step_data(part: Part, step: Step) -> dict[str, str]:
    formula = to_text(step.formula, proof=True)
    return {
        "part": part.title,
        "formula": formula,
        "reason": step.reason,
        "evidence": step.evidence,
        "label": step.label,
    }


def step_blocks(steps: Sequence[Step]) -> Iterator[page.Block]:
    """Equations as calculations, and any other condition after its reason."""
    runs: list[list[Step]] = []
    for step in steps:
        runs.append([*runs.pop(), step] if step.role == "continues" else [step])
    for run in runs:
        if run[0].role == "opens":
            yield page.Calculation(shown(run[0].formula.args[0]), [_line(step) for step in run])
        else:
            first, *rest = _reason(run[0])
            yield page.Prose(first[:1].upper() + first[1:] if isinstance(first, str) else first, *rest, ":")
            yield page.Formula(shown(run[0].formula), run[0].label, run[0].evidence)


def _line(step: Step) -> page.Step:
    reason = _reason(step)
    if step.label:
        is_cited = step.citations is not None
        reason = [*reason, f", which gives {step.label}"] if is_cited else [f"{step.label} ", *reason]
    return page.Step(page.Math("=", "="), shown(step.formula.args[1]), reason, step.evidence)


def _reason(step: Step) -> list[page.Inline]:
    if step.citations is not None:
        return in_words(step.citations)
    parts = [step.wording] if isinstance(step.wording, str) else step.wording
    return [part if isinstance(part, str) else shown(part) for part in parts]


def derive(
    topic: str,
    rule: object = None,
    *,
    arms: object = None,
    counts: object = None,
    timeout: float = DEFAULT_TIMEOUT,
    **options: Unpack[RuleOptions],
) -> DeriveResult:
    """Derive `expected-improvement`, `linearity`, `counterexample` or `replicator`.

    Without a rule it is the paper's derivation, with payoffs in alpha..omega. `arms` and `counts` may hold
    formulas, and are symbols by default. The other options are those of `Rule`.
    """
    if topic not in PAPERS_RULES:
        raise InputError(f"topic must be one of {', '.join(PAPERS_RULES)}, not {topic!r}")
    for option, value in (("arms", arms), ("counts", counts)):
        if value is not None and topic not in _TOPICS_TAKING[option]:
            raise InputError(
                f"{topic} takes no {option}", hint=f"They serve {' and '.join(_TOPICS_TAKING[option])}."
            )
    seconds, is_unknown = read_timeout(timeout), rule is None and PAPERS_RULES[topic] is None
    if is_unknown and (unused := sorted(options.keys() - {"payoffs"})):
        raise InputError(f"{unused[0]} is an option of a rule, but no rule is given")
    if rule is None:
        rule = PAPERS_RULES[topic] or "never-switch"  # of an unknown rule, only the interval is read
        options.setdefault("payoffs", "alpha..omega")
    setting = Setting.read(Rule.read(rule, **options), arms, counts)
    try:
        derivation = run_isolated(_derived, topic, setting, is_unknown, seconds=seconds)
    except TimedOut:
        derivation = None
    return DeriveResult(topic=topic, rule=None if is_unknown else setting.rule, derivation=derivation)


def _derived(topic: str, setting: Setting, is_unknown: bool, deadline: Deadline) -> Derivation | None:
    from counterexamples.decide import probability_failure
    from counterexamples.decision import Record
    from symbolic.conditions.theorem1 import payoff_domain
    from symbolic.derive.cases import Prover
    from symbolic.derive.coefficients import coefficients
    from symbolic.derive.counterexample import counterexample
    from symbolic.derive.improvement import expected_improvement
    from symbolic.derive.linearity import linearity
    from symbolic.derive.replicator import replicator

    rule = setting.rule
    if Prover(payoff_domain(rule), deadline).is_empty:
        raise InputError("the conditions on the parameters contradict each other", rule.where.place)
    if not rule.parameters:
        doubt = probability_failure(rule, Record(), deadline.share(0.05))
        if doubt and doubt.fault:
            raise doubt.fault
    if topic == "linearity":
        derivation = linearity(rule.low, rule.high) if is_unknown else coefficients(rule, deadline)
    elif topic == "counterexample":
        derivation = counterexample(setting, deadline)
    else:
        derivation = (replicator if topic == "replicator" else expected_improvement)(setting, deadline)
    return None if deadline.passed else derivation
