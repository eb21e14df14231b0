import re
from pathlib import Path

import pytest

from symbolic.deadline import Deadline
from symbolic.errors import InternalError
from symbolic.proofs.checker import check_text
from tests.render.viewers import compiled, in_browser, needs_chromium, needs_pdflatex
from whyimitate.render.document import Calculation, Document
from whyimitate.render.folder import page_files, write_set
from whyimitate.render.theories import Sources
from whyimitate.teaching.lessons.course import LESSONS, course

DOCS = Path(__file__).parents[2] / "docs" / "lessons"


@pytest.fixture(scope="module")
def pages():
    return course(seed=0)


def test_the_docs_are_fresh(pages, cli, tmp_path, monkeypatch):
    """To refresh them: whyimitate lessons docs/lessons --format md"""
    # It takes seconds, so it is written once.
    monkeypatch.setattr("whyimitate.teaching.lessons.course.course", lambda *_: pages)
    assert cli("lessons", tmp_path, "--format", "md").exit_code == 0
    assert sorted(path.name for path in DOCS.iterdir()) == sorted(path.name for path in tmp_path.iterdir())
    for page in tmp_path.glob("*.md"):  # the bytes of a picture depend on Matplotlib's version
        text = page.read_text("utf-8")
        assert (DOCS / page.name).read_text("utf-8") == text, page.name
        assert all((DOCS / target).is_file() for target in re.findall(r"\]\(([^)]+)\)", text))


def test_every_lesson_has_checked_steps_and_exercises(pages):
    _index, *lesson_pages, _solutions = pages.values()
    assert len(lesson_pages) == len(LESSONS)
    for page, lesson in zip(lesson_pages, LESSONS, strict=True):
        steps = [step for block in page.blocks if isinstance(block, Calculation) for step in block.steps]
        assert lesson.exercises
        assert all(step.reason for step in steps)
        assert {step.evidence for step in steps} - {"", "definition"}, page.title


@needs_chromium
def test_every_page_fits_a_phone_and_a_desktop(pages, tmp_path):
    write_set(tmp_path, names := page_files(pages, "html"), "course")
    views = in_browser([tmp_path / name for name in names], tmp_path)
    assert [view["name"] for view in views if view["cut_formulas"]] == []


@needs_pdflatex
def test_every_page_compiles(pages, tmp_path):
    whole = Document("The course", [block for page in pages.values() for block in page.blocks])
    write_set(tmp_path, page_files({"course": whole}, "tex"), "course")
    assert "belongs beside" not in compiled(tmp_path / "course.tex")


def test_a_claim_that_the_kernel_did_not_prove_is_not_taught(monkeypatch):
    sources = Sources(seed=0)
    report = check_text(
        "variable a: Real\nclaim wrong: a*a >= a by arithmetic", "a.proof", Deadline.after(60)
    )
    monkeypatch.setattr(sources, "_report", {"theory": report}.get)
    with pytest.raises(InternalError, match="claim wrong"):
        sources.theorem("theory", "wrong")


@needs_pdflatex
def test_a_handout_of_chosen_lessons(cli, tmp_path):
    assert (
        cli("lessons", tmp_path, "--only", "pandora, gittins", "--handout", "--format", "tex").exit_code == 0
    )
    assert {path.name for path in tmp_path.glob("*.tex")} == {"handout.tex", "handout-solutions.tex"}
    text = compiled(tmp_path / "handout.tex")
    assert text.index("1. Pandora") < text.index("2. The Gittins index") < text.index("exact arithmetic:")
    assert "kernel" not in text
    assert text.count("Exercise ") == compiled(tmp_path / "handout-solutions.tex").count("Confirmed") == 3


def test_an_unknown_lesson_is_refused(cli, tmp_path):
    outcome = cli("lessons", tmp_path / "week", "--only", "gittins,calculus")
    assert (outcome.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "no lesson 'calculus'" in outcome.stderr


def test_a_file_is_no_folder(cli, tmp_path):
    (tmp_path / "notes").write_text("mine")
    outcome = cli("lessons", tmp_path / "notes")
    assert (outcome.exit_code, (tmp_path / "notes").read_text()) == (2, "mine")
    assert "not a folder" in outcome.stderr
