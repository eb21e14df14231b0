import random
from collections import Counter
from fractions import Fraction
from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from counterexamples.decide import decide
from counterexamples.scope import CheckScope
from symbolic.deadline import Deadline
from symbolic.language.exact import holds_at, value_at
from symbolic.language.parser import parse
from whyimitate import InputError, Rule, check, recheck

PATIENT = 200
VALUES = [Fraction(n, 2) for n in (-3, -2, -1, 0, 1, 2, 3)]
CORNERS = "0 <= c <= 1 and 0 <= a+c <= 1 and 0 <= b+c <= 1"


@pytest.mark.parametrize(
    ("family", "options", "region"),
    [
        ("a*x+b*y+c", {}, f"b >= a and {CORNERS} and 0 <= a+b+c <= 1"),
        ("a*x+b*y+c+d*x*y", {}, f"b >= a and {CORNERS} and 0 <= a+b+c+d <= 1"),
        ("a*max(y-x,0)+b*max(x-y,0)+c", {}, "a >= b and 0 <= c <= 1 and a+c <= 1 and b+c >= 0"),
        ("a*y*(1-y) + b*x*(1-x) + c", {}, "a == b and 0 <= c <= 1 and 0 <= c + a/2 <= 1"),
        ("a*(y-x)^3 + b*(y-x)^2 + c*(y-x) if y > x else 0", {}, "a == 0 and b == 0 and 0 <= c <= 1"),
        ("clip(a*y^2 + b, 0, 1)", {}, "a == 0 or (b <= 0 and a + b <= 0) or (b >= 1 and a + b >= 1)"),
        (
            "clip(a*y^2 + b, 0, 1)",
            {"payoffs": "1..2"},
            "a == 0 or max(a, 4*a) + b <= 0 or min(a, 4*a) + b >= 1",
        ),
        ("1 if y > x+t else 0", {}, "t >= 1 or t < -1"),
        ("fermi", {}, "beta == 0"),
        ("1/(1+exp(-b*(y-x-t)))", {}, "b == 0"),
        ("1/(1+exp(b*(x-A)))", {}, "b == 0"),
        ("min(1, exp(b*(y-x-t)))", {}, "b == 0 or (b < 0 and t >= 1) or (b > 0 and t <= -1)"),
        ("min(1, a*y+c)", {}, "(c >= 1 and a+c >= 1) or (c >= 0 and a >= 0 and a+c <= 1)"),
        ("1-exp(-k*max(y-x,0))", {}, "k == 0"),
        ("max(y-x,0)**p", {"where": "p > 0"}, "p == 1"),
        ("y**p", {}, "p == 0 or p == 1"),
        ("y/2 + (1/4 if a < x < b else 0)", {}, "a >= b or b <= 0 or a >= 1 or (a < 0 and b > 1)"),
        ("max(y-x,0)", {"payoffs": "lo..hi"}, "0 < hi - lo <= 1"),
        ("max(y-x,0)", {"mutation": "m"}, "m == 0"),
        ("min(1,k*max(y-x,0))", {"where": "k >= 1/2"}, "1/2 <= k <= 1"),
        ("a if y > x else b", {"bandits": "deterministic"}, "0 <= b <= a <= 1"),
        ("1 if y > x+t else 0", {"support": "0,1"}, "true"),
    ],
)
def test_known_regions(family, options, region):
    result = check(family, timeout=PATIENT, **options)
    assert result.verdict == ("improving" if region == "true" else "depends")
    names = result.rule.parameters
    for values in product(VALUES, repeat=len(names)):
        member = dict(zip(names, values, strict=True))
        assert holds_at(result.region, member) == holds_at(parse(region, "condition"), member)
    assert str(result)


@pytest.mark.parametrize(
    ("family", "where"),
    [
        ("max(y-x,0) if a < 0 else (1 if y == sqrt(a) else 0)", "a <= 1"),
        ("b*y", "(a > b and b > 0) or sqrt(abs(1-a*b)) < 2"),
        ("b*y", "a > 1 or sqrt(1-a) > b"),
        ("y*sqrt(a) if a >= 0 else y/(b-a)", "a <= 1"),
    ],
)
def test_a_region_is_right_where_part_of_the_formula_is_undefined(family, where):
    rule = Rule(family, where=where)
    region = check(rule, timeout=PATIENT).region
    for values in product(VALUES[1:-1] + VALUES[-1:], repeat=len(rule.parameters)):
        member = dict(zip(rule.parameters, values, strict=True))
        if holds_at(rule.where, member):
            assert holds_at(region, member) == (
                check(family, set={k: member[k] for k in parse(family).names - {"x", "y"}}).verdict
                == "improving"
            )


@pytest.mark.parametrize(
    ("rate", "where", "member"),
    [
        ("a*sqrt(b + 5) if a > 0 else 0", "a >= 0", {"a": 0, "b": -6}),
        ("(a - 7)*log(a - 7) if a > 7 else 0", "a == 7 or 33/4 < a < 17/2", {"a": 7}),
    ],
)
def test_sigma_has_a_value_throughout_the_region(rate, where, member):
    result = check(f"y*({rate})", where=where, timeout=PATIENT)
    point = {key: Fraction(value) for key, value in member.items()}
    assert holds_at(result.region, point)
    assert value_at(result.sigma, point) == 0


def test_members_may_have_exponents_that_no_user_may_type():
    assert check("y^p", where="p > 2000", timeout=PATIENT).verdict == "not_improving"


def test_the_answer_reads_as_a_person_would_write_it():
    result = check("min(1, k*max(y-x,0))", timeout=PATIENT)
    assert (str(result.region), str(result.sigma)) == ("0 <= k <= 1", "k")
    assert check(result.rule, set=result.counterexample.parameters).verdict == "not_improving"


@pytest.mark.parametrize(("family", "where"), [("fermi", "beta > 0"), ("y^n/(y^n+K^n)", "K > 0 and n > 0")])
def test_a_family_with_no_improving_member(family, where):
    result = check(family, where=where, timeout=PATIENT)
    assert (result.verdict, str(result.region)) == ("not_improving", "false")
    assert holds_at(result.rule.where, result.counterexample.parameters)


QUADRATIC = "(a*x^2 + b*x*y + c*y^2 + d*x + e*y + f)"


def quadratics(rng):
    """Bowls and saddles that come near 0 or 1 anywhere in the square, most of them with a == c."""
    while True:
        a, b = (Fraction(rng.randint(-4, 4), 8) for _ in "ab")
        c = a if rng.random() < 0.8 else a + Fraction(1, 8)
        u, v = (Fraction(rng.randint(-1, 5), 4) for _ in "uv")
        height = (a < 0) + Fraction(rng.randint(-1, 1), 64)
        d, e, f = -2 * a * u - b * v, -2 * c * v - b * u, height + a * u * u + b * u * v + c * v * v
        yield dict(zip("abcdef", (a, b, c, d, e, f), strict=True))


@pytest.mark.parametrize("family", [QUADRATIC, f"max(0, {QUADRATIC})"])
def test_the_region_of_the_general_quadratic(family):
    result = check(family, timeout=PATIENT)
    verdicts = Counter()
    for member in islice(quadratics(random.Random(1)), 100):
        verdict = decide(result.rule.member(member), Deadline.after(PATIENT), CheckScope()).verdict
        assert holds_at(result.region, member) == (verdict == "improving")
        verdicts[verdict] += 1
    assert min(verdicts[verdict] for verdict in ("improving", "not_improving", "not_a_rule")) >= 5


def test_a_long_region_is_printed_and_rechecked(tmp_path):
    result = check(QUADRATIC, timeout=PATIENT)
    assert "e >= 0 or 2*a + e <= 0 or 4*a*f >= e^2" in str(result)
    result.save(tmp_path / "quadratic.json")
    assert recheck(tmp_path / "quadratic.json", timeout=PATIENT).valid


def test_a_region_that_is_not_found_leaves_a_necessary_condition():
    result = check("a*x^3 + b*y^3 + c*x*y + d*y + exp(e)*x*y*(x + y)", timeout=PATIENT)
    assert result.region is None
    assert str(result.necessary) == "a == b and d >= 0"


def test_contradictory_conditions_are_bad_input():
    with pytest.raises(InputError, match="contradict"):
        check("s*max(0,y-x)", where="s > 1 and s < 0")


TERMS = st.sampled_from(["x", "y", "max(y-x,0)", "abs(y-x)", "x*y", "min(x,y)", "(y>x)", "(x<1/2)", "1"])
SHAPES = [
    "a*{0} + b*{1} + c*{2}",
    "min(a, b*{0} + {1}/4)",
    "a*{0} if y > x+b else c*{1}",
    "a*max(y-x-b,0) + c*{0}",
]


@settings(max_examples=12)
@given(st.builds(str.format, st.sampled_from(SHAPES), TERMS, TERMS, TERMS), st.data())
def test_a_region_agrees_with_its_members_one_by_one(family, data):
    rule = Rule(family)
    region = check(rule, timeout=PATIENT).region
    for _ in range(10):  # halves, which lie on most boundaries
        member = {name: data.draw(st.sampled_from(VALUES[1:])) for name in rule.parameters}
        assert holds_at(region, member) == (check(rule, set=member, timeout=PATIENT).verdict == "improving")


@pytest.mark.parametrize("word", ["σ", "λ_1", "größe"])
def test_a_quadratic_family_may_have_any_names(word):
    family = "a*x*y + {}*y"
    assert str(check(family.format(word)).region) == str(check(family.format("s")).region).replace("s", word)
