"""Taking a goal apart by its connectives and quantifiers, and into cases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from symbolic.kernel.syntax import body_at, meaning
from symbolic.language.terms import BINDERS, FALSE, Term, all_of, call, compare, name
from symbolic.prover.clauses import negation
from symbolic.prover.context import Context, Prove, remembered
from symbolic.prover.facts import Block, Cited, Fact, Given, Inference, Instantiation, Part, Routine
from symbolic.tactics.matching import free_parts
from symbolic.tactics.monomials import comparison, depth_of_sums

_PIECEWISE = ("abs", "max", "min", "clip", "if")


def from_all(goal: Term, reasons: Iterable[Fact | None]) -> Fact | None:
    """The goal, unless one of the reasons is missing. Those after it are not worked out."""
    found = []
    for reason in reasons:
        if not reason:
            return None
        found.append(reason)
    return Inference(goal, tuple(found))


@remembered
def given(context: Context, condition: Term) -> Fact:
    """Always the same one, so that what has been worked out from it is found again."""
    return Given(condition)


def supposing(context: Context, condition: Term, goal: Term, prove: Prove) -> Fact | None:
    """condition -> goal, or the goal itself if its proof turns out not to need the condition."""
    supposition = given(context, condition)
    shown = prove(context.knowing([supposition]), goal)
    if not shown or supposition not in shown.ancestry():
        return shown
    return Block(call("implies", condition, goal), "suppose", condition, shown)


def by_connectives(context: Context, goal: Term, prove: Prove) -> Fact | None:
    match goal.op, goal.args:
        case "and", parts:
            return from_all(goal, map(_in_passing, _in_turn(context, parts, prove)))
        case "implies", [condition, conclusion]:
            shown = supposing(context, condition, conclusion, prove)
            return shown if not shown or shown.statement == goal else Inference(goal, (shown,))
        case "not", [condition] if negation(condition) != goal:
            return from_all(goal, [prove(context, negation(condition))])
        case "all", _:
            variable = context.new_variable(str(goal.label), *map(name, goal.names))
            shown = prove(context, body_at(goal, variable))
            return shown and Block(goal, "fix", variable, shown)
        case "or", parts if parts:
            for part in reversed(parts):
                others = all_of(negation(other) for other in parts if other != part)
                if shown := supposing(context, others, part, prove):
                    return Inference(goal, (shown,))
        case "!=", [left, right] if comparison(context.algebra, compare(left, "==", right)):
            for relation in (">", "<"):
                if shown := prove(context, compare(left, relation, right)):
                    return Inference(goal, (shown,))
    return None


def _in_turn(context: Context, parts: Iterable[Term], prove: Prove) -> Iterator[Fact | None]:
    """A part that cannot be shown alone may follow from those before it."""
    earlier: list[Fact] = []
    for part in parts:
        yield (shown := prove(context, part) or prove(context.knowing(earlier), part))
        earlier += [shown] if shown else []


def _in_passing(fact: Fact | None) -> Fact | None:
    """A part of a conjunction needs no line of its own if it is plain arithmetic."""
    is_plain = (
        type(fact) is Inference
        and not depth_of_sums(fact.statement)
        and all(isinstance(use, Instantiation | Part | Cited | Given) for use in fact.uses)
    )
    return Routine(fact.statement, fact.premises) if fact and is_plain else fact


def by_contradiction(context: Context, goal: Term, prove: Prove) -> Fact | None:
    return from_all(goal, [supposing(context, negation(goal), FALSE, prove)])


def outside_binders(term: Term) -> Iterator[Term]:
    return free_parts(term, BINDERS)


def replaced(term: Term, old: Term, new: Term) -> Term:
    """Outside binders."""
    if term == old or term.op in BINDERS:
        return new if term == old else term
    return term.with_args(replaced(arg, old, new) for arg in term.args)


def piecewise_part(context: Context, goal: Term) -> Term | None:
    """The outermost abs, max, min or conditional that stands outside the sums."""
    return next((p for p in outside_binders(context.view.unfolded(goal)) if p.op in _PIECEWISE), None)


def by_cases(context: Context, goal: Term, prove: Prove) -> Fact | None:
    if not (part := piecewise_part(context, goal)):
        return None
    conditional = part
    while conditional.op != "if":
        conditional = meaning(conditional)
    condition, then, otherwise = conditional.args
    cases = [(condition, then), (negation(condition), otherwise)]
    unfolded = context.view.unfolded(goal)
    return from_all(
        goal, (supposing(context, c, replaced(unfolded, part, value), prove) for c, value in cases)
    )
