"""What a search against a Python function found."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from counterexamples.floats.probe import NUDGE
from counterexamples.verdict import Verdict
from counterexamples.witness import Counterexample
from symbolic.language.reals import Number, show
from symbolic.model.rule import Rule
from whyimitate.render.bandits import counterexample_blocks
from whyimitate.render.document import Block, Code, Document, Math, Para, quantity
from whyimitate.results.check import EXIT_STATUS
from whyimitate.results.result import ExitStatus, Result


@dataclass(frozen=True, kw_only=True)
class Falsification(Result):
    kind = "falsify"

    function: str
    payoffs: tuple[float, float]
    seed: int
    margin: float
    calls: int
    verdict: Verdict
    """`not_improving`, `not_a_rule` or `undecided`. No search can show that a function is improving."""
    counterexample: Counterexample | None = None
    rule: Rule | None = None
    """The function's values at the counterexample's payoffs, from which it can be evaluated again."""
    point: Mapping[str, float] | None = None
    reason: str | None = None

    @property
    def exit_status(self) -> ExitStatus:
        return EXIT_STATUS[self.verdict]

    def document(self) -> Document:
        return Document(f"A search for a counterexample to {self.function}", list(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        if self.counterexample and self.rule:
            yield Para("Not improving: ", Code(self.function), " lowers the expected average payoff here.")
            yield from counterexample_blocks(self.rule, self.counterexample, _rounded)
            yield Para(
                f"The worse arm's net gain exceeds {self.margin:.2g}, and still does when any of the payoffs "
                f"is moved by {NUDGE * self.margin:.2g} of the interval, so rounding is not the cause."
            )
        elif self.point:
            yield Para(f"Not a rule: {self.reason}")
        else:
            yield Para(f"Undecided: {self.reason}. That does not show that the function is improving.")
            yield Para("For a proof, give its formula to ", Code("whyimitate.check"), ".")


def _rounded(value: Number) -> Math:
    """A long fraction here spells out the rounding of the function's floats, so it is left to the JSON."""
    return quantity(float(value) if show(value).is_long else value)
