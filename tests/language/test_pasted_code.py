"""Pasted code means what it means in its own language, or is refused with a spelling for each reading."""

import random
import re
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.errors import InputError
from symbolic.language.exact import value_at
from symbolic.language.parser import parse
from whyimitate import Rule, check

POINTS = [{"x": Fraction(a, 4), "y": Fraction(b, 4), "b": Fraction(3)} for a in range(5) for b in range(5)]


def values(term):
    return [value_at(term, point) for point in POINTS]


def refusal(formula, **options):
    with pytest.raises(InputError) as caught:
        Rule(formula, **options)
    return caught.value


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("Math.max(0, y-x) // proportional", "max(y-x, 0)"),
        ("max(0, y-x) // copy the better", "max(y-x, 0)"),
        ("return max(0, y - x)  # 1/2 of it", "max(y-x, 0)"),
        ("double p = 0.5d*Math.max(y-x, 0)/2L; /* a quarter */", "max(y-x, 0)/4"),
        ("Math.max(y-x, 0)*(1/2f)", "max(y-x, 0)/2"),
        ("p(t) = 1.0f/(1.0f + expf(x - y));", "1/(1+exp(x-y))"),
        ("p: float = 1/(1 + math.e**(x - y))", "1/(1+exp(x-y))"),
        ("(double)(y>x)/2", "(y>x)/2"),
        ("y > x ? 4/2*(y-x)/2 : 0", "max(y-x, 0)"),
        ("y > x ? (y-x)^(1/2) : 0", "sqrt(max(y-x, 0))"),
        ("y === x ? 0.5 : y", "1/2 if y == x else y"),
        ("np.where(~(y>x), 0, y-x)", "max(y-x, 0)"),
        ("p <- if (y > x) { y - x } else if (y == x) 1/2 else 0", "max(y-x, 0) + (y==x)/2"),
        ("ifelse(y>x & x>0, y-x, 0)", "(x>0)*max(y-x, 0)"),
        ("1 ./ (1 + exp.(x .- y))", "1/(1+exp(x-y))"),
        ("(y>x).*(y-x).^2;", "max(y-x, 0)^2"),
        ("=IF(AND(y>x, NOT(x=0)), y-x, 0)", "(x>0)*max(y-x, 0)"),
        ("ifelse-value (y > x) [y - x] [ifelse-value y = x [1 / 2] [0]]", "max(y-x, 0) + (y==x)/2"),
        ("report max (list 0 (y - x))", "max(y-x, 0)"),
        ("0 < y - x <= 1/2", "y > x and y <= x + 0.5"),
        ("((y>x)+(y>=x))/2", "(y>x) + (y==x)/2"),
        ("y/2**3**2 - x**2", "y/512 - x*x"),
        ("4*y//b", "floor(4*y/b)"),
        ("gain = y - x; max(gain, 0)", "max(y-x, 0)"),
        ("gain = y - x\r\n  q = 1 + gain  # tilt\r\n  q /= 2\r\n  q -= x - y\r\n", "(1 + 3*(y-x))/2"),
        ("double gain = y\n  - x;\nreturn Math\n  .max(gain, 0);", "max(y-x, 0)"),
        ("better <- y > x\nchance <- ifelse(better, y,\n 0)", "y*(y>x)"),
        ("let lead-of-hers (y - x)\n(lead-of-hers / b)", "(y-x)/b"),
        ("q = 0\n    if y > x:\n        q = y\n        if x > 0:\n            q -= x", "max(y-x, 0)"),
        ("if y > x:\n  q = 1\nelif y == x:\n  q = 0.5\n\nelse:\n  q = 0\nreturn q/2", "(y>x)/2 + (y==x)/4"),
        (
            "if (y < x) {\n\treturn 0;\n} else if (y > 0.5)\n{\n\treturn y;\n}\nreturn x;",
            "(y>=x)*(y if y > 1/2 else x)",
        ),
        ("if y > x\n  q = y;\n  q = q - x;\nelse\n  q = 0;\nend\nq", "max(y-x, 0)"),
        ("if (y > x) {\n  y - x\n} else {\n  0\n}", "max(y-x, 0)"),
        ("if y > x:\n  q = y/2\n  if rng.random() < q:\n    self.move = other.move", "(y>x)*y/2"),
        ("if y > x:\n        q = y - x\n    else:\n        q = 0", "max(y-x, 0)"),
        ("let her-lead (y - x)\nif random-float 1 < her-lead\n  [set on? [on?] of her]", "max(y-x, 0)"),
        ("q = y ...\n  .* x;", "x*y"),
        ("np.random.rand() < 2*(y - x)", "clip(2*(y-x), 0, 1)"),
        (
            "gain = y - x\nif gain > 0 or self.random.random() < gain + 0.5:",
            "1 if y > x else max(y-x+1/2, 0)",
        ),
        ("if (y > x && y > (double)rand()/RAND_MAX) {", "y*(y>x)"),
        ("luck = rand;\nswitches = (y > x) & (luck <= y);", "y*(y>x)"),
        ("if random-float 1.0 < y - x [", "max(y-x, 0)"),
        ("if (y > rand() / (RAND_MAX + 1.0))", "y"),
        ("if (((double)rand())/((double)RAND_MAX) < y) {", "y"),
        ("if (rng.nextDouble(true, false)\n    < y)", "y"),
        ("if rand(model.rng) < y", "y"),
        ("luck <- runif(1)\nif (luck < y) {\n  s[i] <- s[j]\n}", "y"),
        ("if y > x:\n  luck = random()\n  if luck < y: s[i] = s[j]", "y*(y>x)"),
        ("boolean ahead = y > x;\nreturn ahead ? y : 0;", "y*(y>x)"),
        ("q = 0\nif y > x: q = y; q -= x\nq/2", "max(y-x, 0)/2"),
        ("if (y > x) q = y; else if (y == x) { q = 0.5; } else q = 0; q *= x;", "x*(y*(y>x) + (y==x)/2)"),
        ("q = y; if (y > x) q = x; q /= 2.0;", "min(x, y)/2"),
        ("let q 0\nifelse y > x [set q y] [set q x]\nreport q", "max(x, y)"),
        ("ifelse (y > x, y, 0)", "y*(y>x)"),
        ("long double q, lead;\nlong double half = 0.5;\nq = half*y;", "y/2"),
        ("max(\n    y - x,\n    0,\n)", "max(y-x, 0)"),
        ("if rand < y % she copies", "y"),
        ("if (drand48() < y) { return true; }\nelse { return false; }", "y"),
        ("; if she leads\nlet lead (y - x) ; by this much\nif random-float 1 < lead [ ;copy", "max(y-x, 0)"),
        ("let lead (y - x); if random-float 1 < lead", "max(y-x, 0)"),
    ],
)
def test_it_means_what_it_means_there(pasted, plain):
    assert values(Rule(pasted).formula) == values(parse(plain))


@pytest.mark.parametrize(
    ("pasted", "language", "there", "in_mathematics"),
    [
        ("y > x ? Math.pow(y-x, 1/2) : 0", "Java", "y > x", "sqrt(max(y-x, 0))"),
        ("(y>x ? 1 : 0)/2", "C or Java", "0", "(y>x)/2"),
        ("1/2*fmax(y-x, 0)", "C", "0", "max(y-x, 0)/2"),
        ("0 < y - x <= 1 ? y - x : 0", "C", "y - x", "max(y-x, 0)"),
        ("IF(0<y-x<=1, y-x, 0)", "spreadsheet", None, "max(y-x, 0)"),
        ("0 if ~(y > x) else y - x", "Python", "0", "max(y-x, 0)"),
        ("((y>x)+(y>=x))/2*np.abs(1)", "NumPy", "(y>=x)/2", "(y>x) + (y==x)/2"),
        ("IF(y>x, -(y-x)^2, 0)", "spreadsheet", "max(y-x, 0)^2", "-max(y-x, 0)^2"),
        ("=y/2^3^2", "spreadsheet", "y/64", "y/512"),
        ("y/2^3^2", "spreadsheet", "y/64", "y/512"),
        ("y.*2^3^2", "MATLAB", "y*64", "y*512"),
        ("IF(y>x, log(100), 0)", "spreadsheet", "2*(y>x)", "log(100)*(y>x)"),
        ("y>x ? y^2x : 0", "Julia", "y^(2*x)*(y>x)", "y*y*x*(y>x)"),
        ("y>x ? 3y÷2 : 0", "Julia", "floor(3*y/2)*(y>x)", "3*y/2*(y>x)"),
        ("1//2*y", "Julia", "y/2", "0"),
        ("(y>x)^(x>0)", "Python", "(y>x) != (x>0)", "y > x or x == 0"),
        ("fmax(y, 0)*abs(y-x)", "C", "y*(abs(y-x) == 1)", "y*abs(y-x)"),
        ("Math.max(y, 0)/010", "Java", "y/8", "y/10"),
        ("np.where(y>x & x>0, y, 0)", "NumPy", None, "y*(y>x>0)"),
    ],
)
def test_a_refusal_spells_both_readings(pasted, language, there, in_mathematics):
    error = refusal(pasted)
    assert language in error.cause
    spellings = re.fullmatch(r"For that reading write (.*)\. Otherwise write (.*)\.", error.hint).groups()
    for spelling, meaning in zip(spellings, (there, in_mathematics), strict=True):
        mended = pasted[: error.place.start] + spelling + pasted[error.place.end :]
        assert meaning is None or values(Rule(mended).formula) == values(parse(meaning))


@pytest.mark.parametrize(
    ("pasted", "fix"),
    [
        ("max(0, y-x) // proportional", "leave it out"),
        ("y/4*2L", "2*L"),
        ("0.5f0*y", "decimals"),
        ("0x1*y", "decimals"),
        ("p<-max(y-x, 0)", "what follows"),
        ("(int)(4*y)/4.0", "floor(t)"),
        ("!(y>x)*(x-y)", "((y>x) == 0)*(x-y)"),
        ("Math.max(y-x, 0)^2", "pow(Math.max(y-x, 0), 2)"),
        ("1/2 + atan(y-x)/pi", "math.pi"),
        ("(y - x) / max-payoff", "max_payoff"),
        ("report sin (y)", "math.pi/180"),
        ("np.maximum(y, x, 0)", "max(a, b, c)"),
        ("np.random.normal() < y - x", "random() < p"),
        ("random.uniform(0, 2) < y - x", "random() < p"),
        ("rand() < RAND_MAX*y", "random() < p"),
        ("if random() > y:", "passes when she copies"),
        ("if (random() < y) x", "random() < p"),
        ("luck = random()\nluck < y and luck < x", "random() < p"),
        ("y*random()", "random() < p"),
        ("random() < 0.1 or random() < y", "--mutation"),
        ("q = max(y - x, 0)\nnoise = 0.1", "End with the statement"),
        ("q = x\nq = y", "End with the statement"),
        ("trait += (y - x)/2", "no memory"),
        ("q = level*y; level = x; q*level", "no memory"),
        ("x = x/2; y - x", "Leave this statement out"),
        ("if y > x:\n    q = y - x", "for every case"),
        ("if y > x:\n    return y - x", '"else"'),
        ("q = 0\nif y > x:\n        q = y - x\n    return q", "Indent"),
        ("if y > x:\n  if random() < y:\n    s = t\nq = x", "end with a test"),
        ("_squash(y - x)", "of your own"),
        ("q = 0;\nif (y > x) {\n  q = y;\nq -= x;\n}", "Indent"),
        ("q = 0;\nif (y > x)\n  q = y;\n  q -= x;\nreturn q;", "Indent"),
        ("if random() < y:\n    continue", "leave out what follows"),
        ("if random() < y:\n    s[j] = s[i]", "the sampled one copies"),
        ("if random() < y:\n    other.move = self.move", "the sampled one copies"),
        ("if random() < y:\n    s[i] = rng.choice(moves)", "--mutation"),
        ("if random() < y:\n    s[i] = 1 - s[i]", "--general"),
        ("if random() < y:\n    self.helps = not self.helps", "--general"),
        ("model.py", "--from"),
        ("fermi/2", "whyimitate rules"),
        ("(y - x)\n(x + 1)", "For a product"),
        ("y/net.neighbours(me).size()", "--degrees"),
        ("pay[j] - pay[i]", "--own 'pay[i]'"),
        ("payoff(j) - payoff(i)", "--other 'payoff(j)'"),
        ("y*b.getPayoff(t)", "--other 'b.getPayoff(t)'"),
        ("lambda x, y: y", "only the expression"),
        ("if y > x: p = y - x", "for every case"),
        ("if y > x then y - x", "if y > x else 0"),
        ("(y - x)/max", "write max_"),
        ("for peer in peers:\n  q = y", "imitate-the-best"),
        ("luck = (rand()%100)/100.0;\nluck < y", "Write random()"),
        ("if random 100 < 100*y [", "Write random()"),
        ("if y > x [imitate mate]", "its condition alone"),
        ('note = "copied"; y', "only keep records"),
        ("y % b if y > x else 0", "for a remainder"),
        ("if random() < y:\n  return False\nreturn True", "leave out what follows"),
        ("squash = @(t) 1/(1 + exp(t));\nsquash(x - y)", "replaced by what it returns"),
        ("star = max(peers, key=lambda peer: peer.w)\nstar.w", "imitate-the-best"),
        ("x*(np.arange(3) == played)", "Write 1"),
        ("if x:\n  q = y\nelse:\n  q = 0", "only ever 0 or 1"),
        ("x ? y : 0", "only ever 0 or 1"),
        ("if (rand()/(RAND_MAX + 1) < y) {", "random() < p"),
        ("ifelse random-float 1 < y [set a b] [set a c]", "random() < p"),
        ("norm.cdf(y-x, scale=0.1)", "pnorm(t, mean, sd)"),
        ("max([0 y-x])", "max([0, y - x])"),
        ("math.log(1+y, 2)", "log(t)/log(base)"),
        ("max(c(0, y - x))", "max(0, y - x)"),
        ("1/(1 + (x - y).exp())", "exp(t)"),
        ("ln y", "ln(y)"),
        ("c y", "c*y"),
    ],
)
def test_the_hint_is_the_fix(pasted, fix):
    assert fix in refusal(pasted).hint


@pytest.mark.parametrize(
    ("pasted", "own", "other"),
    [
        ("(pay[ j ] - pay[i])/b", "pay[i]", "pay[j]"),
        ("(pay[nb[i], t] - pay[i,t])/params['b']", "pay[i, t]", "pay[nb[i], t]"),
        ("(other.payoff - self.payoff)/self.model.b", "self.payoff", "other.payoff"),
        ("(model$w - agent$w)/settings$b", "agent$w", "model$w"),
        ("(other-payoff - my-payoff) / b", "my-payoff", "other-payoff"),
        ("([payoff] of partner - payoff) / b", "payoff", "[payoff] of partner"),
        ("(them.getPayoff() - getPayoff())/b", "getPayoff()", "them.getPayoff()"),
        ("(nb->w - w)/b", "w", "nb->w"),
        ("(W(j) - W(i))/b", "W(i)", "W(j)"),
        ("(sum(W(:, j)) - sum(W(:, i)))/b", "sum(W(:, i))", "sum(W(:, j))"),
        ("(x[j] - x[i])/b", "x[i]", "x[j]"),
        ("(_theirs - _mine)/b", "_mine", "_theirs"),
    ],
)
def test_names_are_declared_as_code_spells_them(pasted, own, other):
    assert Rule(pasted, own=own, other=other).formula == parse("(y - x)/b")


@pytest.mark.parametrize("spelling", ["self.beta", "beta"])
def test_an_attribute_is_a_parameter_under_either_name(spelling):
    names = {"own": "self.w", "other": "other.w"}
    assert Rule("self.beta*other.w", set={spelling: 2}, **names) == Rule("2*y")
    assert Rule("self.beta*other.w", where=f"{spelling} > 0", **names) == Rule("beta*y", where="beta > 0")


def generated_block(draw, margin):
    for _ in range(draw.randint(1, 2)):
        if len(margin) < 6 and draw.random() < 0.5:
            for word in ["if", "elif", "else"][: draw.randint(1, 3)]:
                condition = draw.choice([" y > x", " q < y", " x == y or q > 1"]) if word != "else" else ""
                yield f"{margin}{word}{condition}:"
                yield from generated_block(draw, margin + "  ")
        else:
            yield f"{margin}q {draw.choice(['+=', '-=', '*=', '= x*q -'])} {draw.choice(['x', 'y - x', 'b'])}"


@pytest.mark.parametrize("seed", range(25))
def test_generated_programs_agree_with_python(seed):
    program = "\n".join(["  q = y", *generated_block(random.Random(seed), "  "), "  return q"])
    scope = {}
    exec(f"def rule(x, y, b):\n{program}", scope)  # noqa: S102
    assert values(Rule(program.strip()).formula) == [scope["rule"](**point) for point in POINTS]


def test_a_program_on_the_command_line(cli):
    program = "lead = mate$w - me$w\nrunif(1) < lead/2"
    result = cli("check", program, "--own", "me$w", "--other", "mate$w", "--payoffs", "0..2")
    assert (result.exit_code, "clip((y - x)/2, 0, 1)" in result.stdout) == (0, True)


def test_a_learner_may_update_her_chance():
    rule = Rule("step = b*paid\nself.q[a] += step*(1 - self.q[a])", own="paid", chance="self.q[a]")
    assert rule.formula == parse("p + b*x*(1 - p)")


def test_statements_cannot_get_round_the_limit_on_size():
    assert "limit" in refusal("q = x + y\n" + "q *= q\n" * 40).cause
    assert "limit" in refusal("q = 0\n" + "if y > x:\n  q += 1\n" * 40).cause


def test_in_netlogo_a_hyphen_does_not_subtract():
    rule = Rule("(their-pay - my-pay) / my-pay-range", own="my-pay", other="their-pay")
    assert rule.formula == parse("(y - x)/my_pay_range")


@pytest.mark.parametrize(
    ("pasted", "options", "culprit"),
    [
        ("other.w - self.w", {"own": "self.w"}, "other.w"),
        ("nb.fitness - self.w", {"own": "self.w"}, "nb.fitness"),
        ("(b.w - a.w)/max(a.k, b.k)", {"own": "a.w", "other": "b.w"}, "a.k"),
        ("(b.w - a.w)/c.w", {"own": "a.w", "other": "b.w"}, "c.w"),
        ("(y - x)/degree[i]", {}, "degree[i]"),
        ("(y - x)*self.x", {}, "self.x"),
        ("(y - x)*self.b/b", {}, "self.b"),
    ],
)
def test_what_may_vary_is_not_taken_for_a_constant(pasted, options, culprit):
    place = refusal(pasted, **options).place
    assert pasted[place.start : place.end] == culprit


def test_a_new_function_takes_no_name_from_a_saved_rule():
    assert Rule("cos*cos(y)").parameters == ("cos",)


def test_a_declared_name_is_one_name():
    assert "needs a name" in refusal("a+b*y", own="a+b").cause


NUMPY = st.recursive(
    st.sampled_from(["x", "y", "1", "2", "(y>x)", "(y>=x)", "(x>0)"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                "{}+{}",
                "{}*{}",
                "({}+{})",
                "({}&{})",
                "{}|{}",
                "({}>{})",
                "~{}*{}",
                "(~{})+{}",
                "np.maximum({},{})",
                "np.where({},{},1)",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)


@settings(max_examples=300)
@given(NUMPY)
def test_what_is_accepted_agrees_with_numpy(formula):
    formula = f"np.abs({formula})"
    grid = {key: np.array([float(point[key]) for point in POINTS]) for key in "xy"}
    try:
        expected = eval(formula, {"np": np, **grid}) + 0 * grid["x"]  # noqa: S307
        rule = Rule(formula)
    except (TypeError, InputError):
        return
    assert list(map(float, values(rule.formula))) == pytest.approx(expected)


def test_proof_files_are_not_pasted_code():
    assert parse("0 < u <= 1 ? 1/2 : 2d", "proof") == parse("1/2 if 0 < u <= 1 else 2*d", "proof")
    assert parse("sin(u) + cos", "proof").args[0].op == "apply"


X, Y = sympy.symbols("x y")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (sympy.ceiling(3 * Y) + sympy.sign(Y - X), "ceil(3*y) + sign(y-x)"),
        (sympy.Heaviside(Y - X) + sympy.Heaviside(X - Y, 0), "(y>x) + (y==x)/2 + (x>y)"),
        (sympy.sinh(Y) * sympy.cosh(X), "sinh(y)*cosh(x)"),
        (sympy.atan(Y) / sympy.pi + sympy.erfc(X), "atan(y)/math.pi + 1 - erf(x)"),
        (sympy.Max(Y - X, 0) / 7.0, "max(y-x, 0)/7"),
        ((Y + 2) / 0.3 + 0.1 * 3 * X / 1e9, "(y+2)/0.3 + 3e-10*x"),
        (0.123456789012345 * Y, "0.123456789012345*y"),
    ],
    ids=str,
)
def test_sympy_means_what_the_text_does(expression, text):
    assert values(Rule(expression).formula) == values(parse(text))


def test_a_float_in_sympy_does_not_spoil_a_rule():
    assert check(sympy.Max(Y - X, 0) / 7.0, payoffs=(-2, 5)).verdict == "improving"


def test_an_unknown_sympy_function_is_not_one_of_ours():
    assert "nothing for" in refusal(sympy.Function("exp")(Y)).cause


@pytest.mark.parametrize(
    ("own", "other", "copying", "reverse"),
    [
        ("w[a]", "w[b]", "s[a] = s[b]", "s[b] = s[a]"),
        ("w[j]", "w[i]", "s[j] = s[i]; changes = changes + 1", "s[i] = s[j]"),
        ("self.w", "self.mate.w", "self.s = self.mate.s", "self.mate.s = self.s"),
        ("a", "b", "s(i) = s(i + 1);", "s(j) = s(i);"),
        ("pi_a", "pi_b", "old = s[i]; s[i] = s[j]", "s[j] = s[i]"),
    ],
)
def test_who_copies_is_told_by_the_names_of_the_payoffs(own, other, copying, reverse):
    test = f"if random() < {other} - {own}:\n    "
    assert Rule(test + copying, own=own, other=other) == Rule("clip(y - x, 0, 1)")
    assert "copies the sampler" in refusal(test + reverse, own=own, other=other).cause
