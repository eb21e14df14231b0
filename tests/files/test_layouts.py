"""--columns, --sheet and workbooks."""

import json
import zipfile
from fractions import Fraction

import pytest
from click.testing import CliRunner

import whyimitate
from symbolic.errors import InputError
from whyimitate.cli import main
from whyimitate.files.bandits import read_bandit
from whyimitate.files.layout import Layout

HALF = Fraction(1, 2)
LOG = "user,variant,converted\n1,A,0\n2,A,1\n3,B,1\n4,B,1\n"
OFFICE = "http://schemas.openxmlformats.org"


def cell(value):
    if isinstance(value, bool):
        return f'<c t="b"><v>{int(value)}</v></c>'
    if isinstance(value, str):
        return f'<c t="e"><v>{value}</v></c>' if "#" in value else f'<c t="str"><v>{value}</v></c>'
    return f"<c><v>{value}</v></c>"


@pytest.fixture
def workbook(tmp_path):
    """The least that makes an .xlsx file, from each sheet's name and rows."""

    def save(**sheets):
        listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        links = "".join(
            f'<Relationship Id="{name}" Type="{OFFICE}/officeDocument/2006/relationships/worksheet" '
            f'Target="worksheets/{name}.xml"/>'
            for name in sheets
        )
        root = f'<Relationship Id="r" Type="{OFFICE}/officeDocument/2006/relationships/officeDocument" '
        with zipfile.ZipFile(tmp_path / "book.xlsx", "w") as book:
            book.writestr("_rels/.rels", f'<Relationships>{root}Target="xl/workbook.xml"/></Relationships>')
            book.writestr(
                "xl/workbook.xml",
                f'<workbook xmlns:r="{OFFICE}/officeDocument/2006/relationships"><sheets>{listed}</sheets>'
                "</workbook>",
            )
            book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
            for name, rows in sheets.items():
                data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
                book.writestr(
                    f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>"
                )
        return tmp_path / "book.xlsx"

    return save


def means(path, columns=None, sheet=None):
    with Layout(columns, sheet) as layout:
        return read_bandit(bandit=path, layout=layout).bandit.means


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (LOG, "arm=variant,payoff=converted"),
        (LOG, {"arm": "Variant", "payoff": "converted"}),
        (LOG.partition("\n")[2], "arm=2,payoff=3"),
        ("arm,payoff,p\nA,9,0\nA,9,1\nB,9,1\n", "payoff=p"),
        ("arm,payoff,n\nA,0,3\nA,1,1\nA,1,2\nB,1,7\nB,0,0\n", "count=n"),
        ("arm,payoff,n\nA,0,1\nA,1,2\nB,1,3\n", "count=none"),
        ("arm,payoff\nA,False\nA,TRUE\nB,true\n", None),
        ('"arm" "payoff"\n"1" "A" 0\n"2" "A" 1\n"3" "B" 1\n', None),
    ],
)
def test_a_log_is_read_by_its_own_columns(saved, content, columns):
    assert means(saved(content), columns) == (HALF, 1)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (None, "as in --columns arm="),
        ("arm=variant,payoff=convert", "'convert' is the payoff, but no column"),
        ("arm=variant,payoff=converted,probability=q", "'q' is the probability, but no column"),
        ("arm=variant,payoff=converted,weight=user", "no table here has one"),
        ("arm=variant,payoff=variant", "two roles"),
        ("arm=variant,arm=user", "twice"),
        ("variant", "ROLE=NAME"),
    ],
)
def test_columns_that_do_not_fit_are_refused(saved, columns, message):
    with pytest.raises(InputError, match=message):
        means(saved(LOG), columns)


def test_a_workbook_is_read_exactly(workbook):
    rows = [["My trial"], ["arm", "payoff"], ["A, b", 1.234], ["A, b", "0,5"], ["B", True]]
    assert means(workbook(empty=[], trial=rows)) == (Fraction("0.867"), 1)


def test_a_workbook_of_several_sheets_needs_one_named(workbook, saved):
    book = workbook(one=[[1, 0], [2, 1]], two=[[1, 0.5], [2, 1]], bad=[["arm", "payoff"], [1, "#DIV/0!"]])
    assert means(book, sheet="two") == (HALF, 1)
    for path, sheet, message in [
        (book, None, "--sheet: one, two, bad"),
        (book, "three", "no sheet named 'three'"),
        (book, "bad", r"xlsx\[bad\]:2:3: the payoff must be a number, not '#DIV/0!'"),
        (saved("1,0\n2,1"), "one", "no file here is a workbook"),
        (saved("PK\3\4 and no more", name="cut.xlsx"), None, "no workbook that can be read"),
    ]:
        with pytest.raises(InputError, match=message):
            means(path, sheet=sheet)


@pytest.mark.parametrize(
    "command",
    [
        "evaluate y --bandit BOOK --counts 1,1 --sheet log --columns arm=a,payoff=b",
        "simulate y --bandit BOOK --counts 1,1 --sheet log --columns arm=a,payoff=b --runs 2 --rounds 1",
        "dynamic y --bandit BOOK --sheet log --columns arm=a,payoff=b",
        "check y --graph BOOK --sheet graph --columns source=a,target=b",
        "check --from BOOK --sheet rules --columns formula=b",
        "game y --first BOOK --counts 1,1 --second-counts 1,1 --sheet game --columns action=a --runs 2",
        "gittins chain BOOK --discount 1/2 --sheet chain --columns state=a,reward=b",
        "gittins whittle BOOK --discount 1/2 --sheet chain --columns state=a,reward=b",
        "gittins compare BOOK --sequence 1 --discount 1/2 --sheet chain --columns state=a,reward=b",
    ],
)
def test_every_command_takes_columns_and_a_sheet(workbook, command):
    book = workbook(
        log=[["a", "b"], ["x", 0], ["z", 1]],
        graph=[["a", "b"], ["x", "z"]],
        rules=[["a", "b"], ["mine", "max(y - x, 0)"]],
        game=[["a", 1, 2], [1, "1, 1", "0, 0"], [2, "0, 0", "1, 1"]],
        chain=[["a", "b", "x"], ["x", 1, 1]],
    )
    arguments = [str(book) if word == "BOOK" else word for word in command.split()]
    result = CliRunner().invoke(main, [*arguments, "--json"])
    assert result.exit_code == 0, result.output
    assert "kind" in json.loads(result.stdout)


def test_each_table_takes_the_names_that_it_has(saved):
    result = whyimitate.evaluate(
        "max(y - x, 0)",
        bandit=saved(LOG),
        graph=saved("who,whom\nAna,Bo\n", name="graph.csv"),
        placement=saved("person,arm\nAna,A\nBo,B\n", name="placement.csv"),
        columns="arm=variant,payoff=converted,source=who,target=whom,node=person",
    )
    assert result.expected_improvement == Fraction(1, 8)
