"""The checks behind the lessons can fail."""

from fractions import Fraction

import pytest

from symbolic.conditions.outcome import Domain
from symbolic.errors import InternalError
from whyimitate.render.sentences import formula, words
from whyimitate.render.text import plain
from whyimitate.teaching.working import require_proof, worked

UNIT = Domain({"x": (Fraction(0), Fraction(1))})


def lines(*texts):
    return [(formula(text), "a reason") for text in texts]


def test_each_step_names_its_evidence():
    steps = worked("g", *lines("abs(x) + x", "2*x", "x + x"), domain=UNIT).steps
    assert [step.evidence for step in steps] == ["definition", "solver", "cancellation"]
    assert [
        step.evidence for step in worked("g", *lines("1/2 + a"), known={"g": 1, "a": Fraction(1, 2)}).steps
    ] == ["exact arithmetic"]


@pytest.mark.parametrize(
    ("texts", "known"),
    [
        (("1/2 + 1/3", "2/5"), {}),
        (("abs(x)", "x"), {}),
        (("1 + 1", "2"), {"g": 3}),
        (("a + 1", "2"), {"a": 2}),
    ],
)
def test_a_wrong_step_stops_the_page(texts, known):
    with pytest.raises(InternalError, match="a check of the teaching material failed"):
        worked("g", *lines(*texts), known=known)


def test_a_false_claim_stops_the_page():
    with pytest.raises(InternalError):
        require_proof(formula("x^2 >= x"), UNIT)


def test_a_value_is_never_read_as_markup():
    assert plain(words("$x^2$ is `{}` or {}", "$y$")) == "x^2 is {} or $y$"
