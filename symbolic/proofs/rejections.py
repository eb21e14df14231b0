"""What there is to say about a step that the checker rejected."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from symbolic.errors import InputError
from symbolic.kernel.rules import Hypothesis
from symbolic.kernel.syntax import PastLimit, Rejected, guarded, implies, substitute, symbols_in
from symbolic.language.terms import BINDERS, ONE, TRUE, Term, all_of, rewrite, subterms
from symbolic.language.text import to_text
from symbolic.proofs.citations import prover_citing
from symbolic.proofs.outcome import OpenClaim, RejectedStep
from symbolic.proofs.scope import METHODS, Scope, display
from symbolic.proofs.source import Citation, Citations
from symbolic.prover.writing.lettering import Lettering
from symbolic.tactics.matching import Matcher, Premise
from symbolic.tactics.quantifiers import quantified
from symbolic.tactics.step import ORDERS, StepProver

_MAX_CONDITIONS = 6


def leftover(scope: Scope, prover: StepProver, goal: Term) -> Term | None:
    """The left side less the right, with the file's own variables, so that it can be typed back in."""
    relation = guarded(goal)[1]
    with suppress(Rejected, PastLimit):
        if relation.op in ORDERS:
            gap = prover.kernel.normal(prover.unfolded(relation.args[0] - relation.args[1]))
            lettering = Lettering(scope.variables, scope.kernel.symbols)
            return rewrite(lettering.lettered(gap, lettering.extended({}, gap), {}), _readable)
    return None


def _readable(term: Term) -> Term:
    """A normal form's -1*a*(1/b) as -(a/b)."""
    if term.op != "mul":
        return term
    left, right = term.args
    if left.has_minus_sign:
        return -_readable(-left * right)
    return left / right.args[1] if right.op == "div" and right.args[0] == ONE else term


def rejected_step(scope: Scope, statement: Term, citations: Citations, prover: StepProver) -> RejectedStep:
    """`prover` has what was cited, and what the proof had shown before."""
    question = OpenClaim(statement, scope.setting(), is_defined=True)
    if citations is None:
        return RejectedStep(question, is_cited=False)
    unused: list[str] = []
    with suppress(Rejected, PastLimit, InputError):
        cited = (citation for citation in citations if citation.fact.text not in METHODS)
        unused += [why for citation in cited if (why := _why_unused(scope, citation, statement, prover))]
    return RejectedStep(
        question, True, None if prover.lemmas else _from_cited(question, prover), tuple(unused)
    )


def _from_cited(question: OpenClaim, prover: StepProver) -> OpenClaim:
    """The step with nothing assumed or defined but what it cites."""
    setting = question.setting
    unfolded = {hypothesis.name for theorem in prover.unfold for hypothesis in theorem.hypotheses}
    general = [fact for fact in prover.facts if fact.fixed.isdisjoint(fact.theorem.statement.names)]
    setting = replace(
        setting,
        definitions={symbol: f for symbol, f in setting.definitions.items() if symbol in unfolded},
        recursions={symbol: r for symbol, r in setting.recursions.items() if symbol in unfolded},
        assumptions=tuple(Hypothesis("cited", fact.theorem.statement) for fact in general),
    )
    given = all_of(_closed(fact) for fact in prover.facts if fact not in general)
    return OpenClaim(implies(given, question.statement), setting, is_defined=True)


def _closed(fact: Premise) -> Term:
    statement = fact.theorem.statement
    return quantified("all", sorted(statement.names - fact.fixed, reverse=True), statement)


def _why_unused(scope: Scope, citation: Citation, statement: Term, whole: StepProver) -> str | None:
    title, own = citation.fact.text, prover_citing(scope, [citation], statement, ())
    step = whole.unfolded(statement)
    cited = {fact.theorem.statement for fact in own.facts}
    other_facts = [fact for fact in whole.facts if fact.theorem.statement not in cited]
    others = [whole.unfolded(fact.theorem.statement) for fact in other_facts]
    present = symbols_in(step, *others)
    if own.unfold:
        met = scope.reached(statement, *(fact.theorem.statement for fact in whole.facts))
        return None if title in met else f"{title} does not occur in this step."
    if own.lemmas or len(own.facts) != 1:
        return None
    (fact,) = own.facts
    said = whole.unfolded(fact.theorem.statement)
    about = symbols_in(guarded(said)[1])
    about = frozenset(symbol for symbol in about if scope.kernel.symbols[symbol].arguments) or about
    if about and about.isdisjoint(present):
        hiding = [s for s in sorted(symbols_in(step)) if about & _under(scope, s)]
        advice = f" It is inside {hiding[0]}, so cite that too." if hiding else ""
        return f"{title} speaks of {min(about)}, which does not occur in this step.{advice}"
    terms = [step, *others, *_bodies(step)]
    guesses = Matcher(terms, scope.kernel).guesses(said, fact.fixed)
    if guesses and (condition := guarded(said)[0]) != TRUE:
        conditions = [substitute(condition, values) for values in islice(guesses, _MAX_CONDITIONS)]
        rest = replace(whole, facts=other_facts, patience=0)
        if not any(_follows(rest, guarded(statement)[0], wanted) for wanted in conditions):
            first = to_text(display(conditions[0]), proof=True)
            return f"{title} has the condition {first}, which was not shown."
    pinned = {label for part in subterms(said) if part.op == "apply" for label in part.names}
    if loose := sorted(said.names - fact.fixed - pinned - statement.names):
        word = loose[0].partition(":")[0]
        return f"Nothing in this step gives a value to {word} in {title}. Write {title}({word} := ...)."
    return None


def _under(scope: Scope, symbol: str) -> frozenset[str]:
    return scope.reached(scope.definitions[symbol].statement) if symbol in scope.definitions else frozenset()


def _bodies(term: Term) -> Iterator[Term]:
    """What stands inside its sums, since a step is also tried term by term."""
    return (part.args[0] for part in subterms(term) if part.op in BINDERS)


def _follows(prover: StepProver, guard: Term, condition: Term) -> bool:
    with suppress(Rejected):
        return bool(prover.prove(guard, condition))
    return False
