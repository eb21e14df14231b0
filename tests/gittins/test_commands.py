import json
from pathlib import Path

import numpy as np
import pytest

from whyimitate import gittins_indices

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def chain(cli, tmp_path):
    def run(text, *options):
        (tmp_path / "arm.csv").write_text(text)
        return cli("gittins", "chain", tmp_path / "arm.csv", "--discount", "1/2", *options)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "state,reward,a,b,c\na,1,0,1,0\nb,4,0,0,1\nc,0,0,0,1",
        "My arm\n\nState,Reward,0,1,2,\n0,1,0,100%,0,\n1,4,0,0,100%,\n2,0,0,0,100%,\n",
        "state;reward;a;b;c\na;1,0;0;1,0;0\nb;4;0;0;1\nc;0;0;0;1",
        "state,reward,c,a,b\na,1,0,0,1\nb,4,1,0,0\nc,0,1,0,0",
        "state,to c,to a,to b,payoff\na,0,0,1,1\nb,1,0,0,4\nc,1,0,0,0",
        "state,reward,0,1,2\n1,1,0,1,0\n2,4,0,0,1\n3,0,0,0,1",
        "state,reward,a,b,c,note\na,1,0,1,0,new\nb,4,0,0,1,\nc,0,0,0,1,done",
        ",reward,0,1,2\n0,1,0,1,0\n1,4,0,0,1\n2,0,0,0,1",
        "reward,a,b,c\n1,0,1,0\n4,0,0,1\n0,0,0,1",
        "0,1,2,3,4\na,1,0,1,0\nb,4,0,0,1\nc,0,0,0,1",
        "a,1,0,1,0\nb,4,0,0,1\nc,0,0,0,1",
    ],
)
def test_tables_as_people_write_them(chain, text):
    assert json.loads(chain(text, "--json").stdout)["indices"] == ["2", "4", "0"]


def test_rounding_is_rescaled_and_reported(chain):
    text = "state,reward,a,b\na,0,0.3333,0.6666\nb,3,0,1"
    assert "rescaled to sum to 1 for state a" in chain(text).stdout
    assert json.loads(chain(text, "--json").stdout)["transitions"][0] == ["1/3", "2/3"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,1,0.9,0.9\nb,2,0,1", "state a sum to 1.8"),
        ("a,1,0.5,0.4\nb,2,0,1", "state a sum to 0.9"),
        ("a,1,1.5,-0.5\nb,2,0,1", "negative probability -0.5"),
        ("a,1,,1\nb,2,0,1", "from state a to state a is missing"),
        ("a,1,1\nb,2,0,1", "from state a to state b is missing"),
        ("a,NA,0,1\nb,2,0,1", "reward of state a is missing"),
        ("a,(1),0,1\nb,2,0,1", "may or may not mean a loss"),
        ("a,1,0,1", "not square"),
        ("a,1,0,1\na,2,0,1", "second row"),
        ("b,1,0,1\nc,2,0,1", "same names as the rows"),
    ],
)
def test_bad_tables_are_refused_with_the_place(chain, rows, message):
    result = chain(f"state,reward,a,b\n{rows}")
    assert result.exit_code == 2
    assert message in result.stderr
    assert "arm.csv:" in result.stderr


def test_a_large_table_is_done_in_floats(chain):
    generator = np.random.default_rng(0)
    transitions, rewards = generator.dirichlet(np.ones(120), 120), generator.random(120)
    transitions[7] = 0.00833
    rows = [",".join(map(str, [s, rewards[s], *transitions[s]])) for s in range(120)]
    text = "\n".join(["state,reward," + ",".join(map(str, range(120))), *rows])
    saved = json.loads(chain(text, "--json").stdout)
    assert saved["indices"] == pytest.approx(gittins_indices(transitions, rewards, 0.5).indices, abs=1e-14)
    assert saved["rescaled"] == ["7"]
    assert "in floating point" in chain(text).stdout


def test_the_keys_that_scripts_rely_on(cli):
    def saved(line):
        return json.loads(cli("gittins", *line.split(), "--json").stdout)

    box = saved("pandora --chance 1/2 --prize 1 --discount 1/2")
    assert (box["index"], box["retirement_value"]) == ("2/3", "4/3")
    arm = saved("bernoulli --wins 2 --losses 1 --discount 0.8")
    assert arm["lower"] < 0.671462 < arm["upper"]
    arm = saved("normal --mean 0 --variance 1 --noise 1 --discount 0.9")
    assert arm["lower"] < 0.746584 < arm["upper"]
    assert saved("search --box 0:1/2,10:1/2 --cost 1 --box 4 --cost 0")["indices"] == ["8", "4"]


@pytest.mark.parametrize(
    ("arguments", "endings"),
    [
        (["chain", EXAMPLES / "project.csv", "--steps"], "json tex csv"),
        (["bernoulli"], "json html"),
        (["table", "--pulls", "12"], "json tex csv svg"),
        (["pandora", "--rival-chance", "q"], "json html"),
        (["whittle", EXAMPLES / "mine.csv", "--box", "1/2,5"], "json csv svg"),
        (["compare", EXAMPLES / "mine.csv", "--sequence", "2"], "json tex csv"),
        (["compare", "--prior", "1,1", "--prior", "2,1", "--runs", "10"], "json csv"),
        (["failures", "--under", "finite-horizon", "--under", "restless"], "json tex csv"),
        (["normal", "--mean", "-1", "--pulls", "3"], "json tex csv svg"),
        (["compare", "--prior", "1,1", "--prior", "2,1", "--horizon", "4"], "json csv"),
        (["branching", EXAMPLES / "research.csv"], "json tex csv"),
        (["restless", EXAMPLES / "machine_serviced.csv", EXAMPLES / "machine_left.csv"], "json html csv"),
    ],
)
def test_results_are_saved(cli, tmp_path, arguments, endings):
    for ending in endings.split():
        path = tmp_path / f"result.{ending}"
        assert cli("gittins", *arguments, "--discount", "0.8", "--output", path).exit_code == 0
        assert path.stat().st_size
    assert json.loads((tmp_path / "result.json").read_text())["discount"] == "4/5"
