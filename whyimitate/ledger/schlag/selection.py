"""Section 9: dominant rules, and what singles out one of them."""

from __future__ import annotations

from fractions import Fraction

from counterexamples.round_claims import PROPORTIONAL
from symbolic.language.parser import parse
from symbolic.language.terms import call, compare
from symbolic.model.rule import Rule
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import ByKernel, by_arithmetic, for_all_reals, is_dominant, refuted_if
from whyimitate.ledger.schlag import conjecture, least_variance
from whyimitate.render.document import Code, Para
from whyimitate.results.statement import Flaw, Status


def _copying_ties(run: Run) -> Finding:
    rival, half = Rule("1 if y == x else max(y - x, 0)"), Fraction(1, 2)
    downward = call("implies", parse("0 <= y < x <= 1", "condition"), compare(rival.formula, "==", 0))
    ours, theirs = (rule.choice(0, half, 1, half, 2)[1] for rule in (PROPORTIONAL, rival))
    fails = (
        ours != theirs and is_dominant(rival, run) and for_all_reals(run, [downward]).status is Status.PROVED
    )
    words = (
        " has the net switching y − x, so it is dominant, and it never copies a lower payoff. "
        f"At x = y it copies with chance {theirs}, and proportional imitation with chance {ours}."
    )
    witness: dict[str, object] = {
        "rules": [PROPORTIONAL, rival],
        "x": half,
        "y": half,
        "chances": [ours, theirs],
    }
    return refuted_if(
        fails, "another such rule copies ties", witness, [Para("The rule ", Code(str(rival.formula)), words)]
    )


ENTRIES = (
    Entry(
        id="schlag.eq17",
        place="Equation (17)",
        statement="An improving rule's expected improvement is a weighted sum of squared differences of "
        "means.",
        check=ByKernel("theorem1:improvement_by_slopes"),
        remark="As printed, the square bracket closes the sum over i < j before the factors that depend "
        "on i and j. They are read as inside it.",
    ),
    Entry(
        id="schlag.proposition1",
        place="Proposition 1",
        statement="A rule is dominant exactly when it is improving and all its slopes are 1/(ω − α).",
        check=ByKernel("selection:proposition1", "selection:none_gains_more", "rules:proportional_improving"),
        remark="A formula cannot range over all rival rules, so is_dominant compares with proportional "
        "imitation alone. The other two theorems show that this comes to the same.",
    ),
    Entry(
        id="schlag.theorem2.i",
        place="Theorem 2(i)",
        statement="Proportional imitation is the only dominant rule that never copies a lower payoff.",
        formula="y < x -> F(i,x,j,y,j) = 0",
        check=_copying_ties,
        recorded=Status.REFUTED,
        flaw=Flaw.EDGE_CASE,
        remark="It fails only at ties: another dominant rule also copies an equal payoff.",
    ),
    Entry(
        id="schlag.theorem2.i.corrected",
        place="Theorem 2(i)",
        statement="It is the only dominant rule that never copies a payoff that is lower or equal.",
        check=ByKernel("selection:theorem2_i"),
    ),
    Entry(
        id="schlag.theorem2.ii",
        place="Theorem 2(ii)",
        statement="Proportional imitation is the only dominant rule that switches least in every bandit and "
        "state.",
        check=ByKernel("selection:theorem2_ii", "selection:none_switches_less"),
    ),
    Entry(
        id="schlag.theorem2-proof.offset",
        place="Proof of Theorem 2",
        statement="In the form of Corollary 2, proportional imitation is the dominant rule whose g is as low "
        "as it may be.",
        formula="alpha < omega -> [(y + g)/(omega - alpha) = max(y - x, 0)/(omega - alpha)] "
        "= [g = -min(x,y)]",
        check=by_arithmetic,
    ),
    *least_variance.ENTRIES,
    *conjecture.ENTRIES,
    Entry(
        id="schlag.remark4",
        place="Remark 4",
        statement="Proportional reviewing is the only dominant rule that ignores the sampled payoff.",
        check=ByKernel("selection:remark4"),
    ),
)
