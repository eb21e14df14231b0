"""Facts in the form that the methods use: conditions -> conclusion, with no quantifier."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic.kernel.syntax import body_at, implies, labels_in
from symbolic.language.terms import QUANTIFIERS, Term, all_of, any_of, call, name, opposite, subterms
from symbolic.prover.facts import Fact, Part, Witnessed
from symbolic.prover.naming import Names
from symbolic.tactics.monomials import SumAlgebra, comparison, conditions_and_conclusion, general
from symbolic.tactics.quantifiers import witness


def negation(condition: Term) -> Term:
    """With the `not` moved inward."""
    args = condition.args
    match condition.op:
        case "not":
            return args[0]
        case "and":
            return any_of(map(negation, args))
        case "or":
            return all_of(map(negation, args))
        case "implies":
            return all_of([args[0], negation(args[1])])
        case "all" | "some":
            return Term("some" if condition.op == "all" else "all", (negation(args[0]),), condition.label)
    return opposite(condition)


def has_quantifier(term: Term) -> bool:
    return any(part.op in QUANTIFIERS for part in subterms(term))


def clauses(algebra: SumAlgebra, names: Names, fact: Fact) -> Iterator[Fact]:
    if has_quantifier(fact.statement):
        statement = _without_quantifiers(names, fact.statement, True, set(labels_in(fact.statement)))
        before = set(subterms(fact.statement))
        is_witness = {part: (names.binder(part) or part).op == "choose" for part in subterms(statement)}
        if witnesses := tuple(part for part, is_one in is_witness.items() if is_one and part not in before):
            fact = Witnessed(statement, (fact,), witnesses=witnesses)
        else:
            fact = Part(statement, (fact,))
    for statement in _pieces(algebra, (), fact.statement):
        yield fact if statement == fact.statement else Part(statement, (fact,))


def _without_quantifiers(names: Names, term: Term, is_asserted: bool, taken: set[str]) -> Term:
    """What holds for all gets a general variable, and what exists gets a name."""
    if term.op in QUANTIFIERS:
        if (term.op == "all") == is_asserted:
            taken.add(label := general(str(term.label), taken))
            value = name(label)
        else:
            value = names.shortened(witness(term))
        return _without_quantifiers(names, body_at(term, value), is_asserted, taken)
    if term.op not in ("and", "or", "not", "implies"):
        return term
    denied = 0 if term.op in ("not", "implies") else None
    return term.with_args(
        _without_quantifiers(names, arg, is_asserted != (position == denied), taken)
        for position, arg in enumerate(term.args)
    )


def _pieces(algebra: SumAlgebra, conditions: tuple[Term, ...], statement: Term) -> Iterator[Term]:
    more, conclusion = conditions_and_conclusion(statement)
    conditions += more
    if conclusion.op == "not" and negation(conclusion.args[0]) != conclusion:
        yield from _pieces(algebra, conditions, negation(conclusion.args[0]))
    elif conclusion.op == "and":
        for part in conclusion.args:
            yield from _pieces(algebra, conditions, part)
    elif (
        conclusion.op == "or"
        and len(conclusion.args) > 1
        and conclusion.args[-1].op in ("<", "<=", ">=", ">")
    ):
        *others, last = conclusion.args
        yield from _pieces(algebra, (*conditions, *map(negation, others)), last)
    else:
        branches = list(_branches(algebra, conclusion))
        if not branches or conclusion.op == "==":
            yield implies(all_of(conditions), conclusion)
        for branch in branches:
            yield from _pieces(algebra, conditions, branch)


def _branches(algebra: SumAlgebra, statement: Term) -> Iterator[Term]:
    """abs(x) <= c says that x <= c and that -x <= c. So it is with max, and with min on the other side."""
    if not (found := comparison(algebra, statement)):
        return
    relation = ">" if found.relation == ">" else ">="
    sides = [(found.larger, found.smaller), (found.smaller, found.larger)]
    for larger, smaller in sides if found.relation == "==" else sides[:1]:
        if smaller.op in ("abs", "max"):
            values = smaller.args if smaller.op == "max" else (smaller.args[0], -smaller.args[0])
            yield from (call(relation, larger, value) for value in values)
            return
        if larger.op == "min":
            yield from (call(relation, value, smaller) for value in larger.args)
            return
