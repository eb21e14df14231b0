"""The whole ledger, which is run once."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import whyimitate
from symbolic.deadline import Deadline
from whyimitate.api.recheck.audit import Audit
from whyimitate.api.recheck.ledger import verification
from whyimitate.ledger import catalogue
from whyimitate.ledger.entry import Finding
from whyimitate.results.statement import Status

ERRATA = Path(__file__).parents[2] / "docs" / "errata.md"
SAVED = Path(__file__).parent / "saved"
PROVED = """eq5 eq7 eq10 eq17 eq19 eq20 eq21 lemma1 theorem1 corollary1 corollary2 proposition1 theorem2.ii
    remark1 remark4 section7.noise section7.example
    theorem3 section10.convergence remark2 remark6 eq22 eq24 theorem2.iii.corrected"""
REFUTED = """schlag.theorem2.iii schlag.theorem2.conjecture schlag.remark3 schlag.theorem3.independence-step
    schlag.section11.switching valimaki.eq1 valimaki.whittle.integral valimaki.pandora.retirement"""


def with_status(ledger, key, status):
    return replace(
        ledger, statements=tuple(replace(s, status=status) if s.id == key else s for s in ledger.statements)
    )


def faults(saved):
    audit = Audit(saved, Deadline.after(600))
    verification(audit)
    audit.close()
    return [finding.claim for finding in audit.findings if finding.status != "confirmed"]


def recheck_the_first_release(ledger, monkeypatch):
    """Its whole ledger, less the wording, against what the checks have just found."""
    found = {s.id: Finding(s.status, s.method, witness=s.witness) for s in ledger.statements}
    monkeypatch.setattr(catalogue, "findings", lambda entries, *_: [found[entry.id] for entry in entries])
    saved = json.loads((SAVED / "ledger.json").read_text(encoding="utf-8"))
    assert faults(saved) == []
    for statement in saved["statements"]:
        assert catalogue.branch(statement["id"])
        flipped = "proved" if statement["status"] == "refuted" else "refuted"
        changes = [{"status": flipped}, {"formula": "1 = 2"}, {"witness": {"arms": 7}}]
        for change in changes:
            assert faults({**saved, "statements": [statement | change]}), (statement["id"], change)


def test_the_whole_ledger(tmp_path, monkeypatch):
    """One test, so that a parallel run does not repeat the ledger in each process."""
    ledger = whyimitate.verify(timeout=900)
    assert {s.id: s.status for s in ledger.statements} == {
        e.id: e.recorded for e in catalogue.ENTRIES.values()
    }
    assert all(
        ledger[f"schlag.{key}"].status == "proved" and ledger[f"schlag.{key}"].theorems
        for key in PROVED.split()
    )
    equivalences = [s for s in ledger.statements if "exactly when" in s.statement and s.theorems]
    assert len(equivalences) >= 9
    assert [s.id for s in equivalences if "<->" not in s.formula] == []
    assert all(ledger[key].status == "refuted" for key in REFUTED.split())

    data = {statement["id"]: statement for statement in json.loads(ledger.to_json())["statements"]}
    assert all(("witness" in s) == (s["status"] == "refuted") for s in data.values())
    assert data["schlag.theorem2.iii"]["witness"]["variances"] == ["7/288", "1/48"]
    assert data["schlag.theorem3.pairwise"]["witness"]["chances"] == {"4": "4/9", "6": "17/50"}

    recheck_the_first_release(ledger, monkeypatch)

    assert ledger.exit_status == 0
    assert "Every outcome is the recorded one" in str(ledger)
    assert with_status(ledger, "schlag.eq7", Status.UNDECIDED).exit_status == 3
    changed = with_status(ledger, "schlag.remark3", Status.TESTED)
    assert changed.exit_status == 1
    assert "recorded as refuted" in str(changed)

    replace(ledger, scope="named").save(tmp_path / "evidence.html")
    replace(ledger, scope="errata").save(tmp_path / "errata.md")
    fresh = (tmp_path / "errata.md").read_text(encoding="utf-8")
    assert fresh == ERRATA.read_text(encoding="utf-8"), (
        "run: whyimitate verify --errata --output docs/errata.md"
    )


def test_each_refuted_statement_is_our_own_or_has_a_flaw_and_a_correction():
    entries = catalogue.ENTRIES
    refuted = {key for key, e in entries.items() if e.recorded is Status.REFUTED and not e.is_ours}
    assert all(entries[entries[key].repeats or key].flaw for key in refuted)
    assert {entry.id for entry in catalogue.errata()} >= refuted | {f"{key}.corrected" for key in refuted}


def test_the_formula_of_a_kernel_entry_cannot_be_typed():
    with pytest.raises(ValueError, match="not both"):
        replace(catalogue.ENTRIES["schlag.eq5"], formula="1 = 2")
    assert whyimitate.verify("schlag.eq5")["schlag.eq5"].formula == "next_average = entrant"


@pytest.mark.parametrize("name", ["equivalence.json", "out-of-time.json"])
def test_other_results_of_the_first_release_recheck(name):
    assert whyimitate.recheck(SAVED / name).valid


def test_no_id_is_used_twice():
    assert len(catalogue.ENTRIES) == sum(len(source.ENTRIES) for source in catalogue._SOURCES.values())
