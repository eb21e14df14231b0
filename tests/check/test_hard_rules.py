"""Rules with removable singularities, and faults that lie only where a transcendental equation holds."""

import mpmath
import pytest

from symbolic.conditions.outcome import Domain, Fails
from symbolic.conditions.prove import prove
from symbolic.conditions.singularities import by_mean_values
from symbolic.deadline import Deadline
from symbolic.language.algebra import cancels
from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.parser import parse
from symbolic.language.reals import approximate
from whyimitate import InputError, check, recheck

PATIENT = 120
SQUARE = Domain({"x": (0, 1), "y": (0, 1)})


@pytest.mark.parametrize(
    ("part", "verdict"),
    [
        ("(exp(y) - exp(x))/(y - x)/6 if y != x else 0", "improving"),
        ("(exp(y) - exp(x))/(y - x)/5.43 if y != x else 0", "not_a_rule"),
        ("(exp(y) - exp(x))/(y - x)/6", "not_a_rule"),
        ("(tanh(y) - tanh(x))/(y - x)/2 if y != x else 0", "improving"),
        ("(1 - cos(y - x))/(y - x)^2 if y != x else 0", "improving"),
        ("1.001*(1 - cos(y - x))/(y - x)^2 if y != x else 0", "not_a_rule"),
        ("(y - x)/(log(y) - log(x))/2 if 0 < x != y > 0 else 0", "improving"),
        ("sin(2*x)/8 - sin(x)*cos(x)/4", "improving"),
        ("1/4 if x == cos(x) else 0", "not_improving"),
        ("1/4 if exp(x) + sin(y) + y == 5/2 else 0", "not_improving"),
        ("1/4 if exp(x) == 2 and exp(y) == 3/2 else 0", "not_improving"),
        ("0/(exp(x) + x - 2)^2", "not_a_rule"),
    ],
)
def test_verdicts_are_reached_and_confirmed(tmp_path, part, verdict):
    result = check(f"y/2 + ({part})", timeout=PATIENT)
    assert result.verdict == verdict
    assert str(result)
    result.save(tmp_path / "result.json")
    assert recheck(tmp_path / "result.json").exit_status == 0


def test_the_logit_family_with_two_samples():
    result = check("exp(b*y)/(exp(b*x) + exp(b*y) + exp(b*z))", samples=2, timeout=PATIENT)
    assert (result.verdict, str(result.region)) == ("depends", "b == 0")


@pytest.mark.parametrize("quotient", ["(exp(y) - x)/(y - x)", "sin(y - x)/(y^2 - x)", "(abs(y) - x)/(y - x)"])
def test_mean_values_are_not_used_where_the_theorem_does_not_apply(quotient):
    assert by_mean_values(parse(f"{quotient} <= 3", "condition"), SQUARE) is None


@pytest.mark.parametrize("claim", ["x - sin(x) <= x^3/6.001", "cos(x) <= 1 - x^2/2 + x^4/24.01"])
def test_a_series_does_not_prove_what_fails_only_near_0(claim):
    assert isinstance(prove(parse(claim, "condition"), SQUARE, Deadline.after(PATIENT)), Fails)


def test_angles_add():
    assert cancels(parse("cos(x - 2*y) - cos(x)*(1 - 2*sin(y)^2) - 2*sin(x)*sin(y)*cos(y)"))
    assert not cancels(parse("cos(x + y) - cos(x)*cos(y) - sin(x)*sin(y)"))


@pytest.mark.parametrize(
    ("equation", "function"),
    [("t - cos(t)", lambda t: t - mpmath.cos(t)), ("1 - t*exp(t)", lambda t: 1 - t * mpmath.exp(t))],
)
def test_a_root_has_its_value_and_solves_its_equation(equation, function):
    term = parse(f"root_between({equation}, 1/2, 1)")
    root = value_at(term, {})
    near = approximate(root, 300)
    with mpmath.workprec(400):
        assert abs(mpmath.findroot(function, 0.6) - mpmath.mpf(near.numerator) / near.denominator) < 2**-290
    assert (parse(str(term)), term.names) == (term, frozenset())
    assert holds_at(parse(f"3*({equation}) == 0", "condition"), {"t": root})
    assert not holds_at(parse(f"{equation} == 1e-200", "condition"), {"t": root})


@pytest.mark.parametrize("arguments", ["t - cos(t), 1, 2", "sin(t), 1, 10", "1/t, -1, 1", "log(t), -1, 2"])
def test_a_root_that_is_not_shown_to_be_the_only_one_is_undefined(arguments):
    with pytest.raises(Undefined):
        value_at(parse(f"root_between({arguments})"), {})


@pytest.mark.parametrize("arguments", ["t - x, 0, 1", "abs(t) - 1, 0, 2", "t, -1, y"])
def test_a_malformed_root_is_refused(arguments):
    with pytest.raises(InputError, match="smooth function of t"):
        parse(f"root_between({arguments})")
