"""Piecewise-rational terms in a normal form, in which two terms are equal only if they are spelled alike.

A proof assistant rewrites by spelling, so a proof can foresee its steps only on such terms. Numbers are
natural numbers; `add`, `min`, `max`, `and` and `or` take two arguments; `neg` is only ever the second
argument of `add` (a difference); exponents are natural numbers; the comparisons are `<`, `<=` and `==`.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from symbolic.conditions.bisection import encloser_on
from symbolic.conditions.outcome import Domain
from symbolic.language.balls import to_fraction
from symbolic.language.exact import Undefined, value_at
from symbolic.language.operators import OPERATORS, PIECEWISE, Cases, split
from symbolic.language.reals import Unsettled, tidy
from symbolic.language.terms import ONE, ZERO, Term, call, compare, number, rewrite

MAX_FLOOR_STEPS = 32
CASES = frozenset(["if", *(op for op in PIECEWISE if OPERATORS[op].lean)])
MINUS_ONE = number(-1)
"""The normal form of −t is the product of the number −1 and t. No other number is negative."""

_KEPT = CASES | {"name", "number", "mul", "div", "not", "<", "<=", "=="}


class NoCertificate(Exception):
    """The message says why."""


def literal(value: Fraction) -> Term:
    if value < 0:
        return negative(literal(-value))
    top, bottom = value.as_integer_ratio()
    return number(top) if bottom == 1 else call("div", top, bottom)


def is_literal(term: Term) -> bool:
    if term.op == "mul" and term.args[0] == MINUS_ONE:
        return is_literal(term.args[1])
    return term.op == "number" or (term.op == "div" and all(arg.op == "number" for arg in term.args))


def negative(term: Term) -> Term:
    return call("mul", MINUS_ONE, term)


def difference(left: Term, right: Term) -> Term:
    return left if right == ZERO else call("add", left, call("neg", right))


def normal_form(term: Term, domain: Domain) -> Term:
    """Equal to the term throughout the domain, and defined exactly where it is."""
    args = term.args
    if not (term.names or term.is_condition):
        with suppress(Undefined, Unsettled):
            if isinstance(value := tidy(value_at(term, {})), Fraction):
                return literal(value)
    if term.op == "add":
        return reduce(lambda left, arg: _plus(left, arg, domain), args[1:], normal_form(args[0], domain))
    if term.op == "floor":
        return _staircase(args[0], domain)
    parts = [normal_form(arg, domain) for arg in args]
    match term.op:
        case "neg":
            return negative(parts[0])
        case "min" | "max" | "and" | "or":
            return reduce(lambda left, right: call(term.op, left, right), parts) if parts else term
        case op if op in PIECEWISE and (definition := OPERATORS[op].definition):
            return definition(*parts)
        case "pow" if is_literal(parts[1]) and (exponent := value_at(parts[1], {})) == math.floor(exponent):
            power = call("pow", parts[0], abs(math.floor(exponent)))
            return power if exponent >= 0 else call("div", 1, power)
        case ">" | ">=":
            return compare(parts[1], term.op.replace(">", "<"), parts[0])
        case "!=":
            return call("not", compare(parts[0], "==", parts[1]))
    if term.op not in _KEPT:
        raise NoCertificate(f"{term} is not piecewise rational")
    return term.with_args(parts)


def _plus(left: Term, addend: Term, domain: Domain) -> Term:
    if addend.has_minus_sign:
        return call("add", left, call("neg", normal_form(-addend, domain)))
    return call("add", left, normal_form(addend, domain))


def _staircase(argument: Term, domain: Domain) -> Term:
    """An ordered field need have no floor, so a bounded one is spelled out step by step."""
    bounds = encloser_on(domain.box).bounds(argument)
    too_many = NoCertificate(f"floor({argument}) is not known to take at most {MAX_FLOOR_STEPS} steps")
    if bounds is None or not -(2**64) < bounds.low <= bounds.high < 2**64:
        raise too_many
    low, high = (math.floor(to_fraction(end)) for end in bounds)
    if high - low > MAX_FLOOR_STEPS:
        raise too_many
    inner, steps = normal_form(argument, domain), literal(Fraction(high))
    for step in map(Fraction, reversed(range(low, high))):
        steps = call("if", compare(inner, "<", literal(step + 1)), literal(step), steps)
    return steps


def divisors(term: Term) -> Iterator[Term]:
    """Each divisor, or 1 where it is not reached. The term is defined exactly where none of these is 0."""
    for position, arg in enumerate(term.args):
        for divisor in divisors(arg):
            if position and term.op in ("if", "and", "or"):
                reached_if_true = term.op == "and" or (term.op == "if" and position == 1)
                yield call("if", term.args[0], *((divisor, ONE) if reached_if_true else (ONE, divisor)))
            else:
                yield divisor
    if term.op == "div" and not is_plain_divisor(term.args[1]):
        yield term.args[1]


def is_plain_divisor(term: Term) -> bool:
    """Whether it is a number that can be seen not to be zero."""
    return is_literal(term) and ZERO not in (term, *term.args, *(term.args[1].args if term.args else ()))


def outermost(term: Term) -> Iterator[Term]:
    """The subterms that are evaluated whatever the point, down to the first case distinctions."""
    yield term
    if term.op not in CASES:
        for arg in term.args:
            yield from outermost(arg)


def replaced(term: Term, case: Term, holds: bool) -> Term:
    """The term with that case distinction settled, and with it every `if` on the same condition."""

    def settle(node: Term) -> Term:
        if node.op != case.op or condition_of(node) != condition_of(case):
            return node
        branch = _cases(node)[1 if holds else 2]
        return negative(node.args[0]) if node.op == "abs" and not holds else branch

    return rewrite(term, settle)


def condition_of(case: Term) -> Term:
    condition = _cases(case)[0]
    return call("<=", *reversed(condition.args)) if condition.op == ">=" else condition


def _cases(case: Term) -> Cases:
    """In a tie Lean's max takes its second argument."""
    cases = split(case.with_args(reversed(case.args)) if case.op == "max" else case)
    assert cases
    return cases
