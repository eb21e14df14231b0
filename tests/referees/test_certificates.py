from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.certificates.indices import are_indices
from symbolic.certificates.piecewise import NoCertificate, divisors, normal_form
from symbolic.certificates.products import Inequality, find_certificate
from symbolic.certificates.search import certify
from symbolic.conditions.outcome import Domain
from symbolic.deadline import Deadline
from symbolic.gittins.arm import Chain, numbered
from symbolic.gittins.elimination import exact_indices
from symbolic.language.exact import Undefined, value_at
from symbolic.language.parser import parse

SQUARE = Domain(dict.fromkeys("xy", (Fraction(0), Fraction(1))))
POINTS = [{"x": Fraction(a, 6), "y": Fraction(b, 6)} for a, b in product(range(7), repeat=2)]


def normal(text, dialect="number"):
    return normal_form(parse(text, dialect), SQUARE)


def value_or_none(term, point):
    try:
        return value_at(term, point)
    except Undefined:
        return None


@pytest.mark.parametrize(
    "text",
    [
        "-x + 0.25 - (y - 2) - 1/3",
        "max(x, y, 1/2) - min(-x, y - 1, 0)",
        "clip(3*(y - x), 0, 1) + abs(x - 2*y)",
        "floor(5*x*y - 2)/8 + floor(-y)",
        "x**-2 + y**0",
        "y/(x - y) if x != y and y >= 1/2 else 1/(x + y)",
        "1 if x == 0 or y/x > 2 else 1/(y - 1/2)",
        "0 if not (x > 0 and 1/(x - 1) < y) else x/0",
    ],
)
def test_the_normal_form_has_the_same_values_and_its_divisors_say_where(text):
    term = normal(text)
    for point in POINTS:
        expected = value_or_none(parse(text), point)
        assert value_or_none(term, point) == expected
        assert all(value_or_none(divisor, point) for divisor in divisors(term)) == (expected is not None)


def test_a_certificate_leaves_only_a_linear_rest():
    goal, facts = normal("1 - y*(1 - x)"), [Inequality(normal(text)) for text in ("x", "y", "1 - x", "1 - y")]
    certificate = find_certificate(Inequality(goal), facts, Deadline.after(60))
    ((weight, powers),) = certificate.rows

    def rest(x, y):
        point, total = {"x": Fraction(x), "y": Fraction(y)}, Fraction(weight)
        for factor, power in zip(certificate.factors, powers, strict=True):
            total *= value_at(factor, point) ** power
        return value_at(goal, point) - total

    assert rest(1, 1) - rest(1, 0) == rest(0, 1) - rest(0, 0)
    assert min(rest(x, y) for x, y in product((0, 1), repeat=2)) >= 0


@pytest.mark.parametrize(
    "claim",
    [
        "0 <= (x - 0.371)**2 + (y - 0.613)**2 - 1e-12",
        "y + (1/2 if abs(x - 0.371) < 1e-7 and y > 0.9 else 0) <= 1",
        "0 < abs(x - 0.371)",
        "not (x - 0.371 == 0)",
        "(1e-12 if x == 0.371 and y == 0.613 else 0) == 0",
        "x**20*(1 - x)**20 <= 1e-13",
    ],
)
def test_a_claim_that_fails_only_between_the_sample_points_gets_no_proof(claim):
    with pytest.raises(NoCertificate):
        certify(normal(claim, "condition"), normal_form(SQUARE.condition, SQUARE), SQUARE, Deadline.after(60))


@st.composite
def arms(draw):
    size = draw(st.integers(1, 4))
    weights = st.lists(st.integers(0, 2), min_size=size, max_size=size)
    rows = [draw(weights.filter(any)) for _ in range(size)]
    transitions = tuple(tuple(Fraction(weight, sum(row)) for weight in row) for row in rows)
    return Chain(numbered(size), transitions, tuple(map(Fraction, draw(weights))))


@settings(max_examples=60)
@given(
    arms(),
    st.sampled_from([0, Fraction(1, 2), Fraction(9, 10)]),
    st.sampled_from([1, -1, Fraction(1, 10**9)]),
)
def test_only_the_true_indices_solve_bellmans_equation(arm, discount, error):
    indices = list(exact_indices(arm, Fraction(discount)))
    assert are_indices(arm, Fraction(discount), indices)
    for state in range(len(arm)):
        wrong = [index + error * (position == state) for position, index in enumerate(indices)]
        assert not are_indices(arm, Fraction(discount), wrong)
