"""Hypothesis strategies for your own test suites. Every number drawn is exact."""

from __future__ import annotations

from functools import cache
from typing import Unpack

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from counterexamples import strategies as model
from counterexamples.candidates.numbers import spread
from counterexamples.search.by_z3 import some_rule
from counterexamples.search.drawing import parameter_values
from counterexamples.search.members import Members, ParameterValues
from counterexamples.strategies import Matrix
from symbolic.deadline import Effort
from symbolic.errors import InputError
from symbolic.language.reading import read_list, read_number, read_whole
from symbolic.language.terms import Term, substitute
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.rule import Rule, RuleOptions, X, Y
from whyimitate.isolation import run_within

__all__ = ["arms", "bandits", "improving_rules", "members", "rules", "samplings", "states"]

MAX_DENOMINATOR = 200


def arms(
    *, payoffs: object = "0..1", support: object = None, max_outcomes: int = 3, max_denominator: int = 12
) -> SearchStrategy[Arm]:
    """Payoff distributions on the interval `payoffs`, or on the listed `support`."""
    finest = read_whole(max_denominator, "max_denominator", 1, MAX_DENOMINATOR)
    if support is None:
        paid = spread(*Rule(0, payoffs=payoffs).interval, finest)
    elif not (paid := sorted({read_number(p, "a payoff") for p in read_list(support, "support")})):
        raise InputError("support needs at least one payoff")
    return model.arms(paid, read_whole(max_outcomes, "max_outcomes", least=1), finest)


def bandits(
    *,
    payoffs: object = "0..1",
    support: object = None,
    min_arms: int = 2,
    max_arms: int = 4,
    max_outcomes: int = 3,
    max_denominator: int = 12,
) -> SearchStrategy[Bandit]:
    """Bandits whose arms are drawn by `arms`."""
    fewest = read_whole(min_arms, "min_arms", least=2)
    arm = arms(payoffs=payoffs, support=support, max_outcomes=max_outcomes, max_denominator=max_denominator)
    return model.bandits(arm, fewest, read_whole(max_arms, "max_arms", least=fewest))


def states(arms: int, *, min_size: int = 2, max_size: int = 12) -> SearchStrategy[tuple[int, ...]]:
    """Values for `counts`: how many individuals play each of that many arms."""
    fewest = read_whole(min_size, "min_size", least=2)
    most = read_whole(max_size, "max_size", least=fewest)
    return model.states(read_whole(arms, "arms", least=2), fewest, most)


def samplings(size: int, *, symmetric: bool = True) -> SearchStrategy[str | Matrix]:
    """Values for `sampling` in a population of that size: a name, or a matrix of probabilities.

    Theorem 1 needs symmetry. With `symmetric=False` most of the matrices lack it.
    """
    individuals = read_whole(size, "size", least=2)
    if not symmetric:
        return model.matrices(individuals)
    names = ["random", "circle"] if individuals % 2 else ["random", "circle", "pairs"]
    return st.sampled_from(names) | model.symmetric_matrices(individuals)


def rules(
    *, payoffs: object = "0..1", continuous: bool = False, algebraic: bool = True
) -> SearchStrategy[Rule]:
    """Imitating rules, improving or not. With `algebraic=False` they may use exp, log and tanh."""
    return _on_interval(model.probabilities(continuous, algebraic), payoffs)


def improving_rules(
    *, payoffs: object = "0..1", continuous: bool = False, algebraic: bool = True
) -> SearchStrategy[Rule]:
    """Rules that are improving by construction, though few of them look linear."""
    return _on_interval(model.improving_formulas(model.probabilities(continuous, algebraic)), payoffs)


def members(family: object, **options: Unpack[RuleOptions]) -> SearchStrategy[Rule]:
    """Members of a family that meet its `where` and are proved to be rules. `.fixed` holds the parameters."""
    read = Rule.read(family, **options)
    if not read.parameters:
        raise InputError("a family needs a free parameter", hint="For one rule, use st.just(Rule(...)).")
    known = Members(read)
    anchor = run_within(Effort.THOROUGH, some_rule, known)
    if anchor is None:
        raise InputError("no member of the family was shown to be a rule", hint="Narrow it with where=.")

    @cache
    def admits(values: ParameterValues) -> bool:
        return known.is_plausible(values) and bool(run_within(Effort.THOROUGH, known.is_rule, values))

    drawn = parameter_values(anchor, known.simple_values, admits)
    return drawn.map(lambda values: read.member(known.point(values)))


def _on_interval(formulas: SearchStrategy[Term], payoffs: object) -> SearchStrategy[Rule]:
    blank = Rule(0, payoffs=payoffs)
    blank.require_single()
    rescaled = {str(payoff): (payoff - blank.low) / (blank.high - blank.low) for payoff in (X, Y)}
    return formulas.map(lambda formula: blank.replace(formula=substitute(formula, rescaled)))
