"""Our own theorems for classes of bandits, graphs and reinforcement, on which verdicts of `check` rest."""

from __future__ import annotations

from whyimitate.ledger.entry import Entry
from whyimitate.ledger.methods import ByKernel
from whyimitate.results.statement import Omission

_CLASSES = {
    "linear": ("linear", "any arms", "is σ(y − x), with σ ≥ 0, at the payoffs that occur"),
    "deterministic": ("sure", "sure arms", "is never negative towards the higher payoff"),
    "ordered": (
        "ordered",
        "arms that are ordered by stochastic dominance",
        "never falls as the sampled payoff rises, and changes sign when the two payoffs are exchanged",
    ),
    "common-noise": (
        "common_noise",
        "arms with common noise",
        "meets drift(u, v + d) + drift(v, u + d) ≥ 0 for d > 0",
    ),
    "symmetric": ("symmetric", "symmetric arms", "runs on average to the better of any two fair coins"),
}
"""The end of each class's theorems' names, its arms, and what it asks of net switching."""
_SCALED = (
    "For 0 < p < 1: a learner who plays one action surely is left out. Payoffs are scaled to lie between "
    "0 and 1, which changes neither the sign of a gain nor a line."
)


def _proved(key: str, statement: str, *theorems: str, remark: str = "") -> Entry:
    return Entry(
        id=f"extensions.{key}",
        place="Our own derivation",
        statement=statement,
        check=ByKernel(*theorems),
        remark=remark,
    )


ENTRIES = (
    *(
        _proved(
            f"classes.{key}",
            f"On {arms}, an imitating rule is improving if its net switching {condition}.",
            f"classes:improves_if_{theorem}",
            remark="The players of any two actions must sample each other equally often.",
        )
        for key, (theorem, arms, condition) in _CLASSES.items()
    ),
    _proved(
        "graphs.balanced",
        "The players of two actions sample each other equally often if sampling is symmetric. They also do "
        "if there is no third action, and everybody is sampled once on average.",
        "symmetric:meet_symmetric",
        "graphs:two_groups",
    ),
    _proved(
        "graphs.never-switching",
        "Under any sampling, a rule that never switches leaves the average as it is.",
        "graphs:never_switching",
    ),
    _proved(
        "graphs.never-downhill",
        "Under any sampling, a rule that never copies someone who earned less is improving on sure arms.",
        "graphs:never_downhill",
    ),
    _proved(
        "graphs.affine",
        "If everybody is sampled once on average, copying with chance ax + by + e is improving for b ≥ a.",
        "graphs:affine_improves",
    ),
    *(
        _proved(
            f"degrees.{key}",
            f"On {arms} and any graph, an imitating rule is improving if on each edge its net switching "
            f"{condition}.",
            f"degrees:edges_{theorem}",
            remark="Chances of copying may depend on the degrees, and are weighted by those of sampling. "
            "EIP_on_graph is defined as the mean gain from copying, which is (3) for such a rule.",
        )
        for key, (theorem, arms, condition) in _CLASSES.items()
    ),
    _proved(
        "reinforcement.many",
        "Among three or more actions, a reinforcement rule h(p, x) is improving exactly when its step "
        "(h − p)/(1 − p) is a + bx, for constants a and b ≥ 0.",
        "reinforcement:among_many",
        remark=_SCALED,
    ),
    _proved(
        "reinforcement.two",
        "Between two actions, a reinforcement rule is improving exactly when its step is a(p) + b(p)x, where "
        "b ≥ 0, and a and b are the same at p and at 1 − p.",
        "reinforcement:among_two",
        remark=_SCALED,
    ),
)

OUT_OF_SCOPE: tuple[Omission, ...] = ()
