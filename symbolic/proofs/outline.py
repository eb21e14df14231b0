"""A written proof with its names looked up: the goal that each line sets. Nothing is proved yet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from symbolic.errors import InputError, Place
from symbolic.kernel.sorts import CONDITION, REAL
from symbolic.language.terms import Term, compare
from symbolic.proofs.moves import Goal, Move, read_move, scope_after
from symbolic.proofs.scope import NamedLine, Scope
from symbolic.proofs.source import MOVES, Citations, Line
from symbolic.tactics.step import ORDERS


@dataclass(frozen=True)
class CalculationLink:
    """One step of a calculation."""

    relation: Term
    line: Line


@dataclass(frozen=True)
class Have:
    condition: Term
    line: Line
    proof: Outline | None


@dataclass(frozen=True)
class Rest:
    """A move, and the lines after it."""

    move: Move
    line: Line
    proof: Outline


@dataclass(frozen=True)
class Outline:
    goal: Goal
    parts: tuple[list[CalculationLink] | Have, ...]
    rest: Rest | None
    citations: Citations
    """For the last step, from the parts to the goal."""
    place: Place


def outline(scope: Scope, goal: Goal, lines: Sequence[Line], citations: Citations, place: Place) -> Outline:
    """Raises `InputError` if the lines are malformed."""
    parts: list[list[CalculationLink] | Have] = []
    last = goal.conclusion.args[0] if goal.conclusion.op in ORDERS else None
    for position, line in enumerate(lines):
        scope.require_known(None if line.lines else line.citations)
        if line.name:
            scope.require_new_fact(line.name)
        previous, later = lines[position - 1].kind if position else None, lines[position + 1 :]
        if line.kind in MOVES:
            move = read_move(scope, goal, line)
            if later and later[0].kind in ORDERS:
                raise InputError("this step has no line before it to start from", later[0].place)
            rest = Rest(
                move, line, outline(scope_after(scope, move, line), move.inner, later, citations, place)
            )
            return Outline(goal, tuple(parts), rest, None, place)
        term = scope.read(line.term, CONDITION if line.kind == "have" else REAL)
        if line.kind == "have":
            own = Goal.of(goal.guard, term)
            proof = outline(scope, own, line.lines, line.citations, line.place) if line.lines else None
            parts.append(Have(term, line, proof))
            if line.name:
                scope = scope.with_line(line.name.text, NamedLine(goal.guard, term, goal.statement.names))
            continue
        if line.kind == "start":
            if not later or later[0].kind not in ORDERS:
                raise InputError(
                    "this calculation has no steps", line.place, "A step starts with =, <= or >=."
                )
        elif last is None or previous == "have":
            raise InputError("this step has no line before it to start from", line.place)
        else:
            if previous not in ORDERS:
                parts.append(chain := [])
            chain.append(CalculationLink(compare(last, line.kind, term), line))
            if {"<", ">"} <= {link.relation.op[0] for link in chain}:
                raise InputError("this calculation goes both up and down", line.place)
        last = term
    scope.require_known(citations)
    return Outline(goal, tuple(parts), None, citations, place)
