"""A result as one Lean 4 file that needs no library: the prelude, and then what was found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from typing import NamedTuple

from counterexamples.check import Analysis
from counterexamples.scope import CheckScope
from symbolic.certificates.piecewise import NoCertificate
from symbolic.deadline import Effort
from symbolic.errors import InputError
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate.export.claims import failing_member, improving_members
from whyimitate.export.lean_improving import improving
from whyimitate.export.lean_variance import contests, dominant, smaller_variance
from whyimitate.export.lean_witnesses import no_rule, refutation, within_class
from whyimitate.isolation import run_within

_SEARCH_EFFORT = 10 * Effort.THOROUGH
_PRELUDE = ("definitions", "theorem1", "certificates")
_IN_THE_PRELUDE = ("schlag.lemma1", "schlag.theorem1")
_ADVICE = """\
Check it with `lean FILE` (Lean 4.33, no library). It must end without an error, and list no axioms but
propext, Classical.choice and Quot.sound. Then read the definitions, and at the end of the file the rule
and the statements. The proofs need no reader."""
_EXPORTABLE = (
    "Lean takes the verdict of `check` on a piecewise-rational rule, and `verify` of schlag.lemma1, "
    "schlag.theorem1 or schlag.theorem2.iii. "
    "A .smt2 file takes roots and irrational witnesses too, and `recheck` confirms any saved .json."
)


class Namespace(NamedTuple):
    """A namespace of the file, and the theorems in it that a reader should look at."""

    name: str
    claim: str
    lines: list[str]
    theorems: list[str]


def verdict_to_lean(rule: Rule, scope: CheckScope, analysis: Analysis) -> str:
    with _refusing():
        return _file(_PRELUDE, _parts(rule, scope, analysis))


def statements_to_lean(witnesses: Mapping[str, Mapping[str, object] | None]) -> str:
    """Statements of the ledger, by their ids, each with its witness if it is refuted."""
    if witnesses and all(".".join(key.split(".")[:2]) in _IN_THE_PRELUDE for key in witnesses):
        return _file(_PRELUDE, [])
    with _refusing():
        return _file([*_PRELUDE, "variance"], _variance_parts(filter(None, witnesses.values())))


def refusal(cause: object) -> InputError:
    return InputError(f"this result cannot be exported to Lean: {cause}", hint=_EXPORTABLE)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except NoCertificate as error:
        raise refusal(error) from None


def _parts(rule: Rule, scope: CheckScope, analysis: Analysis) -> list[Namespace]:
    if rule.samples > 1 or rule.reinforcement:
        raise NoCertificate("the definitions there are of rules that observe one other individual")
    if rule.degrees:
        raise NoCertificate("the definitions there are of rules that do not mention degrees")
    parts, decision, example = [], analysis.decision, analysis.example
    wherever = ", wherever its parameters are `allowed`" if rule.parameters else ""
    somewhere = ", at one choice of its parameters" if rule.parameters else ""
    if members := improving_members(rule, decision):
        if not (decision.sigma and scope.bandits.is_everything) or not scope.is_symmetric:
            raise NoCertificate(
                "only Theorem 1 is formalised, which is for all bandits and symmetric sampling"
            )
        lines = run_within(_SEARCH_EFFORT, improving, members, decision.sigma, decision.member or {})
        theorems = ["has_member", "improving"] if rule.parameters else ["improving"]
        parts.append(Namespace("Proof", f"The rule is improving{wherever}", lines, theorems))
    if (member := failing_member(rule, decision)) and decision.counterexample and example:
        assert isinstance(example.population, Population)
        lines = refutation(member, example.bandit, example.population, example.expected_improvement)
        claim, theorems = "The rule is not improving", ["admissible", "not_improving"]
        if not scope.bandits.is_everything:
            lines += within_class(member, scope.bandits, len(example.bandit))
            claim += f", even on {scope.bandits.description}"
            theorems.append("not_improving_in_class")
        parts.append(Namespace("Refutation", claim + somewhere, lines, theorems))
    elif member and decision.fault:
        lines = no_rule(member, decision.fault)
        parts.append(Namespace("Fault", f"The formula is not a rule{somewhere}", lines, ["not_a_rule"]))
    if not parts:
        raise NoCertificate(f"the verdict is {decision.verdict}, with nothing to check")
    return parts


def _variance_parts(witnesses: Iterable[Mapping[str, object]]) -> list[Namespace]:
    found = list(dict.fromkeys(contest for witness in witnesses for contest in contests(witness)))
    if not found:
        raise NoCertificate("it is neither a verdict on a rule nor the refutation of Theorem 2(iii)")
    rules = dict.fromkeys(rule for contest in found for rule in contest.rules)
    names = {rule: f"Rule{position}" for position, rule in enumerate(rules, start=1)}
    parts = []
    for rule, name in names.items():
        lines = run_within(_SEARCH_EFFORT, dominant, rule)
        parts.append(Namespace(name, f"The rule {rule.formula} is dominant", lines, ["dominant"]))
    for position, contest in enumerate(found, start=1):
        size, arms, lines = contest.population.size, len(contest.bandit), smaller_variance(contest, names)
        claim = f"Theorem 2(iii) fails for {size} individuals on {arms} arms"
        parts.append(Namespace(f"Witness{position}", claim, lines, ["not_least_variance"]))
    return parts


def _file(prelude: Iterable[str], parts: list[Namespace]) -> str:
    claims = "".join(f"* {part.claim}: `{part.name}.{part.theorems[-1]}`.\n" for part in parts)
    claims = claims or "* Lemma 1 and Theorem 1 of Schlag (1998): `lemma1`, `theorem1`.\n"
    pieces = [f"/- Written by whyimitate.\n\n{claims}\n{_ADVICE}\n-/\n"]
    pieces += [files(__package__).joinpath(f"{stem}.lean").read_text("utf-8") for stem in prelude]
    theorems = ["lemma1", "theorem1"]
    for name, claim, lines, own in parts:
        pieces += [f"/-! # {claim} -/\n\nnamespace {name}\n", *lines, f"end {name}\n"]
        theorems += [f"{name}.{theorem}" for theorem in own]
    return "\n".join([*pieces, *(f"#print axioms {theorem}" for theorem in theorems), "", "end Schlag", ""])
