"""Built-in rules that observe any number of others, each as the chance of copying the first of them."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from symbolic.language.terms import ONE, Term, add, all_of, call, compare, name, number

MAX_SAMPLES = 10


class Seen(NamedTuple):
    action: Term
    payoff: Term


OWN = Seen(name("i"), name("x"))


@cache
def sample_names(samples: int) -> Sequence[tuple[str, str]]:
    """The action and the payoff of each sample: (j, y), (k, z), (k2, z2), and so on."""
    return (("j", "y"), ("k", "z"), *((f"k{n}", f"z{n}") for n in range(2, samples)))[:samples]


def panel(samples: int) -> list[Seen]:
    return [Seen(name(action), name(payoff)) for action, payoff in sample_names(samples)]


def _count(condition: Term) -> Term:
    return call("if", condition, 1, 0)


def _top_scorer(own: Term, scores: Sequence[Term]) -> Term:
    """Copy a sample whose score is highest, if it beats one's own. Samples that tie share the chance."""
    first, *rivals = scores
    wins = all_of([compare(first, ">", own), *(compare(first, ">=", rival) for rival in rivals)])
    return call("if", wins, 1 / add([ONE, *(_count(compare(first, "==", rival)) for rival in rivals)]), 0)


def _fellows(one: Seen, everyone: Sequence[Seen]) -> list[tuple[Term, Term]]:
    """For each individual in sight: 1 if she plays the same action as this one, and her payoff."""
    return [(ONE if o is one else _count(compare(o.action, "==", one.action)), o.payoff) for o in everyone]


def imitate_the_best(seen: Sequence[Seen], low: Term, high: Term) -> Term:
    return _top_scorer(OWN.payoff, [sample.payoff for sample in seen])


def imitate_the_best_average(seen: Sequence[Seen], low: Term, high: Term) -> Term:
    groups = [_fellows(one, [OWN, *seen]) for one in (OWN, *seen)]
    own, *others = (add(same * payoff for same, payoff in g) / add(same for same, _ in g) for g in groups)
    return _top_scorer(own, others)


def conformist(seen: Sequence[Seen], low: Term, high: Term) -> Term:
    own, *others = (add(same for same, _ in _fellows(one, [OWN, *seen])) for one in (OWN, *seen))
    return _top_scorer(own, others)


def moran(seen: Sequence[Seen], low: Term, high: Term) -> Term:
    whole = add(one.payoff - low for one in (OWN, *seen))
    return call("if", compare(whole, ">", 0), (seen[0].payoff - low) / whole, Fraction(1, len(seen) + 1))


def sequential_observation(seen: Sequence[Seen], low: Term, high: Term) -> Term:
    """If the first sample's turn comes at the uniform time t, each other has been copied before it with
    chance t·z. The integral over t is of a polynomial, so a Newton–Cotes formula gives it exactly."""
    first, *others = ((sample.payoff - low) / (high - low) for sample in seen)
    if len(others) < 2:
        return first * (1 - add(others) / 2)
    times = [Fraction(step, len(others)) for step in range(len(seen))]
    powers = fmpq_mat([[fmpq(*t.as_integer_ratio()) ** n for t in times] for n in range(len(seen))])
    weights = powers.solve(fmpq_mat([[fmpq(1, n + 1)] for n in range(len(seen))])).entries()
    passed_over = (reduce(Term.__mul__, (1 - t * other for other in others)) if t else ONE for t in times)
    return first * add(number(Fraction(str(w))) * term for w, term in zip(weights, passed_over, strict=True))
