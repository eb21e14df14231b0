"""A second solver, and a second translation, decide random piecewise-linear rules."""

import cvc5.pythonic as smt
from hypothesis import given, settings
from hypothesis import strategies as st

from whyimitate import check

LEAVES = st.sampled_from(["x", "y", "(1-x)", "(1-y)", "(y-x)", "(one/2)", "(one/4)", "(one-one)"])
FORMS = ["max({0},{1})", "min({0},{1})", "(({0}+{1})/2)", "({0}-{1}/2)", "where({0}<{1},{2},{0})"]
rules = st.recursive(LEAVES, lambda p: st.builds(str.format, st.sampled_from(FORMS), p, p, p), max_leaves=6)


def second_opinion(text):
    def f(x, y):
        functions = {"max": lambda a, b: smt.If(a > b, a, b), "min": lambda a, b: smt.If(a < b, a, b)}
        return eval(text, {"x": x, "y": y, "one": smt.RealVal(1), "where": smt.If, **functions})  # noqa: S307

    def possible(condition):
        solver = smt.Solver()
        solver.add(x >= 0, x <= 1, y >= 0, y <= 1, condition)
        return solver.check() == smt.sat

    x, y = smt.Reals("x y")
    zero, one = smt.RealVal(0), smt.RealVal(1)
    if possible(smt.Or(f(x, y) < 0, f(x, y) > 1)):
        return "not_a_rule"
    sigma = smt.simplify(f(zero, one) - f(one, zero))
    return (
        "not_improving" if possible(smt.Or(sigma < 0, f(x, y) - f(y, x) != sigma * (y - x))) else "improving"
    )


@settings(max_examples=120)
@given(rules)
def test_cvc5_agrees(text):
    assert check(text.replace("one", "1"), timeout=120).verdict == second_opinion(text)
