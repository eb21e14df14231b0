"""Checking proof files. Each call starts a new kernel and checks what it uses: no theorem is stored."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from symbolic.deadline import Deadline
from symbolic.errors import InputError, Place
from symbolic.graphs import reachable
from symbolic.kernel.rules import Hypothesis, Kernel, Theorem
from symbolic.kernel.sorts import CONDITION
from symbolic.kernel.syntax import PastLimit, symbols_in
from symbolic.proofs import source
from symbolic.proofs.assisted import AssistedProof
from symbolic.proofs.automation import (
    EFFORT_AT_FIRST,
    EFFORT_FOR_A_CLAIM,
    FULL_SEARCH,
    Automation,
    SearchOptions,
)
from symbolic.proofs.claims import ClaimProof
from symbolic.proofs.domains import Domains
from symbolic.proofs.imports import foundation, path_of
from symbolic.proofs.instances import TheoryInstance, read_function, require_fit
from symbolic.proofs.library import Library, shipped
from symbolic.proofs.outcome import Assumption, Claim, Definition, Failure, Item, OpenClaim, Report
from symbolic.proofs.reader import read_statements
from symbolic.proofs.scope import NotProved, Scope, display, unknown
from symbolic.structures.model import Model
from symbolic.structures.search import find_model
from symbolic.structures.setting import is_tabular


def shipped_theories() -> Mapping[str, str]:
    return shipped("theories")


def check_text(text: str, file: str, deadline: Deadline, search: SearchOptions = FULL_SEARCH) -> Report:
    """A claim comes out `proved` or `undecided`. A malformed file raises `InputError`."""
    return Theories(deadline, search=search).check(text, file)


def check_theories(names: Sequence[str], altered: Mapping[str, str], deadline: Deadline) -> dict[str, Report]:
    """Shipped theories, and all that they use. `altered` gives texts to read in place of the shipped ones."""
    texts = {**shipped_theories(), **altered}
    families: dict[str, Theories] = defaultdict(lambda: Theories(deadline, altered))
    for name in dict.fromkeys(names):
        families[foundation(name, texts)].report(name)
    return {name: report for family in families.values() for name, report in family.reports.items()}


class Theories:
    """One kernel, and the theories checked so far. `texts` adds to the shipped ones, or replaces them."""

    def __init__(
        self,
        deadline: Deadline,
        texts: Mapping[str, str] | None = None,
        search: SearchOptions = FULL_SEARCH,
    ) -> None:
        self.deadline, self._search = deadline, search
        self.kernel = Kernel(deadline)
        self.library = Library(self.kernel)
        self.reports: dict[str, Report] = {}
        self.models: dict[frozenset[Hypothesis], Model | None] = {}
        self._texts = {**shipped_theories(), **(texts or {})}
        self._scopes: dict[str, Scope | None] = {}

    def check(
        self,
        text: str,
        file: str,
        statements: Sequence[source.Statement] | None = None,
        skipped: Collection[str] = (),
        on_claim: Callable[[Claim], None] = lambda _: None,
    ) -> Report:
        """`statements` are the text's, if it has been read. The `skipped` claims count as not proved."""
        checked = _File(self, Automation(text, self.library, self.deadline, self._search))
        report = checked.check(statements or read_statements(text, file), file, skipped, on_claim)
        return replace(
            report, solver_steps=_solver_steps({t: checked.scope.claims[t] for t in report.claims})
        )

    def report(self, name: str) -> Report:
        """That of a shipped theory, which is checked when it is first wanted."""
        self.theory(source.Word.of(name))
        return self.reports[name]

    def theory(self, word: source.Word) -> Scope:
        path = path_of(word)
        if (name := path or word.text) not in self._texts:
            names = shipped_theories()
            hint = f'A file of your own goes in "...". The shipped theories are: {", ".join(names)}.'
            raise unknown("theory", word, names, hint)
        if name not in self._scopes:
            self._scopes[name] = None
            options = SearchOptions(self._search.is_on)
            file = _File(
                self, Automation(self._texts[name], self.library, self.deadline, options) if path else None
            )
            title = path or f"{name}.proof"
            self.reports[name] = file.check(_read_theory(self._texts[name], title), title)
            file.scope.imported.update(self.reports[name].claims if path else ())
            self._scopes[name] = file.scope
        if (scope := self._scopes[name]) is None:
            raise InputError(f"the theory {name} uses itself", word.place)
        return scope


@lru_cache(maxsize=100)
def _read_theory(text: str, file: str) -> tuple[source.Statement, ...]:
    """Its proofs are checked again at each use, but its text need not be read again."""
    return tuple(read_statements(text, file))


class _File:
    def __init__(self, theories: Theories, automation: Automation | None) -> None:
        """A shipped theory has all its proofs written, and gets no `automation`."""
        self._theories, self._automation = theories, automation
        self.scope = Scope(theories.kernel, theories.library)
        self._domains = Domains(self.scope)
        self._unproved: list[tuple[source.Proposition, Scope]] = []
        self._last: source.Proposition | None = None

    def check(
        self,
        statements: Sequence[source.Statement],
        file: str,
        skipped: Collection[str] = (),
        on_claim: Callable[[Claim], None] = lambda _: None,
    ) -> Report:
        """Each claim has a short search before any has a long one, so that none keeps the others waiting."""
        self._last = next((s for s in reversed(statements) if isinstance(s, source.Proposition)), None)
        contents, claims = list[Item](), dict[str, Claim]()
        for item in self.items(statements, skipped):
            contents.append(item)
            if isinstance(item, Claim):
                claims[item.name] = item
                on_claim(item)
        for claim in self._second_attempts(claims):
            claims[claim.name] = claim
            on_claim(claim)
        return Report(file, tuple(claims[i.name] if isinstance(i, Claim) else i for i in contents))

    def _second_attempts(self, first: Mapping[str, Claim]) -> Iterator[Claim]:
        """At the claims whose search was short, or that have more to go on now."""
        proved: dict[str, Theorem | None] = {}
        for written, scope in self._unproved:
            title = written.name.text
            if proved or (written.is_bare and written is not self._last):
                del scope.claims[title]
                scope.claims |= proved
                claim = self._claim(written, scope, Domains(scope), EFFORT_FOR_A_CLAIM)
                lemmas = (addition for addition in first[title].additions if addition.kind == "claim")
                if claim.status == "proved":
                    self.scope.claims[title] = proved[title] = scope.claims[title]
                if claim.status == "proved" or written.is_bare or not self._theories.deadline.passed:
                    yield replace(claim, additions=(*lemmas, *claim.additions))

    def items(self, statements: Sequence[source.Statement], skipped: Collection[str] = ()) -> Iterator[Item]:
        declared = False
        for statement in statements:
            if isinstance(statement, source.Use) and declared:
                raise InputError("use comes before every other declaration", statement.theories[0].place)
            declared = declared or not isinstance(statement, source.Use | source.Prose)
        used = (word for use in statements if isinstance(use, source.Use) for word in use.theories)
        self.scope.inherit([(word, self._theories.theory(word)) for word in used])
        for statement in statements:
            if isinstance(statement, source.Proposition) and statement.name.text in skipped:
                self.scope.require_new_fact(statement.name)
                self.scope.claims[statement.name.text] = None
            else:
                yield from self._take(statement)

    def _take(self, statement: source.Statement) -> Iterator[Item]:
        scope = self.scope
        match statement:
            case source.Prose():
                yield statement
            case source.Variables() | source.Symbols():
                scope.declare(statement)
                yield statement
            case source.DefineByRecursion():
                recursion = scope.read_recursion(statement)
                yield _definition(scope.define_by_recursion(statement.step.name, recursion))
            case source.Define(source.Equation(word, parameters, body)):
                if body.is_condition:
                    raise InputError("a definition gives a value", body.place, "Write [...] for 1 or 0.")
                yield _definition(scope.define(word, scope.labels(parameters), scope.read(body)))
            case source.Candidate(equation):
                self._candidate(equation)
            case source.Assume():
                yield self._assume(statement)
            case source.Instance():
                if statement.name.text in scope.instances:
                    raise InputError(f"{statement.name.text} is already an instance", statement.name.place)
                try:
                    instance = TheoryInstance(scope, statement)
                except PastLimit as error:
                    raise InputError(str(error), statement.name.place) from None
                scope.instances[statement.name.text] = instance.specialise
                for _, citations in statement.reasons:
                    scope.require_known(citations)
                yield from map(_definition, instance.replacements)
            case source.Proposition():
                scope.require_new_fact(statement.name)
                effort = EFFORT_FOR_A_CLAIM if statement is self._last else EFFORT_AT_FIRST
                yield (claim := self._claim(statement, scope, self._domains, effort))
                if claim.status != "proved" and self._automation and self._automation.options.is_on:
                    self._unproved.append((statement, scope.snapshot()))

    def _candidate(self, equation: source.Equation) -> None:
        scope, word = self.scope, equation.name
        function = read_function(scope, equation)
        require_fit(scope, equation, function, {})
        if function.free:
            raise InputError("a candidate has no variables but those on its left", equation.body.place)
        for symbol in sorted(symbols_in(function.body)):
            if symbol in scope.definitions or not is_tabular(scope.kernel.symbols[symbol]):
                hint = "It may mention only symbols that have no definition and no real arguments."
                raise InputError(f"a candidate cannot mention {symbol}", equation.body.place, hint)
        scope.add_candidates(word.text, [function])

    def _assume(self, written: source.Assume) -> Assumption:
        scope, title = self.scope, written.name.text
        scope.require_new_fact(written.name)
        statement = scope.read(written.statement, CONDITION)
        for word in written.general:
            if word.text not in (free := scope.symbols - scope.definitions.keys()):
                raise unknown("symbol", word, free, 'Only symbols without a definition follow "for every".')
        general = {word.text for word in written.general}
        given = [
            theorem
            for theorem in scope.assumptions.values()
            if not general.isdisjoint(scope.reached(theorem.statement))
            and not any(hypothesis.general for hypothesis in theorem.hypotheses)
        ]
        theorem = scope.assumptions[title] = scope.kernel.assume(title, statement, general, given)
        return next(_assumption(h) for h in theorem.hypotheses if h.name == title)

    def _claim(self, written: source.Proposition, scope: Scope, domains: Domains, effort: int) -> Claim:
        title, place = written.name.text, written.name.place
        proof = (
            AssistedProof(scope, domains, written, self._automation, effort)
            if self._automation
            else ClaimProof(scope, domains, written)
        )
        is_written = not written.is_bare
        question = OpenClaim(proof.statement, scope.setting(), False, dict(scope.variables))
        try:
            if self._automation and not is_written and self._automation.options.is_refuted(question, 0):
                raise NotProved(Failure("it is false", place))
            theorem = proof.check()
            scope.kernel.certify(theorem)
            assumptions = scope.setting(theorem.hypotheses).assumptions
            model = self._model(scope, theorem, place)
        except NotProved as error:
            scope.claims[title] = None
            late = self._theories.deadline.passed
            failure = replace(error.failure, reason="the time ran out") if late else error.failure
            step = failure.explain() if failure.explain and is_written and not late else None
            return Claim(
                title,
                "undecided",
                display(proof.statement),
                place,
                proof=tuple(proof.accepted),
                failure=replace(failure, step=step, explain=None),
                question=replace(question, is_defined=proof.is_defined),
                additions=tuple(proof.additions),
                is_written=is_written,
            )
        scope.claims[title] = theorem
        return Claim(
            title,
            "proved",
            display(theorem.statement),
            place,
            assumptions=tuple(map(_assumption, assumptions)),
            citations=tuple(proof.citations),
            proof=(*proof.lemmas, *proof.accepted),
            additions=tuple(proof.additions),
            model=model,
            is_vacuous=proof.is_vacuous(scope.assumptions[h.name] for h in assumptions),
        )

    def _model(self, scope: Scope, theorem: Theorem, place: Place) -> Model:
        """A model of everything assumed so far if there is one, since that serves the next claims too."""
        models = self._theories.models
        needed = frozenset(h for h in theorem.hypotheses if not h.is_definition)
        for setting in (scope.setting(), scope.setting(needed)):
            if not any(model and needed <= assumptions for assumptions, model in models.items()):
                assumptions = frozenset(setting.assumptions)
                if assumptions not in models:
                    models[assumptions] = find_model(setting, self._theories.deadline)
        for assumptions, model in models.items():
            if model and needed <= assumptions:
                return model
        names = ", ".join(sorted(hypothesis.name for hypothesis in needed))
        raise NotProved(
            Failure(f"the steps hold, but no model of the assumptions was found ({names})", place)
        )


def _solver_steps(theorems: Mapping[str, Theorem | None]) -> dict[str, tuple[str, ...]]:
    steps, earlier = {}, set[Theorem]()
    for title, theorem in theorems.items():
        under = reachable([theorem] if theorem else [], lambda step: () if step in earlier else step.premises)
        new = [step for step in under if step not in earlier]
        earlier.update(new)
        steps[title] = tuple(dict.fromkeys(step.problem for step in reversed(new) if step.problem))
    return steps


def _definition(theorem: Theorem) -> Definition:
    return Definition(next(iter(theorem.hypotheses)).name, display(theorem.statement))


def _assumption(hypothesis: Hypothesis) -> Assumption:
    defined = {premise.name for premise in hypothesis.premises if premise.is_definition}
    premises = tuple(premise.name for premise in hypothesis.premises if not premise.is_definition)
    return Assumption(
        hypothesis.name, display(hypothesis.statement), tuple(sorted(hypothesis.general - defined)), premises
    )
