import math
from fractions import Fraction

import matplotlib.image
import pytest
from matplotlib.figure import Figure

from counterexamples.witness import confirm
from symbolic.language.parser import parse
from symbolic.model.bandit import Bandit
from symbolic.model.rule import Rule
from whyimitate.render.pictures import net_switching_picture, region_picture, worse_arm_picture


def drawn(picture):
    axes = Figure().add_subplot()
    picture.draw(axes)
    assert axes.get_xlabel()
    assert axes.get_legend()
    return axes


def is_hatched(axes, x, y):
    return any(path.contains_point((x, y)) for area in axes.collections[:1] for path in area.get_paths())


def test_an_improving_rule_lies_on_its_line():
    for line in drawn(net_switching_picture(Rule("proportional-reviewing", payoffs="-2..6"))).lines:
        assert line.get_ydata() == pytest.approx([gap / 8 for gap in line.get_xdata()])


def test_a_jump_is_a_gap():
    middle = drawn(net_switching_picture(Rule("imitate-if-better"))).lines[1]
    assert sum(map(math.isnan, middle.get_ydata())) == 2


@pytest.mark.parametrize(
    "rule", [Rule("imitate-if-better"), Rule("y^2"), Rule("fermi", set={"beta": 10}), Rule("y*(1 - x)")]
)
def test_the_hatched_bandits_are_the_counterexamples(rule):
    axes = drawn(worse_arm_picture(rule, Bandit([0, 1])))
    for sure in (Fraction(n, 10) for n in (1, 3, 7, 9)):
        for chance in (Fraction(n, 20) for n in (1, 4, 8, 12, 17, 19)):
            refuted = confirm(rule, Bandit([sure, {0: 1 - chance, 1: chance}]))
            assert is_hatched(axes, float(sure), float(chance)) == bool(refuted), (sure, chance)


@pytest.mark.parametrize("arms", [["1/4", "0:2/3, 3/4:1/3"], ["0:2/3, 3/4:1/3", "1/4"]])
def test_a_counterexample_is_marked(arms):
    axes = drawn(worse_arm_picture(Rule("imitate-if-better"), Bandit(arms)))
    assert axes.lines[-1].get_xydata().tolist() == [[0.25, pytest.approx(1 / 3)]]


def test_a_region_fits_its_window():
    axes = drawn(region_picture(Rule("a*y + b"), parse("a >= 0 and b >= 0 and a + b <= 10", "condition")))
    points = [(9, 0.5), (0.5, 9), (6, 6), (-1, 1)]
    assert [is_hatched(axes, *point) for point in points] == [True, True, False, False]


def test_a_region_on_a_line_and_none_for_three_parameters():
    axes = drawn(region_picture(Rule("s*y"), parse("0 <= s <= 1/4", "condition")))
    assert [is_hatched(axes, s, 0.5) for s in (-0.03, 0.1, 0.28)] == [False, True, False]
    assert region_picture(Rule("a*b*c*y"), parse("a > 0", "condition")) is None


def test_a_picture_is_saved_as_a_pdf_and_for_a_slide(cli, tmp_path):
    arguments = "dynamic", "y", "--arm", "1/2", "--arm", "1", "--output"
    assert cli(*arguments, tmp_path / "p.pdf").exit_code == 0
    assert (tmp_path / "p.pdf").read_bytes().startswith(b"%PDF")
    assert cli(*arguments, tmp_path / "p.png", "--slide").exit_code == 0
    assert matplotlib.image.imread(tmp_path / "p.png").shape[:2] == (1080, 1920)
    refused = cli(*arguments, tmp_path / "p.html", "--slide")
    assert (refused.exit_code, (tmp_path / "p.html").exists()) == (2, False)
    assert "--slide needs" in refused.stderr


def test_a_picture_becomes_a_matplotlib_figure():
    before = dict(dict.items(matplotlib.rcParams))
    (axes,) = net_switching_picture(Rule("y")).to_matplotlib(slide=True).axes
    gaps, net = axes.lines[0].get_data()
    assert list(net) == list(gaps)
    assert dict(dict.items(matplotlib.rcParams)) == before
