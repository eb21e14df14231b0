"""Models and countermodels of whole files, with the prover left out: what is found, and what never may be."""

from fractions import Fraction

import pytest

from counterexamples.countermodels.search import CountermodelSearch
from symbolic.deadline import Deadline, Effort
from symbolic.structures.search import find_model
from tests.soundness.questions import question_of

DECLARED = """\
index i, j: Action
index c, d: Agent
index z: Agent -> Action
variable u, v, eps: Real
variable w: Action -> Real
variable m, n, t: Nat
symbol f(Action), g(Real), x(Nat), y(Nat), a, b: Real
"""


def countermodel(text, effort=2 * Effort.MODERATE):
    question = question_of(DECLARED + text)
    return CountermodelSearch(question.setting, question.statement, 0).run(effort, Deadline.after(600))


def model(text):
    return find_model(question_of(f"{DECLARED}{text}\nclaim c: 1 = 0").setting, Deadline.after(600))


TRUE = {
    "a bound that fails late": (
        "assume s: x(0) = 0 and x(n + 1) = x(n) + a\nassume b: x(n) <= 1000\nclaim c: a <= 0"
    ),
    "a bound that a slow growth passes": (
        "assume s: x(0) = 1 and x(n + 1) = a*x(n) and a > 0\nassume b: x(n) <= 10^6\nclaim c: a <= 1"
    ),
    "a recursion that runs backward": (
        "assume s: x(n + 1) = (x(n*n) + 1 if n > 90 else 0)\nassume t: x(n) >= 0 and x(n) <= 5\n"
        "claim c: a = 1"
    ),
    "a circle at one time": (
        "assume s: x(n + 1) = y(n + 1) + [n > 90]\nassume t: y(n + 1) = x(n + 1)\nclaim c: a = 1"
    ),
    "a sum over the future": (
        "assume s: x(n + 1) = x(n) + [n > 90]*(1 + sum(t < n + 2: [t = n + 1]*x(t)) - x(n))\nclaim c: a = 1"
    ),
    "a sum whose terms depend on its end": "claim c: some(n: sum(t < n: [100 <= t and t + 2 <= n]) > 0)",
    "a recursion on its diagonal": (
        "define V(0,m) := 0\ndefine V(n + 1,m) := V(n,m) + [100 <= n and n + 2 <= m]\n"
        "claim c: some(n: V(n,n) > 0)"
    ),
    "a limit": (
        "assume s: all(eps: eps > 0 -> some(n: all(t: t >= n -> abs(x(t) - a) < eps)))\n"
        "assume p: x(n) >= 0\nclaim c: a >= 0"
    ),
    "a witness past the horizon": "claim c: some(n: n > 500*a)",
    "a witness inside a number": "claim c: [some(n: n > 500 + a)] = 1",
    "a whole number": "claim c: n < 1 -> n = 0",
    "a real that no sample hits": "assume s: g(u) = 0 or u != 22/7\nclaim c: g(22/7) = 0",
    "a function that no sample hits": "assume s: sum(i: w(i)*f(i)) <= 1000\nclaim c: f(i) = 0",
    "a difference below the precision of floats": "claim c: (a + 10^20) - 10^20 = a",
    "an identity between exponentials": "claim c: exp(a + b) = exp(a)*exp(b)",
    "a logarithm outside its domain": "claim c: exp(log(a)) = a",
    "a root outside its domain": "claim c: 0*sqrt(a) = 0 and sqrt(a)^2 = a",
    "a denominator that vanishes late": "assume s: x(n + 1) = x(n) + 1/(n - 90)\nclaim c: a = 1",
    "a long number": "define V(0) := 1/3\ndefine V(n + 1) := V(n)*(1 - V(n))\nclaim c: V(20) > V(21)",
    "a best member": "claim c: f(i) <= f(argmax(j: f(j)))",
    "a chosen natural": "claim c: n > 70 -> choose(t: t > 70) > 70",
    "an update": "claim c: z[c := i](c) = i",
    "too few outcomes": (
        "index o: Outcome\nsymbol val(Outcome), P(Outcome): Real\n"
        "assume chances: P(o) >= 0 and sum(o: P(o)) = 1 and (val(o) = 0 or val(o) = 1 or val(o) = 2)\n"
        "assume none: a*sum(o: [val(o) = 0])*sum(o: [val(o) = 1])*sum(o: [val(o) = 2]) = 0 for every val, P\n"
        "claim c: a = 0"
    ),
}


@pytest.mark.parametrize("text", TRUE.values(), ids=TRUE)
def test_no_countermodel_is_made_up(text):
    assert countermodel(text, 3 * Effort.GLANCE) is None


def test_a_recursion_is_computed_forward():
    found = countermodel("define V(0) := 0\ndefine V(n + 1) := V(n) + 1/(n + 1)\nclaim c: V(n) < 3")
    n = int(found.variables["n"][()])
    assert found.sides == (sum(Fraction(1, t + 1) for t in range(n)), 3)
    assert n >= 11


def test_a_long_recursion_is_enclosed():
    found = countermodel("define V(0) := 1/50\ndefine V(n + 1) := V(n)*(5 - V(n))/4\nclaim c: V(n) < 9/10")
    share, rounds = 1 / 50, int(found.variables["n"][()])
    for _ in range(rounds):
        share *= (5 - share) / 4
    assert rounds > 20
    assert share > 0.9


def test_an_assumption_for_every_bandit_is_met_with_any_number_of_outcomes():
    text = """index o: Outcome
symbol val(Outcome), P(Outcome): Real
assume total: sum(o: P(o)) = 1
assume unbiased: sum(o: P(o)*g(val(o))) = g(sum(o: P(o)*val(o))) for every val, P
"""
    assert countermodel(f"{text}claim c: g(1) = g(0)")
    assert not countermodel(f"{text}claim c: g(0) + g(2) = 2*g(1)", Effort.BRIEF)


def test_a_tie_is_avoided_where_it_is_not_needed():
    assert not countermodel("claim c: f(argmax(i: f(i))) >= 2*f(j)").has_ties
    assert countermodel("claim c: f(i) = max(j: f(j)) -> i = argmax(j: f(j))").has_ties


@pytest.mark.parametrize("size", [4, 5])
def test_larger_sorts_are_reached(size):
    text = f"assume p: 0 <= f(i) <= 1\nclaim c: sum(i: sqrt(f(i))) <= {size - 1}"
    assert countermodel(text).sizes["Action"] == size


@pytest.mark.parametrize(
    "text",
    [
        "claim c: z[c := i][d := j] = z[d := j][c := i]",
        "claim c: all(i: w(i) > 0) -> prod(i: w(i)) >= min(i: w(i))",
        "claim c: all(t: x(t) > 0) -> some(n: x(n + 1) <= x(n))",
        "claim c: [some(n: x(n) > 0)] <= [x(0) > 0]",
        "claim c: some(u: u^2 + a*u + b = 0)",
        "claim c: some(t: t < n and x(t) > 0) -> choose(t: t < n and x(t) > 0) = 0",
        "symbol h(Nat, Agent -> Action): Real\nassume s: h(n + 1,z) = h(n,z) + 1\nclaim c: h(1,z) >= 0",
        "symbol h(Nat, Nat): Real\nassume s: h(n + 1,m) = h(n,m) + 1\nclaim c: h(1,m) >= h(0,0)",
        "assume s: x(n + 2) = x(n + 1) + x(n)\nassume p: x(n) > 0\nclaim c: x(n + 1) <= 2*x(n)",
        "assume s: x(n + 1) = sum(t < n + 1: y(t))/(n + 1)\nclaim c: x(n + 2) <= max(y(n), y(n + 1))",
    ],
)
def test_every_operator_has_countermodels(text):
    assert countermodel(text)


@pytest.mark.parametrize(
    "text",
    [
        "assume s: 0 < a < 1 and x(0) = 1 and x(n + 1) = a*x(n)",
        "assume s: 0 < a < 1 and 0 < x(n + 1) <= a*x(n)",
        "assume s: x(n + 1) >= x(n) + 1",
        "assume s: 0 < x(0) < 1 and x(n + 1) = 2*x(n)/(1 + x(n))\nassume p: 0 < x(n) < 1",
        "assume s: all(eps: eps > 0 -> some(n: all(t: t >= n -> abs(x(t) - a) < eps)))",
        "assume s: g(u + v) = g(u)*g(v) and g(u) > 0",
        "assume s: u < v -> 0 < g(u) < g(v)",
        "assume s: f(i) > 0 and sum(i: f(i)) = 1 and a = -sum(i: f(i)*log(f(i))) and a > 1",
        "assume s: sum(i: 1) = 20 and sum(c: 1) = 3",
        "symbol T(Action -> Real, Action): Real\nassume s: T(w,i) = f(i) + a*max(j: w(j)) and 0 < a < 1",
    ],
)
def test_usual_assumptions_have_models(text):
    assert min(model(text).sizes.values(), default=2) >= 2


def test_an_assumption_that_fails_late_has_no_model():
    assert model("assume s: sum(t < n: [100 <= t and t + 2 <= n]) <= 0") is None


def test_a_candidate_gives_a_table():
    found = model("candidate f(i) := 7/sum(j: 1)\nassume s: sum(i: f(i)) > 0")
    assert "f" in found.formulas
