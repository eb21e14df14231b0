"""No command destroys an input, drops a finished result, or ends with 1 unless something is refuted."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections import namedtuple
from pathlib import Path

import pytest

import whyimitate
from whyimitate.api import batch
from whyimitate.isolation import run_isolated, time_limit
from whyimitate.render.document import Document, Figure, Para
from whyimitate.render.drawing import image

ROOT = Path(__file__).parents[1]
ARMS = "--arm 0.3 --arm 0:0.6,1:0.4"
on_unix = pytest.mark.skipif(os.name != "posix", reason="it relies on links, pipes or signals")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def run(*args, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    return subprocess.run([sys.executable, *args], env=environment, text=True, timeout=300, **options)


@on_unix
@pytest.mark.parametrize(
    "line",
    [
        "check --from in.csv",
        "check y --graph in.csv",
        "evaluate y --counts 1,1 --bandit in.csv",
        f"simulate y {ARMS} --graph other.csv --placement in.csv",
        "dynamic y --bandit in.csv",
        "game y --counts 1,1 --second-counts 1,1 --first other.csv --second in.csv",
        "gittins chain in.csv --discount 0.9",
        "gittins compare other.csv in.csv --discount 0.9",
        "verify schlag.eq5 in.csv",
        "recheck in.csv",
    ],
)
def test_an_output_that_is_an_input_is_refused_however_it_is_spelled(cli, line):
    Path("in.csv").write_text("mine")
    Path("soft.txt").symlink_to("in.csv")
    Path("hard.json").hardlink_to("in.csv")
    Path("here").symlink_to(".")
    for output in ("in.csv", Path("in.csv").absolute(), "here/./in.csv", "soft.txt", "hard.json"):
        outcome = cli(*shlex.split(line), "--output", output)
        assert (outcome.exit_code, "would replace the input in.csv" in outcome.stderr) == (2, True)
    assert Path("in.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("content", "compute"),
    [
        ("y", whyimitate.check_all),
        ("1,2\n2,3", lambda path: whyimitate.check("y", graph=path)),
        ("1,0\n2,1", lambda path: whyimitate.evaluate("y", bandit=path, counts=[1, 1], timeout=60)),
        ("state,reward,a\na,1,1", lambda path: whyimitate.gittins_indices(path, discount="1/2")),
        ("state,reward,a\na,1,1", lambda path: whyimitate.gittins_compare([path, path], discount="1/2")),
        ('{"rule": "y", "arms": [0, 1], "counts": [1, 1]}', whyimitate.recheck),
    ],
)
def test_a_result_is_never_saved_over_its_own_input(content, compute):
    (path := Path("in.txt").absolute()).write_text(content)
    result = compute("in.txt")
    Path("other").mkdir()
    os.chdir("other")
    with pytest.raises(whyimitate.InputError, match=r"would replace the input in\.txt"):
        result.save(path)
    assert path.read_text() == content
    result.save("in.txt")


@on_unix
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check y --output locked.json", "read-only"),
        ("check y --output locked/r.json", "read-only"),
        ("check y --output loop.json", "cannot write"),
        ("check y --output dangling.json", "there is no folder"),
        ("check y --output folder.json", "is a folder"),
        ("lessons locked/course", "read-only"),
        ("check --from rules.txt --output r.png", "cannot be written as .png"),
        ("check y/2 --samples 2 --output r.lean", "cannot be written as .lean"),
        ("verify --output r.svg", "cannot be written as .svg"),
        ("derive replicator --output r.csv", "cannot be written as .csv"),
        (f"simulate y {ARMS} --counts 1,1 --output r.lean", "cannot be written as .lean"),
    ],
)
def test_an_output_that_cannot_serve_is_refused_before_the_work(cli, monkeypatch, line, cause):
    Path("locked.json").touch(0o444)
    Path("locked").mkdir(0o555)
    Path("folder.json").mkdir()
    Path("loop.json").symlink_to("loop.json")
    Path("dangling.json").symlink_to("missing/r.json")
    for function in ("check", "check_all", "verify", "derive", "simulate"):
        monkeypatch.setitem(vars(whyimitate), function, None)
    outcome = cli(*shlex.split(line))
    assert (outcome.exit_code, outcome.stdout, cause in outcome.stderr) == (2, "", True)


def test_a_result_is_printed_and_the_old_file_kept_if_saving_fails(cli, monkeypatch):
    def full_disk(path, content):
        with open(path, "wb") as file:
            file.write(content[:3])
        raise OSError(28, "No space left on device")

    Path("r.json").write_text("mine")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full_disk)
        outcome = cli("rules", "--output", "r.json")
    assert (outcome.exit_code, outcome.stdout) == (2, cli("rules").stdout)
    assert "cannot write r.json: No space" in outcome.stderr
    assert contents() == {"r.json": b"mine"}


@on_unix
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("r.json")
    with open(os.open("r.json", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        whyimitate.rules().save("r.json")
        assert json.load(pipe)["kind"] == "rules"
    assert Path("r.json").is_fifo()


@on_unix
@pytest.mark.parametrize("line", ["--help", "rules --output r.json", "check --from r.txt --output r.json"])
def test_a_closed_pipe_is_no_refutation_and_the_file_is_saved(line):
    Path("r.txt").write_text("y\ny/2\n")
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing) as closed:
        outcome = run("-m", "whyimitate", *line.split(), stdout=closed)
    assert (outcome.returncode, outcome.stderr) == (141, "")
    if "--output" in line:
        assert len(Path("r.json").read_text().splitlines()) == 1 + ("--from" in line)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs a full device")
def test_a_full_disk_is_no_internal_error():
    with open("/dev/full", "w") as full:
        outcome = run("-m", "whyimitate", "rules", stdout=full)
    assert (outcome.returncode, outcome.stderr.count("\n"), "No space" in outcome.stderr) == (2, 1, True)


def die(_deadline):
    os.kill(os.getpid(), signal.SIGKILL)


@on_unix
def test_a_dead_worker_costs_one_line(monkeypatch):
    def check(rule):
        return run_isolated(die, seconds=60) if rule == "y/2" else whyimitate.check(rule)

    monkeypatch.setattr(batch, "check", check)
    result = whyimitate.check_all(["y", "y/2", "y/3"])
    assert [line.verdict for line in result] == ["improving", "undecided", "improving"]
    assert "worker process ended" in json.loads(result.lines[1].to_json())["error"]
    assert result.exit_status == whyimitate.recheck(result).exit_status == 3


def test_a_text_sheet_has_its_solutions_apart(cli):
    cli("exercises", "index", "--seed", 7, "--output", "sheet.txt")
    sheet, solutions = (Path(name).read_text("utf-8") for name in ("sheet.txt", "sheet-solutions.txt"))
    assert ("seed 7" in sheet, "Solution" in sheet, "Solution" in solutions) == (True, False, True)


def test_a_folder_holds_whole_sets_of_sheets():
    whyimitate.exercises("boxes", folder="w", format="md")
    whyimitate.exercises("index", folder="w", format="md", variants=3)
    whyimitate.exercises("index", folder="w", format="md", variants=2, seed=1)
    stems = {path.stem.removesuffix("-solutions") for path in Path("w").glob("*.md")}
    assert stems == {"boxes", "index-01", "index-02"}
    assert all("seed 1" in path.read_text("utf-8") for path in Path("w").glob("index*"))
    Path("w/index-02.md").write_text("edited")
    before = contents()
    with pytest.raises(whyimitate.InputError, match=r"index-02\.md is in the way"):
        whyimitate.exercises("index", folder="w", format="md")
    assert contents() == before


@pytest.mark.parametrize("replacements", range(5))
def test_a_set_that_was_cut_short_can_be_written_again(monkeypatch, replacements):
    def replace(draft, path, left=iter(range(replacements))):  # noqa: B008
        if next(left, None) is None:
            raise KeyboardInterrupt
        shutil.move(draft, path)

    whyimitate.exercises("index", folder="w", format="md", variants=3)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(os, "replace", replace)
        whyimitate.exercises("index", folder="w", format="md", variants=2, seed=1)
    again = whyimitate.exercises("index", folder="w", format="md", seed=2)
    assert {path.name for path in Path("w").iterdir()} == {*again.files, ".whyimitate-files"}


@on_unix
def test_a_timeout_changes_nothing_for_a_stream():
    line = ["-m", "whyimitate", "evaluate", "y", "--bandit", "/dev/stdin", "--counts", "1,1"]
    plain, timed = (run(*line, *more, input="arm,payoff\n1,0\n2,1\n") for more in ([], ["--timeout", "200"]))
    assert (timed.returncode, timed.stdout) == (0, plain.stdout)


def test_a_timeout_changes_nothing_for_what_does_not_pickle():
    def evaluated(**options):
        counts = namedtuple("Counts", "safe risky")(3, 7)
        arms = {"safe": 0.3, "risky": ((payoff, 0.5) for payoff in (0, 1))}.values()
        return whyimitate.evaluate("y", arms, counts, **options).to_dict()

    assert evaluated(timeout=600) == evaluated()


@on_unix
@pytest.mark.parametrize(
    "line", ["check y --graph", "check --from", "verify", "recheck", "dynamic y --bandit"]
)
def test_the_timeout_covers_reading(cli, monkeypatch, line):
    monkeypatch.setattr("whyimitate.isolation._LONG_GRACE", 0.1)
    os.mkfifo("endless.proof")
    outcome = cli(*line.split(), "endless.proof", "--timeout", 0.1, "--json")
    assert (outcome.exit_code, json.loads(outcome.stdout)["verdict"]) == (3, "undecided")


@on_unix
def test_the_timeout_covers_saving_and_the_result_is_still_printed(cli, monkeypatch):
    sheet = whyimitate.gittins_whittle(sequences=[[2, 0]], discount="1/2")
    endless = Document("", [Para("Done."), Figure("", lambda _: time.sleep(600))])
    monkeypatch.setattr(type(sheet), "document", lambda _: endless)
    monkeypatch.setitem(vars(whyimitate), "gittins_whittle", lambda **_: sheet)
    outcome = cli("gittins", "whittle", "--discount", 0, "--timeout", 0.1, "--output", "r.png")
    assert (outcome.exit_code, outcome.stdout, contents()) == (3, "Done.\n", {})


@on_unix
def test_the_callers_own_alarm_is_left_alone():
    previous = signal.signal(signal.SIGALRM, print)
    try:
        with time_limit(60):
            assert signal.getsignal(signal.SIGALRM) is print
    finally:
        signal.signal(signal.SIGALRM, previous)


@pytest.mark.parametrize("name", ["symbolic", "counterexamples"])
def test_a_file_that_hides_one_of_our_packages_is_named(name):
    Path(f"{name}.py").write_text("import whyimitate\nwhyimitate.check('y')\n")
    assert f"{name}.py hides" in run(f"{name}.py").stderr
    outcome = run("-m", "whyimitate", "check", "y")
    assert (outcome.returncode, f"{name}.py hides" in outcome.stderr) == (2, True)


def test_the_callers_matplotlib_settings_change_no_picture():
    import matplotlib

    figure = Figure("", lambda axes: axes.plot([0, 1], label="$x$"))
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "savefig.bbox": "tight"}):
        drawn = image(figure, "svg")
        assert matplotlib.rcParams["text.usetex"]
    assert drawn == image(figure, "svg")


def test_a_formula_is_no_pattern_of_file_names_on_windows(monkeypatch, capsys):
    Path("sim.py").touch()
    monkeypatch.setattr(sys, "argv", ["whyimitate", "s*y"])
    monkeypatch.setattr("click.core.os", type("Windows", (), {**vars(os), "name": "nt"}))
    with pytest.raises(SystemExit):
        whyimitate.cli.main()
    assert "s*y" in capsys.readouterr().err
