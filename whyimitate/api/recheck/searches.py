"""The results of `counterexamples` and `falsify`."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise

from counterexamples.scope import CheckScope
from counterexamples.verdict import Verdict
from symbolic.language.reading import read_fraction
from symbolic.language.reals import show
from symbolic.model.bandit_class import BanditClass
from whyimitate.api.recheck import witnesses
from whyimitate.api.recheck.audit import Audit
from whyimitate.api.recheck.inputs import saved_rule


def counterexamples(audit: Audit) -> None:
    audit.pass_over("count", "worst", "engine", "reason", "bound_inequalities", "method")
    rule, bandits = saved_rule(audit), BanditClass.read(support=audit.get("support"))
    arms, gap = audit.need("arm_count", int), read_fraction(audit.need("gap"), "gap")
    audit.inputs.update(bandits=bandits.description, arm_count=arms, gap=gap)
    improvements = []
    for position, part in enumerate(audit.parts("counterexamples"), start=1):
        subject = f"counterexample {position}"
        bandit, improvement = witnesses.counterexample(part, rule, CheckScope(bandits), subject)
        improvements.append(improvement)
        if len(bandit) != arms or any(high - low < gap for low, high in pairwise(sorted(bandit.means))):
            audit.deny(f"{subject} does not have {arms} arms whose means are at least {gap} apart")
    seed, none = audit.get("seed", int) or 0, audit.need("proved_none", bool)
    if "bound_inequalities" in audit:
        audit.need("bound")
    bound = read_fraction(audit.get("bound"), "bound") if "bound" in audit else None
    if improvements and (none or (bound is not None and min(improvements) < bound)):
        audit.deny(
            f"a counterexample in the file itself contradicts {'proved_none' if none else 'the bound'}"
        )
    elif none or bound is not None:
        from whyimitate.api.counterexamples import counterexamples as search

        fresh = search(
            rule,
            worst=not none,
            arms=arms,
            support=bandits.support,
            gap=gap,
            seed=seed,
            timeout=audit.timeout,
        )
        claim = (
            "there is no such bandit" if none else f"no such bandit has an expected improvement below {bound}"
        )
        worst = min((found.expected_improvement for found in fresh.counterexamples), default=Fraction(0))
        if worst < (bound or 0):
            audit.deny(f"it is not so that {claim}: one has {show(worst)}")
        elif fresh.proved_none or (bound is not None and fresh.bound is not None and bound <= fresh.bound):
            audit.confirm(f"{claim}, proved again")
        else:
            audit.doubt(f"it was not proved again that {claim}")
    elif not improvements:
        audit.doubt("the search was undecided, so there is nothing to confirm")


def falsification(audit: Audit) -> None:
    """The file holds the function's values at the counterexample's payoffs, but not the function."""
    audit.pass_over("function", "payoffs", "seed", "margin", "calls", "reason")
    if audit.need("verdict", str) == Verdict.NOT_IMPROVING:
        witnesses.counterexample(
            audit.part("counterexample"), saved_rule(audit), CheckScope(), "the saved values"
        )
    elif "counterexample" in audit:
        audit.deny("a function with a counterexample has the verdict not_improving")
    else:
        audit.pass_over("point")
        audit.doubt("the file does not hold the function, so only a counterexample can be confirmed")
