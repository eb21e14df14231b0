"""Börgers, Morales and Sarin (2004), proved in a user's file."""

from pathlib import Path

import whyimitate

FILE = Path(__file__).parents[2] / "examples" / "expedient.proof"
SETTING = {"two_actions", "three_outcomes", "sigma_positive", "sigma_total", "L_nonnegative", "L_total"}


def test_every_claim_is_proved_from_the_setting_alone():
    result = whyimitate.verify(FILE, timeout=600)
    assert {claim.method for claim in result.statements} == {"by the kernel, for all sizes"}
    assert {name for claim in result.statements for name in claim.assumptions} == SETTING
    assert result["unbiased_rules"].statement == "is_unbiased = 1 <-> is_affine = 1 and is_balanced = 1"
    assert result["expedient_rules"].statement.startswith("is_expedient = 1 <-> is_unbiased = 1 and all(m: ")
    assert result["monotone_rules"].statement.startswith("is_monotone = 1 <-> is_unbiased = 1 and all(i, j: ")
