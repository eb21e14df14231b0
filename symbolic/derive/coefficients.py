"""The members of a family that meet Theorem 1's conditions.

Conditions that are necessary are gathered until they are proved sufficient, so the answer is exact.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations_with_replacement, product

import sympy

from symbolic.conditions import theorem1
from symbolic.conditions.outcome import Fails, Holds, Outcome
from symbolic.conditions.pieces import has_cases
from symbolic.conditions.region import readable
from symbolic.deadline import Deadline, Effort
from symbolic.derive.algebra import Algebra
from symbolic.derive.cases import CaseProver
from symbolic.derive.steps import DEFINITION, SYMPY, Derivation, DerivationStep, Stage, conjoined, equation
from symbolic.derive.switching import PAYOFFS, net_steps, net_symbol
from symbolic.language.algebra import simplify
from symbolic.language.exact import Point, value_at
from symbolic.language.reals import term_of, tidy
from symbolic.language.sympy_terms import from_sympy, to_sympy
from symbolic.language.terms import (
    FALSE,
    ZERO,
    Term,
    all_of,
    any_of,
    between,
    compare,
    conjuncts,
    fresh_name,
    name,
    substitute,
)
from symbolic.model.rule import Rule, X, Y

MAX_POINTS = 8
_DERIVATIVES = (2, 3)


def coefficients(rule: Rule, deadline: Deadline) -> Derivation:
    return _Family(rule, deadline).derivation()


class _Family:
    def __init__(self, rule: Rule, deadline: Deadline) -> None:
        self._rule, self._deadline, self._algebra = rule, deadline, Algebra()
        self._square = CaseProver(theorem1.payoff_domain(rule), deadline)
        self._members = CaseProver(theorem1.payoff_domain(rule, ""), deadline)
        self._unknowns = sorted(set(rule.parameters) - rule.low.names - rule.high.names, reverse=True)
        self._identities: list[Term] = []
        """Terms that must be 0 at all payoffs."""
        self._necessary: list[Term] = []
        """Terms in the parameters that must be 0."""

    def derivation(self) -> Derivation:
        rule, parts, rates = self._rule, [], {}
        if unseen := self._imitation():
            parts.append(Stage("Imitation", tuple(unseen)))
        for own, other in theorem1.action_pairs(rule):
            suffix = f"_{own + 1}{other + 1}" if rule.uses_actions else ""
            sigma = fresh_name(f"sigma{suffix}", rule.parameters)
            steps, rates[sigma] = self._pair(own, other, sigma)
            parts.append(
                Stage(f"Actions {own + 1} and {other + 1}" if suffix else "Net switching", tuple(steps))
            )
        steps, solutions, solved = self._solve()
        result = any_of(self._with_bounds(solution, list(rates.values())) for solution in solutions)
        result = FALSE if self._members.given(result).is_empty else self._without_cases(result)
        if not solved:
            result = all_of([result, *(compare(identity, "==", 0) for identity in self._identities)])
        steps.append(DerivationStep("add the bounds on the slope", result, f"{SYMPY}, Z3"))
        subject = "A member of this family that is a rule meets" if rule.parameters else "The rule meets"
        meaning = f"{subject} Theorem 1's conditions, and so is improving, exactly when this holds"
        return Derivation(
            (*parts, Stage("The conditions", tuple(steps))),
            result,
            meaning + (":" if solved else " for all x and y. It could not be solved further:"),
            {str(sigma): rate for sigma, rate in rates.items()},
            rule.where,
            solved,
        )

    def _without_cases(self, condition: Term) -> Term:
        if not has_cases(condition):
            return condition
        cases = [
            all_of([*guards, self._members.settled(piece)])
            for guards, piece in self._members.cases(condition)
        ]
        return readable(
            any_of(case for case in cases if not self._members.given(case).is_empty),
            self._deadline.within(Effort.THOROUGH),
        )

    def _imitation(self) -> list[DerivationStep]:
        steps = []
        for obligation in theorem1.imitation_obligations(self._rule):
            chance = obligation.claim.args[0]
            if simplify(chance) != ZERO:
                reason = "nobody may take up an action that she has not seen"
                steps.append(DerivationStep(reason, compare(chance, "==", 0), "Lemma 1"))
                steps += self._must_vanish(chance)
        return steps

    def _pair(self, own: int, other: int, sigma: Term) -> tuple[list[DerivationStep], Term]:
        rule = self._rule
        symbol = partial(net_symbol, rule, f"{own + 1}{other + 1}")
        steps = net_steps(symbol(X, Y), theorem1.net_switching(rule, own, other), self._algebra, self._square)
        net, corner = steps[-1].value, {"x": rule.low, "y": rule.high}
        rate = self._shortest(substitute(net, corner) / (rule.high - rule.low))
        slope = symbol(rule.low, rule.high) / (rule.high - rule.low)
        steps.append(equation("only the slope at the corner can satisfy (9)", sigma, slope, DEFINITION))
        steps.append(steps[-1].then("substitute", rate))
        return [*steps, *self._must_vanish(net - rate * (Y - X))], rate

    def _shortest(self, term: Term) -> Term:
        resolved = self._members.resolved(term)
        return min(map(self._algebra.shortest, (resolved, simplify(resolved))), key=lambda form: form.size)

    def _must_vanish(self, identity: Term) -> list[DerivationStep]:
        self._identities.append(identity)
        steps, seen = [], set()
        for relation in "><":
            piece = self._square.given(compare(Y, relation, X)).resolved(identity)
            if piece in seen:
                continue
            seen.add(piece)
            side = "" if piece == identity else f"where y {relation} x, "
            for source, value in self._coefficients(piece, relation):
                if step := self._require(f"{side}{source} must be 0", value):
                    steps.append(step)
        return steps

    def _coefficients(self, piece: Term, relation: str) -> Iterator[tuple[str, Term]]:
        """What must be 0 if a smooth term is to be 0 on one side of the diagonal."""
        algebra, rule = self._algebra, self._rule
        expression, x, y = (algebra.read(term) for term in (piece, X, Y))
        if algebra.is_rational_in(expression, PAYOFFS):
            top = sympy.numer(sympy.cancel(expression))
            for (m, n), coefficient in sympy.Poly(top, x, y).terms():
                yield f"the coefficient of {algebra.write(x**m * y**n)}", algebra.write(coefficient)
        elif not has_cases(piece):
            smooth = to_sympy(piece)
            corners = [
                (rule.low, rule.low),
                (rule.low, rule.high) if relation == ">" else (rule.high, rule.low),
            ]
            for order in _DERIVATIVES:
                for variables in combinations_with_replacement((x, y), order):
                    derivative = smooth.diff(*variables)
                    for corner in corners:
                        value = derivative.subs({x: to_sympy(corner[0]), y: to_sympy(corner[1])})
                        if not value.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo) and value.is_polynomial():
                            yield f"a derivative of order {order} at {corner}", from_sympy(value)

    def _require(self, reason: str, value: Term) -> DerivationStep | None:
        """Note a necessary condition, unless it follows from the earlier ones."""
        if self._members.given(*self._conditions).shows(compare(value, "==", 0)):
            return None
        short = self._algebra.shortest(value)
        self._necessary.append(-short if short.op == "neg" else short)
        return DerivationStep(reason, self._conditions[-1])

    @property
    def _conditions(self) -> list[Term]:
        return [compare(value, "==", 0) for value in self._necessary]

    def _solve(self) -> tuple[list[DerivationStep], list[Term], bool]:
        steps: list[DerivationStep] = []
        for _ in range(MAX_POINTS):
            solutions = self._solutions()
            identity, outcome = self._first_unproved(solutions)
            if not isinstance(outcome, Fails):
                break
            point = self._relative(outcome.point)
            reason = f"the conditions must hold at x = {point['x']}, y = {point['y']}"
            if (step := self._require(reason, self._shortest(substitute(identity, point)))) is None:
                break
            steps.append(step)
        if outcome is None and solutions and self._necessary:
            reason = "solve; with these values the conditions hold at all payoffs"
            steps.append(DerivationStep(reason, any_of(solutions), f"{SYMPY}, Z3"))
        return steps, solutions, outcome is None

    def _solutions(self) -> list[Term]:
        """Alternatives that together are the necessary conditions, solved where SymPy can solve them."""
        algebra, system = self._algebra, all_of(self._conditions)
        if self._members.given(system).is_empty:
            return []
        equations = [algebra.read(value) for value in self._necessary]
        if not (equations and all(algebra.is_arithmetic(equation) for equation in equations)):
            return [system]
        found = sympy.solve(equations, [algebra.read(name(word)) for word in self._unknowns], dict=True)
        solutions = [
            all_of(
                compare(algebra.write(key), "==", algebra.write(solution[key]))
                for key in sorted(solution, key=str)
            )
            for solution in found
            if all(value.is_polynomial() and algebra.is_arithmetic(value) for value in solution.values())
        ]
        solutions = [solution for solution in solutions if not self._members.given(solution).is_empty]
        # SymPy solves for generic values, and may lose a case.
        return solutions if self._members.given(system).shows(any_of(solutions)) else [system]

    def _first_unproved(self, solutions: list[Term]) -> tuple[Term, Outcome | None]:
        for solution, identity in product(solutions, self._identities):
            claim = compare(substitute(identity, _values(solution)), "==", 0)
            if not isinstance(outcome := self._square.given(solution).ask(claim), Holds):
                return identity, outcome
        return ZERO, None

    def _relative(self, point: Point) -> dict[str, Term]:
        """The payoffs of a point, as the same fractions of any payoff interval."""
        low, high = self._rule.low, self._rule.high
        fractions = {key: tidy(value_at((name(key) - low) / (high - low), point)) for key in "xy"}
        return {key: self._shortest(low + term_of(part) * (high - low)) for key, part in fractions.items()}

    def _with_bounds(self, solution: Term, rates: list[Term]) -> Term:
        members, most = self._members.given(solution), self._shortest(1 / (self._rule.high - self._rule.low))
        bounds = []
        for rate in rates:
            value = self._shortest(substitute(rate, _values(solution)))
            bounds.append(all_of(map(members.settled, between(0, value, most).args)))
        return FALSE if members.given(*bounds).is_empty else conjoined(*conjuncts(solution), *bounds)


def _values(solution: Term) -> dict[str, Term]:
    """The equations of a solution that give a parameter its value."""
    return {str(e.args[0].label): e.args[1] for e in conjuncts(solution) if e.args[0].op == "name"}
