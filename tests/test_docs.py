"""Every example in the README and the docs is run."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    *sorted(ROOT.glob("docs/*.md")),
    *ROOT.glob("docs/how-to/*.md"),
]
FENCE = re.compile(r"^```(console|pycon|python)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
LINK = re.compile(r"\]\((?!https?:|#)([^)#]+)")


def squeezed(text):
    return " ".join(text.split())


def run_console(cli, block):
    """The lines after each `$ whyimitate ...` must appear in its output, in order. `...` is anything."""
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        program, *args = shlex.split(command)
        assert program in ("whyimitate", "cat")
        outcome = cli(*args) if program == "whyimitate" else None
        assert outcome is None or (
            outcome.exit_code in (0, 1) or (expected and outcome.exit_code in (2, 3))
        ), command
        rest = squeezed(outcome.output if outcome else Path(*args).read_text(encoding="utf-8"))
        for piece in filter(None, map(squeezed, re.split(r"\.\.\.|\n", expected))):
            assert piece in rest, f"{command}\ndoes not go on to print\n{piece}\nbut\n{rest}"
            rest = rest[rest.index(piece) + len(piece) :]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if FENCE.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in FENCE.findall(page.read_text("utf-8")):
        if language == "console":
            run_console(cli, block)
        elif language == "python":
            exec(compile(block, page.name, "exec"), names)  # noqa: S102
        else:
            test = doctest.DocTestParser().get_doctest(block, names, page.name, page.name, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert not runner.run(test, clear_globs=False).failed
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = LINK.findall(FENCE.sub("", page.read_text("utf-8")))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_trusted_lines_are_counted_fairly():
    rows = re.findall(
        r"^\|.*\| ([\d,]+) \| (`.*) \|$", (ROOT / "docs/trust.md").read_text("utf-8"), re.MULTILINE
    )
    assert len(rows) == 3
    for stated, groups in rows:
        lines = 0
        for group in groups.split("; "):
            (folder, kept), *less = (text.rpartition("/")[::2] for text in re.findall(r"`(.*?)`", group))
            stems = {path.stem: path for path in (ROOT / folder).iterdir() if path.is_file()}
            names = set(stems) if kept == "*" else set(kept.strip("{}").split(","))
            names -= {stem for _, dropped in less for stem in dropped.strip("{}").split(",")}
            lines += sum(stems[stem].read_text("utf-8").count("\n") for stem in names)
        assert int(stated.replace(",", "")) == pytest.approx(lines, rel=0.1)
