"""What Theorem 1 requires of an unspecified function in a rule."""

from __future__ import annotations

from symbolic.conditions.theorem1 import net_switching, payoff_domain
from symbolic.deadline import Deadline
from symbolic.derive.algebra import Algebra
from symbolic.derive.cases import CaseProver
from symbolic.derive.steps import CANCELLATION, Derivation, DerivationStep, Stage, conjoined
from symbolic.derive.switching import net_steps, net_symbol
from symbolic.errors import InputError
from symbolic.language.algebra import cancels
from symbolic.language.terms import Term, between, compare, fresh_name, rewrite, substitute, subterms
from symbolic.model.rule import Rule, X, Y


def functional_equation(rule: Rule, deadline: Deadline) -> Derivation:
    if rule.uses_actions or not rule.only_copies:
        raise InputError("with an unspecified function, linearity is for a rule that only copies, by payoffs")
    algebra, sigma = Algebra(), fresh_name("sigma", rule.parameters)
    prover = CaseProver(payoff_domain(rule), deadline)
    steps = net_steps(net_symbol(rule, "", X, Y), net_switching(rule, 0, 1), algebra, prover)
    condition = compare(steps[-1].value, "==", sigma * (Y - X))
    steps.append(DerivationStep("net switching must be linear", condition, "Theorem 1", "(9)"))
    if solution := _solved(condition.args[0] - condition.args[1], rule.low, algebra):
        condition = solution
        reason = ("put ", compare(X, "==", rule.low), " and solve; with this the equation holds everywhere")
        steps.append(DerivationStep(reason, solution, CANCELLATION))
    bounds = between(0, sigma, algebra.shortest(1 / (rule.high - rule.low)))
    meaning = "If the formula is a rule, it is improving exactly when, for some slope and at all payoffs,"
    return Derivation(
        (Stage("Net switching", tuple(steps)),), conjoined(condition, bounds), meaning, {}, rule.where
    )


def _solved(identity: Term, low: Term, algebra: Algebra) -> Term | None:
    """f(y) = ..., if that follows from the identity at one x, and gives it back at all."""
    on_the_edge = algebra.tidied(substitute(identity, {"x": low}))
    unknowns = [node for node in subterms(on_the_edge) if node.op == "apply" and "y" in node.names]
    if len(unknowns) != 1 or (unknown := unknowns[0]).args != (Y,):
        return None
    expression, symbol = algebra.read(on_the_edge), algebra.read(unknown)
    if not (slope := expression.diff(symbol)).is_Rational or slope == 0:
        return None
    value = algebra.shortest(algebra.write((symbol - expression / slope).expand()))

    def put_in(node: Term) -> Term:
        return substitute(value, {"y": node.args[0]}) if node in (unknown, unknown.with_args([X])) else node

    is_solved = unknown not in subterms(value) and cancels(rewrite(identity, put_in))
    return compare(unknown, "==", value) if is_solved else None
