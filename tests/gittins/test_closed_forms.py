from fractions import Fraction as F
from itertools import product
from random import Random

import pytest
import sympy

from symbolic.gittins.arm import box_arm
from symbolic.language.algebra import cancels
from symbolic.language.exact import holds_at, value_at
from symbolic.language.parser import parse
from symbolic.language.terms import as_term
from tests.gittins.samples import random_arm
from whyimitate import InputError, gittins_indices, gittins_pandora, recheck

GRID = [F(-2), F(0), F(1, 4), F(1, 2), F(9, 10), F(1), F(3)]


def assert_right_throughout(result, names):
    """Wherever the arm is one, some case applies, and every case that applies is right."""
    checked = 0
    for values in product(GRID, repeat=len(names)):
        point = dict(zip(names, values, strict=True))

        def at(entries, point=point):
            return tuple(value_at(as_term(entry), point) for entry in entries)

        if holds_at(result.domain, point):
            exact = gittins_indices(
                list(map(at, result.transitions)), at(result.rewards), *at([result.discount])
            )
            assert {at(case.indices) for case in result.cases if holds_at(case.condition, point)} == {
                exact.indices
            }
            assert at(result.indices) == exact.indices
            assert at(result.retirement_values) == exact.retirement_values
            checked += 1
    assert checked >= 3


def test_the_order_changes_with_the_discount():
    rows = [[0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0], [0, 0, "1/2", "1/2"]]
    result = gittins_indices(rows, [1, 4, 0, 2], sympy.Symbol("d"))
    assert {str(case.condition) for case in result.cases} == {"d >= 1/2", "d <= 1/2"}
    assert_right_throughout(result, ["d"])
    (case,) = gittins_indices(rows, [1, 4, 0, 2], "d", where="d > 0.6").cases
    assert cancels(case.indices[0] - parse("(1 + 4*d)/(1 + d)"))


@pytest.mark.parametrize("seed", range(6))
def test_a_symbolic_discount(seed):
    arm = random_arm(Random(seed), 5)
    assert_right_throughout(gittins_indices(arm.transitions, arm.rewards, "d"), ["d"])


@pytest.mark.parametrize(
    ("transitions", "rewards", "discount", "where", "names"),
    [
        ([[0, "p", "1-p"], [0, 1, 0], [0, 0, 1]], ["p*v", "v", 0], "d", None, "pvd"),
        ([["1/a", "1-1/a"], [1, 0]], ["1/b", 1], "1/2", None, "ab"),
        ([["a/(a+b)", "b/(a+b)"], [0, 1]], [1, "a"], "1/2", None, "ab"),
        ([[0, 1], [1, 0]], ["a", "b"], "1/2", "a == b", "ab"),
        ([[0, 1], [1, 0]], ["a^2", 0], "1/2", None, "a"),
    ],
)
def test_symbolic_entries(transitions, rewards, discount, where, names):
    assert_right_throughout(gittins_indices(transitions, rewards, discount, where=where), names)


@pytest.mark.parametrize(
    ("transitions", "rewards", "where", "message"),
    [
        ([["p", "q"], [0, 1]], [1, 2], None, "sums to p \\+ q"),
        ([["p", "1-p"], [0, 1]], [1, 2], "p > 2", "no values of the names"),
        ([["p", "1-p"], [0, 1]], [1, 2], "r > 2", "has the name 'r'"),
        ([[1]], ["exp(a)"], None, "whole powers"),
        ([[1]], ["1/(a-a)"], None, "divides by 0"),
        ([[1]], ["(a-a)^-2"], None, "divides by 0"),
        ([[1]], ["a + 0^-1"], None, "divides by 0"),
        ([[1]], [1], "a > 0", "the arm has none"),
        ([[1] + [0] * 12] * 13, ["a"] * 13, None, "limit of 12"),
    ],
)
def test_bad_input(transitions, rewards, where, message):
    with pytest.raises(InputError, match=message):
        gittins_indices(transitions, rewards, "1/2", where=where)


def test_formulas_are_written_plainly():
    result = gittins_indices([[1]], ["a - 2"], "9/10")
    assert (str(*result.indices), str(*result.retirement_values)) == ("a - 2", "10*(a - 2)")


def test_running_out_of_time_is_undecided():
    result = gittins_indices([[0, 1], [1, 0]], ["a", "b"], "d", timeout=1e-6)
    assert (result.verdict, result.indices, result.exit_status) == ("undecided", (), 3)
    assert "Undecided" in str(result)


def test_pandoras_formulas():
    box = gittins_pandora()
    assert cancels(box.index - parse("p*v/(1 - delta + p*delta)"))
    assert box.limit == parse("v")
    assert gittins_pandora("v", "p", "1/2").limit == parse("p")


@pytest.mark.parametrize(("chance", "discount"), list(product([F(0), F(1, 3), F(1)], [F(0), F(9, 10)])))
def test_pandora_agrees_with_elimination(chance, discount):
    def index(arm, factor=discount):
        return gittins_indices(arm.transitions, arm.rewards, factor).indices[0]

    arm = box_arm(chance, F(5))
    box = gittins_pandora(chance, 5, discount, rival_chance="1/2")
    assert (box.index, box.retirement_value) == (index(arm), index(arm) / (1 - discount))
    assert box.value_of_experimenting == index(arm) - 5 * chance
    assert box.lead_over_rival == index(arm) - index(box_arm(F(1, 2), 10 * chance))
    assert abs(box.limit - index(arm, 1 - F(1, 10**9))) < 1e-7


@pytest.mark.parametrize("arguments", [(2, 1, 0.5), (0.5, -1, 0.5), (0.5, 1, 1)])
def test_pandora_refuses_what_is_no_box(arguments):
    with pytest.raises(InputError):
        gittins_pandora(*arguments)


@pytest.mark.parametrize(
    ("chance", "prize", "discount", "limit"),
    [
        ("1-delta", 1, "delta", "1/2"),
        ("1/2", "1-delta", "delta", "0"),
        ("1-d", "v", "d", "v/2"),
        ("(1-delta)^2", "1/(1-delta)", "delta", "1"),
        ("r", 1, "1/(1+r)", "1/2"),
        ("2/n", 1, "1-1/n", "2/3"),
        ("1-delta", "M", "d", "M"),
        ("1-delta", "p", "1/2", "p"),
        ("p-p", "v", "delta", "0"),
    ],
)
def test_what_shares_a_name_with_the_discount_moves_with_it(chance, prize, discount, limit):
    box = gittins_pandora(chance, prize, discount)
    assert cancels(as_term(box.limit) - parse(limit))
    assert recheck(box).valid


def test_a_limit_is_given_only_where_there_is_one():
    unbounded, ambiguous = gittins_pandora("1/2", "1/(1-delta)"), gittins_pandora("1-a", 1, "a*b")
    assert (unbounded.limit, unbounded.why_no_limit) == (None, "unbounded")
    assert (ambiguous.limit, ambiguous.why_no_limit) == (None, "ambiguous")
    assert "1, if a != 0" in str(gittins_pandora("1 - delta + a*delta", 1))


@pytest.mark.parametrize("word", ["p", "v", "delta", "q", "M", "m", "E", "S"])
def test_our_own_letters_are_names_like_any_other(word):
    def results(w):
        box = gittins_pandora(f"1/(1+{w})", f"{w}+1", "1/2", rival_chance=f"{w}/3")
        arm = gittins_indices([[f"1-{w}", w], [0, 1]], [w, 1], f"{w}/2")
        formulas = [box.index, box.limit, box.lead_over_rival, *arm.indices, *arm.retirement_values]
        return [value_at(as_term(formula), {w: F(1, 3)}) for formula in formulas]

    assert results(word) == results("z")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("p", "delta - 1"), "no values of the names"),
        (("2 + p - p",), "no values of the names"),
        (("(a+b+c+d)^30",), "could pass the limit"),
        (("1 - δ",), "delta and δ are two names"),
        (("p^1000",), "could pass the limit"),
    ],
)
def test_pandora_refuses_impossible_and_huge_formulas(arguments, message):
    with pytest.raises(InputError, match=message):
        gittins_pandora(*arguments)
