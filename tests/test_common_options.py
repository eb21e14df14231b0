import json
import shlex
from pathlib import Path

import click
import pytest

from whyimitate import InputError, evaluate, gittins_indices, simulate
from whyimitate.cli import main

EXAMPLES = Path(__file__).parents[1] / "examples"
ARMS = "--arm 0.3 --arm 0:0.6,1:0.4"


def commands(group):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield from commands(command) if isinstance(command, click.Group) else [command]


def test_every_command_takes_the_common_options():
    common = {"--json", "--output", "--seed", "--timeout"}
    lacking = [c.name for c in commands(main) if common - {name for p in c.params for name in p.opts}]
    assert lacking == ["rules"]


@pytest.mark.parametrize(
    "line",
    [
        f"evaluate y {ARMS} --counts 3,7 --fixation",
        f"simulate y {ARMS} --counts 3,7 --runs 3",
        "dynamic y --bandit bandit.csv",
        "game y --first kicker.csv --second keeper.csv --counts 3,3 --second-counts 3,3 --runs 3",
        "gittins chain project.csv --discount 0.9",
        "gittins chain project.csv --discount 0.9 --arithmetic float",
        "gittins bernoulli --discount 0.5",
        "gittins table --discount 0.5 --pulls 2",
        "gittins pandora --chance 1/2 --prize 1 --discount 1/2",
        "gittins whittle project.csv --discount 0.5",
        "gittins compare --prior 1,1 --prior 1,2 --discount 0.5 --runs 5",
        "gittins failures --under finite-horizon",
        "exercises index",
    ],
)
def test_a_timeout_that_is_met_changes_nothing(cli, monkeypatch, line):
    monkeypatch.chdir(EXAMPLES)
    plain, timed = (cli(*shlex.split(line), "--seed", 3, *more) for more in ([], ["--timeout", 600]))
    assert (timed.exit_code, timed.stdout) == (0, plain.stdout)


def test_a_timed_call_reads_from_the_callers_present_folder(tmp_path, monkeypatch):
    for payoff in ("0.25", "0.5"):
        (folder := tmp_path / payoff).mkdir()
        (folder / "arms.csv").write_text(f"arm,payoff\n1,{payoff}\n2,1\n")
        monkeypatch.chdir(folder)
        assert evaluate("y", bandit="arms.csv", counts=[1, 1], timeout=600).arms.means[0] == float(payoff)


def test_a_computation_past_its_timeout_is_undecided_and_writes_nothing(cli, tmp_path):
    (kept := tmp_path / "kept.json").write_text("mine")
    endless = f"simulate y {ARMS} --counts 5000,5000 --sampling circle --rounds 10000 --runs 1000"
    result = cli(*shlex.split(endless), "--timeout", 0.2, "--json", "--output", kept)
    assert (result.exit_code, json.loads(result.stdout)["verdict"]) == (3, "undecided")
    assert kept.read_text() == "mine"


def test_bad_input_is_refused_under_a_timeout_and_so_is_a_bad_timeout():
    with pytest.raises(InputError, match="above 1"):
        simulate("2", [0, 1], [1, 1], timeout=600)
    with pytest.raises(InputError, match="timeout must be above 0"):
        gittins_indices([[1]], [1], 0.5, timeout=-1)


def test_every_repeated_condition_counts(cli):
    family = ["check", "s*max(y - x, 0)", "--where", "s >= 0 or s >= 5", "--where"]
    assert cli(*family, "s <= 1").exit_code == 0
    assert "contradict" in cli(*family, "s < 0").stderr


def test_a_mistyped_option_is_no_formula_but_a_minus_sign_may_start_one(cli):
    assert "Did you mean '--json'" in cli("check", "--jsn").stderr
    assert "Did you mean '--counts'" in cli("simulate", "y", "--count=2,2").stderr
    assert cli("check", "-x+1").exit_code == cli("check", "--y").exit_code == 0


def test_output_may_go_into_the_folder_that_the_command_makes(cli, tmp_path):
    folder = tmp_path / "new"
    assert (
        cli("exercises", "index", "--folder", folder, "--output", tmp_path / "other/key.csv").exit_code == 2
    )
    assert not folder.exists()
    assert cli("exercises", "index", "--folder", folder, "--output", folder / "key.csv").exit_code == 0
    assert (folder / "key.csv").read_text().startswith("variant")
