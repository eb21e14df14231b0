"""The lines that change what the rest of a proof may assume, or has to show.

Each move turns a goal into an `inner` one, perhaps with a `side` goal of its own. `conclude` makes the
theorem of the first goal from theirs.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from symbolic.errors import InputError
from symbolic.kernel.rules import Theorem
from symbolic.kernel.sorts import CONDITION, NAT, variable_sort
from symbolic.kernel.syntax import body_at, implies
from symbolic.language.terms import TRUE, Term, all_of, call, conjuncts, name
from symbolic.language.text import to_text
from symbolic.proofs.scope import NamedLine, Scope, display
from symbolic.proofs.source import Line, Word
from symbolic.tactics.induction import OverNat, OverSupport, has_support
from symbolic.tactics.quantifiers import eliminate, generalise, quantified


class Goal(NamedTuple):
    guard: Term
    conclusion: Term

    @classmethod
    def of(cls, guard: Term, condition: Term) -> Goal:
        """What stands before an arrow may be assumed."""
        while condition.op == "implies":
            guard = condition.args[0] if guard == TRUE else all_of([guard, condition.args[0]])
            condition = condition.args[1]
        return cls(guard, condition)

    @property
    def statement(self) -> Term:
        return implies(self.guard, self.conclusion)


@dataclass(frozen=True)
class Move:
    inner: Goal
    conclude: Callable[..., Theorem]
    """Takes the theorem of the inner goal, and then that of the side goal if there is one."""
    term: Term = TRUE
    """The formula on the line."""
    side: Goal | None = None
    side_title: str = ""
    assumed: Term | None = None
    """What the inner guard gains, if it can be cited."""


def scope_after(scope: Scope, move: Move, line: Line) -> Scope:
    """An induction's hypothesis is cited as `hypothesis`."""
    title = "hypothesis" if line.kind == "induct" else line.name and line.name.text
    if not title or move.assumed is None:
        return scope
    return scope.with_line(title, NamedLine(move.inner.guard, move.assumed, move.inner.statement.names))


def read_move(scope: Scope, goal: Goal, line: Line) -> Move:
    readers = {"fix": _fix, "suppose": _suppose, "obtain": _obtain, "take": _take, "induct": _induct}
    return readers[line.kind](scope, goal, line)


def _fix(scope: Scope, goal: Goal, line: Line) -> Move:
    """A variable of the claim itself is arbitrary already, so fixing it changes nothing."""
    kernel, condition, labels = scope.kernel, goal.conclusion, []
    for word, label in zip(line.variables, scope.labels(line.variables), strict=True):
        if condition.op != "all" and label in goal.statement.names:
            continue
        _require_quantifier(condition, "all", word, label)
        _require_unused(goal, word, label)
        condition = body_at(condition, name(label))
        labels.append(label)

    def conclude(inner: Theorem) -> Theorem:
        inner = kernel.arithmetic(implies(goal.guard, condition), [inner])
        return kernel.arithmetic(goal.statement, [generalise(kernel, inner, goal.guard, condition, labels)])

    return Move(Goal.of(goal.guard, condition), conclude)


def _suppose(scope: Scope, goal: Goal, line: Line) -> Move:
    """Unless the condition is assumed already, the case in which it fails is left as a side goal."""
    condition = scope.read(line.term, CONDITION)
    guard = all_of([goal.guard, condition])
    is_new = not {*conjuncts(guard)} <= {*conjuncts(all_of([goal.guard]))}
    return Move(
        Goal(guard, goal.conclusion),
        lambda *cases: scope.kernel.arithmetic(goal.statement, cases),
        condition,
        Goal(all_of([goal.guard, call("not", condition)]), goal.conclusion) if is_new else None,
        "the case in which this fails",
        condition,
    )


def _obtain(scope: Scope, goal: Goal, line: Line) -> Move:
    labels, condition = scope.labels(line.variables), scope.read(line.term, CONDITION)
    for word, label in zip(line.variables, labels, strict=True):
        _require_unused(goal, word, label)
    some = quantified("some", labels, condition)
    return Move(
        Goal(all_of([goal.guard, condition]), goal.conclusion),
        lambda inner, exists: eliminate(scope.kernel, goal.statement, exists, some, inner, labels),
        condition,
        Goal(goal.guard, some),
        "that there is one",
        condition,
    )


def _take(scope: Scope, goal: Goal, line: Line) -> Move:
    kernel, some, (label,) = scope.kernel, goal.conclusion, scope.labels(line.variables)
    _require_quantifier(some, "some", line.variables[0], label)
    _require_first(some, line.variables[0], label)
    value = scope.read(line.term, variable_sort(label))

    def conclude(inner: Theorem) -> Theorem:
        law = kernel.instantiate(kernel.laws(some)[0], {str(some.label): value})
        return kernel.arithmetic(goal.statement, [inner, law])

    return Move(Goal.of(goal.guard, body_at(some, value)), conclude, value)


def _induct(scope: Scope, goal: Goal, line: Line) -> Move:
    induction = read_induction(scope, goal.statement, line.variables[0])
    inner = Goal.of(induction.hypothesis, induction.following)
    if isinstance(induction, OverSupport):
        if line.citations is not None:
            raise InputError('induction on a set has no base, so it needs no "by"', line.place)
        return Move(inner, lambda step: induction.conclude(scope.kernel, step), assumed=induction.hypothesis)
    return Move(
        inner,
        lambda step, base: induction.conclude(scope.kernel, base, step),
        side=Goal.of(TRUE, induction.base),
        side_title="the base of this induction",
        assumed=induction.everywhere,
    )


def read_induction(scope: Scope, statement: Term, word: Word) -> OverNat | OverSupport:
    (label,) = scope.labels([word])
    if variable_sort(label) == NAT:
        return OverNat(statement, label)
    if has_support(label) and label in statement.names:
        return OverSupport(statement, label)
    hint = 'For a finite set, declare "variable S: Item -> Real", whose members are where S is not 0.'
    raise InputError("induction takes a variable of the claim, of the sort Nat or a set", word.place, hint)


def _require_quantifier(condition: Term, op: str, word: Word, label: str) -> None:
    if condition.op != op or variable_sort(condition.label) != variable_sort(label):
        hint = f"What is left to show here is {to_text(display(condition), proof=True)}"
        raise InputError(f"the goal does not begin with {op}({word.text}: ...)", word.place, hint)


def _require_first(some: Term, word: Word, label: str) -> None:
    """In some(i,j: C), a value that is meant for j must not go to i."""
    inner = some
    while some.label != label and (inner := inner.args[0]).op == "some":
        if inner.label == label:
            first = str(some.label).partition(":")[0]
            raise InputError(
                f"the goal asks for {first} before {word.text}", word.place, f"Take {first} first."
            )


def _require_unused(goal: Goal, word: Word, label: str) -> None:
    if label in goal.statement.names:
        raise InputError(
            f"{word.text} already stands for something here", word.place, "Use another variable."
        )
