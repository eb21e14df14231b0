"""The proof in Lean that a rule is improving: Theorem 1's conditions, each from a certificate."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import permutations

from symbolic.certificates.piecewise import NoCertificate, difference
from symbolic.certificates.search import certify
from symbolic.deadline import Deadline
from symbolic.language.exact import Point
from symbolic.language.terms import TRUE, ZERO, Term, call, compare, substitute
from symbolic.model.rule import Rule, X, Y
from whyimitate.export.lean_proofs import bullet, indented, tactics
from whyimitate.export.lean_rule import LeanRule
from whyimitate.export.lean_terms import argument, spell
from whyimitate.export.lean_witnesses import COMPUTE, exact

MAX_ACTIONS = 5
"""For a rule that tells its actions apart, and so needs a proof for each pair."""


def improving(
    rule: Rule, sigma: Mapping[tuple[int, int], Term], member: Point, deadline: Deadline
) -> list[str]:
    """The rule's definition, and the theorems `improving` and, for a family, `has_member`.

    `sigma` is by pair i < j, from 0.
    """
    if rule.general or rule.mutation != ZERO:
        raise NoCertificate("a rule in general form, or with mutation, can only be refuted there")
    if not (rule.actions and rule.uses_actions):
        # It asks at most whether i = j, when copying changes nothing.
        rule = rule.replace(formula=substitute(rule.formula, {"i": 1, "j": 2}))
    elif rule.actions > MAX_ACTIONS:
        raise NoCertificate(f"the rule tells apart more than the limit of {MAX_ACTIONS} actions")
    theorems = _Theorems(LeanRule(rule), sigma, deadline)
    return theorems.lines() + (theorems.has_member(member) if rule.parameters else [])


class _Theorems:
    def __init__(self, lean: LeanRule, sigma: Mapping[tuple[int, int], Term], deadline: Deadline) -> None:
        self._lean, self._sigma, self._deadline = lean, sigma, deadline
        rule = lean.rule
        self._actions = rule.actions if rule.uses_actions else None
        self._assumed = lean.normal(lean.domain.condition)
        allowed = [compare(rule.low, "<", rule.high)] if rule.low.names or rule.high.names else []
        if rule.where != TRUE:
            allowed.append(rule.where)
        self._allowed = " ∧ ".join(argument(lean.normal(part)) for part in allowed)
        self._binders = f" ({' '.join(lean.parameters)} : K)" if lean.parameters else ""
        self._passed = "".join(f" {word}" for word in lean.parameters)
        if allowed:
            self._binders += f" (allowed : {self._allowed})"
            self._passed += " allowed"

    def has_member(self, member: Point) -> list[str]:
        values = ", ".join(exact(member[key]) for key in self._lean.rule.parameters)
        return [
            "/-- Some parameters are `allowed`, so `improving` is not vacuous. -/",
            f"theorem has_member : ∃ {' '.join(self._lean.parameters)} : Rat, {self._allowed or 'True'} :=",
            f"  ⟨{values}, {COMPUTE}⟩",
            "",
        ]

    def lines(self) -> list[str]:
        lean, lines = self._lean, self._lean.definitions()
        pairs = list(permutations(range(self._actions or 2), 2))
        for own, other in pairs if self._actions else [(0, 1)]:
            lines += self._conditions(own, other) + self._defined(own, other)
        rule = f"(rule (K := K) {' '.join([*lean.parameters, str(self._actions or 'n')])})"
        return [
            *lines,
            "/-- The formula is a rule, and it is improving: in every bandit with payoffs in the interval,",
            "in every state of every population, under every symmetric sampling procedure. -/",
            f"theorem improving{self._binders} (S : Fin N → Fin N → K) (hS : IsSampling S) :",
            f"    IsRule {lean.interval} {rule} ∧ Improving {lean.interval} S {rule} :=",
            "  improving_imitate (by clear hS; arithmetic) hS fun",
            *indented(indented(self._cases(pairs))),
            "",
        ]

    def _cases(self, pairs: list[tuple[int, int]]) -> list[str]:
        if not self._actions:
            return [f"_ _ _ => ⟨_, conditions{self._passed}⟩"]
        alike = " ".join(f"| {own}, {own}, apart" for own in range(self._actions))
        apart = [f"| {i}, {j}, _ => ⟨_, conditions{self._suffix(i, j)}{self._passed}⟩" for i, j in pairs]
        return [*apart, f"{alike} => absurd rfl apart"]

    def _suffix(self, own: int, other: int) -> str:
        return f"_{own + 1}_{other + 1}" if self._actions else ""

    def _conditions(self, own: int, other: int) -> list[str]:
        lean, i, j = self._lean, own + 1, other + 1
        rate = lean.normal(self._sigma[min(own, other), max(own, other)])
        forth = substitute(lean.formula, {"i": i, "j": j})
        back = substitute(lean.formula, {"i": j, "j": i, "x": Y, "y": X})
        residue = difference(call("add", forth, call("neg", back)), call("mul", rate, difference(Y, X)))
        goals = {
            "σ ≥ 0": compare(0, "<=", rate),
            "that the formula is at least 0": compare(0, "<=", forth),
            "that the formula is at most 1": compare(forth, "<=", 1),
            "that net switching is σ(y − x)": compare(residue, "==", 0),
        }
        chances = (f"(fun x y => {lean.applied('chance', i=str(a), j=str(b))})" for a, b in ((i, j), (j, i)))
        return [
            f"theorem conditions{self._suffix(own, other)}{self._binders} :",
            f"    Conditions (K := K) {lean.interval} {argument(rate)} {' '.join(chances)} := by",
            *indented(["intro x y hx hy", *self._all_of(goals)]),
            "",
        ]

    def _defined(self, own: int, other: int) -> list[str]:
        lean, labels = self._lean, {"i": own + 1, "j": other + 1}
        if not lean.definedness:
            return []
        goals = {
            f"that the formula is defined (divisor {n})": substitute(goal, labels)
            for n, goal in enumerate(lean.definedness, start=1)
        }
        payoffs = " ".join(f"(h{word} : Between {lean.interval} {word})" for word in "xy")
        return [
            f"theorem defined{self._suffix(own, other)}{self._binders} (x y : K) {payoffs} :",
            f"    {lean.applied('Defined', i=str(own + 1), j=str(other + 1))} := by",
            *indented(self._all_of(goals)),
            "",
        ]

    def _all_of(self, goals: Mapping[str, Term]) -> list[str]:
        proofs = []
        for purpose, goal in goals.items():
            try:
                proof = certify(goal, self._assumed, self._lean.domain, self._deadline)
            except NoCertificate as error:
                raise NoCertificate(f"there is no certificate to show {purpose}: {error}") from None
            proofs.append([f"show {spell(goal)}", *tactics(proof, {})])
        if len(proofs) == 1:
            return proofs[0]
        return [
            f"refine ⟨{', '.join(['?_'] * len(proofs))}⟩",
            *(line for proof in proofs for line in bullet(proof)),
        ]
