"""Derived formulas, evaluated on concrete bandits, against a count of every meeting."""

import re
from fractions import Fraction as F
from functools import cache
from itertools import permutations, product
from math import prod
from random import Random

import pytest

import whyimitate
from symbolic.language.exact import holds_at, value_at
from symbolic.language.parser import parse
from symbolic.language.terms import add, name, number, rewrite, substitute
from tests.render.viewers import compiled, needs_pdflatex

FUNCTIONS = {"f": "t^2/2", "g": "(1 + t)/3", "h": "1/(2 + t)"}
RULES = {
    "y^2": {},
    "fermi": {},
    "imitate-if-better": {},
    "payoff-ratio": {},
    "max(f(y) - f(x), 0)": {},
    "g(y)*h(x) + f(y - x)/4": {},
    "(y - x)^2*y/(1 + x) + (a if y > 2*x else 0)/9": {},
    "y*(1 - x)": {"mutation": "a*x^2"},
    "y*j/3": {"actions": 3, "mutation": "y/5"},
    "x/3 if k != i else 1 - 2*x/3": {"actions": 3, "general": True},
    "imitate-the-best": {"samples": 2},
    "conformist": {"samples": 2},
    "y^2*(1 - z)/2": {"samples": 2, "mutation": "x/4"},
    "(y if j == k else x*z)/2": {"samples": 2},
}


@cache
def derived(topic, rule, any_bandit=True):
    return whyimitate.derive(topic, rule, any_bandit=any_bandit, **RULES.get(rule, {}))


class World:
    """A bandit and a state, in which a derivation's symbols have values."""

    def __init__(self, random, size, outcomes):
        self.arms = []
        for _ in range(size):
            weights = [random.randint(1, 4) for _ in range(outcomes)]
            self.arms.append([(F(random.randint(0, 4), 4), F(w, sum(weights))) for w in weights])
        self.counts = [random.randint(1, 3) for _ in range(size)]
        self.counts[0] += 1
        self.means = [sum(x * p for x, p in arm) for arm in self.arms]
        self.shares = [F(m, sum(self.counts)) for m in self.counts]
        self.tables = {"m": self.counts, "pi": self.means, "p": self.shares}
        self.point = {f"{key}_{i + 1}": v for key, row in self.tables.items() for i, v in enumerate(row)}
        for i, ((u, chance), (v, _), *_) in enumerate(self.arms, start=1):
            self.point |= {f"u_{i}": u, f"v_{i}": v, f"lambda_{i}": chance}
        self.point |= {"N": sum(self.counts), "n": size, "a": F(1, 3), "beta": 2}
        self.point["pi_bar"] = sum(p * mean for p, mean in zip(self.shares, self.means, strict=True))

    def spelled_out(self, term):
        """With no sum, expectation or symbol left."""
        if term.op == "sum":
            arms = range(1, len(self.arms) + 1)
            return add(self.spelled_out(substitute(term.args[0], {term.label: arm})) for arm in arms)
        if term.op == "apply" and term.label == "E":
            *arms, body = term.args
            cases = product(*(self.arms[int(arm.value) - 1] for arm in arms))
            payoffs = sorted(body.names & set("xyz"))
            return add(
                prod(p for _, p in case)
                * self.spelled_out(substitute(body, {w: x for w, (x, _) in zip(payoffs, case, strict=True)}))
                for case in cases
            )
        term = term.with_args(map(self.spelled_out, term.args))
        if term.op == "apply" and term.label in self.tables:
            return number(self.tables[term.label][int(term.args[0].value) - 1])
        if term.op == "apply":
            return substitute(parse(FUNCTIONS[term.label]), {"t": term.args[0]})
        return number(self.point[term.label]) if term.op == "name" and term.label in self.point else term

    def value(self, term, **values):
        return float(value_at(self.spelled_out(substitute(term, values)), {}))

    def changes(self, rule, is_finite):
        """Of the shares, by going through everyone who can meet, and all that they can be paid."""
        rule = rule.replace(formula=self.spelled_out(rule.formula), mutation=self.spelled_out(rule.mutation))
        seats = [arm for arm, count in enumerate(self.counts) for _ in range(count)]
        group = rule.samples + 1
        meetings = list(permutations(seats, group) if is_finite else product(seats, repeat=group))
        changes = [-float(share) for share in self.shares]
        for arms in set(meetings):
            for case in product(*(self.arms[arm] for arm in arms)):
                (own, x), *seen = zip(arms, (payoff for payoff, _ in case), strict=True)
                weight = prod(p for _, p in case) * F(meetings.count(arms), len(meetings))
                for arm, chance in rule.response(own, x, tuple(sorted(seen)), len(self.arms)).items():
                    changes[arm] += float(weight * chance)
        return changes


@pytest.mark.parametrize("any_bandit", [True, False])
@pytest.mark.parametrize("rule", RULES)
def test_the_results_are_those_of_counting_every_meeting(rule, any_bandit):
    improvement, dynamic = (derived(t, rule, any_bandit) for t in ("expected-improvement", "replicator"))
    size = RULES[rule].get("actions", 3 if any_bandit else 2)
    world = World(Random(rule), size, 2 + (any_bandit and "samples" not in RULES[rule]))
    gains = zip(world.changes(improvement.rule, is_finite=True), world.means, strict=True)
    assert world.value(improvement.derivation.result) == pytest.approx(sum(c * mean for c, mean in gains))
    change = world.changes(dynamic.rule, is_finite=False)[0]
    assert world.value(dynamic.derivation.result, i=1) == pytest.approx(float(world.shares[0]) + change)


@pytest.mark.parametrize("rule", RULES)
def test_a_reader_meets_no_long_line_and_no_name_of_ours(rule):
    for topic, any_bandit in product(("expected-improvement", "replicator"), (True, False)):
        text = str(derived(topic, rule, any_bandit))
        assert max(map(len, text.splitlines())) <= 110
        assert not re.search(r"Fbar|next_|meet\(|gain\(|val\(|\bE\(|~", text)


@pytest.mark.parametrize(
    ("topic", "rule", "line"),
    [
        ("expected-improvement", "y^2", "= E_2[y^2] - E_1[x^2]"),
        ("replicator", "(y*(1 - x))^5", "E_i[(1 - x)^5]*E_j[y^5]"),
        ("expected-improvement", "fermi", "= tanh(beta*(y - x)/2)"),
        ("expected-improvement", "imitate-if-better", "= Pr_ij[y > x] - Pr_ij[x > y]"),
        ("replicator", "max(f(y) - f(x), 0)", "p_i*(E_i[f(x)] - sum(j: p_j*E_j[f(y)]))"),
        ("linearity", "max(f(y) - f(x), 0)", "f(y) == sigma*y + f(0) and 0 <= sigma <= 1"),
        ("counterexample", "fermi", "E_12[tanh(beta*(y - x)/2)]*(pi_2 - pi_1) < 0"),
    ],
)
def test_the_textbook_forms(topic, rule, line):
    assert line in str(derived(topic, rule))


def test_sequential_observation_follows_an_adjusted_replicator():
    result = whyimitate.derive("replicator", "sequential-proportional-observation", any_bandit=True)
    assert "p'_i = p_i + p_i*(2 - pi_bar)*(pi_i - pi_bar)" in str(result)


def test_the_names_in_a_result_stand_for_its_parts():
    result = whyimitate.derive("counterexample", "fermi")
    named = {s.formula.args[0]: s.formula.args[1] for s in result.steps if s.role == "names"}
    assert list(named) == [name("lambda_star")]
    assert rewrite(result.derivation.brief, lambda node: named.get(node, node)) == result.derivation.result
    assert max(map(len, str(result).splitlines())) <= 110


def test_the_interval_for_an_unspecified_function():
    result, random = derived("counterexample", "max(f(y) - f(x), 0)", False).derivation.result, Random(0)
    for x, chance in ((F(random.randint(1, 9), 10), F(random.randint(1, 19), 20)) for _ in range(40)):
        condition = World(random, 2, 2).spelled_out(result)
        loses = (1 - chance - x) * (1 - chance - x * x) < 0
        assert holds_at(condition, {"x": x, "lambda": chance}) == loses


def test_six_arms_and_a_high_power():
    world, rule = World(Random(2), 6, 2), "((1 + y)/2)^70/(1 + exp(x - y))"
    result = whyimitate.derive("expected-improvement", rule, actions=6)
    gains = zip(world.changes(result.rule, is_finite=True), world.means, strict=True)
    assert world.value(result.derivation.result) == pytest.approx(sum(c * mean for c, mean in gains))


def test_one_learner_on_any_bandit():
    world = World(Random(1), 3, 3)
    result = whyimitate.derive("replicator", "roth-erev", set={"total": 2}, any_bandit=True).derivation.result
    exact = whyimitate.evaluate("roth-erev", world.arms, chances=world.shares, set={"total": 2})
    assert world.value(result, i=1) == pytest.approx(float(exact.next_chances[0]))


@needs_pdflatex
def test_latex_has_no_macros_of_ours(tmp_path):
    derived("expected-improvement", "imitate-the-best", False).save(tmp_path / "steps.tex")
    source = (tmp_path / "steps.tex").read_text()
    assert r"\begin{align*}" in source
    assert not re.search(r"\\new|\\def", source)
    assert "Result" in compiled(tmp_path / "steps.tex")


@pytest.mark.parametrize(
    ("rule", "options", "cause"),
    [
        ("s(y - x)", {}, "unknown function"),
        ("f(y)*sqr(x)", {}, "sqr"),
        ("f(y - x)*f", {}, "both as a function and as a number"),
        ("f(y)*f(x, y)", {}, "numbers of arguments"),
        ("sum(i: f(y))", {}, "only in a proof file"),
        ("y", {"arms": [0, 1]}, "cannot go with --arm"),
        ("y", {"mutation": "y/2"}, "number of arms must be given"),
        ("moran", {"samples": 3}, "one or two samples"),
    ],
)
def test_refusals(rule, options, cause):
    with pytest.raises(whyimitate.InputError, match=cause):
        whyimitate.derive("replicator", rule, any_bandit=True, **options)
