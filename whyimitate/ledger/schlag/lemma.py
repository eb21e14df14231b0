"""Sections 6 and 7: Lemma 1, condition (8), and Imitate if Better."""

from __future__ import annotations

from fractions import Fraction

from counterexamples.candidates.small_cases import Case
from counterexamples.round_claims import PROPORTIONAL
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import next_shares
from symbolic.model.population import Population
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import ByKernel, is_improving, refuted_if, refuted_in
from whyimitate.render.document import Para
from whyimitate.results.statement import Flaw, Status


def _coinciding_payoffs(_: Run) -> Finding:
    x = y = omega = Fraction(1)
    whole = sum(dict.fromkeys((x, y, omega), Fraction(1, 3)).values())
    words = f"With x = y = ω, the arm has one payoff, and its probabilities sum to {whole}."
    witness: dict[str, object] = {"x": x, "y": y, "omega": omega, "total": whole}
    return refuted_if(whole != 1, f"the probabilities sum to {whole}", witness, [Para(words)])


def _absent_action(run: Run) -> Finding:
    case = Case(PROPORTIONAL, Bandit([0, 1]), Population((0, 2)))
    means, now = case.bandit.means, case.population.shares[0]
    following = next_shares(case.rule, case.bandit, case.population)[0]
    violated = following >= now and all(means[0] < means[arm] for arm in case.population.individuals)
    words = (
        f"The rule is improving. Arm 1 has the share {now} now and {following} next round, so the premise "
        f"of (8) holds. Its mean {means[0]} is below that of every arm in use, so the conclusion fails."
    )
    fails, values = violated and is_improving(case.rule, run), {"share": now, "next_share": following}
    return refuted_in(case, fails, "an improving rule fails (8)", values, Para(words))


ENTRIES = (
    Entry(
        id="schlag.section6.degenerate",
        place="Section 6",
        statement="Never Switch and Always Switch are improving, and degenerate.",
        check=ByKernel("consequences:never_degenerate", "consequences:always_degenerate"),
        remark="Improving is meant as in Section 5.1. The introduction also asks that a rule sometimes does "
        "better, which describes the rules that are not degenerate.",
    ),
    Entry(
        id="schlag.lemma1",
        place="Lemma 1",
        statement="A rule is improving exactly when it is imitating and satisfies (6) in every bandit.",
        check=ByKernel("theorem1:lemma1"),
        remark="The bandits have any one number of outcomes from four on.",
    ),
    Entry(
        id="schlag.eq7",
        place="Equation (7)",
        statement="Under symmetric sampling, an imitating rule's expected improvement is a sum over "
        "pairs of actions.",
        check=ByKernel("improvement:eq7"),
        remark="Half the sum over all pairs is the paper's sum over i < j, and meet(i, j) is its "
        "square bracket.",
    ),
    Entry(
        id="schlag.lemma1-proof.bandit",
        place="Proof of Lemma 1",
        statement="An arm that gives the chance 1/3 to each of x, y and ω shows that an improving rule is "
        "imitating.",
        check=ByKernel("necessity:trap_means", "theorem1:improving_imitates"),
        remark="Where those payoffs coincide, their chances add up.",
    ),
    Entry(
        id="schlag.lemma1-proof.bandit.literal",
        place="Proof of Lemma 1",
        statement="Read to the letter, each of x, y and ω has the chance 1/3 even where they coincide.",
        formula="P(i,x) = P(i,y) = P(i,omega) = 1/3",
        check=_coinciding_payoffs,
        recorded=Status.REFUTED,
        is_ours=True,
        remark="Nobody would read it so. It is a matter of notation, and the proof stands.",
    ),
    Entry(
        id="schlag.remark3",
        place="Condition (8), Remark 3 and the sentence after it",
        statement="A rule is improving exactly when, in every bandit, an action whose expected share does "
        "not fall is at least as good as some action in use. With two actions, that is to be "
        "payoff increasing.",
        formula="next_p(i) >= p(i) -> sum(c: [pi(i) >= pi(s(c))]) > 0",
        check=_absent_action,
        recorded=Status.REFUTED,
        flaw=Flaw.SLIP,
        remark="The share of an absent action cannot fall, so no rule meets (8) with its weak "
        "inequalities. The words before (8) speak of an increase, and are right.",
    ),
    Entry(
        id="schlag.remark3.corrected",
        place="Remark 3",
        statement="With both inequalities of (8) strict, it holds in every bandit exactly for the improving "
        "rules.",
        check=ByKernel("condition8:remark3"),
    ),
    Entry(
        id="schlag.section7.identity",
        place="Section 7, the display",
        statement="If all arms have the same additive noise, net switching under Imitate if Better is half "
        "a sum over both orders of the two shocks.",
        check=ByKernel("shocks:noise_identity"),
    ),
    Entry(
        id="schlag.section7.noise",
        place="Section 7",
        statement="If all arms have the same additive noise, Imitate if Better does no harm.",
        check=ByKernel("noise:noise_condition", "noise:noise_improves"),
    ),
    Entry(
        id="schlag.section7.example",
        place="Section 7",
        statement="Imitate if Better loses on a sure x against a lottery that pays α with chance λ and "
        "otherwise ω, if 1/2 < λ < (ω − x)/(ω − α). There is such a λ if x is below the midpoint.",
        check=ByKernel(
            "example:example_means",
            "example:example_switching",
            "example:example_loses",
            "example:example_exists",
        ),
        remark="For x above α, in the state where one individual plays the lottery and the rest play the "
        "sure arm.",
    ),
)
