"""The names that a file can see, and the way between formulas as typed and the kernel's terms.

`Scope.read` and `display` decide what a theorem is taken to say, so they are trusted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import reduce
from itertools import chain, count
from typing import Any, NamedTuple, cast

from symbolic.errors import InputError, Place
from symbolic.graphs import reachable
from symbolic.kernel.rules import Hypothesis, Kernel, Theorem
from symbolic.kernel.sorts import CONDITION, NUMBERS, base_sorts, is_sort, split_sort, variable_sort
from symbolic.kernel.syntax import Function, Rejected, require_sort, sort_of, substitute, symbols_in
from symbolic.language.limits import check_exponents
from symbolic.language.terms import BINDERS, FUNCTIONS, Term, call, name, subterms
from symbolic.proofs import source
from symbolic.proofs.ambiguities import refuse_ambiguities, refuse_second_arguments, require_plain_name
from symbolic.proofs.outcome import Failure
from symbolic.proofs.source import Citations, Word
from symbolic.structures.setting import Recursion, Setting

METHODS = ("arithmetic", "induction")
"""Words that may follow `by` without naming a fact."""

_RESERVED = {*FUNCTIONS, *METHODS, "sum", "by", "have", "hence", "where", "for"} | {
    *("if", "else", "and", "or", "not", "true", "false", "True", "False")
}
_USUAL_LETTERS = {"Agent": "cde", "Action": "ijk", "Outcome": "xyz"}


class NotProved(Exception):
    def __init__(self, failure: Failure, *, is_for_want_of_proof: bool = False) -> None:
        super().__init__(failure.reason)
        self.is_for_want_of_proof = is_for_want_of_proof
        self.failure = failure


class NamedLine(NamedTuple):
    """A condition that the proof in hand has shown or assumed, under a guard."""

    guard: Term
    condition: Term
    fixed: frozenset[str]
    theorem: Theorem | None = None
    """None where the condition is part of the guard."""


@dataclass
class Scope:
    kernel: Kernel
    library: Mapping[str, Theorem] = field(default_factory=dict)
    """Lemmas that can be cited wherever their names mean nothing else."""
    prefix: str = ""
    """What the kernel has in front of the name of each symbol."""
    sorts: set[str] = field(default_factory=lambda: {*NUMBERS, *_USUAL_LETTERS})
    variables: dict[str, str] = field(default_factory=dict)
    """The label of each variable, by its name. A file may declare again those that it inherits."""
    own_variables: set[str] = field(default_factory=set)
    symbols: set[str] = field(default_factory=set)
    definitions: dict[str, Theorem] = field(default_factory=dict)
    """Each after those that it mentions."""
    recursions: dict[str, Recursion] = field(default_factory=dict)
    """These are among the definitions."""
    assumptions: dict[str, Theorem] = field(default_factory=dict)
    claims: dict[str, Theorem | None] = field(default_factory=dict)
    imported: set[str] = field(default_factory=set)
    """The claims that came from the user's other files."""
    lines: Mapping[str, NamedLine] = field(default_factory=dict)
    instances: dict[str, Callable[[Theorem], Theorem]] = field(default_factory=dict)
    candidates: dict[str, tuple[Function, ...]] = field(default_factory=dict)

    def inherit(self, others: Sequence[tuple[Word, Scope]]) -> None:
        """A variable to which a user's file and another give different sorts has to be declared again."""
        for word, other in others:
            self._inherit(other, word.place)
        for word, own in others:
            for variable, label in own.variables.items() if word.text.startswith('"') else ():
                if any(other.variables.get(variable, label) != label for _, other in others):
                    self.variables.pop(variable, None)

    def _inherit(self, other: Scope, place: Place) -> None:
        own = self.facts
        for title, fact in other.facts.items():
            if own.get(title, fact) is not fact:
                raise InputError(f"this theory has its own {title}, which is already declared", place)
        self.sorts |= other.sorts
        self.symbols |= other.symbols
        if clash := self.symbols & self.own_variables:
            raise InputError(f"this theory has the symbol {min(clash)}, which is a variable here", place)
        self.variables = {
            k: v for k, v in (other.variables | self.variables).items() if k not in self.symbols
        }
        self.definitions |= other.definitions
        self.recursions |= other.recursions
        self.imported |= other.imported
        self.assumptions |= other.assumptions
        self.claims |= other.claims
        self.instances |= other.instances
        for symbol, functions in other.candidates.items():
            self.add_candidates(symbol, functions)

    def add_candidates(self, symbol: str, functions: Iterable[Function]) -> None:
        self.candidates[symbol] = tuple(dict.fromkeys([*self.candidates.get(symbol, ()), *functions]))

    @property
    def facts(self) -> dict[str, Theorem | None]:
        return {**self.definitions, **self.assumptions, **self.claims}

    @property
    def theorems(self) -> dict[str, Theorem]:
        """The assumptions, and the claims that are proved."""
        return {title: theorem for title, theorem in (self.assumptions | self.claims).items() if theorem}

    @property
    def abbreviations(self) -> list[str]:
        """The definitions that are not recursive."""
        return [symbol for symbol in self.definitions if symbol not in self.recursions]

    def fact(self, word: Word) -> Theorem:
        if (found := self._source_of(word)) is None:
            return self.library[word.text]
        title, instance = found
        if (theorem := self.facts[title]) is None:
            where = ". To see why, verify the file that states it" if title in self.imported else ""
            raise NotProved(Failure(f"this rests on {title}, which is not proved{where}", word.place))
        return self.instances[instance](theorem) if instance else theorem

    def is_from_library(self, word: Word) -> bool:
        return self._source_of(word) is None

    def _source_of(self, word: Word) -> tuple[str, str | None] | None:
        """A fact is cited by its name, or as FACT_INSTANCE. `None` for a lemma of the library."""
        facts = self.facts
        if word.text in facts:
            return word.text, None
        for instance in self.instances:
            if (title := word.text.removesuffix(f"_{instance}")) in facts:
                return title, instance
        if word.text not in self.library:
            raise unknown("fact", word, [*facts, *self.library])
        return None

    def snapshot(self) -> Scope:
        """A copy that later declarations leave as it is."""
        tables = {key: copy(value) for key, value in vars(self).items() if isinstance(value, dict | set)}
        return replace(self, **cast("dict[str, Any]", tables))

    def with_line(self, title: str, line: NamedLine) -> Scope:
        return replace(self, lines={**self.lines, title: line})

    def require_known(self, citations: Citations) -> None:
        for citation in citations or ():
            if citation.fact.text not in (*METHODS, *self.lines):
                self._source_of(citation.fact)

    def sort(self, word: Word) -> str:
        for base in sorted(base_sorts(word.text) - self.sorts):
            hint = f'Numbers are Real or Nat. "index a: {base}" declares a finite sort.'
            raise unknown("sort", Word(base, word.place), self.sorts, hint)
        if not is_sort(word.text):
            cause = "a sort of functions leads from a finite sort, and not to Nat"
            raise InputError(cause, word.place, 'For a function of numbers write "symbol f(Real): Real".')
        return word.text

    def labels(self, words: Sequence[Word]) -> tuple[str, ...]:
        for word in words:
            if word.text not in self.variables:
                raise unknown("variable", word, self.variables, _how_to_declare(word.text))
        source.require_distinct(words)
        return tuple(self.variables[word.text] for word in words)

    def declare(self, declaration: source.Declaration) -> None:
        match declaration:
            case source.Variables(names, sort, is_index):
                if CONDITION in base_sorts(sort.text):
                    raise InputError("a variable cannot be a condition", sort.place)
                self.sorts |= base_sorts(sort.text) if is_index else set()
                for word in names:
                    self.add_variable(word, self.sort(sort))
            case source.Symbols(heads, result):
                for word, arguments in heads:
                    self.add_symbol(word)
                    self.kernel.declare(
                        self.prefix + word.text, [*map(self.sort, arguments)], self.sort(result)
                    )

    def add_variable(self, word: Word, sort: str) -> None:
        if self.variables.get(word.text) != f"{word.text}:{sort}":
            _require_free(word, self.symbols | self.own_variables)
            require_plain_name(word)
        self.variables[word.text] = f"{word.text}:{sort}"
        self.own_variables.add(word.text)

    def add_symbol(self, word: Word) -> None:
        _require_free(
            word, self.own_variables | (self.symbols if self.prefix else self.kernel.symbols.keys())
        )
        require_plain_name(word)
        self.variables.pop(word.text, None)
        self.symbols.add(word.text)

    def require_new_fact(self, word: Word) -> None:
        _require_free(word, self.facts)

    def define(self, word: Word, parameters: Sequence[str], body: Term) -> Theorem:
        _require_bound(Function(tuple(parameters), body), word)
        self.require_new_fact(word)
        self.add_symbol(word)
        self.definitions[word.text] = self.kernel.define(word.text, parameters, body)
        return self.definitions[word.text]

    def read_recursion(self, written: source.DefineByRecursion) -> Recursion:
        position, word = written.position, written.step.name
        first, later = self.labels(written.base.parameters), self.labels(written.step.parameters)
        others = later[:position] + later[position + 1 :]
        if [*map(variable_sort, first)] != [*map(variable_sort, others)]:
            raise InputError(f"{word.text} has arguments of other sorts here than at 0", word.place)
        base = Function(first, self.read(written.base.body))
        step = Function(later, self._resolved(written.step.body, {word.text: len(later)}))
        refuse_ambiguities(written.step.body, self.variables)
        check_exponents(written.step.body)
        _require_bound(base, written.base.name)
        _require_bound(step, word)
        renamed = substitute(base.body, dict(zip(first, map(name, others), strict=True)))
        return Recursion(position, Function(others, renamed), step)

    def define_by_recursion(self, word: Word, recursion: Recursion) -> Theorem:
        position, base, (parameters, step) = recursion
        self.require_new_fact(word)
        self.add_symbol(word)
        with located(word.place):
            theorem = self.kernel.define_by_recursion(
                word.text, parameters, parameters[position], base.body, step
            )
        self.definitions[word.text], self.recursions[word.text] = theorem, recursion
        return theorem

    def function(self, symbol: str) -> Function:
        head, body = self.definitions[symbol].statement.args
        return Function(tuple(str(parameter.label) for parameter in head.args), body)

    def reached(self, *terms: Term) -> frozenset[str]:
        """The symbols in the terms, and in the definitions of those."""
        known = self.definitions
        return frozenset(
            reachable(symbols_in(*terms), lambda s: symbols_in(known[s].statement) if s in known else ())
        )

    def definitions_under(self, *terms: Term) -> list[Theorem]:
        """Those of the symbols reached, each before those that it mentions."""
        reached = self.reached(*terms)
        return [theorem for symbol, theorem in reversed(self.definitions.items()) if symbol in reached]

    def setting(self, hypotheses: Iterable[Hypothesis] | None = None) -> Setting:
        """For those assumptions, or for all in scope."""
        every = {h.name: h for theorem in self.assumptions.values() for h in theorem.hypotheses}
        wanted = set(every.values() if hypotheses is None else hypotheses)
        return Setting(
            dict(self.kernel.symbols),
            {symbol: self.function(symbol) for symbol in self.abbreviations},
            dict(self.candidates),
            tuple(every[title] for title in self.assumptions if every[title] in wanted),
            dict(self.recursions),
        )

    def read(self, formula: Term, sort: str | None = None) -> Term:
        term = self._resolved(formula, {})
        refuse_ambiguities(formula, self.variables)
        with located(formula.place):
            if sort:
                require_sort(term, sort, self.kernel.symbols)
            else:
                sort_of(term, self.kernel.symbols)
        check_exponents(formula)
        return term

    def _resolved(self, term: Term, being_defined: Mapping[str, int]) -> Term:
        """`being_defined` has the number of arguments of a recursion's own symbol."""
        args, word = tuple(self._resolved(arg, being_defined) for arg in term.args), str(term.label)
        if term.op == "pow" and args[1].op == "number" and args[1].value < 0:
            return call("div", 1, args[0] ** -args[1])
        if term.op not in ("name", "apply", *BINDERS):
            return term.with_args(args)
        place = term.place
        assert place
        if term.op in BINDERS:
            if word not in self.variables:
                raise unknown("index", Word(word, place), self.variables, _how_to_declare(word))
            return Term(term.op, args, self.variables[word], place)
        if word in self.symbols or word in being_defined:
            symbol = self.prefix + word
            signature = self.kernel.symbols.get(symbol)
            takes = len(signature.arguments) if signature and split_sort(signature.result) else len(args)
            takes = being_defined.get(word, takes)
            if signature and split_sort(signature.result) and len(args) == takes:
                refuse_second_arguments(place)
            return _at(Term("apply", args[:takes], symbol, place), args[takes:])
        if word in self.variables and (not args or split_sort(variable_sort(self.variables[word]))):
            return _at(Term("name", (), self.variables[word], place), args)
        if word == "at" and args[1:]:
            return _at(args[0], args[1:])
        if args:
            hint = f"For a product write {word}*(...)." if word in self.variables else ""
            raise unknown("symbol", Word(word, place), self.symbols, hint)
        raise unknown("name", Word(word, place), [*self.variables, *self.symbols], _how_to_declare(word))


def _at(function: Term, points: Sequence[Term]) -> Term:
    return reduce(lambda head, point: Term("at", (head, point), place=function.place), points, function)


@contextmanager
def located(place: Place | None) -> Iterator[None]:
    """What the kernel rejects while a formula is read is the fault of the formula."""
    try:
        yield
    except Rejected as error:
        raise InputError(
            str(error), (error.culprit and error.culprit.place) or place, _hint(error.culprit)
        ) from None


def _require_bound(function: Function, word: Word) -> None:
    if function.free:
        cause = (
            f"{min(function.free).partition(':')[0]} is on the right of this definition, but not on the left"
        )
        raise InputError(cause, word.place)


def unknown(kind: str, word: Word, known: Iterable[str], hint: str = "") -> InputError:
    near = get_close_matches(word.text, sorted(known), n=3)
    guess = f"Did you mean {' or '.join(near)}? " if near else ""
    return InputError(f"unknown {kind} {word.text[:40]!r}", word.place, (guess + hint).strip())


def _hint(culprit: Term | None) -> str:
    """For a part that has the wrong sort, or no place in a proof."""
    match culprit and culprit.op:
        case "if":
            return "A conditional binds loosely. Put it in brackets, as in a = (b if c else d)."
        case op if op in FUNCTIONS and op not in ("abs", "min", "max", "clip", "sqrt", "exp", "log"):
            return "A proof knows abs, min, max, clip, sqrt, exp and log. Declare a symbol for any other."
    return ""


def _how_to_declare(word: str) -> str:
    return f'Declare it first, as in "index {word}: Action" or "variable {word}: Real".'


def _require_free(word: Word, taken: Iterable[str]) -> None:
    if word.text in _RESERVED:
        raise InputError(f"{word.text} is a word of the language", word.place, "Choose another name.")
    if word.text in taken:
        raise InputError(f"{word.text} is already declared", word.place, "Choose another name.")


def display(term: Term) -> Term:
    """The term as it would be typed. Different variables get different names, and no symbol's."""
    bound = [str(part.label) for part in subterms(term) if part.op in BINDERS]
    taken, names = set(symbols_in(term)), {}
    for label in dict.fromkeys([*sorted(term.names), *sorted(bound, key=lambda b: (b.startswith("#"), b))]):
        stem = label.partition(":")[0]
        stems = _USUAL_LETTERS.get(variable_sort(label), "abc") if stem.startswith("#") else [stem]
        spellings = chain(stems, (f"{stems[0]}{n}" for n in count(1)))
        names[label] = next(spelling for spelling in spellings if spelling not in taken)
        taken.add(names[label])
    return _renamed(term, names)


def _renamed(term: Term, names: Mapping[str, str]) -> Term:
    if term.op == "apply" and not term.args:
        return name(str(term.label))
    label = names[str(term.label)] if term.op == "name" or term.op in BINDERS else term.label
    return Term(term.op, tuple(_renamed(arg, names) for arg in term.args), label)
