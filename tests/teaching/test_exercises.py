import json
from fractions import Fraction
from itertools import permutations, product

import pytest

import whyimitate
from symbolic.errors import InputError, InternalError
from symbolic.language.exact import holds_at, value_at
from symbolic.language.parser import parse
from tests.render.viewers import compiled, needs_pdflatex
from whyimitate.teaching.exercises import gittins, sheets

QUARTERS = [Fraction(n, 4) for n in range(5)]


def drawn(kind, count=8):
    return whyimitate.exercises(kind, count=count, seed=5).exercises


def copying(rule, x, y, **values):
    return value_at(rule.formula, {"x": x, "y": y, **values})


def improvement(rule, arms, counts):
    """Individual by individual, with none of the library's formulas."""
    seats = [arms[arm] for arm, count in enumerate(counts) for _ in range(count)]
    gains = (
        p * q * copying(rule, x, y) * (other.mean - own.mean)
        for own, other in permutations(seats, 2)
        for (x, p), (y, q) in product(own, other)
    )
    return sum(gains) / (len(seats) * (len(seats) - 1))


def on_a_grid(rule, **values):
    """The answer to a `classify` question. The rules that are drawn have no feature finer than this grid."""
    chance = {(x, y): copying(rule, x, y, **values) for x, y in product(QUARTERS, repeat=2)}
    if not all(0 <= value <= 1 for value in chance.values()):
        return "not_a_rule"
    slopes = {(chance[x, y] - chance[y, x]) / (y - x) for x, y in chance if x != y}
    return f"improving; {min(slopes)}" if len(slopes) == 1 and min(slopes) >= 0 else "not_improving"


def test_classify():
    exercises = drawn("classify", 60)
    assert [e.answer for e in exercises] == [on_a_grid(e.given["rule"]) for e in exercises]
    assert {e.answer.split(";")[0] for e in exercises} == {"improving", "not_improving", "not_a_rule"}


def test_parameters():
    for exercise in drawn("parameters"):
        answer = parse(exercise.answer, "condition")
        for s in (Fraction(n, 120) for n in range(-12, 133, 3)):
            assert holds_at(answer, {"s": s}) == on_a_grid(exercise.given["rule"], s=s).startswith(
                "improving"
            )


@pytest.mark.parametrize("kind", ["improvement", "faulty-step"])
def test_expected_improvement(kind):
    for exercise in drawn(kind):
        assert Fraction(exercise.answer.split("; ")[-1]) == improvement(**exercise.given)


def test_break():
    for exercise in drawn("break"):
        assert improvement(exercise.given["rule"], whyimitate.Bandit(exercise.answer.split("; ")), (1, 1)) < 0


def test_an_index_is_the_best_ratio_over_the_sets_of_states_to_play_on():
    for exercise in drawn("index"):
        moves, rewards, discount = exercise.given.values()
        ratios = []
        for playing in product((False, True), repeat=3):
            weights, reward, time = [1.0, 0.0, 0.0], 0.0, 0.0
            for _ in range(200):
                reward += sum(w * float(r) for w, r in zip(weights, rewards, strict=True))
                time += sum(weights)
                weights = [
                    playing[t]
                    * sum(w * float(discount * row[t]) for w, row in zip(weights, moves, strict=True))
                    for t in range(3)
                ]
            ratios.append(reward / time)
        assert float(Fraction(exercise.answer)) == pytest.approx(max(ratios))


def test_no_order_of_boxes_earns_more():
    def worth(order, chances, prizes, discount):
        value = 0
        for box in reversed(order):
            value = chances[box] * prizes[box] + (1 - chances[box]) * discount * value
        return value

    for exercise in drawn("boxes"):
        best = max(permutations(range(3)), key=lambda order: worth(order, **exercise.given))
        assert exercise.answer == ", ".join(str(box + 1) for box in best)


def test_a_wrong_formula_is_caught_by_the_second_route(monkeypatch):
    monkeypatch.setattr(gittins, "BOX_INDEX", "p*v*(1 + delta)/(1 - delta + p*delta)")
    with pytest.raises(InternalError):
        drawn("boxes")


def test_thirty_students_get_the_same_kinds_with_different_numbers():
    kinds = [kind for kind in sheets.KINDS if kind != "parameters"]  # which is slow, and is tested above
    many = whyimitate.exercises(",".join(kinds), variants=30).exercises
    assert [e.kind for e in many] == kinds * 30
    assert len({e.question for e in many}) == len(many)
    assert whyimitate.exercises(",".join(kinds), variants=2).exercises == many[: 2 * len(kinds)]


def test_json(cli):
    outcome = cli("exercises", "imitation", "--count", 9, "--json")
    exercises = json.loads(outcome.stdout)["exercises"]
    assert (outcome.exit_code, len(exercises)) == (0, 9)
    assert all(e["question"] and e["answer"] and e["solution"] and e["confirmed_by"] for e in exercises)


def test_the_same_seed_gives_the_same_files(cli, tmp_path):
    def files(folder, seed):
        cli("exercises", "gittins", "--variants", 2, "--seed", seed, "--folder", tmp_path / folder)
        return {path.name: path.read_bytes() for path in (tmp_path / folder).glob("*.html")}

    first = files("a", 1)
    assert first == files("b", 1) != files("c", 2)
    assert set(first) == {f"gittins-0{n}{ending}.html" for n in (1, 2) for ending in ("", "-solutions")}
    assert b"Confirmed" not in first["gittins-01.html"]
    assert b"Confirmed" in first["gittins-01-solutions.html"]


@needs_pdflatex
def test_a_sheet_and_its_solutions_compile(cli, tmp_path):
    assert cli("exercises", "all", "--output", tmp_path / "sheet.tex").exit_code == 0
    assert "Solution" not in compiled(tmp_path / "sheet.tex")
    assert compiled(tmp_path / "sheet-solutions.tex").count("Solution") == len(sheets.KINDS)


def test_solutions_do_not_replace_a_file_that_was_not_named(cli, tmp_path):
    (tmp_path / "sheet-solutions.md").write_text("mine")
    assert cli("exercises", "index", "--output", tmp_path / "sheet.md").exit_code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_key(cli, tmp_path):
    cli("exercises", "index", "--variants", 2, "--output", tmp_path / "key.csv")
    answers = [f"{e.variant},1,index,{e.answer}" for e in whyimitate.exercises("index", variants=2).exercises]
    assert (tmp_path / "key.csv").read_text().splitlines() == ["variant,exercise,kind,answer", *answers]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["calculus"], "The topics are imitation"),
        (["all", "--count", 0], "count must be a whole number, at least 1"),
        (["all", "--variants", 10**9], "past the limit"),
        (["all", "--format", "md"], "no --folder"),
        (["all", "--folder", "x", "--format", "pdf"], "format must be one of"),
    ],
)
def test_bad_input(args, cause, cli):
    outcome = cli("exercises", *args)
    assert outcome.exit_code == 2
    assert cause in outcome.stderr


def test_a_kind_that_runs_out_is_refused(monkeypatch):
    problem = drawn("index", 1)[0].problem
    monkeypatch.setitem(sheets.KINDS, "index", lambda random: problem)
    with pytest.raises(InputError, match="not that many different questions"):
        drawn("index", 2)
