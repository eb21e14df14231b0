"""Closed forms for the indices of an arm whose discount, chances or rewards have names in them.

The elimination runs on polynomials. Where the best state depends on the names, it branches, and Z3 prunes
the branches. A branch is dropped only when Z3 shows that the others cover it, so the cases are complete.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import sympy

from symbolic.conditions.solver import solve
from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.gittins.arm import Chain, Entry
from symbolic.gittins.elimination import REWARD, TIME, fold
from symbolic.gittins.formulas import factors, product, quotient
from symbolic.gittins.ranking import RankingCase
from symbolic.language.operators import requirements
from symbolic.language.smt import Encoding
from symbolic.language.sympy_terms import Expression, from_sympy, to_sympy
from symbolic.language.terms import ONE, Term, add, all_of, any_of, as_term, call, compare, name

MAX_CASES = 200


def closed_forms(
    arm: Chain[Entry], discount: Entry, where: Term, deadline: Deadline
) -> tuple[Term, tuple[RankingCase, ...]] | None:
    """The values of the names for which this is an arm, and cases that cover them. None if time ran out."""
    search = _Search(_domain(arm, as_term(discount), where), deadline)
    cases: list[RankingCase] = []
    try:
        if not search.possible():
            raise InputError(f"no values of the names meet all of {search.domain}")
        table = _polynomial_table(arm, as_term(discount))
        for bounds, ranked in search.branches(table, list(range(len(arm))), table[0][TIME].ring.one, []):
            indices = tuple(formula for _, formula in sorted(ranked, key=lambda pair: pair[0]))
            order = tuple(arm.states[state] for state, _ in ranked)
            cases.append(RankingCase(search.described(bounds), order, indices))
            if len(cases) > MAX_CASES:
                hint = "Restrict the names with --where."
                raise InputError(
                    f"the states can be ranked in more than the limit of {MAX_CASES} ways", hint=hint
                )
    except TimeoutError:
        return None
    return search.domain, tuple(cases)


def may_hold(condition: Term, deadline: Deadline) -> bool:
    """False only if Z3 shows that no values of the names meet the condition."""
    encoding = Encoding()
    encoding.require(encoding.holds(condition))
    return solve(encoding, deadline) != "unsat"


def _domain(arm: Chain[Entry], discount: Term, where: Term) -> Term:
    chances = [entry for row in arm.transitions for entry in row if isinstance(entry, Term)]
    formulas = [discount, *chances, *map(as_term, arm.rewards)]
    if unknown := where.names.difference(*(formula.names for formula in formulas)):
        raise InputError(f"the condition has the name {min(unknown)!r}, but the arm does not", where.place)
    return all_of(
        [
            *(needed for formula in formulas for needed in requirements(formula) if needed.names),
            *([compare(0, "<=", discount), compare(discount, "<", 1)] if discount.names else []),
            *(compare(chance, ">=", 0) for chance in chances),
            where,
        ]
    )


def _polynomial_table(arm: Chain[Entry], discount: Term) -> list[list[Expression]]:
    """I − δP, the rewards and the times, with each row multiplied by something positive."""
    rows = []
    for state, (chances, reward) in enumerate(zip(arm.transitions, arm.rewards, strict=True)):
        periods = int(arm.durations[state]) if arm.durations else 1
        moves = [int(state == to) - discount**periods * chance for to, chance in enumerate(chances)]
        rows.append([*moves, as_term(reward), add([ONE, *(discount**k for k in range(1, periods))])])
    names = sorted(discount.names.union(*(entry.names for row in rows for entry in row)))
    field, *_ = sympy.field([to_sympy(name(word)) for word in names], sympy.QQ)
    table = []
    for row in rows:
        ratios = [field.from_expr(to_sympy(entry)) for entry in row]
        unit = reduce(lambda common, ratio: common.lcm(ratio.denom), ratios, field.ring.one) ** 2
        table.append([ratio.numer * unit // ratio.denom for ratio in ratios])
    return table


@dataclass(frozen=True)
class _Search:
    """A bound is a polynomial that must not be negative."""

    domain: Term
    deadline: Deadline

    def possible(self, *conditions: Term) -> bool:
        answer = may_hold(all_of([self.domain, *conditions]), self.deadline)
        if self.deadline.passed:
            raise TimeoutError
        return answer

    def branches(
        self, table: list[list[Expression]], states: list[int], last_pivot: Expression, bounds: list[Term]
    ) -> Iterator[tuple[list[Term], list[tuple[int, Term]]]]:
        """The bounds of each case, with its states and their indices from the best down."""
        if not table:
            yield bounds, []
            return
        for best, leads in self._winners(table, bounds):
            index = quotient(table[best][REWARD].as_expr() / table[best][TIME].as_expr())
            rest = fold(table, best, last_pivot), states[:best] + states[best + 1 :], table[best][best]
            for final, ranked in self.branches(*rest, list(dict.fromkeys([*bounds, *leads]))):
                yield final, [(states[best], index), *ranked]

    def _winners(self, table: list[list[Expression]], bounds: list[Term]) -> list[tuple[int, list[Term]]]:
        """Rows whose ratios are between them the largest throughout, each with the bounds for it to be."""
        differences = [
            [row[REWARD] * other[TIME] - other[REWARD] * row[TIME] for other in table] for row in table
        ]
        leads = [[lead for lead in row if lead] for row in differences]
        exact = [[from_sympy(lead.as_expr()) for lead in row] for row in leads]
        winners: list[tuple[int, list[Term]]] = []
        covered: list[Term] = []
        # Rows that win outright come first, so that one which can only tie is kept only if it is needed.
        for relation in (">", ">="):
            for row in range(len(table)):
                wins = _each(exact[row], relation)
                if self.possible(_each(bounds, ">="), wins, call("not", any_of(covered))):
                    reduced = [self._reduced(lead.as_expr(), bounds) for lead in leads[row]]
                    region = all_of([_each(bounds, ">="), wins])
                    if self.possible(region, call("not", _each(reduced, ">="))):
                        reduced = exact[row]
                    winners.append((row, reduced))
                    covered.append(_each(reduced, ">="))
        return winners

    def _reduced(self, lead: Expression, bounds: list[Term]) -> Term:
        """A simpler polynomial, which within the bounds is at least 0 only if this one is."""
        constant, powers = factors(lead)
        sign, kept = (1 if constant > 0 else -1), []
        for factor in (factor for factor, power in powers if power % 2):
            if self.possible(_each(bounds, ">="), compare(factor, "<", 0)):
                if self.possible(_each(bounds, ">="), compare(factor, ">", 0)):
                    kept.append((factor, 1))
                else:
                    sign = -sign
        return product(kept) if sign > 0 else -product(kept)

    def described(self, bounds: list[Term]) -> Term:
        """The same part of the domain, by fewer and plainer conditions."""
        needed = list(bounds)
        for bound in sorted(bounds, key=lambda term: -term.size):
            others = [other for other in needed if other != bound]
            if not self.possible(_each(others, ">="), compare(bound, "<", 0)):
                needed = others
        conditions = [compare(bound, ">=", 0) for bound in needed]
        for position, bound in enumerate(needed):
            old, others = conditions[position], conditions[:position] + conditions[position + 1 :]
            for new in _rephrasings(bound):
                differ = any_of([all_of([old, call("not", new)]), all_of([new, call("not", old)])])
                if not self.possible(*others, differ):
                    conditions[position] = new
                    break
        return all_of(conditions)


def _each(polynomials: Sequence[Term], relation: str) -> Term:
    return all_of(compare(polynomial, relation, Fraction(0)) for polynomial in polynomials)


def _rephrasings(bound: Term) -> Iterator[Term]:
    """Guesses at `bound >= 0`: one name against a root, and then the positive terms against the negative."""
    polynomial = sympy.expand(to_sympy(bound))
    if len(bound.names) == 1:
        for root in sympy.Poly(polynomial).real_roots():
            for relation in ("<=", ">="):
                yield compare(name(min(bound.names)), relation, from_sympy(root))
    positive = sympy.Add(
        *(term for term in sympy.Add.make_args(polynomial) if not term.could_extract_minus_sign())
    )
    yield compare(from_sympy(positive), ">=", from_sympy(positive - polynomial))
