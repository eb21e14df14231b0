"""A rule's net switching, in the form in which a person would write it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations

from symbolic.conditions.theorem1 import payoff_domain
from symbolic.deadline import Deadline
from symbolic.derive.abstract import functions_in
from symbolic.derive.algebra import Algebra
from symbolic.derive.cases import CaseProver
from symbolic.derive.setting import I, J, K
from symbolic.derive.steps import CANCELLATION, DEFINITION, SOLVER, DerivationStep, applied, equation
from symbolic.language.algebra import cancels, simplify
from symbolic.language.operators import split
from symbolic.language.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    call,
    compare,
    name,
    rewrite,
    substitute,
    subterms,
)
from symbolic.language.text import is_indicator
from symbolic.model.rule import Rule, X, Y

PAYOFFS = frozenset("xy")
_MOST_EXPONENTIALS = 4
_WORTH_A_STEP = 0.85
_LARGEST_SIMPLIFIED = 150
"""Nodes. No other form of a longer term is likely to be short."""


class NetSwitching:
    """g for each way in which the arms can matter. `note` gets the steps of each new one."""

    def __init__(
        self, rule: Rule, algebra: Algebra, deadline: Deadline, note: Callable[[list[DerivationStep]], None]
    ) -> None:
        self._rule, self._algebra, self._note = rule, algebra, note
        self.payoffs = (X, Y, name("z"))[: rule.samples + 1]
        self._prover = CaseProver(payoff_domain(rule, map(str, self.payoffs)), deadline)
        self._symbols: dict[Term, Term] = {}
        self._forms: dict[object, Term] = {}

    def symbol(self, own: Term, other: Term, third: Term) -> Term:
        """Between two different arms. A second sample, if there is one, plays `third`."""
        rule = self._rule
        chance = rule.formula if rule.mutation == ZERO else (1 - rule.mutation) * rule.formula
        forth = self.labelled(chance, own, other, other if rule.general else third)
        back = self.labelled(chance, other, own, own if rule.general else third)
        net = forth - substitute(back, {"x": Y, "y": X})
        if net not in self._symbols:
            arms = "".join(map(str, (own, other, third)[: len(self.payoffs)]))
            self._symbols[net] = symbol = net_symbol(rule, arms, *self.payoffs)
            steps = net_steps(symbol, net, self._algebra, self._prover)
            self._forms[symbol.label] = steps[-1].value
            self._note(steps)
        return self._symbols[net]

    def labelled(self, term: Term, own: Term, other: Term, third: Term) -> Term:
        """A part of the rule, with those arms for its actions."""
        if not self._rule.uses_actions:
            return term
        has_third = self._rule.general or self._rule.samples > 1
        labelled = substitute(term, {"i": own, "j": other} | ({"k": third} if has_third else {}))
        return self._algebra.tidied(rewrite(labelled, with_different_arms))

    def unfolded(self, term: Term) -> Term:
        """With each value of g written out."""

        def unfold(node: Term) -> Term:
            if node.op != "apply" or node.label not in self._forms:
                return node
            payoffs = dict(zip(map(str, self.payoffs), node.args, strict=True))
            return substitute(self._forms[node.label], payoffs)

        return rewrite(term, unfold)


def with_different_arms(node: Term) -> Term:
    """A step for `rewrite`, where i, j and k stand for three different arms."""
    if node.op in ("==", "!=") and len(set(node.args) & {I, J, K}) == 2:
        return FALSE if node.op == "==" else TRUE
    return node


def net_symbol(rule: Rule, actions: str, *payoffs: Term) -> Term:
    """g, or another letter if the rule has a g of its own. The actions are named if they matter."""
    taken = {*functions_in(rule.formula), *rule.parameters}
    letter = next((letter for letter in "ghGH" if letter not in taken), "net")
    return applied(f"{letter}_{actions}" if rule.uses_actions else letter, *payoffs)


def net_steps(symbol: Term, net: Term, algebra: Algebra, prover: CaseProver) -> list[DerivationStep]:
    """g as it is defined, and then in its simplest form."""
    reason = "net switching: copying, less being copied"
    first = equation(reason, symbol, net, DEFINITION)
    if net.size > _LARGEST_SIMPLIFIED:
        return [first]
    form, reason, evidence = min(_forms(net, algebra, prover), key=lambda found: _clutter(found[0]))
    (has_cases, size), (had_cases, old_size) = _clutter(form), _clutter(net)
    is_clearer = (has_cases, size) < (had_cases, _WORTH_A_STEP * old_size)
    return [first, first.then(reason, form, evidence)] if is_clearer else [first]


def _clutter(term: Term) -> tuple[bool, int]:
    """A form without cases is best, and then a short one."""
    cases = [node for node in subterms(term) if split(node) and not is_indicator(node)]
    return bool(cases), term.size + 10 * sum(node.op == "if" for node in cases)


def _forms(net: Term, algebra: Algebra, prover: CaseProver) -> Iterator[tuple[Term, str, str]]:
    """Terms that are shown to equal net switching, each with the reason and the evidence."""
    yield algebra.shortest(net), "simplify", CANCELLATION
    yield algebra.shortest(simplify(net)), "simplify", CANCELLATION
    for form in _hyperbolic(net, algebra):
        yield form, "the exponentials make up a hyperbolic tangent", CANCELLATION
    if not any(map(split, subterms(net))):
        return
    yield algebra.shortest(rewrite(prover.resolved(net), _as_indicator)), "simplify", SOLVER
    yield _on_one_condition(algebra.tidied(net), algebra), "both terms have the same cases", CANCELLATION
    # One piece may serve for all, as y − x does for (y − x if y > x else 0) − (x − y if x > y else 0).
    piece = algebra.shortest(simplify(prover.given(compare(X, "<", Y)).resolved(net)))
    if prover.is_defined(piece) and prover.shows(compare(net, "==", piece)):
        yield piece, "whichever payoff is the larger", SOLVER


def _on_one_condition(net: Term, algebra: Algebra) -> Term:
    match net.op, net.args:
        case "add", [Term(op="if") as forth, Term(op="neg", args=[Term(op="if") as back])]:
            if forth.args[0] == back.args[0]:
                branches = (
                    algebra.shortest(a - b) for a, b in zip(forth.args[1:], back.args[1:], strict=True)
                )
                return call("if", forth.args[0], *branches)
    return net


def _hyperbolic(net: Term, algebra: Algebra) -> Iterator[Term]:
    exponents = [node.args[0] for node in subterms(net) if node.op == "exp"][:_MOST_EXPONENTIALS]
    for exponent in (*exponents, *(first - second for first, second in combinations(exponents, 2))):
        if (half := algebra.shortest(exponent / 2)) == ZERO:
            continue
        tangent = call("tanh", half)
        form = algebra.shortest(simplify(net / tangent) * tangent)
        if all(node.op != "exp" for node in subterms(form)) and cancels(net - form):
            yield form


def _as_indicator(term: Term) -> Term:
    """A choice between two constants is a multiple of an event's indicator, whose mean is a probability."""
    if term.op != "if" or any(branch.names & {*PAYOFFS, "z"} for branch in term.args[1:]):
        return term
    condition, then, otherwise = term.args
    return otherwise + (then - otherwise) * call("if", condition, ONE, ZERO)
