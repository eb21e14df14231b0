"""What checked a lesson's steps. A student's copy says so once, and not beside each of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from whyimitate.render.document import Block, Calculation, Foldout, Formula, Items, counted, unfolded
from whyimitate.render.sentences import say

_MEANINGS = {
    "kernel": "a proof checker accepted the step for every population, bandit and rule that it speaks of",
    "solver": "Z3 or rigorous bounds proved the step for all values of its letters",
    "cancellation": "the difference of the two sides cancels to 0, whatever the letters stand for",
    "exact arithmetic": "both sides were evaluated as fractions, and are equal",
    "definition": "the step says what a symbol means",
}


def without_evidence(block: Block) -> Block:
    match block:
        case Calculation():
            return replace(block, steps=[replace(step, evidence="") for step in block.steps])
        case Formula():
            return replace(block, evidence="")
        case Foldout():
            return replace(block, blocks=list(map(without_evidence, block.blocks)))
    return block


def how_checked(blocks: Iterable[Block]) -> list[Block]:
    steps = Counter(kind for evidence in _evidence_in(blocks) for kind in _MEANINGS if kind in evidence)
    kinds = [f"{counted(count, 'step')} by {kind}: {_MEANINGS[kind]}." for kind, count in steps.most_common()]
    return [
        say(
            "`whyimitate lessons` computed the numbers here, and checked each step as it wrote it. The prose "
            "between the steps is not machine-checked. Pictures illustrate, and prove nothing."
        ),
        *([Items(kinds)] if kinds else []),
    ]


def _evidence_in(blocks: Iterable[Block]) -> Iterator[str]:
    for block in unfolded(blocks):
        if isinstance(block, Calculation):
            yield from (step.evidence for step in block.steps)
        elif isinstance(block, Formula):
            yield block.evidence
