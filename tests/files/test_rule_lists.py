import pytest

from symbolic.errors import InputError
from whyimitate.files.rule_lists import read_rules


@pytest.mark.parametrize(
    "content",
    [
        "max(y - x, 0)\n\n# a remark\ny\n",
        'Our rules\n\nRule,,\n"max(y - x, 0)",,\ny,,\n',
        'sep=,\nrule,note\n"max(y - x, 0)",good\ny,plain\n',
        "Our rules\nName;Formula\nproportional;max(y - x, 0)\nobserving;y\n",
        "rule\tformula\nproportional\tmax(y - x, 0)\nobserving\ty\n",
    ],
)
def test_lists_and_tables_give_the_same_rules(saved, content):
    rules, lines = read_rules(saved(content)), content.split("\n")
    assert [text for _, text in rules] == ["max(y - x, 0)", "y"]
    assert all(text in lines[number - 1] for number, text in rules)


def test_a_parameter_is_not_taken_for_a_header(saved):
    assert read_rules(saved("y\nmin(1, rule, y)")) == [(1, "y"), (2, "min(1, rule, y)")]


@pytest.mark.parametrize(
    ("content", "message"),
    [("rule\n", "no rules"), ("name,rule\na,max(y - x, 0)\n", "csv:2:1: this row has 3 entries")],
)
def test_a_list_that_cannot_serve_is_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_rules(saved(content))
