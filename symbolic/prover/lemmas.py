"""The library's lemmas about sums and products, with formulas from the goal for their symbols."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product

from symbolic.kernel.normal import Monomial, Polynomial, as_sum, times
from symbolic.kernel.sorts import REAL, Symbol, variable_sort
from symbolic.kernel.syntax import Function, body_at, guarded, implies, substitute
from symbolic.language.terms import ONE, Term, all_of, call, compare, conjuncts, name
from symbolic.prover.context import Context, Prove
from symbolic.prover.domains import in_general
from symbolic.prover.factoring import factored, is_square
from symbolic.prover.facts import Fact, Inference
from symbolic.prover.rewriting import simple
from symbolic.prover.signs import sign
from symbolic.prover.suggestions import bounds
from symbolic.tactics.monomials import Index, general, general_variables, opened_parts, summed, without


def by_lemma(context: Context, lemma: Fact, prove: Prove) -> Fact | None:
    """The lemma without its conditions, if they can be proved. One that two members differ stays."""
    conditions, conclusion = guarded(lemma.statement)
    reasons, kept = [], []
    for condition in conjuncts(conditions):
        if condition.op == "!=":
            kept.append(condition)
        elif reason := in_general(context, condition, prove):
            reasons.append(reason)
        else:
            return None
    return Inference(implies(all_of(kept), conclusion), (lemma, *reasons))


def use_lemma(
    context: Context, prove: Prove, title: str, end: Term | None = None, **formulas: Function
) -> Fact | None:
    """With those formulas for its symbols, and with `end` for its n."""
    lemma = context.view.lemma_for(title, formulas)
    ends = {label: end for label, word in lemma.words.items() if end and word == "n"}
    return by_lemma(context, lemma.at(ends), prove)


def jensen(context: Context, goal: Term, prove: Prove) -> Iterator[Fact | None]:
    """For a function of a mean, where the facts make it convex or concave by its chords."""
    if not any([*map(variable_sort, fact.variables)].count(REAL) >= 3 for fact in context.facts):
        return
    u = name(f"?u:{REAL}")
    for atom in context.view.atoms(goal):
        for position, argument in enumerate(atom.args if atom.op == "apply" else ()):
            for weight, value in _as_mean(context, argument):
                function = atom.with_args((*atom.args[:position], u, *atom.args[position + 1 :]))
                for body in (function, -function):
                    g = Function((str(u.label),), body)
                    yield use_lemma(context, prove, "jensen_inequality", g=g, p=weight, f=value)


def _as_mean(context: Context, term: Term) -> Iterator[tuple[Function, Function]]:
    """The weights and the values, where the facts give the total of the weights."""
    if term.op != "sum":
        return
    index = name(general(str(term.label), term.names))
    factors = factored(context.polynomial(body_at(term, index)))
    for weight in dict.fromkeys(factors):
        if index.label in weight.names and simple(context, Term("sum", (weight,), index.label)) == {(): 1}:
            rest = times(without(factors, [weight]) or ())
            yield Function((str(index.label),), weight), Function((str(index.label),), rest)


def _as_weighted_ratios(context: Context, term: Term) -> Iterator[tuple[Function, Function]]:
    """sum(i: f(i)) is the sum of f(i)/q(i) weighted by q(i), where a fact speaks of the sum of the q(i)."""
    if not (found := as_one_sum(context, context.polynomial(term))) or len(found[1]) > 1:
        return
    index, (own,) = found
    facts = (fact for fact in context.facts if fact.statement.op == "==")
    for fact in facts:
        for total in (atom for atom in context.view.atoms(fact.statement) if atom.op == "sum"):
            if context.algebra.fits(index.variable, str(total.label)):
                for weight in _beside(context, body_at(total, index.variable), own, index.label):
                    above = [factor for factor in own if factor not in weight]
                    below = [factor for factor in weight if factor not in own]
                    if below and all(sign(context, factor, ">") for factor in below):
                        ratio = times([*above, *(1 / factor for factor in below)])
                        yield Function((index.label,), times(weight)), Function((index.label,), ratio)


def _beside(context: Context, summand: Term, factors: Monomial, index: str) -> Iterator[Monomial]:
    """The factors of the summand, at those values of its variables that make one of them one of `factors`."""
    for monomial in context.polynomial(summand):
        variables = set(general_variables(times(monomial)))
        if variables <= {index}:
            yield monomial
            continue
        for pattern, factor in product(monomial, factors):
            for values in context.algebra.atom_matches(pattern, factor):
                if values.get(index) == name(index) and variables <= values.keys():
                    yield tuple(substitute(atom, values) for atom in monomial)


def summation_by_parts(context: Context, gap: Term, prove: Prove) -> Iterator[Fact | None]:
    """For a gap sum(x: d(x)*f(x)), where the facts speak of the sums of d above the levels of f."""
    if not (found := as_one_sum(context, simple(context, gap))):
        return
    index, body = found
    for level in _levels(context, index.variable):
        if all(level in factors for factors in body):
            differences = as_sum({without(factors, [level]) or (): value for factors, value in body.items()})
            p, f = Function((index.label,), differences), Function((index.label,), level)
            yield use_lemma(context, prove, "summation_by_parts", p=p, f=f)


def as_one_sum(context: Context, polynomial: Polynomial) -> tuple[Index, Polynomial] | None:
    """The index and the summand, if each monomial is a sum over the same one sort."""
    opened = {context.algebra.opened(monomial): value for monomial, value in polynomial.items()}
    match [*{indices for indices, _ in opened}]:
        case [[index]] if not index.end:
            return index, {factors: value for (_, factors), value in opened.items()}
    return None


def _levels(context: Context, index: Term) -> list[Term]:
    """The functions of the index that a fact compares with something, inside square brackets."""
    parts = (part for fact in context.facts for part in opened_parts(context.view.unfolded(fact.statement)))
    compared = (side for part in parts if part.op == "if" for side in part.args[0].args)
    signature = Symbol((variable_sort(index.label),), REAL)
    fitting = (
        side
        for side in compared
        if side.op == "apply" and context.algebra.symbols[str(side.label)] == signature
    )
    return list(dict.fromkeys(side.with_args([index]) for side in fitting))


def shifted_triangles(context: Context, goal: Term, prove: Prove) -> Iterator[Fact]:
    """The triangle inequality, once a weight is measured from its bound in a way that keeps the sum."""
    for size in dict.fromkeys(opened_parts(context.view.unfolded(goal))):
        if size.op != "abs" or (total := size.args[0]).op != "sum":
            continue
        index = Index(general(str(total.label), total.names))
        factors = factored(context.polynomial(body_at(total, index.variable)))
        for factor in (factor for factor in factors if factor.op == "apply"):
            rest = times(without(factors, [factor]) or ())
            for room, bound in bounds(context, factor):
                if same := in_general(context, compare(total, "==", summed([index], rest * room)), prove):
                    formula = Function((index.label,), rest * room)
                    triangle = context.view.lemma_for("triangle_inequality", {"f": formula})
                    limit = summed([index], call("abs", rest) * room)
                    weighted = Inference(compare(triangle.statement.args[1], "<=", limit), (bound,))
                    yield Inference(compare(size, "<=", limit), (same, triangle, weighted))


def about_squares(context: Context, goal: Term, prove: Prove) -> Iterator[Fact | None]:
    """The square of a mean, and the inequality of Cauchy and Schwarz, for the sums as they were written."""
    parts = list(dict.fromkeys(opened_parts(context.view.unfolded(goal))))
    for total in (square.args[0] for square in filter(is_square, parts) if square.args[0].op == "sum"):
        means = [*_as_mean(context, total)]
        for weight, value in means:
            yield use_lemma(context, prove, "squared_mean", p=weight, f=value)
        for p, f in _as_weighted_ratios(context, total) if not means else ():
            yield use_lemma(context, prove, "weighted_cauchy_schwarz", p=p, f=f, g=f._replace(body=ONE))
    sums = [found for part in parts if part.op == "sum" and (found := _as_sum_of_squares(context, part))]
    for (p, f), (q, g) in combinations(sums, 2):
        if p == q and f != g:
            yield use_lemma(context, prove, "weighted_cauchy_schwarz", p=p, f=f, g=g)


def _as_sum_of_squares(context: Context, total: Term) -> tuple[Function, Function] | None:
    """The weights and what is squared."""
    index = name(general(f"index:{variable_sort(total.label)}", total.names))
    factors = factored(context.polynomial(body_at(total, index)))
    squares = [factor for factor in factors if is_square(factor) and factor.args[1].value == 2]
    if not squares:
        return None
    weight, root = (
        times(factor for factor in factors if factor not in squares),
        times(s.args[0] for s in squares),
    )
    return Function((str(index.label),), weight), Function((str(index.label),), root)
