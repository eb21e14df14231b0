"""A derivation as data. Formulas are kept as terms, which remember the order in which they are written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import TYPE_CHECKING, Literal, TypeAlias

from symbolic.language.terms import TRUE, Operand, Term, as_term, compare

if TYPE_CHECKING:
    from symbolic.language.sympy_terms import Expression

DEFINITION, SYMPY, KERNEL = "definition", "SymPy", "kernel"
CANCELLATION, LINEARITY, SOLVER = "cancellation", "linearity", "Z3"

Wording: TypeAlias = str | tuple[str | Term, ...]
"""Words, perhaps with formulas among them."""
Role: TypeAlias = Literal["states", "opens", "continues", "names"]


@dataclass(frozen=True)
class DerivationStep:
    wording: Wording
    formula: Term
    evidence: str = SYMPY
    """What stands behind the step."""
    label: str = ""
    """The formula's number in the paper, as in "(7)"."""
    role: Role = "states"
    """A step states a condition, or is a line of a calculation. A later line starts where the last ended.

    One that `names` a part lets every later step use the name.
    """
    citations: tuple[str, ...] | None = None
    """For a line of a shipped proof, the facts that it cites."""

    @property
    def reason(self) -> str:
        return "".join(map(str, self.wording))

    @property
    def value(self) -> Term:
        """What a line of a calculation comes to."""
        return self.formula.args[1]

    @property
    def expression(self) -> Expression:
        return expression_of(self.formula)

    def then(self, reason: Wording, value: Term, evidence: str = SYMPY, label: str = "") -> DerivationStep:
        """The next line of a calculation."""
        return DerivationStep(reason, compare(self.value, "==", value), evidence, label, "continues")


@dataclass(frozen=True)
class Stage:
    title: str
    steps: tuple[DerivationStep, ...]
    opening: Wording = ""
    """What the symbols mean."""


@dataclass(frozen=True)
class Derivation:
    parts: tuple[Stage, ...]
    result: Term
    meaning: str
    """What the result is, as words that lead up to it."""
    definitions: Mapping[str, Term] = field(default_factory=dict)
    """The abbreviations in the result."""
    assuming: Term = TRUE
    solved: bool = True
    """False if the result is only the problem, restated."""
    brief: Term | None = None
    """The result as it is shown, with names for its long parts. It may be an equation."""


def equation(
    reason: Wording, left: Term, right: Operand, evidence: str = SYMPY, label: str = ""
) -> DerivationStep:
    return DerivationStep(reason, compare(left, "==", right), evidence, label, "opens")


def continued(
    steps: list[DerivationStep], reason: Wording, value: Term, evidence: str
) -> list[DerivationStep]:
    """The calculation with one more line, unless that would repeat the last."""
    return steps if value == steps[-1].value else [*steps, steps[-1].then(reason, value, evidence)]


def sentence(template: str, *formulas: Term) -> tuple[str | Term, ...]:
    """Our own words, with a formula for each `{}`."""
    first, *rest = template.split("{}")
    parts: list[str | Term] = [first]
    for formula, words in zip(formulas, rest, strict=True):
        parts += [formula, words]
    return tuple(parts)


def conjoined(*conditions: Term) -> Term:
    """Like `all_of`, but a chain such as a < b < c stays in one piece."""
    parts = tuple(dict.fromkeys(condition for condition in conditions if condition != TRUE))
    return parts[0] if len(parts) == 1 else Term("and", parts)


def applied(symbol: str, *args: Operand) -> Term:
    return Term("apply", tuple(map(as_term, args)), symbol)


def summed(indices: str, body: Term) -> Term:
    """Over all arms, for each of those letters."""
    return reduce(lambda inner, index: Term("sum", (inner,), index), reversed(indices), body)


def expectation(arms: Sequence[Term], body: Term) -> Term:
    """The payoffs in the body, in the order x, y, z, are drawn independently from those arms."""
    return applied("E", *arms, body)


def expression_of(term: Term) -> Expression:
    """The term in SymPy. A sum runs over a range of unstated size, and a condition is left unevaluated."""
    import sympy

    from symbolic.language.sympy_terms import sympy_operation, to_sympy

    if not term.args:
        return to_sympy(term)
    args = [expression_of(arg) for arg in term.args]
    if term.op == "apply":
        return sympy.Function(term.label, real=True)(*args)
    if term.op == "sum":
        return sympy.Sum(args[0], (sympy.Symbol(term.label, real=True), 1, sympy.Symbol(f"n_{term.label}")))
    if term.op == "==":
        return sympy.Eq(*args, evaluate=False)
    return sympy_operation(term.op, args)
