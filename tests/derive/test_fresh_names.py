"""A name that we bring in is never one of the user's."""

import pytest
import sympy
import z3

from symbolic.conditions.region import readable
from symbolic.deadline import Deadline
from symbolic.language.parser import parse
from symbolic.language.terms import FALSE
from whyimitate import check, derive


def test_the_slope_avoids_every_parameter():
    definitions = derive("linearity", "sigma*y + sigma_0*x").definitions
    assert {str(key): str(value) for key, value in definitions.items()} == {"sigma_0_0": "sigma - sigma_0"}


def test_expected_improvement_is_not_a_parameter_called_eip():
    last = [
        step for step in derive("expected-improvement", "EIP*y").steps if step.evidence == "cancellation"
    ][-1]
    left, right = last.expression.args
    assert sympy.Symbol("EIP", real=True) in right.free_symbols
    assert left not in right.free_symbols


@pytest.mark.parametrize("word", ["fails", "t", "root", "obligation1"])
def test_a_parameter_has_its_own_symbol_in_smtlib(word):
    script = check(f"{word}*y", where=f"0 <= {word} <= 1").to_smtlib()
    solver = z3.Solver()
    solver.from_string(script)
    symbols = [line.split()[1] for line in script.splitlines() if line.startswith(("(declare", "(define"))]
    assert len(symbols) == len(set(symbols))
    assert solver.check() == z3.unsat


def test_an_empty_region_reads_as_false():
    assert readable(parse("a > 1 and a^2 < 1", "condition"), Deadline.after(60)) == FALSE
