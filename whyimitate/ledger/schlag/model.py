"""Sections 2 to 5: the model, and the two views of a good rule."""

from __future__ import annotations

from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import ByKernel, by_arithmetic, refuted_if
from whyimitate.render.document import Para
from whyimitate.results.statement import Flaw, Status


def _neighbours(individual: int, reach: int, size: int) -> set[int]:
    return {(individual + step) % size for step in range(-reach, reach + 1) if step}


def _widest_circle(_: Run) -> Finding:
    size, reach = 4, 2
    found = len(_neighbours(0, reach, size))
    words = (
        f"With N = {size} and m = {reach} there are {found} neighbours: the one opposite is on both sides."
    )
    witness: dict[str, object] = {"size": size, "reach": reach, "neighbours": found}
    return refuted_if(found != 2 * reach, f"{found} neighbours, not {2 * reach}", witness, [Para(words)])


ENTRIES = (
    Entry(
        id="schlag.footnote6",
        place="Footnote 6",
        statement="Applied to utilities that lie in [α, ω], an improving rule never lowers the average "
        "expected utility.",
        check=ByKernel("slopes:footnote6"),
    ),
    Entry(
        id="schlag.section3.procedures",
        place="Section 3",
        statement="Random sampling, sampling a neighbour on a circle and sampling each other are symmetric.",
        check=ByKernel(
            "sampling:random_is_symmetric", "sampling:near_is_symmetric", "sampling:mutual_is_symmetric"
        ),
        remark="Individuals can all sample each other only if N is even.",
    ),
    Entry(
        id="schlag.section3.circle",
        place="Section 3",
        statement="On a circle each individual has 2m nearest neighbours to sample, for any m up to N/2.",
        formula="m <= N/2 -> neighbours = 2*m",
        check=_widest_circle,
        recorded=Status.REFUTED,
        flaw=Flaw.EDGE_CASE,
        remark="Only the count at m = N/2 is affected. The procedure is symmetric even there, which is "
        "all that the paper needs.",
    ),
    Entry(
        id="schlag.section3.circle.corrected",
        place="Section 3",
        statement="That holds for m up to (N − 1)/2, and sampling among those neighbours is symmetric.",
        check=ByKernel("sampling:neighbours", "sampling:near_is_symmetric"),
    ),
    Entry(
        id="schlag.section4.proportional",
        place="Section 4",
        statement="Proportional imitation gives a probability, at every switching rate up to 1/(ω − α).",
        formula="alpha <= x <= omega and alpha <= y <= omega and alpha < omega and 0 < sigma <= 1/(omega - "
        "alpha) -> 0 <= sigma*max(y - x, 0) <= 1",
        check=by_arithmetic,
    ),
    Entry(
        id="schlag.eq3",
        place="Equation (3), and the display before it",
        statement="The entrant's expected gain is the mean change in the average, over the law of the round.",
        check=ByKernel("process:eq3"),
        remark="The sampling procedure is any one, and the law of the round is built from the draws, the "
        "samples and the choices.",
    ),
    Entry(
        id="schlag.eq4",
        place="Equation (4)",
        statement="Next round's expected share of an action is the mean of the switching probabilities.",
        check=ByKernel("process:eq4"),
    ),
    Entry(
        id="schlag.eq5",
        place="Equation (5)",
        statement="The planner and the entrant expect the same payoff.",
        check=ByKernel("model:eq5"),
    ),
    Entry(
        id="schlag.remark1",
        place="Remark 1",
        statement="A rule is improving exactly when it is payoff increasing in every bandit.",
        check=ByKernel("everywhere:payoff_increasing"),
    ),
    Entry(
        id="schlag.remark2",
        place="Remark 2",
        statement="Under an improving rule, the payoff expected before entry does not fall from "
        "round to round.",
        check=ByKernel("remark2:prospect_rises"),
        remark="The rule is assumed to meet the conditions of Theorem 1, as the improving rules do. The "
        "sampling procedure is any symmetric one, and the entry state is any.",
    ),
)
