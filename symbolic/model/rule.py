"""Behavioural rules (Section 4), read from a formula."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from typing import TypedDict, Unpack

from symbolic.errors import InputError
from symbolic.language.exact import Point, Undefined, holds_at, value_at
from symbolic.language.limits import check_exponents
from symbolic.language.reading import read_number
from symbolic.language.reals import Number, Unsettled, show, term_of, total
from symbolic.language.terms import TRUE, ZERO, Operand, Term, add, call, compare, name, substitute
from symbolic.model.degrees import DEGREE_NAMES, Degrees, needs_a_graph, refuse_undeclared_degrees
from symbolic.model.panel_rules import sample_names
from symbolic.model.panels import Panel
from symbolic.model.reinforcement import CHANCE, needs_imitation, refuse_undeclared_chance
from symbolic.model.rule_reading import (
    RuleReader,
    action_names,
    chance_name,
    read_assignments,
    reserved_names,
    sample_count,
)

X, Y = name("x"), name("y")
_NEVER, _CERTAIN = Fraction(0), Fraction(1)


class RuleOptions(TypedDict, total=False):
    """The keyword arguments of `Rule`, which every function that takes a rule accepts too."""

    payoffs: object
    own: str | None
    other: str | None
    set: Mapping[str, object] | None
    where: object
    clip: bool
    actions: int | None
    mutation: object
    general: bool
    samples: int | None
    degrees: object
    reinforcement: bool
    chance: str | None


@dataclass(frozen=True, init=False)
class Rule:
    """A rule, or with free parameters a family of rules.

    `formula` is the probability of copying the sampled individual: text, a built-in name or a SymPy
    expression, in `x` (own payoff), `y` (sampled payoff) and the actions `i` and `j`, which count from 1.
    With `general`, it is instead F(i, x, j, y)_k of (1): the probability of choosing the action `k`.
    With `samples=2` the rule also sees the action `k` and the payoff `z` of a second individual.
    `degrees` gives the formula's names for the two degrees on a graph: `own_degree` and `other_degree` here.
    With `reinforcement`, it is one learner's new chance of the action that she played with the chance `p`.
    """

    formula: Term
    low: Term
    high: Term
    where: Term
    mutation: Term
    actions: int | None
    general: bool
    samples: int
    degrees: bool
    reinforcement: bool
    fixed: Mapping[str, Term] = field(compare=False)
    """The parameters that `set` gave values, which the other fields no longer mention."""

    def __init__(
        self,
        formula: object,
        *,
        payoffs: object = "0..1",
        own: str | None = None,
        other: str | None = None,
        set: Mapping[str, object] | None = None,
        where: object = None,
        clip: bool = False,
        actions: int | None = None,
        mutation: object = None,
        general: bool = False,
        samples: int | None = None,
        degrees: object = None,
        reinforcement: bool = False,
        chance: str | None = None,
    ) -> None:
        reader = RuleReader(
            payoffs,
            own,
            other,
            read_assignments(set),
            where,
            actions,
            general,
            sample_count(formula, samples),
            degrees,
            chance_name(formula, reinforcement, chance),
        )
        term, noise = reader.formula(formula), reader.mutation(mutation)
        reader.finish()
        self._construct(
            formula=call("clip", term, 0, 1) if clip else term,
            low=reader.low,
            high=reader.high,
            where=reader.where,
            mutation=noise,
            actions=reader.actions,
            general=bool(general),
            samples=reader.samples,
            degrees=degrees is not None,
            reinforcement=reader.reinforcement,
            fixed=reader.fixed,
        )

    def _construct(self, **fields: object) -> None:
        """Every rule is made here. On an empty domain any claim would hold, so that is refused.

        While parameters are free it takes a solver to tell, and a verdict then names a member.
        """
        vars(self).update(fields)
        ends_in_order = compare(self.low, "<", self.high)
        if not ends_in_order.names and not _holds(ends_in_order):
            raise InputError(
                f"the payoff interval {self.low}..{self.high} must run from a lower end to a higher"
            )
        if not self.where.names:
            if not _holds(self.where):
                raise InputError(
                    f"the values are not among those that the family allows: {self.where} is false"
                )
            vars(self).update(where=TRUE)

    @classmethod
    def read(cls, rule: object, **options: Unpack[RuleOptions]) -> Rule:
        """A `Rule` as it is, or a new one."""
        if unknown := sorted(options.keys() - RuleOptions.__annotations__.keys()):
            raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
        if not isinstance(rule, Rule):
            typed = cls(rule, **options)
            if not typed.degrees:
                refuse_undeclared_degrees(typed.formula)
            if typed.samples == 1 and not (typed.reinforcement or typed.general):
                refuse_undeclared_chance(typed.formula, typed.low, typed.high)
            return typed
        if options.keys() - {"set"}:
            raise InputError(f"give {', '.join(options)} to Rule(...), not beside a finished Rule")
        member = rule.member(read_assignments(options.get("set")))
        check_exponents(member.formula)
        return member

    def replace(self, **changes: object) -> Rule:
        """A copy with some fields changed."""
        copy = object.__new__(Rule)
        copy._construct(**{key: getattr(self, key) for key in self.__dataclass_fields__} | changes)
        return copy

    def member(self, values: Mapping[str, object]) -> Rule:
        """The member of a family with those parameter values. Some parameters may stay free."""
        if not values:
            return self
        if unknown := sorted(values.keys() - set(self.parameters)):
            raise InputError(f"the rule has no parameter {unknown[0]!r}")
        terms = {key: term_of(read_number(value, key)) for key, value in values.items()}
        parts = {key: substitute(getattr(self, key), terms) for key in _TERM_FIELDS}
        return self.replace(**parts, fixed={**self.fixed, **terms})

    def between(self, forth: Term, back: Term) -> Rule:
        """The rule for two actions in which those are the first's and the second's chances of copying."""
        formula = call("if", compare(name("i"), "==", 1), forth, back)
        return self.replace(formula=formula, mutation=ZERO, actions=2, general=False, degrees=False)

    def at_degrees(self, own: Operand, other: Operand) -> Rule:
        """The rule of an individual of the first degree who samples one of the second."""
        values = dict(zip(DEGREE_NAMES, (own, other), strict=True))
        return self.replace(formula=substitute(self.formula, values), degrees=False)

    def as_options(self) -> dict[str, object]:
        """Plain data from which `Rule(**data)` makes an equal rule."""
        optional = {
            "where": None if self.where == TRUE else str(self.where),
            "mutation": None if self.mutation == ZERO else str(self.mutation),
            "actions": self.actions,
            "general": self.general,
            "samples": self.samples if self.samples > 1 else None,
            "degrees": ",".join(DEGREE_NAMES) if self.degrees else None,
            "reinforcement": self.reinforcement,
        }
        given = {key: value for key, value in optional.items() if value}
        return {"formula": str(self.formula), "payoffs": [str(self.low), str(self.high)], **given}

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The free parameters, named ends of the interval included."""
        names = frozenset().union(*(getattr(self, key).names for key in _TERM_FIELDS))
        reserved = reserved_names(self.samples, self.general, self.degrees, self.reinforcement)
        return tuple(sorted(names - reserved))

    @cached_property
    def interval(self) -> tuple[Number, Number]:
        """α and ω. Like `choice`, this is for a single rule."""
        self.require_single()
        return value_at(self.low, {}), value_at(self.high, {})

    @cached_property
    def uses_actions(self) -> bool:
        return self.general or not (self.formula.names | self.mutation.names).isdisjoint(
            action_names(self.samples)
        )

    @cached_property
    def only_copies(self) -> bool:
        """Whether its very form keeps it from an action that was neither played nor seen."""
        return not self.general and self.mutation == ZERO

    def require_single(self) -> None:
        if self.parameters:
            hint = f"Give it a value, as in --set {self.parameters[0]}=1."
            raise InputError(f"the rule has the free parameter {self.parameters[0]}", hint=hint)

    def require_imitation(self) -> None:
        if self.reinforcement:
            raise needs_imitation()

    def require_one_sample(self) -> None:
        self.require_imitation()
        if self.samples > 1:
            hint = "check, counterexamples, evaluate and simulate take a rule that observes several."
            raise InputError("this needs a rule that observes one other individual", hint=hint)

    def require_no_degrees(self) -> None:
        if self.degrees:
            raise needs_a_graph()

    def require_actions(self, actions: int) -> None:
        if self.actions not in (None, actions):
            raise InputError(f"the rule is for {self.actions} actions, but the bandit has {actions} arms")

    def chance(self, own: int, other: int, chosen: int, actions: int) -> Term:
        """F(own, x, other, y)_chosen, as a term in x, y and the parameters. Actions count from 0."""
        self.require_one_sample()
        self.require_no_degrees()
        labels = {"i": own + 1, "j": other + 1} | ({"k": chosen + 1} if self.general else {})
        deliberate, noise = substitute(self.formula, labels), substitute(self.mutation, labels)
        if not self.general:
            copied = ZERO if own == other else deliberate
            deliberate = add(
                part for action, part in ((own, 1 - copied), (other, copied)) if action == chosen
            )
        if noise == ZERO:
            return deliberate
        return noise / actions if deliberate == ZERO else (1 - noise) * deliberate + noise / actions

    def choice(
        self, own: int, x: Number, other: int, y: Number, actions: int, degrees: Degrees | None = None
    ) -> list[Number]:
        """F(own, x, other, y), exactly. Raises `NotARule` if that is no probability distribution."""
        self.require_one_sample()
        law = self.response(own, x, ((other, y),), actions, degrees)
        return [law.get(action, _NEVER) for action in range(actions)]

    def response(
        self, own: int, x: Number, seen: Panel, actions: int, degrees: Degrees | None = None
    ) -> dict[int, Number]:
        """`choice` for any number of samples. An action that is left out has no chance."""
        point = self._point(own, x, seen)
        if degrees:
            point |= zip(DEGREE_NAMES, map(Fraction, degrees), strict=True)
        elif self.degrees:
            raise needs_a_graph()
        law: dict[int, Number] = {}
        if self.general:
            law = {k: self.probability(self.formula, point | {"k": Fraction(k + 1)}) for k in range(actions)}
            if (whole := total(law.values())) != 1:
                raise NotARule(self._shown(point), f"has chances that sum to {show(whole, 12)}, not 1,")
        elif self.samples > 1:
            law = self._copying_among(own, x, seen)
        elif (other := seen[0][0]) == own:
            law[own] = _CERTAIN
        else:
            law[other] = self.probability(self.formula, point)
            law[own] = _CERTAIN - law[other]
        if self.only_copies or self.mutation == ZERO:
            return law
        noise = self.probability(self.mutation, point)
        return {k: (1 - noise) * law.get(k, _NEVER) + noise / actions for k in range(actions)}

    def new_chance(self, p: Number, x: Number) -> Number:
        """That of a reinforcement rule, exactly. Raises `NotARule` if it is no probability."""
        return self.probability(self.formula, {CHANCE: p, "x": x})

    def _copying_among(self, own: int, x: Number, seen: Panel) -> dict[int, Number]:
        """The formula applies to each sample in turn."""
        law: dict[int, Number] = {}
        for sample, times in Counter(seen).items():
            others = list(seen)
            others.remove(sample)
            chance = self.probability(self.formula, self._point(own, x, (sample, *others)))
            law[sample[0]] = law.get(sample[0], _NEVER) + times * chance
        if (whole := total(law.values())) > 1:
            point = self._shown(self._point(own, x, seen))
            raise NotARule(point, f"has chances of copying that sum to {show(whole, 12)}, which is above 1,")
        return law | {own: law.get(own, _NEVER) + 1 - whole}

    def _point(self, own: int, x: Number, seen: Panel) -> dict[str, Number]:
        payoffs, actions = {"x": x}, {"i": _label(own)}
        for (action_name, payoff_name), (action, payoff) in zip(sample_names(len(seen)), seen, strict=True):
            payoffs[payoff_name], actions[action_name] = payoff, _label(action)
        return payoffs | actions

    def probability(self, term: Term, point: Point) -> Number:
        is_of_mutation = term is not self.formula
        try:
            value = value_at(term, point)
        except Undefined as error:
            raise NotARule(self._shown(point), "is undefined", error, None, is_of_mutation) from None
        if not _is_probability(value):
            fault = f"is {show(value, 12)}, which is {'below 0' if value < 0 else 'above 1'},"
            raise NotARule(self._shown(point), fault, None, value, is_of_mutation)
        return value

    def _shown(self, point: Point) -> dict[str, Number]:
        return {
            key: value
            for key, value in point.items()
            if key[0] in "xyz" or key in (*DEGREE_NAMES, CHANCE) or self.uses_actions
        }


def _holds(condition: Term) -> bool:
    try:
        return holds_at(condition, {})
    except (Undefined, Unsettled) as error:
        raise InputError(f"the condition {condition} has no truth value: {error}") from None


@cache
def _label(action: int) -> Number:
    return Fraction(action + 1)


def _is_probability(value: Number) -> bool:
    if isinstance(value, Fraction):  # whose own comparisons are slow, and this is the innermost loop
        return 0 <= value.numerator <= value.denominator
    return 0 < value.ball(2) < 1 or 0 <= value <= 1  # one ball mostly settles both ends


_TERM_FIELDS = ("formula", "low", "high", "where", "mutation")


class NotARule(InputError):
    """At `point` the formula is undefined, or its `value` is no probability."""

    def __init__(
        self,
        point: Point,
        fault: str,
        undefined: Undefined | None = None,
        value: Number | None = None,
        is_of_mutation: bool = False,
    ) -> None:
        where = ", ".join(f"{key} = {coordinate}" for key, coordinate in point.items())
        subject = "the rule has a mutation chance that" if is_of_mutation else "the rule"
        super().__init__(f"{subject} {fault} at {where}")
        self.args = (point, fault, undefined, value, is_of_mutation)
        self.point, self.undefined, self.value, self.is_of_mutation = point, undefined, value, is_of_mutation
        if undefined and CHANCE in point and "y" not in point:
            self.hint = 'Give that case a value, as in "x/(x + 1 - p) if p < 1 else 1".'
        elif undefined:
            self.hint = 'Give that case a value, as in "y/(x+y) if x+y > 0 else 1/2", or narrow --payoffs.'
        elif value is not None and not is_of_mutation:
            self.hint = "If your simulation tests random() < p, which clips p to [0, 1], add --clip."

    def __str__(self) -> str:
        lines = [self.cause]
        if self.undefined:
            place, remark = self.undefined.culprit.place, self.undefined.remark
            lines.append(place.underlined(f"this {remark} there") if place else f"  {self.undefined} there")
        return "\n".join([*lines, self.hint]).rstrip()
