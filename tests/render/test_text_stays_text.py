"""A user's words never become markup, whatever they hold and wherever they stand."""

import csv
import html
import re
from html.parser import HTMLParser

import nbformat
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.render.viewers import compiled, in_browser, needs_chromium, needs_pdflatex
from whyimitate.render.document import Code, Document, Items, Para, Table, Verbatim
from whyimitate.render.markdown import for_display

NAMES = [
    "<script>alert(1)</script>",
    r"\input{missing}",
    "50% _off_ a_b",
    "=1+1",
    "$x$ & #1 ~^ {}",
    "[a](b) *c* `d` | e",
    r"\end{verbatim} ``` '--",
]
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags += [tag] * (tag != "span")

    def handle_data(self, data):
        self.text += data


def markdown_source(result, path):
    result.save(path)
    if path.suffix == ".md":
        return path.read_text()
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert {cell.cell_type for cell in notebook.cells} == {"markdown"}
    return "\n\n".join(cell.source for cell in notebook.cells)


@pytest.mark.parametrize("ending", ["md", "ipynb"])
@pytest.mark.parametrize("name", NAMES)
def test_markdown(name, ending, everywhere, result_of, tmp_path):
    hostile, tame = (
        Page(MARKDOWN.render(markdown_source(result_of(*everywhere(w), title=w), tmp_path / f"a.{ending}")))
        for w in (name, "tame!")
    )
    assert hostile.tags == tame.tags
    assert hostile.text.count(name) == tame.text.count("tame!") > 12


@settings(max_examples=300)
@given(st.text("\\`*_[]()<>&$#|~-+=:.!1a @{}\n", min_size=1, max_size=8))
@example("1. a")
@example("---")
def test_any_words_survive_markdown(words):
    shown = " ".join(words.split())
    table = Table(["h"], [[["a", words, Code(f"b{words}b")]]])
    for block, tags, expected in [
        (Para(words), ["p"] * bool(shown), words),
        (Items([words]), ["ul", "li"], words),
        (Verbatim(words), ["pre", "code"], words),
        (table, ["table", "thead", "tr", "th", "tbody", "tr", "td", "code"], f"h a{words}b{words}b"),
    ]:
        page = Page(MARKDOWN.render(for_display(Document("", [block]))))
        assert (page.tags, page.text.split()) == (tags, expected.split())


def test_mathjax_finds_no_delimiter_in_words():
    rendered = MARKDOWN.render(for_display(Document("", [Para(r"$a$ \(b\) \begin{c}")])))
    runs_of_text = [html.unescape(run) for run in re.split("<[^>]*>", rendered)]
    assert all(len(run) == 1 for run in runs_of_text if "$" in run or "\\" in run)


@pytest.mark.parametrize("name", NAMES)
def test_html(name, everywhere, result_of, tmp_path):
    pages = []
    for words in (name, "tame!"):
        result_of(*everywhere(words), title=words).save(tmp_path / "a.html")
        pages.append(Page(re.sub("<math.*?</math>", "", (tmp_path / "a.html").read_text())))
    assert pages[0].tags == pages[1].tags
    assert pages[0].text.count(name) == pages[1].text.count("tame!") > 12


@needs_chromium
def test_in_a_browser(everywhere, wide_blocks, picture, result_of, tmp_path):
    blocks = [block for name in NAMES for block in everywhere(name)]
    result_of(*blocks, *wide_blocks, picture).save(tmp_path / "a.html")
    for view in in_browser([tmp_path / "a.html"], tmp_path):
        assert all(name in view["text"] for name in NAMES)


@needs_pdflatex
def test_latex(everywhere, result_of, tmp_path):
    alphabet = " ".join(map(chr, [*range(1, 0x400), *range(0x2000, 0x2300), 0x4E2D, 0x1F600, 0xDC80]))
    result_of(*(b for name in NAMES for b in everywhere(name)), Para(alphabet)).save(tmp_path / "a.tex")
    text = "".join(compiled(tmp_path / "a.tex").split()).replace("’", "'")
    assert all(text.count(name.replace(" ", "")) > 12 for name in NAMES)
    assert "[U+4E2D]" in text


def test_csv(result_of, tmp_path):
    formulas = ["=1+1", "+a", "-a", "@SUM(A1)", " =1", "\t=1", "-1+cmd"]
    harmless = ["-1/72", "-0.5", "-1e-05", 'a,"b"', "<script>", "50%_"]
    result_of(Table(["=name"], [[cell] for cell in formulas + harmless])).save(tmp_path / "a.csv")
    cells = [cell for (cell,) in csv.reader((tmp_path / "a.csv").read_text().splitlines())]
    assert cells == ["'=name", *(f"'{cell.expandtabs(1)}" for cell in formulas), *harmless]


def test_a_terminal_gets_no_control_character(everywhere, result_of):
    assert "\x1b" not in str(result_of(*everywhere("a\x1b[2Jb")))
