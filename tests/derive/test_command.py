import json

import pytest
import sympy

import whyimitate
from symbolic.derive.chains import Chains, require_same
from symbolic.errors import InternalError
from symbolic.language.parser import parse


def test_the_json_is_in_the_formula_language(cli):
    run = cli("derive", "counterexample", "max(y-x,0)**2", "--json")
    data = json.loads(run.stdout)
    assert run.exit_code == 0
    assert parse(data["result"], "condition").names == {"x", "lambda"}
    assert all(parse(step["formula"], "proof").is_condition for step in data["steps"])


def test_numbers_give_a_number():
    arms = ["1/4", "0:2/3, 1:1/3"]
    result = whyimitate.derive("expected-improvement", "imitate-if-better", arms=arms, counts=[1, 1])
    assert result.result == sympy.Rational(-1, 72)


def test_latex_is_in_the_papers_notation_and_order(cli, tmp_path):
    cli("derive", "expected-improvement", "y^2", "--output", tmp_path / "steps.tex")
    assert r"F_{ij}^{j} - F_{ji}^{i}" in (tmp_path / "steps.tex").read_text()


def test_running_out_of_time_is_undecided(cli):
    run = cli("derive", "replicator", "--timeout", "0.001", "--json")
    assert (run.exit_code, json.loads(run.stdout)["result"]) == (3, None)


def test_a_closed_form_that_the_kernel_did_not_prove_is_an_error():
    theorem = Chains("linear").steps("eq10")[-1]
    first, second, rate = map(parse, ["first", "second", "rate"])
    symbols = {"sigma": lambda i, j: rate, "pi": [first, second].__getitem__}
    require_same(theorem, rate * (second - first), 2, symbols)
    with pytest.raises(InternalError):
        require_same(theorem, rate * (first - second), 2, symbols)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["replicator", "y - x"], "below 0"),
        (["counterexample", "y/(x + y)"], "undefined"),
        (["counterexample", "y", "--mutation", "0.1", "--actions", "3"], "has 2 arms"),
        (["linearity", "--clip"], "no rule is given"),
        (["linearity", "y", "--arm", "1"], "takes no arms"),
        (["replicator", "y", "--counts", "1,1"], "takes no counts"),
        (["replicator", "y", "--arm", "s"], "not 1"),
        (["replicator", "y", "--actions", "7"], "limit of 6 arms"),
        (["replicator", "y", "--arm", "s", "--arm", "0:q, 1:q"], "sum to q + q"),
        (["replicator", "y", "--arm", "s", "--arm", "2"], "payoffs in [0, 1]"),
        (["replicator", "y", "--arm", "s", "--arm", "0:2, 1:-1"], "negative probability"),
        (["replicator", "s*y", "--where", "s > 1 and s < 0"], "contradict"),
        (["expected-improvement", "y", "--counts", "1,0"], "at least 2 individuals"),
        (["expected-improvement", "y", "--counts", "1.5,n"], "whole number"),
        (["expected-improvement", "y", "--actions", "3", "--counts", "m,n"], "has 2 entries"),
    ],
)
def test_bad_input(cli, arguments, message):
    run = cli("derive", *arguments)
    assert run.exit_code == 2
    assert message in run.stderr


def test_an_unknown_topic():
    with pytest.raises(whyimitate.InputError, match="topic must be one of"):
        whyimitate.derive("variance")
