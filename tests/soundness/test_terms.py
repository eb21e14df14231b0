"""The normal form, substitution, arithmetic and the printer, against brute force on random terms."""

import random
from contextlib import suppress
from functools import partial

import pytest

from symbolic.errors import Place
from symbolic.kernel.syntax import Function, PastLimit, Rejected, replace_symbols, substitute
from symbolic.language.parser import parse
from symbolic.language.terms import ZERO, Term, call, compare, name, number, subterms
from symbolic.language.text import to_text
from symbolic.proofs.scope import Scope, display
from symbolic.proofs.source import Word
from tests.soundness import random_terms
from tests.soundness.oracle import evaluate
from tests.soundness.random_terms import EVERY_SYMBOL, EVERY_VARIABLE, VARIABLES, random_member, random_world

TERMS = 300


@pytest.fixture(params=[False, True], ids=["sums", "whole logic"])
def random_term(request):
    return partial(random_terms.random_term, whole_logic=request.param)


def scope_of(kernel):
    scope = Scope(kernel, symbols=set(EVERY_SYMBOL))
    for sort, labels in EVERY_VARIABLE.items():
        for label in labels:
            scope.add_variable(Word(label.split(":")[0], Place("", 0, 0)), sort)
    return scope


def test_the_normal_form_has_the_value_of_the_term(kernel, random_term):
    rng, compared = random.Random(1), 0
    for _ in range(TERMS):
        term = random_term(rng)
        with suppress(PastLimit):
            normal = kernel.normal(term)
            compared += 1
            for world in (random_world(rng) for _ in range(3)):
                assert evaluate(normal, *world) == evaluate(term, *world), term
    assert compared > 0.95 * TERMS


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("sum(i: f(i))", "sum(j: f(j))"),
        ("sum(i,j: M(i,j))", "sum(i,j: M(j,i))"),
        ("sum(i: a*f(i) + 2)", "a*sum(i: f(i)) + 2*sum(j: 1)"),
        ("sum(i: f(i))^2", "sum(i,j: f(i)*f(j))"),
        ("sum(c: f(s(c)))", "sum(i: f(i)*sum(c: [s(c) = i]))"),
        ("sum(j: [j != i]*f(j))", "sum(j: f(j)) - f(i)"),
        ("f(i)*sum(i: f(i))", "sum(j: f(j)*f(i))"),
        ("sum(c: 1/sum(d: W(c,d)))", "sum(d: 1/sum(c: W(d,c)))"),
        ("sum(c: f(i if c = c0 else j))", "f(i) - f(j) + f(j)*sum(c: 1)"),
        ("sum(t < n + 2: path(t))", "sum(t1 < n: path(t1)) + path(n) + path(1 + n)"),
        ("sum(t < n: sum(i: a*f(i)*path(t) + 1))", "a*sum(i: f(i))*sum(t < n: path(t)) + n*sum(i: 1)"),
        ("sum(t < n: sum(i: h(i,t)))", "sum(i: sum(t < n: h(i,t)))"),
        ("a^(2*(n + 1))", "a*a*prod(t < n + n: a)"),
        ("min(i: f(i) + a)", "f(argmin(j: a + f(j))) + a"),
        ("sum(d: f(z[c := i](d)))", "sum(d: f(z(d))) - f(z(c)) + f(i)"),
        ("sum(w: [w = z[c := i]]*f(w(c)))", "f(i)"),
        ("[all(i: some(j: M(i,j) > 0))]", "[all(j: some(i: M(j,i) > 0))]"),
    ],
)
def test_equal_sums_have_one_normal_form(kernel, left, right):
    assert kernel.normal(scope_of(kernel).read(parse(f"{left} - ({right})", "proof"))) == ZERO


def test_substitution_captures_nothing(random_term):
    rng = random.Random(2)
    for _ in range(TERMS):
        term, (sizes, symbols, values) = random_term(rng), random_world(rng)
        new = {label: random_term(rng, sort, 2) for sort in VARIABLES for label in VARIABLES[sort][:2]}
        moved = values | {label: evaluate(value, sizes, symbols, values) for label, value in new.items()}
        assert evaluate(substitute(term, new), sizes, symbols, values) == evaluate(
            term, sizes, symbols, moved
        )


def test_replacing_a_symbol_captures_nothing(random_term):
    rng = random.Random(3)
    for _ in range(TERMS):
        term, body, (sizes, symbols, values) = random_term(rng), random_term(rng, depth=3), random_world(rng)

        def f(member, body=body, sizes=sizes, symbols=symbols, values=values):
            return evaluate(body, sizes, symbols, values | {"i:Action": member})

        replaced = replace_symbols(term, {"f": Function(("i:Action",), body)})
        assert evaluate(replaced, sizes, symbols, values) == evaluate(term, sizes, symbols | {"f": f}, values)


def test_what_arithmetic_accepts_is_true(kernel, random_term):
    """Goals that compare a term with a near copy of itself are often true, and often only nearly so."""
    rng, accepted, rejected = random.Random(4), 0, 0
    for _ in range(TERMS):
        term, (i, j, _) = random_term(rng, depth=3), VARIABLES[sort := rng.choice(["Agent", "Action"])]
        guard = compare(name(i), "==", name(j)) if rng.random() < 0.5 else random_term(rng, "Condition", 1)
        near = substitute(term, {i: random_term(rng, sort, 0)})
        goal = call("implies", guard, compare(term, rng.choice(["==", "<=", ">="]), near))
        try:
            kernel.arithmetic(goal)
        except (Rejected, PastLimit):
            rejected += 1
        else:
            accepted += near != term
            assert all(evaluate(goal, *random_world(rng)) for _ in range(12)), goal
    assert min(accepted, rejected) >= 10


def test_the_laws_of_the_operators_are_true(kernel):
    rng, seen = random.Random(6), set()
    for _ in range(TERMS):
        for part in subterms(random_terms.random_term(rng, rng.choice(["Real", "Condition"]), 3, True)):
            with suppress(Rejected):
                for law in kernel.laws(part):
                    seen.add(part.op)
                    sizes, symbols, values = random_world(rng)
                    free = {
                        v: random_member(rng, v.split(":")[1], sizes) for v in sorted(law.statement.names)
                    }
                    assert evaluate(law.statement, sizes, symbols, values | free), law.statement
    assert seen == {"all", "some", "choose", "argmax", "=="}


def test_a_recursion_unfolds_to_the_same_value(kernel):
    rng, n, i = random.Random(7), name("n:Nat"), name("i:Action")
    step = 2 * Term("apply", (n, i), "V") + n * Term("apply", (i,), "f")
    recursion = kernel.define_by_recursion("V", ["n:Nat", "i:Action"], "n:Nat", number(1), step)
    changed = 0
    for _ in range(TERMS):
        args = tuple(random_terms.random_term(rng, sort, 2, True) for sort in ("Nat", "Action"))
        term, (sizes, symbols, values) = Term("apply", args, "V"), random_world(rng)

        def value(rounds, action, f=symbols["f"]):
            return 2 * value(rounds - 1, action) + (rounds - 1) * f(action) if rounds else 1

        world = sizes, symbols | {"V": value}, values
        changed += (unfolded := kernel.unfolded(term, [recursion])) != term
        assert evaluate(unfolded, *world) == evaluate(term, *world), term
    assert TERMS / 5 < changed < TERMS


def test_a_printed_term_reads_back_with_the_same_meaning(kernel, random_term):
    rng, scope = random.Random(5), scope_of(kernel)
    for _ in range(TERMS):
        term = random_term(rng, rng.choice(["Real", "Condition"]))
        if any(part.op == "div" and part.args[1] == ZERO for part in subterms(term)):
            continue
        again = scope.read(parse(to_text(display(term), proof=True), "proof"))
        assert scope.read(parse(to_text(display(again), proof=True), "proof")) == again
        world = random_world(rng)
        assert evaluate(again, *world) == evaluate(term, *world), term


def test_different_things_are_never_printed_alike():
    two_sorts = Term(
        "sum", (Term("apply", (name("i:Agent"), name("a:Agent")), "W") * Term("apply", (), "a"),), "i:Agent"
    )
    term = Term("apply", (name("i:Action"),), "f") + two_sorts
    assert to_text(display(term)) == "f(i) + sum(i1: W(i1, a1)*a)"
