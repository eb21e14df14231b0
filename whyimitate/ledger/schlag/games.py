"""Section 11: two populations, matched to play a game."""

from __future__ import annotations

from counterexamples.round_claims import PROPORTIONAL
from symbolic.dynamics.matching import displayed_switching, expected_payoffs, switching_by_matchings
from symbolic.model.bandit import Bandit
from symbolic.model.population import Population
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import ByKernel, refuted_if
from whyimitate.ledger.schlag.least_variance import THREE_SURE_ARMS, smaller_variance
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Para
from whyimitate.results.statement import Flaw, Status


def _at_expected_payoffs(_: Run) -> Finding:
    bandit, opponents = Bandit(["1/2", "0:1/2, 1:1/2"]), Population((1, 1))
    payoffs = tuple((arm, arm) for arm in bandit)
    printed = displayed_switching(PROPORTIONAL, expected_payoffs(payoffs), opponents, 0, 1)[1]
    true = switching_by_matchings(PROPORTIONAL, payoffs, opponents, 0, 1)[1]
    words = (
        "Let the actions pay like these arms, whatever the opponent plays, under proportional imitation. The "
        f"means are equal, so the display has a player of 1 copy a player of 2 with chance {printed}. But "
        f"half the time she sees the payoff 1, and then copies with chance 1/2: the chance is {true}."
    )
    witness: dict[str, object] = {"rules": [PROPORTIONAL], "arms": bandit, "printed": printed, "true": true}
    return refuted_if(
        printed != true,
        f"{printed} as printed, {true} in fact",
        witness,
        [bandit_table(bandit), Para(words)],
    )


ENTRIES = (
    Entry(
        id="schlag.section11.bandit",
        place="Section 11",
        statement="In a given state each individual faces a bandit, which mixes the game's payoffs by the "
        "opponents' shares.",
        check=ByKernel("game:faces_a_bandit"),
        remark="That is each individual's own law. Two individuals have different opponents, so their "
        "payoffs are correlated.",
    ),
    Entry(
        id="schlag.section11.switching",
        place="Section 11, the display before 11.1",
        statement="The induced switching probabilities average the rule at the two players' "
        "expected payoffs.",
        formula="Fbar(j,r,i) = sum(u,v: n(u)*(n(v) - [u = v])/(N*(N - 1))*F(j,pi_1(j,u),r,pi_1(r,v),i))",
        check=_at_expected_payoffs,
        recorded=Status.REFUTED,
        flaw=Flaw.SLIP,
        remark="It is right for sure payoffs. The weights are right in any case, and an improving rule's net "
        "flow is the same either way, so (24) stands.",
    ),
    Entry(
        id="schlag.section11.switching.corrected",
        place="Section 11",
        statement="With the same weights, they average the rule at the realized payoffs.",
        check=ByKernel("game:game_switching"),
    ),
    Entry(
        id="schlag.section11.individual",
        place="Section 11.1",
        statement="For an entrant who takes her opponents' play as fixed, no improving rule gains more than "
        "one with the slopes of proportional imitation.",
        check=ByKernel("game_gain:gain_at_most", "game_gain:gain_attained"),
        remark="As in a bandit, the gain does not tell proportional imitation from the other dominant rules.",
    ),
    Entry(
        id="schlag.eq22",
        place="Equation (22)",
        statement="Next round's expected shares are the mean of the switching probabilities.",
        check=ByKernel("game:eq22"),
        remark="The switching probabilities are those at the realized payoffs. The matching is uniform, and "
        "the sampling procedure is any.",
    ),
    Entry(
        id="schlag.section11.compatible",
        place="Section 11.1, after (23)",
        statement="A rule meets (23) in every game and state exactly when it is improving.",
        check=ByKernel("compatible:compatible_is_improving"),
        remark="This uses the switching probabilities at the realized payoffs.",
    ),
    Entry(
        id="schlag.section11.optimal",
        place="Section 11.1",
        statement="In games too, the greatest gain with the least variance singles out "
        "proportional imitation.",
        formula="Var(proportional) <= Var(dominant)",
        check=lambda run: smaller_variance(THREE_SURE_ARMS, run),
        recorded=Status.REFUTED,
        repeats="schlag.theorem2.iii",
        remark="This is Theorem 2(iii) again, in a game whose payoffs ignore the opponent.",
    ),
    Entry(
        id="schlag.section11.optimal.corrected",
        place="Section 11.1",
        statement="With two actions, and samples drawn at random and independently, no dominant rule has a "
        "smaller variance, however the individuals' payoffs are correlated.",
        check=ByKernel("least_variance:least_worth_variance"),
        remark="The outcomes may have any joint law, and each action any worth, so that covers a game.",
    ),
    Entry(
        id="schlag.eq24",
        place="Equation (24) and footnote 19",
        statement="If two populations of proportional imitators are large, then after t rounds they are "
        "further than δ from the two-population replicator dynamic with a chance below ε.",
        check=ByKernel("two_populations:path_eq24", "two_populations:eq24"),
        remark="Each population samples at random and independently. The distance is the sum over all the "
        "shares. The first population may use any dominant rule.",
    ),
)
