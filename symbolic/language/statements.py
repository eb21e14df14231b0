"""Pasted statements: assignments that lead up to a chance, or to a test against a random number."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from symbolic.errors import InputError
from symbolic.language.pasted import DRAW, Pasted
from symbolic.language.spellings import function_named
from symbolic.language.terms import ONE, ZERO, Term, all_of, any_of, call, name

_ASSIGNMENT = re.compile(
    r"\s*(?:let|set)\s+(?P<set>[\w-]+)\s+(?=[^=\s])"
    r"|\s*(?:(?:final|const|let|var|auto|double|float)\s+)*(?P<target>[^\W\d][\w.$]*)"
    r"(?:\([\w, +-]*\)|:\s*float)?\s*(?:(?P<operator>[-+*/]?)=(?!=)|<-\s)"
)
_RESULT = re.compile(r"\s*(?:return\b|report\s+(?!if\b)(?=[\w(])|=)")
_TEST = re.compile(r"(?s)\s*if\b(?!.*\belse\b)(.*?)(?:[:{\[]|\bthen)?\s*$")
_END = re.compile(r";|(?<=[\w)\]}.])[ \t\r]*\n(?=\s*(?!(?:else|and|or)\b)[\w(\[$])|([(\[{])|([)\]}])")
"""Of a statement, unless it is within brackets."""

DRAW_HINT = "Give the chance of copying, or end with a test such as random() < p that passes when she copies."


@dataclass(frozen=True)
class Statement:
    expression: Pasted
    """The whole text, with all else blanked out."""
    target: str | None = None
    target_span: tuple[int, int] = (0, 0)
    operator: str = ""
    """That of an assignment such as +=."""

    def error(self, cause: str, hint: str) -> InputError:
        return self.expression.error(cause, self.target_span, hint)


def statements(pasted: Pasted) -> Iterator[Statement]:
    """Each but the last is an assignment."""
    text, start = pasted.text, 0
    while found := _ASSIGNMENT.match(text, start):
        group = "set" if found["set"] else "target"
        target = pasted.names.get(found.start(group), found[group])
        if function_named(target):
            break
        end, start = _end_of_statement(text, found.end())
        yield Statement(pasted.only(found.end(), end), target, found.span(group), found["operator"] or "")
        if not text[start:].strip():
            return
    if (test := _TEST.match(text, start)) and DRAW in pasted.names.values():
        yield Statement(pasted.only(*test.span(1)))
    else:
        result = _RESULT.match(text, start)
        yield Statement(pasted.only(result.end() if result else start, len(text)))


def _end_of_statement(text: str, start: int) -> tuple[int, int]:
    depth = 0
    for found in _END.finditer(text, start):
        if found[1] or found[2]:
            depth += 1 if found[1] else -1
        elif not depth:
            return found.span()
    return len(text), len(text)


class Variables:
    """The values that the statements so far have assigned. Only `chance` may keep one from the last round."""

    def __init__(self, chance: str | None = None) -> None:
        self._chance = chance
        self._values: dict[str, Term] = {}
        self._unused: dict[str, Statement] = {}
        self._inputs: set[str] = set()

    def value(self, spelling: str) -> Term | None:
        self._unused.pop(spelling, None)
        if spelling not in self._values:
            self._inputs.add(spelling)
        return self._values.get(spelling)

    def assign(self, statement: Statement, term: Term) -> None:
        target = str(statement.target)
        if target != self._chance and target in ("i", "j", *statement.expression.declared):
            hint = "Leave this statement out, or give the variable another name. To compare, write ==."
            raise statement.error(f"{target} is given to the rule, which cannot assign to it", hint)
        if target != self._chance and target in self._inputs:
            hint = (
                "A rule has no memory, such as a running average or a Q-value. If this is one learner's "
                f"chance of the action that she played, add --reinforcement --chance '{target}'."
            )
            raise statement.error(f"{target} keeps a value from an earlier round", hint)
        if target in self._unused:
            raise self._never_used(target)
        self._values[target], self._unused[target] = term, statement

    def require_all_used(self, last: Statement) -> None:
        """Otherwise the last statement is probably not the rule."""
        for target, statement in self._unused.items():
            if statement is not last:
                raise self._never_used(target)

    def _never_used(self, target: str) -> InputError:
        hint = "End with the statement that gives the chance, and leave out those that do not lead to it."
        return self._unused[target].error(f"nothing uses this value of {target}", hint)


def chance_of(test: Term) -> Term:
    """That the condition holds, when its one random number is uniform between 0 and 1."""
    drawn = [arg for arg in test.args if DRAW in arg.names]
    others = [arg for arg in test.args if DRAW not in arg.names]
    if len(drawn) == 1 and test.op == "and":
        return call("if", all_of(others), chance_of(drawn[0]), ZERO)
    if len(drawn) == 1 and test.op == "or":
        return call("if", any_of(others), ONE, chance_of(drawn[0]))
    # After `if random() > p`, code skips the copying as often as it copies.
    if test.op in ("<", "<=", ">", ">=") and drawn == [test.args[test.op[0] == ">"]] == [name(DRAW)]:
        return call("clip", others[0], 0, 1)
    raise InputError("a formula cannot use a random number in this way", test.place, DRAW_HINT)
