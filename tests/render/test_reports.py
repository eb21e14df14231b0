"""Real results as saved pages."""

import csv
import json
from fractions import Fraction

import pytest
from markdown_it import MarkdownIt

import whyimitate
from symbolic.language.exact import value_at
from symbolic.language.parser import parse
from tests.render.viewers import compiled, needs_pdflatex
from whyimitate.render.document import Calculation
from whyimitate.render.text import to_text

STAR = [[0, "1/2", "1/2"], [1, 0, 0], [1, 0, 0]]


def calculations(result):
    return [block for block in result.page().blocks if isinstance(block, Calculation)]


@pytest.mark.parametrize(
    ("rule", "options"),
    [
        ("imitate-if-better", {}),
        ("proportional-imitation", {"mutation": "1/10"}),
        ("proportional-imitation", {"graph": STAR}),
        ("s*y^2", {"where": "0 < s <= 1"}),
    ],
)
def test_a_counterexample_is_worked_out_line_by_line(rule, options):
    result = whyimitate.check(rule, **options)
    worked = calculations(result)
    for calculation in worked:
        numbers, total = (value_at(parse(step.math.plain), {}) for step in calculation.steps[-2:])
        assert numbers == total
    assert Fraction(worked[-1].steps[-1].math.plain) == result.counterexample.expected_improvement
    assert "worked out" not in str(result)


def test_an_irrational_loss_is_not_said_to_equal_its_decimal():
    result = whyimitate.check("fermi", set={"beta": 3})
    last = calculations(result)[-1].steps[-1]
    assert last.relation.plain == "≈"
    assert float(last.math.plain) == pytest.approx(float(result.counterexample.expected_improvement), 1e-3)


def test_an_improving_rule_gets_its_proof():
    own, *general = calculations(whyimitate.check("y*(1 - x)/2"))
    assert value_at(parse(own.steps[-1].math.plain), {"x": Fraction(0), "y": Fraction(1)}) == Fraction(1, 2)
    assert {step.evidence for calculation in general for step in calculation.steps} == {"kernel"}


def test_theorem_1_is_not_cited_for_a_narrower_class():
    result = whyimitate.check("imitate-if-better", bandits="deterministic")
    assert (result.verdict, to_text(result.page())) == ("improving", str(result))


def test_numbers_too_large_to_draw_cost_only_the_picture(tmp_path):
    whyimitate.gittins_whittle(sequences=["1e400"], discount="1/2").save(tmp_path / "r.svg")
    assert "too large to draw" in (tmp_path / "r.svg").read_text("utf-8")


NAMES = ["<script>a</script>", r"\input{b}", "50%_c", "=1+1"]


@pytest.fixture
def named_states(tmp_path):
    moves = [[int(row == column) for column in NAMES] for row in NAMES]
    rows = [["state", "reward", *NAMES], *([name, n, *moves[n]] for n, name in enumerate(NAMES))]
    with (tmp_path / "arm.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return "gittins", "chain", tmp_path / "arm.csv", "--discount", "1/2", "--steps", "--output"


def test_names_from_a_file_stay_text(named_states, cli, tmp_path):
    written = {}
    for ending in ("html", "md", "ipynb", "csv"):
        assert cli(*named_states, tmp_path / f"r.{ending}").exit_code == 0
        written[ending] = (tmp_path / f"r.{ending}").read_text("utf-8")
    cells = "\n".join("".join(cell["source"]) for cell in json.loads(written["ipynb"])["cells"])
    for page in (written["html"], MarkdownIt().render(written["md"]), MarkdownIt().render(cells)):
        assert "<script" not in page
        assert "&lt;script&gt;a" in page
    assert [row[0] for row in csv.reader(written["csv"].splitlines())][1:] == [*NAMES[:3], "'=1+1"]


@needs_pdflatex
def test_names_from_a_file_stay_text_in_latex(named_states, cli, tmp_path):
    cli(*named_states, tmp_path / "r.tex")
    text = compiled(tmp_path / "r.tex")
    assert [name for name in NAMES if name not in text] == []
