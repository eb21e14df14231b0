"""The steps of the proof of Theorem 3: one round's mean and spread, and how an error grows."""

from __future__ import annotations

from fractions import Fraction

from counterexamples.candidates.small_cases import Case
from counterexamples.round_claims import PROPORTIONAL, covariances
from symbolic.language.reals import Number
from symbolic.model.bandit import Bandit
from symbolic.model.one_round import Situation, expectation, next_states
from symbolic.model.population import Population
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.exhibits import round_blocks
from whyimitate.ledger.methods import ByKernel, refuted_in
from whyimitate.render.document import Para
from whyimitate.results.statement import Flaw, Status


def _shared_payoff(_: Run) -> Finding:
    case = Case(PROPORTIONAL, Bandit([0, "0:1/2, 1:1/2"]), Population((2, 1)))
    law = next_states(case.rule, case.bandit, case.population)
    each, both = expectation(law, lambda state: state[0]), expectation(law, lambda state: state[0] * state[1])
    value = covariances(case, 1)[0, 1]

    def both_move(situation: Situation) -> Number:
        first, second = (choices.get(1, Fraction(0)) for choices in situation.choices[:2])
        return first * second

    blocks = [
        *round_blocks(case, [case.rule], {"1 and 2 both move": both_move}),
        Para(
            f"Individuals 1 and 2 see the same payoff of individual 3. Each moves with chance {each}, and "
            f"both with chance {both}. The covariance is {value}."
        ),
    ]
    return refuted_in(case, value != 0, f"covariance {value}", {"covariance": value}, *blocks)


ENTRIES = (
    Entry(
        id="schlag.theorem3.independence-step",
        place="Proof of Theorem 3",
        statement="Different individuals' next actions are independent.",
        formula="c != d -> Cov(w_i(c), w_i(d)) = 0",
        check=_shared_payoff,
        recorded=Status.REFUTED,
        flaw=Flaw.STEP,
        remark="The bound 1/N on the variance, which is all that the proof takes from this step, survives.",
    ),
    Entry(
        id="schlag.theorem3.independence-step.corrected",
        place="Proof of Theorem 3",
        statement="They are independent given all the payoffs, and a share's variance is at most 3/(4N).",
        check=ByKernel("independent:independent_choices", "fluctuation:share_variance"),
        remark="The samples are drawn independently. They need only be symmetric, and not at random.",
    ),
    Entry(
        id="schlag.theorem3.chebyshev-step",
        place="Proof of Theorem 3",
        statement="Next round's share of an action is further than δ/2 from its mean with a chance below "
        "4/(Nδ²).",
        check=ByKernel("fluctuation:one_share_strays"),
    ),
    Entry(
        id="schlag.theorem3.norm-step",
        place="Proof of Theorem 3",
        statement="The chance that some share is that far from its mean is below |A| times that bound.",
        check=ByKernel("fluctuation:some_share_strays"),
        remark="The proof fixes one action and leaves this step to the reader. Since ε is arbitrary, the "
        "factor does no harm.",
    ),
    Entry(
        id="schlag.theorem3.induction-step",
        place="Proof of Theorem 3, for T ≥ 3",
        statement="The map f of (18) is uniformly continuous: it at most doubles a distance in the 1-norm.",
        check=ByKernel("mean_path:doubles"),
    ),
    Entry(
        id="schlag.eq19",
        place="Equation (19)",
        statement="Under random sampling, next round's expected share differs from (18) by a "
        "term of order 1/N.",
        check=ByKernel("replicator:eq19"),
    ),
)
