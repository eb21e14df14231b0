"""Code that works out her next action is read as the chance that it is the sampled one."""

import random
import time
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import pytest

from symbolic.errors import InputError
from symbolic.language.exact import value_at
from whyimitate import Rule, check

QUARTERS = [Fraction(n, 4) for n in range(5)]
POINTS = [{"x": x, "y": y, "i": 1, "j": j} for x, y, j in product(QUARTERS, QUARTERS, (1, 2))]
OBJECTS = {"own": "me.pay", "other": "nb.pay"}


def values(rule):
    return [value_at(rule.formula, point) for point in POINTS]


@pytest.mark.parametrize(
    ("code", "own", "other", "plain"),
    [
        ("if w[b] > w[a]: strat[a] = strat[b]", "w[a]", "w[b]", "y > x"),
        ("if (w(b) > w(a))\n  return move(a);\nelse\n  return move(b);", "w(a)", "w(b)", "y <= x"),
        ("return herPay > myPay ? herAction : myAction;", "myPay", "herPay", "y > x"),
        ("if mate-pay > my-pay [set move [move] of mate]", "my-pay", "mate-pay", "y > x"),
        ("her_move if random() < her_pay else my_move", "my_pay", "her_pay", "y"),
        ("my_move if random() > her_pay else her_move", "my_pay", "her_pay", "y"),
        ("my_move if random() < my_pay else her_move", "my_pay", "her_pay", "1 - x"),
        (
            "if (b.getPay() >= getPay()) { return b.getMove(); } return getMove();",
            "getPay()",
            "b.getPay()",
            "y >= x",
        ),
        ("if ([pay] of mate) > pay [\n  set move ([move] of mate)]", "pay", "[pay] of mate", "y > x"),
        (
            "set next-move ifelse-value (random-float 1 < [pay] of mate)\n  [[move] of mate]\n  [move]",
            "pay",
            "[pay] of mate",
            "y",
        ),
        (
            "if nb.pay > me.pay:\n  me.move = nb.move\nelif random() < nb.pay:\n  me.move = nb.move",
            "me.pay",
            "nb.pay",
            "1 if y > x else y",
        ),
        (
            "me.next_move = nb.move\nif nb.pay < me.pay:\n  me.next_move = me.move",
            "me.pay",
            "nb.pay",
            "y >= x",
        ),
        (
            "if me.move != nb.move and random() < nb.pay: me.move = nb.move",
            "me.pay",
            "nb.pay",
            "y if i != j else 0",
        ),
        ("if random() < nb.pay:\n  me.move = nb.move\n  changes += 1", "me.pay", "nb.pay", "y"),
    ],
)
def test_a_choice_is_a_chance_of_copying(code, own, other, plain):
    assert values(Rule(code, own=own, other=other)) == values(Rule(plain))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("if me.pay > nb.pay: nb.move = me.move", "copies the sampler"),
        ("nb.next_move = me.move if me.pay > nb.pay else nb.move", "copies the sampler"),
        ("if luck < nb.pay - me.pay: me.move = nb.move", "could be a random number"),
        ("if nb.pay > me.pay: me.move = 1 - nb.move", "neither of the two"),
        ("nb.move if nb.pay > me.pay else 0", "neither of the two"),
        ("if me.move == 0 and nb.pay > me.pay: me.move = nb.move", "which action"),
        ("(nb.pay - me.pay)*me.move", "looks like an action"),
    ],
)
def test_what_is_no_plain_copying_is_refused(code, cause):
    with pytest.raises(InputError, match=cause):
        Rule(code, **OBJECTS)


def test_a_threshold_with_a_range_is_a_constant():
    rule = Rule("if nb.pay - me.pay > gap: me.move = nb.move", where="gap > 0", **OBJECTS)
    assert rule.parameters == ("gap",)


def generated_block(draw, margin):
    for _ in range(draw.randint(1, 2)):
        for word in ["if", "elif", "else"][: draw.randint(1, 3)]:
            tests = ["nb.pay > me.pay", "me.pay < 0.5", "luck < nb.pay", "luck > me.pay", "nb.pay == 1"]
            header = f"{margin}{word}{'' if word == 'else' else ' ' + draw.choice(tests)}:"
            step = draw.choice(["return nb.move", "return me.move", "me.move = nb.move"])
            if len(margin) < 4 and draw.random() < 0.3:
                yield header
                yield from generated_block(draw, margin + "  ")
            else:
                yield header + draw.choice([" ", f"\n{margin}  "]) + step


def test_generated_choices_agree_with_python():
    accepted = 0
    for seed in range(150):
        body = "\n".join(generated_block(random.Random(seed), "  ")) + "\n  return me.move"
        start = "luck = random()\n  " if "luck" in body else ""
        try:
            rule = Rule(start + body.strip(), **OBJECTS)
        except InputError:
            continue
        if "nb.move" not in body:
            continue
        accepted += 1
        scope = {}
        exec(f"def choose(me, nb, luck):\n{body}", scope)  # noqa: S102
        for x, y in product(QUARTERS, repeat=2):
            copies = sum(
                scope["choose"](SimpleNamespace(pay=x, move=0), SimpleNamespace(pay=y, move=1), n / 8)
                for n in (1, 3, 5, 7)
            )
            assert value_at(rule.formula, {"x": x, "y": y}) == Fraction(copies, 4), body
    assert accepted > 50


def test_sigma_has_no_case_that_is_already_settled():
    assert " if " not in str(check("clip((y - x)/spread, 0, 1) if y > x else 0").sigma)


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ("me.move = 2", "without copying"),
        ("me.move = 1 - nb.move", "without copying"),
        ("me.move = not nb.move", "without copying"),
        ("me.plays = 1", "without copying"),
        ("copies = False", "without copying"),
        ("me.move = nb.move\nme.move = mutated(me.move)", "without copying"),
        ("nb.move = leader.move", "copies the sampler"),
    ],
)
def test_what_follows_a_random_test_must_be_able_to_be_copying(block, cause):
    with pytest.raises(InputError, match=cause):
        Rule(f"if random() < nb.pay:\n  {block}", **OBJECTS)


@pytest.mark.parametrize(
    "block", ["copies = 1", "me.adopt(nb)\n  me.changes += 1", "me.move = nb.move\n  me.age = 0"]
)
def test_copying_may_set_a_flag_or_keep_a_count(block):
    assert values(Rule(f"if random() < nb.pay:\n  {block}", **OBJECTS)) == values(Rule("y"))


def test_the_left_neighbour_is_not_the_right_one():
    assert Rule("if w[a+1] > w[a]: move[a] = move[a+1]", own="w[a]", other="w[a+1]") == Rule("y > x")
    with pytest.raises(InputError, match="give only its condition"):
        Rule("if w[a+1] > w[a]: move[a] = move[a-1]", own="w[a]", other="w[a+1]")


def test_a_fault_in_the_test_is_named_before_the_return_that_follows_it():
    with pytest.raises(InputError, match="unknown function 'odds'"):
        Rule("if random() < odds(nb.pay - me.pay):\n  return nb.move\nreturn me.move", **OBJECTS)


@pytest.mark.parametrize(
    ("code", "plain"),
    [
        ("if random.uniform(0.0, 1.00) < y:", "y"),
        ("let c y ; set c c / 2\nif random-float 1 < c", "y"),
        ("c = y; % c = c/2;", "y"),
        ("% 概率\nc = y;", "y"),
        ("c = y; //halved?\nc = c/2;", "y/2"),
        ("auto c = 4.0; return static_cast<double>(y)/c;", "y/4"),
        ("c = 0;\nif (y > x)\n  c = y;\n  c = c/2;\nend", "y/2 if y > x else 0"),
        ("c = 0;\nif (y > x) {\n  if (x > 0) c = y;\n}\nelse c = x;", "x if y <= x else y if x > 0 else 0"),
    ],
)
def test_code_means_what_it_does_in_its_own_language(code, plain):
    assert values(Rule(code)) == values(Rule(plain))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("if random.uniform(0, 10) < y:", "such a random number"),
        ("runif(1, 0, 10) < y", "such a random number"),
        ("rand(Bool, 1) < y", "such a random number"),
        ("double luck = rand(); return luck < y;", "such a random number"),
        ("c = 0;\nif (y > x)\n  if (x > 0) c = y;\nelse c = x;", "in braces"),
        ("c = 0;\nif (y > x)\n  c = y;\n  c = c/2;", "in braces"),
        ("if (y > x)\n  c = y;\nelse\n  c = x;\n  c = c/2;", "in braces"),
        ("int n = 4; return y*(1/n);", "whole number"),
        ("auto n = 4; return y*(1/n);", "whole number"),
        ("bool leads = y - x; return 0.5*leads;", "not a condition"),
        ("y % n in (0, 1)", "remainder"),
        ("double c = y;; c = c/2;", "unexpected ';'"),
        ("c = y;\n#ifdef SLOW\nc = c/2;\n#endif", "compiler skips"),
    ],
)
def test_code_that_would_be_misread_is_refused(code, cause):
    with pytest.raises(InputError, match=cause):
        Rule(code)


def test_a_long_run_of_spaces_in_a_condition_is_read_at_once():
    start = time.process_time()
    assert Rule("if y" + " " * 19_000 + "> x: return 1\nreturn 0") == Rule("y > x")
    assert time.process_time() - start < 2
