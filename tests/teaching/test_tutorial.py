import ast
from pathlib import Path

import nbformat

from whyimitate.results.result import Result

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.ipynb"


def run_cell(source, names):
    """As Jupyter does: the value of a closing expression is the cell's output."""
    *statements, last = ast.parse(source).body
    if isinstance(last, ast.Expr):
        last = ast.Assign([ast.Name("_", ast.Store())], last.value)
    exec(compile(ast.fix_missing_locations(ast.Module([*statements, last], [])), "cell", "exec"), names)  # noqa: S102
    return names.pop("_", None)


def test_the_tutorial_runs_and_says_what_is_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook, names = nbformat.read(TUTORIAL, as_version=4), {}
    nbformat.validate(notebook)
    outputs = [run_cell(cell.source, names) for cell in notebook.cells if cell.cell_type == "code"]
    results = [output for output in outputs if isinstance(output, Result)]
    assert [result.verdict for result in results[:3]] == ["not_improving", "improving", "depends"]
    assert sum(counts[1] for counts in results[3].final_counts) == 0
    assert names["marked"].valid
    assert (tmp_path / "report.html").is_file()
    first, *others = (result._repr_mimebundle_()["text/markdown"] for result in results)
    assert r"$-\frac{1}{" in first
    assert "](data:image/png;base64," in first
    assert all(others)
