"""Section 8 and the appendix: Theorem 1, the steps of its proof, and its corollaries."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from counterexamples.candidates.small_cases import Case
from counterexamples.round_claims import PROPORTIONAL
from symbolic.conditions.theorem1 import net_switching
from symbolic.language.exact import value_at
from symbolic.language.parser import parse
from symbolic.language.terms import call, compare, name
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement
from symbolic.model.one_round import JointSampling
from symbolic.model.population import Population
from symbolic.model.rule import Rule, X
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.exhibits import mean_change, round_blocks
from whyimitate.ledger.methods import ByKernel, by_arithmetic, for_all_reals, is_dominant, refuted_in
from whyimitate.render.document import Para
from whyimitate.results.statement import Flaw, Status


def _wrong_at_the_corner(run: Run) -> Finding:
    rule = Rule("1 if x == 0 and y == 1 else max(y - x, 0)/2")
    u, z = name("u"), name("z")
    same_slopes = compare(
        net_switching(rule, 0, 1, X, u) / (u - X), "==", net_switching(rule, 0, 1, X, z) / (z - X)
    )
    passes = for_all_reals(run, [call("implies", parse("0 <= u < x < z <= 1", "condition"), same_slopes)])
    half, net = Fraction(1, 2), net_switching(rule, 0, 1)
    inner, corner = (value_at(net, {"x": Fraction(0), "y": y}) / y for y in (half, Fraction(1)))
    case = Case(rule, Bandit(["0:1/2, 1/2:1/2", "0:4/5, 1:1/5"]), Population((1, 1)))
    loss = expected_improvement(rule, case.bandit, case.population)
    words = (
        "The rule differs from a linear one only at (0, 1), which (11) never looks at, so it satisfies "
        f"(11). Yet its slope is {inner} at (0, 1/2) and {corner} at (0, 1). A sure arm cannot show the "
        f"harm; on these two lotteries the expected improvement is {loss}."
    )
    values = {"slopes": [inner, corner], "expected_improvement": loss}
    fails = passes.status is Status.PROVED and inner != corner and loss < 0
    table = round_blocks(case, [rule], {"mean change": partial(mean_change, case)})
    return refuted_in(case, fails, "(11) holds, (9) fails at the corner", values, *table, Para(words))


def _separate_pairs(run: Run) -> Finding:
    sampling = JointSampling.of({(1, 0, 3, 2): Fraction(1)})
    case = Case(PROPORTIONAL, Bandit([0, 1]), Population((2, 2), sampling))
    gain = expected_improvement(case.rule, case.bandit, case.population)
    words = (
        "Individuals 1 and 2 always sample each other, and so do 3 and 4. The rule has σ = 1, and the two "
        f"arms differ, but nobody sees the other arm: the expected improvement is {gain}."
    )
    fails = gain <= 0 and sampling.is_symmetric and is_dominant(case.rule, run)
    summary = f"σ = 1 and yet the improvement is {gain}"
    return refuted_in(case, fails, summary, {"expected_improvement": gain}, Para(words))


ENTRIES = (
    Entry(
        id="schlag.theorem1",
        place="Theorem 1",
        statement="A rule is improving exactly when it is imitating and its net switching is linear, with a "
        "symmetric slope between 0 and 1/(ω − α).",
        check=ByKernel("theorem1:theorem1"),
        remark="The proof covers the closed square of payoffs, with its corners and its diagonal. The "
        "bandits have any one number of outcomes from four on.",
    ),
    Entry(
        id="schlag.eq10",
        place="Equation (10)",
        statement="Linear net switching stays linear when it is averaged over the payoffs.",
        check=ByKernel("linear:eq10"),
    ),
    Entry(
        id="schlag.eq11",
        place="Equations (11) to (13)",
        statement="Under an improving rule, net switching from a sure payoff to a lottery changes sign "
        "where their means are equal, and its slopes to the two prizes agree.",
        check=ByKernel("theorem1:eq11_to_13"),
        remark="The xc in (13) is read as x. We derive these from Theorem 1, which we prove by another "
        "route.",
    ),
    Entry(
        id="schlag.eq14",
        place="Equations (14) to (16)",
        statement="The slope depends neither on the payoff nor on the order of the two actions.",
        check=ByKernel("theorem1:slope_is_constant"),
    ),
    Entry(
        id="schlag.theorem1-proof.corner",
        place="Proof of Theorem 1, after (16)",
        statement="The argument from (11) gives (9) at the ends of the payoff interval too.",
        formula="g(alpha,omega) = sigma*(omega - alpha)",
        check=_wrong_at_the_corner,
        recorded=Status.REFUTED,
        flaw=Flaw.STEP,
        remark="(11) needs one payoff strictly inside the interval. Theorem 1 stands: only this "
        "step needs more.",
    ),
    Entry(
        id="schlag.theorem1-proof.corner.corrected",
        place="Proof of Theorem 1",
        statement="An improving rule meets (9) at the corners and on the diagonal too. Bandits in which "
        "both arms are lotteries show it.",
        check=ByKernel("theorem1:net_is_linear"),
    ),
    Entry(
        id="schlag.theorem1-proof.diagonal",
        place="Proof of Theorem 1, last paragraph but one",
        statement="Under an improving rule there is no net switching between equal payoffs.",
        check=ByKernel("theorem1:no_net_switching_at_ties"),
    ),
    Entry(
        id="schlag.theorem1-proof.bound",
        place="Proof of Theorem 1, last line",
        statement="The slope is at most 1/(ω − α), since a probability is at most 1.",
        check=ByKernel("theorem1:slope_bounded"),
        remark="The induced probability in that line is read as the one for the sure arms α and ω.",
    ),
    Entry(
        id="schlag.corollary1",
        place="Corollary 1",
        statement="An improving rule is degenerate exactly when all its slopes are 0.",
        check=ByKernel("slopes:corollary1"),
    ),
    Entry(
        id="schlag.footnote14",
        place="Footnotes 11 and 14",
        statement="If all slopes are positive, the improvement is strict whenever the actions in use differ "
        "in mean.",
        formula="sigma(i,j) > 0 and pi(s(c)) != pi(s(d)) -> EIP > 0",
        check=_separate_pairs,
        recorded=Status.REFUTED,
        flaw=Flaw.SIDE_CONDITION,
        remark="It fails if the population falls into groups that never sample each other.",
    ),
    Entry(
        id="schlag.footnote14.corrected",
        place="Footnote 14",
        statement="If the sampling connects the population, a rule is absolutely expedient exactly when it "
        "is improving and all its slopes are positive.",
        check=ByKernel("slopes:footnote14"),
    ),
    Entry(
        id="schlag.section8.stochastic",
        place="After Corollary 1",
        statement="An improving rule that is not degenerate must randomize, as at α against the midpoint.",
        check=ByKernel("slopes:must_randomize"),
    ),
    Entry(
        id="schlag.section8.unbounded",
        place="After Corollary 1",
        statement="Were payoffs unbounded, any positive slope would ask for net switching above 1.",
        formula="sigma > 0 and y - x > 1/sigma and 0 <= forth <= 1 and 0 <= back <= 1 -> forth - back "
        "< sigma*(y - x)",
        check=by_arithmetic,
    ),
    Entry(
        id="schlag.corollary2",
        place="Appendix, Corollary 2",
        statement="A rule is improving exactly when it is imitating and, for each two actions, either has "
        "no net switching or copies in proportion to the payoff seen plus a common, bounded term.",
        check=ByKernel("slopes:corollary2"),
        remark="This joins Corollary 2 to Theorem 1. The t in fits is the paper's g, which is not the "
        "net switching of the proof of Theorem 1.",
    ),
)
