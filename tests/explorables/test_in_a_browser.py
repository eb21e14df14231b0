"""A page is opened from its file in Chromium and used by keyboard, mouse and finger."""

import shutil
from fractions import Fraction
from itertools import product
from unittest import mock

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.pointer_input import PointerInput

from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.javascript import runtime, stays_exact, to_javascript
from symbolic.language.operators import FUNCTIONS
from symbolic.language.parser import parse
from symbolic.model.rule import Rule
from tests.explorables.figures import FIGURES, settings
from tests.render.viewers import CHROMIUM, DESKTOP, PHONE, chromium_flags
from whyimitate.render.document import Document, Foldout, Para
from whyimitate.render.html import to_html
from whyimitate.render.interactive.explorable import Explorable
from whyimitate.render.interactive.plot import Handle, Note
from whyimitate.render.interactive.question import ask, choose
from whyimitate.render.interactive.still import coordinates
from whyimitate.teaching.explorables.questions import break_rule

DRIVER = shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="Chromium or its driver is not installed")

SET_AND_READ = """
const [positions] = arguments, all = (root, selector) => [...root.querySelectorAll(selector)];
const block = document.querySelectorAll(".explorable")[arguments[1]];
all(block, ".control").forEach((control, i) => {
  const inputs = all(control, "input");
  if (inputs[0].type === "range") inputs[0].value = positions[i]; else inputs[positions[i]].checked = true;
});
block.dispatchEvent(new Event("input"));
const numbers = text => (text.match(/-?[\\d.]+(e[-+]\\d+)?/g) ?? []).map(Number);
return {
  marks: all(block, ".frame").map(frame => all(frame, ".mark").map(mark => mark.hidden ? [] :
    numbers(mark.getAttribute("d")?.replaceAll("h.001", "") ?? `${mark.style.left} ${mark.style.top}`))),
  readouts: all(block, ".readouts .readout:not([hidden]) output")
    .map(o => [...o.children].map(c => c.textContent)),
  remark: all(block, ".remark").findIndex(remark => getComputedStyle(remark).visibility === "visible"),
};
"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in chromium_flags(tmp_path_factory.mktemp("browser")):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


@pytest.fixture
def show(browser, tmp_path):
    def opened(*blocks, width=DESKTOP):
        (page := tmp_path / "page.html").write_text(to_html(Document("Page", blocks)), encoding="utf-8")
        screen = {"width": width, "height": 640, "deviceScaleFactor": 1, "mobile": width == PHONE}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        browser.get(page.as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    yield opened
    assert browser.get_log("browser") == []


def test_every_figure_shows_its_exact_values(browser, show):
    with mock.patch.object(Explorable, "static", return_value=[]):  # the lessons' tests draw them
        show(*FIGURES.values(), width=PHONE)
    for number, (name, figure) in enumerate(FIGURES.items()):
        for setting in list(settings(figure, drawn=1))[-2:]:
            positions = [control.values.index(setting[control.name]) for control in figure.controls]
            seen = browser.execute_script(SET_AND_READ, positions, number)
            assert seen["remark"] == [holds_at(r.when, setting) for r in figure.remarks].index(True), name
            exact = [value_at(r.value, setting) for r in figure.readouts if holds_at(r.when, setting)]
            for value, texts in zip(exact, seen["readouts"], strict=True):
                decimal, fraction = (text.replace("−", "-") for text in texts)
                if decimal.startswith("≈"):
                    assert float(decimal[1:]) == pytest.approx(value, rel=0.005), name
                    assert fraction == (str(value) if value.denominator < 1000 else ""), name
                else:
                    assert Fraction(decimal) == value, name
            for plot, drawn in zip(figure.plots, seen["marks"], strict=True):
                in_page_order = sorted(plot.marks, key=lambda mark: isinstance(mark, Handle | Note))
                for mark, numbers in zip(in_page_order, drawn, strict=True):
                    parts = [
                        (plot.across.part(x), 1 - plot.up.part(y)) for x, y in coordinates(mark, setting)
                    ]
                    expected = [100 * part for point in parts for part in point]
                    assert numbers == pytest.approx(expected, abs=0.01), (name, setting)
    assert browser.execute_script("return document.documentElement.scrollWidth") == PHONE


def test_the_keyboard_reaches_every_control(browser, show):
    find = show(FIGURES["triangles"], Foldout("Hint", [Para("Look again.")]))

    def press(*keys):
        ActionChains(browser).send_keys(*keys).perform()
        return find(".remarks")[0].text

    assert press(Keys.TAB, Keys.RIGHT) == "Arm 2 is better, and more move to it."
    assert press(Keys.TAB, Keys.RIGHT * 5).startswith("The means are equal")
    assert browser.switch_to.active_element.get_attribute("aria-valuetext") == "1/3"
    assert press(Keys.TAB, Keys.TAB, Keys.ENTER) == "Arm 1 is better, yet more move away from it."
    assert find("details")[0].text == "Hint"
    assert press(Keys.TAB, Keys.TAB, Keys.SPACE, Keys.TAB, Keys.ENTER).startswith("Arm 2 is better, yet")
    assert find("details")[0].text == "Hint\nLook again."


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_a_ring_follows_the_mouse_or_a_finger(browser, show, width):
    find = show(FIGURES["triangles"], width=width)
    frame, ring = find(".frame")[0], find(".handle")[0]
    pointer = PointerInput("touch" if width == PHONE else "mouse", str(width))
    actions = ActionChains(browser, duration=20, devices=[pointer]).click_and_hold(ring)
    actions.move_to_element_with_offset(frame, frame.rect["width"] * 0.4, -frame.rect["height"] * 0.2)
    actions.release().perform()
    assert [output.text for output in find(".control output")] == ["0.9", "0.7"]
    assert browser.execute_script("return scrollY") == 0
    assert find(".remarks")[0].rect["y"] < 640


def test_a_number_is_marked_exactly_and_never_run(browser, show):
    find = show(ask("How much?", Fraction(-1, 72), {Fraction(1, 36): "You forgot the half."}))
    (box,), (reply,) = find("input"), find(".reply")
    replies = {
        "Right.": ["-1/72", " −2 / 144", "0.5/-36"],
        "Not yet. You forgot the half.": ["1/36"],
        "Not yet. That is close.": ["-.0139", "-0.01388888888888888888888888889"],
        "Not yet. Look again at the sign.": ["1/72"],
        "Not yet. Try again.": ["0"],
        "Type one number": ["", "1/0", "-1/8/9", "1 1/2", "1,000", "-", "document.title='run'", "<b>1</b>"],
    }
    for expected, answers in replies.items():
        for answer in answers:
            browser.execute_script("arguments[0].value = arguments[1]", box, answer)
            box.send_keys(Keys.ENTER)
            assert reply.text.startswith(expected), answer
    box.send_keys("1")
    assert (reply.text, browser.title) == ("", "Page")


def test_a_counterexample_and_a_choice_are_marked(browser, show):
    find = show(
        break_rule(Rule("imitate-if-better")), choose("Which?", [("a", "No."), ("b", "Yes.")], right=1)
    )
    for answer, expected in [
        ("1/4 1 1/3 0", "Right."),
        ("1/4 1 1/4 0", "The means are equal"),
        ("1/4 1 0.2500000000000000000001 0", "Right."),
        ("1/4 1 3/4 0", "more move to the better arm"),
        ("1/4 2 1/3 0", "Payoffs must lie between"),
        ("1/4 1 4/3 0", "A chance must lie between"),
    ]:
        find("input")[0].send_keys(Keys.CONTROL, "a", Keys.NULL, answer.replace(" ", Keys.TAB), Keys.ENTER)
        assert expected in find(".reply")[0].text
    for keys, expected in [
        ([], "Pick one first."),
        ([Keys.SPACE], "Not yet. No."),
        ([Keys.DOWN], "Right. Yes."),
    ]:
        find("input[type=radio]")[0].send_keys(*keys, Keys.TAB, Keys.ENTER)
        assert find(".reply")[1].text == expected


def test_without_scripts_the_static_figure_stands_in(browser, show):
    for disabled in (True, False):
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": disabled})
        find = show(FIGURES["trap"])
        assert (find("img")[0].is_displayed(), find(".explorable")[0].is_displayed()) == (
            disabled,
            not disabled,
        )


def test_the_javascript_reading_agrees_with_the_exact_one(browser):
    unary = [op for op, function in FUNCTIONS.items() if function.arity == 1 and op != "erf"]
    texts = [f"{op}(x/y)" for op in unary] + [f"x^({power})" for power in ("0", "3", "-2", "1/2", "y")]
    texts += [
        "min(x, y, 1/3) - max(x*y, 1/x)",
        "clip(x, -1/3, y)",
        "x/y if y != 0 else 7",
        "(x/y)^0",
        "(x + 1/7)^400/7^400",
    ]
    texts += [f"1 if x/y {relation} 1 else 0" for relation in ("<", "<=", "==", "!=", ">=", ">")]
    texts += ["[y == 0 or x/y > 1]", "[y != 0 and 1/y > x]", "[not 1/y > x]", "[1/y > x or x > 0]"]
    terms, points = (
        list(map(parse, texts)),
        list(product([Fraction(n, 2) for n in (-3, -2, 0, 1, 4)], repeat=2)),
    )
    seen = browser.execute_script(
        f"""{runtime()}
        const formula = {to_javascript(terms, ["x", "y"])};
        const spelled = n => [isExact(n) ? `${{n.top}}/${{n.bottom}}` : "", String(Number(n))];
        return arguments[0].map(point => formula(point.map(n => fraction(BigInt(n), 2n))).map(spelled));""",
        [[int(2 * part) for part in point] for point in points],
    )
    for (x, y), row in zip(points, seen, strict=True):
        for term, (fraction, decimal) in zip(terms, row, strict=True):
            try:
                value = value_at(term, {"x": x, "y": y})
            except Undefined:
                assert decimal == "NaN", (term, x, y)
                continue
            assert float(decimal) == pytest.approx(float(value)), (term, x, y)
            assert not stays_exact(term) or Fraction(fraction) == value, (term, x, y)
