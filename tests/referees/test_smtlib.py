"""cvc5, which shares no code with Z3, answers the exported queries."""

import re

import cvc5
import pytest

import whyimitate


def cvc5_answer(script):
    """The script's own expectation is taken out, so that it cannot steer the solver."""
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("strict-parsing", "true")
    solver.setOption("tlimit-per", "120000")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(
        cvc5.InputLanguage.SMT_LIB_2_6, re.sub(r"\(set-info :status \w+\)", "", script), "query"
    )
    replies = []
    while not (command := parser.nextCommand()).isNull():
        replies.append(command.invoke(solver, parser.getSymbolManager()))
    return "".join(replies).strip()


@pytest.mark.parametrize(
    ("rule", "options", "status"),
    [
        ("proportional-imitation", {}, "unsat"),
        ("proportional-reviewing", {"payoffs": "alpha..omega"}, "unsat"),
        ("y*y/(x+y) if x+y > 0 else 0", {}, "unsat"),
        ("max(y-x,0)/2 + sqrt(x*y)/2", {}, "unsat"),
        ("y/2 + floor(4*x*y)/8", {}, "unsat"),
        ("y/2 + exp(-x-y)/2", {}, "unsat"),
        ("y/(i+j)", {"actions": 3}, "unsat"),
        ("σ*max(y-x, 0)", {}, "unsat"),
        ("imitate-if-better", {"bandits": "ordered"}, "unsat"),
        ("assert*y + 0*(ite + x2)", {"where": "0 <= assert <= 1"}, "unsat"),
        ("y*(1 - z/2)", {"samples": 2}, "unsat"),
        ("imitate-the-best", {}, "sat"),
        ("y", {"samples": 2}, "sat"),
        ("imitate-if-better", {}, "sat"),
        ("0 if y*y == 1/2 else max(0, y-x)", {}, "sat"),
        ("max(y-x, 0)", {"mutation": "0.01"}, "sat"),
        ("max(x-y, 0)", {}, "sat"),
        ("y*(1 + 1e-12)", {}, "sat"),
        ("y*x/x", {}, "sat"),
    ],
)
def test_cvc5_gives_the_expected_status(rule, options, status):
    script = whyimitate.check(rule, **options).to_smtlib()
    assert f"(set-info :status {status})" in script
    assert cvc5_answer(script) == status


def test_a_changed_rule_changes_the_answer(cli, tmp_path):
    assert cli("check", "y/3", "--output", tmp_path / "rule.smt2").exit_code == 0
    script = (tmp_path / "rule.smt2").read_text()
    assert cvc5_answer(script) == "unsat"
    assert cvc5_answer(script.replace("3.0", "0.5")) == "sat"


@pytest.mark.parametrize("rule", ["1/(1 + exp(-10*(y-x)))", "log(1 + exp(y-x))/2"])
def test_a_verdict_that_needs_values_of_exp_is_refused(rule):
    with pytest.raises(whyimitate.InputError, match="values of exp"):
        whyimitate.check(rule).to_smtlib()
