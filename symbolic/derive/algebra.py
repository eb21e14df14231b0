"""SymPy on quotients of polynomials, with the answers written as the paper would write them.

Whatever is not arithmetic (a conditional, `exp`, an unknown function) is one symbol to SymPy, and comes back
in the spelling that it had.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import chain

import sympy

from symbolic.derive.steps import summed
from symbolic.errors import InputError, InternalError
from symbolic.language.algebra import cancels
from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.operators import FUNCTIONS, operator_named
from symbolic.language.sympy_terms import Expression, sympy_operation, to_sympy
from symbolic.language.terms import (
    COMPARISONS,
    FALSE,
    NAMED_ROOTS,
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    all_of,
    any_of,
    folded,
    name,
    number,
    rewrite,
    subterms,
)

_TYPICAL = {"alpha": 0.01, "x": 0.3, "y": 0.5, "omega": 0.99, "m": 10.0, "N": 1000.0}
"""A difference is written the way round that is positive at these values: y − x, ω − α, N − 1, 1 − λ."""
_MAX_DENOMINATORS = 4
"""Past this, a common denominator is slow to find and never shorter."""
_MAX_SYMBOLS = 12
_MAX_EXPONENT = 20
_LONG = 20


class Algebra:
    def __init__(self) -> None:
        self._symbols: dict[Term, Expression] = {}
        self._terms: dict[Expression, Term] = {}
        # A derivation comes back to the same parts many times.
        self.tidied, self.shortest = cache(self._tidied), cache(self._shortest)
        self.write, self.factored = cache(self._write), cache(self._factored)

    def atom(self, term: Term) -> Expression:
        """One symbol for the whole term."""
        if term not in self._symbols:
            label = term.label if term.op == "name" else f"~{len(self._symbols):04}"
            self._symbols[term] = sympy.Symbol(label, real=True)
            self._terms[self._symbols[term]] = term
        return self._symbols[term]

    def read(self, term: Term) -> Expression:
        if term.op == "number":
            return to_sympy(term)
        if not _is_arithmetic(term):
            return self.atom(term)
        value = sympy_operation(term.op, [self.read(arg) for arg in term.args])
        if value.has(sympy.zoo, sympy.nan):
            raise InputError(f"the derivation meets {term}, which divides by zero", term.place)
        return value

    def is_arithmetic(self, expression: Expression) -> bool:
        """Whether it is a quotient of polynomials in names, with rational coefficients."""
        return (
            not any(symbol.name.startswith("~") for symbol in expression.free_symbols)
            and all(power.exp.is_Integer for power in expression.atoms(sympy.Pow))
            and all(part.is_Symbol or part.is_Rational for part in expression.atoms())
        )

    def is_rational_in(self, expression: Expression, names: frozenset[str]) -> bool:
        terms = (self._terms[symbol] for symbol in expression.free_symbols)
        return all(term.op == "name" or term.names.isdisjoint(names) for term in terms)

    def _factored(self, expression: Expression) -> Term:
        return self._product(list(sympy.Mul.make_args(sympy.factor(expression))))

    def product_form(self, term: Term) -> Term:
        """The term factored, unless it is too large to factor or to check."""
        expression = self.read(term)
        form = self.factored(expression) if is_modest(expression) else self.write(expression)
        return form if cancels(term - form) else term

    def _shortest(self, term: Term) -> Term:
        """The term factored, multiplied out or as it is. A new spelling must cancel against the old one."""
        term = self.tidied(term)
        if not _is_arithmetic(term):
            return term
        expression = self.read(term)
        spellings = [self.write(expression), term]
        if is_modest(expression):
            spellings = [self.factored(expression), *spellings, self.write(sympy.expand(expression))]
        spellings.sort(key=lambda spelling: spelling.size)
        return next(spelling for spelling in spellings if spelling == term or cancels(spelling - term))

    def summed(self, indices: str, term: Term) -> Term:
        """The sum of a product over all arms, with the constant factors in front."""
        factors = sympy.Mul.make_args(sympy.factor(self.read(term)))
        outside = [factor for factor in factors if self.write(factor).names.isdisjoint(indices)]
        inside = [factor for factor in factors if factor not in outside]
        constant, body = self._product(outside), self._product(inside)
        if constant.has_minus_sign:
            constant, body = -constant, self._product([sympy.Integer(-1), *inside])
        if not cancels(constant * body - term):
            return summed(indices, term)
        top, bottom = constant.args if constant.op == "div" else (constant, ONE)
        if constant.op == "number":
            top, bottom = map(number, constant.value.as_integer_ratio())
        return top * summed(indices, body) / bottom if constant != ZERO else ZERO

    def _tidied(self, term: Term) -> Term:
        """With constants worked out, and the arguments of functions at their shortest."""
        return rewrite(term, self._tidied_node)

    def _tidied_node(self, term: Term) -> Term:
        term = _evaluated(term)
        if term.op not in (*FUNCTIONS, *COMPARISONS, "apply") or term.op in NAMED_ROOTS:
            return term
        term = _evaluated(term.with_args(map(self.shortest, term.args)))
        parity = 1 if term.op == "abs" else term.op in FUNCTIONS and operator_named(term.op).parity
        if parity and self._typical(self.read(term.args[0])) < 0:
            mirrored = term.with_args([self.shortest(-term.args[0])])
            return mirrored if parity > 0 else -mirrored
        return term

    def _write(self, expression: Expression) -> Term:
        if expression.is_Rational:
            return number(Fraction(expression.p, expression.q))
        if expression.is_Symbol:
            return self._terms.get(expression) or name(expression.name)
        if expression.is_Add:
            addends = [self.write(addend) for addend in expression.as_ordered_terms()]
            first = min(range(len(addends)), key=lambda position: addends[position].has_minus_sign)
            return add([addends.pop(first), *addends])
        return self._product(expression.as_ordered_factors())

    def _product(self, factors: list[Expression]) -> Term:
        coefficient, powers = Fraction(1), []
        for factor in chain.from_iterable(map(sympy.Mul.make_args, factors)):
            if factor.is_Rational:
                coefficient *= Fraction(factor.p, factor.q)
                continue
            base, power = factor.as_base_exp()
            if base.is_Add and self._typical(base) < 0:
                base, coefficient = -base, -coefficient if power % 2 else coefficient
            powers.append((base, int(power)))
        powers.sort(key=lambda item: _place_in_product(self.write(item[0])))
        if coefficient < 0:
            for position, (base, power) in reversed(list(enumerate(powers))):
                if power == 1 and base.is_Add and not base.as_coeff_Add()[0] and not _is_the_range(base):
                    powers[position], coefficient = (-base, 1), -coefficient
                    break
        top, bottom = number(abs(coefficient.numerator)), number(coefficient.denominator)
        for base, power in powers:
            if power > 0:
                top *= self.write(base) ** power
            else:
                bottom *= self.write(base) ** -power
        return top / bottom if coefficient >= 0 else -(top / bottom)

    def _typical(self, expression: Expression) -> float:
        values = {s: _typical_value(self._terms.get(s) or name(s.name)) for s in expression.free_symbols}
        value = expression.xreplace({symbol: sympy.Float(value) for symbol, value in values.items()})
        return float(value) if value.is_finite else 0.0


def require_equal(left: Term, right: Term) -> None:
    if left != right and not cancels(left - right):
        raise InternalError(f"{left} was taken to be {right}")


def is_modest(expression: Expression) -> bool:
    """Whether factoring it, or multiplying it out, will be quick."""
    powers = expression.atoms(sympy.Pow)
    sums = (part for part in sympy.Mul.make_args(expression) if part.is_Add)
    return (
        sum(power.exp.is_negative for power in powers) <= _MAX_DENOMINATORS
        and all(abs(power.exp) <= _MAX_EXPONENT for power in powers)
        and all(len(part.free_symbols) <= _MAX_SYMBOLS for part in sums)
    )


def _evaluated(term: Term) -> Term:
    """With 1 for exp(0) and the like, which SymPy would take for a symbol, and with no constant condition."""
    is_constant = all(arg.op == "number" for arg in term.args)
    if is_constant and term.op in (*FUNCTIONS, "pow"):
        with suppress(Undefined):
            if isinstance(value := value_at(term, {}), Fraction):
                return number(value)
    if term.op in COMPARISONS and (is_constant or term.args[0] == term.args[1]):
        return TRUE if holds_at(term if is_constant else term.with_args([ZERO, ZERO]), {}) else FALSE
    match term.op, term.args:
        case "if", [condition, then, otherwise] if condition in (TRUE, FALSE) or then == otherwise:
            return then if condition == TRUE else otherwise
        case "and", parts:
            return FALSE if FALSE in parts else all_of(parts)
        case "or", parts:
            return TRUE if TRUE in parts else any_of(parts)
        case "mul", parts if ZERO in parts:
            return ZERO
    return folded(term)


def _is_arithmetic(term: Term) -> bool:
    if term.op == "pow":
        return term.args[1].op == "number" and term.args[1].value.denominator == 1
    if term.op == "div":  # a common denominator for exponentials would only hide them
        return all(not part.args or _is_arithmetic(part) for part in subterms(term.args[1]))
    return term.op in ("add", "neg", "mul")


def _place_in_product(factor: Term) -> tuple[bool, bool, bool, bool, str]:
    """Counts and shares first, then rates, then the difference of the means. Anything long comes last."""
    of_means = any(str(node.label).split("_")[0] == "pi" for node in subterms(factor))
    is_symbol = factor.op == "name" or factor.label in ("m", "p")
    return factor.op == "sum", factor.size > _LONG, of_means, not is_symbol, str(factor)


def _is_the_range(expression: Expression) -> bool:
    return any(symbol.name in ("alpha", "omega") for symbol in expression.free_symbols)


def _typical_value(term: Term) -> float:
    """A higher index has a higher value, so that π₂ − π₁ is the way round."""
    stem, _, index = str(term.label).partition("_")
    if term.op == "apply":
        index = str(term.args[0 if stem == "E" else -1]) if term.args else ""
        index = {"i": "1", "x": "1", "j": "2", "y": "2"}.get(index, index)
    return _TYPICAL.get(stem, 0.2) + (int(index) / 1000 if index.isascii() and index.isdigit() else 0)
