"""The proof of Theorem 2.1, second half: two spells of play change places."""

from __future__ import annotations

from fractions import Fraction

from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.interchange import Interchange
from symbolic.gittins.programme import Problem
from symbolic.gittins.stopping import all_spells, spell
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import by_arithmetic
from whyimitate.ledger.valimaki.checks import HALF, contrast, on_bandits, sequences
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


def _spell_follows_priority(problem: Problem) -> bool:
    policies, start = Interchange(problem, deviation=0), (0,) * len(problem.arms)
    leader = policies.leader(start)
    highest = policies.indices[leader][0], -leader
    return all(
        policies.leader((*start[:arm], state, *start[arm + 1 :]))
        == (arm if (index, -arm) > highest else leader)
        for arm, indices in enumerate(policies.indices)
        if arm != leader
        for state, index in enumerate(indices)
    )


def _stops_no_higher(problem: Problem) -> bool:
    indices = exact_indices(problem.arms[0], problem.discount)
    best = [found for found in all_spells(problem.arms[0], problem.discount, 0) if found.rate == indices[0]]
    return bool(best) and all(indices[end] <= indices[0] for found in best for end in found.exits)


def _rate_is_off_by_one(_: Run) -> Finding:
    problem = sequences((1, 0))
    once, paid = spell(problem.arms[0], HALF, 0, ()), problem.arms[0].rewards
    values = {
        "the rate as printed": (paid[0] + HALF * paid[1]) / (1 + HALF),
        "the rate that the display needs": once.reward * (1 - HALF) / (1 - once.discounting),
    }
    working = "The spell earns 1 in one period. The printed sums take in the next period too."
    return contrast(problem, "The arm pays 1, then 0 for ever, and σ = 1.", values, working)


def _reward_is_rate_times_time(problem: Problem) -> bool:
    return all(
        found.reward == found.rate * (1 - found.discounting) / (1 - problem.discount)
        for found in all_spells(problem.arms[0], problem.discount, 0)
    )


_SPELLS = "0 <= delta < 1 and A = m_sigma*(1 - S)/(1 - delta) and B = m_star*(1 - T)/(1 - delta)"
_INTERCHANGE = f"{_SPELLS} -> A + S*B - (B + T*A) = (1 - T)*(1 - S)*(m_sigma - m_star)/(1 - delta)"
_NO_GAIN = f"{_SPELLS} and S <= 1 and T <= 1 and m_sigma <= m_star -> A + S*B <= B + T*A"
_SPELL_NAMES = (
    "A and B are the expected discounted rewards of the two spells, S = E δ^σ and T = E δ^τ*. That "
    "the spells "
    "are independent is what makes the two orders worth A + S·B and B + T·A."
)

ENTRIES = (
    Entry(
        id="valimaki.proof.sigma",
        place=_PLACE,
        statement="π(0) plays arm k until its index first falls below m*.",
        formula=Math("σ = min{t: m_k(s_t) < m*}", r"\sigma = \min\{t : m^k(s_t^k) < m^*\}"),
        check=_tie_ends_the_spell,
        recorded=Status.REFUTED,
        flaw=Flaw.STEP,
        remark="Counted from t = 0, σ is 0 whenever k starts below m*. The witness fails even from "
        "t = 1, by a tie.",
    ),
    Entry(
        id="valimaki.proof.sigma.corrected",
        place=_PLACE,
        statement="From t = 1, π(0) plays k until it ranks below k*: by index, and in a tie by the "
        "arms' numbers.",
        formula=Math(
            "σ = min{t >= 1: (m_k(s_t), -k) < (m*, -k*)}",
            r"\sigma = \min\{t \ge 1 : (m^k(s_t^k), -k) < (m^*, -k^*)\}",
        ),
        check=on_bandits(
            _spell_follows_priority, "In each state of k, π* picks the one of k and k* that ranks higher."
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.proof.stopped",
        place=_PLACE,
        statement="Wherever a best stopping time ends the spell of k*, that arm's index is at most m*.",
        formula=Math("m_k*(s_τ*) <= m*", r"m^{k^*}(s_{\tau^*}) \le m^*"),
        check=on_bandits(_stops_no_higher, "Every stopping set that attains the index is tried."),
        recorded=Status.TESTED,
        flaw=Flaw.SLIP,
        remark="The source has k where the argument needs k*. What it prints is true as well. This is the "
        "statement for k*.",
    ),
    Entry(
        id="valimaki.proof.interchange",
        place=_PLACE,
        statement="The gain from playing the spell of k before that of k* factorises.",
        formula=_INTERCHANGE,
        check=by_arithmetic,
        recorded=Status.PROVED,
        remark=_SPELL_NAMES,
    ),
    Entry(
        id="valimaki.proof.interchange.sign",
        place=_PLACE,
        statement="Playing the spell with the lower rate first gains nothing.",
        formula=_NO_GAIN,
        check=by_arithmetic,
        recorded=Status.PROVED,
        remark=_SPELL_NAMES,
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
        flaw=Flaw.SLIP,
    ),
    Entry(
        id="valimaki.proof.rate.corrected",
        place=_PLACE,
        statement="With sums up to σ − 1, a spell's reward is its rate times (1 − E δ^σ)/(1 − δ).",
        formula="A = m_sigma*(1 - S)/(1 - delta)",
        check=on_bandits(
            _reward_is_rate_times_time, "Reward, time and E δ^σ are found apart, for every stopping set."
        ),
        recorded=Status.TESTED,
    ),
)
