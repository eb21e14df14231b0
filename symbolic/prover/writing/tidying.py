"""From the prover's normal forms back to the words of the file: its definitions, powers and fractions."""

from __future__ import annotations

from symbolic.kernel.normal import times
from symbolic.kernel.syntax import substitute, symbols_in
from symbolic.language.terms import ONE, ZERO, Term, call, compare, number, rewrite
from symbolic.prover.context import View
from symbolic.prover.factoring import written_out
from symbolic.tactics.monomials import SUMS, summed


class Tidier:
    def __init__(self, view: View) -> None:
        self._view, self._algebra = view, view.algebra
        equations = [fact.statement for fact in view.definitions if fact.statement.op == "=="]
        self._definitions = [
            (head, self._algebra.normal(view.unfolded(body)))
            for head, body in (equation.args for equation in equations)
            if all(arg.op == "name" for arg in head.args) and view.unfolded(body).size > head.size + 1
        ]

    def tidied(self, term: Term) -> Term:
        return rewrite(self._view.names.restored(self._folded(term)), _plainer)

    def _folded(self, term: Term) -> Term:
        if term.op in ("add", "mul", *SUMS) and (head := self._defined_as(term)):
            return head
        if term.op in SUMS and str(term.label).startswith("#") and (partly := self._partly_folded(term)):
            return partly
        return term.with_args(map(self._folded, term.args))

    def _defined_as(self, term: Term) -> Term | None:
        for head, body in self._definitions:
            if symbols_in(body) == symbols_in(term):
                for values in self._algebra.atom_matches(body, self._algebra.normal(term)):
                    if head.names <= values.keys():
                        return head.with_args(self._folded(substitute(arg, values)) for arg in head.args)
        return None

    def _partly_folded(self, total: Term) -> Term | None:
        """sum(i,x: p(i)*val(x)*P(i,x)) as sum(i: p(i)*pi(i))."""
        for head, body in self._definitions:
            if body.op in SUMS and symbols_in(body) <= symbols_in(total):
                for values, cofactors, indices in self._algebra.matches((body,), (total,)):
                    if head.names <= values.keys() and body.args[0] != ONE:
                        shorter = summed(indices, times([*cofactors, substitute(head, values)]))
                        return self._folded(written_out(self._algebra.polynomial(shorter)))
        return None


def _plainer(term: Term) -> Term:
    """A step for `rewrite`."""
    match term.op, term.args:
        case "prod_below", [base, exponent] if term.label not in base.names:
            return call("pow", base, exponent)
        case "mul", _:
            return _product(term)
        case "add", addends if len(addends) > 1:
            flat = [part for addend in addends for part in (addend.args if addend.op == "add" else [addend])]
            if flat[0].has_minus_sign:
                flat.sort(key=lambda part: part.has_minus_sign)
            return Term("add", tuple(flat))
        case "<", [zero, difference] if zero == ZERO and difference.op == "add" and len(difference.args) == 2:
            larger, smaller = difference.args
            return compare(larger, ">", -smaller) if smaller.has_minus_sign else compare(difference, ">", 0)
    return term


def _product(term: Term) -> Term:
    """Its number first, equal factors as a power, and the denominators last."""
    constant, above, below = ONE, [], []
    waiting = [term]
    while waiting:
        match (factor := waiting.pop()).op:
            case "mul":
                waiting += reversed(factor.args)
            case "number":
                constant *= factor
            case "neg":
                constant *= -1
                waiting.append(factor.args[0])
            case "div" if factor.args[1].op == "number" and factor.args[1].value:
                constant /= factor.args[1]
                waiting.append(factor.args[0])
            case "div":
                below.append(factor.args[1])
                waiting.append(factor.args[0])
            case _:
                above.append(factor)
    top, bottom = abs(constant.value).as_integer_ratio()
    product = times([number(top), *(factor ** above.count(factor) for factor in dict.fromkeys(above))])
    for factor in [*below, number(bottom)]:  # 1/(a*b) is another atom than (1/a)*(1/b)
        product /= factor
    return -product if constant.value < 0 else product
