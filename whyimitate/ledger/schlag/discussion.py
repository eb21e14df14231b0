"""Section 12: other information. To observe expected payoffs is to face a bandit of sure arms."""

from __future__ import annotations

from itertools import product

from counterexamples.candidates.small_cases import Case
from symbolic.language.terms import add, all_of, between, call, compare, name, substitute
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.exhibits import case_data
from whyimitate.ledger.methods import ByKernel, for_all_reals, refuted_if
from whyimitate.ledger.schlag.rules import IMITATE_IF_BETTER
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Para
from whyimitate.results.statement import Flaw, Status


def _leaving_the_worst(run: Run) -> Finding:
    rival = Rule("k == j if y > x else (k != i if i == j and x == 0 else k == i)", general=True, actions=2)
    means, arms = [name("pi_1"), name("pi_2")], range(2)
    gains = [
        add(
            substitute(rival.chance(i, j, k, 2), {"x": means[i], "y": means[j]}) * (means[k] - means[i])
            for k in arms
        )
        for i, j in product(arms, arms)
    ]
    inside = all_of(between(0, mean, 1) for mean in means)
    never_loses = for_all_reals(run, [call("implies", inside, compare(gain, ">=", 0)) for gain in gains])
    case, rules = Case(rival, Bandit([0, 1]), Population((2, 0))), [IMITATE_IF_BETTER, rival]
    ours, theirs = (expected_improvement(rule, case.bandit, case.population) for rule in rules)
    words = (
        "Change Imitate if Better in one case: when two players of the same arm see that its mean is 0, the "
        "lowest possible, try the other arm. No meeting can lose by this, so the rule is improving in this "
        f"setting. With everyone on arm 1 its expected improvement is {theirs}, and that of Imitate if "
        f"Better is {ours}."
    )
    witness = {**case_data(case, rules), "expected_improvements": [ours, theirs]}
    fails = never_loses.status is Status.PROVED and theirs > ours
    return refuted_if(
        fails, f"improvement {theirs}, against {ours}", witness, [bandit_table(case.bandit), Para(words)]
    )


ENTRIES = (
    Entry(
        id="schlag.section12.best-response",
        place="Section 12",
        statement="With full information, a mixture of actions does at least as well as every other exactly "
        "when it plays only best responses.",
        check=ByKernel("known_means:best_response"),
        remark="Unique is read as up to ties between best actions.",
    ),
    Entry(
        id="schlag.section12.imitate-if-better",
        place="Section 12",
        statement="If individuals observe expected payoffs, Imitate if Better is the only dominant rule.",
        formula="EIP(better) >= EIP(improving)",
        check=_leaving_the_worst,
        recorded=Status.REFUTED,
        flaw=Flaw.SIDE_CONDITION,
        remark="An improving rule may here leave an arm whose mean is the lowest possible, for one that "
        "it has not seen. The paper may well have only imitating rules in mind.",
    ),
    Entry(
        id="schlag.section12.imitate-if-better.corrected",
        place="Section 12",
        statement="No imitating rule gains more, and one always gains as much exactly when it is Imitate if "
        "Better, apart from ties.",
        check=ByKernel("known_means:better_gains_most", "known_means:only_better_gains_most"),
    ),
    Entry(
        id="schlag.section12.convergence",
        place="Section 12",
        statement="There, an infinite population that uses Imitate if Better ends on the best actions that "
        "were present: the share of all that are worse than any one individual's first action "
        "tends to 0.",
        check=ByKernel("known_means:worse_die_out", "known_means:absent_stay_absent"),
    ),
    Entry(
        id="schlag.footnote20",
        place="Footnote 20",
        statement="Finitely many pulls do not give that setting. However many there are, Imitate if Better "
        "on their averages can favour the worse arm, against (6).",
        check=ByKernel("pulls:averages_mislead"),
    ),
)
