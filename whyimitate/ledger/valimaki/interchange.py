"""The proof of Theorem 2.1, second half: two spells of play change places."""

from __future__ import annotations

from fractions import Fraction

from symbolic.gittins.interchange import Interchange
from symbolic.gittins.stopping import spell
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import ByKernel
from whyimitate.ledger.valimaki.checks import HALF, contrast, sequences
from whyimitate.render.document import Math
from whyimitate.results.statement import Flaw, Status

_PLACE = "Proof of Theorem 2.1"


def _tie_ends_the_spell(_: Run) -> Finding:
    policies = Interchange(sequences((1,), (0, 1)), deviation=1)
    highest, later = policies.indices[0][0], policies.indices[1][1]
    values = {
        "arm played at t = 1, as claimed": Fraction(2 if later >= highest else 1),
        "arm played at t = 1 by π(0)": Fraction(policies.leader((0, 1)) + 1),
        "m*": highest,
        "index of k at t = 1": later,
    }
    return contrast(policies.problem, "Arm 1 pays 1. Arm k = 2 pays 0, then 1 for ever.", values)


def _rate_is_off_by_one(_: Run) -> Finding:
    problem = sequences((1, 0))
    once, paid = spell(problem.arms[0], HALF, 0, ()), problem.arms[0].rewards
    values = {
        "the rate as printed": (paid[0] + HALF * paid[1]) / (1 + HALF),
        "the rate that the display needs": once.reward * (1 - HALF) / (1 - once.discounting),
    }
    working = "The spell earns 1 in one period. The printed sums take in the next period too."
    return contrast(problem, "The arm pays 1, then 0 for ever, and σ = 1.", values, working)


ENTRIES = (
    Entry(
        id="valimaki.proof.sigma",
        place=_PLACE,
        statement="π(0) plays arm k until its index first falls below m*.",
        formula=Math("σ = min{t: m_k(s_t) < m*}", r"\sigma = \min\{t : m^k(s_t^k) < m^*\}"),
        check=_tie_ends_the_spell,
        recorded=Status.REFUTED,
        flaw=Flaw.EDGE_CASE,
        remark="With t counted from 1, as it must be, this fails only when the index of k comes to equal m*.",
    ),
    Entry(
        id="valimaki.proof.sigma.corrected",
        place=_PLACE,
        statement="From t = 1, π(0) plays k until it ranks below k*: by index, and in a tie by the arms' "
        "numbers.",
        check=ByKernel("interchange:stays_or_returns"),
        remark="In the theorem j is k*, and y is the state that k has reached.",
    ),
    Entry(
        id="valimaki.proof.stopped",
        place=_PLACE,
        statement="Wherever a best spell of k* ends, that arm's index is at most m*.",
        check=ByKernel("spells:stops_no_higher"),
        flaw=Flaw.SLIP,
        remark="The source has k where the argument needs k*. What it prints is true as well.",
    ),
    Entry(
        id="valimaki.proof.state",
        place=_PLACE,
        statement="In either order, spells of two different arms that end in the same states of those arms "
        "reach the same state of the bandit.",
        check=ByKernel("interchange:same_state"),
    ),
    Entry(
        id="valimaki.proof.independence",
        place=_PLACE,
        statement="The spells of two different arms are independent, in that the worth of one after the "
        "other multiplies out in their discounts and their final states.",
        check=ByKernel("interchange:independent_spells"),
        remark="A spell plays an arm once, and plays on while it is in a given set of states.",
    ),
    Entry(
        id="valimaki.proof.interchange",
        place=_PLACE,
        statement="The gain from playing the spell of k before that of k* factorises.",
        check=ByKernel("interchange:interchange"),
        remark="A spell plays an arm once, and plays on while it is in a given set of states. In the "
        "theorem j is k*, and wait is E δ^σ.",
    ),
    Entry(
        id="valimaki.proof.interchange.sign",
        place=_PLACE,
        statement="Nothing is gained by playing a spell of k before the best spell of an arm whose index is "
        "no lower.",
        check=ByKernel("interchange:lower_first_loses"),
    ),
    Entry(
        id="valimaki.proof.rate",
        place=_PLACE,
        statement="The rate in that factorisation has sums that run up to σ itself.",
        formula=Math(
            "m_σ = E sum(t = 0..σ: δ^t X_t) / E sum(t = 0..σ: δ^t)",
            r"m_\sigma = \frac{\mathbb{E} \sum_{t=0}^{\sigma} \delta^t X_t}{\mathbb{E} "
            r"\sum_{t=0}^{\sigma} \delta^t}",
        ),
        check=_rate_is_off_by_one,
        recorded=Status.REFUTED,
        repeats="valimaki.eq1",
    ),
    Entry(
        id="valimaki.proof.rate.corrected",
        place=_PLACE,
        statement="With sums up to σ − 1, a spell's reward is its rate times (1 − E δ^σ)/(1 − δ).",
        check=ByKernel("spells:reward_is"),
    ),
)
