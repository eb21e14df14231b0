"""Document blocks for the things that many results show: a rule, a bandit, a counterexample."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations

from counterexamples.advice import present_arms
from counterexamples.witness import Counterexample
from symbolic.language.reals import Number, tidy
from symbolic.language.terms import TRUE, ZERO, Term, name
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.improvement import switching
from symbolic.model.rule import Rule
from whyimitate.render.document import Block, Formula, Inline, Math, Prose, Table, Text, math, quantity

SIGMA = Math("σ", r"\sigma")
_MOST_NODES_NAMED = 6


def listed(items: Iterable[Sequence[Inline]], separator: str = ", ") -> list[Inline]:
    return [part for item in items for part in (separator, *item)][1:]


def assignments(values: Mapping[str, Number | Term]) -> list[Inline]:
    """As in `beta = 10, t = 1/2`."""
    sides = ((math(name(key)), math(value)) for key, value in values.items())
    return listed([Math(f"{a.plain} = {b.plain}", f"{a.latex} = {b.latex}")] for a, b in sides)


def rule_blocks(rule: Rule) -> list[Block]:
    """How the rule was read."""
    lead = (
        ["Choose action ", math(name("k")), " with probability"]
        if rule.general
        else ["Copy with probability"]
    )
    key: list[Inline] = [
        math(name("x")),
        " is the own payoff and ",
        math(name("y")),
        " the sampled one, both in [",
    ]
    key += [math(rule.low), ", ", math(rule.high), "]."]
    if rule.uses_actions:
        key += [" ", math(name("i")), " is the own action and ", math(name("j")), " the sampled one."]
    if rule.actions:
        key.append(f" There are {rule.actions} actions.")
    if rule.mutation != ZERO:
        key += [" With chance ", math(rule.mutation), " a uniformly random action is taken instead."]
    if rule.fixed:
        key += [" Fixed: ", *assignments(rule.fixed), "."]
    if rule.parameters:
        key += [" Free parameters: ", *listed([math(name(word))] for word in rule.parameters)]
        key += ["."] if rule.where == TRUE else [", with ", math(rule.where), "."]
    return [Prose(*lead), Formula(math(rule.formula)), Prose(*key)]


def bandit_table(bandit: Bandit, names: Sequence[str] | None = None) -> Table:
    labels = names or [str(position + 1) for position in range(len(bandit))]
    rows: list[list[Text]] = [
        [label, _pays(arm), quantity(arm.mean)] for label, arm in zip(labels, bandit, strict=True)
    ]
    return Table(["arm", "pays", "mean"], rows)


def _pays(arm: Arm) -> list[Inline]:
    (lowest, _), *higher = arm
    if not higher:
        return [math(lowest), " surely"]
    chances = listed([math(payoff), " with chance ", quantity(chance)] for payoff, chance in reversed(higher))
    return [*chances, ", otherwise ", math(lowest)]


def counterexample_blocks(rule: Rule, found: Counterexample) -> list[Block]:
    """The bandit, the switching probabilities (2) between the arms in play, and the loss."""
    member, arms = rule.member(found.parameters or {}), present_arms(found)
    moves = [(i, j, j) for i, j in permutations(arms, 2)]
    moves = moves or [(arms[0], arms[0], k) for k in range(len(found.arms)) if k != arms[0]]
    chances: Iterable[list[Inline]] = (
        [f"Switching {i + 1} → {k + 1}: ", quantity(tidy(switching(member, found.arms, i, j)[k])), "."]
        for i, j, k in moves
    )
    loss = Prose(f"With {_state(found)}, expected improvement is ", quantity(found.expected_improvement), ".")
    return [bandit_table(found.arms), Prose(*listed(chances, " ")), loss]


def _state(found: Counterexample) -> str:
    if found.shares:
        return f"shares {', '.join(map(str, found.shares))}"
    if found.placement:
        (common, _), *rare = Counter(found.placement.values()).most_common()
        if sum(count for _, count in rare) > _MOST_NODES_NAMED:
            return "the placement that the JSON result gives"
        placed = [f"node {node} on arm {arm}" for node, arm in found.placement.items() if arm != common]
        return (
            f"{', '.join(placed)} and everyone else on arm {common}"
            if placed
            else f"everyone on arm {common}"
        )
    counts = found.counts or ()
    if set(counts) == {1}:
        return "one individual on each arm"
    return " and ".join(
        f"{n} individual{'s' * (n > 1)} on arm {arm + 1}" for arm, n in enumerate(counts) if n
    )
