import pytest

from symbolic.language.latex import name_to_latex, to_latex
from symbolic.language.parser import parse


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("y - x", "y - x"),
        ("a - (b - c)", "a - (b - c)"),
        ("(a + b)*(c - d)", r"(a + b)\,(c - d)"),
        ("a*-b", r"a\,(-b)"),
        ("-a*b", r"-a\,b"),
        ("(-2)^2", "(-2)^{2}"),
        ("(a^b)^c", "(a^{b})^{c}"),
        ("(1/2)^2", r"\left(\frac{1}{2}\right)^{2}"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("max(y - x, 0)", r"\max(y - x, 0)"),
        ("sum(i: a)*b", r"\left(\sum_{i} a\right)\,b"),
        ("sum(i: a)/N", r"\frac{1}{N}\,\sum_{i} a"),
        ("sum(i: a)/N*b", r"\left(\frac{1}{N}\,\sum_{i} a\right)\,b"),
        ("[i = j]", r"\mathbf{1}[i = j]"),
        ("(a < 1 or b < 1) and c = 0", r"(a < 1 \text{ or } b < 1) \text{ and } c = 0"),
    ],
)
def test_brackets_keep_the_meaning_and_terms_keep_their_order(text, latex):
    assert to_latex(parse(text, "proof")) == latex


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("sigma_ij", r"{\sigma}_{\mathit{ij}}"),
        ("p1", "p_{1}"),
        ("pi_bar", r"\bar{{\pi}}"),
        ("λ", r"{\lambda}"),
        ("input", r"\mathit{input}"),
    ],
)
def test_names(name, latex):
    assert name_to_latex(name) == latex


def test_a_notation_applies_only_where_the_arguments_fit():
    notation = {"F": "F_{#1#2}^{#3}"}
    assert to_latex(parse("F(i, j, k)^2 + F(i)", "proof"), notation) == "(F_{ij}^{k})^{2} + F(i)"
