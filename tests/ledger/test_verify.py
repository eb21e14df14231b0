import json

import pytest

import whyimitate
from whyimitate.ledger import catalogue

TRUE = "variable a: Real\nclaim square: a*a >= 0\n"
FALSE = "variable a: Real\nclaim cube: a*a*a >= 0\n"


@pytest.fixture
def proof(tmp_path):
    def write(text, name="mine.proof"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def statuses(run):
    return {statement["id"]: statement["status"] for statement in json.loads(run.stdout)["statements"]}


def test_a_branch_is_matched_part_by_part():
    assert [entry.id for entry in catalogue.branch("schlag.theorem2.i")] == [
        "schlag.theorem2.i",
        "schlag.theorem2.i.corrected",
    ]
    assert [entry.id for entry in catalogue.branch("schlag.theorem1")] == ["schlag.theorem1"]


def test_an_id_that_has_moved_still_works():
    old = "schlag.lemma1-proof.bandit.corrected"
    statement = whyimitate.verify(old)[old]
    assert (statement.id, statement.status) == ("schlag.lemma1-proof.bandit", "proved")


def test_our_own_variant_is_not_put_to_the_author(cli):
    assert "Our own variant, not the author's" in cli("verify", "valimaki.fails.horizon").stdout
    assert not any(entry.is_ours for entry in catalogue.errata())


def test_a_check_of_scalars_says_so():
    [statement] = whyimitate.verify("schlag.section4.proportional").statements
    assert statement.method.startswith("scalar algebra only")


def test_a_branch_shows_its_evidence(cli):
    run = cli("verify", "schlag.theorem2.iii")
    assert run.exit_code == 1
    assert all(words in run.stdout for words in ("7/288", "to 2: 1/4, to 3: 1/2", "least_variance"))
    assert "payoff_variance_pir is payoff_variance, with F_pir for F" in run.stdout
    assert "F_pir(i, u, j, v, k) = " in run.stdout
    assert "[kernel]" in cli("verify", "schlag.eq5").stdout


def test_theories_that_share_a_name_keep_their_own_meanings_of_it():
    shown = str(whyimitate.verify(["extensions.graphs.never-switching", "extensions.reinforcement.two"]))
    assert "average = sum(i: p(i)*pi(i))" in shown
    assert "average(s, t, c)" not in shown


def test_statements_that_hold_exit_with_0(cli):
    sampled = "two-samples.sequential.more"
    run = cli("verify", "schlag.eq5", sampled, "schlag.eq5", "--seed", 7, "--json")
    assert (run.exit_code, statuses(run)) == (0, {"schlag.eq5": "proved", sampled: "tested"})
    assert "seed 7" in run.stdout


@pytest.mark.parametrize(("typed", "meant"), [("schlag.therom2", "schlag.theorem2"), ("eq17", "schlag.eq17")])
def test_a_mistyped_id_gets_the_nearest(cli, typed, meant):
    run = cli("verify", "schlag.eq5", typed)
    assert run.exit_code == 2
    assert f"The nearest are: {meant}" in run.stderr


def test_the_whole_ledger_shows_progress(cli, monkeypatch):
    monkeypatch.setattr(catalogue, "ENTRIES", {e.id: e for e in catalogue.branch("schlag.section3")})
    run = cli("verify")
    assert run.exit_code == 0
    assert "[2/3] schlag.section3.circle: refuted" in run.stderr
    assert "Errors, each counted once: 0. Lesser flaws: 1." in run.stdout


@pytest.mark.parametrize("key", ["schlag.theorem1", "schlag.theorem2.conjecture.weak.corrected"])
def test_running_out_of_time_is_undecided(cli, key):
    run = cli("verify", key, "--timeout", "0.001", "--json")
    assert (run.exit_code, statuses(run)) == (3, {key: "undecided"})


def test_files_and_ids_together(cli, proof):
    run = cli("verify", proof(TRUE), "schlag.eq5", proof(FALSE, "other.proof"), "--json")
    assert (run.exit_code, statuses(run)) == (
        1,
        {"schlag.eq5": "proved", "square": "proved", "cube": "refuted"},
    )


def test_python_takes_paths_and_lists(proof):
    result = whyimitate.verify([proof(TRUE), "schlag.eq5"])
    assert (result.exit_status, result["square"].status) == (0, "proved")
    assert "mine.proof" in str(result)
    with pytest.raises(whyimitate.InputError, match="not 7"):
        whyimitate.verify(7)


def test_bad_files(cli, proof, tmp_path):
    malformed = cli("verify", proof("claim broken: 1 +\n"))
    assert (malformed.exit_code, "mine.proof:1:" in malformed.stderr) == (2, True)
    missing = cli("verify", tmp_path / "missing.proof")
    assert (missing.exit_code, "missing.proof" in missing.stderr) == (2, True)


@pytest.mark.parametrize("arguments", [["--errata", "schlag.eq5"], ["--timeout", "0"], [""]])
def test_bad_options(cli, arguments):
    assert cli("verify", *arguments).exit_code == 2
