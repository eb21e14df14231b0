import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import nbformat
import pytest
from markdown_it import MarkdownIt

from symbolic.errors import InputError
from symbolic.language.parser import parse
from tests.render.viewers import compiled, needs_pdflatex
from whyimitate.render.document import Document, Formula, Math, Para, Table, math
from whyimitate.render.folder import RECORD, page_files, write_set
from whyimitate.render.line_breaks import pieces, width


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("ending", ["html", "md", "tex", "ipynb", "png", "svg"])
def test_the_same_result_gives_the_same_bytes_from_any_thread(ending, picture, result_of, tmp_path):
    folders = [tmp_path / "a", tmp_path / "b"]
    for folder in folders:
        folder.mkdir()
    result_of(picture).save(folders[0] / f"r.{ending}")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(result_of(picture).save, folders[1] / f"r.{ending}").result()
    assert contents(folders[0]) == contents(folders[1]) != {}


def test_every_reference_in_a_picture_has_its_target(picture, result_of, tmp_path):
    result_of(picture).save(tmp_path / "r.svg")
    ids = [node.get("id") for node in ElementTree.parse(tmp_path / "r.svg").iter() if node.get("id")]
    references = set(re.findall(r'(?:href="#|url\(#)([^")]+)', (tmp_path / "r.svg").read_text()))
    assert len(ids) == len(set(ids))
    assert set() < references <= set(ids)


def test_each_page_holds_or_finds_its_picture(picture, result_of, tmp_path):
    for ending in ("md", "html", "ipynb"):
        result_of(picture).save(tmp_path / f"r.{ending}")
    assert (tmp_path / re.search(r"\]\((.*)\)", (tmp_path / "r.md").read_text())[1]).is_file()
    assert re.findall('(?:src|href)="(.{5})', (tmp_path / "r.html").read_text()) == ["data:"]
    (cell,) = nbformat.read(tmp_path / "r.ipynb", as_version=4).cells
    assert [f"(attachment:{name})" in cell.source for name in cell.attachments] == [True]


def test_drawing_leaves_matplotlib_alone_and_text_does_not_load_it():
    script = """
import sys
from symbolic.model.rule import Rule
from whyimitate.render import drawing, output, pictures
figure = pictures.net_switching_picture(Rule("y"))
assert not {"matplotlib", "numpy", "jinja2"} & sys.modules.keys()
import matplotlib
before = list(dict.items(matplotlib.rcParams))
drawing.image(figure, "svg")
assert list(dict.items(matplotlib.rcParams)) == before and "matplotlib.pyplot" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@needs_pdflatex
def test_nothing_is_too_wide_for_latex(wide_blocks, picture, result_of, tmp_path):
    result_of(*wide_blocks, picture).save(tmp_path / "r.tex")
    text = compiled(tmp_path / "r.tex")
    assert "column 24" in text
    assert "belongs beside" not in text


@needs_pdflatex
@pytest.mark.parametrize("rows", [2, 70])
def test_one_run_puts_a_heading_over_its_column(rows, result_of, tmp_path):
    result_of(Table(["a", "head"], [["a much wider cell", "cell2"]] * rows)).save(tmp_path / "r.tex")
    compiled(tmp_path / "r.tex")
    boxes = subprocess.check_output(["pdftotext", "-bbox", tmp_path / "r.pdf", "-"], text=True)
    starts = re.findall(r'xMin="([0-9.]+)"[^>]*>(?:head|cell2)<', boxes)
    assert len(starts) > rows
    assert {round(float(start)) for start in starts} == {round(float(starts[0]))}


def test_pieces_make_up_the_formula(wide_blocks):
    formulas = [block.math.latex for block in wide_blocks if isinstance(block, Formula)]
    for latex in formulas:
        assert "".join(pieces(latex)).replace(r"\Bigl", r"\left").replace(r"\Bigr", r"\right") == latex
        assert all(piece.count("{") == piece.count("}") for piece in pieces(latex))
    assert max(map(width, pieces(formulas[1]))) <= 30


def test_cases_stay_whole_in_a_piece_that_starts_inside_a_bracket():
    cases = r"\begin{cases} n & \text{if } u \le a \\ 2 & \text{otherwise} \end{cases}"
    assert any(cases in piece for piece in pieces(rf"f(W(c, d))^{{{cases}}}"))


def test_markdown_leaves_formulas_alone(wide_blocks, result_of):
    """A code host reads the Markdown first, and typesets what is left between the dollars."""
    tricky = Math("", r"\bar{\pi}_{i} \{a\} [b](c) a*b*c x<y |z| \bar{\pi}_{j}")
    maths = [tricky, *(block.math for block in wide_blocks if isinstance(block, Formula))]
    for formula in maths:
        source = result_of(Para(formula, " and ", formula))._repr_mimebundle_()["text/markdown"]
        assert [token.content for token in MarkdownIt().parseInline(source)[0].children] == [source]


def test_jupyter_gets_mathematics_and_text(result_of):
    shown = result_of(Para("so ", math(parse("sigma/2"))))._repr_mimebundle_(include=None, exclude=None)
    assert shown == {"text/plain": "so sigma/2", "text/markdown": r"so $\frac{{\sigma}}{2}$"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("r.csv", "no table"),
        ("r.png", "no picture"),
        ("r.doc", "cannot tell the format"),
        ("missing/r.md", "there is no folder"),
        ("x" * 300 + "/r.md", "cannot write"),
    ],
)
def test_a_refusal_damages_nothing(name, cause, result_of, tmp_path):
    before = dict.fromkeys(["r.csv", "r.png", "r.doc"], b"mine")
    for existing in before:
        (tmp_path / existing).write_bytes(b"mine")
    with pytest.raises(InputError, match=cause):
        result_of(Para("words")).save(tmp_path / name)
    assert contents(tmp_path) == before


def pages(words):
    return {stem: Document(stem, [Para(words)]) for stem in ("a", "b")}


def write_pages(folder, documents, format):
    write_set(folder, files := page_files(documents, format), f"pages.{format}")
    return list(files)


def test_a_folder_is_made_and_our_files_are_replaced(tmp_path):
    folder = tmp_path / "new" / "course"
    write_pages(folder, pages("first"), "md")
    (folder / "notes.md").write_text("mine")
    write_pages(folder, pages("first"), "tex")
    assert write_pages(folder, pages("second"), "md") == ["a.md", "b.md"]
    assert "second" in (folder / "b.md").read_text()
    assert (folder / "notes.md").read_text() == "mine"


@pytest.mark.parametrize("written_before", [False, True])
@pytest.mark.parametrize("name", ["b.md", RECORD])
def test_a_foreign_or_edited_file_stops_everything(name, written_before, tmp_path):
    if written_before:
        write_pages(tmp_path, pages("first"), "md")
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{name} is in the way"):
        write_pages(tmp_path, pages("second"), "md")
    assert contents(tmp_path) == before


def test_a_link_is_not_written_through(tmp_path):
    (tmp_path / "a.md").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="in the way"):
        write_pages(tmp_path, pages("first"), "md")
    assert not (tmp_path / "elsewhere").exists()
