"""Each rule refuses what its side conditions forbid, and nothing else makes a theorem."""

import copy
import dataclasses
import pickle

import pytest

from symbolic.deadline import Deadline
from symbolic.kernel.rules import Hypothesis, Kernel, Theorem
from symbolic.kernel.syntax import Function, Rejected, implies
from symbolic.language.terms import FALSE, ONE, TRUE, ZERO, Term, call, compare, name, number
from tests.soundness.oracle import evaluate

i, j, u, n = name("i:Action"), name("j:Action"), name("u:Real"), name("n:Nat")
a = Term("apply", (), "a")


def f(action):
    return Term("apply", (action,), "f")


def total(body, index="i:Action"):
    return Term("sum", (body,), index)


def only(theorem):
    (hypothesis,) = theorem.hypotheses
    return hypothesis


def test_theorems_cannot_be_made_changed_or_copied(kernel):
    theorem = kernel.arithmetic(TRUE)
    for forge in (
        lambda: Theorem(FALSE, frozenset(), "assume", ()),
        lambda: dataclasses.replace(theorem, statement=FALSE),
        lambda: copy.copy(theorem),
        lambda: pickle.dumps(theorem),
    ):
        with pytest.raises(TypeError):
            forge()
    with pytest.raises(dataclasses.FrozenInstanceError):
        theorem.statement = FALSE


def test_a_theorem_from_elsewhere_is_refused(kernel):
    forged = object.__new__(Theorem)
    for field, value in {"statement": FALSE, "hypotheses": frozenset(), "rule": "", "premises": ()}.items():
        object.__setattr__(forged, field, value)
    for stranger in (forged, Kernel(Deadline.after(60)).assume("absurd", FALSE)):
        for use in (
            lambda t: kernel.arithmetic(FALSE, [t]),
            lambda t: kernel.instantiate(t, {}),
            lambda t: kernel.specialise(t, {}, TRUE, {}),
            lambda t: kernel.assume("x", TRUE, ["a"], [t]),
        ):
            with pytest.raises(Rejected, match="did not make"):
                use(stranger)


def test_a_theorem_carries_what_it_rests_on(kernel):
    positive = kernel.assume("positive", compare(f(i), ">", 0))
    summed = kernel.sum_both_sides(positive, "i:Action")
    theorem = kernel.arithmetic(compare(total(f(j), "j:Action"), ">", 0), [summed])
    assert only(theorem).name == "positive"
    with pytest.raises(Rejected):
        kernel.arithmetic(theorem.statement)


@pytest.mark.parametrize(
    ("symbol", "parameters", "body"),
    [
        ("g", [], Term("apply", (), "g") + 1),
        ("g", [], u),
        ("g", ["u:Real", "u:Real"], u),
        ("a", [], ONE),
        ("g", ["u"], ONE),
        ("g", [], TRUE),
    ],
    ids=["recursive", "stray variable", "repeated parameter", "not fresh", "no sort", "a condition"],
)
def test_bad_definitions(kernel, symbol, parameters, body):
    with pytest.raises(Rejected):
        kernel.define(symbol, parameters, body)


@pytest.mark.parametrize("value", [number(-1), number(1) / 2, u, n - 1, i])
def test_a_natural_variable_takes_only_natural_values(kernel, value):
    with pytest.raises(Rejected):
        kernel.instantiate(kernel.arithmetic(compare(n, ">=", 0)), {"n:Nat": value})


def test_instantiating_under_a_sum_renames_its_index(kernel):
    theorem = kernel.arithmetic(compare(total(call("if", compare(i, "==", j), 1, 0)), "==", 1))
    captured = kernel.instantiate(theorem, {"j:Action": i})
    with pytest.raises(Rejected):
        kernel.arithmetic(compare(total(ONE), "==", 1), [captured])


@pytest.mark.parametrize(
    ("statement", "index"),
    [
        (call("implies", compare(f(i), ">", 0), compare(f(i), ">", 0)), "i:Action"),
        (call("implies", compare(a, "!=", 0), compare(a, "!=", 0)), "i:Action"),
        (compare(u, "==", u), "u:Real"),
        (compare(n, "==", n), "n:Nat"),
        (compare(i, "==", i), "i:Action"),
    ],
    ids=["index in the guard", "not an order", "real index", "infinite index", "not numbers"],
)
def test_what_cannot_be_summed(kernel, statement, index):
    theorem = kernel.arithmetic(statement)
    with pytest.raises(Rejected):
        kernel.sum_both_sides(theorem, index)


def test_induction_needs_its_own_base_and_step_and_a_natural_variable(kernel):
    def proofs(statement, variable):
        return kernel.assume("base", statement(ZERO)), kernel.assume(
            "step", call("implies", statement(variable), statement(variable + 1))
        )

    def small(term):
        return compare(term, "<", a)

    base, step = proofs(small, n)
    assert kernel.induct(small(n), "n:Nat", base, step).hypotheses == base.hypotheses | step.hypotheses
    for arguments in [
        (small(n), "n:Nat", base, base),
        (small(n), "n:Nat", step, step),
        (small(u), "u:Real", *proofs(small, u)),
    ]:
        with pytest.raises(Rejected):
            kernel.induct(*arguments)


@pytest.mark.parametrize(
    "goal",
    [
        compare(total(ONE), "==", 1),
        compare(total(ONE), ">=", 2),
        compare(total(ONE), "==", total(ONE, "c:Agent")),
        compare(total(f(i) * f(j)), "==", total(f(i) * f(i))),
        compare(total(f(i)) ** 2, "==", total(f(i) ** 2)),
        compare(i, "==", j),
        compare(i, "<=", i),
        compare(u / u, "==", 1),
        compare(call("div", 1, 0), "==", 0),
        compare(call("tanh", u), "==", call("tanh", u)),
        compare(call("pow", u, number(1) / 2), ">=", 0),
        compare(call("mul", u, u, ZERO), "==", u * u),
        compare(name("u"), "==", name("u")),
    ],
    ids=str,
)
def test_arithmetic_refuses(kernel, goal):
    with pytest.raises(Rejected):
        kernel.arithmetic(goal)


def test_only_an_equation_that_defines_a_symbol_is_unfolded(kernel):
    for statement in (compare(f(i), ">=", 0), compare(f(Term("apply", (name("c:Agent"),), "s")), "==", 0)):
        with pytest.raises(Rejected):
            kernel.arithmetic(compare(f(j), "==", 0), unfold=[kernel.assume("x", statement)])


def test_a_changed_assumption_has_to_be_proved(kernel):
    positive = kernel.assume("positive", compare(f(i), ">", 0))
    to_u, guard = {"f": Function(("i:Action",), u)}, compare(u, ">", 1)
    for proofs in ({}, {only(positive): positive}, {only(positive): kernel.arithmetic(TRUE)}):
        with pytest.raises(Rejected):
            kernel.specialise(positive, to_u, guard, proofs)
    proof = kernel.arithmetic(call("implies", guard, compare(u, ">", 0)))
    assert not kernel.specialise(positive, to_u, guard, {only(positive): proof}).hypotheses
    with pytest.raises(Rejected):
        kernel.specialise(positive, to_u, TRUE, {only(positive): proof})


def test_a_changed_definition_has_to_be_proved(kernel):
    definition = kernel.define("g", [], a + 1)
    with pytest.raises(Rejected):
        kernel.specialise(definition, {"a": Function((), ZERO)}, TRUE, {})


def test_a_parameter_cannot_pass_for_the_variable_of_an_assumption(kernel):
    """Else "f is 1 everywhere" could be met by the function that is 1 at the parameter alone."""
    everywhere = kernel.assume("everywhere", compare(f(i), "==", 1))
    at_j = kernel.instantiate(everywhere, {"i:Action": j})
    spike = {"f": Function(("k:Action",), call("if", compare(name("k:Action"), "==", i), 1, 0))}
    proof = kernel.arithmetic(compare(call("if", compare(i, "==", i), 1, 0), "==", 1))
    with pytest.raises(Rejected, match="also a parameter"):
        kernel.specialise(at_j, spike, TRUE, {only(everywhere): proof})


def test_a_general_assumption_keeps_its_premises_and_its_other_symbols(kernel):
    small = kernel.assume("small", compare(f(i), "<=", 1))
    general = kernel.assume("bound", compare(f(i), "<=", a), ["f"], [small])
    with pytest.raises(Rejected, match="small"):
        kernel.specialise(general, {"f": Function(("i:Action",), number(2))}, TRUE, {})
    with pytest.raises(Rejected, match="bound"):
        kernel.specialise(general, {"a": Function((), ZERO)}, TRUE, {})
    proofs = {only(small): kernel.arithmetic(compare(ONE, "<=", 1))}
    instance = kernel.specialise(general, {"f": Function(("i:Action",), ONE)}, TRUE, proofs)
    assert (instance.statement, only(instance).name) == (compare(ONE, "<=", a), "bound")
    with pytest.raises(Rejected, match="general"):
        kernel.specialise(instance, {}, TRUE, {only(instance): kernel.assume("one", compare(f(i), "<=", a))})


def test_a_look_alike_hypothesis_discharges_nothing(kernel):
    absurd = kernel.assume("absurd", FALSE)
    proofs = {Hypothesis("absurd", TRUE): kernel.arithmetic(TRUE)}
    assert kernel.specialise(absurd, {}, TRUE, proofs).hypotheses == absurd.hypotheses


t = name("t:Nat")


def path(round_):
    return Term("apply", (round_,), "path")


def own(*args):
    return Term("apply", args, "g")


@pytest.mark.parametrize(
    ("parameters", "base", "step"),
    [
        (["n:Nat"], ZERO, own(n + 1) + 1),
        (["n:Nat"], own(ZERO) + 1, ONE),
        (["n:Nat"], n, ONE),
        (["n:Nat"], ZERO, Term("sum_below", (own(n), number(3)), "n:Nat")),
        (["n:Nat", "t:Nat"], ZERO, own(t, n) + 1),
        (["n:Nat"], ZERO, own(n) + u),
        (["n:Nat", "n:Nat"], ZERO, ONE),
        (["t:Nat"], ZERO, ONE),
        (["n:Nat", "i:Action"], i, ONE),
    ],
    ids=[
        *(
            "at the same round",
            "in the base",
            "round in the base",
            "round bound again",
            "on another argument",
        ),
        *("stray variable", "repeated parameter", "not a parameter", "of two sorts"),
    ],
)
def test_bad_recursions(kernel, parameters, base, step):
    with pytest.raises(Rejected):
        kernel.define_by_recursion("g", parameters, "n:Nat", base, step)
    assert "g" not in kernel.symbols


def test_a_recursion_is_whole_only_if_its_step_is(kernel):
    kernel.define_by_recursion("g", ["n:Nat"], "n:Nat", ZERO, own(n) - 1)
    with pytest.raises(Rejected):
        kernel.arithmetic(compare(own(n), ">=", 0))


@pytest.mark.parametrize(
    ("guard", "relation", "op"),
    [
        (compare(t, "<", n), compare(t, "<", n), "sum_below"),
        (compare(t, "<", n), compare(-n, "<=", -t), "prod_below"),
        (compare(t, "<", t + 1), compare(t, "<=", t), "sum_below"),
        (compare(t, "<", u), compare(t, "<=", u), "sum_below"),
        (compare(n, "<", t), compare(n, "<=", t), "sum_below"),
        (call("and", compare(t, ">", 1), compare(t, "<", n)), compare(ONE, "<=", t), "sum_below"),
        (TRUE, compare(t, "<=", t), "sum_below"),
        (TRUE, compare(t, "==", t), "prod"),
        (TRUE, compare(t, "==", t), "choose"),
    ],
    ids=[
        *("strict", "a product's order", "index in the end", "real end", "not a range", "index in the guard"),
        *("no range", "infinite product", "another binder"),
    ],
)
def test_what_cannot_be_summed_over_a_range(kernel, guard, relation, op):
    theorem = kernel.arithmetic(implies(guard, relation))
    with pytest.raises(Rejected):
        kernel.sum_both_sides(theorem, "t:Nat", op)


@pytest.mark.parametrize(
    "goal",
    [
        compare(Term("sum_below", (ONE, n), "t:Nat"), ">=", 1),
        compare(
            Term("sum_below", (path(t), call("if", compare(u, ">", 0), 0, 1)), "t:Nat"), "==", path(ZERO)
        ),
        compare(Term("prod_below", (ZERO, n), "t:Nat"), "==", 0),
        compare(call("pow", u, n), ">=", 0),
        compare(call("pow", ONE, u), "==", 1),
        compare(Term("argmax", (f(i),), "i:Action"), "==", Term("argmin", (f(i),), "i:Action")),
        Term("some", (compare(f(i), ">", 0),), "i:Action"),
        compare(call("exp", call("log", u)), "==", u),
        compare(call("sqrt", u), ">=", 0),
        call("or", compare(u, "<=", 0), compare(u, ">=", 1)),
        compare(name("z:(Real->Real)"), "==", name("z:(Real->Real)")),
        compare(Term("sum", (ONE,), "v:(Action->Real)"), ">=", 1),
    ],
    ids=str,
)
def test_arithmetic_refuses_in_the_whole_logic(kernel, goal):
    with pytest.raises(Rejected):
        kernel.arithmetic(goal)


def test_another_sort_needs_the_assumptions_about_the_old_one(kernel):
    large = kernel.assume("large", compare(total(ONE), ">=", 2))
    with pytest.raises(Rejected, match="large"):
        kernel.specialise(large, {}, TRUE, {}, {"Action": "Agent"})
    agents = kernel.assume("agents", compare(total(ONE, "i:Agent"), ">=", 2))
    assert (
        only(kernel.specialise(large, {}, TRUE, {only(large): agents}, {"Action": "Agent"})).name == "agents"
    )


def test_another_sort_needs_formulas_for_the_symbols_of_the_old_one(kernel):
    """Else two distinct actions would show that there are two agents."""
    kernel.declare("first", [], "Action")
    kernel.declare("second", [], "Action")
    two = kernel.assume("two", compare(Term("apply", (), "first"), "!=", Term("apply", (), "second")))
    with pytest.raises(Rejected, match="needs a formula"):
        kernel.specialise(kernel.arithmetic(TRUE, [two]), {}, TRUE, {only(two): two}, {"Action": "Agent"})


@pytest.mark.parametrize(
    "sorts",
    [{"Action": "Real"}, {"Action": "(Agent->Real)"}, {"Real": "Agent"}, {"(Agent->Action)": "Agent"}],
)
def test_only_a_finite_sort_stands_for_a_base_sort(kernel, sorts):
    with pytest.raises(Rejected):
        kernel.specialise(kernel.arithmetic(TRUE), {}, TRUE, {}, sorts)


def test_variables_stay_apart_when_their_sorts_become_one(kernel):
    agent = name("i:Agent")
    inner = total(call("if", compare(i, "==", j), 1, 0) * call("if", compare(agent, "==", agent), 1, 0))
    theorem = kernel.arithmetic(compare(total(inner, "i:Agent"), "==", total(ONE, "i:Agent")))
    moved = kernel.specialise(theorem, {}, TRUE, {}, {"Action": "Agent"}).statement
    assert evaluate(moved, {"Agent": 3}, {}, {"j:Agent": 2})
    assert moved.args[0].label != moved.args[0].args[0].label
