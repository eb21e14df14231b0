"""The names that a file can see, and the way between formulas as typed and the kernel's terms.

`Scope.read` and `display` decide what a theorem is taken to say, so they are trusted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import chain, count

from symbolic.errors import InputError, Place
from symbolic.kernel.rules import Hypothesis, Kernel, Theorem, as_function
from symbolic.kernel.sorts import NAT, REAL, variable_sort
from symbolic.kernel.syntax import Function, Rejected, require_sort, sort_of, symbols_in
from symbolic.language.limits import check_exponents
from symbolic.language.terms import FUNCTIONS, Term, call, name, subterms
from symbolic.proofs.outcome import Failure
from symbolic.proofs.source import Citations, Word
from symbolic.structures.setting import Setting

METHODS = ("arithmetic", "induction")
"""Words that may follow `by` without naming a fact."""

_RESERVED = {*FUNCTIONS, *METHODS, "sum", "by", "have", "hence", "where", "for"} | {
    *("if", "else", "and", "or", "not", "true", "false", "True", "False")
}
_USUAL_LETTERS = {"Agent": "cde", "Action": "ijk", "Outcome": "xyz"}


class NotProved(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.reason)
        self.failure = failure


@dataclass
class Scope:
    kernel: Kernel
    sorts: set[str] = field(default_factory=lambda: {REAL, NAT, *_USUAL_LETTERS})
    variables: dict[str, str] = field(default_factory=dict)
    """The label of each variable, by its name. A file may declare again those that it inherits."""
    own_variables: set[str] = field(default_factory=set)
    symbols: set[str] = field(default_factory=set)
    definitions: dict[str, Theorem] = field(default_factory=dict)
    """Each after those that it mentions."""
    assumptions: dict[str, Theorem] = field(default_factory=dict)
    claims: dict[str, Theorem | None] = field(default_factory=dict)
    instances: dict[str, Callable[[Theorem], Theorem]] = field(default_factory=dict)
    candidates: dict[str, tuple[Function, ...]] = field(default_factory=dict)

    def inherit(self, other: Scope, place: Place) -> None:
        for title in [*other.definitions, *other.assumptions, *other.claims]:
            if title in self.facts and self.facts[title] is not other.facts[title]:
                raise InputError(f"this theory has its own {title}, which is already declared", place)
        self.sorts |= other.sorts
        self.symbols |= other.symbols
        if clash := self.symbols & self.own_variables:
            raise InputError(f"this theory has the symbol {min(clash)}, which is a variable here", place)
        self.variables = {
            k: v for k, v in (other.variables | self.variables).items() if k not in self.symbols
        }
        self.definitions |= other.definitions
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

    def fact(self, word: Word) -> Theorem:
        title, instance = self._source_of(word)
        if (theorem := self.facts[title]) is None:
            raise NotProved(Failure(f"this rests on {title}, which is not proved", word.place))
        return self.instances[instance](theorem) if instance else theorem

    def _source_of(self, word: Word) -> tuple[str, str | None]:
        """A fact is cited by its name, or as FACT_INSTANCE."""
        facts = self.facts
        if word.text in facts:
            return word.text, None
        for instance in self.instances:
            if (title := word.text.removesuffix(f"_{instance}")) in facts:
                return title, instance
        raise unknown("fact", word, facts)

    def require_known(self, citations: Citations) -> None:
        for citation in citations or ():
            if citation.fact.text not in METHODS:
                self._source_of(citation.fact)

    def sort(self, word: Word) -> str:
        if word.text not in self.sorts:
            raise unknown(
                "sort",
                word,
                self.sorts,
                f'Numbers are Real or Nat. "index a: {word.text}" declares a finite sort.',
            )
        return word.text

    def labels(self, words: Sequence[Word]) -> tuple[str, ...]:
        for position, word in enumerate(words):
            if word.text not in self.variables:
                raise unknown("variable", word, self.variables, _how_to_declare(word.text))
            if word.text in [earlier.text for earlier in words[:position]]:
                raise InputError(f"{word.text} is given twice", word.place)
        return tuple(self.variables[word.text] for word in words)

    def add_variable(self, word: Word, sort: str) -> None:
        if self.variables.get(word.text) != f"{word.text}:{sort}":
            _require_free(word, self.symbols | self.own_variables)
        self.sorts.add(sort)
        self.variables[word.text] = f"{word.text}:{sort}"
        self.own_variables.add(word.text)

    def add_symbol(self, word: Word) -> None:
        _require_free(word, self.kernel.symbols.keys() | self.own_variables)
        self.variables.pop(word.text, None)
        self.symbols.add(word.text)

    def require_new_fact(self, word: Word) -> None:
        _require_free(word, self.facts)

    def define(self, word: Word, parameters: Sequence[str], body: Term) -> Theorem:
        if stray := body.names - set(parameters):
            cause = f"{min(stray).partition(':')[0]} is on the right of this definition, but not on the left"
            raise InputError(cause, word.place)
        self.require_new_fact(word)
        self.add_symbol(word)
        self.definitions[word.text] = self.kernel.define(word.text, parameters, body)
        return self.definitions[word.text]

    def function(self, symbol: str) -> Function:
        return as_function(self.definitions[symbol].statement)[1]

    def reached(self, *terms: Term) -> frozenset[str]:
        """The symbols in the terms, and in the definitions of those."""
        symbols = frozenset[str]().union(*map(symbols_in, terms))
        for symbol, definition in reversed(self.definitions.items()):
            if symbol in symbols:
                symbols |= symbols_in(definition.statement)
        return symbols

    def setting(self, hypotheses: Iterable[Hypothesis] | None = None) -> Setting:
        """For those assumptions, or for all in scope."""
        every = {h.name: h for theorem in self.assumptions.values() for h in theorem.hypotheses}
        wanted = set(every.values() if hypotheses is None else hypotheses)
        return Setting(
            dict(self.kernel.symbols),
            {symbol: self.function(symbol) for symbol in self.definitions},
            dict(self.candidates),
            tuple(every[title] for title in self.assumptions if every[title] in wanted),
        )

    def read(self, formula: Term, sort: str | None = None) -> Term:
        term = self._resolved(formula)
        try:
            if sort:
                require_sort(term, sort, self.kernel.symbols)
            else:
                sort_of(term, self.kernel.symbols)
        except Rejected as error:
            place = (error.culprit and error.culprit.place) or formula.place
            raise InputError(str(error), place, _hint(error.culprit)) from None
        check_exponents(formula)
        return term

    def _resolved(self, term: Term) -> Term:
        args, word, place = tuple(map(self._resolved, term.args)), str(term.label), term.place
        if term.op == "pow" and args[1].op == "number" and args[1].value < 0:
            return call("div", 1, args[0] ** -args[1])
        if term.op not in ("name", "apply", "sum"):
            return term.with_args(args)
        assert place
        if term.op != "sum" and word in self.symbols:
            return Term("apply", args, word, place)
        if term.op == "apply":
            hint = f"For a product write {word}*(...)." if word in self.variables else ""
            raise unknown("symbol", Word(word, place), self.symbols, hint)
        if word not in self.variables:
            names = self.variables if term.op == "sum" else [*self.variables, *self.symbols]
            raise unknown(
                "index" if term.op == "sum" else "name", Word(word, place), names, _how_to_declare(word)
            )
        return Term(term.op, args, self.variables[word], place)


def unknown(kind: str, word: Word, known: Iterable[str], hint: str = "") -> InputError:
    near = get_close_matches(word.text, sorted(known), n=3)
    guess = f"Did you mean {' or '.join(near)}? " if near else ""
    return InputError(f"unknown {kind} {word.text[:40]!r}", word.place, (guess + hint).strip())


def _hint(culprit: Term | None) -> str:
    """For a part that has the wrong sort, or no place in a proof."""
    match culprit and culprit.op:
        case "if":
            return "A conditional binds loosely. Put it in brackets, as in a = (b if c else d)."
        case op if op in FUNCTIONS:
            return "The functions of a proof are abs, min, max, clip, sqrt, exp and log. Declare a symbol for any other."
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
    bound = [str(part.label) for part in subterms(term) if part.op == "sum"]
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
    label = names[str(term.label)] if term.op in ("name", "sum") else term.label
    return Term(term.op, tuple(_renamed(arg, names) for arg in term.args), label)
