"""The usual rules for `all` and `some`, derived from the kernel's laws of choice."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symbolic.kernel.rules import Kernel, Theorem
from symbolic.kernel.syntax import fresh, implies, rebound
from symbolic.language.terms import Term, call


def quantified(op: str, labels: Iterable[str], condition: Term) -> Term:
    for label in reversed(list(labels)):
        condition = Term(op, (condition,), label)
    return condition


def witness(quantifier: Term) -> Term:
    """An example of a `some`, or a counterexample to an `all`, if there is one."""
    condition = quantifier.args[0]
    return Term(
        "choose", (condition if quantifier.op == "some" else call("not", condition),), quantifier.label
    )


def at_any(kernel: Kernel, quantifier: Term, depth: int) -> Theorem:
    """all(x, y: C) -> C, or C -> some(x, y: C), through that many variables, which are left free."""
    laws, condition = [], quantifier
    for _ in range(depth):
        laws.append(kernel.laws(condition)[0])
        condition = condition.args[0]
    if depth == 1:
        return laws[0]
    sides = (quantifier, condition) if quantifier.op == "all" else (condition, quantifier)
    return kernel.arithmetic(call("implies", *sides), laws)


def stripped(
    kernel: Kernel, theorem: Theorem, guard: Term, condition: Term
) -> tuple[Theorem, dict[str, str]]:
    """From guard -> all(x, y: C), guard -> C, with the label that each of x and y has there."""
    labels, taken, laws = {}, {*guard.names, *condition.names}, []
    while condition.op == "all":
        labels[str(condition.label)] = label = fresh(str(condition.label), taken)
        taken.add(label)
        laws.append(kernel.laws(condition := rebound(condition, label))[0])
        condition = condition.args[0]
    return kernel.arithmetic(implies(guard, condition), [theorem, *laws]), labels


def generalise(
    kernel: Kernel, theorem: Theorem, guard: Term, condition: Term, labels: Sequence[str]
) -> Theorem:
    """From guard -> condition, the theorem guard -> all(labels: condition). The guard lacks the labels."""
    for label in reversed(labels):
        condition = quantified("all", [label], condition)
        hardest = kernel.instantiate(theorem, {label: witness(condition)})
        theorem = kernel.arithmetic(implies(guard, condition), [hardest, kernel.laws(condition)[1]])
    return theorem


def eliminate(
    kernel: Kernel, statement: Term, existence: Theorem, some: Term, theorem: Theorem, labels: Sequence[str]
) -> Theorem:
    """The statement, from the `existence` of some(labels: C), and a theorem that has C in its guard."""
    laws, witnesses = [], {}
    for label in labels:
        witnesses[label] = witness(some)
        laws.append(kernel.laws(some)[1])
        some = laws[-1].statement.args[1]
    return kernel.arithmetic(statement, [existence, *laws, kernel.instantiate(theorem, witnesses)])
