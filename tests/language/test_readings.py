"""Every reading of a term is set against the exact value, and that against Python's floats."""

import math
import pickle
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from symbolic.conditions.pieces import piece_at
from symbolic.conditions.points import simplest_between
from symbolic.conditions.solver import solve
from symbolic.deadline import Deadline
from symbolic.language.addends import uncancelled
from symbolic.language.algebra import cancels, simplify
from symbolic.language.balls import ball
from symbolic.language.enclosure import Interval, enclose
from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.operators import FUNCTIONS
from symbolic.language.parser import parse
from symbolic.language.reading import read_number
from symbolic.language.reals import Unsettled, term_of
from symbolic.language.smt import Encoding, numeral
from symbolic.language.sympy_terms import from_sympy, to_sympy


def grown(parts):
    unary = st.builds(str.format, st.sampled_from(UNARY), parts)
    binary = st.builds(str.format, st.sampled_from(BINARY), parts, parts)
    relation = st.sampled_from(["<", "<=", "==", "!="])
    return unary | binary | st.builds("({} if {} {} {} else {})".format, parts, parts, relation, parts, parts)


UNARY = ["-({})", *(f"{op}({{}})" for op, function in FUNCTIONS.items() if function.arity == 1)]
UNARY += [f"({{}})**({power})" for power in ("2", "3", "-1", "0", "1/3", "3/2", "-1/2")]
BINARY = [
    "({}+{})",
    "({}-{})",
    "({}*{})",
    "({}/{})",
    *(f"{op}({{}},{{}})" for op, function in FUNCTIONS.items() if function.arity == 2),
    "clip({},0,{})",
    "({})**({})",
]
formulas = st.recursive(st.sampled_from(["x", "y", "x", "y", "0", "1", "2", "(1/2)"]), grown, max_leaves=6)
coordinates = st.integers(-4, 4).map(lambda n: Fraction(n, 2))
points = st.fixed_dictionaries({"x": coordinates, "y": coordinates})


def exact(term, point):
    """The value, or None where there is none. Examples whose signs cannot be told are dropped."""
    try:
        value = value_at(term, point)
        assume(abs(float(value)) < 1e30)
    except Undefined:
        return None
    except Unsettled:
        assume(False)
    return value


def close(a, b):
    return math.isclose(float(a), float(b), rel_tol=1e-9, abs_tol=1e-12)


@settings(max_examples=300)
@given(formulas)
def test_text_and_pickles_read_back(text):
    term = parse(text)
    assert parse(str(term)) == term == pickle.loads(pickle.dumps(term))


@settings(max_examples=300)
@given(formulas.filter(lambda text: " if " not in text and "floor" not in text), points)
def test_the_exact_value_is_what_python_computes(text, point):
    value = exact(parse(text), point)
    assume(value is not None)
    names = {
        **vars(math),
        "clip": lambda t, a, b: min(max(t, a), b),
        **{k: float(v) for k, v in point.items()},
    }
    try:
        floating = eval(text, names)  # noqa: S307
    except (ValueError, TypeError, OverflowError):  # rounding took an exact 0 out of a domain
        assume(False)
    assert abs(floating - float(value)) <= 1e-4 * max(1, abs(floating))


@settings(max_examples=600)
@given(formulas, points)
def test_rewriting_keeps_the_value_and_where_it_is_defined(text, point):
    term = parse(text)
    value = exact(term, point)
    assume(value is not None)
    piece = piece_at(term, point)
    assert holds_at(piece.guard, point)
    for rewritten in (simplify(term), uncancelled(term), piece.term):
        assert close(exact(rewritten, point), value)


@settings(max_examples=600)
@given(formulas, points, coordinates.map(abs), coordinates.map(abs))
def test_an_enclosure_holds_every_value_and_proves_it_defined(text, point, below, above):
    term = parse(text)
    bounds = enclose(term, {key: Interval.between(v - below, v + above) for key, v in point.items()})
    assume(bounds is not None)
    value = exact(term, point)
    assert value is not None
    around = ball(term_of(value), 200)
    assert not around < bounds.low
    assert not around > bounds.high


@settings(max_examples=200)
@given(formulas, points)
def test_the_smt_encoding_admits_the_true_value(text, point):
    term, encoding = parse(text), Encoding()
    value = exact(term, point)
    spelled, defined = encoding.value(term), encoding.defined(term)
    facts = [f"(= {symbol} {numeral(point[word])})" for word, symbol in encoding.constants.items()]
    if value is None:
        facts.append(f"(not {defined})")
    else:
        near, slack = Fraction(float(value)), Fraction(1, 1000) * (1 + abs(Fraction(float(value))))
        facts += [defined, f"(< {numeral(near - slack)} {spelled} {numeral(near + slack)})"]
    assert solve(encoding, Deadline.after(2), *facts) != "unsat"


@pytest.mark.parametrize(
    "text", ["max(y-x,0)/2", "y if x < y <= 1 else x**2/3", "1/(1+exp(-2*(y-x)))", "sqrt(x*y)"]
)
def test_a_trip_through_sympy_keeps_the_value(text):
    term = parse(text)
    for point in ({"x": Fraction(1, 3), "y": Fraction(1, 2)}, {"x": Fraction(3, 4), "y": Fraction(1, 5)}):
        assert value_at(from_sympy(to_sympy(term)), point) == value_at(term, point)


@pytest.mark.parametrize(
    ("left", "order", "right"),
    [
        ("sqrt(2)*sqrt(3)", 0, "sqrt(6)"),
        ("sqrt(3+2*sqrt(2))", 0, "1+sqrt(2)"),
        ("polyroot(2, 1, 0, -2)**2", 0, "2"),
        ("exp(log(2)+log(3))", 0, "6"),
        ("1/(1+exp(5)) + 1/(1+exp(-5))", 0, "1"),
        ("1 + exp(-1e8)", 1, "1"),
        ("sqrt(10**40+1)", 1, "10**20"),
        ("floor(sqrt(2)**2)", 0, "2"),
    ],
)
def test_real_numbers_compare_exactly(left, order, right):
    a, b = read_number(left, "left"), read_number(right, "right")
    assert (a > b) - (a < b) == order


@pytest.mark.parametrize(
    ("text", "is_zero"),
    [
        ("max(y-x,0) - max(x-y,0) - y + x", True),
        ("log(1+exp(y-x)) - log(1+exp(x-y)) - y + x", True),
        ("tanh(x) + tanh(-x)", True),
        ("sqrt(x**2) - x", False),
        ("log(x**2) - 2*log(abs(x)) + 1e-300", False),
    ],
)
def test_cancellation(text, is_zero):
    assert cancels(parse(text)) is is_zero


@given(st.fractions(0, 3, max_denominator=40), st.fractions(0, 3, max_denominator=40))
def test_no_fraction_between_is_simpler(low, high):
    assume(low < high)
    first = next(q for q in range(1, 100) if math.floor(low * q) + 1 < high * q)
    found = simplest_between(low, high)
    assert low < found < high
    assert found.denominator == first
