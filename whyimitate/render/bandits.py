"""Document blocks for the things that many results show: a rule, a bandit, a counterexample."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import permutations

from counterexamples.witness import Counterexample, present_arms
from symbolic.language.reals import Number, tidy
from symbolic.language.terms import TRUE, ZERO, Term, name
from symbolic.model.bandit import Arm, Bandit, ContinuousArm
from symbolic.model.degrees import DEGREE_NAMES
from symbolic.model.improvement import next_shares, switching
from symbolic.model.panel_rules import sample_names
from symbolic.model.population import InfinitePopulation
from symbolic.model.reinforcement import CHANCE, MixedAction, is_running_average
from symbolic.model.rule import Rule
from whyimitate.render.document import Block, Code, Formula, Inline, Math, Para, Table, Text, math, quantity

SIGMA = Math("σ", r"\sigma")
_MOST_NODES_NAMED = 6
_LONGEST_PANEL_FORMULA = 150
_NO_CHANCE = (
    " This formula is a running average of payoffs. If your model keeps it as a Q-value or an attraction, "
    "and not as a chance, then what follows is not about your model."
)


def listed(items: Iterable[Sequence[Inline]], separator: str = ", ") -> list[Inline]:
    return [part for item in items for part in (separator, *item)][1:]


def symbols(words: Iterable[str]) -> list[Inline]:
    return listed([math(name(word))] for word in words)


def assignments(values: Mapping[str, Number | Term]) -> list[Inline]:
    """As in `beta = 10, t = 1/2`."""
    sides = ((math(name(key)), math(value)) for key, value in values.items())
    return listed([Math(f"{a.plain} = {b.plain}", f"{a.latex} = {b.latex}")] for a, b in sides)


def rule_blocks(rule: Rule, is_bounded: bool = True) -> list[Block]:
    """How the rule was read. Its interval is left out if it does not bound the payoffs."""
    interval: list[Inline] = ["[", math(rule.low), ", ", math(rule.high), "]."]
    lead: list[Inline] = ["Copy with probability"]
    if rule.general:
        lead = ["Choose action ", math(name("k")), " with probability"]
    key: list[Inline] = [
        math(name("x")),
        " is the own payoff and ",
        math(name("y")),
        *([" the sampled one, both in ", *interval] if is_bounded else [" the sampled one."]),
    ]
    if rule.reinforcement:
        lead = ["One learner gives the action that she played the new chance"]
        key = [math(name(CHANCE)), " is its old chance, and ", math(name("x")), " its payoff"]
        key += [*([", in ", *interval] if is_bounded else ["."]), " The other actions keep their ratios."]
        if is_running_average(rule.formula):
            key.append(_NO_CHANCE)
    if rule.samples > 1:
        lead = [
            f"Observe {rule.samples} others. Copy each, taken in turn as the sampled one, with probability"
        ]
        key += [" ", *symbols(payoff for _, payoff in sample_names(rule.samples)[1:])]
        key += [" is the other sample's payoff." if rule.samples == 2 else " are the other samples' payoffs."]
    if rule.uses_actions and rule.samples > 1:
        actions = ["i", *(action for action, _ in sample_names(rule.samples))]
        key += [" ", *symbols(actions), " are the actions, in the same order."]
    elif rule.uses_actions:
        key += [" ", math(name("i")), " is the own action and ", math(name("j")), " the sampled one."]
    if rule.degrees:
        own, other = (math(name(word)) for word in DEGREE_NAMES)
        key += [" ", own, " and ", other, " are the numbers of others whom the two can sample."]
    if rule.actions:
        key.append(f" There are {rule.actions} actions.")
    if rule.mutation != ZERO:
        key += [" With chance ", math(rule.mutation), " a uniformly random action is taken instead."]
    if rule.fixed:
        key += [" Fixed: ", *assignments(rule.fixed), "."]
    if rule.parameters:
        key += [" Free parameters: ", *symbols(rule.parameters)]
        key += ["."] if rule.where == TRUE else [", with ", math(rule.where), "."]
    if rule.samples > 2 and rule.formula.size > _LONGEST_PANEL_FORMULA:
        return [
            Para(f"Observe {rule.samples} others. The formula is too long to print; the JSON result has it.")
        ]
    return [Para(*lead), Formula(math(rule.formula)), Para(*key)]


def bandit_table(bandit: Bandit, names: Sequence[str] | None = None, most: int | None = None) -> Table:
    """An arm with more than `most` payoffs has them counted, and not listed."""
    labels = names or [str(position + 1) for position in range(len(bandit))]
    rows: list[list[Text]] = [
        [label, _pays(arm, most), _mean(arm)] for label, arm in zip(labels, bandit, strict=True)
    ]
    return Table(["arm", "pays", "mean"], rows)


def _mean(arm: Arm) -> Text:
    return "" if isinstance(arm, ContinuousArm) and arm.distribution.parameters else quantity(arm.mean)


def _pays(arm: Arm, most: int | None) -> list[Inline]:
    if isinstance(arm, ContinuousArm):
        return [Code(str(arm.distribution))]
    if most and len(arm) > most:
        return [f"one of {len(arm):,} payoffs"]
    (lowest, _), *higher = arm
    if not higher:
        return [math(lowest), " surely"]
    chances = listed([math(payoff), " with chance ", quantity(chance)] for payoff, chance in reversed(higher))
    return [*chances, ", otherwise ", math(lowest)]


def counterexample_blocks(
    rule: Rule, found: Counterexample, shown: Callable[[Number], Math] = quantity
) -> list[Block]:
    """The bandit, the switching probabilities (2) between the arms in play, and the loss."""
    member, arms = rule.member(found.parameters or {}), present_arms(found)
    loss = Para(f"With {_state(found)}, expected improvement is ", shown(found.expected_improvement), ".")
    if found.shares or found.chances:
        state = MixedAction(found.chances) if found.chances else InfinitePopulation(found.shares or ())
        after = listed([shown(tidy(share))] for share in next_shares(member, found.arms, state))
        noun = "expected chances" if found.chances else "shares"
        return [bandit_table(found.arms), loss, Para(f"The next round's {noun} are ", *after, ".")]
    if rule.degrees:
        return [bandit_table(found.arms), loss]
    pairs = list(permutations(arms, 2)) or [(arms[0], arms[0])]
    laws = {(i, j): switching(member, found.arms, i, j) for i, j in pairs}
    moves = [(i, j, law[j]) for (i, j), law in laws.items() if i != j]
    for (i, j), law in laws.items():
        moves += [(i, k, chance) for k, chance in enumerate(law) if k not in arms and (i == j or chance != 0)]
    chances = listed(([f"Switching {i + 1} → {k + 1}: ", shown(tidy(p)), "."] for i, k, p in moves), " ")
    return [bandit_table(found.arms), Para(*chances), loss]


def _state(found: Counterexample) -> str:
    if found.chances:
        return f"the chances {', '.join(map(str, found.chances))}"
    if found.shares:
        return f"shares {', '.join(map(str, found.shares))}"
    if found.placement:
        (common, _), *rare = Counter(found.placement.values()).most_common()
        if sum(count for _, count in rare) > _MOST_NODES_NAMED:
            return "the placement that the JSON result gives"
        placed = [f"node {node} on arm {arm}" for node, arm in found.placement.items() if arm != common]
        who = f"{', '.join(placed)} and everyone else" if placed else "everyone"
        return f"{who} on arm {common}"
    counts = found.counts or ()
    if set(counts) == {1}:
        return "one individual on each arm"
    return " and ".join(
        f"{n} individual{'s' * (n > 1)} on arm {arm + 1}" for arm, n in enumerate(counts) if n
    )
