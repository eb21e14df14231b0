"""The command line, batches, and the promises about time and processes."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import pytest

import whyimitate
from whyimitate import isolation

ROOT = Path(whyimitate.__file__).parents[1]
ENDLESS = "y/2 + (1/4 if x*exp(x) + y**40*exp(y*x*exp(x)) == 1 and exp(y*y) + x**37 == 1.7 else 0)"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def python(*args, **options):
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    return subprocess.Popen([sys.executable, *args], env=environment, text=True, **options)


def output_of(*args, **options):
    return python(*args, stdout=subprocess.PIPE, **options).communicate()[0]


@pytest.mark.parametrize(
    ("args", "status"),
    [
        (["max(y-x,0)"], 0),
        (["-x+1"], 0),
        (["(y+2)/7", "--payoffs", "-2..5"], 0),
        (["imitate-if-better"], 1),
        (["k*y"], 1),
        (["y/(x+y)"], 2),
        ([ENDLESS, "--timeout", "0.5"], 3),
    ],
)
def test_exit_status_and_json(cli, args, status):
    outcome = cli("check", *args, "--json")
    assert (outcome.exit_code, json.loads(outcome.stdout)["format"]) == (status, 1)


@pytest.mark.parametrize(
    "args",
    [["y ="], [], ["y", "--clp"], ["y", "--set", "k"], ["y", "--timeout", "-1"], ["y", "--output", "a.doc"]],
)
def test_bad_input_goes_to_standard_error(cli, args):
    outcome = cli("check", *args, "--json")
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert "rror: " in outcome.stderr


def test_a_failed_run_leaves_the_old_file(cli, tmp_path):
    path = tmp_path / "result.json"
    cli("check", "y", "--output", path)
    before = path.read_text()
    assert cli("check", "y +", "--output", path).exit_code == 2
    assert path.read_text() == before
    assert json.loads(before)["sigma"] == "1"
    assert list(tmp_path.iterdir()) == [path]


def test_a_seed_repeats_a_run(cli):
    runs = [cli("check", "imitate-if-better", "--seed", seed, "--json").stdout for seed in (5, 5, 6)]
    assert runs[0] == runs[1] != runs[2]


def test_a_file_of_rules_comes_out_in_order(cli, tmp_path):
    path = tmp_path / "rules.csv"
    path.write_text(
        'Rule\r\n"max(y-x, 0)",\r\n\r\n# a comment\r\ny +\r\n1 if y > x else 0\r\n', encoding="utf-16"
    )
    outcome = cli("check", "--from", path)
    lines = [json.loads(line) for line in outcome.stdout.splitlines()]
    assert [(line["line"], line["verdict"]) for line in lines] == [
        (2, "improving"),
        (5, "error"),
        (6, "not_improving"),
    ]
    assert outcome.exit_code == 2


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, get_context("spawn"))])
def test_a_batch_takes_any_executor(pool):
    with pool(2) as executor:
        batch = whyimitate.check_all(["y", "y/(x+y)", "y*y", "("], executor=executor, timeout=120)
    assert [line.verdict for line in batch] == ["improving", "not_a_rule", "not_improving", "error"]


def test_a_slow_rule_costs_only_itself():
    assert [line.verdict for line in whyimitate.check_all([ENDLESS, "y"], timeout=4)] == [
        "undecided",
        "improving",
    ]


def test_a_job_that_ignores_its_deadline_is_stopped(tmp_path, monkeypatch):
    (tmp_path / "heedless.py").write_text("import time\ndef sleep_through(deadline): time.sleep(600)\n")
    monkeypatch.syspath_prepend(tmp_path)
    heedless = import_module("heedless")
    isolation.stop_workers()
    with pytest.raises(isolation.TimedOut):
        isolation.run_isolated(heedless.sleep_through, seconds=2)
    assert not isolation._running


@on_linux
@pytest.mark.parametrize(("signal_number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_run_leaves_no_process(signal_number, status):
    restore = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    process = python("-m", "whyimitate", "check", ENDLESS, "--timeout", "600", preexec_fn=restore)
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    while not (workers := children.read_text().split()):
        time.sleep(0.05)
    time.sleep(1)
    process.send_signal(signal_number)
    assert process.wait(60) == status
    stat = Path(f"/proc/{workers[0]}/stat")
    for _ in range(600):
        if not (alive := stat.exists() and stat.read_text().split()[2] != "Z"):
            break
        time.sleep(0.1)
    assert not alive


def test_help_loads_no_heavy_library():
    code = (
        "import sys; from whyimitate.cli import main; main(['--help'], standalone_mode=False);"
        "print(sorted({'sympy', 'z3', 'numpy', 'flint', 'hypothesis', 'matplotlib'} & set(sys.modules)))"
    )
    assert output_of("-c", code).splitlines()[-1] == "[]"


def test_every_public_name_can_be_imported():
    assert all(getattr(whyimitate, name) for name in whyimitate.__all__)
