"""From a formula and its options to the fields of a `Rule`, refusing whatever could be misread."""

from __future__ import annotations

from collections.abc import Mapping
from difflib import get_close_matches

from symbolic.errors import InputError
from symbolic.language.builder import Dialect
from symbolic.language.declared import Declarations, place_of, unknown_name, with_plain_names
from symbolic.language.exact import Undefined, holds_at
from symbolic.language.limits import check_exponents
from symbolic.language.reading import read_constant, read_list, read_term, read_whole
from symbolic.language.reals import Unsettled, term_of
from symbolic.language.terms import TRUE, ZERO, Term, name, substitute, subterms
from symbolic.model.catalogue import BUILT_IN, PANEL_BUILT_IN, REINFORCEMENT_BUILT_IN
from symbolic.model.degrees import DEGREE_NAMES, read_degree_names
from symbolic.model.panel_rules import MAX_SAMPLES, sample_names
from symbolic.model.reinforcement import BY_OUTCOME, CHANCE

MAX_ACTIONS = 20
_NO_NUMBERS = frozenset({"inf", "infinity", "oo", "nan", "none", "null"})


def action_names(samples: int, general: bool = False) -> frozenset[str]:
    return frozenset([*(["i", "k"] if general else ["i"]), *(action for action, _ in sample_names(samples))])


def reserved_names(
    samples: int, general: bool, degrees: bool = False, reinforcement: bool = False
) -> frozenset[str]:
    if reinforcement:
        return frozenset({CHANCE, "x"})
    payoffs = ["x", *(payoff for _, payoff in sample_names(samples))]
    return action_names(samples, general) | {*payoffs, *(DEGREE_NAMES if degrees else ())}


def sample_count(formula: object, samples: object) -> int:
    if samples is None:
        return 2 if _built_in_name(formula) in PANEL_BUILT_IN else 1
    count = read_whole(samples, "samples", least=1)
    if count > MAX_SAMPLES:
        raise InputError(f"samples is {count}, past the limit of {MAX_SAMPLES}")
    return count


def chance_name(formula: object, reinforcement: bool, chance: str | None) -> str | None:
    """What a reinforcement rule calls the chance of the action played. None for a rule of imitation."""
    is_built_in = _built_in_name(formula) in REINFORCEMENT_BUILT_IN.keys() - BUILT_IN.keys()
    return CHANCE if chance is None and (reinforcement or is_built_in) else chance


def read_assignments(values: object) -> Mapping[str, object]:
    if values is not None and not isinstance(values, Mapping):
        raise InputError(f'set must map names to values, as in {{"beta": 2}}, not {values!r}')
    return values or {}


def _built_in_name(formula: object) -> str:
    return formula.strip().lower() if isinstance(formula, str) else ""


class RuleReader:
    def __init__(
        self,
        payoffs: object,
        own: str | None,
        other: str | None,
        values: Mapping[str, object],
        where: object,
        actions: int | None,
        general: bool,
        samples: int,
        degrees: object,
        chance: str | None,
    ) -> None:
        self.reinforcement, self._chance_name = chance is not None, str(chance).strip()
        self.samples, self._general = samples, general
        self._action_names = action_names(samples, general)
        self._declared = Declarations()
        self._declared.declare(own or None, "x", "the own payoff")
        self._declared.declare(other or None, "y", "the sampled payoff")
        if general and samples > 1:
            raise InputError("--general cannot go with --samples, since both use k")
        for _, payoff in sample_names(samples)[1:]:
            self._declared.declare(None, payoff, "a later sample's payoff")
        self._payoff_names = dict(self._declared.ours)
        if degrees is not None:
            if samples > 1:
                raise InputError("--degrees cannot go with --samples, which is for random sampling")
            roles = "the own degree", "the sampled one's degree"
            for typed, ours, role in zip(read_degree_names(degrees), DEGREE_NAMES, roles, strict=True):
                self._declared.declare(typed, ours, role)
        if self.reinforcement:
            social = {"other": other, "general": general, "samples": samples > 1, "degrees": degrees}
            if given := [option for option, value in social.items() if value]:
                raise InputError(f"--{given[0]} cannot go with --reinforcement, which is for one learner")
            self._declared.declare(chance, CHANCE, "the chance")
        self._degree_names = {key: ours for key, ours in self._declared.ours.items() if ours in DEGREE_NAMES}
        self.fixed = {
            key: term_of(read_constant(value, f"the value of {key}")) for key, value in values.items()
        }
        self._mentioned: set[str] = set()
        self._not_parameters(frozenset(self.fixed), "given a value")
        self.low, self.high = self._interval(payoffs)
        self.where = self._condition(where)
        self.actions = None if actions is None else read_whole(actions, "actions", least=2)
        if (self.actions or 0) > MAX_ACTIONS:
            raise InputError(f"actions is {self.actions}, past the limit of {MAX_ACTIONS}")
        if general and self.actions is None:
            raise InputError("a rule in general form needs the number of actions", hint="Add --actions N.")

    def formula(self, source: object) -> Term:
        if callable(source) and not hasattr(source, "free_symbols"):
            hint = "Type its formula, or let whyimitate.falsify search the function for a counterexample."
            raise InputError("a Python function cannot be read as a formula", hint=hint)
        if self.reinforcement:
            return self._new_chance(source)
        if (key := _built_in_name(source)) in PANEL_BUILT_IN:
            return self._resolved(PANEL_BUILT_IN[key].on(self.low, self.high, self.samples), {})
        if key in BUILT_IN:
            if self.samples > 1:
                hint = f"For several there are {', '.join(PANEL_BUILT_IN)}."
                raise InputError(f"{key} observes one other individual", hint=hint)
            return self._resolved(BUILT_IN[key].on(self.low, self.high), {})
        term = self._read(source, "the rule", "rule")
        self._refuse_misnamed_payoffs(term, source)
        return self._renamed(term)

    def _new_chance(self, source: object) -> Term:
        if (key := _built_in_name(source)) in REINFORCEMENT_BUILT_IN:
            return self._resolved(REINFORCEMENT_BUILT_IN[key].on(self.low, self.high), {})
        if key in BUILT_IN or key in PANEL_BUILT_IN:
            hint = f"The reinforcement rules are {', '.join(REINFORCEMENT_BUILT_IN)}."
            raise InputError(f"{key} is a rule of imitation", hint=hint)
        term = self._read(source, "the rule", "rule")
        undeclared = term.names - self._declared.ours.keys()
        if social := sorted(term.names & {"y"} | undeclared & self._action_names):
            hint = "It may mention the chance p, the payoff x, and parameters with other names."
            hint += " Of code that updates every action, give only the case of the action played."
            raise InputError(f"a reinforcement rule has no {social[0]}", place_of(term, social[0]), hint)
        if CHANCE in undeclared:
            hint = f"With --chance the chance is {self._chance_name}."
            raise InputError(f"{CHANCE} cannot be a parameter here", place_of(term, CHANCE), hint)
        free = sorted(undeclared - self.fixed.keys() - self.where.names - self.low.names - self.high.names)
        for typed, ours in self._declared.ours.items():
            if free and ours != "y" and typed not in term.names:
                role, option = ("chance", "--chance") if ours == CHANCE else ("payoff", "--own")
                hint = f"Name the {role} with {option}, or give each constant a value with --set."
                if ours != CHANCE:
                    hint = f"If this happens only after a success, write {BY_OUTCOME}. {hint}"
                if near := get_close_matches(key, REINFORCEMENT_BUILT_IN, n=1, cutoff=0.75):
                    hint = f"Did you mean the built-in rule {near[0]}?"
                cause = (
                    f"the formula does not mention the {role} {typed}, and has the unknown name {free[0]!r}"
                )
                raise InputError(cause, place_of(term, free[0]), hint)
        return self._renamed(term)

    def mutation(self, source: object) -> Term:
        if self.reinforcement and source is not None:
            raise InputError("--mutation cannot go with --reinforcement: the other actions keep their ratios")
        term = ZERO if source is None else self._renamed(self._read(source, "mutation", "rule"))
        if self.samples > 1 and term.names & (reserved_names(self.samples, False) - {"x"}):
            raise InputError(
                "with several samples, the chance of a mutation may depend on x alone", term.place
            )
        if self._degree_names and term.names & set(DEGREE_NAMES):
            raise InputError("the chance of a mutation cannot depend on the degrees", term.place)
        if self._general and "k" in term.names:
            raise InputError(
                "the chance of a mutation cannot depend on the action chosen", place_of(term, "k")
            )
        return term

    def finish(self) -> None:
        if self._degree_names and self._mentioned.isdisjoint(self._degree_names):
            raise InputError(f"the rule mentions neither of the degrees {' and '.join(self._degree_names)}")
        if unused := sorted(self.fixed.keys() - self._mentioned):
            known = ", ".join(sorted(self._mentioned - {"x", "y"} - self._payoff_names.keys()))
            hint = f"The names in the rule are {known}." if known else ""
            raise InputError(f"{unused[0]} is given a value, but the rule does not mention it", hint=hint)

    def _read(self, source: object, what: str, dialect: Dialect) -> Term:
        known = {*self._declared.ours, *self.fixed}
        chance = self._chance_name if self.reinforcement else None
        declared = {word: word for word in known | self._mentioned} | self._declared.ours
        term = read_term(source, what, dialect, declared, chance)
        if not isinstance(source, str):
            return term
        in_code = sorted(word for word in term.names - known if not word.isidentifier())
        if in_code and what == "the rule" and not self.reinforcement and not self._sees_both_payoffs(term):
            raise unknown_name(term, in_code[0])
        spelled_out = [word for word in known if word in term.names or not word.isidentifier()]
        reserved = reserved_names(self.samples, self._general, bool(self._degree_names), self.reinforcement)
        return with_plain_names(term, spelled_out, reserved)

    def _sees_both_payoffs(self, term: Term) -> bool:
        """If not, a name such as `other.payoff` may be the one that is missing."""
        return all(typed in term.names or typed != ours for typed, ours in self._payoff_names.items())

    def _renamed(self, term: Term) -> Term:
        if taken := sorted(term.names & ({"x", "y"} - self._declared.ours.keys())):
            hint = f"With --own and --other the payoffs are {' and '.join(self._payoff_names)}."
            raise InputError(
                f"{taken[0]} is not a payoff here, and cannot be a parameter", place_of(term, taken[0]), hint
            )
        if taken := sorted(term.names & ({*self._degree_names.values()} - self._declared.ours.keys())):
            hint = f"With --degrees the degrees are {' and '.join(self._degree_names)}."
            raise InputError(f"{taken[0]} cannot be a parameter here", place_of(term, taken[0]), hint)
        return self._resolved(term, {typed: name(ours) for typed, ours in self._declared.ours.items()})

    def _resolved(self, term: Term, renaming: Mapping[str, Term]) -> Term:
        self._mentioned |= term.names
        term = substitute(term, {**self.fixed, **renaming})
        check_exponents(term)
        if term.is_condition and renaming:
            raise InputError(f"expected a probability, not the condition {term}")
        self._require_actions_for_labels(term)
        return term

    def _not_parameters(self, names: frozenset[str], use: str) -> None:
        if reserved := sorted(names & {"x", "y", *self._payoff_names, *self._action_names}):
            kind = "an action" if reserved[0] in self._action_names else "a payoff"
            raise InputError(f"{reserved[0]} stands for {kind}, so it cannot be {use}")
        if reserved := sorted(names & {*self._degree_names, *self._degree_names.values()}):
            raise InputError(f"{reserved[0]} stands for a degree, so it cannot be {use}")
        if self.reinforcement and (reserved := sorted(names & {CHANCE, self._chance_name})):
            raise InputError(f"{reserved[0]} stands for the chance, so it cannot be {use}")

    def _interval(self, payoffs: object) -> tuple[Term, Term]:
        ends = payoffs.split("..") if isinstance(payoffs, str) else read_list(payoffs, "payoffs")
        if len(ends) != 2 or (isinstance(payoffs, str) and "..." in payoffs):
            raise InputError(f"payoffs must be an interval such as 0..1 or (0, 1), not {payoffs!r}")
        low, high = map(self._end, ends)
        return low, high

    def _end(self, source: object) -> Term:
        term = read_term(source, "an end of payoffs")
        self._not_parameters(term.names, "an end of the payoff interval")
        if infinite := sorted(n for n in term.names if n.lower() in _NO_NUMBERS):
            hint = (
                "To check every interval at once, give its ends names, as in --payoffs lo..hi. "
                "An arm such as normal(0, 1) needs no --payoffs."
            )
            raise InputError(f"the payoff interval must be bounded, not reach {infinite[0]}", hint=hint)
        self._mentioned |= term.names
        term = substitute(term, self.fixed)
        return term if term.names else term_of(read_constant(term, "an end of payoffs"))

    def _condition(self, source: object) -> Term:
        if source is None:
            return TRUE
        typed = self._read(source, "where", "condition")
        if not typed.is_condition:
            raise InputError(f"where must be a condition, not {typed}")
        self._not_parameters(typed.names, "restricted by --where")
        self._mentioned |= typed.names
        condition = substitute(typed, self.fixed)
        check_exponents(condition)
        if condition.names:
            return condition
        try:
            if holds_at(condition, {}):
                return TRUE
        except (Undefined, Unsettled) as error:
            raise InputError(f"the condition has no truth value: {error}", typed.place) from None
        raise InputError("the values given do not meet the condition", typed.place)

    def _refuse_misnamed_payoffs(self, term: Term, source: object) -> None:
        """`1/(1+exp(pi_a-pi_b))` must not pass as a constant rule with two parameters."""
        declared = self.where.names | self.low.names | self.high.names | self._action_names
        undeclared = sorted(term.names - declared - self.fixed.keys() - self._declared.ours.keys())
        for word in undeclared:
            if word in ("X", "Y"):
                hint = "The payoffs are x and y, in lower case. For other names use --own and --other."
                raise InputError(f"{word} is not a payoff", place_of(term, word), hint)
            if len(word) == 2 and set(word) <= {"x", "y"}:
                raise InputError(
                    f"{word} is one name", place_of(term, word), f"For the product write {'*'.join(word)}."
                )
            if word.lower() in _NO_NUMBERS:
                hint = "For a bound on one side only, use min or max."
                raise InputError(f"{word} is not a finite number", place_of(term, word), hint)
        if undeclared and term.names.isdisjoint(self._payoff_names):
            hint = (
                "Call the own payoff x and the sampled one y, or name them with --own and --other. "
                'If a name is worked out from them, start with that statement, as in "gain = y - x;".'
            )
            if near := get_close_matches(
                _built_in_name(source),
                [*BUILT_IN, *PANEL_BUILT_IN, *REINFORCEMENT_BUILT_IN],
                n=1,
                cutoff=0.75,
            ):
                hint = f"Did you mean the built-in rule {near[0]}?"
            if undeclared[0] in BUILT_IN:
                hint = (
                    "A built-in name stands only alone. Write out its formula, which whyimitate rules shows."
                )
            cause = f"the formula mentions neither payoff, and has the unknown name {undeclared[0]!r}"
            raise InputError(cause, place_of(term, undeclared[0]), hint)
        for typed, ours in self._declared.ours.items():
            is_missed = typed != ours and typed not in term.names
            if is_missed and (near := get_close_matches(typed, undeclared, n=1, cutoff=0.5)):
                raise InputError(
                    f"the formula does not mention {typed}, and has the unknown name {near[0]!r}",
                    place_of(term, near[0]),
                    "If they are the same, spell them alike. If it is a parameter, give it a value with "
                    "--set, or a range with --where.",
                )

    def _require_actions_for_labels(self, term: Term) -> None:
        """For every number of actions, a rule may ask no more than whether i and j are equal."""
        if self.actions is not None and self.samples == 1:
            return
        labels = {name(word) for word in self._action_names}
        for node in (term, *subterms(term)):
            compares_two = node.op in ("==", "!=") and labels.issuperset(node.args)
            if not compares_two and (not labels.isdisjoint(node.args) or term in labels):
                hint = (
                    "Add --actions N." if self.samples == 1 else "With several samples, use == and != only."
                )
                hint += " If it is meant as a parameter, give it another name."
                used = next(arg for arg in (term, *node.args) if arg in labels)
                raise InputError(f"the rule uses the action {used} as a number", node.place, hint)
