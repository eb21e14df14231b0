import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import matplotlib.image
import nbformat
import pytest

from symbolic.deadline import Deadline
from symbolic.errors import InternalError
from symbolic.proofs.checker import check_text
from tests.render.viewers import compiled, in_browser, needs_chromium, needs_pdflatex
from tests.teaching.test_tutorial import run_cell
from whyimitate.render.document import Calculation, Document, Figure, unfolded
from whyimitate.render.drawing import image
from whyimitate.render.folder import page_files, write_set
from whyimitate.render.interactive.explorable import Explorable
from whyimitate.render.interactive.question import Question
from whyimitate.render.notebook import to_notebook
from whyimitate.render.text import plain, to_text
from whyimitate.render.theories import Sources
from whyimitate.teaching.lessons.course import write_course
from whyimitate.teaching.lessons.lesson import verify_command
from whyimitate.teaching.lessons.syllabus import LESSONS, presupposed

DOCS = Path(__file__).parents[2] / "docs" / "lessons"


@pytest.fixture(scope="module", autouse=True)
def shared_work():
    """Each theory is checked once for all these tests, and each picture is drawn once in each format."""
    images = {}

    def image_once(figure, kind, slide=False):
        key = plain(figure.caption), kind, slide
        if key not in images:
            images[key] = image(figure, kind, slide=slide)
        return images[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("whyimitate.teaching.lessons.course.Sources", cache(Sources))
        for module in ("teaching.lessons.api", "render.folder", "render.drawing"):
            patch.setattr(f"whyimitate.{module}.image", image_once)
        yield


@pytest.fixture(scope="module")
def course():
    return write_course()


@pytest.fixture(scope="module")
def pages(course):
    return course.pages()


def steps_in(blocks):
    return [step for block in unfolded(blocks) if isinstance(block, Calculation) for step in block.steps]


def uncited(blocks):
    """The numbers of equations that the text cites and does not show."""
    labels = {getattr(block, "label", "") for block in unfolded(blocks)}
    return set(re.findall(r" (\(\d\d?\))", to_text(Document("", blocks)))) - labels


def test_the_docs_are_fresh(course, cli, tmp_path, monkeypatch):
    """To refresh them: whyimitate lessons docs/lessons --format md"""
    # It takes seconds, so it is written once.
    monkeypatch.setattr("whyimitate.teaching.lessons.course.write_course", lambda *_, **__: course)
    assert cli("lessons", tmp_path, "--format", "md").exit_code == 0
    assert sorted(path.name for path in DOCS.iterdir()) == sorted(path.name for path in tmp_path.iterdir())
    for page in tmp_path.glob("*.md"):  # the bytes of a picture depend on Matplotlib's version
        text = page.read_text("utf-8")
        assert (DOCS / page.name).read_text("utf-8") == text, page.name
        assert all((DOCS / target).is_file() for target in re.findall(r"\]\(([^)]+)\)", text))


def test_every_lesson_has_checked_steps_and_questions(course):
    for chapter in course.chapters:
        assert all(step.reason for step in steps_in(chapter.blocks))
        assert {step.evidence for step in steps_in(chapter.blocks)} - {"", "definition"}, chapter.title
        assert any(isinstance(block, Question) for block in chapter.blocks), chapter.title
    assert sum(any(isinstance(b, Explorable) for b in chapter.blocks) for chapter in course.chapters) >= 8


def test_evidence_is_shown_only_on_request(course):
    for shows_evidence in (False, True):
        written = replace(course, shows_evidence=shows_evidence)
        for page in (written.pages()["05-theorem1"], *written.handout().values()):
            assert any(step.evidence for step in steps_in(page.blocks)) == shows_evidence


def test_a_cited_equation_is_shown_in_a_lesson_that_is_presupposed(course):
    chapters = dict(zip(LESSONS, course.chapters, strict=True))
    for lesson, chapter in chapters.items():
        earlier = presupposed([lesson])
        assert {*lesson.needs} <= {other.name for other in LESSONS[: LESSONS.index(lesson)]}
        assert not uncited([*chapter.blocks, *(b for other in earlier for b in chapters[other].blocks)])
    assert not uncited([*course.solutions, *course.handout()["handout"].blocks])


def test_a_choice_of_lessons_says_what_it_presupposes(cli, tmp_path):
    outcome = cli("lessons", tmp_path, "--only", "imitate-if-better", "--format", "md", "--slides", "png")
    assert "Presupposed, and summed up on that page: model, improvement." in outcome.stdout
    index = (tmp_path / "index.md").read_text("utf-8")
    assert index.index("### The model") < index.index("{(2)}") < index.index("{(7)}")
    assert matplotlib.image.imread(tmp_path / "01-imitate-if-better-slide-1.png").shape[:2] == (1080, 1920)


def test_the_notebooks_run(pages, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _index, *lesson_pages, _solutions = pages.values()
    statuses = {}
    for lesson, page in zip(LESSONS, lesson_pages, strict=True):
        text = [block for block in page.blocks if not isinstance(block, Figure | Explorable)]
        notebook = nbformat.reads(to_notebook(Document(page.title, text)), as_version=4)
        nbformat.validate(notebook)
        (cell,) = (cell for cell in notebook.cells if cell.cell_type == "code")
        output = run_cell(cell.source, {})
        assert output is not None
        statuses[lesson.name] = getattr(output, "exit_status", 0)
    # These three cells are there to show a counterexample, or a family with harmful members.
    assert statuses == dict.fromkeys(statuses, 0) | dict.fromkeys(("imitation", "best-rule", "errata"), 1)


def test_only_a_proved_theorem_is_quoted():
    for statement in ("schlag.theorem2.iii", "schlag.theorem2", "schlag.theorem9"):
        with pytest.raises(InternalError):
            verify_command(statement)


@needs_chromium
def test_every_page_fits_a_phone_and_a_desktop(pages, tmp_path):
    write_set(tmp_path, names := page_files(pages, "html"), "course")
    index, *lessons, solutions = (tmp_path / name for name in names)
    views = in_browser(lessons, tmp_path, scripts=1) + in_browser([index, solutions], tmp_path)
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
    monkeypatch.setattr(sources._library, "report", {"theory": report}.get)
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
    assert "Hint" not in text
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
