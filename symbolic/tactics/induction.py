"""Induction with its hypothesis at all values of the other variables: over Nat, and over a finite set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from symbolic.kernel.rules import Kernel, Theorem
from symbolic.kernel.sorts import NAT, REAL, split_sort, variable_sort
from symbolic.kernel.syntax import fresh, labels_in, substitute
from symbolic.language.terms import ONE, TRUE, ZERO, Term, all_of, call, compare, name
from symbolic.tactics.quantifiers import at_any, generalise, quantified


@dataclass(frozen=True)
class OverNat:
    """Give `conclude` a proof of `base`, and one of `following` under the `hypothesis`."""

    statement: Term
    variable: str

    @property
    def _others(self) -> list[str]:
        return sorted(self.statement.names - {self.variable})

    @property
    def everywhere(self) -> Term:
        return quantified("all", self._others, self.statement)

    @property
    def base(self) -> Term:
        return substitute(self.statement, {self.variable: ZERO})

    @property
    def following(self) -> Term:
        return substitute(self.statement, {self.variable: name(self.variable) + ONE})

    @property
    def hypothesis(self) -> Term:
        """The statement itself comes first, since it is the instance that is most often wanted."""
        return all_of([self.statement, self.everywhere])

    def conclude(self, kernel: Kernel, base: Theorem, step: Theorem) -> Theorem:
        everywhere, others = self.everywhere, self._others
        here = [at_any(kernel, everywhere, len(others))] if others else []
        base = generalise(kernel, kernel.arithmetic(self.base, [base]), TRUE, self.base, others)
        step = kernel.arithmetic(call("implies", everywhere, self.following), [step, *here])
        step = generalise(kernel, step, everywhere, self.following, others)
        return kernel.arithmetic(
            self.statement, [kernel.induct(everywhere, self.variable, base, step), *here]
        )


def has_support(label: str) -> bool:
    """Whether the variable is a real function on a finite sort."""
    parts = split_sort(variable_sort(label))
    return parts is not None and parts[1] == REAL


@dataclass(frozen=True)
class OverSupport:
    """For a variable S with real values, such as the indicator of a set, or weights.

    The hypothesis is the statement for S[x := 0], for each x at which S is not 0. Give `conclude` a proof
    of the statement under it.
    """

    statement: Term
    variable: str

    @property
    def _member(self) -> Term:
        domain, _ = split_sort(variable_sort(self.variable)) or ("", "")
        return name(fresh(f"member:{domain}", labels_in(self.statement)))

    @property
    def _smaller(self) -> Term:
        return call("update", name(self.variable), self._member, 0)

    @property
    def _is_member(self) -> Term:
        return compare(call("at", name(self.variable), self._member), "!=", 0)

    @property
    def _without_member(self) -> Term:
        return call("implies", self._is_member, substitute(self.statement, {self.variable: self._smaller}))

    @property
    def _ranging(self) -> Sequence[str]:
        return [str(self._member.label), *sorted(self.statement.names - {self.variable})]

    @property
    def following(self) -> Term:
        return self.statement

    @property
    def hypothesis(self) -> Term:
        return quantified("all", self._ranging, self._without_member)

    def conclude(self, kernel: Kernel, step: Theorem) -> Theorem:
        """By induction over a bound on the number of members."""
        size = Term("sum", (call("if", self._is_member, 1, 0),), self._member.label)
        bound = fresh(f"n:{NAT}", labels_in(self.statement))
        counted = OverNat(call("implies", compare(size, "<", name(bound)), self.statement), bound)
        smaller_hold = counted.everywhere
        guard = all_of([smaller_hold, counted.following.args[0]])
        each = kernel.instantiate(
            at_any(kernel, smaller_hold, len(self.statement.names)), {self.variable: self._smaller}
        )
        each = kernel.arithmetic(call("implies", guard, self._without_member), [each])
        hypothesis = generalise(kernel, each, guard, self._without_member, self._ranging)
        following = kernel.arithmetic(call("implies", smaller_hold, counted.following), [hypothesis, step])
        bounded = counted.conclude(kernel, kernel.arithmetic(counted.base), following)
        return kernel.arithmetic(self.statement, [kernel.instantiate(bounded, {bound: size + 1})])
