"""FLINT's precision belongs to the caller: it neither affects us nor is changed."""

import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import pytest

from symbolic.language.enclosure import Interval, enclose
from symbolic.language.parser import parse
from symbolic.language.reading import read_number
from symbolic.language.reals import approximate
from symbolic.language.smt import Encoding
from whyimitate import evaluate


@pytest.fixture
def callers_precision():
    before = flint.ctx.prec
    yield lambda bits: setattr(flint.ctx, "prec", bits)
    flint.ctx.prec = before


def figures():
    term, encoding = parse("exp(t)/3 - polyroot(1, 1, 0, 0, -2)"), Encoding()
    encoding.value(term)
    bounds = enclose(term, {"t": Interval.between(Fraction(1, 3), Fraction(2, 3))})
    return (
        [end.man_exp() for end in bounds],
        encoding.script,
        approximate(read_number("log(3) + floor(10^9*sqrt(2))", "it")),
        read_number("sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)", "it"),
    )


@pytest.mark.parametrize("bits", [2, 10, 500])
def test_results_do_not_depend_on_it(bits, callers_precision):
    def everything():
        result = evaluate("fermi", [0.3, 0.4], counts=[9, 1], set={"beta": 5}, fixation=True)
        return figures(), result.to_dict()

    expected = everything()
    callers_precision(bits)
    assert everything() == expected
    assert flint.ctx.prec == bits


def test_threads_leave_it_alone(callers_precision):
    expected, interval = figures(), sys.getswitchinterval()
    callers_precision(10)
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda _: figures(), range(100)))
    finally:
        sys.setswitchinterval(interval)
    assert found == [expected] * 100
    assert flint.ctx.prec == 10
