"""Remark 5: where a finite population ends."""

from __future__ import annotations

from fractions import Fraction

from counterexamples.candidates.small_cases import Case, small_cases
from counterexamples.round_claims import PROPORTIONAL
from symbolic.dynamics.fixation import fixation
from symbolic.language.exact import Point
from symbolic.language.reals import Number
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import switching
from symbolic.model.population import Population, RandomSampling
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.exhibits import case_data
from whyimitate.ledger.methods import ByKernel, in_each_case, is_dominant, refuted_if, refuted_in
from whyimitate.ledger.schlag.rules import DOMINANT, READIEST
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Para
from whyimitate.results.statement import Flaw, Status


def _both_ways(case: Case) -> list[Number]:
    """F_12^2 and F_21^1."""
    return [switching(case.rule, case.bandit, i, j)[j] for i, j in ((0, 1), (1, 0))]


def _never_the_worse(run: Run) -> Finding:
    case = Case(READIEST, Bandit([0, "1/2"]), Population((1, 1)))
    forth, back = _both_ways(case)
    worse = fixation(case.rule, case.bandit, case.population).chances[0]
    words = (
        f"The rule is dominant. The player of arm 1 switches with chance {forth}, and the player of arm 2 "
        f"with chance {back}. So in every round somebody takes up arm 2, and all come to play arm 1 with "
        f"chance {worse}."
    )
    values = {"switching": [forth, back], "fixation": worse}
    fails = min(forth, back) > 0 and worse == 0 and is_dominant(case.rule, run)
    return refuted_in(case, fails, "the worse action never takes over", values, Para(words))


def _either_takes_over(run: Run) -> Finding:
    def endings(case: Case) -> Point:
        chances, means = fixation(case.rule, case.bandit, case.population).chances, case.bandit.means
        worse, better = chances if means[0] <= means[1] else chances[::-1]
        if not (isinstance(worse, Fraction) and isinstance(better, Fraction)):
            raise TypeError("a chain this small should have been solved exactly")
        return {"N": Fraction(case.population.size), "chance_worse": worse, "chance_better": better}

    cases = small_cases(sizes=(2, 3, 4, 5), actions=(2,), samplings=[RandomSampling()], rules=DOMINANT)
    return in_each_case(run, endings, (case for case in cases if min(_both_ways(case)) > 0), "N ≤ 5")


def _touching_supports(_: Run) -> Finding:
    case = Case(PROPORTIONAL, Bandit(["0:1/2, 1/2:1/2", "1/2"]), Population((1, 1)))
    chances, (lower, upper) = _both_ways(case), case.bandit
    words = (
        f"Both arms can pay {upper.payoffs[0]}. Yet arm 1 never pays more than arm 2, so under proportional "
        f"imitation a player of arm 2 switches with chance {chances[1]}."
    )
    fails = lower.payoffs[-1] >= upper.payoffs[0] and min(chances) == 0
    witness = {**case_data(case, [case.rule]), "switching": chances}
    return refuted_if(
        fails, "the ranges touch, and nobody moves down", witness, [bandit_table(case.bandit), Para(words)]
    )


ENTRIES = (
    Entry(
        id="schlag.remark5",
        place="Remark 5",
        statement="If an improving rule that is not degenerate switches both ways between two arms, a "
        "finite population that starts with both ends on one of them, and with positive "
        "probability on the worse.",
        formula="Fbar(1,2,2) > 0 and Fbar(2,1,1) > 0 -> fixation(worse) > 0",
        check=_never_the_worse,
        recorded=Status.REFUTED,
        flaw=Flaw.EDGE_CASE,
        remark="It fails with two individuals. The section is about large populations, and we found no "
        "failure with three or more.",
    ),
    Entry(
        id="schlag.remark5.corrected",
        place="Remark 5",
        statement="In every small case tried, that holds for three or more individuals who sample at random "
        "and independently.",
        formula="N >= 3 -> chance_worse > 0 and chance_better > 0 and chance_worse + chance_better = 1",
        check=_either_takes_over,
        recorded=Status.BOUNDED,
        remark="These are the chances of ending on each arm.",
    ),
    Entry(
        id="schlag.footnote17",
        place="Footnote 17",
        statement="An improving rule that is not degenerate switches both ways between two arms, unless "
        "their payoff ranges are disjoint.",
        formula="high_1 >= low_2 and high_2 >= low_1 -> Fbar(1,2,2) > 0 and Fbar(2,1,1) > 0",
        check=_touching_supports,
        recorded=Status.REFUTED,
        flaw=Flaw.EDGE_CASE,
        remark="It fails if the ranges share just one point.",
    ),
    Entry(
        id="schlag.footnote17.corrected",
        place="Footnote 17",
        statement="It does if each arm can pay strictly more than the other, since a higher payoff may "
        "always be copied.",
        check=ByKernel("slopes:copies_upward"),
    ),
)
