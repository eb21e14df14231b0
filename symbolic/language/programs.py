"""The one term that pasted statements work out, by following each path through them. Nothing is run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from operator import add, mul, sub, truediv
from typing import TypeAlias

from symbolic.errors import InputError
from symbolic.language import limits
from symbolic.language.actions import NEXT_ACTION, OTHER_ACTION, OWN_ACTION
from symbolic.language.copying import WHO_COPIES
from symbolic.language.hints import DRAW_HINT, NUMBER_AS_CONDITION
from symbolic.language.pasted import DRAW, Pasted
from symbolic.language.statements import Branching, PastedStatement, statements
from symbolic.language.terms import (
    ONE,
    ZERO,
    Term,
    all_of,
    any_of,
    call,
    name,
    opposite,
    substitute,
    subterms,
)

Lookup: TypeAlias = Callable[[str], Term | None]
"""The value of a variable, or None for any other name."""
_Values: TypeAlias = dict[str, tuple[Term, PastedStatement]]

_MOST_STEPS = 300
_ORDERS = ("<", "<=", ">", ">=")
_UPDATES: dict[str, Callable[[Term, Term], Term]] = {"+": add, "-": sub, "*": mul, "/": truediv}


class Program:
    def __init__(self, pasted: Pasted, read: Callable[[Pasted, Lookup], Term], chance: str | None) -> None:
        """`read` turns an expression into a term. Only `chance` may keep a value from the last round."""
        self._pasted, self._read, self._chance = pasted, read, chance
        self._body = list(statements(pasted, 0, len(pasted.text)))
        self._all = list(_in_order(self._body))
        self._assignments = {statement.target: statement for statement in self._all if statement.target}
        self._used: set[PastedStatement] = set()
        self._steps = 0

    def result(self) -> Term:
        for target, statement in self._assignments.items():
            if target == OTHER_ACTION:
                raise self._error(statement, "here the sampled individual copies the sampler", WHO_COPIES)
            if target != self._chance and target in ("i", "j", *self._pasted.declared):
                hint = "Leave this statement out, or give the variable another name. To compare, write ==."
                raise self._error(
                    statement, f"{target} is given to the rule, which cannot assign to it", hint
                )
        for statement in self._all[:-1]:
            if statement.is_random_test and not self._pasted.chooses:
                raise self._pasted.error("a random test must come last", statement.expression.span, DRAW_HINT)
        term = self._follow(self._body, {})
        for statement in self._all:
            if statement.target and not self._is_needed(statement):  # so the result is probably not the rule
                hint = (
                    "End with the statement that gives the chance, and leave out any that do not lead to it."
                )
                raise self._error(statement, f"nothing uses this value of {statement.target}", hint)
        if not self._pasted.chooses:
            return term
        if not self._pasted.draws:
            self._refuse_unnamed_draws(term)
        return _with_action_names(_chance_of_copying(term))

    def _is_needed(self, statement: PastedStatement) -> bool:
        """A variable may start at 0 although every case then gives it another value."""
        is_last = statement in self._assignments.values()
        return statement in self._used or (not is_last and statement.expression.text.strip() in ("0", "0.0"))

    def _refuse_unnamed_draws(self, choice: Term) -> None:
        """In `if r < chance`, r may have been drawn on a line that was not pasted."""
        for node in subterms(choice):
            for side in node.args if node.op in _ORDERS else ():
                if side.op == "name" and side.label not in self._pasted.declared:
                    hint = (
                        "If it is uniform between 0 and 1, write random() in its place. "
                        "If it is a constant, give it a value with --set, or a range with --where."
                    )
                    raise InputError(f"{side.label} could be a random number", side.place, hint)

    def _follow(self, body: Sequence[PastedStatement | Branching], values: _Values) -> Term:
        for position, step in enumerate(body):
            if isinstance(step, Branching):
                condition, rest = self._term(step.condition, values), body[position + 1 :]
                if not condition.is_condition:
                    raise InputError(
                        "this is a number, not a condition", condition.place, NUMBER_AS_CONDITION
                    )
                if DRAW in condition.names and not self._pasted.chooses:
                    hint = "Compare payoffs or constants here, and any random number in the last test."
                    raise InputError("this condition cannot be read", condition.place, hint)
                cases = (self._follow([*block, *rest], values) for block in (step.then, step.otherwise))
                return _checked(call("if", condition, *cases))
            term = self._term(step.expression, values)
            if not step.target:
                return term if self._pasted.chooses else _as_chance(term)
            if not term.is_condition and self._pasted.text[: step.target_span[0]].split()[-1:] == ["bool"]:
                raise InputError("this is a number, not a condition", term.place, NUMBER_AS_CONDITION)
            if step.operator:
                old = self._value(step.target, values) or name(step.target)
                term = _checked(_UPDATES[step.operator](as_number(old), as_number(term)))
            values = values | {step.target: (term, step)}
        return self._at_the_end(values)

    def _at_the_end(self, values: _Values) -> Term:
        """On a path that returns nothing, and makes no random test."""
        last = self._all[-1]
        if self._pasted.chooses:  # unless it says otherwise, she keeps her action
            return self._value(last.target or OWN_ACTION, values) or name(OWN_ACTION)
        if last.target:
            return _as_chance(self._value(last.target, values) or name(last.target))
        if last.is_random_test:
            return ZERO
        raise self._pasted.error("some case has no result", last.expression.span, 'Add an "else".')

    def _term(self, expression: Pasted, values: _Values) -> Term:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise InputError(f"the paths through this code are past the limit of {_MOST_STEPS} statements")
        return self._read(expression, lambda spelling: self._value(spelling, values))

    def _value(self, spelling: str, values: _Values) -> Term | None:
        if spelling in values:
            term, statement = values[spelling]
            self._used.add(statement)
            return term
        if spelling == NEXT_ACTION:
            return name(OWN_ACTION)
        if spelling in self._assignments and spelling not in (self._chance, OWN_ACTION):
            hint = (
                "If this statement is the copying, give only its condition. Otherwise give it a value first, "
                "such as 0, for every case. A rule has no memory, such as a running average or a Q-value."
            )
            if "y" in self._pasted.declared:  # so no --other was given
                hint += f" If it is a learner's chance of the action played, add --chance '{spelling}'."
            cause = f"{spelling} is needed before it has a value"
            raise self._error(self._assignments[spelling], cause, hint)
        return None

    def _error(self, statement: PastedStatement, cause: str, hint: str) -> InputError:
        return self._pasted.error(cause, statement.target_span, hint)


def _in_order(body: Sequence[PastedStatement | Branching]) -> Iterator[PastedStatement]:
    for step in body:
        yield from _in_order([*step.then, *step.otherwise]) if isinstance(step, Branching) else [step]


def _checked(term: Term) -> Term:
    limits.check_shape(term)
    return term


def as_number(term: Term) -> Term:
    """A condition counts as 1 or 0, as in `(y>x)*(y-x)`."""
    return Term("if", (term, ONE, ZERO), place=term.place) if term.is_condition else term


def _chance_of_copying(choice: Term) -> Term:
    """`choice` is her next action, by cases."""
    if choice in (name(OWN_ACTION), name(OTHER_ACTION)):
        return ONE if choice.label == OTHER_ACTION else ZERO
    if choice.op != "if":
        hint = "In each case give her own action or the sampled one, or else give only the chance of copying."
        raise InputError("this is neither of the two actions", choice.place, hint)
    test, *cases = choice.args
    then, otherwise = map(_chance_of_copying, cases)
    if DRAW not in test.names:
        return call("if", test, then, otherwise)
    if any(DRAW in case.names for case in cases):
        raise InputError("the random number is tested twice", test.place, DRAW_HINT)
    if test.op in _ORDERS and test.args[test.op[0] == "<"] == name(DRAW):  # as in random() > p
        test, then, otherwise = opposite(test), otherwise, then
    passes = _as_chance(test)
    return passes if (then, otherwise) == (ONE, ZERO) else passes * then + (1 - passes) * otherwise


def _with_action_names(chance: Term) -> Term:
    """Code may number the actions in any way, so it can only ask whether the two are the same."""
    actions = {name(OWN_ACTION), name(OTHER_ACTION)}
    for node in subterms(chance):
        if actions & set(node.args) and not (node.op in ("==", "!=") and actions >= set(node.args)):
            hint = (
                "Write i for her own action and j for the sampled one, numbered from 1, and add --actions N."
            )
            raise InputError("this asks which action is played", node.place, hint)
    return substitute(chance, {OWN_ACTION: name("i"), OTHER_ACTION: name("j")})


def _as_chance(test: Term) -> Term:
    """For a condition on a uniform random number, the chance that it holds."""
    if DRAW not in test.names:
        return as_number(test)
    drawn = [arg for arg in test.args if DRAW in arg.names]
    others = [arg for arg in test.args if DRAW not in arg.names]
    if len(drawn) == 1 and test.op == "and":
        return call("if", all_of(others), _as_chance(drawn[0]), ZERO)
    if len(drawn) == 1 and test.op == "or":
        return call("if", any_of(others), ONE, _as_chance(drawn[0]))
    # After `if random() > p`, code skips the copying as often as it copies.
    if test.op in _ORDERS and drawn == [test.args[test.op[0] == ">"]] == [name(DRAW)]:
        return call("clip", others[0], 0, 1)
    raise InputError("a formula cannot use a random number in this way", test.place, DRAW_HINT)
