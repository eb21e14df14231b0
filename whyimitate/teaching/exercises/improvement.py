"""Exercises on one round: expected improvement, a faulty calculation of it, experiments, and switching."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise
from random import Random

from symbolic.language.terms import Term, call, compare, rewrite
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import average_payoff, expected_improvement
from symbolic.model.one_round import expectation, next_counts, next_states
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Calculation, CalculationLine, Math
from whyimitate.render.sentences import formula, require, say, shown, to_term, weighted, words
from whyimitate.teaching.exercises.exercise import (
    WorkedProblem,
    fraction,
    is_small,
    sure_and_risky,
    two_counts,
)
from whyimitate.teaching.exercises.rules import CURVED, LINEAR, drawn_rule
from whyimitate.teaching.two_arms import (
    EQUATION_7,
    NET,
    facts,
    improvement_steps,
    net_at,
    rule_formula,
    switching_steps,
)
from whyimitate.teaching.working import exact, rational, worked

_ENUMERATION = "listing every way in which the round can go"
_REASONS = (
    "equation (7)",
    "put in the counts",
    "average over the payoffs",
    "put in the means",
    "subtract",
    "multiply",
)
_SLIPS = (
    "Nobody samples herself, so she samples one of $N - 1$ others.",
    "Net switching must be averaged over the payoffs. Its value at the mean payoffs is something else.",
    "The payoffs of arm 2 must be weighted by their probabilities.",
    "The difference of the means is taken the wrong way round.",
)


def _enumerated_improvement(rule: Rule, bandit: Bandit, state: Population) -> Fraction:
    law = next_counts(rule, bandit, state)
    later = expectation(law, lambda counts: average_payoff(bandit, Population(counts).shares))
    return rational(later - average_payoff(bandit, state.shares))


def _setting(rule: Rule, bandit: Bandit, counts: tuple[int, int]) -> list[Block]:
    state = formula("m_1 = a", a=counts[0]), formula("m_2 = a", a=counts[1])
    return [
        say("With {} and {}, everyone uses this rule on the bandit below.", *state),
        rule_formula(rule),
        bandit_table(bandit),
    ]


def improvement(random: Random) -> WorkedProblem | None:
    rule, bandit, counts = drawn_rule(random, LINEAR + CURVED), sure_and_risky(random), two_counts(random)
    known = facts(rule, bandit, counts)
    if not (known["EIP"] and is_small(*known.values())):
        return None
    require(_enumerated_improvement(rule, bandit, Population(counts)) == known["EIP"], "equation (7)")
    return WorkedProblem(
        question=[*_setting(rule, bandit, counts), say("Find the expected improvement.")],
        answer=str(known["EIP"]),
        solution=[*switching_steps(rule, bandit), improvement_steps(rule, bandit, counts)],
        conclusion=words("Expected improvement is {}.", known["EIP"]),
        confirmed_by=_ENUMERATION,
        given={"rule": rule, "arms": bandit, "counts": counts},
    )


def faulty_step(random: Random) -> WorkedProblem | None:
    rule, bandit, counts = drawn_rule(random, CURVED), sure_and_risky(random), two_counts(random)
    known, slip = facts(rule, bandit, counts), random.randrange(len(_SLIPS))
    if not (known["EIP"] and is_small(*known.values())):
        return None
    values = {formula(symbol): to_term(value) for symbol, value in known.items()}
    lines, sound = _lines(rule, bandit, counts, slip), _lines(rule, bandit, counts, None)
    totals = [known["EIP"], *(exact(rewrite(line, lambda node: values.get(node, node))) for line in lines)]
    broken = [number for number, (before, after) in enumerate(pairwise(totals), start=1) if before != after]
    if not (broken and totals[-1] and is_small(totals[-1])):
        return None
    step = slip + 2
    require(broken == [step], "only the planted step is faulty")
    steps = [
        CalculationLine(Math("=", "="), shown(line), f"step {number}")
        for number, line in enumerate(lines, start=1)
    ]
    return WorkedProblem(
        question=[
            *_setting(rule, bandit, counts),
            say("Exactly one step of this calculation is wrong. Which, and what is the right result?"),
            Calculation(shown(formula("EIP")), steps),
        ],
        answer=f"step {step}; {known['EIP']}",
        solution=[
            say(f"{_SLIPS[slip]} The calculation should run:"),
            worked("EIP", *zip(sound, _REASONS, strict=True), known=known),
        ],
        conclusion=words(f"Step {step} is wrong, and expected improvement is {{}}.", known["EIP"]),
        confirmed_by="evaluating both sides of every step exactly",
        given={"rule": rule, "arms": bandit, "counts": counts},
    )


def _lines(rule: Rule, bandit: Bandit, counts: tuple[int, int], slip: int | None) -> list[Term]:
    """Equation (7) worked out. What follows a slip is right, given the slip."""
    size, (sure, risky) = sum(counts), map(rational, bandit.means)

    def line(weight: Term | Fraction, flow: Term | Fraction, gap: Term | Fraction) -> Term:
        return formula("a*b*c", a=weight, b=flow, c=gap)

    weight = formula("a*b/(c*d)", a=counts[0], b=counts[1], c=size, d=size - (slip != 0))
    flow = weighted(
        (chance, net_at(rule, sure, risky if slip == 1 else rational(y))) for y, chance in bandit[1]
    )
    mean = weighted((Fraction(1, 2) if slip == 2 else chance, y) for y, chance in bandit[1])
    gap = call("add", mean, -sure)
    last = line(exact(weight), exact(flow), -exact(gap) if slip == 3 else exact(gap))
    return [
        formula(EQUATION_7),
        line(weight, formula(NET), formula("pi_2 - pi_1")),
        line(exact(weight), flow, formula("pi_2 - pi_1")),
        line(exact(weight), exact(flow), gap),
        last,
        to_term(exact(last)),
    ]


def experiment(random: Random) -> WorkedProblem | None:
    chance, bandit, size = fraction(random, (4, 5, 6, 10)), sure_and_risky(random), random.randint(2, 6)
    rule = Rule("proportional-imitation", mutation=chance)
    worse, better = sorted(map(rational, bandit.means))
    best = bandit.means.index(better)
    state = Population((size * (best == 0), size * (best == 1)))
    loss = rational(expected_improvement(rule, bandit, state))
    if not (loss and is_small(loss)):
        return None
    require(_enumerated_improvement(rule, bandit, state) == loss, "the loss from experiments")
    expected = formula("e*(1/2)*(a - b)", e=chance, a=worse, b=better)
    return WorkedProblem(
        question=[
            say(
                f"All {size} individuals play arm {best + 1} of this bandit. With probability {{}} each of "
                "them experiments: she tosses a fair coin for her next arm. Otherwise she imitates. Find "
                "the expected improvement, which shows that such a rule is not improving.",
                chance,
            ),
            bandit_table(bandit),
        ],
        answer=str(loss),
        solution=[
            say("Imitation changes nothing, since everyone plays the same arm."),
            worked("EIP", (expected, "half of the experiments land on the worse arm"), loss),
        ],
        conclusion=words("Expected improvement is {}, so the rule is not improving.", loss),
        confirmed_by=_ENUMERATION,
        given={"rule": rule, "arms": bandit, "counts": state.counts},
    )


def switching(random: Random) -> WorkedProblem | None:
    rival = random.choice(("proportional-reviewing", "proportional-observation", "local-update"))
    rules, bandit = (Rule("proportional-imitation"), Rule(rival)), sure_and_risky(random)
    solution: list[Block] = []
    totals, gains = [], set()
    for rule in rules:
        known = facts(rule, bandit)
        totals.append(known["Fbar(1,2,2)"] + known["Fbar(2,1,1)"])
        gains.add(known["EIP"])
        law = next_states(rule, bandit, Population((1, 1)))
        require(expectation(law, lambda arms: (arms[0] != 0) + (arms[1] != 1)) == totals[-1], "the switches")
        total = formula("Fbar(1,2,2) + Fbar(2,1,1) = a", a=totals[-1])
        solution += [rule_formula(rule), *switching_steps(rule, bandit), say("So {}.", total)]
    require(len(gains) == 1 and totals[0] <= totals[1], "Theorem 2(ii)")
    if not (all(gains) and is_small(*totals)):
        return None
    return WorkedProblem(
        question=[
            say(
                "Two individuals, one on each arm, sample each other. How many switch, in expectation, if "
                "both use the rule {}? And if both use {}?",
                *(compare(formula("f(x, y)"), "==", rule.formula) for rule in rules),
            ),
            bandit_table(bandit),
        ],
        answer=f"{totals[0]}; {totals[1]}",
        solution=solution,
        conclusion=words(
            "The first rule makes {} switches and the second {}, for the same expected improvement.", *totals
        ),
        confirmed_by=_ENUMERATION,
        given={"rules": rules, "arms": bandit},
    )
