"""The built-in rules."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symbolic.language.parser import parse
from symbolic.language.terms import Term, folded, rewrite, substitute
from symbolic.model import panel_rules


@dataclass(frozen=True, slots=True)
class BuiltIn:
    formula: str
    """In x and y, or p and x, with `alpha` and `omega` for the ends of the payoff interval."""
    description: str

    def on(self, low: Term, high: Term) -> Term:
        """The formula for that interval, with no `- 0` or `/1` left in it."""
        return rewrite(substitute(parse(self.formula), {"alpha": low, "omega": high}), folded)


@dataclass(frozen=True, slots=True)
class PanelBuiltIn:
    """A rule that observes any number of others."""

    build: Callable[[Sequence[panel_rules.Seen], Term, Term], Term]
    description: str

    def on(self, low: Term, high: Term, samples: int) -> Term:
        return self.build(panel_rules.panel(samples), low, high)


BUILT_IN = {
    "proportional-imitation": BuiltIn(
        "max(y - x, 0)/(omega - alpha)", "copy someone who did better, in proportion to the difference"
    ),
    "proportional-reviewing": BuiltIn(
        "(omega - x)/(omega - alpha)", "copy anyone, the more readily the worse one did oneself"
    ),
    "proportional-observation": BuiltIn(
        "(y - alpha)/(omega - alpha)", "copy anyone, the more readily the better she did"
    ),
    "local-update": BuiltIn(
        "1/2 + (y - x)/(omega - alpha)/2", "a fair coin, tilted linearly by the difference"
    ),
    "never-switch": BuiltIn("0", "keep one's action"),
    "always-switch": BuiltIn("1", "copy whoever is sampled"),
    "imitate-if-better": BuiltIn("1 if y > x else 0", "copy anyone who did better"),
    "fermi": BuiltIn(
        "1/(1 + exp(-beta*(y - x)))", "a logistic function of the difference, with intensity beta"
    ),
    "aspiration": BuiltIn("1 if x < level else 0", "copy anyone when one's own payoff is below a level"),
    "threshold": BuiltIn("1 if y > x + t else 0", "copy anyone who did better by more than t"),
    "payoff-ratio": BuiltIn(
        "(y - alpha)/(x + y - alpha - alpha) if x + y > alpha + alpha else 1/2",
        "choose between the two in proportion to their payoffs",
    ),
}
REINFORCEMENT_BUILT_IN = {
    "cross": BuiltIn(
        "p + (1 - p)*(x - alpha)/(omega - alpha)",
        "move towards the action played, in proportion to its payoff",
    ),
    "bush-mosteller": BuiltIn(
        "p + rate*(1 - p)*(x - alpha)/(omega - alpha)", "Cross's rule with a learning rate (reward-inaction)"
    ),
    "roth-erev": BuiltIn(
        "(total*p + (x - alpha))/(total + (x - alpha))",
        "add the payoff to the action's propensity, the propensities being scaled to a fixed total",
    ),
    "reward-penalty": BuiltIn(
        "p + (reward*(1 - p)*(x - alpha) - penalty*p*(omega - x))/(omega - alpha)",
        "move towards the action as far as it paid, and away as far as it did not",
    ),
    "aspiration": BuiltIn(
        "p + ((1 - p) if x >= level else p)*(x - level)/(omega - alpha)",
        "move towards the action if it paid more than a level, and away if less",
    ),
}
PANEL_BUILT_IN = {
    "imitate-the-best": PanelBuiltIn(panel_rules.imitate_the_best, "copy whoever did best, oneself included"),
    "imitate-the-best-average": PanelBuiltIn(
        panel_rules.imitate_the_best_average,
        "take the action that did best on average, one's own payoff included",
    ),
    "moran": PanelBuiltIn(panel_rules.moran, "choose among oneself and the samples in proportion to payoff"),
    "conformist": PanelBuiltIn(
        panel_rules.conformist, "take the commonest action in sight; in a tie keep one's own"
    ),
    "sequential-proportional-observation": PanelBuiltIn(
        panel_rules.sequential_observation, "try proportional observation on each sample, in random order"
    ),
}
