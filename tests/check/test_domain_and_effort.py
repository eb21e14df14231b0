"""No verdict on an empty domain, and none that depends on the clock."""

import re
import time

import pytest
import z3

import whyimitate
from counterexamples.advice import advise
from counterexamples.check import analyse
from counterexamples.criteria import CRITERIA, criteria_for
from counterexamples.decide import decide
from counterexamples.scope import CheckScope
from symbolic.deadline import Deadline, Effort
from whyimitate import InputError, Rule, check
from whyimitate.ledger import catalogue


@pytest.mark.parametrize(
    ("family", "values"),
    [
        (Rule("y^p", where="p <= 1"), {"p": 2}),
        (Rule("y^p", where="1/p <= 1"), {"p": 0}),
        (Rule("0", payoffs="a..b"), {"a": 1, "b": 0}),
        (Rule("0", payoffs="a..b"), {"a": 1, "b": 1}),
        (Rule("a*b*y", where="a <= 1 and b == 0"), {"a": 2}),
        (Rule("0*c", payoffs="a..b", where="b < c"), {"a": 1, "c": 0}),
    ],
)
@pytest.mark.parametrize("function", [check, whyimitate.counterexamples])
def test_an_empty_domain_is_bad_input(function, family, values):
    with pytest.raises(InputError):
        function(family, set=values)


def test_a_member_is_the_rule_that_set_gives():
    assert Rule("y^p", where="p <= 1").member({"p": 1}) == Rule("y^p", where="p <= 1", set={"p": 1})


def test_the_smtlib_query_has_a_point_of_the_domain():
    result = check("k*y", where="k == 1/3")
    script = result.to_smtlib()
    last = re.findall(r"\(define-fun .*", script)[-1]
    assert "(/ 1.0 3.0)" in last
    for text, expected in ((script, z3.unsat), (script.replace(last, last.replace("3.0", "4.0", 1)), z3.sat)):
        solver = z3.Solver()
        solver.from_string(text)
        assert solver.check() == expected


def test_a_loss_to_a_third_arm_is_not_put_down_to_the_worse_of_two():
    text = str(check("y", mutation="(i!=j)/10"))
    assert "favours the worse arm" not in text
    assert "Switching 1 → 3: 1/30" in text


def test_a_counterexample_does_not_wait_for_the_proof_that_it_is_a_rule():
    assert check("y*log(1+1/y) if y>0 else 0").verdict == "not_improving"
    result = check("y*y + 0*sqrt(exp(x) - x*exp(1))")
    assert result.verdict == "not_improving"
    assert "it was not shown that it is defined, and a probability" in result.reason
    assert "Left undecided" in str(result)


def test_every_criterion_words_each_of_its_obligations():
    cycle = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    star = [[0, "1/2", "1/2"], [1, 0, 0], [1, 0, 0]]
    options = [{}, {"samples": 2}, {"graph": cycle}, {"graph": star, "bandits": "deterministic"}]
    options += [{"support": "0, 1"}, {"bandits": "ordered"}, {"bandits": "common-noise"}]
    results = [check("0", **chosen) for chosen in [*options, {"bandits": "symmetric"}]]
    results.append(check("y*min(1, a/b)", graph=star, degrees="a,b"))
    results.append(check("p + (1 - p)*x", reinforcement=True))
    criteria = [criterion for r in results for criterion in criteria_for(r.rule, r.scope)]
    assert set(map(type, criteria)) == set(CRITERIA)
    assert all(criterion.wording(o.kind) for criterion in criteria for o in criterion.obligations())
    assert all(criteria_for(r.rule, r.scope)[0].is_sufficient for r in results)


@pytest.mark.parametrize("formula", ["1/(1+exp(-10*(y-x)))", "y/2 + x**9*(1-y)**9/2", "clip(a+b*(y-x),0,1)"])
def test_a_slow_clock_changes_nothing(monkeypatch, formula):
    def outcome():
        rule, deadline = Rule(formula), Deadline.after(1_000_000)
        analysis = analyse(rule, CheckScope(), lambda _: None, deadline)
        return analysis.decision, analysis.advice

    first, ticks = outcome(), iter(range(10**9))
    monkeypatch.setattr(time, "monotonic", lambda: next(ticks))  # a second passes at every look
    assert repr(outcome()) == repr(first)


def test_effort_is_charged_to_the_whole():
    whole = Deadline.after(60).within(Effort.BRIEF)
    whole.within(Effort.THOROUGH).spend(Effort.BRIEF)
    assert whole.passed
    assert not whole.timed_out


def test_what_the_timeout_cuts_short_says_so():
    assert decide(Rule("y*y*(1-x)/(x+y) if x+y > 0 else 0"), Deadline.after(0)).reason == "time ran out"
    (finding,) = catalogue._examined(["schlag.theorem2.i"], 0, Deadline.after(0)).values()
    assert "time ran out" in finding.method


def test_the_verdict_is_sent_on_before_the_advice():
    sent = []
    analysis = analyse(Rule("y^2"), CheckScope(), sent.append, Deadline.after(1_000_000))
    assert [(early.decision, early.advice.bound) for early in sent] == [(analysis.decision, None)]
    assert sent[0].advice.left_open
    assert analysis.advice.bound


def test_advice_that_is_left_undecided_says_so():
    rule = Rule("y^2*(1 - x)")
    advice = advise(rule, CheckScope(), check(rule).analysis.decision, Deadline.after(0))
    assert advice.still_holds == ()
    assert len(advice.left_open) == 4
