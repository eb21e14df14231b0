"""What the library knows of the products in a goal: signs, bounds, comparisons and independent draws."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from symbolic.kernel.normal import as_sum, times
from symbolic.kernel.sorts import split_sort, variable_sort
from symbolic.kernel.syntax import Function, substitute
from symbolic.language.terms import ONE, Term, call, compare, name, rewrite, subterms
from symbolic.prover.context import Context, Prove
from symbolic.prover.domains import in_general
from symbolic.prover.facts import Fact, Inference
from symbolic.prover.lemmas import as_one_sum, use_lemma
from symbolic.prover.rewriting import simple
from symbolic.tactics.matching import parts_of
from symbolic.tactics.monomials import Index, general, general_variables, opened_parts, without

_MAX_PRODUCTS = 4


def with_products(context: Context, terms: Sequence[Term], prove: Prove) -> Context:
    parts = list(dict.fromkeys(part for term in terms for part in opened_parts(context.view.unfolded(term))))
    binders = (context.names.binder(part) or part for part in parts)
    products = [b for b in binders if b.op == "prod" or (b.op == "prod_below" and b.label in b.args[0].names)]
    if not products:
        return context
    found = [
        fact for part in parts if part.op in ("exp", "log") for fact in _through_exp(context, part, prove)
    ]
    products += [fact.statement.args[1] for fact in found if fact and fact.statement.args[0].op == "exp"]
    products = [context.names.binder(product) or product for product in products][:_MAX_PRODUCTS]
    for product in products:
        found += (_of_one if product.op == "prod" else _of_running)(context, product, prove)
    for first, second in combinations(products, 2):
        is_alike = Index.of(first).domain == Index.of(second).domain
        if is_alike and general_variables(first) == general_variables(second):
            found += _of_two(context, first, second, prove)
    atoms = (atom for term in terms for atom in context.view.atoms(term))
    found += [fact for atom in atoms for fact in _of_draws(context, atom, prove)]
    return context.knowing(filter(None, found))


def _factor(product: Term) -> Function:
    return Function((str(product.label),), product.args[0])


def _of_one(context: Context, product: Term, prove: Prove) -> Iterator[Fact | None]:
    f, use = _factor(product), partial(use_lemma, context, prove)
    each = Term("all", (compare(product.args[0], "==", 1),), product.label)
    if simple(context, product.args[0]) == {(): 1} and (ones := in_general(context, each, prove)):
        yield Inference(compare(context.names.shortened(product), "==", 1), (ones,))
        return
    yield use("product_positive", f=f) or use("product_nonnegative", f=f)
    yield use("product_at_most_factor", f=f)
    yield use("product_of_chances", f=f) or use("product_of_growth", f=f)
    if not general_variables(product):
        yield use("one_factor", f=f)
    if len(polynomial := context.algebra.polynomial(product.args[0])) == 1:
        ((factors, coefficient),) = polynomial.items()
        if len(factors) > 1:
            first, rest = f._replace(body=factors[0]), f._replace(body=as_sum({factors[1:]: coefficient}))
            yield use("product_of_products", f=first, g=rest)


def _of_running(context: Context, product: Term, prove: Prove) -> Iterator[Fact | None]:
    f, end = _factor(product), product.args[1]
    yield use_lemma(context, prove, "running_product_positive", end, f=f)
    at_most_one = use_lemma(context, prove, "running_product_monotone", end, f=f, g=f._replace(body=ONE))
    yield at_most_one or use_lemma(context, prove, "running_product_monotone", end, f=f, g=f)


def _of_two(context: Context, first: Term, second: Term, prove: Prove) -> Iterator[Fact | None]:
    title, end = (
        ("product_monotone", None) if first.op == "prod" else ("running_product_monotone", first.args[1])
    )
    for smaller, larger in ((first, second), (second, first)):
        yield use_lemma(context, prove, title, end, f=_factor(smaller), g=_factor(larger))
        if first.op == "prod":
            yield use_lemma(context, prove, "product_difference", f=_factor(larger), g=_factor(smaller))


def _through_exp(context: Context, term: Term, prove: Prove) -> Iterator[Fact | None]:
    """The exponential of a sum is a product, and the logarithm of a product is a sum."""
    if term.op == "log":
        product = context.names.binder(term.args[0])
        if (
            product
            and product.op == "prod"
            and (raised := use_lemma(context, prove, "product_by_logarithms", f=_factor(product)))
        ):
            total = raised.statement.args[1].args[0]
            yield Inference(compare(term, "==", total), (raised, context.view.lemma("log_exp", u=total)))
        return
    if found := as_one_sum(context, context.polynomial(term.args[0])):
        index, body = found
        yield use_lemma(context, prove, "exp_of_sum", f=Function((index.label,), as_sum(body)))


def _of_draws(context: Context, atom: Term, prove: Prove) -> Iterator[Fact | None]:
    """A sum over all joint outcomes z, weighted by prod(i: q(i,z(i)))."""
    indices, factors = context.algebra.opened((atom,))
    use = partial(use_lemma, context, prove)
    for z in (index.variable for index in indices if split_sort(variable_sort(index.label))):
        dependent = [factor for factor in factors if z.label in factor.names]
        products = [(f, table) for f in dependent if (table := _table(context, f, z))]
        if not products:
            continue
        weight, q = products[0]
        rest = without(dependent, [weight]) or ()
        draws = list(
            dict.fromkeys(p for f in rest for p, _ in parts_of(f) if p.op == "at" and p.args[0] == z)
        )
        by_draw = [
            _of_draw(times(f for f in rest if draw in subterms(f)), draw, q.parameters[1]) for draw in draws
        ]
        if len(products) == 2 and len(rest) == 1:
            yield use("mean_of_product", q=q, h=products[1][1])
        elif len(products) > 1 or any(z.label in function.free for function in by_draw):
            continue
        elif not draws:
            yield use("joint_total", q=q) or use("independence", g=q)
        elif len(draws) == 1:
            yield use("marginal", q=q, a=by_draw[0])
        elif len(draws) == 2:
            yield use("independent_pair", q=q, a=by_draw[0], b=by_draw[1])
            both = by_draw[0].body * substitute(
                by_draw[1].body, {by_draw[1].parameters[0]: name(by_draw[0].parameters[0])}
            )
            yield use("marginal", q=q, a=by_draw[0]._replace(body=both))


def _of_draw(term: Term, draw: Term, label: str) -> Function:
    label = general(label, term.names)
    return Function((label,), rewrite(term, lambda part: name(label) if part == draw else part))


def _table(context: Context, atom: Term, z: Term) -> Function | None:
    """q, if the atom is prod(i: q(i,z(i)))."""
    product, sorts = context.names.binder(atom), split_sort(variable_sort(z.label))
    if not product or product.op != "prod" or not sorts:
        return None
    (outcome,), body = _of_draw(product.args[0], call("at", z, name(str(product.label))), f"x:{sorts[1]}")
    return None if z.label in body.names else Function((str(product.label), outcome), body)
