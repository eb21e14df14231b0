"""Signs that can be read off a term: those of its factors, from the facts, and of sums of such products."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from symbolic.kernel.sorts import NAT, variable_sort
from symbolic.kernel.syntax import body_at, substitute, symbols_in
from symbolic.language.terms import Term, compare, name, subterms
from symbolic.prover.context import Context, remembered
from symbolic.prover.factoring import is_square
from symbolic.prover.facts import Fact, Given, Inference, Routine
from symbolic.prover.instances import follows, relevant
from symbolic.prover.multiples import Multiple
from symbolic.tactics.matching import parts_of
from symbolic.tactics.monomials import SUMS, Index, conditions_and_conclusion, general, is_general

_FEW_ATOMS = 3


def in_range(indices: Iterable[Index]) -> list[Fact]:
    """What is known inside a sum over t < n."""
    return [Given(compare(index.variable, "<", index.end)) for index in indices if index.end]


def nonnegative_product(context: Context, factors: Sequence[Term]) -> tuple[Fact, ...] | None:
    """The signs of those factors that are not squared."""
    signs = []
    for factor in dict.fromkeys(factors):
        if factors.count(factor) % 2 and factor.op != "if":
            if not (found := sign(context, factor)):
                return None
            signs.append(found)
    return tuple(signs)


def sign(context: Context, atom: Term, relation: str = ">=") -> Fact | None:
    """That the atom is at least 0, or above it."""
    labels = dict.fromkeys(str(p.label) for p in subterms(atom) if p.op == "name" and p.label in atom.names)
    standard = {old: f"?{n}:{variable_sort(old)}" for n, old in enumerate(filter(is_general, labels))}
    found = _sign(context, substitute(atom, {old: name(new) for old, new in standard.items()}), relation)
    return found and found.at({new: name(old) for old, new in standard.items()})


@remembered
def _sign(context: Context, atom: Term, relation: str) -> Fact | None:
    goal = compare(atom, relation, 0)
    if atom.op == "number":
        holds = {">=": atom.value >= 0, ">": atom.value > 0, "!=": atom.value != 0}[relation]
        return Routine(goal) if holds else None
    if context.parent and (inherited := _sign(context.parent, atom, relation)):
        return inherited
    if relation == ">=" and context.algebra.sort(atom) == NAT:
        return Routine(goal)
    if atom.op in SUMS:
        return _of_sum(context, atom, relation) or evident(context, goal)
    if atom.op != "apply":
        return evident(context, goal) or evident(context, goal, reach=1)
    near = (
        evident(context, goal) if relevant(context, [goal], 0) or context.algebra.sort(atom) == NAT else None
    )
    return near or (evident(context, goal, reach=1) if _is_pinned(context, str(atom.label)) else None)


@remembered
def _is_pinned(context: Context, symbol: str) -> bool:
    """Whether a fact gives its value, or ties it to a very few others."""
    for fact in context.facts:
        conclusion = conditions_and_conclusion(fact.statement)[1]
        if symbol in symbols_in(context.view.unfolded(conclusion)):
            is_a_side = any(side.label == symbol for side in conclusion.args)
            if is_a_side or len(context.view.atoms(conclusion)) <= _FEW_ATOMS:
                return True
    return False


@remembered
def _of_sum(context: Context, total: Term, relation: str) -> Fact | None:
    uses = None if relation == "!=" else _of_terms(context, total, relation)
    return None if uses is None else Inference(compare(total, relation, 0), uses)


def _of_terms(context: Context, total: Term, relation: str) -> tuple[Fact, ...] | None:
    if [*(polynomial := context.polynomial(total)).values()] != [1]:
        return None
    indices, factors = context.algebra.opened(next(iter(polynomial)))
    if relation == ">=":
        return nonnegative_product(context, factors)
    signs = [sign(context, factor, ">") for factor in factors if not any(index.end for index in indices)]
    return tuple(filter(None, signs)) if all(signs) and len(signs) == len(factors) else None


@remembered
def evident(context: Context, goal: Term, reach: int = 0) -> Fact | None:
    """By arithmetic from the facts nearest to the goal, and the signs of the sums in those."""
    premises = relevant(context, [goal], reach)
    terms = [goal, *(premise.statement for premise in premises)]
    return follows(context, goal, [*premises, *signs_of_sums(context, terms)], Routine)


def signs_of_sums(context: Context, terms: Iterable[Term]) -> list[Fact]:
    signs = (_of_sum(context, s, ">") or _of_sum(context, s, ">=") for s in context.view.sums_in(terms))
    return list(filter(None, signs))


def nonnegative_sums(context: Context, term: Term) -> Iterator[Multiple]:
    """Those in the term, in front of any other binder, whose summand as written is evidently not negative."""
    for part, bound in parts_of(context.view.unfolded(term)):
        if part.op in SUMS and not bound and (found := _as_written(context, part)):
            yield found


@remembered
def _as_written(context: Context, total: Term) -> Multiple | None:
    if len(context.polynomial(total)) < 2:
        return None
    indices: list[Index] = []
    while total.op in SUMS:
        indices.append(
            Index(general(str(total.label), {*total.names, *(i.label for i in indices)}), *total.args[1:])
        )
        total = body_at(total, indices[-1].variable)
    goal = compare(total, ">=", 0)
    ranges = in_range(indices)
    shown = (
        follows(context, goal, [*ranges, *relevant(context, [goal], 0)]) if ranges else evident(context, goal)
    )
    remark = "a sum of squares" if any(map(is_square, subterms(total))) else ""
    return Multiple(tuple(indices), total, uses=shown.premises, remark=remark) if shown else None
