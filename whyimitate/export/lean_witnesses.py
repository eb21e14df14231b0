"""Witnesses in Lean. Every number in them is rational, so Lean's kernel only has to compute."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from symbolic.certificates.piecewise import NoCertificate, literal
from symbolic.language.reals import Number, tidy
from symbolic.model.bandit import Bandit
from symbolic.model.bandit_class import BanditClass
from symbolic.model.population import MatrixSampling, Population, RandomSampling
from symbolic.model.rule import NotARule, Rule
from whyimitate.export.lean_rule import LeanRule
from whyimitate.export.lean_terms import argument, spell

MAX_INDIVIDUALS = 40
COMPUTE = "by decide +kernel"
_CLASSES = {
    "all": "True",
    "deterministic": "∀ i, (b i).length = 1",
    "ordered": (
        "∀ i j, (∀ o ∈ b j, atLeast (b j) o.1 ≤ atLeast (b i) o.1) ∨\n"
        "    (∀ o ∈ b i, atLeast (b i) o.1 ≤ atLeast (b j) o.1)"
    ),
    "common-noise": "∀ i j, noise (b i) = noise (b j)",
    "symmetric": "∀ i, ∀ o ∈ b i, (2 * mean (b i) - o.1, o.2) ∈ b i",
}
_CLASS_WORDS = {
    "ordered": "def atLeast (P : Arm Rat) (t : Rat) : Rat := expect P fun x => if t ≤ x then 1 else 0",
    "common-noise": "def noise (P : Arm Rat) : Arm Rat := P.map fun o => (o.1 - mean P, o.2)",
}


def exact(value: Number) -> str:
    """Spelled so that it can follow the name of a function."""
    return argument(literal(_rational(value)))


def _rational(value: Number) -> Fraction:
    if not isinstance(value := tidy(value), Fraction):
        raise NoCertificate(f"the witness holds the irrational number {value}")
    return value


def _listed(values: Iterable[Number]) -> str:
    return ", ".join(spell(literal(_rational(value))) for value in values)


def instance(bandit: Bandit, population: Population) -> list[str]:
    """The definitions `bandit`, `state` and `sampling`."""
    size, arms = population.size, len(bandit)
    if size > MAX_INDIVIDUALS:
        raise NoCertificate(f"the witness has {size} individuals, past the limit of {MAX_INDIVIDUALS}")
    return [
        f"def bandit : Fin {arms} → Arm Rat",
        *(f"  | {k} => [{', '.join(f'({_listed(pair)})' for pair in arm)}]" for k, arm in enumerate(bandit)),
        "",
        "/-- The action of each individual. -/",
        f"def state : Fin {size} → Fin {arms} := List.get [{', '.join(map(str, population.individuals))}]",
        "",
        *_sampling(population),
        "",
    ]


def _sampling(population: Population) -> list[str]:
    size = population.size
    if isinstance(population.sampling, RandomSampling):
        return [f"def sampling : Fin {size} → Fin {size} → Rat := randomSampling {size}"]
    rows = [population.sampling.row(individual, size) for individual in range(size)]
    if not all(rows):
        raise NoCertificate("somebody has nobody to sample, which the paper's definitions do not allow")
    table = ",\n   ".join(f"[{_listed(row.get(d, Fraction(0)) for d in range(size))}]" for row in rows)
    return [f"def sampling (c d : Fin {size}) : Rat :=", f"  [{table}][c.val]![d.val]!"]


def refutation(rule: Rule, bandit: Bandit, population: Population, improvement: Number) -> list[str]:
    """The rule's definition and the theorems `admissible`, `improvement` and `not_improving`."""
    lean, sampling = LeanRule(rule), population.sampling
    behaviour = f"(rule {len(bandit)})"
    meeting = f"IsLaw (rule {len(bandit)} i x.1 j y.1)"
    if lean.definedness:
        # Between two players of one action, the chance of copying is never asked for.
        scope = "i = j ∨ " if rule.mutation.op == "number" else ""
        scope = f"∀ k : Fin {len(bandit)}, " if rule.general else scope
        meeting += f" ∧ ({scope}{lean.applied('Defined', x='x.1', y='y.1')})"
    symmetric = not isinstance(sampling, MatrixSampling) or sampling.is_symmetric
    remark = "" if symmetric else " This sampling is not symmetric, so Theorem 1 does not speak of it."
    is_sampling = " ∧ IsSampling sampling" if symmetric else ""
    return [
        *lean.definitions(),
        *instance(bandit, population),
        f"/-- The instance is within the model, and the rule gives probabilities at its payoffs.{remark} -/",
        f"theorem admissible : IsBandit {lean.interval} bandit{is_sampling} ∧",
        f"    ∀ i j, ∀ x ∈ bandit i, ∀ y ∈ bandit j, {meeting} := {COMPUTE}",
        "",
        f"theorem improvement : expectedImprovement sampling {behaviour} bandit state =",
        f"    {_listed([improvement])} := {COMPUTE}",
        "",
        f"theorem not_improving : ¬Improving {lean.interval} sampling {behaviour} := fun improving =>",
        f"  absurd (improvement ▸ improving bandit state admissible.1) ({COMPUTE})",
        "",
    ]


def within_class(rule: Rule, bandits: BanditClass, arms: int) -> list[str]:
    """To follow `refutation`: the definition `InClass` and the theorem `not_improving_in_class`."""
    if bandits.name not in _CLASSES:
        raise NoCertificate(f"there is no definition of {bandits.description}")
    condition = _CLASSES[bandits.name]
    if bandits.support:
        condition = f"({condition}) ∧ ∀ i, ∀ o ∈ b i, o.1 ∈ ([{_listed(bandits.support)}] : List Rat)"
    return [
        _CLASS_WORDS.get(bandits.name, ""),
        f"abbrev InClass (b : Fin {arms} → Arm Rat) : Prop :=",
        f"  {condition}",
        "",
        f"theorem not_improving_in_class : ∃ b s, IsBandit {LeanRule(rule).interval} b ∧ InClass b ∧",
        f"    expectedImprovement sampling (rule {arms}) b s < 0 :=",
        f"  ⟨bandit, state, admissible.1, {COMPUTE}, improvement ▸ ({COMPUTE})⟩",
        "",
    ]


def no_rule(rule: Rule, fault: NotARule) -> list[str]:
    """The formula's definition and the theorem `not_a_rule`."""
    lean, point = LeanRule(rule), fault.point
    x, y, actions = exact(point["x"]), exact(point["y"]), rule.actions or 2
    i, j = (exact(point.get(word, Fraction(default))) for word, default in (("i", 1), ("j", 2)))
    places = {"x": x, "y": y, "i": i, "j": j}
    if fault.undefined:
        scope = f"∀ k : Fin {actions}, " if rule.general else ""
        claim = f"¬{scope}{lean.applied('Defined (K := Rat)', **places)}"
    elif rule.general:
        claim = f"¬IsLaw fun k : Fin {actions} => {lean.applied('chance (K := Rat)', **places)}"
    else:
        function = "mutation" if fault.is_of_mutation else "chance"
        claim = f"¬Between 0 1 ({lean.applied(f'{function} (K := Rat)', **places)})"
    inside = " ∧ ".join(f"Between (K := Rat) {lean.interval} {payoff}" for payoff in (x, y))
    return [
        *lean.definitions(),
        "/-- At these two payoffs of the interval the formula gives no probability. -/",
        f"theorem not_a_rule : {inside} ∧",
        f"    {claim} := {COMPUTE}",
        "",
    ]
