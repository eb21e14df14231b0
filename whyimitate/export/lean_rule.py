"""A rule's definition in Lean."""

from __future__ import annotations

from symbolic.certificates.piecewise import divisors, normal_form
from symbolic.conditions.theorem1 import payoff_domain
from symbolic.language.terms import ZERO, Term, call, compare
from symbolic.model.rule import Rule
from whyimitate.export.lean_terms import argument, spell, variable


class LeanRule:
    """Raises `NoCertificate` for a rule that is not piecewise rational."""

    def __init__(self, rule: Rule) -> None:
        self.rule, self.domain = rule, payoff_domain(rule)
        self.formula, self.mutation = self.normal(rule.formula), self.normal(rule.mutation)
        self.interval = f"{argument(self.normal(rule.low))} {argument(self.normal(rule.high))}"
        self.parameters = [variable(word) for word in rule.parameters]
        self._inputs = "ixjyk" if rule.general else "ixjy" if rule.uses_actions else "xy"
        found = dict.fromkeys([*divisors(self.formula), *divisors(self.mutation)])
        self.definedness = [call("not", compare(divisor, "==", 0)) for divisor in found]

    def normal(self, term: Term) -> Term:
        return normal_form(term, self.domain)

    def applied(self, function: str, **values: str) -> str:
        """At the payoffs x and y and the labels of the actions i, j and k, unless `values` has others."""
        inputs = [values.get(word, word if word in "xy" else f"(label {word})") for word in self._inputs]
        return " ".join([function, *self.parameters, *inputs])

    def definitions(self) -> list[str]:
        """Of `chance`, of `Defined` if there is a divisor, and of `rule`."""
        rule, signature = self.rule, f"({' '.join([*self.parameters, *self._inputs])} : K)"
        lines = [f"-- The chance of {'choosing k' if rule.general else 'copying'}: {rule.formula}"]
        lines += [f"def chance {signature} : K :=", f"  {spell(self.formula)}", ""]
        behaviour = (
            f"{'fun i x j y k' if rule.general else 'imitate fun i x j y'} => {self.applied('chance')}"
        )
        if rule.mutation != ZERO:
            lines += [f"def mutation {signature} : K :=", f"  {spell(self.mutation)}", ""]
            behaviour = f"mutate (fun i x j y => {self.applied('mutation')}) ({behaviour})"
        if self.definedness:
            lines += [
                "/-- In Lean t / 0 is 0, so this is said apart: no divisor that is reached is 0. -/",
                f"abbrev Defined {signature} : Prop :=",
                f"  {' ∧ '.join(map(spell, self.definedness))}",
                "",
            ]
        binders = f"({' '.join(self.parameters)} : K) " if self.parameters else ""
        return [*lines, f"def rule {binders}(n : Nat) : Rule K n :=", f"  {behaviour}", ""]
