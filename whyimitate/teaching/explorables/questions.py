"""Questions whose answer is a counterexample, which the page evaluates on the rule that was set."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations, product

from symbolic.language.exact import holds_at
from symbolic.language.terms import Term, all_of, between, call, compare, name
from symbolic.model.rule import Rule
from whyimitate.render.document import Text
from whyimitate.render.interactive.explorable import Readout
from whyimitate.render.interactive.question import Blank, Question
from whyimitate.render.sentences import require, words
from whyimitate.teaching.explorables.parts import CHANCE, SURE, TwoArms
from whyimitate.teaching.working import rational

_BLANKS = (
    Blank("sure", "arm 1 always pays"),
    Blank("high", "arm 2 pays"),
    Blank("chance", "with the chance"),
    Blank("low", "and otherwise"),
)


def break_rule(rule: Rule, prompt: Text = "") -> Question:
    """Asks for a sure arm and a lottery between which net switching runs towards the worse."""
    require(
        rule.only_copies and not rule.uses_actions and rule.samples == 1, "the rule sees two payoffs alone"
    )
    arms = TwoArms(name("high"), name("low"))
    payoffs = all_of(between(rule.low, payoff, rule.high) for payoff in (SURE, arms.high, arms.low))
    is_a_bandit = all_of([payoffs, between(0, CHANCE, 1)])
    harms = all_of([is_a_bandit, compare(arms.improvement(rule.formula), "<", 0)])
    return Question(
        prompt,
        _BLANKS,
        harms,
        _example(rule, harms),
        mistakes=[
            (call("not", payoffs), words("Payoffs must lie between {} and {}.", rule.low, rule.high)),
            (call("not", is_a_bandit), "A chance must lie between 0 and 1."),
            (compare(arms.lead, "==", 0), "The means are equal, so neither arm is worse."),
            (compare(arms.net(rule.formula), "==", 0), "The two flows cancel, so nothing is lost."),
            (compare(arms.improvement(rule.formula), ">", 0), "In this bandit, more move to the better arm."),
        ],
        praise="In your bandit more move to the worse arm, so the rule is not improving.",
        readouts=[Readout(shown.label, shown.value, is_a_bandit) for shown in arms.readouts(rule.formula)],
    )


def _example(rule: Rule, harms: Term) -> dict[str, Fraction]:
    """A bandit just off a tie, which shows that the question has an answer."""
    bottom, top = map(rational, rule.interval)
    payoffs = [bottom + (top - bottom) * Fraction(step, 12) for step in range(13)]
    nudges = Fraction(1, 1000), Fraction(-1, 1000)
    bandits = (
        {"low": low, "sure": sure, "high": high, "chance": (sure - low) / (high - low) + nudge}
        for (low, sure, high), nudge in product(combinations(payoffs, 3), nudges)
    )
    found = next((bandit for bandit in bandits if holds_at(harms, bandit)), {})
    require(found, "a sure arm and a lottery break the rule")
    return found
