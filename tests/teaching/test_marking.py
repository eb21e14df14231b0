import csv
import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

import whyimitate
from symbolic.errors import InputError
from tests.teaching.test_exercises import improvement

RELEASED_KEY = Path(__file__).with_name("key_0_1_0.json")
RELEASED = {e["kind"]: e for e in json.loads(RELEASED_KEY.read_text())["exercises"]}
HEADER = "student,variant,number,answer\n"


def marked(kind, expected, answer):
    key = {"format": 1, "exercises": [{**RELEASED[kind], "number": 1, "answer": expected}]}
    (mark,) = whyimitate.mark([{"student": "A", "variant": 1, "number": 1, "answer": answer}], key).marks
    return mark


# The kind, the key's answer, answers that pass, and answers that do not.
CASES = [
    (
        "index",
        "11/8",
        "22/16 | 1.375 | 1,375 | 137.5% | 1 3/8 | 1⅜ | 3/2 - 1/8 | m = 11/8 | =11/8 | $\\frac{11}{8}$",
        "1.38 | 1.3750000000000001 | 3/8 | -11/8 | m | p*v | 11/8; 2 | 11/8 or 1 | 1/0 | x - x + 11/8",
    ),
    (
        "improvement",
        "-1/150",
        "−1/150 | -(1/10)^2*2/3 | '-1/150 | EIP = -2/300 | The answer is -1/150. | -1/150 ≈ -0.0067 "
        "| -1/150 (about -0.007) | -0.006666666666666667 | -0,00666666666666667",
        "1/150 | EIP | -0.0067 | 0 | the answer is not -1/150 | -1/15 ≈ -0.0067 | -0.006666666666667 "
        "| -0.006666666666766667 | 0.006666666666666667",
    ),
    (
        "classify",
        "improving; 1/2",
        "Improving, sigma = 0.5 | improving with σ = 2/4 | improving 1/2 | Improving (sigma = 1/2) "
        "| improving with sigma 1/2 | improving; σ: 0,5 | yes, improving, σ = 1/2",
        "improving | improving; 1 | not improving; 1/2 | 1/2 | improving; sigma | no improving; 1/2",
    ),
    (
        "classify",
        "not_improving",
        "Not improving | non-improving | It is a rule, but not improving | isn’t improving",
        "improving | not a rule | no, not a rule | yes, a rule and it's improving "
        "| not improving or not a rule",
    ),
    (
        "parameters",
        "0 <= s <= 1/6",
        "[0, 1/6] | s ∈ [0; 1/6] | s >= 0 and 6*s <= 1 | 1/6 ≥ s ≥ 0 | s>=0, s<=1/6 | 0 \\le s \\leq 1/6",
        "0 < s <= 1/6 | [0, 1/6) | s <= 1/6 | 0 <= s <= 1/6 or s == 99 | 0 <= s <= 1/6 and s != 1/7 | s == s "
        "| 0 <= s*(1 - x) + 1/4*max(x, y) + 7/12 <= 1 | 0 <= 1 | 1/6 | 0 <= s <= 1/6 or s*s == 2",
    ),
    ("parameters", "s == 1/4", "s = 0.25 | 1/4 | [1/4, 1/4] | s = 0,25 | 0,25 | s = 25%", "s >= 1/4 | 0"),
    ("parameters", "s == 1/4", "only s = 1/4 | {1/4} | 1/4 =< s =< 1/4", "{0, 1/4} | only 0"),
    ("faulty-step", "step 5; 1/150", "step 5 is wrong, should be 1/150", "step 5 is right, should be 1/150"),
    ("faulty-step", "step 5; 1/150", "5, 2/300 | Step 5: EIP = 1/150", "step 5 | step 4; 1/150 | 5; EIP"),
    (
        "switching",
        "3/8; 1",
        "0.375, 1 | 0,375; 1 | 3/8 and 1 | (3/8, 1) | 3/8; 1; | first: 3/8, second: 1",
        "second: 3/8, first: 1 | 1; 3/8 | 3/8 | 3/8; 1; 1",
    ),
    ("greedy", "10 < 349/25", "13.96 > 10 | 10; 349/25", "10 < 11 | 1 < 2 | 10 > 349/25 | V_greedy < V"),
    (
        "boxes",
        "2, 1, 3",
        "2 1 3 | 2 > 1 > 3 | box 2, then 1, then 3 | (2;1;3)",
        "1, 2, 3 | 2, 1 | 2, 1, 3, 1",
    ),
    (
        "break",
        RELEASED["break"]["answer"],
        "0:1/3, 1:2/3; 0.75 | 1/4; 0:2/3, 1:1/3 | arm 1: 1/4; arm 2: (0:2/3, 1:1/3)",
        "1/2; 0:1/2, 1:1/2 | 0; 1 | 3; 0:1/3, 4:2/3 | 3/4; 0:1/3, 1:1/3 | 3/4 | x; 0:q, 1:1-q",
    ),
]


@pytest.mark.parametrize(("kind", "expected", "right", "wrong"), CASES)
def test_equivalent_forms_pass_and_no_others(kind, expected, right, wrong):
    assert [a for a in right.split(" | ") if not marked(kind, expected, a).correct] == []
    assert [a for a in wrong.split(" | ") if marked(kind, expected, a).correct] == []


def test_a_released_key_passes_its_answers_and_not_its_questions():
    for field, correct in (("answer", True), ("question", False)):
        rows = [{**e, "student": "A", "answer": e[field]} for e in RELEASED.values()]
        assert {mark.correct for mark in whyimitate.mark(rows, RELEASED_KEY).marks} == {correct}


def test_a_bandit_passes_exactly_when_it_harms_the_rule_that_was_set():
    random, key, rows, harms = Random(1), whyimitate.exercises("break", variants=6, seed=3), [], []
    for e in key.exercises * 25:
        rule, chance = e.given["rule"], Fraction(random.randint(1, 9), 10)
        low, high = rule.interval
        arms = [str(low + Fraction(random.randint(1, 7), 8)), f"{low}:{chance}, {high}:{1 - chance}"]
        rows.append({"student": "A", "variant": e.variant, "number": 1, "answer": "; ".join(arms)})
        harms.append(improvement(rule, whyimitate.Bandit(arms), (1, 1)) < 0)
    assert [mark.correct for mark in whyimitate.mark(rows, key).marks] == harms
    assert set(harms) == {True, False}


def test_a_copied_bandit_passes_only_its_own_question():
    key = whyimitate.exercises("break", variants=12)
    rows = [
        {"student": source.variant, "variant": e.variant, "number": 1, "answer": source.answer}
        for source in key.exercises
        for e in key.exercises
    ]
    passed = [(mark.student, mark.variant) for mark in whyimitate.mark(rows, key).marks if mark.correct]
    assert passed == [(str(variant), variant) for variant in range(1, 13)]


@pytest.mark.parametrize(
    "answer",
    [
        "9^9^9^9",
        "((2^99)^99)^99",
        "exp(exp(exp(99)))",
        "sqrt(2 + sqrt(3 + sqrt(5 + sqrt(7))))",
        "1e999999999",
        "polyroot(t^99 - 2, 1)",
        "(" * 200,
        "1+" * 9000,
        "0 <= (s + 1)^99999",
        "__import__('os')",
        "18-Jul",
    ],
)
def test_an_answer_that_would_be_slow_is_unreadable(answer):
    for kind, e in RELEASED.items():
        for text in (answer, f"{answer}; {answer}"):
            assert not marked(kind, e["answer"], text).correct
    assert marked("index", "1", answer).reason.startswith("unreadable")


def test_a_bad_row_costs_only_itself(cli, tmp_path):
    rows = "A,1,12,27/5\nA,1,14,2, 1, 3\nA,1,2,)(\nA,1,3\nB,9,12,27/5\nB,one,x,1\nB,01,12.0,1\nb,1,12,5.4\n"
    (tmp_path / "answers.csv").write_text(HEADER + rows)
    outcome = cli("mark", tmp_path / "answers.csv", "--key", RELEASED_KEY, "--json")
    data = json.loads(outcome.stdout)
    assert outcome.exit_code == 0
    assert [mark["correct"] for mark in data["marks"]] == [1, 1, 0, 0, 0, 0, 0, 1]
    assert list(data["marks"][1].values()) == ["A", 1, 14, "2,1,3", True, "agrees with the key"]
    assert [(total["student"], total["total"]) for total in data["totals"]] == [("A", 2), ("B", 1)]
    assert "the last counts" in cli("mark", tmp_path / "answers.csv", "--key", RELEASED_KEY).stdout


def test_a_row_for_each_student_is_marked_as_a_row_for_each_answer(tmp_path):
    rows = '9:00,A,1,"2, 1, 3",5\n9:01,B,1,,5.4\n'
    (tmp_path / "wide.csv").write_text("Time,Name,Variant,Q14,Exercise 12: index\n" + rows)
    (tmp_path / "long.csv").write_text(HEADER + 'A,1,Q14,"2, 1, 3"\nA,1,12,5\nB,1,14,\nB,1,12,5.4\n')
    wide, long = (whyimitate.mark(tmp_path / name, RELEASED_KEY).marks for name in ("wide.csv", "long.csv"))
    assert wide == long
    assert [mark.correct for mark in wide] == [True, False, False, True]


def test_an_unreadable_answer_is_told_its_form():
    assert marked("index", "1", "roughly 1").reason == "unreadable: it must be one number"


@pytest.mark.parametrize("options", [[], ["--by-student"]])
def test_a_students_text_is_no_formula_in_the_sheet(cli, tmp_path, options):
    (tmp_path / "answers.csv").write_text(HEADER + "=1+1,1,12,@SUM(A1)\n+B,=A1,-A1,-2+3\n")
    cli("mark", tmp_path / "answers.csv", "--key", RELEASED_KEY, "--output", tmp_path / "m.csv", *options)
    _, *rows = csv.reader((tmp_path / "m.csv").read_text().splitlines())
    assert rows[0][0] == "'=1+1"
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


@pytest.mark.parametrize(
    ("answers", "key", "cause"),
    [
        ("who,what\nA,1\n", RELEASED_KEY.read_text(), "no header with student"),
        ("name,variant,Q1,Q1 points\nA,1,1,1\n", RELEASED_KEY.read_text(), "answers to exercise 1"),
        (HEADER + "A,1,1,1\n", "variant,exercise,kind,answer\n", "not a key of exercises"),
        (HEADER + "A,1,1,1\n", '{"format": 1, "kind": "check"}', "not a key of exercises"),
        (HEADER + "A,1,1,1\n", RELEASED_KEY.read_text().replace('"27/5"', '"x"'), "number 12 would not pass"),
    ],
    ids=["header", "twice", "csv", "other result", "damaged"],
)
def test_bad_files(tmp_path, answers, key, cause):
    (tmp_path / "answers.csv").write_text(answers)
    (tmp_path / "key.json").write_text(key)
    with pytest.raises(InputError, match=cause):
        whyimitate.mark(tmp_path / "answers.csv", tmp_path / "key.json")


def test_a_sheet_shows_whose_it_is(tmp_path):
    whyimitate.exercises("boxes", variants=2, seed=7).save(tmp_path / "sheet.txt")
    assert "Name: ____" in (sheet := (tmp_path / "sheet-02.txt").read_text())
    assert "Variant 2, drawn with seed 7" in sheet
